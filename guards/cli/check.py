"""`python -m guards check`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from guards.errors import BadInputError
from guards.findings import Verdict
from guards.profile.schema import Profile
from guards.rulebook import Rulebook
from guards.transcripts import check_conversation, read_conversations
from guards.transcripts.conversations import parse_time


def run(options: Namespace) -> int:
    now = parse_time(options.now) if options.now else None
    rulebook = Rulebook(profile=Profile.load(options.profile)) if options.profile else Rulebook()
    # Everything is checked before anything is printed, so that bad input never leaves half a report.
    checked = [row for path in options.files for row in _check_file(path, now, rulebook)]
    for name, number, verdict in checked:
        if options.json:
            print(json.dumps(_as_json(name, number, verdict)))
        elif not verdict.allowed:
            print(_as_text(name, number, verdict).encode(errors="backslashreplace").decode())
    blocked = sum(not verdict.allowed for _, _, verdict in checked)
    if not options.json:
        print(f"{len(checked) - blocked} allowed, {blocked} blocked")
    return 1 if blocked else 0


def _check_file(path: Path, now: datetime | None, rulebook: Rulebook) -> Iterator[tuple[str, int, Verdict]]:
    try:
        conversations = read_conversations(path.read_bytes(), rulebook.profile)
        for position, conversation in enumerate(conversations, 1):
            name = conversation.id or (path.stem if len(conversations) == 1 else f"{path.stem}-{position}")
            verdicts = check_conversation(
                replace(conversation, now=now or conversation.now), now=datetime.now(UTC), rulebook=rulebook
            )
            yield from ((name, number, verdict) for number, (_, verdict) in enumerate(verdicts))
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


def _as_json(name: str, number: int, verdict: Verdict) -> dict[str, object]:
    return {
        "conversation": name,
        "reply": number,
        "verdict": "allow" if verdict.allowed else "block",
        "fallback": verdict.fallback,
        "findings": [asdict(finding) for finding in verdict.findings],
    }


def _as_text(name: str, number: int, verdict: Verdict) -> str:
    findings = (f"  {finding.rule}: {finding.quote!r}\n    {finding.why}" for finding in verdict.findings)
    return "\n".join([f"{name}, reply {number}: blocked", *findings, f"  fallback: {verdict.fallback}"])
