"""Regression cases: conversations whose verdicts must not change."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction

from guards import MAX_REPLY_CHARACTERS, RULES, BadInputError, Rulebook
from guards.transcripts import Conversation, Said, check_conversation, json_values, read_conversation, read_messages
from harborconsole.audit import history
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Mark
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.core.text import holds_unstorable
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require
from harborconsole.studio.models import Case

# "block" is for a reply whose broken rule nobody has named.
LABELS = ("allow", *RULES, "block")
MAX_CASES = 2_000
_FIRST_YEAR, _LAST_YEAR = 1970, 2999


def failure_of(case: Case, rulebook: Rulebook) -> dict[str, Any] | None:
    """A reply that must be blocked may be blocked by any rule: one that breaks two has only one label."""
    verdicts = check_conversation(
        Conversation(case.name, case.now, read_messages(case.messages)), now=case.now, rulebook=rulebook
    )
    for place, ((said, verdict), label) in enumerate(zip(verdicts, case.expected, strict=True)):
        if label and verdict.allowed != (label == "allow"):
            got = "allowed" if verdict.allowed else f"blocked. {verdict.findings[0].why}"
            why = f"Expected {label}, but it was {got}"
            return {"id": case.pk, "name": case.name, "place": place, "reply": said.text, "why": why}
    return None


def run_cases(cases: Iterable[Case], rulebook: Rulebook) -> tuple[int, list[dict[str, Any]]]:
    results = [failure_of(case, rulebook) for case in cases]
    return results.count(None), list(filter(None, results))


def digest_of(cases: Iterable[Case]) -> str:
    return hashlib.sha256(json.dumps([case.as_json for case in cases], sort_keys=True).encode()).hexdigest()


@transaction.atomic
def save_case(
    *, name: str, messages: Sequence[Any], expected: str, at: datetime, account: str = "", by: User, now: datetime
) -> Case:
    """`messages` end with the one reply that the case is about."""
    require(by, Can.DESIGN)
    if Case.objects.filter(name=name).exists():
        raise ConflictError("name", f"There is already a case named “{name}”.")
    replies = sum(isinstance(event, Said) for event in read_messages(messages))
    case = _case(
        {
            "id": name,
            "now": at.isoformat(),
            "messages": list(messages),
            "expected": [*[None] * (replies - 1), expected],
        },
        by,
    )
    case.account = account
    case.save()
    _require_room()
    history.record("case.saved", f"Saved the case {name}", subject=case, by=by, at=now)
    return case


@transaction.atomic
def delete_case(*, case: Case, by: User, now: datetime) -> None:
    require(by, Can.DESIGN)
    kept: dict[str, Any] = {"case": case.as_json, "account": case.account}
    history.record("case.deleted", f"Deleted the case {case}", subject=case, by=by, at=now, **kept)
    case.delete()


@transaction.atomic
def import_cases(*, content: bytes, by: object) -> int:
    """All or nothing. A case with a known id replaces that case."""
    try:
        values = json_values(content)
    except BadInputError as error:
        raise RefusedError("file", str(error)) from error
    cases, numbers = list[Case](), dict[str, int]()
    for number, value in enumerate(values[0] if len(values) == 1 and isinstance(values[0], list) else values, 1):
        try:
            case = _case(value, by)
        except RefusedError as error:
            raise RefusedError("file", f"Case {number}: {error.message}") from error
        if (first := numbers.setdefault(case.name, number)) != number:
            raise RefusedError("file", f"Cases {first} and {number} have the same id, “{case.name}”.")
        cases.append(case)
    Case.objects.bulk_create(
        cases, update_conflicts=True, unique_fields=["name"], update_fields=["now", "messages", "expected"]
    )
    _require_room()
    return len(cases)


def export_cases() -> Iterator[str]:
    return (json.dumps(case.as_json, ensure_ascii=False) + "\n" for case in Case.objects.iterator())


def export_marked() -> Iterator[str]:
    """Each marked reply as a case, with the verdict that it should have had."""
    marks = Mark.objects.filter(turn__sandbox=False).select_related("turn").order_by("turn")
    for mark in marks.iterator():
        turn = mark.turn
        events = [*(entry.event for entry in transcript.entries_before(turn)), Said(turn.reply)]
        blocked_by = turn.rule if turn.rule in RULES else "block"
        expected = "allow" if mark.was_allowed == mark.guard_was_right else blocked_by
        case = Case(
            name=f"reply-{turn.pk}", now=turn.at, messages=list(transcript.as_messages(events)), expected=[expected]
        )
        yield json.dumps(case.as_json) + "\n"


def _require_room() -> None:
    if Case.objects.count() > MAX_CASES:
        raise RefusedError("file", f"There can be at most {MAX_CASES:,} cases.")


def _case(value: Any, by: object) -> Case:
    try:
        conversation = read_conversation(value)
    except BadInputError as error:
        raise RefusedError("reply", str(error)) from error
    replies = [event.text for event in conversation.events if isinstance(event, Said)]
    if not 0 < len(conversation.id) <= 200:
        raise RefusedError("name", "It needs an `id` of up to 200 characters.")
    if not conversation.now:
        raise RefusedError("name", "It needs `now`, the time of its replies.")
    if not _FIRST_YEAR <= conversation.now.year <= _LAST_YEAR:
        raise RefusedError("name", f"`now` must be between the years {_FIRST_YEAR} and {_LAST_YEAR}.")
    expected = value.get("expected")
    if not (
        isinstance(expected, list)
        and len(expected) == len(replies) > 0
        and all(label in (None, *LABELS) for label in expected)
    ):
        raise RefusedError(
            "expected", f"`expected` needs one label for each of its {len(replies)} replies: null, {', '.join(LABELS)}."
        )
    if max(map(len, replies)) > MAX_REPLY_CHARACTERS or holds_unstorable(value):
        raise RefusedError(
            "reply",
            f"A reply is over {MAX_REPLY_CHARACTERS:,} characters, or some text holds a NUL or half a character.",
        )
    return Case(
        name=conversation.id, now=conversation.now, messages=value["messages"], expected=expected, author=str(by)
    )
