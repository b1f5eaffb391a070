import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harborconsole.masking.masker import Masker

CARD, OTHER_CARD = "5555 5555 5555 4444", "5200 8282 8286 4444"


def shown(text, **options):
    return Masker(**options).text(text).translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "•" * 10))


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("use 4012888888881881 please", "use ••••••••••••1881 please"),
        ("4012-8888-8888-1881 12 27", "••••-••••-••••-1881 12 27"),
        ("4012\u00a08888\u00a08888\u00a01881.", "••••\u00a0••••\u00a0••••\u00a01881."),
        ("３７８２ ８２２４６３ １０００５", "•••• •••••• •0005"),
        ("card no. 4012 8888 8888 1882, cvv 737", "card no. •••• •••• •••• 1882, cvv •••"),
        ("4 0 1 2 8 8 8 8 8 8 8 8 1 8 8 1", "• • • • • • • • • • • • 1 8 8 1"),
        ("it's 536-22-1874", "it's •••-••-1874"),
        ("My SSN is 536221874.", "My SSN is •••••1874."),
        ("social security number: 078-05-1120", "social security number: •••-••-1120"),
        ("jg 10 37 59 a", "jg •• •• •• a"),
        ("national insurance number QQ123456C", "national insurance number QQ••••••C"),
        ("pay GB82 WEST 1234 5698 7654 32 today", "pay GB•• WEST •••• •••• ••54 32 today"),
        ("DE89370400440532013000", "DE••••••••••••••••3000"),
        ("sort code 20-45-77, account 31926819", "sort code ••-••-••, account ••••6819"),
        ("routing 021000021 acct #000123456789 30 days", "routing •••••0021 acct #••••••••6789 30 days"),
    ],
)
def test_a_secret_number_is_masked_in_place(typed, stored):
    assert shown(typed) == stored
    assert Masker().text(masked := Masker().text(typed)) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Claim 000-00-001234 is for $4,111,111.11, due 2026-09-24 10:15:00.",
        "claim number 4012888888881881",
        "Policy 536-22-1874",
        "Call 555-201-4477 or +44 20 7946 0958.",
        "Your account HC-CUST-2041 has a balance of 1250000.",
        "Added to your account: 2026-09-24.",
        "The card was charged $125000.",
        "From 24.09.2026 - 25.09.2023, or call +4915112345678907",
        "Tracking 1234 5678 9012 3456, at 1790000000000",
    ],
)
def test_other_numbers_stay(text):
    assert shown(text) == text


def test_the_insurers_own_shapes_and_the_customers_account_stay():
    assert shown("About 536-22-1874", record_shapes=["###-##-####"]) == "About 536-22-1874"
    assert shown("SSN 536-22-1874", record_shapes=["###-##-####"]) == "SSN •••-••-1874"
    assert shown("account number 88123456", account="88123456") == "account number 88123456"


def test_the_owners_shape_is_masked_however_it_is_spaced():
    assert shown("d123 4567 8901 or D12345678901", shapes=["@###-####-####"]) == "d••• •••• 8901 or D•••••••8901"


def test_masks_tell_equal_from_unequal_and_depend_on_the_secret_key(settings):
    first = Masker().text(CARD)

    assert Masker().text(CARD.replace(" ", "")) == first.replace(" ", "")
    assert Masker().text("card " + OTHER_CARD) != "card " + first
    settings.SECRET_KEY = "another"
    assert Masker().text(CARD) != first


@pytest.mark.parametrize("encode", [lambda value: value, json.dumps, repr, lambda value: json.dumps(json.dumps(value))])
def test_a_result_stays_readable_in_any_encoding(encode):
    result = {"payee": {"bankAccount": {"number": 31926819}}, "note": f"card:\n{CARD}", "amount": 31000000}
    masked = Masker().value(encode(result))
    read = json.loads(masked) if isinstance(masked, str) else masked

    assert read["amount"] == 31000000
    assert read["payee"]["bankAccount"]["number"].endswith("6819")
    assert "3192" not in str(read)
    assert "5555" not in str(read)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([CARD, "536-22-1874", "account ", "31926819", "cvv ", "12", " ", "-", ".", "a"])))
def test_any_text_keeps_its_length_and_can_be_restored(pieces):
    masker, text = Masker(), "".join(pieces)
    masked = masker.text(text)

    assert len(masked) == len(text)
    assert masker.restored(masked) == text
