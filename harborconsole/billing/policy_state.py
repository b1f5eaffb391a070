"""A policy's state comes from two sources, its record and the billing feed. The newest observation decides."""

from copy import copy

from guards import ledger
from harborconsole.billing.reports import stored_ledger
from harborconsole.records.models import Observation, Policy, RecordType


def as_last_observed(policy: Policy, book: ledger.Ledger | None = None) -> Policy:
    """The policy, or a copy to read from, whose current observation is the billing feed's. `book` saves a query."""
    selected = (book or stored_ledger(policy, {})).selected.values()
    reported = [one for one in selected if one.source == "policy" and one.state]
    billed = max(reported, key=lambda one: (one.observed_at, one.subject), default=None)
    if billed is None or not _overrules(billed, policy.current):
        return policy
    observed = copy(policy)
    observed.current = Observation(
        record_type=RecordType.POLICY_STATUS,
        state=billed.state,
        observed_at=billed.observed_at,
        source=f"The billing feed, revision {billed.revision}",
    )
    return observed


def _overrules(billed: ledger.Observation, recorded: Observation | None) -> bool:
    if recorded is None:
        return True
    if recorded.state == billed.state or recorded.is_newer_than(billed.observed_at):
        return False
    # Of two observations of one moment, the one that says that there is cover never wins.
    return recorded.observed_at != billed.observed_at or recorded.state == "active"
