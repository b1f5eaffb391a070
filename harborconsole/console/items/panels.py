"""What the item page shows for each kind of item: a template, and what it needs."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from guards import Evidence, Situation, fallback_for
from guards.ledger import REPORT_CONTRACTS
from harborconsole.billing import conflicts
from harborconsole.billing.models import Conflict
from harborconsole.billing.policy_state import as_last_observed
from harborconsole.billing.reports import billing_report
from harborconsole.console import revisions
from harborconsole.console.conversations import exchange
from harborconsole.console.drafts import steps_of
from harborconsole.console.items.forms import record_of
from harborconsole.conversations import marks, outcomes, transcript
from harborconsole.conversations.models import Conversation, Handoff, Turn
from harborconsole.conversations.rules import InForce
from harborconsole.desk.models import ReportContract
from harborconsole.intake import filing, uploads
from harborconsole.intake.models import Draft, Upload
from harborconsole.records.models import Policy
from harborconsole.records.status import Receipt, status_receipt
from harborconsole.reviews.models import Item

Panel = dict[str, Any]


def _told(receipt: Receipt, rules: InForce, now: datetime) -> str:
    return fallback_for(Situation(Evidence().received("", receipt), now, rules.rulebook))


def _blocked_reply(item: Item, rules: InForce, _now: datetime) -> Panel:
    return {
        "panel": "conversations/exchange.html",
        **exchange(list(item.turns.select_related("conversation", "mark").order_by("pk")), rules),
    }


def _missed_reply(item: Item, rules: InForce, _now: datetime) -> Panel:
    return {
        "panel": "conversations/exchange.html",
        **exchange([Turn.objects.select_related("conversation", "mark").get(pk=item.subject_id)], rules),
    }


def _record(item: Item, rules: InForce, now: datetime) -> Panel:
    record = record_of(item)
    record = as_last_observed(record) if isinstance(record, Policy) else record
    window, seen = rules.rulebook.window(record.kind), record.current and record.current.observed_at
    age = now - seen if seen else None
    return {
        "panel": "items/record.html",
        "record": record,
        "window": window,
        "age": age,
        "window_share": age and round(100 * window / max(age, window)),
        "told": _told(status_receipt(record, window=window, now=now), rules, now),
        "observations": record.observations.order_by("-pk")[:10],
    }


def _scan(item: Item, rules: InForce, now: datetime) -> Panel:
    upload = Upload.objects.select_related("draft", "document").get(pk=item.subject_id)
    stuck = upload.state == Upload.State.PROCESSING and upload.uploaded_at < rules.desk.stuck_before(now)
    steps = steps_of(upload.draft) if upload.draft else {}
    return {
        "panel": "items/scan.html",
        "upload": upload,
        "stuck": stuck,
        "also_in_history": [upload],
        **steps,
        **_conversation(upload.conversation_id),
    }


def _conflict(item: Item, rules: InForce, now: datetime) -> Panel:
    conflict = Conflict.objects.select_related("policy").get(pk=item.subject_id)
    subjects = {conflict.source: conflict.subject}
    reports = {
        name: billing_report(conflict.policy, desk=rules.desk, now=now, contract=name, subjects=subjects)
        for name in REPORT_CONTRACTS
    }
    return {
        "panel": "items/conflict.html",
        "conflict": conflict,
        "sides": revisions.sides_of(conflict),
        "lines": revisions.lines_of(conflict.policy, around=conflict),
        "resolutions": conflict.resolutions.order_by("pk"),
        "contracts": [
            {
                "title": ReportContract(name).label,
                "is_default": name == rules.desk.report_contract,
                "status": report["status"],
                "told": _told(report, rules, now),
            }
            for name, report in reports.items()
        ],
    }


def _handoff(item: Item, _rules: InForce, _now: datetime) -> Panel:
    handoff = Handoff.objects.get(pk=item.subject_id)
    return {"panel": "items/request.html", "handoff": handoff, **_conversation(handoff.conversation_id)}


def _unacknowledged(item: Item, _rules: InForce, _now: datetime) -> Panel:
    draft = Draft.objects.get(pk=item.subject_id)
    return {"panel": "items/request.html", **steps_of(draft), **_conversation(draft.conversation_id)}


def _late_file(item: Item, _rules: InForce, _now: datetime) -> Panel:
    upload = Upload.objects.select_related("draft", "document").get(pk=item.subject_id)
    return {"panel": "items/late_file.html", "upload": upload, **_conversation(upload.conversation_id)}


def _unreadable(item: Item, _rules: InForce, _now: datetime) -> Panel:
    return {"panel": "items/request.html", **_conversation(item.subject_id)}


def _conversation(pk: int | None) -> Panel:
    if pk is None:  # It has expired, and its report has not.
        return {}
    conversation = Conversation.objects.get(pk=pk)
    return {"conversation": conversation, "transcript": transcript.transcript_of(conversation)}


PANELS: dict[str, Callable[[Item, InForce, datetime], Panel]] = {
    outcomes.ITEM_KIND: _blocked_reply,
    marks.MISS_KIND: _missed_reply,
    **dict.fromkeys(("stale_claim", "stale_policy", "unlabelled_claim", "unlabelled_policy"), _record),
    uploads.ITEM_KIND: _scan,
    uploads.LATE_KIND: _late_file,
    conflicts.ITEM_KIND: _conflict,
    **dict.fromkeys(Handoff.Kind.values, _handoff),
    filing.ITEM_KIND: _unacknowledged,
    transcript.UNREADABLE_KIND: _unreadable,
}
