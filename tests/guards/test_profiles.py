"""A profile's format, its paths and its starting points."""

import json
from decimal import Decimal

import pytest
import stripe

from guards import BadInputError, Evidence, Profile
from guards.profile import STARTERS
from guards.records import Claim, Coverage, Invoice, Payment, Payout, Policy, Refusal, Stage
from tests.support.lakeside import FILE, PROFILE

TOOL = '[[tools]]\nname = "t"\nrecord = "claim"\n'
FAULTS = {
    "timezone: there is no such key": 'timezone = "UTC"',
    "currency: “Dollars” is not a currency": 'currency = "Dollars"',
    "quote_policy_wording: Input should be a valid boolean": 'quote_policy_wording = "no"',
    "references.claim.0: a shape needs": 'references.claim = ["CLAIM"]',
    "not valid TOML": "facts = [",
    "tools entry 1 (t): fields: a claim needs number": TOOL,
    "tools entry 1 (t): record: “file” is not a record": TOOL.replace("claim", "file"),
    "fields.colour: a claim has only number,": f'{TOOL}fields = {{ number = "n", colour = "c" }}',
    "fields.number.path: “a..b” is not a JMESPath": f'{TOOL}fields.number = "a..b"',
    "there is no function upper()": f'{TOOL}fields.number = "upper(n)"',
    "join() takes 2 arguments, not 1": f'{TOOL}fields.number = "join(n)"',
    "values.O: “opened” is not one of draft,": (
        f'{TOOL}fields = {{ number = "n", stage = {{ path = "s", values.O = "opened" }} }}'
    ),
    "the limit is 200,000": "#" * 200_001,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_refused_with_its_place_and_cause(fault):
    with pytest.raises(BadInputError) as refusal:
        Profile.parse(FAULTS[fault])

    assert fault in str(refusal.value)


def read(profile, tool, result, arguments=None):
    return Evidence().received(tool, result, arguments=arguments).under(Profile.parse(profile)).established


@pytest.mark.parametrize(
    "encode",
    [
        json.dumps,
        repr,
        lambda value: {"result": json.dumps(value)},
        lambda value: [{"type": "text", "text": json.dumps(value)}],
    ],
)
def test_encodings_are_undone_before_a_path_is_followed(encode):
    (claim,) = read(PROFILE, "read_file", encode(FILE))

    assert (type(claim), claim.state, claim.handler) == (Claim, Stage.UNDER_REVIEW, "Aoife Brennan")


@pytest.mark.parametrize(
    "result", [{"file": None}, {"file": []}, {"error": "down"}, {"isError": True, **FILE}, {"data": FILE}]
)
def test_a_result_that_no_entry_matches_establishes_nothing(result):
    assert read(PROFILE, "read_file", result) == []


@pytest.mark.parametrize(
    "result", [{"file": {"story": "no number"}}, json.dumps(FILE)[:-9], {"file": [FILE["file"]] * 501}]
)
def test_a_result_that_matches_and_cannot_be_read_is_unreadable(result):
    assert [record.refusal for record in read(PROFILE, "read_file", result)] == [Refusal.UNREADABLE]


@pytest.mark.parametrize(
    "path", ["to_string(@" + "|[@,@]" * 60 + ")", "@" + "|[@,@][]" * 60, "n" + "|join('',[@,@])" * 38]
)
def test_a_path_that_doubles_its_work_at_each_step_is_stopped(path):
    (record,) = read(f'{TOOL}fields.number = "{path}"', "t", {"n": "7" * 50})

    assert (record.refusal, record.texts) == (Refusal.UNREADABLE, ("It is too large to read by these paths.",))


def starter(name):
    return (STARTERS / f"{name}.toml").read_text(encoding="utf-8")


def from_stripe(kind, **fields):
    """As Stripe's own SDK holds it, and with only the fields that the SDK's type has."""
    assert fields.keys() <= kind.__annotations__.keys()
    return json.loads(str(kind.construct_from({"object": kind.OBJECT_NAME, **fields}, None)))


@pytest.mark.parametrize(("currency", "due"), [("usd", "142.50"), ("jpy", "14250"), ("kwd", "14.250")])
@pytest.mark.parametrize("listed", [False, True])
def test_stripes_invoice_is_read_in_its_currencys_own_unit(currency, due, listed):
    amounts = {
        "amount_remaining": 14250,
        "amount_paid": 0,
        "total": 14250,
        "currency": currency,
        "due_date": 1793491200,
    }
    words = {"number": "A1-0003", "status": "open", "description": "", "hosted_invoice_url": None}
    one = from_stripe(stripe.Invoice, **amounts, **words, metadata={"policy_number": "P-55012"})
    (invoice,) = read(starter("stripe"), "list_invoices", {"object": "list", "data": [one]} if listed else one)

    assert (type(invoice), invoice.state, invoice.amount.value) == (Invoice, "open", Decimal(due))
    assert (invoice.policy_number, f"{invoice.when:%F}") == ("P-55012", "2026-11-01")


@pytest.mark.parametrize(
    ("status", "more", "state"),
    [
        ("succeeded", {"latest_charge": "ch_1"}, "settled"),
        ("succeeded", {"latest_charge": from_stripe(stripe.Charge, refunded=True)}, "refunded"),
        ("processing", {}, "pending"),
        ("requires_payment_method", {"last_payment_error": {"message": "Declined"}}, "failed"),
        ("requires_payment_method", {}, "unknown"),
        ("requires_capture", {}, "unknown"),
    ],
)
def test_stripes_payment_intent_is_settled_only_when_it_succeeded(status, more, state):
    assert f"'{status}'" in str(stripe.PaymentIntent.__annotations__["status"])
    intent = from_stripe(
        stripe.PaymentIntent, id="pi_1", status=status, amount=900, currency="eur", created=1791000000, **more
    )
    (payment,) = read(starter("stripe"), "get_payment_intent", intent)

    assert (type(payment), payment.state) == (Payment, state)


def test_the_other_starting_points_read_the_shapes_that_they_describe():
    claim = {"claimNumber": "000-00-100200", "lossDate": "2026-05-12T18:15:00.000Z", "state": {"code": "open"}}
    cheque = {"grossAmount": {"amount": "90.00", "currency": "usd"}, "status": {"code": "requested"}}
    rows = [
        {"attributes": {"type": "InsurancePolicy"}, "Name": "P-55012", "Status": "In Force"},
        {"attributes": {"type": "InsurancePolicyCoverage"}, "CoverageName": "Dwelling"},
    ]
    records = [
        *read(starter("claimcenter"), "get_claim", {"data": {"attributes": claim}}),
        *read(starter("claimcenter"), "list_checks", {"data": [{"attributes": cheque}]}),
        *read(starter("salesforce"), "query", {"records": rows}),
    ]

    assert [(type(one), getattr(one, "state", None)) for one in records] == [
        (Claim, "open"),
        (Payout, "pending"),
        (Policy, "active"),
        (Coverage, None),
    ]
