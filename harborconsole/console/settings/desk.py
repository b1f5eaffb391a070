"""Freshness windows, due times and required documents."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from harborconsole.audit.history import history_of
from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.desk.changes import save_setting
from harborconsole.desk.models import WINDOWS, DeskSettings
from harborconsole.intake.models import Document, LossType, Product, Requirement
from harborconsole.intake.requirements import set_requirements
from harborconsole.reviews.models import QueueSettings
from harborconsole.staff.permissions import Can
from harborconsole.studio.replays import start_replay
from harborconsole.studio.versions import live_version

WINDOW_FIELDS = [f"{name}_hours" for name in WINDOWS]
DeskForm = forms.modelform_factory(
    DeskSettings, fields=[*WINDOW_FIELDS, "report_contract", "stuck_scan_minutes", "spot_check_percent"]
)
QueueForm = forms.modelform_factory(QueueSettings, fields=["default_team", "due_hours"])
DocumentForm = forms.modelform_factory(
    Document,
    fields=["label", "key"],
    labels={"label": "Name, as customers are told it", "key": "Key, as uploads give it in “satisfies”"},
)
_NEEDS = {"": "Not required", "follow": "May follow", "before": "Before filing"}


class ProductForm(forms.ModelForm[Product]):
    loss_types = forms.MultipleChoiceField(
        choices=LossType.choices, widget=forms.CheckboxSelectMultiple, required=False
    )

    class Meta:
        model = Product
        fields = ["loss_types"]


def _save_all(request: Request, edited: list[Any]) -> bool:
    if not all([form.is_valid() for form in edited]):  # noqa: C419 - every form must show its errors
        return False
    with transaction.atomic():
        for form in edited:
            save_setting(form=form, by=request.user, now=timezone.now())
    messages.success(request, "Saved.")
    return True


@page(Can.ADMINISTER)
def desk(request: Request) -> HttpResponse:
    form = DeskForm(posted(request), instance=DeskSettings.current())
    queues = [
        QueueForm(posted(request), instance=row, prefix=row.queue) for row in QueueSettings.objects.order_by("queue")
    ]
    if posted(request, "preview") and form.is_valid():
        hours = {name: form.cleaned_data[f"{name}_hours"] for name in WINDOWS}
        return redirect(
            "replay", start_replay(version=live_version(), window_hours=hours, by=request.user, now=timezone.now()).pk
        )
    if _save_all(request, [form, *queues]):
        return redirect("settings")
    context = {
        "form": form,
        "windows": [form[name] for name in WINDOW_FIELDS],
        "queues": queues,
        "history": history_of([form.instance, *(queue.instance for queue in queues)]).reverse()[:10],
    }
    return show(request, "settings/desk.html", context, status=status_of(form, *queues))


class RequirementsForm(forms.Form):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.documents = list(Document.objects.all())
        stored = {
            (row.loss_type, row.document_id): "follow" if row.may_follow else "before"
            for row in Requirement.objects.all()
        }
        self.cells = {
            f"{loss_type.name}-{document.pk}": (loss_type, document)
            for loss_type in LossType
            for document in self.documents
        }
        for name, (loss_type, document) in self.cells.items():
            initial = stored.get((loss_type, document.pk), "")
            self.fields[name] = forms.ChoiceField(
                label=document.label.capitalize(), choices=list(_NEEDS.items()), required=False, initial=initial
            )

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (loss_type.label, [self[name] for name, cell in self.cells.items() if cell[0] == loss_type])
            for loss_type in LossType
        ]

    def wanted(self) -> dict[tuple[str, Document], bool]:
        return {self.cells[name]: need == "follow" for name, need in self.cleaned_data.items() if need}


@page(Can.ADMINISTER)
def documents(request: Request) -> HttpResponse:
    required, new = RequirementsForm(posted(request, "required")), DocumentForm(posted(request, "document"))
    products = [
        ProductForm(posted(request, "products"), instance=row, prefix=f"product-{row.pk}")
        for row in Product.objects.order_by("pk")
    ]
    if required.is_valid():
        set_requirements(wanted=required.wanted(), by=request.user, now=timezone.now())
        messages.success(request, "Saved. Open drafts take the change when they are next read.")
    elif not (_save_all(request, [new]) or _save_all(request, products)):
        context = {"required": required, "new": new, "products": products}
        return show(request, "settings/documents.html", context, status=status_of(required, new, *products))
    return redirect("documents")
