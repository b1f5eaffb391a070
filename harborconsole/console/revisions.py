"""Each billing source's revision line, ready to draw."""

from dataclasses import dataclass
from itertools import groupby

from guards.ledger import STATES
from harborconsole.billing.models import Conflict, Line, Observation
from harborconsole.records.models import Policy

_LAST_OBSERVATIONS = 8


@dataclass(frozen=True, slots=True)
class Point:
    revision: int
    states: list[str]


@dataclass(frozen=True, slots=True)
class RevisionLine:
    source: str
    subject: str
    points: list[Point]


def lines_of(policy: Policy, *, around: Conflict) -> list[RevisionLine]:
    """The last few revisions of each source, and the conflicted one however old it is."""
    lines = []
    for source in STATES:
        last_observed = (
            Line.objects.filter(policy=policy, source=source)
            .order_by("-observed_at")
            .values_list("subject", flat=True)
            .first()
        )
        subject = around.subject if source == around.source else last_observed or ""
        recent = Observation.objects.filter(policy=policy, source=source, subject=subject).order_by("-revision")[
            :_LAST_OBSERVATIONS
        ]
        shown = sorted(
            {*recent, *(around.observations() if source == around.source else ())},
            key=lambda one: (one.revision, one.pk),
        )
        points = [
            Point(revision, [one.state for one in same])
            for revision, same in groupby(shown, key=lambda one: one.revision)
        ]
        lines.append(RevisionLine(source, subject, points))
    return lines


def sides_of(conflict: Conflict) -> list[tuple[int, Observation]]:
    """The contradicting observations, each with its place in the order in which that subject's observations arrived."""
    same_line = Observation.objects.filter(**conflict.same_line)
    return [(same_line.filter(pk__lte=observation.pk).count(), observation) for observation in conflict.observations()]
