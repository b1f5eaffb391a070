"""Plant marked words and files for two customers through every way in, and erase one."""

import json
from pathlib import Path

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import Sum
from django.utils import timezone

from harborconsole.conversations.models import Conversation, Tally, Turn
from harborconsole.imports.models import Import
from harborconsole.intake.models import Draft
from harborconsole.privacy import inventory
from harborconsole.reviews.models import Batch, EventType, Item, Team
from harborconsole.studio import replays, versions
from harborconsole.studio.models import Case
from tests.harborconsole.gateway.conftest import gateway  # noqa: F401
from tests.support import imports
from tests.support.api import scan, signed_in
from tests.support.customers import history_faults, places_of, stored_files, two_customers
from tests.support.forms import press


def through_the_api(customer):
    mark = customer.mark
    customer.bill()
    customer.bill("failed")
    decision = {"outcome": f"the {mark}roof is covered", "result": "covered", "applies_to": f"{mark}scope"}
    customer.post(f"/claims/{customer.claim}/decisions", decision)
    own_tool = {"tool": "look_up", "arguments": {"q": f"{mark}argument"}, "result": {"found": f"{mark}result"}}
    customer.turn("Hello", f"Hello, {mark}greeting.", events=[{"user": f"I am {mark}said"}, own_tool])
    customer.blocked()
    customer.turn(f"{mark}nameless asks of {customer.claim}", "One moment.", f"{mark}-nameless", account=None)
    customer.tool("open_coverage_question", policy_number=customer.policy, loss_description=f"A {mark}flood came")
    customer.file_report()
    customer.upload(f"{mark}-no-draft")


def through_the_gateway_and_mcp(customer, gateway, model):  # noqa: F811
    headers = {"X-Harbor-Account": customer.number}
    model.will(f"Your {customer.mark}gate is covered.")
    asked = {"model": "m", "messages": [{"role": "user", "content": f"My {customer.mark}gate broke"}]}
    assert gateway.post("/v1/chat/completions", json=asked, headers=headers).status_code == 200
    call = {"name": "request_case_team_callback", "arguments": {"claim_number": customer.claim}}
    call["arguments"]["reason"] = f"Ring about {customer.mark}mcp"
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    answer = gateway.post("/mcp", json=request, headers=headers | {"Accept": "application/json, text/event-stream"})
    assert "HC-CT" in answer.text


def through_imports(customer, client):
    mark, messages = customer.mark, [{"role": "user", "content": f"{customer.mark}recorded"}]
    messages.append({"role": "assistant", "content": f"The {mark}fence is covered."})
    recording = json.dumps({"id": f"{mark}-recorded", "account": customer.number, "messages": messages})
    decided = "claim_number,reference,result,outcome,applies_to,additional\n"
    decided += f"{customer.claim},DEC-{customer.digits},covered,the {mark}sheet is covered,{mark}part,yes"
    for kind, name, content in (("conversations", "old.json", recording), ("decisions", f"{mark}.csv", decided)):
        assert "Applied" in imports.press(client, imports.preview(client, kind, {name: content}), apply="").text
    imports.preview(client, "accounts", {"book.xlsx": imports.xlsx(["account", "name"], [customer.number, mark])})
    imports.preview(client, "policies", {"refused.csv": f"{mark}heading\n{customer.policy}".encode("utf-16")})


def through_the_desk(customer, client):
    mark, items = customer.mark, Item.objects.filter(account=customer.number).order_by("pk")
    blocked, question, conflict = (
        items.filter(kind=kind)[0] for kind in ("blocked_reply", "coverage_question", "conflict")
    )
    team = Team.objects.first()
    customer.post(f"/reviews/{question.pk}/answer", {"text": f"Thank you for the {mark}answer."})
    press(client.get(f"/items/{blocked.pk}/"), "Add note", note=f"{mark}note")
    settled = {"standing": "settled", "reason": f"{mark}ruling", "reference": f"{mark}ticket"}
    press(client.get(f"/items/{conflict.pk}/"), "Resolve", **settled)
    blocked.refresh_from_db()
    client.post("/items/route/", {"seen": f"{blocked.pk}:{blocked.version}", "team": team.pk, "note": f"{mark}batch"})
    allowed = Turn.objects.get(reply__contains=f"{mark}greeting")
    client.post(f"/replies/{allowed.pk}/mark/", {"wrong": ""})
    draft = Draft.objects.get(account__number=customer.number)
    client.post(f"/drafts/{draft}/", {"satisfies": "damage_photos", "file": customer.file("late")})


