"""How forms are drawn, and fields that several screens use."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def line(
    label: str, *, required: bool = True, max_length: int = 1000, placeholder: str = "", **options: Any
) -> forms.CharField:
    """One line, so that Enter submits it."""
    attributes = {"autocomplete": "off", **({"placeholder": placeholder} if placeholder else {})}
    return forms.CharField(
        label=label, required=required, max_length=max_length, widget=forms.TextInput(attributes), **options
    )


def paragraph(label: str, *, rows: int = 4, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, widget=forms.Textarea({"rows": rows}), **options)
