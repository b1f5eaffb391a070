"""Which things belong to a customer, or to a claim."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any

from django.db.models import QuerySet

from harborconsole.conversations.models import Conversation, Mention
from harborconsole.intake.models import Draft, Submission, Upload
from harborconsole.records.models import Account, Claim, Policy
from harborconsole.reviews.models import Item

Ids = frozenset[int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Belongings:
    """Each kind can be removed once those before it are gone."""

    items: Ids = frozenset()
    uploads: Ids = frozenset()
    conversations: Ids = frozenset()
    drafts: Ids = frozenset()
    claims: Ids = frozenset()
    policies: Ids = frozenset()
    accounts: Ids = frozenset()

    def _kinds(self) -> dict[str, Ids]:
        return {kind.name: getattr(self, kind.name) for kind in fields(self)}

    def __bool__(self) -> bool:
        return any(self._kinds().values())

    def __or__(self, other: "Belongings") -> "Belongings":
        return Belongings(**{kind: ids | getattr(other, kind) for kind, ids in self._kinds().items()})

    def __sub__(self, other: "Belongings") -> "Belongings":
        return Belongings(**{kind: ids - getattr(other, kind) for kind, ids in self._kinds().items()})

    def __and__(self, other: "Belongings") -> "Belongings":
        return self - (self - other)

    def first(self, count: int) -> "Belongings":
        """The next few to remove. The newest go first, as a sandbox's copy must go before its original."""
        kind, ids = next((kind, ids) for kind, ids in self._kinds().items() if ids)
        return Belongings(**{kind: frozenset(sorted(ids)[-count:])})


def ids_of(rows: QuerySet[Any], field: str = "pk") -> Ids:
    return frozenset(filter(None, rows.values_list(field, flat=True)))


def of_customers(numbers: Collection[str]) -> Belongings:
    """All that may hold their words: their own, designers' copies, and conversations of nobody's that name them."""
    own = filed_under(numbers)
    copies = Account.objects.filter(original__in=own.accounts)
    # A policy may have been moved to this customer after a sandbox of another was made.
    sandboxes = ids_of(copies) | ids_of(Policy._base_manager.filter(original__in=own.policies), "account")
    naming = _mentioning({*numbers, *numbers_of(own)}).filter(account="")
    return own | of_sandboxes(sandboxes) | with_items(Belongings(conversations=ids_of(naming)))


def filed_under(numbers: Collection[str]) -> Belongings:
    """What is certainly theirs."""
    # An empty number is on all that is nobody's.
    numbers = list(filter(None, numbers))
    accounts = ids_of(Account.objects.filter(number__in=numbers, sandbox=False))
    return _of_accounts(accounts, Conversation.objects.filter(account__in=numbers, sandbox=False)) | Belongings(
        items=ids_of(Item.objects.filter(account__in=numbers))
    )


def of_sandboxes(accounts: Ids) -> Belongings:
    numbers = Account.objects.filter(pk__in=accounts).values("number")
    return _of_accounts(accounts, Conversation.objects.filter(account__in=numbers, sandbox=True))


def of_claims(numbers: Collection[str]) -> Belongings:
    """Their claim files, each conversation in them whole, and the records without which those cannot be stored."""
    claims = Claim.objects.filter(number__in=numbers, sandbox=False)
    reports = Draft.objects.filter(submission__reference__in=numbers, account__sandbox=False)
    references = {*numbers, *reports.values_list("number", flat=True)}
    items, sent = Item.objects.filter(reference__in=references), Upload.objects.filter(draft__in=reports)
    conversations = ids_of(_mentioning(references)).union(
        *(ids_of(rows, "conversation_id") for rows in (items, reports, sent))
    )
    also_sent = Upload.objects.filter(conversation_id__in=conversations)
    drafts = ids_of(reports) | ids_of(Draft.objects.filter(conversation_id__in=conversations))
    drafts |= ids_of(also_sent, "draft")
    uploads = ids_of(also_sent) | ids_of(Upload.objects.filter(draft__in=drafts))
    policies = Policy._base_manager.filter(
        pk__in=ids_of(claims, "policy") | ids_of(Draft.objects.filter(pk__in=drafts), "policy")
    )
    about_policies = Item.objects.filter(reference__in=policies.values("number"), conversation=None)
    return with_items(
        Belongings(
            items=ids_of(items) | ids_of(about_policies),
            uploads=uploads,
            conversations=conversations,
            drafts=drafts,
            claims=ids_of(claims),
            policies=ids_of(policies),
            accounts=ids_of(policies, "account")
            | ids_of(Draft.objects.filter(pk__in=drafts), "account")
            | ids_of(also_sent, "account"),
        )
    )


def numbers_of(things: Belongings) -> set[str]:
    """The numbers of its real policies, claims and reports. A removed policy's may be somebody else's by now."""
    policies = Policy._base_manager.filter(pk__in=things.policies, sandbox=False).values_list("number", flat=True)
    reused = Policy.objects.filter(number__in=policies, sandbox=False).exclude(pk__in=things.policies)
    return {
        *policies.exclude(number__in=reused.values("number")),
        *Claim.objects.filter(pk__in=things.claims, sandbox=False).values_list("number", flat=True),
        *Draft.objects.filter(pk__in=things.drafts).values_list("number", flat=True),
        *Submission.objects.filter(draft__in=things.drafts).exclude(reference="").values_list("reference", flat=True),
    }


def _of_accounts(accounts: Ids, conversations: QuerySet[Conversation]) -> Belongings:
    return with_items(
        Belongings(
            uploads=ids_of(Upload.objects.filter(account__in=accounts)),
            conversations=ids_of(conversations),
            drafts=ids_of(Draft.objects.filter(account__in=accounts)),
            claims=ids_of(Claim.objects.filter(account__in=accounts)),
            policies=ids_of(Policy._base_manager.filter(account__in=accounts)),
            accounts=accounts,
        )
    )


def with_items(things: Belongings) -> Belongings:
    return things | Belongings(items=ids_of(Item.objects.filter(conversation__in=things.conversations)))


def _mentioning(numbers: Collection[str]) -> QuerySet[Conversation]:
    """Some assistants name a conversation after its customer's account."""
    mentions = Mention.objects.filter(reference__in=numbers).values("conversation")
    named = Conversation.objects.filter(name__in=numbers).values("pk")
    return Conversation.objects.filter(pk__in=mentions.union(named), sandbox=False)
