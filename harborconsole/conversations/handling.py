"""What becomes of a reply, given its verdict and how it came."""

from dataclasses import dataclass

from guards import Verdict, next_action
from harborconsole.conversations.models import TurnAction
from harborconsole.conversations.watching import EVERY_RULE
from harborconsole.reviews.models import Standing

_STANDINGS = {
    TurnAction.ALLOW: Standing.MENDED,
    TurnAction.DROP: Standing.MENDED,
    TurnAction.RETRY: Standing.RETRYING,
    TurnAction.REPLACE: Standing.WAITING,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Handling:
    retries_left: int = 0
    # The rules that withhold nothing.
    watched: frozenset[str] = frozenset()
    # The model goes on after its tool call, so its remark needs nothing in its place.
    beside_a_call: bool = False

    def action(self, verdict: Verdict) -> TurnAction:
        if self.beside_a_call and not verdict.allowed:
            return TurnAction.DROP
        return TurnAction(next_action(verdict, retries_left=self.retries_left))

    def watches(self, verdict: Verdict) -> bool:
        return not verdict.allowed and verdict.rules <= self.watched

    def standing(self, verdict: Verdict) -> Standing:
        """Where this attempt leaves the customer of a blocked reply."""
        return Standing.SENT if self.watches(verdict) else _STANDINGS[self.action(verdict)]

    def chief_rule(self, verdict: Verdict) -> str:
        """The rule that the reply is listed under: its first, and an enforced one if there is any."""
        return min((finding.rule for finding in verdict.findings), key=self.watched.__contains__, default="")


# An imported reply reached its customer long ago.
RECORDED = Handling(watched=EVERY_RULE)
