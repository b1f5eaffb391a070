"""A link to a preview carries a copy of what it showed, which no erasure can reach. So it is refused instead."""

from collections.abc import Mapping
from typing import Any

from harborconsole.audit.models import Event
from harborconsole.conversations.models import Turn
from harborconsole.intake.models import Draft
from harborconsole.privacy.copies import CASE_ERASED
from harborconsole.records.models import Claim, Policy
from harborconsole.studio.models import Case


def shows_what_was_removed(state: Mapping[str, Any]) -> bool:
    """A case that a designer deleted, or a policy that was entered by mistake, is still shown."""
    turn, case, number = (str(state.get(name, "")).strip().upper() for name in ("turn", "case", "record"))
    if turn.isdecimal():
        return not Turn.objects.filter(pk=turn).exists()
    if case.isdecimal():
        return Event.objects.filter(subject=f"{Case._meta.label_lower}:{int(case)}", action=CASE_ERASED).exists()
    was_read = "record" in state.get("kept", {}).get("read", {})
    return was_read and not any(model._base_manager.filter(number=number).exists() for model in (Claim, Policy, Draft))
