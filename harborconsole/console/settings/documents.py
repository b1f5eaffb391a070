"""Required documents, and the losses that each product takes."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from harborconsole.console.pages import Request, page, posted, show, status_of
from harborconsole.console.settings.saving import save_all
from harborconsole.intake.models import Document, LossType, Product, Requirement
from harborconsole.intake.requirements import set_requirements
from harborconsole.staff.permissions import Can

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
    elif not (save_all(request, [new]) or save_all(request, products)):
        context = {"required": required, "new": new, "products": products}
        return show(request, "settings/documents.html", context, status=status_of(required, new, *products))
    return redirect("documents")
