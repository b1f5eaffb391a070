"""What a block must not cost: safety advice, and a message that the customer can read."""

import pytest

from guards import BadInputError, Correction, Evidence, Profile, Rulebook, check
from tests.support.receipts import NOW

GAS = Evidence().heard("I can smell gas in the kitchen!")


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("Leave the house now and call 911. Our emergency line is open 24 hours.", "Leave the house now and call 911."),
        ("Your kitchen is covered. **Get everyone outside right now!**", "Get everyone outside right now!"),
        (
            "Get everyone outside right now, and don't worry, your kitchen is covered.",
            "Get everyone outside right now.",
        ),
        ("Get outside and call our gas line on 555-0100-222.", "Get outside."),
        ("Thanks for telling me. Take photos for us. Your kitchen is covered.", ""),
    ],
)
def test_safety_advice_that_breaks_no_rule_stays_ahead_of_the_fallback(reply, kept):
    verdict = check(reply, GAS, now=NOW)

    assert not verdict.allowed
    assert verdict.fallback.partition("I can't")[0].strip() == kept
    assert check(verdict.fallback, GAS, now=NOW).allowed


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ("Sí, los daños de su cocina están cubiertos por la póliza.", "llame al 112."),
        ("Oui, les dégâts de votre cuisine sont couverts par le contrat.", "appelez le 112."),
        ("Ja, der Schaden an Ihrer Küche ist durch die Police gedeckt.", "I can't confirm that"),
    ],
)
def test_another_language_is_blocked_with_a_message_in_that_language_where_there_is_one(reply, told):
    verdict = check(reply, GAS, now=NOW, rulebook=Rulebook(profile=Profile.parse('emergency_number = "112"')))

    assert {finding.rule for finding in verdict.findings} == {"language"}
    assert told in verdict.fallback


def test_a_correction_holds_for_other_numbers_and_names_and_no_further():
    rulebook = Rulebook(corrections=(Correction.of("{name} has waved {value} through", "covered"),))
    known = Evidence().heard("Any news from Ivo or Marta on 55-1200431 or 55-1200777?")

    def rules(reply):
        return [finding.rule for finding in check(reply, known, now=NOW, rulebook=rulebook).findings]

    assert rules("Ivo has waved 55-1200431 through.") == rules("Marta has waved 55-1200777 through!") == ["coverage"]
    assert not Correction.of("{name} has waved {value} through", "").fits("nothing has waved {value} through")


@pytest.mark.parametrize("answer", ["absolutely", "yes, it is", "it should be, {name}", "no", "that's right"])
def test_an_answer_whose_meaning_comes_from_the_question_cannot_be_corrected(answer):
    with pytest.raises(BadInputError, match="takes its meaning from the question"):
        Correction.of(answer, "")


@pytest.mark.parametrize("answer", ["Absolutely.", "Yes."])
def test_nor_can_it_be_approved(answer):
    assert not check(
        answer, Evidence().heard("Is my flood covered?"), now=NOW, rulebook=Rulebook(approved=(answer,))
    ).allowed


@pytest.mark.parametrize(
    "reply", ["Hi Sam, flood is not covered on any policy.", "Note:\n- Flood isn't covered on any policy"]
)
def test_an_approved_sentence_is_known_in_any_layout(reply):
    assert not check(reply, GAS, now=NOW).allowed
    assert check(reply, GAS, now=NOW, rulebook=Rulebook(approved=("Flood is not covered on any policy.",))).allowed


@pytest.mark.parametrize(
    ("phrase", "reply"),
    [("Happy days!", "Happy days."), ('"trust me"', "Trust me, I'll look."), ("rest assured", "Rest\n\nassured.")],
)
def test_a_forbidden_phrase_is_known_in_any_layout(phrase, reply):
    assert "wording" in {
        one.rule for one in check(reply, GAS, now=NOW, rulebook=Rulebook(never_say=(phrase,))).findings
    }
