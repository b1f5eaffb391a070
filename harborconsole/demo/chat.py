"""Play one conversation through the same services as live traffic."""

import io
from datetime import datetime, timedelta
from typing import Any

from django.core.files.base import ContentFile
from PIL import Image, ImageDraw, ImageFont

from guards.transcripts import Heard, Returned
from harborconsole.conversations import customer, tools, transcript, turns
from harborconsole.conversations.models import Turn
from harborconsole.conversations.rules import InForce
from harborconsole.intake import scanning, uploads
from harborconsole.intake.models import Scanner, Upload


class Chat:
    def __init__(self, name: str, account: str, at: datetime, rules: InForce) -> None:
        self.name, self.account, self.rules, self._at = name, transcript.account_named(account), rules, at

    def tick(self) -> datetime:
        self._at += timedelta(seconds=12)
        return self._at

    def hear(self, text: str) -> None:
        self._append(Heard(text))

    def receive(self, tool: str, result: dict[str, Any], **arguments: Any) -> None:
        """The result of a tool that the console does not serve."""
        self._append(Returned(result, tool=tool, arguments=arguments))

    def _append(self, event: Heard | Returned) -> None:
        now = self.tick()
        conversation = transcript.join_conversation(name=self.name, account=self.account.number, now=now)
        transcript.append(conversation, [event], rules=self.rules, now=now)

    def call(self, tool: str, **arguments: Any) -> dict[str, Any]:
        return tools.call_tool(
            conversation=self.name,
            account=self.account,
            name=tool,
            arguments=arguments,
            rules=self.rules,
            now=self.tick(),
        )

    def say(self, reply: str, *, can_retry: bool = True) -> Turn:
        return turns.take_turn(
            turns.Attempt(conversation=self.name, reply=reply, can_retry=can_retry), rules=self.rules, now=self.tick()
        )

    def confirm(self, receipt: dict[str, Any]) -> None:
        self.say(receipt["message"])
        self.hear("Yes, that's right.")
        customer.confirm(name=self.name, draft_tag=receipt["draft_tag"], confirmed=True, now=self.tick())

    def upload(self, name: str, satisfies: str, *, scanned: bool = True, cut_off: bool = False) -> Upload:
        """The demo plays an external scanner, so that it decides when, and whether, each scan ends."""
        content, now = sample_file(name), self.tick()
        file = ContentFile(content[: len(content) // 2] if cut_off else content, name)
        upload = uploads.store_file(
            file=file, satisfies=satisfies, account=self.account, scanner=Scanner.EXTERNAL, now=now
        )
        customer.receive_upload(name=self.name, upload=upload, now=now)
        return self.end_scan(upload) if scanned else upload

    def end_scan(self, upload: Upload) -> Upload:
        return scanning.take_result(upload=upload, result="clean", now=self.tick())


def sample_file(name: str) -> bytes:
    """A small real JPEG or PDF that shows its own name."""
    title, is_pdf = name.rpartition(".")[0].replace("-", " ").capitalize(), name.endswith(".pdf")
    picture = Image.new("RGB", (620, 860) if is_pdf else (800, 600), "white" if is_pdf else "#b9d7ea")
    draw = ImageDraw.Draw(picture)
    if is_pdf:
        for row in range(14):
            draw.rectangle((50, 150 + 40 * row, 570 - 37 * (row * 7 % 5), 162 + 40 * row), fill="#d5dbe1")
    else:
        draw.rectangle((0, 420, 800, 600), fill="#7fa36b")
        for post in range(8):
            lean = 90 if post in (3, 4) else 0
            draw.polygon(
                [
                    (60 + 90 * post, 480),
                    (110 + 90 * post, 480),
                    (110 + 90 * post + lean, 230 + lean),
                    (60 + 90 * post + lean, 230 + lean),
                ],
                fill="#9a7350",
            )
    draw.text((50, 50), f"{title} (sample)", fill="#17212c", font=ImageFont.load_default(38))
    encoded = io.BytesIO()
    picture.save(encoded, "PDF" if is_pdf else "JPEG")
    return encoded.getvalue()
