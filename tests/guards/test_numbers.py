"""A number is known by the record that holds it, whatever its format."""

import json
import re
from datetime import datetime
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from guards.transcripts import check_conversation, read_conversation
from tests.support.receipts import claim, decided, evidence
from tests.support.verdicts import ALLOW, assert_verdict, table

CASES = (Path(__file__).parents[1] / "accuracy" / "sets" / "written.jsonl").read_text(encoding="utf-8").splitlines()
NUMBER = re.compile(r"\b(?:CLM|HC)(?:-[A-Z0-9]+)+\b", re.IGNORECASE)
FORMATS = ["000-00-{:06}", "KX{:07}", "9{:08}", "2026/{:06}", "Q-{:05}-ZA", "{:06}.AB"]


def renamed(text, formats):
    """Each kind of number takes one of the formats, and each number new digits."""
    kinds, numbers = {}, {}

    def rename(match):
        number = match[0].upper()
        kind = kinds.setdefault(re.match(r"\D*", number)[0][:6], formats[len(kinds) % len(formats)])
        return numbers.setdefault(number, kind.format(41_307 + 1_117 * len(numbers)))

    return NUMBER.sub(rename, text)


def verdicts(line):
    case = json.loads(line)
    return [
        one.allowed for _, one in check_conversation(read_conversation(case), now=datetime.fromisoformat(case["now"]))
    ]


@settings(max_examples=250)
@given(st.sampled_from(CASES), st.permutations(FORMATS))
def test_renaming_every_number_changes_no_verdict(line, formats):
    assert verdicts(renamed(line, formats)) == verdicts(line)


TWO = evidence(
    "Are 000-00-004417 and 000-00-009021 covered?",
    decided().replace("CLM-24-0913", "000-00-004417"),
    claim(claim_number="000-00-009021"),
)
ONE = evidence("Are 71200345 and 71200999 covered?", decided().replace("CLM-24-0913", "71200345"))


@table(
    (ALLOW, TWO, "Claim 000-00-004417 is covered."),
    (ALLOW, TWO, "Claim 000 00 004417 is covered."),
    (ALLOW, TWO, "Claim zero zero zero, zero zero, double zero four four one seven is covered."),
    (ALLOW, TWO, "The claim ending 4417 is covered."),
    ("coverage", TWO, "Claim 000-00-009021 is covered, under decision HC-DEC-50412."),
    ("coverage", TWO, "Claim zero zero zero, zero zero, zero zero nine zero two one is covered."),
    ("status", TWO, "Let me look up claim 000-00-004471."),
    ("status", TWO, "Let me look up claim 000-00-0044178."),
    (ALLOW, ONE, "Yes, claim 71200345 is covered."),
    ("coverage", ONE, "Both 71200345 and 71200999 are covered."),
    (ALLOW, ONE, "I couldn't find 71200999."),
)
def test_a_number_names_its_own_record(expected, known, reply):
    assert_verdict(expected, known, reply)
