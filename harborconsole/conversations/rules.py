"""The rules in force."""

from dataclasses import dataclass

from guards import Rulebook
from harborconsole.desk.models import DeskSettings


@dataclass(frozen=True, slots=True)
class InForce:
    """The studio, which lies above this package, says which version is live."""

    version: int
    rulebook: Rulebook
    desk: DeskSettings
