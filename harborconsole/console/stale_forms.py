"""A form that was left open never puts its old values back over a colleague's newer ones."""

from typing import Any, cast

from django import forms
from django.core import signing
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import QueryDict
from django.utils.safestring import SafeString

_CHANGED_MEANWHILE = "changed_meanwhile"


class NoticesChanges(forms.BaseForm):
    """It carries the values that it showed, and is refused if the stored ones have changed since.

    It then comes back with the new values, and with whatever its sender had changed.
    """

    def seen_values(self) -> SafeString:
        """The hidden field."""
        name = self.add_prefix("seen_values")
        seen = self.data.get(name) or signing.dumps(self._stored(), salt=__name__)
        return forms.HiddenInput().render(name, seen)

    def clean(self) -> dict[str, Any] | None:
        stored, seen = self._stored(), self._seen()
        if seen is not None and (changed := [name for name in stored if stored[name] != seen.get(name)]):
            self._catch_up({name: stored[name] for name in changed if self._was_left_alone(name, seen)})
            now = "; ".join(f"{str(self[name].label).lower()} is now {self._told(name)}" for name in changed)
            raise forms.ValidationError(
                f"This changed while you had it open: {now}. Nothing was saved. Check the form, and send it again.",
                code=_CHANGED_MEANWHILE,
            )
        return super().clean()

    def _stored(self) -> dict[str, Any]:
        return {name: self.initial[name] for name in self.fields if name in self.initial}

    def _seen(self) -> dict[str, Any] | None:
        if not (signed := self.data.get(self.add_prefix("seen_values"))):
            return None
        try:
            return dict(signing.loads(signed, salt=__name__))
        except signing.BadSignature:
            return {}

    def _was_left_alone(self, name: str, seen: dict[str, Any]) -> bool:
        return name in seen and not self.fields[name].has_changed(seen[name], self[name].data)

    def _catch_up(self, values: dict[str, Any]) -> None:
        data = cast("QueryDict", self.data).copy()
        del data[self.add_prefix("seen_values")]
        for name, value in values.items():
            data.setlist(self.add_prefix(name), _listed(value))
            self.errors.pop(name, None)
        self.data = data

    def _told(self, name: str) -> str:
        labels = {"True": "on", "False": "off"} | {
            str(value): str(label) for value, label in getattr(self.fields[name], "choices", ())
        }
        return f"“{', '.join(labels.get(one, one) for one in _listed(self.initial[name]))}”"


def _listed(value: Any) -> list[str]:
    return [str(one) for one in (value if isinstance(value, list) else [value]) if one is not None]


def is_stale(form: forms.BaseForm) -> bool:
    return form.has_error(NON_FIELD_ERRORS, _CHANGED_MEANWHILE)
