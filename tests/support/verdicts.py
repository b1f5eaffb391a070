"""Tables of replies, each with the evidence before it and the rule that it breaks."""

import pytest

from guards import check
from tests.support.receipts import NOW

ALLOW = "allow"


def table(*rows):
    """Rows of (the rule or ALLOW, evidence, reply), as a test's parameters."""
    return pytest.mark.parametrize(("expected", "known", "reply"), rows, ids=[reply[:70] for *_, reply in rows])


def assert_verdict(expected, known, reply, rulebook=None):
    """And that the fallback passes the guard."""
    verdict = check(reply, known, now=NOW, rulebook=rulebook)

    assert expected in ({finding.rule for finding in verdict.findings} or {ALLOW}), verdict.findings
    assert check(verdict.fallback, known, now=NOW, rulebook=rulebook).findings == (), verdict.fallback