def through_the_studio(customer, client):
    """Returns links to previews."""
    mark, turn = customer.mark, Turn.objects.get(reply__contains=f"{customer.mark}greeting")
    chat = client.post("/studio/chat/", {"account": customer.number})["Location"]
    client.post(chat, {"move": "say", "text": f"{mark}sandbox"})
    client.post(chat, {"move": "reply", "reply": f"Your {mark}toy is covered."})
    client.post(chat, {"move": "send", "satisfies": "damage_photos", "file": customer.file("sandbox")})
    for name, source in {
        "kept": {"turn": turn.pk},
        "deleted": {"turn": turn.pk},
        "record": {"record": customer.claim},
    }.items():
        saved = {"save": "", "reply": f"Hello {mark}case.", "case-name": f"{mark}{name}", "case-expected": "block"}
        assert client.post("/studio/preview/", source | saved).status_code == 302
    exported = "".join(
        line for line in client.get("/studio/cases/marked/").getvalue().decode().splitlines() if mark in line
    )
    client.post("/studio/cases/", {"file": SimpleUploadedFile("cases.jsonl", exported.encode())})
    deleted = Case.objects.get(name=f"{mark}deleted").pk
    queries = (f"turn={turn.pk}", f"record={customer.claim}", f"case={deleted}")
    links = [client.get(f"/studio/preview/?{query}").context["share"] for query in queries]
    client.post(f"/studio/cases/{deleted}/delete/")
    return links


def test_nothing_is_left_of_one_customer_and_the_other_is_whole(gateway, model, owner):  # noqa: F811
    Team.objects.update(email="team@example.com", webhook_url="http://127.0.0.1/hook", events=EventType.values)
    (erased, kept), client, links = two_customers(), signed_in(owner), {}
    for customer in (erased, kept):
        through_the_api(customer)
        through_the_gateway_and_mcp(customer, gateway, model)
        through_imports(customer, client)
        through_the_desk(customer, client)
        links[customer] = through_the_studio(customer, client)
    scan()
    stricter = versions.propose(based_on=1, changes={"never_say": ["hello"]}, note="Tone", by=owner, now=timezone.now())
    for version in (stricter, versions.live_version()):
        replays.start_replay(version=version, by=owner, now=timezone.now())
    replays.run_due(timezone.now)
    assert history_faults() == []
    planted, others, rows = places_of(erased.mark), unindexed(places_of(kept.mark, kept.digits)), row_counts()
    files, counted = len(stored_files()), Tally.objects.aggregate(Sum("turns"))
    for way in """said result nameless flood gate mcp recorded sheet heading answer note ruling batch late sandbox
                  toy case deleted bytes""".split():
        assert places_of(erased.mark + way), way
    for label in inventory.CLEARED.keys() - {
        "gateway.Thread",
        "operations.SentForm",
        "privacy.DiscardedFile",
        "privacy.Hold",
    }:
        assert apps.get_model(label)._meta.db_table in planted, label

    erased.erase()

    assert places_of(erased.mark, erased.policy, erased.claim) == {}
    assert places_of(erased.number) == {"privacy_erasure": 1, "audit_event": 2}
    # A group of wordings that they shared now has the words of the one who is left.
    assert unindexed(places_of(kept.mark, kept.digits)) == others | {"reviews_wording": 1}
    assert {label: 2 * count for label, count in row_counts().items()} == rows
    assert 0 not in rows.values()
    assert 2 * len(stored_files()) == files
    assert Tally.objects.aggregate(Sum("turns")) == counted
    assert history_faults() == []
    assert [client.get(link).status_code for link in links[erased] + links[kept]] == [410] * 3 + [200] * 3
    assert f"{kept.mark}said" in client.get(f"/search/?q={kept.mark}said").context["heard"][0].text
    assert [url for url in ("/", f"/claims/{kept.claim}/", *pages_left()) if client.get(url).status_code != 200] == []
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        on_disk = b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*")).lower()
        assert (erased.mark.encode() in on_disk, kept.mark.encode() in on_disk) == (False, True)


def pages_left():
    shown = {
        "items": Item.objects,
        "conversations": Conversation.objects.filter(sandbox=False),
        "studio/chat": Conversation.objects.filter(sandbox=True),
        "settings/imports": Import.objects,
        "batches": Batch.objects,
    }
    return [f"/{path}/{pk}/" for path, rows in shown.items() for pk in rows.values_list("pk", flat=True)]


def row_counts():
    return {label: apps.get_model(label)._base_manager.count() for label in [*inventory.DELETED, "gateway.Thread"]}


def unindexed(places):
    """An index keeps its words in pages, whose number an erasure changes."""
    return {place: count for place, count in places.items() if not place.endswith(("_words_data", "_words_idx"))}
