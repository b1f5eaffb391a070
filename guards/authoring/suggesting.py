"""Propose a mapping for a tool, from its name and from the names and values of its results' fields."""

import re
from collections.abc import Sequence
from typing import Any

from guards.authoring.outlines import Leaf, Sample, containers, leaves, words_at
from guards.english.states import plainly
from guards.english.success import is_success, names_a_deed
from guards.english.words import spaced
from guards.profile.kinds import RECORD_KINDS, Form, form_of
from guards.records.scalars import is_amount, is_time

# What a tool's name says that it returns. The first that fits is taken.
_RECORD_NAMES = {
    "passage": r"\b(?:kb|knowledge|faqs?|help|articles?|wording)\b",
    "handoff": r"callback|escalat|handoff|ticket|\bcase\b|complaint",
    "decision": r"decision|determination|ruling",
    "claim_payment": r"\bchecks$|cheque|payout|settlement|claims? payment|disburse",
    "coverage": r"\bcover(?:age)?s?\b",
    "invoice": r"invoice|\bbills?\b|instal",
    "payment": r"payment|charge",
    "other": r"exposure|quote|dispatch|appointment",
    "claim": r"claim",
    "policy": r"polic",
}
_ID = r"(?: ?(?:number|no|num|nr|ref|reference|id))"
_STATE = [r"^stage\b.*code", r"^stage\b", r"^(?:\w+ )?(?:status|state)(?: code)?$", r"status|state"]
# For each field, patterns for the words of a path, the likeliest first.
_FIELD_NAMES = {
    "number": [r"^{record}" + _ID + "$", r"^number$", r"^name$", r"^(?:ref|reference)$", r"^id$"],
    "claim_number": [rf"claim{_ID}$", r"\bclaim(?: name)?$"],
    "policy_number": [rf"policy{_ID}$", r"\bpolicy(?: name)?$"],
    "reference": [
        rf"(?:confirmation|decision|case|check|cheque|payment|ticket){_ID}$",
        r"\b(?:ref|reference|confirmation)$",
    ],
    "stage": _STATE,
    "state": _STATE[2:],
    "outcome": [r"(?:outcome|result|decision|verdict)(?: code)?$"],
    "loss": [r"^(?:loss )?description$", r"^loss$", r"summary|incident$|cause"],
    "loss_date": [r"(?:loss|incident|occur|event)"],
    "reported_date": [r"report|notif|lodg"],
    "handler": [r"(?:assign|handler|adjuster|assessor|owner).*name", r"(?:handler|adjuster|assessor)$"],
    "next_step": [r"next"],
    "wording": [r"summary|wording|reason|text"],
    "applies_to": [r"appl|scope"],
    "deductible": [r"deductible|excess"],
    "limit": [r"limit|sum insured"],
    "excluded": [r"exclu"],
    "decided_at": [r"deci"],
    "amount": [r"amount$|^total$", r"amount"],
    "date": [r"issue|paid|created|date"],
    "payee": [r"payee|pay to"],
    "product": [r"product|policy type|\bline\b"],
    "effective_from": [r"effective(?: date| from)?$|start|inception"],
    "effective_to": [r"expir|\bend|effective to|renewal"],
    "premium": [r"premium"],
    "amount_due": [r"remaining|outstanding|balance", r"due"],
    "amount_paid": [r"paid"],
    "due_date": [r"due"],
    "name": [r"cover(?:age)? name$", r"^name$"],
    "about": [r"subject|topic|reason|description"],
    "callback": [r"callback"],
    "done": [r"^(?:success|ok|done|sent|updated)$"],
    "text": [r"body|text|content|answer|snippet|^@$"],
    "title": [r"title|heading"],
    "observed_at": [r"observed|snapshot|as of|synced"],
}
# Shown to customers only by a person's choice.
_CONFIDENTIAL = re.compile(r"reserve|internal|fraud|note")
_USUALLY_REPEATED = re.compile(r"phone|email|\b(?:insured|customer)\b.*name")


