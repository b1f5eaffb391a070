"""Export or erase all that is stored of one customer."""

from tempfile import TemporaryFile
from typing import Any

from django import forms
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.text import slugify

from harborconsole.console.access_record.recording import shows
from harborconsole.console.forms import line
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.conversations.models import Conversation
from harborconsole.privacy.belongings import filed_under
from harborconsole.privacy.erasure import plan_erasure, start_erasure
from harborconsole.privacy.export import write_export
from harborconsole.privacy.models import Erasure
from harborconsole.records.models import Account
from harborconsole.staff.permissions import Can


class EraseForm(forms.Form):
    typed = line("To erase, type the account's number", max_length=200)

    def __init__(self, data: Any, number: str) -> None:
        super().__init__(data)
        self.number = number

    def clean_typed(self) -> None:
        if self.cleaned_data["typed"].upper() != self.number:
            raise forms.ValidationError(f"This is not {self.number}, so nothing was erased.")


def _number(request: Request) -> str:
    """It is in the query, since the guard also serves accounts whose numbers cannot stand in a path."""
    return request.GET.get("account", "").strip().upper()


@page(Can.ADMINISTER)
def customer_data(request: Request) -> HttpResponse:
    if not (number := _number(request)):
        return redirect("retention")
    plan, form, now = plan_erasure(number), EraseForm(posted(request), number), timezone.now()
    erasures = Erasure.objects.filter(account=number).order_by("pk")
    if submitted(form, lambda _: start_erasure(plan=plan, by=request.user, now=now, due_at=now)):
        return redirect("erasure", erasures.latest("pk").pk)
    context = {
        "plan": plan,
        "account": Account.objects.filter(number=number, sandbox=False).first(),
        "form": form,
        "erasures": erasures,
    }
    return show(request, "customer_data/page.html", context, status=status_of(form))


@page(Can.ADMINISTER)
def export(request: Request) -> FileResponse:
    number = _number(request)
    things = filed_under([number])
    if not (things.accounts or things.conversations):
        raise Http404
    # A customer who is not on record is known by their conversations.
    shows(request, Account(pk=min(things.accounts)) if things.accounts else Conversation(pk=min(things.conversations)))
    # It is whole before its first byte is sent, so a file that cannot be read gives an error and no short archive.
    packed = TemporaryFile()  # noqa: SIM115 - the response closes it
    write_export(things, packed)
    packed.seek(0)
    return FileResponse(packed, as_attachment=True, filename=f"customer-{slugify(number)}.zip")


@page(Can.ADMINISTER)
def erasure_page(request: Request, pk: int) -> HttpResponse:
    return show(request, "customer_data/erasure.html", {"erasure": get_object_or_404(Erasure, pk=pk)}, partial="state")
