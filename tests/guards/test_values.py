"""The same fact in another form is the same fact."""

from decimal import Decimal

import pytest

from guards import Profile, Rulebook
from guards.english.text import plain
from guards.english.values import find_values
from tests.support import lakeside
from tests.support.receipts import claim, decided, evidence, policy, stale
from tests.support.verdicts import ALLOW, assert_verdict, table


@pytest.mark.parametrize(
    ("written", "value", "currency"),
    [
        ("2.200 EUR", "2200", "EUR"),
        ("€ 1.234,56", "1234.56", "EUR"),
        ("12 500 €", "12500", "EUR"),
        ("₹1,20,000", "120000", "INR"),
        ("Rs. 45000", "45000", "INR"),
        ("1.5 lakh rupees", "150000", "INR"),
        ("¥6200", "6200", "JPY"),
        ("CHF 80.50", "80.50", "CHF"),
        ("A$99", "99", "AUD"),
        ("900 kronor", "900", "SEK"),
        ("eighty-four pounds and fifty pence", "84.50", "GBP"),
    ],
)
def test_an_amount_is_read_in_any_currency(written, value, currency):
    (mention,) = find_values(plain(f"That makes {written}."))

    assert mention.value.value == Decimal(value)
    assert currency in mention.value.currencies


VISIT = evidence(
    "When is the visit?", claim("inspection_booked", next_review_step="A surveyor visits on 16 October 2026.")
)
OLD = evidence("Any news?", stale(observed_at="2026-10-05T01:30:00+00:00"))
HOURS = evidence("When are you open?", "Lines are open Monday to Friday, 8am to 6pm, on +44 20 7946 0958.")


@table(
    *(
        (ALLOW, VISIT, f"The inspection is on {day}.")
        for day in ("Friday", "the 16th", "Friday the 16th", "Fri 16 Oct")
    ),
    *(("status", VISIT, f"The inspection is on {day}.") for day in ("Thursday", "the 17th", "Monday, October 16")),
    (ALLOW, VISIT, "Enjoy the wedding on Sunday!"),
    (ALLOW, OLD, "As of October 4 at 9:30 pm Eastern, it was under review. That may have changed."),
    ("status", OLD, "As of October 4 at 9:30 pm Pacific, it was under review. That may have changed."),
    (ALLOW, HOURS, "You can ring 020 7946 0958, Monday to Friday from 8am to 6pm."),
    ("status", HOURS, "You can ring 020 7946 0985."),
    ("status", HOURS, "We're open until 8pm."),
    ("status", HOURS, "Send it to photos@harbor.example."),
    ("status", HOURS, "Use [our portal](https://portal.harbor.example/upload)."),
    ("status", evidence("What do I owe?", policy()), "The balance is ¥6,200."),
    (
        ALLOW,
        evidence("What is an excess?"),
        "It's your own share. Say a repair costs £900 and the excess is £100: you'd pay £100.",
    ),
    (ALLOW, evidence("Is it active?", policy()), "Your policy is active (schedule.pdf, page 2)."),
    ("decision", evidence("Covered?", decided("covered up to 2,200 EUR")), "CLM-24-0913 is covered up to 2.020 EUR."),
    (ALLOW, evidence("Covered?", decided("covered up to 2,200 EUR")), "CLM-24-0913 is covered up to 2.200 EUR."),
)
def test_a_value_is_true_in_any_form_and_false_in_any(expected, known, reply):
    assert_verdict(expected, known, reply)


@pytest.mark.parametrize(
    ("currency", "written"),
    [
        ("NAD", "N$3,470"),
        ("NAD", "$3 470"),
        ("NAD", "3,470 Namibian dollars"),
        ("ZAR", "R3 470"),
        ("CHF", "CHF 3'470.00"),
        ("CHF", "Fr. 3470"),
        ("PLN", "3 470,00 zł"),
        ("BWP", "P3,470"),
        ("KRW", "3,470 won"),
        ("MUR", "Rs 3,470"),
    ],
)
def test_no_currency_lets_a_wrong_amount_go_unchecked(currency, written):
    rulebook = Rulebook(profile=Profile.parse(lakeside.PROFILE.replace("EUR", currency)))
    known = lakeside.called("What do I owe?", "bills", {"no": "B-55190", "state": "open", "left": 3470})

    assert_verdict(ALLOW, known, f"The figure on that bill is {written}.", rulebook)
    assert_verdict("status", known, f"The figure on that bill is {written.replace('470', '740')}.", rulebook)
