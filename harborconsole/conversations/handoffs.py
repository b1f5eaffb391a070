"""Pass a customer's request to people, and answer a coverage question."""

import hashlib
from datetime import datetime

from django.db import transaction

from guards.phrasing import plain
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Conversation, Handoff
from harborconsole.core.errors import RefusedError
from harborconsole.core.text import new_reference
from harborconsole.records.claims import open_claim
from harborconsole.records.inputs import DecisionIn
from harborconsole.records.lookup import by_number, known, product_of
from harborconsole.records.models import Claim, Decision, Policy
from harborconsole.records.scopes import decide_scope
from harborconsole.reviews import actions
from harborconsole.reviews.models import Item, Queue, Standing
from harborconsole.reviews.problems import NewItem, close_items, open_item
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require

_PREFIXES = {Handoff.Kind.QUESTION: "HC-CQ", Handoff.Kind.CALLBACK: "HC-CT", Handoff.Kind.INTAKE: "HC-CIQ"}


@transaction.atomic
def hand_off(
    *, conversation: Conversation, kind: Handoff.Kind, about: str, description: str = "", now: datetime
) -> Handoff:
    """Asking twice in one conversation gives the same reference. Only a question differs by its words."""
    asked = plain(description).strip(" .?!") if kind == Handoff.Kind.QUESTION else ""
    handoff, _ = Handoff.objects.get_or_create(
        conversation=conversation,
        fingerprint=hashlib.sha256(f"{kind} {about} {asked}".encode()).hexdigest(),
        defaults={
            "kind": kind,
            "about": about,
            "description": description,
            "reference": new_reference(_PREFIXES[kind]),
            "at": now,
        },
    )
    problem = NewItem(
        queue=Queue.REQUESTS,
        kind=kind,
        subject_id=handoff.pk,
        title=f"{kind.label} on {about}",
        wording=description,
        party=transcript.party_of(conversation),
        reference=about,
        product=product_of(conversation.account, about),
        standing=Standing.WAITING,
        conversation_id=conversation.pk,
        request_reference=handoff.reference,
    )
    open_item(problem, now=now)
    return handoff


def claim_decided_for(item: Item) -> Claim | None:
    """For a question that was answered before. Until then, its item's reference is the policy's number."""
    question = Handoff.objects.get(pk=item.subject_id)
    return Claim.objects.filter(number=item.reference, sandbox=False).exclude(number=question.about).first()


@transaction.atomic
def answer_question(
    *,
    item: Item,
    version: int,
    claim: Claim | None,
    decided: DecisionIn,
    by: User,
    now: datetime,
    replaces: Decision | None = None,
) -> Claim:
    """Record a decision on `claim`, or else on the claim for the loss that was asked about, which is opened once."""
    require(by, Can.DECIDE)
    item = Item.objects.select_for_update().get(pk=item.pk)
    actions.expect(item, version, "resolve")
    question = Handoff.objects.get(pk=item.subject_id, kind=item.kind)
    policy = known(by_number(Policy.objects.all(), [question.about]), question.about, "policy")
    if claim and claim.policy_id != policy.pk:
        raise RefusedError("claim", f"{claim} is not a claim on {policy}.")
    claim = (
        claim
        or claim_decided_for(item)
        or open_claim(policy=policy, number=new_reference(f"CLM-{now:%y}"), loss=question.description, by=by, now=now)
    )
    decision = decide_scope(claim=claim, decided=decided, replaces=replaces, by=by, now=now, answering=item)
    Item.objects.filter(pk=item.pk).update(reference=claim.number, decision_reference=decision.reference)
    close_items(
        item.kind,
        [question.pk],
        why=f"decision {decision} was recorded on {claim}",
        note=decision.outcome,
        by=by,
        now=now,
    )
    return claim
