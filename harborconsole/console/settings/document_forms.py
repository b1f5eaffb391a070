"""The forms of the documents page."""

from typing import Any

from django import forms
from django.utils.text import capfirst

from harborconsole.console.stale_forms import NoticesChanges
from harborconsole.intake.models import Document, LossType, Product, Requirement
from harborconsole.intake.requirements import document_named

_NEEDS = {"": "Not required", "follow": "May follow", "before": "Before filing"}


class DocumentForm(NoticesChanges, forms.ModelForm[Document]):
    class Meta:
        model = Document
        fields = ["label", "key"]
        labels = {"label": "Name, as customers are told it", "key": "Key, as uploads give it in “satisfies”"}

    def clean_label(self) -> str:
        return self._its_own("label")

    def clean_key(self) -> str:
        return self._its_own("key")

    def _its_own(self, field: str) -> str:
        """An upload may give a key or a name, so neither may pass for another document's."""
        name = str(self.cleaned_data[field])
        if (other := document_named(name)) and other != self.instance:
            raise forms.ValidationError(f"An upload could not tell this from “{other}”.")
        return name


class ProductForm(NoticesChanges, forms.ModelForm[Product]):
    loss_types = forms.MultipleChoiceField(
        choices=LossType.choices, widget=forms.CheckboxSelectMultiple, required=False
    )

    class Meta:
        model = Product
        fields = ["name", "loss_types"]
        labels = {"name": "Name, as your policies give it"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.name == Product.OTHER:
            del self.fields["name"]

    def clean_name(self) -> str:
        """A policy's product is stored in lower case."""
        return str(self.cleaned_data["name"]).lower()


class RequirementsForm(forms.Form):
    # The cells as the page showed them. One that was left alone does not undo what a colleague has set since.
    shown = forms.JSONField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        needs = {
            (row.loss_type, row.document_id): "follow" if row.may_follow else "before"
            for row in Requirement.objects.all()
        }
        documents = list(Document.objects.all())
        self.cells = {
            f"{loss_type.name}-{document.pk}": (loss_type, document) for loss_type in LossType for document in documents
        }
        self.stored = {name: needs.get((loss_type, one.pk), "") for name, (loss_type, one) in self.cells.items()}
        self.initial = {**self.stored, "shown": self.stored}
        for name, (_, document) in self.cells.items():
            self.fields[name] = forms.ChoiceField(label=capfirst(document.label), choices=_NEEDS, required=False)

    def clean_shown(self) -> dict[str, str]:
        shown = self.cleaned_data["shown"]
        return shown if isinstance(shown, dict) else self.stored

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (loss_type.label, [self[name] for name, cell in self.cells.items() if cell[0] == loss_type])
            for loss_type in LossType
        ]

    def wanted(self) -> dict[tuple[str, Document], bool]:
        data = self.cleaned_data
        changed = {name: data[name] for name in self.cells if data[name] != data["shown"].get(name, "")}
        return {self.cells[name]: need == "follow" for name, need in (self.stored | changed).items() if need}
