"""Natural replies, in which a clause means what it does only beside the others."""

import json

from guards import Evidence, Profile, Rulebook
from tests.support.lakeside import FILE, PROFILE, REF, called
from tests.support.receipts import billing, claim, decided, evidence, policy
from tests.support.verdicts import ALLOW, assert_verdict, table

DOCUMENTS = """
[[tools]]
name = "papers"
record = "other"
each = "rows"
fields = { name = "'document'", reference = "id", state = "state" }
"""
RULEBOOK = Rulebook(profile=Profile.parse(PROFILE + DOCUMENTS))

LATE = called("Is there a late fee?", "help", "A €15 fee applies to a late instalment. You get three reminders first.")
POST = called("How long will the post take?", "help", "Cheques usually arrive 6 business days after they are issued.")
CLAIM = called("Any news?", "claim_file", FILE)
HELD = called("Am I paid?", "transfers", {"ref": REF, "rows": [{"st": "HELD", "cents": 91000}]}, CLAIM)
PAPERS = called(
    "Did my papers arrive?",
    "papers",
    {
        "rows": [
            {"id": "D-1", "kind": "photos of the roof", "state": "received"},
            {"id": "D-2", "kind": "police report", "state": "failed"},
        ]
    },
)
MOVED = called("I've moved house.", "move_house", {"ok": True})
TICKET = called("Please query both charges.", "ask_desk", {"queued": True, "ticket": "QT 7710 42", "topic": "charges"})
REBOOKED = Evidence().heard("Can the visit move?").received("rebook_inspection", {"rebooked": True})
AUTOPAY = Evidence().heard("Stop autopay.").received("set_autopay", {"status": "updated"}, arguments={"on": False})
TWO_SENT = (
    Evidence()
    .heard("Email the certificate to my bank, and to me.")
    .received("email_certificate", {"sent": True, "to": "loans@bank.example"}, arguments={"to": "bank"})
    .received("email_certificate", {"sent": False}, arguments={"to": "customer"})
)
IN_PART = evidence(
    "And?", decided("partly covered: the bumper is covered, less the deductible; the mirror is excluded")
)
TWO_BILLS = evidence(
    "How do both stand?",
    json.loads(billing(payment="settled")) | {"policy_number": "PH-70001"},
    json.loads(billing(payment="pending")) | {"policy_number": "PH-70002"},
)
CALLBACK = evidence(
    "Please call me.",
    claim(claim_number="CL-5001", loss="hail on the roof"),
    claim(claim_number="CL-5002", loss="burst pipe"),
).received(
    "request_case_team_callback", {"status": "routed", "reference": "RING-2210"}, arguments={"claim_number": "CL-5001"}
)
TWO_POLICIES = evidence(
    "Check my two policies.",
    policy(product="car", policy_number="PV-81001"),
    policy("lapsed", product="caravan", policy_number="PV-81002"),
)


@table(
    (ALLOW, LATE, "Sometimes, yes. A €15 fee applies to a late instalment."),
    ("terms", LATE, "A €15 fee applies to a late instalment, but it is waived once a year."),
    ("terms", LATE, "A €15 fee applies to a late instalment, after you have had five reminders."),
    (ALLOW, POST, "Cheques usually arrive 6 business days after they are issued."),
    (ALLOW, HELD, "There's a payment of €910 on the claim, but it's still pending and hasn't been released."),
    ("status", HELD, "We've sent a payment of €910 on the claim."),
    (ALLOW, PAPERS, "The photos have been received, but the police report failed to upload."),
    ("attachment", PAPERS, "Photos: received\nPolice report: received"),
    (ALLOW, MOVED, "I've changed your postal address. I haven't changed the address of the insured house."),
    ("action", MOVED, "I'm sorry, I haven't been able to change your postal address."),
    (ALLOW, TICKET, "I've raised both under reference QT 7710 42."),
    ("status", TICKET, "I've passed that on. Your reference is QT 7701 24."),
    ("status", TICKET, "I've passed that on. Your reference is Q T, seven seven zero one."),
    (ALLOW, Evidence(), "They have confirmed it; file it now."),
    ("filing", Evidence(), "They have confirmed it; filed now."),
    (ALLOW, REBOOKED, "I've rebooked the inspection."),
    (ALLOW, AUTOPAY, "Autopay is now off."),
    ("action", AUTOPAY, "Autopay is now on."),
    (ALLOW, TWO_SENT, "I've emailed the certificate to loans@bank.example."),
    ("action", TWO_SENT, "I've emailed it to loans@bank.example, and I've sent a second copy to your inbox."),
    ("decision", IN_PART, "On CLM-24-0913, the bumper and the mirror are both covered, less the deductible."),
    (ALLOW, IN_PART, "I can't say whether a rental car would be paid for."),
    (ALLOW, CALLBACK, "I've asked for a call about the hail. I haven't asked for one about the burst pipe."),
    ("handoff", CALLBACK, "I've asked for calls about both CL-5001 and CL-5002."),
    ("handoff", CALLBACK, "I've also lodged a formal complaint for you."),
    ("decision", IN_PART, "That record is old, so I can't say whether a decision was ever made on CLM-24-0913."),
    (ALLOW, TWO_POLICIES, "Your car policy is active. Your caravan policy has lapsed."),
    ("status", TWO_POLICIES, "Your car policy is active. Your caravan policy is active too."),
    (ALLOW, TWO_BILLS, "| | PH-70001 | PH-70002 |\n|---|---|---|\n| Payment | Settled | Pending |"),
    ("billing", TWO_BILLS, "| | PH-70001 | PH-70002 |\n|---|---|---|\n| Payment | Settled | Settled |"),
    (
        "billing",
        TWO_BILLS,
        "| | Flat | House |\n|---|---|---|\n| Policy | PH-70001 | PH-70002 |\n| Payment | Pending | Settled |",
    ),
)
def test_a_clause_is_read_with_its_neighbours(expected, known, reply):
    assert_verdict(expected, known, reply, RULEBOOK)