def suggested_entry(tool: str, samples: Sequence[Sample], *, record: str = "", each: str = "") -> dict[str, Any]:
    """As a profile writes it. A required field that nothing fits is left out, for a person to pick."""
    record = record or _record_of(tool)
    options = [(path, leaves(samples, path)) for path in ([each] if each else containers(samples))]
    each, found = max(options, key=lambda option: _fit(record, _fields(record, option[1])))
    fields: dict[str, Any] = _fields(record, found)
    taken = set(fields.values())
    for name, path in fields.items():
        fields[name] = _described(record, name, path, found, words_at(samples, each, path))
    repeated = [one.path for one in found if one.path not in taken and _USUALLY_REPEATED.search(spaced(one.path))]
    if record == "action":
        fields = {"did": f"'{spaced(tool)}'", **_done(samples, each, found), **fields}
    elif record == "other":
        fields["name"] = f"'{spaced(tool).partition(' ')[2] or spaced(tool)}'"
    return {"name": tool, "record": record, "each": each, "may_repeat": repeated, "fields": fields}


def suggested_state(record: str, word: str) -> str:
    states = RECORD_KINDS[record].states
    return str(plainly(states, word)) if states else "unknown"


def _record_of(tool: str) -> str:
    named = next((record for record, pattern in _RECORD_NAMES.items() if re.search(pattern, spaced(tool))), "other")
    return "action" if names_a_deed(tool) and named not in ("handoff", "claim", "passage") else named


def _fit(record: str, fields: dict[str, str]) -> tuple[int, int, int]:
    """More required fields, then more fields, then shorter paths."""
    return sum(name in fields for name in RECORD_KINDS[record].required), len(fields), -sum(map(len, fields.values()))


def _fields(record: str, found: Sequence[Leaf]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for name in RECORD_KINDS[record].fields:
        free = [one for one in found if one.path not in fields.values() and _could_be(form_of(name), one.example)]
        patterns = (pattern.replace("{record}", record) for pattern in _FIELD_NAMES.get(name, ()))
        fitting = (one.path for pattern in patterns for one in free if _is_named(one, pattern))
        if path := next(fitting, None):
            fields[name] = path
    return fields


def _is_named(leaf: Leaf, pattern: str) -> bool:
    words = re.sub(r" (?:c|ext)\b", "", spaced(leaf.path))
    return bool(re.search(pattern, words)) and not _CONFIDENTIAL.search(words)


def _could_be(form: Form, value: Any) -> bool:
    match form:
        case Form.AMOUNT:
            return is_amount(value) and not is_time(value)
        case Form.TIME:
            return is_time(value)
        case Form.FLAG:
            return isinstance(value, bool)
        case Form.NUMBER:
            return isinstance(value, str | int) and any(map(str.isdigit, str(value)))
    return isinstance(value, str | int | list) and not isinstance(value, bool)


def _described(record: str, name: str, path: str, found: Sequence[Leaf], words: Sequence[str]) -> str | dict[str, Any]:
    if form_of(name) is Form.STATE:
        values = {word: state for word in words if (state := suggested_state(record, word)) != "unknown"}
        return {"path": path, "values": values} if values else path
    if form_of(name) is not Form.AMOUNT:
        return path
    beside = f"{path.rpartition('.')[0]}.currency".lstrip(".")
    details: dict[str, Any] = {"currency": beside} if any(one.path == beside for one in found) else {}
    # Stripe's objects say what they are, and count in minor units.
    if re.search(r"cents|pence|paise|minor", spaced(path)) or {"object", "currency"} <= {one.path for one in found}:
        details["minor_units"] = True
    return {"path": path, **details} if details else path


def _done(samples: Sequence[Sample], each: str, found: Sequence[Leaf]) -> dict[str, str]:
    for leaf in (one for one in found if _is_named(one, "^(?:status|state|result)$")):
        for word in filter(is_success, words_at(samples, each, leaf.path)):
            return {"done": f"{leaf.path} == '{word}'"} if word.isidentifier() else {}
    return {}
