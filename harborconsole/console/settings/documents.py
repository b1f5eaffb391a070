"""Required documents, and the losses that each product takes."""

from typing import Any

from django.contrib import messages
from django.forms import ModelForm
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.console.settings.document_forms import DocumentForm, ProductForm, RequirementsForm
from harborconsole.console.settings.saving import save_all
from harborconsole.intake.drafts import following_the_requirements
from harborconsole.intake.models import Document, Product
from harborconsole.intake.requirements import set_requirements
from harborconsole.staff.permissions import Can


@page(Can.ADMINISTER)
def documents(request: Request) -> HttpResponse:
    required = RequirementsForm(posted(request, "required"))
    kinds = [_own_form(request, DocumentForm, f"document-{row.pk}", row) for row in Document.objects.all()]
    products = [_own_form(request, ProductForm, f"product-{row.pk}", row) for row in Product.objects.order_by("pk")]
    new_kind, new_product = DocumentForm(posted(request, "document")), _own_form(request, ProductForm, "product")
    rows = [*kinds, new_kind, *products, new_product]
    if request.method == "POST":
        with following_the_requirements(now=timezone.now()):
            is_saved = _save_requirements(request, required) or any(save_all(request, [row]) for row in rows)
        if is_saved:
            return redirect("documents")
    context = {
        "required": required,
        "kinds": kinds,
        "new_kind": new_kind,
        "products": products,
        "new_product": new_product,
    }
    return show(request, "settings/documents.html", context, status=status_of(required, *rows))


def _own_form(request: Request, form: type[ModelForm[Any]], name: str, row: Any = None) -> ModelForm[Any]:
    """Each row is saved by its own button, so a tab that was left open changes no other row."""
    return form(posted(request, name), instance=row, prefix=name)


def _save_requirements(request: Request, form: RequirementsForm) -> bool:
    if not form.is_valid():
        return False
    set_requirements(wanted=form.wanted(), by=request.user, now=timezone.now())
    messages.success(request, "Saved. Open drafts have taken the change.")
    return True
