"""Drive the console in this process, through its real routes."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from guards.ledger import STATES
from harborconsole.intake.scanning import scan_due
from harborconsole.reviews.models import Item
from harborconsole.staff.keys import issue_key
from harborconsole.staff.models import Scope
from tests.support.files import JPEG

ACCOUNT, OTHER_ACCOUNT = "HC-CUST-2041", "HC-CUST-3317"
PROMISE = "Your shed is covered."


class Api:
    def __init__(self, scopes=Scope.values, sources=STATES, requests_per_minute=None):
        self.key, self.secret = issue_key(
            name="Tests",
            scopes=scopes,
            sources=sources,
            requests_per_minute=requests_per_minute,
            by="tests",
            now=timezone.now(),
        )

    @property
    def client(self):
        return Client(headers={"Authorization": f"Bearer {self.secret}"})

    def post(self, path, body, **headers):
        content = body if isinstance(body, str | bytes) else json.dumps(body, default=str)
        return self.client.post(f"/api/v1{path}", content, content_type="application/json", headers=headers)

    def ok(self, path, body, **headers):
        response = self.post(path, body, **headers)
        assert response.status_code == 200, response.content
        return response.json()

    def get(self, path):
        return self.client.get(f"/api/v1{path}").json()

    def turn(self, reply, conversation="c1", **body):
        return self.ok(f"/conversations/{conversation}/turns", {"reply": reply, **body})

    def tool(self, name, conversation="c1", account=ACCOUNT, **arguments):
        return self.ok(f"/conversations/{conversation}/tools/{name}", {"account": account, "arguments": arguments})

    def queue(self, name):
        return self.get(f"/reviews?queue={name}")

    def blocked_item(self, conversation="c1", reply=PROMISE):
        self.turn(reply, conversation, account=ACCOUNT, can_retry=False)
        return Item.objects.latest("pk")

    def upload(self, name="floor.jpg", content=JPEG, satisfies="damage_photos", conversation="c1", **headers):
        form = {"account": ACCOUNT, "satisfies": satisfies, "file": SimpleUploadedFile(name, content)}
        return self.client.post(f"/api/v1/conversations/{conversation}/uploads", form, headers=headers)

    def draft(self, conversation="c1", **fields):
        loss = {
            "policy_number": "HC-HO-440120",
            "loss_type": "water_damage",
            "loss_date": "2026-01-05",
            "loss_summary": "A hose burst",
        }
        return self.tool("start_claim_draft", conversation, **loss | fields)

    def confirm(self, receipt, confirmed=True, conversation="c1"):
        return self.ok(
            f"/conversations/{conversation}/confirmations", {"draft_tag": receipt["draft_tag"], "confirmed": confirmed}
        )

    def submit(self, receipt, conversation="c1"):
        return self.tool("submit_claim_report", conversation, draft_id=receipt["draft_id"])

    def observe(self, source, revision, state, **fields):
        return self.ok("/billing/observations", observation(source, revision, state, **fields))["outcome"]


def observation(source, revision, state, **fields):
    known = {
        "account": OTHER_ACCOUNT,
        "policy_number": "HC-HO-559034",
        "subject": source,
        "observed_at": timezone.now().isoformat(),
    }
    return known | {"source": source, "revision": revision, "state": state} | fields


def scan():
    scan_due(timezone.now)


def signed_in(person):
    client = Client()
    client.force_login(person)
    return client


def at_once(count, act):
    """`act(index)` in that many threads, each with its own connection, released together."""
    barrier = Barrier(count)

    def run(index):
        barrier.wait()
        try:
            return act(index)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))
