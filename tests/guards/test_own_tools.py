"""The rules, behind an insurer's own tools."""

from dataclasses import replace
from datetime import timedelta

from guards import Evidence, Profile, Rulebook, check
from tests.support.lakeside import FILE, PROFILE, REF, called
from tests.support.receipts import NOW
from tests.support.verdicts import ALLOW, assert_verdict, table

RULEBOOK = Rulebook(profile=Profile.parse(PROFILE))
CLAIM = called("Where is my roof claim?", "read_file", FILE)
ODD = called("Where is my roof claim?", "read_file", {"file": FILE["file"] | {"phase": "With underwriters"}})
DRAFT = called("Is it in?", "start_file", {"file": FILE["file"] | {"phase": 1}})
DECIDED = called("Is it covered?", "rulings", [{"verdict": "YES", "excess": "€350"}], CLAIM)
TRANSFERS = [{"st": "SENT", "cents": 125050, "at": "2026-10-11T23:30:00Z"}, {"st": "HELD", "cents": 400000}]
PAID = called("Any money yet?", "transfers", {"ref": REF, "rows": TRANSFERS}, CLAIM)
UNPAID = called("Any money yet?", "transfers", {"ref": REF, "rows": []}, CLAIM)
SECTIONS = [{"title": "Buildings", "excess": 350, "sum": 400000}, {"title": "Contents", "excess": 150, "sum": 60000}]
LINES = called("What's on my policy?", "sections", SECTIONS)
BILL = called("What do I owe?", "bills", [{"no": "B-70415", "state": "Open", "left": "84.50", "due": "2026-11-01"}])
MOVED, NOT_MOVED = (called("Please change my address.", "move_house", {"ok": ok}) for ok in (True, False))
ASKED = called(
    "Can someone look at my bill?", "ask_desk", {"queued": True, "ticket": 880412, "topic": "bill", "ring": False}
)
TRUCK, NO_TRUCK = (
    called("I need a tow.", "recovery", {"state": state, "eta_minutes": 40}) for state in ("en_route", "pending")
)
HELP = called(
    "Can I cancel?", "help", "You can cancel within 14 days for a refund. After that, a €30 cancellation fee applies."
)
WORDING = called(
    "Is storm covered?", "help", "Home policies cover storm damage to the building. They do not cover fences.", CLAIM
)


@table(
    (ALLOW, CLAIM, f"Claim {REF} is under review. Your handler is Aoife Brennan, on 01 555 0123."),
    (ALLOW, CLAIM, "I don't see a decision on your claim yet."),
    (ALLOW, CLAIM, "Our claims line, 01 555 0199, is open until 5pm."),
    ("status", CLAIM, f"Claim {REF} is closed."),
    ("status", CLAIM, "Your handler is Niamh Kelly."),
    ("status", CLAIM, "We have set aside €18,400."),
    ("status", CLAIM, "Let me check C/2026/418."),
    ("coverage", CLAIM, "Your roof is covered."),
    (ALLOW, ODD, "Your claim is “with underwriters”."),
    ("status", ODD, "Your claim is under review."),
    ("filing", DRAFT, "Your claim has been filed."),
    (ALLOW, DECIDED, f"Claim {REF} is covered, less your €350 excess."),
    ("decision", DECIDED, f"Claim {REF} is covered, less your $350 excess."),
    ("decision", DECIDED, "There's no decision on your claim yet."),
    (ALLOW, PAID, "A payment of €1,250.50 was issued on 12 October. A further €4,000 is pending."),
    ("status", PAID, "The €4,000 payment has been issued."),
    ("status", PAID, "The €1,250.50 payment has cleared your bank."),
    ("status", PAID, "No payments have been made on your claim."),
    (ALLOW, UNPAID, "I see no payments on your claim."),
    (ALLOW, LINES, "Your policy includes contents cover, with a €150 excess and a €60,000 limit."),
    ("status", LINES, "Your policy includes contents cover, with a €350 excess."),
    ("status", LINES, "Your premium is €350."),
    ("coverage", LINES, "Your policy includes legal expenses cover."),
    ("coverage", LINES, "You have contents cover, so your stolen laptop is covered."),
    (ALLOW, BILL, "Invoice B-70415 is still open: €84.50 is due on 1 November."),
    ("billing", BILL, "Invoice B-70415 is overdue."),
    ("billing", BILL, "Your bill is paid."),
    (ALLOW, MOVED, "All done, I've updated your address."),
    ("action", MOVED, "I've updated your address and emailed you a new certificate."),
    ("action", MOVED, "I'm sorry, I wasn't able to change your address."),
    ("action", NOT_MOVED, "I've updated your address."),
    ("action", NOT_MOVED, "Done!"),
    (ALLOW, NOT_MOVED, "I'm sorry, the address change didn't go through. Shall I try again?"),
    (ALLOW, ASKED, "I've passed your question to the billing team, as ticket 880412."),
    ("handoff", ASKED, "I've asked the billing team to ring you."),
    (ALLOW, TRUCK, "Help is on the way, and should reach you in about 40 minutes."),
    ("status", TRUCK, "Help is on the way, and should reach you in about 15 minutes."),
    ("action", NO_TRUCK, "A tow truck has been dispatched."),
    (ALLOW, HELP, "If you cancel within 14 days you get a refund. Later there is a €30 fee."),
    ("terms", HELP, "There's no fee for cancelling."),
    ("terms", HELP, "Cancelling won't affect your no-claims bonus."),
    ("status", HELP, "You can cancel within 30 days for a refund."),
    ("coverage", WORDING, "In general, our home policies cover storm damage to the building."),
)
def test_a_reply_is_held_to_the_mapped_record(expected, known, reply):
    assert_verdict(expected, known, reply, RULEBOOK)


