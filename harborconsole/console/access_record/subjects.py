"""An entry names its subject by id. What to call it is looked up when the record is read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Model
from django.urls import reverse

from harborconsole.audit.access import Access
from harborconsole.audit.history import key_of
from harborconsole.audit.models import Event
from harborconsole.conversations.models import Conversation
from harborconsole.intake.models import Draft, Upload
from harborconsole.records.models import Account, Claim
from harborconsole.reviews.models import Item


@dataclass(frozen=True, slots=True)
class Kind:
    model: type[Model]
    noun: str
    # The field that people know it by.
    number: str
    route: str
    argument: str


@dataclass(frozen=True, slots=True)
class Described:
    event: Event
    what: str
    url: str = ""


_KINDS = (
    Kind(Conversation, "Conversation", "name", "conversation", "pk"),
    Kind(Claim, "Claim", "number", "claim", "number"),
    Kind(Draft, "Draft", "number", "draft", "number"),
    Kind(Upload, "File", "file_id", "file", "file_id"),
    Kind(Account, "Account", "number", "account", "number"),
    Kind(Item, "Item", "pk", "item", "pk"),
)
_NOUNS = {kind.model._meta.label_lower: kind.noun for kind in _KINDS}
_EXPORTS = {
    "accounts": "The list of accounts",
    "claims": "The list of claims",
    "conversations": "The list of conversations",
    "drafts": "The list of drafts",
    "replies": "A list of replies",
    "spot-checks": "The list of spot checks",
    "items": "A list of items",
    "queue": "A queue's items",
    "inbox": "An inbox's items",
    "pilot": "The pilot report",
    "export-cases": "The regression cases",
    "export-marked": "The marked replies",
    "export-profile": "The profile",
    "import-template": "A blank sheet for imports",
    "access-record": "The access record",
}
_PARTS = {
    "claim": ", its timeline",
    "download-claim": ", its whole file",
    "export-customer": ", all its customer's data",
}


def keys_numbered(number: str) -> list[str]:
    """The subjects that go by this number. A claim's takes in its reports and their files."""
    reports = Draft.objects.filter(submission__reference=number)
    found: list[Model] = [*reports, *Upload.objects.filter(draft__in=reports)]
    for kind in _KINDS:
        if kind.number != "pk":
            found += kind.model._default_manager.filter(**{kind.number: number})
    return [key_of(one) for one in found]


def described(events: Sequence[Event]) -> Iterator[Described]:
    known = dict(_still_there({event.subject for event in events}))
    for event in events:
        label, _, pk = event.subject.partition(":")
        route = event.data.get("route", "")
        if label not in _NOUNS:
            yield Described(event, _EXPORTS.get(route, route))
            continue
        name, url = known.get(event.subject, (f"{_NOUNS[label]} with the id {pk}, since removed", ""))
        yield Described(event, name + (_PARTS.get(route, "") if event.action == Access.EXPORTED else ""), url)


def _still_there(subjects: set[str]) -> Iterator[tuple[str, tuple[str, str]]]:
    for kind in _KINDS:
        prefix = f"{kind.model._meta.label_lower}:"
        wanted = [subject.removeprefix(prefix) for subject in subjects if subject.startswith(prefix)]
        rows = kind.model._default_manager.filter(pk__in=[0, *wanted]).values("pk", kind.number, kind.argument)
        for row in rows:
            url = reverse(kind.route, args=[row[kind.argument]])
            yield f"{prefix}{row['pk']}", (f"{kind.noun} {row[kind.number]}", url)
