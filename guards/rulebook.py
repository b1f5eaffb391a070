"""What a business may set: its profile, freshness windows, response contracts and house wording."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta

from guards.freshness import DEFAULT_WINDOW
from guards.profile.schema import NO_PROFILE, Profile
from guards.reading.corrections import Correction


@dataclass(frozen=True, slots=True, kw_only=True)
class Rulebook:
    """`windows` is keyed by claim, policy, billing_payment, billing_invoice or billing_policy, and `contracts` by
    contract name.
    """

    profile: Profile = field(default_factory=lambda: NO_PROFILE)
    windows: Mapping[str, timedelta] = field(default_factory=dict)
    contracts: Mapping[str, str] = field(default_factory=dict)
    never_say: tuple[str, ...] = ()
    approved: tuple[str, ...] = ()
    corrections: tuple[Correction, ...] = ()

    def window(self, record_type: str) -> timedelta:
        return self.windows.get(record_type, DEFAULT_WINDOW)
