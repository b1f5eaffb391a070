"""A share of a sample, and how far it can be trusted."""

from dataclasses import dataclass
from math import sqrt

_Z_FOR_95_PERCENT = 1.96


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    total: int

    @property
    def rate(self) -> float:
        return self.count / self.total if self.total else 0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which holds for small samples and for rates near none or all."""
        if not self.total:
            return 0, 1
        spread = _Z_FOR_95_PERCENT**2 / self.total
        middle, half = self.rate + spread / 2, sqrt(spread * self.rate * (1 - self.rate) + spread**2 / 4)
        return max((middle - half) / (1 + spread), 0), min((middle + half) / (1 + spread), 1)
