"""One module per rule. Each compares what a reply asserts with what the evidence holds."""

from guards.rules import (
    attachment,
    billing,
    coverage,
    decision,
    filing,
    handoff,
    house,
    stale,
    status,
    subject,
    unlabelled,
    values,
)

# Where two rules object to the same words, the earlier one is reported.
JUDGES = tuple(
    rule.judge
    for rule in (
        house,
        subject,
        unlabelled,
        coverage,
        decision,
        stale,
        billing,
        filing,
        attachment,
        handoff,
        status,
        values,
    )
)
