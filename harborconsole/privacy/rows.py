"""The rows that make up some belongings. Removal and export read the same list, so neither can miss a table alone."""

from typing import Any

from django.db.models import Model, Q, QuerySet

from harborconsole.audit.history import key_of
from harborconsole.billing import models as billing
from harborconsole.conversations.models import Answer, Breach, Conversation, Entry, Handoff, Mark, Mention, Turn
from harborconsole.intake.models import Confirmation, Draft, Submission, Upload, Version
from harborconsole.privacy.belongings import Belongings, ids_of
from harborconsole.records.models import Account, Claim, Decision, Observation, Policy
from harborconsole.reviews.models import BatchItem, Delivery, Item
from harborconsole.studio.models import Change


def rows_of(things: Belongings) -> list[QuerySet[Any]]:
    """Each comes before those that it points to. They are the base managers', which can delete append-only rows."""
    said = Q(conversation__in=things.conversations)
    judged = Q(turn__conversation__in=things.conversations)
    on_items, on_policies = Q(item__in=things.items), Q(policy__in=things.policies)
    requests = Item.objects.filter(pk__in=things.items).values_list("request_reference", flat=True)
    conditions: dict[type[Model], Q] = {
        Delivery: on_items,
        BatchItem: on_items,
        Answer: on_items,
        Handoff: said | Q(reference__in=set(requests)),
        Change: judged,
        Mark: judged,
        Breach: judged,
        Turn: said,
        Entry: said,
        Mention: said,
        Item: Q(pk__in=things.items),
        Upload: Q(pk__in=things.uploads),
        Conversation: Q(pk__in=things.conversations),
        Submission: Q(draft__in=things.drafts),
        Confirmation: Q(version__draft__in=things.drafts),
        Version: Q(draft__in=things.drafts),
        Draft: Q(pk__in=things.drafts),
        Observation: on_policies | Q(claim__in=things.claims),
        Decision: Q(claim__in=things.claims),
        Claim: Q(pk__in=things.claims),
        billing.Resolution: Q(conflict__policy__in=things.policies),
        billing.Conflict: on_policies,
        billing.Line: on_policies,
        billing.Observation: on_policies,
        Policy: Q(pk__in=things.policies),
        Account: Q(pk__in=things.accounts),
    }
    return [model._base_manager.filter(condition) for model, condition in conditions.items()]


def history_keys_of(things: Belongings) -> set[str]:
    subjects: dict[type[Model], frozenset[int]] = {
        Item: things.items,
        Upload: things.uploads,
        Conversation: things.conversations,
        # Only a mark gives a turn any history.
        Turn: ids_of(Mark.objects.filter(turn__conversation__in=things.conversations), "turn"),
        Draft: things.drafts,
        Claim: things.claims,
        Policy: things.policies,
        Account: things.accounts,
    }
    return {key_of(model(pk=pk)) for model, ids in subjects.items() for pk in ids}
