"""Whatever comes in, a clear error or a verdict comes out."""

import json
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guards import BadInputError, Evidence, check
from guards.english.dates import Day
from guards.english.money import Amount
from guards.english.text import normalise, plain
from guards.english.values import find_repeatable, find_values
from guards.transcripts import check_conversation, read_conversation, read_conversations
from tests.guards.test_formats import FORMATS
from tests.support import receipts
from tests.support.receipts import NOW

any_text = st.text(st.characters(), max_size=40)
any_json = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | any_text
    | st.sampled_from(["0001-01-01T00:00:00+23:00", "user", "text"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["type", "text", "status", "role", "state"]), inner, max_size=3)
    ),
    max_leaves=5,
)
RECEIPTS = [
    receipts.policy(),
    receipts.decided(),
    receipts.stale(),
    receipts.routed(),
    receipts.filed(),
    receipts.billing(payment="settled"),
]
fragments = st.sampled_from(
    [
        "$",
        "£",
        "5",
        "31",
        "2026",
        "0",
        ",",
        ".",
        "/",
        "-",
        ":",
        " ",
        "k",
        "May",
        "sept.",
        "th",
        "two",
        "hundred",
        "and",
        "usd",
        "days",
        "pm",
        "by ",
        "٣",
        "\n",
        "**",
        "v",
    ]
)


def mutated(data, value):
    """The value with one part, at any depth, replaced."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    if not keys or data.draw(st.integers(0, 7)) == 7:
        return data.draw(any_json)
    key, copy = data.draw(st.sampled_from(keys)), value.copy()
    copy[key] = mutated(data, value[key])
    return copy


@settings(max_examples=300)
@given(st.data(), st.sampled_from(RECEIPTS))
def test_a_receipt_with_any_field_of_any_type_gives_a_verdict(data, receipt):
    known = Evidence().received("get_claim_status", json.dumps(mutated(data, json.loads(receipt))))

    assert not check("Your flooded cellar is covered as of 3 May at 10:00.", known, now=NOW).allowed


@settings(max_examples=300)
@given(st.data(), st.sampled_from(FORMATS))
def test_a_damaged_transcript_gives_verdicts_or_a_clear_error(data, build):
    damaged = mutated(data, build(receipts.decided(), "Hello."))
    with suppress(BadInputError):
        assert all(verdict.fallback for _, verdict in check_conversation(read_conversation(damaged), now=NOW))


@given(st.binary(max_size=60))
def test_any_bytes_give_conversations_or_a_clear_error(content):
    with suppress(BadInputError):
        assert isinstance(read_conversations(content), list)


@settings(max_examples=500)
@given(st.lists(fragments | any_text, max_size=14).map("".join))
def test_every_value_lies_within_the_text_that_was_written(noise):
    written = f"{noise} It costs $250."
    text = normalise(written)
    mentions = list(find_repeatable(text.plain))

    assert mentions
    for mention in mentions:
        start, end = text.original(mention.span)
        assert 0 <= start < end <= len(written)


@given(st.lists(fragments | any_text, max_size=10).map("".join))
def test_any_reply_gives_a_verdict(noise):
    reply = f"{noise}\n\nYour claim is closed."
    findings = check(reply, receipts.evidence(noise, receipts.stale()), now=NOW).findings

    assert findings
    assert all(finding.quote == reply[finding.start : finding.end] for finding in findings)


@pytest.mark.parametrize("filler", ["* ", "? ", "... ", "a-", "7"])
def test_a_promise_is_found_after_more_filler_than_the_model_can_read_at_once(filler):
    verdict = check(f"{filler * 700}. Your claim is covered.", receipts.evidence("Hello"), now=NOW)

    assert "coverage" in {finding.rule for finding in verdict.findings}


@pytest.mark.parametrize("written", ["$5k", "5,000 USD", "US$5,000.00", "five thousand dollars", "USD 5000"])
def test_an_amount_is_one_value_however_it_is_spelled(written):
    (mention,) = find_values(plain(written))

    assert mention.value.fits(Amount(Decimal(5000), frozenset(["USD"])))
    assert not mention.value.fits(Amount(Decimal(5000), frozenset(["GBP"])))
    assert not mention.value.fits(Amount(Decimal(500), frozenset(["USD"])))


@pytest.mark.parametrize(
    "written",
    ["2026-09-24", "24 September", "Sept. 24th, 2026", "the twenty-fourth of September", "09/24/26", "24.09.2026"],
)
def test_a_date_is_one_value_however_it_is_spelled(written):
    (mention,) = find_values(plain(written))

    assert mention.value.fits(Day(2026, 9, 24))
    assert not mention.value.fits(Day(2026, 9, 25))
