"""Store what happened in a conversation, and fold it into evidence."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from guards import BadInputError, Evidence, Profile
from guards.phrasing import plain
from guards.records import Draft, Record, Refusal
from guards.transcripts import Event, Heard, Returned, Said, with_event
from harborconsole.conversations import masks
from harborconsole.conversations.models import Conversation, Entry, Mention, Turn
from harborconsole.conversations.rules import InForce
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.core.fulltext import FullTextIndex
from harborconsole.core.text import storable
from harborconsole.masking.masker import Masker
from harborconsole.masking.masks import without_masks
from harborconsole.records.models import Account
from harborconsole.reviews.models import Queue, Standing
from harborconsole.reviews.problems import NewItem, Party, open_item
from harborconsole.reviews.triage import end_retries

CUSTOMERS_WORDS = FullTextIndex("conversations_entry", "text", where="NOT is_result AND NOT is_earlier_reply")
UNREADABLE_KIND = "unreadable"
_WORD = re.compile(r"[A-Z0-9]++(?:[-/][A-Z0-9]++)*+")
_NUMBER = re.compile(r"(?=.*\d).{5,80}")
_MOST_NUMBERS = 20


def join_conversation(*, name: str, account: str | None, now: datetime, sandbox: bool = False) -> Conversation:
    """Find or create a conversation, locked by the caller's transaction."""
    conversation, _ = Conversation.objects.select_for_update().get_or_create(
        name=name, sandbox=sandbox, defaults={"account": account or "", "started_at": now}
    )
    require_account(conversation, account)
    if account and not conversation.account:
        conversation.account = account
        conversation.save(update_fields=["account"])
    return conversation


def require_account(conversation: Conversation, account: str | None) -> None:
    if account and conversation.account and account != conversation.account:
        raise ConflictError("account", "This conversation belongs to another account.")


def account_named(number: str, *, sandbox: bool = False) -> Account:
    if account := Account.objects.filter(number=number, sandbox=sandbox).first():
        return account
    raise RefusedError("account", f"{number} is not on record.")


def party_of(conversation: Conversation) -> Party:
    name = Account.objects.filter(number=conversation.account).values_list("name", flat=True).first()
    return Party(conversation.account, name or "", conversation.sandbox)


@dataclass(frozen=True, slots=True)
class Arrival:
    """Events, masked and read. That can take long, so a turn does it before its transaction."""

    entries: list[Entry]
    masks: set[str]
    mentioned: set[str]
    # The number of each record whose receipt could not be read, and when that came.
    unreadable: list[tuple[str, datetime]]


def arrival_of(
    conversation: Conversation, events: Sequence[Event], masker: Masker, *, rules: InForce, now: datetime
) -> Arrival:
    masked = masks.masked_events(events, masker, awaited=conversation.awaits_a_secret)
    entries = [_entry(event, now) for event in masked]
    mentioned, unreadable = {number for entry in entries for number in numbers_in(entry.text)}, []
    for entry, event in zip(entries, masked, strict=True):
        if isinstance(event, Returned):
            alone = records_of(event, rules.rulebook.profile)
            mentioned |= _references(alone)
            unreadable += [(record.number, entry.at) for record in alone if record.refusal is Refusal.UNREADABLE]
    return Arrival(entries, masker.known, mentioned, unreadable)


def append(conversation: Conversation, events: Sequence[Event], *, rules: InForce, now: datetime) -> list[Entry]:
    """Store events in a locked conversation."""
    arrival = arrival_of(conversation, events, masks.masker_of(conversation, rules), rules=rules, now=now)
    return store(conversation, arrival, now=now)


def store(conversation: Conversation, arrival: Arrival, *, now: datetime) -> list[Entry]:
    for entry in arrival.entries:
        entry.conversation = conversation
    entries = Entry.objects.bulk_create(arrival.entries)
    CUSTOMERS_WORDS.add((entry.pk, entry.text) for entry in entries if entry.is_customers)
    masks.remember(conversation, arrival.masks)
    note_mentions(conversation, arrival.mentioned)
    for number, at in arrival.unreadable:
        _route_unreadable(conversation, number, at)
    if conversation.blocked_in_a_row and any(entry.is_customers for entry in entries):
        if conversation.open_item_id:
            end_retries(conversation.open_item_id, Standing.WAITING, now=now)
        conversation.blocked_in_a_row, conversation.open_item = 0, None
        conversation.save(update_fields=["blocked_in_a_row", "open_item"])
    return entries


