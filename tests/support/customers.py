"""A customer whose every word and file is marked, and a search of all that is stored."""

import json
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from harborconsole.audit.seals import seal_new
from harborconsole.audit.verifying import verify
from tests.support.api import Api, scan
from tests.support.files import JPEG


@dataclass(frozen=True)
class Customer:
    """`mark` has five letters, so that even the stem of a marked word shows it."""

    api: Api
    mark: str
    digits: str

    number = property(lambda self: f"CUST-{self.digits}")
    policy = property(lambda self: f"HC-HO-{self.digits}")
    claim = property(lambda self: f"CLM-26-{self.digits}")
    name = property(lambda self: f"Ada {self.mark.title()}")
    conversation = property(lambda self: f"{self.mark}-chat")

    def post(self, path, body):
        """Each with an idempotency key, so that its answer is stored too."""
        return self.api.ok(path, body, **{"Idempotency-Key": f"{self.number} {timezone.now().timestamp()}"})

    def put_on_record(self):
        seen = {"observed_at": timezone.now().isoformat()}
        held = {"account": self.number, "policy_number": self.policy}
        self.post("/accounts", {"account": self.number, "name": self.name})
        self.post("/policies", held | seen | {"product": "homeowners", "state": "active"})
        loss = {"loss": f"{self.mark}loss", "stage": "under_review", "next_review_step": f"{self.mark}step"}
        self.post("/claims", held | seen | loss | {"claim_number": self.claim})
        return self

    def bill(self, state="settled", **more):
        observed = {"source": "payment", "subject": f"{self.mark}pay", "revision": 1, "state": state}
        held = {"account": self.number, "policy_number": self.policy, "observed_at": timezone.now().isoformat()}
        self.post("/billing/observations", held | observed | more)

    def turn(self, said, reply, conversation="", **body):
        body = {"account": self.number, "events": [{"user": said}], "reply": reply, "can_retry": False} | body
        return self.post(f"/conversations/{conversation or self.conversation}/turns", body)

    def blocked(self, conversation=""):
        return self.turn(f"What of my {self.mark}shed?", f"Your {self.mark}shed is covered.", conversation)

    def tool(self, name, conversation="", **arguments):
        body = {"account": self.number, "arguments": arguments}
        return self.post(f"/conversations/{conversation or self.conversation}/tools/{name}", body)

    def file(self, name="photo"):
        return SimpleUploadedFile(f"{self.mark}{name}.jpg", JPEG + f"{self.mark}bytes".encode())

    def upload(self, conversation=""):
        form = {"account": self.number, "satisfies": "damage_photos", "file": self.file()}
        return self.api.client.post(f"/api/v1/conversations/{conversation or self.conversation}/uploads", form)

    def draft(self, conversation=""):
        loss = {"loss_type": "water_damage", "loss_date": "2026-01-05", "loss_summary": f"A {self.mark}hose burst"}
        return self.tool("start_claim_draft", conversation, policy_number=self.policy, **loss)

    def file_report(self, conversation=""):
        """With one clean photo. Returns the new claim's number."""
        draft_id = self.draft(conversation)["draft_id"]
        self.upload(conversation)
        scan()
        tag = self.tool("check_attachments", conversation, draft_id=draft_id)["draft_tag"]
        confirmed = {"draft_tag": tag, "confirmed": True}
        self.post(f"/conversations/{conversation or self.conversation}/confirmations", confirmed)
        return self.tool("submit_claim_report", conversation, draft_id=draft_id)["claim_intake_reference"]

    def erase(self):
        call_command("erase_account", self.number, "--apply")


def two_customers():
    api = Api()
    return Customer(api, "zqxjk", "710001").put_on_record(), Customer(api, "vwkfp", "820002").put_on_record()


def _as_text(value):
    raw = bytes(value).decode("latin-1") if isinstance(value, bytes | memoryview) else json.dumps(value, default=str)
    return raw.lower()


def stored_files():
    return [path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()]


def places_of(*words):
    """How often the words are in each table, search indexes included, and in the file store."""
    texts = {"files": [f"{path.name} {_as_text(path.read_bytes())}" for path in stored_files()]}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            texts[table] = [" ".join(map(_as_text, row)) for row in cursor.fetchall()]
    counts = {place: sum(word.lower() in row for row in rows for word in words) for place, rows in texts.items()}
    return {place: count for place, count in counts.items() if count}


def history_faults():
    seal_new()
    return verify().faults
