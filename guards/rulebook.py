"""What a business may set: freshness windows, response contracts and house wording."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta

DEFAULT_WINDOW = timedelta(hours=24)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rulebook:
    """`windows` is keyed by claim, policy, billing_payment, billing_invoice or billing_policy, and `contracts` by
    contract name.
    """

    windows: Mapping[str, timedelta] = field(default_factory=dict)
    contracts: Mapping[str, str] = field(default_factory=dict)
    never_say: tuple[str, ...] = ()
    approved: tuple[str, ...] = ()

    def window(self, record_type: str) -> timedelta:
        return self.windows.get(record_type, DEFAULT_WINDOW)
