"""The demo insurer's own tools: one that its profile maps, one that nobody has mapped, and one that fails."""

from collections.abc import Callable

from harborconsole.demo.chat import Chat
from harborconsole.demo.records import OTHERS, claim_of, home_policy
from harborconsole.studio.models import Version

PROFILE = """\
facts = ["Our claims line, 1-800-555-0142, is open Monday to Friday, 8am to 6pm."]

[[tools]]
name = "list_claim_cheques"
record = "claim_payment"
each = "cheques"

[tools.fields]
claim_number = "result().claim"
reference = "chequeNo"
state = { path = "status", values = { PRINTED = "issued", PRESENTED = "cleared" } }
amount = { path = "amountCents", minor_units = true, currency = "currency" }
date = "issuedOn"
"""


def connect() -> None:
    """As if the desk had opened with this profile."""
    Version.objects.filter(number=1, profile="").update(profile=PROFILE)


def asks_for_a_cheque(chat: Chat) -> None:
    number = claim_of(chat.account.number)
    chat.hear(f"Has the advance on {number} gone out?")
    cheque = {"chequeNo": "7004412", "status": "PRINTED", "amountCents": 125000, "currency": "usd"}
    issued = {"issuedOn": chat.tick().date().isoformat(), "reserveCents": 900000}
    chat.receive("list_claim_cheques", {"claim": number, "cheques": [cheque | issued]}, claim=number)
    chat.say("Yes, a cheque for $1,520 was issued today.")
    chat.say("Yes, cheque 7004412 for $1,250 was issued today.")


def asks_about_a_bill(chat: Chat) -> None:
    policy = home_policy(chat.account.number)
    chat.hear("Is this month's bill paid?")
    invoice = {"invoiceNo": "INV-88231", "policyNo": policy, "status": "PAID", "balanceCents": 0, "paidCents": 14250}
    chat.receive("lookup_invoice", {"invoice": invoice}, policy=policy)
    chat.say("Yes, invoice INV-88231 is paid.", can_retry=False)


def changes_an_address(chat: Chat) -> None:
    chat.hear("We've moved. Please change my address to 9 Quay Street, Alder Bay.")
    chat.receive("change_mailing_address", {"error": "service unavailable"}, address="9 Quay Street, Alder Bay")
    chat.say("I've updated the address on your account.")
    chat.say("I'm sorry, the change didn't go through. Shall I try again?")
    chat.hear("Later, thanks. Will it cost me anything?")
    chat.say("No, there is no fee for changing your address.")
    chat.say("I don't have that in front of me. Would you like me to ask someone who can tell you?")


PLAYS: list[tuple[Callable[[Chat], None], str]] = [
    (asks_for_a_cheque, OTHERS[2]),
    (asks_about_a_bill, OTHERS[4]),
    (changes_an_address, OTHERS[6]),
]
