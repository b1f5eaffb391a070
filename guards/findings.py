"""What the guard reports."""

from dataclasses import dataclass

from guards.english.spans import Span

# Each rule, and what breaking it amounts to.
RULES = {
    "coverage": "Spoke of cover with no decision",
    "decision": "Misreported a recorded decision",
    "status": "Stated a fact that no record holds",
    "stale": "Passed off an old status as current",
    "unlabelled": "Described a record that has no type",
    "subject": "Spoke of another customer's record",
    "attachment": "Misreported what has arrived",
    "filing": "Misreported whether a claim is filed",
    "billing": "Stated billing that its source does not",
    "handoff": "Misreported a handoff",
    "action": "Misreported whether something was done",
    "terms": "Stated terms that no passage gives",
    "wording": "Used a phrase that is never allowed",
    "language": "Replied in a language that cannot be checked",
}


@dataclass(frozen=True, slots=True)
class Objection:
    """A rule's complaint about a span of the normalised reply."""

    rule: str
    span: Span
    why: str


@dataclass(frozen=True, slots=True)
class Finding:
    """`start` and `end` index the reply as it was written, and `quote` is the text between them."""

    rule: str
    quote: str
    start: int
    end: int
    why: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """`feedback` is for the model, and is empty when the reply is allowed. `fallback` is always safe to send."""

    findings: tuple[Finding, ...]
    feedback: str
    fallback: str
    # Every rule that is broken. Where several object to the same words, `findings` has only the first.
    rules: frozenset[str] = frozenset()

    @property
    def allowed(self) -> bool:
        return not self.findings
