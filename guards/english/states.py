"""States, and the words that name them outright. A word that is not listed is an unknown state."""

import re
from collections.abc import Mapping
from enum import StrEnum, auto
from typing import TypeVar

from guards.english.words import Words, spaced, stems

S = TypeVar("S", bound=StrEnum)


class Stage(StrEnum):
    DRAFT = auto()
    OPEN = auto()
    AWAITING_EVIDENCE = auto()
    UNDER_REVIEW = auto()
    ADJUSTER_ASSIGNED = auto()
    INSPECTION_SCHEDULED = auto()
    DECISION_RECORDED = auto()
    PAID = auto()
    CLOSED = auto()
    UNKNOWN = auto()


class PolicyState(StrEnum):
    ACTIVE = auto()
    LAPSED = auto()
    CANCELLED = auto()
    EXPIRED = auto()
    SUSPENDED = auto()
    PENDING = auto()
    UNKNOWN = auto()


class InvoiceState(StrEnum):
    OPEN = auto()
    PAID = auto()
    OVERDUE = auto()
    VOID = auto()
    UNKNOWN = auto()


class PaymentState(StrEnum):
    PENDING = auto()
    SETTLED = auto()
    FAILED = auto()
    REFUNDED = auto()
    UNKNOWN = auto()


class PayoutState(StrEnum):
    PENDING = auto()
    ISSUED = auto()
    CLEARED = auto()
    STOPPED = auto()
    UNKNOWN = auto()


class Result(StrEnum):
    COVERED = auto()
    PARTLY_COVERED = auto()
    NOT_COVERED = auto()
    UNKNOWN = auto()


class MaterialState(StrEnum):
    RECEIVED = auto()
    SCANNING = "processing"
    MISSING = auto()
    UNKNOWN = auto()


_EVIDENCE = "(?:evidence|documents|documentation|docs|information|info|paperwork)"
# Keyed by kind too, since one word is a state of several.
_OTHER_NAMES: Mapping[type[StrEnum], Mapping[str, str]] = {
    Stage: {
        Stage.OPEN: "filed|submitted|lodged|registered|reported|opened|reopened|new",
        Stage.AWAITING_EVIDENCE: f"(?:awaiting|waiting for|pending) {_EVIDENCE}|{_EVIDENCE} (?:requested|required)",
        Stage.UNDER_REVIEW: "(?:in|under) (?:review|assessment|investigation|evaluation)|review|assessing",
        Stage.ADJUSTER_ASSIGNED: "(?:(?:adjuster|handler|assessor) )?(?:assigned|allocated)",
        Stage.INSPECTION_SCHEDULED: "(?:inspection|survey) (?:booked|scheduled|arranged|set)",
        Stage.DECISION_RECORDED: "decided|decision made",
        Stage.PAID: "paid out|settled|payment (?:issued|sent|made)",
        Stage.CLOSED: "withdrawn",
    },
    PolicyState: {PolicyState.ACTIVE: "in ?force|live", PolicyState.CANCELLED: "canceled|terminated"},
    InvoiceState: {InvoiceState.OPEN: "unpaid|due", InvoiceState.OVERDUE: "past due", InvoiceState.VOID: "voided"},
    PaymentState: {
        PaymentState.SETTLED: "succeeded|successful|paid|cleared",
        PaymentState.PENDING: "processing",
        PaymentState.FAILED: "declined|bounced",
    },
    PayoutState: {PayoutState.ISSUED: "sent", PayoutState.CLEARED: "cashed", PayoutState.STOPPED: "voided"},
    MaterialState: {
        MaterialState.RECEIVED: "uploaded|verified|attached|clean|stored|on file",
        MaterialState.SCANNING: "scanning|virus scan|scan pending",
        MaterialState.MISSING: "(?:upload )?failed|rejected|not (?:provided|received|uploaded)|outstanding|awaited",
    },
    Result: {
        Result.COVERED: "approved|accepted",
        Result.PARTLY_COVERED: "partial|part(?:ly|ially) (?:covered|approved|accepted)",
        Result.NOT_COVERED: "denied|declined|rejected|repudiated",
    },
}
_STEPS = {
    Stage.INSPECTION_SCHEDULED: stems("inspection inspector visit survey surveyor"),
    Stage.ADJUSTER_ASSIGNED: stems("assigned appointed allocated"),
    Stage.DECISION_RECORDED: stems("decision decided"),
}
_OVER = stems("complete finished done over past took visited")
_RULED_OUT = re.compile(r"(?:\b(?:not|rather than|instead of)|n't)(?: been| yet)? \w+(?: or \w+)?")
_ENDINGS = {
    PolicyState.LAPSED: stems("lapsed"),
    PolicyState.CANCELLED: stems("cancelled canceled terminated"),
    PolicyState.EXPIRED: stems("expired"),
    PolicyState.SUSPENDED: stems("suspended"),
}


def exactly(kind: type[S], word: str) -> S:
    """The state whose own name is this word, however it is cased or spaced."""
    return next((state for state in kind if spaced(state) == spaced(word)), kind("unknown"))


def plainly(kind: type[S], word: str) -> S:
    """As `exactly`, or by a common other name. The whole word must match, so `not_paid` is never paid."""
    names = (name for name, pattern in _OTHER_NAMES[kind].items() if re.fullmatch(pattern, spaced(word)))
    return exactly(kind, next(names, word))


def endings_named(text: str) -> frozenset[PolicyState]:
    """The ways in which the words say that a policy ended, without those that they rule out."""
    words = stems(_RULED_OUT.sub("", text))
    return frozenset(state for state, names in _ENDINGS.items() if words & names)


def stages_named(words: Words) -> frozenset[Stage]:
    """The steps that the words name, unless they say that one is over."""
    return frozenset() if words & _OVER else frozenset(stage for stage, names in _STEPS.items() if words & names)