def numbers_in(text: str) -> list[str]:
    """What could be a record's number. Whether it is one shows when a claim file or a search looks for it."""
    words = _WORD.findall(plain(without_masks(text)).upper())
    return [word for word in words if _NUMBER.fullmatch(word)][:_MOST_NUMBERS]


def note_mentions(conversation: Conversation, references: Iterable[str]) -> None:
    Mention.objects.bulk_create(
        (Mention(conversation=conversation, reference=name) for name in sorted(set(references))), ignore_conflicts=True
    )


def _entry(event: Event, now: datetime) -> Entry:
    entry = Entry(at=event.at or now)
    if isinstance(event, Heard | Said):
        entry.text, entry.is_earlier_reply = storable(event.text), isinstance(event, Said)
    else:
        entry.is_result, entry.tool = True, storable(event.tool[:200])
        entry.arguments_json, entry.result_json = json.dumps(event.arguments), json.dumps(event.result)
    return entry


def records_of(result: Returned, profile: Profile) -> list[Record]:
    """What one result establishes by itself."""
    with suppress(BadInputError):
        return list(with_event(Evidence(), result).under(profile).records.values())
    return []


def _references(records: list[Record]) -> set[str]:
    names = {record.number.upper() for record in records if record.refusal is not Refusal.NOT_FOUND}
    for draft in (record for record in records if isinstance(record, Draft)):
        names |= {draft.intake_reference, f"{draft.number} v{draft.version}" if draft.version else ""}
    return {name for name in names if re.fullmatch(r"[ -~]{1,100}", name)}


def _route_unreadable(conversation: Conversation, number: str, at: datetime) -> None:
    problem = NewItem(
        queue=Queue.REQUESTS,
        kind=UNREADABLE_KIND,
        subject_id=conversation.pk,
        title=f"The receipt for {number or 'a record'} could not be read",
        party=party_of(conversation),
        reference=number,
        conversation_id=conversation.pk,
    )
    open_item(problem, now=at, again="another receipt could not be read")


def last_entry_id(conversation: Conversation) -> int:
    return conversation.entries.order_by("-pk").values_list("pk", flat=True).first() or 0


def entries_before(turn: Turn) -> list[Entry]:
    """Its evidence."""
    entries = Entry.objects.filter(conversation=turn.conversation_id, is_earlier_reply=False)
    return list(entries.filter(pk__lte=turn.last_entry_id).order_by("pk"))


def in_order(entries: Iterable[Entry], turns: Iterable[Turn]) -> Iterator[Entry | Turn]:
    """One conversation's entries and turns, as they happened."""
    rows: list[tuple[int, int, Entry | Turn]] = [(entry.pk, 0, entry) for entry in entries]
    rows += [(turn.last_entry_id, turn.pk, turn) for turn in turns]
    return (row for _, _, row in sorted(rows, key=lambda row: row[:2]))


def transcript_of(conversation: Conversation) -> list[Entry | Turn]:
    return list(in_order(conversation.entries.all(), conversation.turns.select_related("mark")))


def as_messages(events: Iterable[Heard | Returned | Said]) -> Iterator[dict[str, object]]:
    """Events as OpenAI chat messages."""
    for number, event in enumerate(events):
        if not isinstance(event, Returned):
            yield {"role": "user" if isinstance(event, Heard) else "assistant", "content": event.text}
            continue
        arguments, result = (
            value if isinstance(value, str) else json.dumps(value) for value in (event.arguments, event.result)
        )
        # Mistral takes only an id of nine letters or digits.
        call = {"id": f"c{number:08}", "type": "function", "function": {"name": event.tool, "arguments": arguments}}
        yield {"role": "assistant", "content": None, "tool_calls": [call]}
        yield {"role": "tool", "tool_call_id": call["id"], "content": result}
