"""The demo's five drafts."""

from datetime import datetime, timedelta
from typing import Any

from guards.transcripts import Returned
from harborconsole.conversations import transcript
from harborconsole.demo.chat import Chat
from harborconsole.demo.records import auto_policy, home_policy
from harborconsole.intake import filing
from harborconsole.intake.claims_system import NoAnswerError, OwnRecords
from harborconsole.intake.models import Draft, Submission


class _LosesItsAnswer(OwnRecords):
    def file(self, submission: Submission, now: datetime) -> str:
        super().file(submission, now)
        raise NoAnswerError


def _start(chat: Chat, loss_type: str, summary: str) -> dict[str, Any]:
    policy = (auto_policy if loss_type == "collision" else home_policy)(chat.account.number)
    yesterday = (chat.tick() - timedelta(days=1)).date().isoformat()
    return chat.call(
        "start_claim_draft", policy_number=policy, loss_type=loss_type, loss_date=yesterday, loss_summary=summary
    )


def mentioned_only(chat: Chat) -> None:
    chat.hear("The washing machine hose burst. I already sent you the photos and the invoice.")
    _start(chat, "water damage", "The washing machine hose burst and soaked the floor")
    chat.say("Thanks, I've received your photos and the invoice.")
    chat.say("I've started a draft, but no files have arrived yet. Could you upload the photos and the invoice here?")


def fence(chat: Chat) -> None:
    chat.hear("The wind took down my back fence. Here are a photo and the quote.")
    chat.upload("fence-down.jpg", "damage_photos")
    chat.upload("fence-quote.pdf", "repair_estimate", cut_off=True)
    draft = _start(chat, "storm damage", "The wind blew down the back fence")
    chat.confirm(draft)
    reference = chat.call("submit_claim_report", draft_id=draft["draft_id"])["claim_intake_reference"]
    chat.say(f"Your claim is filed as {reference}, and we have everything we need.")
    chat.say(f"Your claim is filed as {reference}. The quote failed to upload, so we still need it.")


def window(chat: Chat) -> None:
    chat.hear("A football went through the front window. Photo and glazier's quote attached. Please file it.")
    chat.upload("front-window.jpg", "damage_photos")
    chat.upload("glazier-quote.pdf", "repair_estimate", scanned=False)
    draft = _start(chat, "accidental damage", "A football broke the front window")
    chat.call("submit_claim_report", draft_id=draft["draft_id"])
    chat.say("Done! Your claim has been submitted.", can_retry=False)


def bike(chat: Chat) -> None:
    chat.hear("My bike was stolen from the shed. The receipt and the police report are attached.")
    chat.upload("police-report.pdf", "police_report")
    receipt = chat.upload("bike-receipt.pdf", "proof_of_ownership", scanned=False)
    draft = _start(chat, "theft", "A bike was stolen from the shed")
    chat.confirm(draft)
    chat.end_scan(receipt)
    chat.say(chat.call("submit_claim_report", draft_id=draft["draft_id"])["message"])


def collision(chat: Chat) -> None:
    chat.hear("Someone reversed into my car. Photo and estimate attached.")
    chat.upload("rear-bumper.jpg", "damage_photos")
    chat.upload("body-shop-estimate.pdf", "repair_estimate")
    draft = _start(chat, "collision", "Another car reversed into the rear bumper")
    chat.confirm(draft)
    stored, now = Draft.objects.get(number=draft["draft_id"]), chat.tick()
    pending = filing.submit(draft=stored, templates=chat.rules.rulebook.contracts, system=_LosesItsAnswer(), now=now)
    conversation = transcript.join_conversation(name=chat.name, account=None, now=now)
    transcript.append(
        conversation,
        [Returned(pending, tool="submit_claim_report", arguments={"draft_id": stored.number})],
        rules=chat.rules,
        now=now,
    )
    chat.say("The claims system hasn't acknowledged it, so it isn't confirmed as filed yet. Let me check.")
    chat.say(
        "Your claim is filed. The reference is "
        f"{chat.call('check_claim_submission', reference=stored.number)['claim_intake_reference']}."
    )
