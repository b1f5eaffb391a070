"""A person's decision stands beside a claim's others, unless they name the one that it replaces."""

import re
from datetime import datetime

from django.db import transaction

from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.records.claims import record_decision
from harborconsole.records.inputs import DecisionIn
from harborconsole.records.models import Claim, Decision
from harborconsole.reviews.models import Item

# Without these and the claim's number, "this claim only" leaves nothing, and "the rental car only" is "rental car".
_NAME_NO_PART = {"a", "the", "this", "whole", "claim", "only", "on", "of"}


@transaction.atomic
def decide_scope(
    *,
    claim: Claim,
    decided: DecisionIn,
    replaces: Decision | None,
    by: object,
    now: datetime,
    answering: Item | None = None,
) -> Decision:
    claim = Claim.objects.select_for_update().get(pk=claim.pk)
    standing = claim.standing_decisions()
    if replaces and replaces not in standing:
        raise ConflictError("replaces", f"{replaces} is not a decision that now stands on {claim}.")
    for other in standing:
        if other != replaces and _scope(other.applies_to, claim) == _scope(decided.applies_to, claim):
            raise RefusedError(
                "replaces",
                f"{other} already applies to {other.applies_to}: “{other.outcome}”. "
                "Choose to replace it, or say what else this one applies to.",
            )
    # Another system's clock may run ahead, and what replaces a decision must not come before it.
    decided_at = max(now, replaces.decided_at) if replaces else now
    placed = decided.model_copy(update={"additional": replaces != claim.decision, "decided_at": decided_at})
    return record_decision(claim=claim, decided=placed, replaces=replaces, by=by, now=now, answering=answering)


def _scope(applies_to: str, claim: Claim) -> set[str]:
    return set(re.findall(r"\w+", applies_to.casefold().replace(claim.number.casefold(), " "))) - _NAME_NO_PART
