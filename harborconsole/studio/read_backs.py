"""How a version would reword read-backs. A tool words them, so replaying the turns cannot show it."""

from dataclasses import dataclass

from guards import read_back
from harborconsole.intake import models as intake
from harborconsole.intake.receipts import identified
from harborconsole.studio.models import Version

LATEST = 10


@dataclass(frozen=True, slots=True)
class Reworded:
    draft_version: intake.Version
    before: str
    after: str


def reworded(before: Version, after: Version) -> list[Reworded]:
    """Those of the latest read-backs that would change."""
    worded = intake.Version.objects.filter(draft__account__sandbox=False).exclude(read_back="")
    pairs = (
        Reworded(one, read_back(identified(one), before.contracts), read_back(identified(one), after.contracts))
        for one in worded.select_related("draft").order_by("-pk")[:LATEST]
    )
    return [pair for pair in pairs if pair.before != pair.after]
