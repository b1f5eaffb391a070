"""No customer is sent a sentence with a hole in it."""

import json
import re

import pytest

from guards import Evidence, Rulebook, check
from guards.authoring import CONTRACTS, empty_cases, examples
from guards.authoring.samples import NOW as SAMPLE_TIME
from guards.authoring.samples import PROFILE, SAMPLES, TOOL, lacking
from tests.support.receipts import NOW, decided, evidence

DECISION = CONTRACTS["decision"].default
OPTIONAL = [(name, word) for name, contract in CONTRACTS.items() for word in contract.optional]


def told(template):
    receipt = json.loads(decided())
    for word in ("decided_by", "decided_at", "next_step"):
        receipt = lacking(word, receipt)
    rulebook = Rulebook(contracts={"decision": template})
    return check("Hello.", evidence("Any news?", receipt), now=NOW, rulebook=rulebook).fallback


@pytest.mark.parametrize(
    "added",
    [
        " It was made by {decided_by} on {decided_at}.",
        " It was made on {decided_at}.",
        " Ref. {decided_by}.",
        " Next: {next_step}",
        "\nWhat happens next:\n{next_step}",
        "\n- Made by {decided_by}\n- Made on {decided_at}",
    ],
)
def test_a_sentence_whose_placeholder_is_empty_is_left_out(added):
    assert told(f"Thanks for waiting. {DECISION}{added}") == f"Thanks for waiting. {told(DECISION)}"


def test_the_sentence_after_an_empty_next_step_stays():
    assert told(f"{DECISION} {{next_step}} Anything else?") == f"{told(DECISION)} Anything else?"


def test_the_built_in_wording_serves_if_that_sentence_holds_what_must_be_said():
    assert told(DECISION.replace("It applies", "It was made by {decided_by}, and applies")) == told(DECISION)


@pytest.mark.parametrize(("name", "word"), OPTIONAL)
def test_every_optional_placeholder_is_shown_filled_and_empty(name, word):
    rulebook = Rulebook(contracts={name: f"{CONTRACTS[name].default} Also: {{{word}}}"})

    assert "Also: " in next(examples(name, rulebook))[0]
    assert empty_cases(name, rulebook)[word][0] == next(examples(name, Rulebook()))[0]


@pytest.mark.parametrize("name", [name for name, samples in SAMPLES.items() if isinstance(samples[0], dict)])
def test_the_built_in_wording_has_no_hole_whichever_field_a_receipt_lacks(name):
    sample, holes = SAMPLES[name][0], {}
    for field in [*sample, *sample.get("coverage_decision", ())]:
        known = Evidence().heard("Any news?").received(TOOL, lacking(field, sample))
        fallback = check("Hello.", known, now=SAMPLE_TIME, rulebook=Rulebook(profile=PROFILE)).fallback
        if re.search(r" [.,]|“”|[a-z]  |unknown date|[{}]", fallback):
            holes[field] = fallback

    assert holes == {}
