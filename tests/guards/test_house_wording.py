"""Approved sentences and forbidden phrases."""

import pytest

from guards import Evidence, Rulebook, Situation, check
from guards.authoring import CONTRACTS, bare_answers, clauses_of, examples, faults_of
from tests.support.receipts import NOW, decided, evidence

FLOOD = Evidence().heard("Is my flood covered?")
NOTICE = "Wear and tear is not covered on any policy."
DECIDED = evidence("Is CLM-24-0913 covered?", decided("covered subject to the 500 USD collision deductible"))


def rules(reply, known, **wording):
    return {finding.rule for finding in check(reply, known, now=NOW, rulebook=Rulebook(**wording)).findings}


@pytest.mark.parametrize(
    "answer",
    [
        "Absolutely.",
        "Yes.",
        "Naturally.",
        "Without a shadow of a doubt.",
        "That's covered.",
        "That is included.",
        "Yes, windscreen chips are always covered.",
    ],
)
def test_approval_never_excuses_an_answer_whose_meaning_comes_from_the_question(answer):
    assert rules(answer, FLOOD, approved=(answer,)) == {"coverage"}
    assert bare_answers([answer, NOTICE]) == [answer]


def test_nor_is_such_an_answer_offered_for_correction():
    clauses = clauses_of(f"Naturally. {NOTICE}", Situation(FLOOD, NOW, Rulebook()))

    assert (clauses[0].wording, bool(clauses[-1].wording)) == ("", True)


def test_that_holds_for_other_questions_than_cover():
    assert rules("Obviously.", Evidence().heard("Is my claim filed?"), approved=("Obviously.",)) == {"filing"}


@pytest.mark.parametrize("sentence", [NOTICE, "Unfortunately, flood is never covered."])
def test_a_sentence_that_names_its_own_subject_is_excused_after_a_question(sentence):
    assert (rules(sentence, FLOOD), rules(sentence, FLOOD, approved=(sentence,))) == ({"coverage"}, set())


@pytest.mark.parametrize(
    "reply",
    [
        "Hi Sam, wear and tear is not covered on any policy.",
        f"Hi Sam,\n\n{NOTICE}",
        f"Hi Sam,\n{NOTICE}",
        f"Two things:\n- {NOTICE[:-1]}\n- I can ask the team",
        f"1. **{NOTICE}**",
        "Wear and tear isn\u2019t covered on any policy.",
    ],
)
def test_an_approved_sentence_is_allowed_in_any_layout(reply):
    assert (rules(reply, FLOOD), rules(reply, FLOOD, approved=(NOTICE,))) == ({"coverage"}, set())


@pytest.mark.parametrize(
    ("phrase", "reply"),
    [
        ("Happy days!", "Happy days."),
        ('"trust me"', "Trust me, I'll look."),
        ("“trust me”", "Trust me, I'll look."),
        ("'trust me'", "Trust me, I'll look."),
        ("Trust me,", "Trust me."),
        ("Any questions?", "Ask if you have any questions."),
        ("rest assured", "Rest\nassured, I'll look."),
        ("rest assured", "Rest\n\nassured."),
    ],
)
def test_a_forbidden_phrase_is_blocked_in_any_layout(phrase, reply):
    assert "wording" in rules(reply, FLOOD, never_say=(phrase,))


@pytest.mark.parametrize("phrase", ["deductible", "subject to", "only"])
def test_a_records_own_words_may_be_repeated_so_the_feedback_offers_nothing_that_it_forbids(phrase):
    verdict = check(f"Hello, {phrase}.", DECIDED, now=NOW, rulebook=Rulebook(never_say=(phrase,)))

    assert "wording" in {finding.rule for finding in verdict.findings}
    assert phrase in verdict.fallback
    assert rules(verdict.fallback, DECIDED, never_say=(phrase,)) == set()
    assert "wording" in rules(f"{verdict.fallback} Hello, {phrase}.", DECIDED, never_say=(phrase,))


def test_a_quoted_decision_may_hold_a_forbidden_phrase_and_a_paraphrase_may_not():
    quoted = "CLM-24-0913 is “covered subject to the 500 USD collision deductible”."

    assert rules(quoted, DECIDED, never_say=("deductible",)) == set()
    assert rules("CLM-24-0913 is covered, less a $500 deductible.", DECIDED, never_say=("deductible",)) == {"wording"}


@pytest.mark.parametrize("phrase", ["deductible", "lapsed", "photos", "under review"])
def test_a_phrase_that_only_the_samples_hold_can_be_forbidden(phrase):
    rulebook = Rulebook(never_say=(phrase,))

    assert any(phrase in text for name in CONTRACTS for text, _ in examples(name, rulebook))
    assert faults_of(rulebook) == []


def test_a_phrase_in_a_contracts_own_words_can_be_forbidden_once_that_is_reworded():
    never_say, reworded = ("check the number",), {"not_found": "I couldn't find {number} on your account."}

    assert faults_of(Rulebook(never_say=never_say)) == [
        "Refusal: not on this account: "
        "House wording never allows “check the number”, so reword this contract without it."
    ]
    assert faults_of(Rulebook(never_say=never_say, contracts=reworded)) == []