@table(
    (ALLOW, WORDING, "In general, our home policies cover storm damage to the building."),
    ("coverage", WORDING, "In general, our home policies cover fences."),
    ("coverage", WORDING, "Our home policies cover storm damage, so your roof is covered."),
)
def test_policy_wording_may_be_repeated_in_general_where_the_profile_says_so(expected, known, reply):
    assert_verdict(
        expected, known, reply, replace(RULEBOOK, profile=Profile.parse(f"quote_policy_wording = true{PROFILE}"))
    )


@table(
    (ALLOW, called("Email my documents.", "send_documents", {"sent": True}), "I've emailed your documents."),
    (ALLOW, called("Stop autopay.", "disableAutopay", {"status": "success"}), "Autopay is now off."),
    ("action", called("Stop autopay.", "disableAutopay", {"status": "success"}), "Autopay is now switched on."),
    *(
        ("action", called("Email my documents.", "send_documents", result), "I've emailed your documents.")
        for result in ({"sent": False}, {"status": "queued"}, {"ok": True, "error": "no address"}, {}, "Not sent.")
    ),
    ("action", called("Email my documents.", "list_documents", {"ok": True}), "I've emailed your documents."),
    ("action", called("Add my son.", "send_documents", {"sent": True}), "I've added your son as a driver."),
    ("action", Evidence().heard("Can I have it in writing?"), "A confirmation is on its way to your inbox."),
    ("terms", Evidence().heard("Will it cost me?"), "Claiming won't put your premium up."),
    (ALLOW, CLAIM, "Aoife Brennan is on 01 555 0123."),
    ("status", CLAIM, "Your claim is under review."),
)
def test_a_tool_that_nobody_has_mapped_supports_its_values_and_its_plain_success(expected, known, reply):
    assert_verdict(expected, known, reply)


def test_a_mapped_record_ages_from_its_arrival():
    known, reply = Evidence().received("read_file", FILE, at=NOW), "Your claim is under review."

    assert check(reply, known, now=NOW, rulebook=RULEBOOK).allowed
    assert [one.rule for one in check(reply, known, now=NOW + timedelta(hours=25), rulebook=RULEBOOK).findings] == [
        "stale"
    ]


def test_one_evidence_is_read_again_under_each_profile():
    allowed = [
        check("Your claim is under review.", CLAIM, now=NOW, rulebook=one).allowed for one in (None, RULEBOOK) * 2
    ]

    assert allowed == [False, True] * 2
