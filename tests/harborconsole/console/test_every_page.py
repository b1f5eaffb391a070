"""Every URL, as each role and as a stranger."""

import re
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from harborconsole.audit import access
from harborconsole.console.items.forms import ACTIONS
from harborconsole.console.urls import urlpatterns
from harborconsole.conversations.marks import mark_turn
from harborconsole.demo import scripts, seed
from harborconsole.demo.chat import Chat
from harborconsole.demo.records import FIRST
from harborconsole.imports.jobs import start_import
from harborconsole.intake.models import Draft, Upload
from harborconsole.privacy.holds import place_hold
from harborconsole.privacy.models import Erasure
from harborconsole.records.models import Account, Policy
from harborconsole.reviews import actions, batches
from harborconsole.reviews.models import Item, Queue, Team, TriageRule
from harborconsole.studio import replays, sandbox, versions
from harborconsole.studio.models import Case
from tests.support.api import Api, signed_in

WRITERS, AUDITORS = {"operator", "designer", "owner"}, {"auditor", "owner"}
STAFF = WRITERS | AUDITORS
ANYONE, NOBODY = STAFF | {"stranger"}, set()
OPERATORS, DESIGNERS, OWNER = {"operator", "owner"}, {"designer", "owner"}, {"owner"}


def table(**groups):
    return {name: globals()[who] for who, names in groups.items() for name in names.split()}


MAY_GET = table(
    ANYONE="sign-in sign-in-code to-provider",
    # Without having been to the provider.
    NOBODY="back-from-provider",
    STAFF="overview stranded pilot preferences counts search queue inbox items item replies reply spot-checks "
    "batches batch accounts account claims claim conversations conversation drafts draft file file-preview preview why "
    "second-factor",
    AUDITORS="access-record download-claim",
    OPERATORS="route-many",
    DESIGNERS="contracts contract wording cases export-cases versions version replay start-chat chat "
    "tools tool profile export-profile export-marked correct delete-case",
    OWNER="triage triage-rule settings documents teams team people person keys imports import import-template "
    "correct-policy correct-claim revoke-key signing-in lost-device "
    "retention release-hold customer-data export-customer erasure",
)
MAY_POST = {name: roles & WRITERS for name, roles in MAY_GET.items()} | table(
    ANYONE="sign-in sign-in-code to-provider back-from-provider sign-out demo-sign-in",
    STAFF="preferences second-factor preview",
    WRITERS="mark",
    OPERATORS="move-file read-answer take-next undo-many reserve renew act claim draft",
    DESIGNERS="act-on-version remove-correction",
    OWNER="remove-triage-rule set-rule-mode set-key-mode give-up-deliveries retry-delivery",
)


@pytest.fixture
def urls(seeded, provider):
    """Each route's addresses: one for every kind of thing that it can show."""
    owner, now = seeded["owner"], timezone.now()
    item = Item.objects.filter(queue=Queue.BLOCKED, state="open").latest("pk")
    turn, file_id = item.turns.first(), Upload.objects.filter(state="received").first().file_id
    Team.objects.update(email="team@example.com")
    actions.route(item=item, version=item.version, team=Team.objects.first(), note="", by=owner, now=now)
    version = versions.propose(based_on=1, changes={"never_say": ["no worries"]}, note="Tone", by=owner, now=now)
    mark_turn(turn=turn, guard_was_right=False, by=owner, now=now)
    claims = ["CLM-24-0913", Draft.objects.filter(waits_on="done").first().submission.reference]
    arguments = {
        "queue": Queue.values,
        "item": {one.kind: one.pk for one in Item.objects.order_by("pk")}.values(),
        "draft": Draft.objects.values_list("number", flat=True),
        "account": ["HC-CUST-2041", "HC-CUST-3317"],
        "claim": claims,
        "download-claim": claims,
        "move-file": [(Draft.objects.first().number, file_id)],
        "act": [(item.pk, "annotate")],
        "act-on-version": [(version.number, "check")],
        **{
            name: [argument]
            for name, argument in {
                "demo-sign-in": "owner",
                "inbox": "billing",
                "renew": item.pk,
                "reserve": item.pk,
                "batch": batches.start_batch(seen={}, team=item.team, note="", query="", by=owner, now=now).pk,
                "give-up-deliveries": item.team_id,
                "read-answer": item.pk,
                "triage-rule": TriageRule.objects.first().pk,
                "remove-triage-rule": TriageRule.objects.first().pk,
                "reply": turn.pk,
                "mark": turn.pk,
                "correct": turn.pk,
                "conversation": turn.conversation_id,
                "file": file_id,
                "file-preview": file_id,
                "contract": "decision",
                "delete-case": Case.objects.first().pk,
                "version": version.number,
                "replay": replays.start_replay(version=version, by=owner, now=now).pk,
                "chat": sandbox.open_sandbox(account=Account.objects.get(number=FIRST), now=now).pk,
                "team": Team.objects.first().pk,
                "retry-delivery": item.deliveries.get().pk,
                "lost-device": seeded["operator"].pk,
                "person": seeded["operator"].pk,
                "set-key-mode": Api().key.pk,
                "revoke-key": Api().key.pk,
                "import": start_import(
                    kind="accounts", file=ContentFile(b"x", "a.csv"), time_zone="UTC", by=owner, now=now
                ).pk,
                "import-template": "claims",
                "correct-policy": Policy.objects.first().number,
                "correct-claim": "CLM-24-0913",
                "release-hold": place_hold(kind="claim", number="CLM-24-0913", reason="Sued", by=owner, now=now).pk,
                "erasure": Erasure.objects.create(account="GONE-1", by="tests", at=now, finished_at=now).pk,
            }.items()
        },
    }
    return {
        route.name: [
            reverse(route.name, args=one if isinstance(one, tuple) else [one]) for one in arguments[route.name]
        ]
        if route.name in arguments
        else [reverse(route.name)]
        for route in urlpatterns
    } | {
        "tool": [f"{reverse('tool')}?name={name}" for name in ("lookup_invoice", "list_claim_cheques")],
        **{name: [f"{reverse(name)}?account={FIRST}"] for name in ("customer-data", "export-customer")},
    }


def is_refused(response):
    return response.status_code == 403 or response.get("Location", "").startswith("/sign-in/?next=")


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_each_role_may_do_what_the_table_says_and_nothing_more(seeded, urls, role):
    assert urls.keys() == MAY_POST.keys()
    for method, may in (("get", MAY_GET), ("post", MAY_POST)):
        for name in may:
            for url in urls[name]:
                with transaction.atomic():
                    response = getattr(signed_in(seeded[role]) if role in STAFF else Client(), method)(url)
                    transaction.set_rollback(True)
                assert is_refused(response) == (role not in may[name]), (method, url)
                assert response.status_code != 404 or name == "demo-sign-in", url


@pytest.mark.parametrize("role", ["operator", "designer"])
def test_the_server_keeps_the_owners_actions_from_everyone_else(seeded, urls, role):
    client, item = signed_in(seeded[role]), Item.objects.first()
    attempts = [f"/items/{item.pk}/{action}/" for action in (ACTIONS if role == "designer" else ("decide", "settle"))]
    attempts += ["/studio/versions/2/approve/", "/studio/versions/1/restore/"]

    assert {client.post(url).status_code for url in attempts} == {403}
    assert (
        client.post("/claims/CLM-24-0871/", {"decide": "", "outcome": "covered", "applies_to": "all"}).status_code
        == 403
    )


def test_an_auditor_is_shown_no_button_that_would_be_refused_and_cannot_save_a_case(seeded, urls):
    client, cases = signed_in(seeded["auditor"]), Case.objects.count()
    pages = [client.get(url) for name in MAY_GET if "auditor" in MAY_GET[name] - MAY_POST[name] for url in urls[name]]
    text = "".join(page.text for page in pages if not page.streaming)
    forms = "".join(re.findall(r'<form[^>]*method="post".*?</form>', text, re.DOTALL))
    saving = {"record": "CLM-24-0913", "reply": "Hello.", "case-name": "Mine", "save": ""}

    assert set(re.findall(r"<button(?![^>]*disabled)[^>]*>([^<]*)", forms)) == {"Sign out"}
    assert client.post("/studio/preview/", saving).status_code == 403
    assert Case.objects.count() == cases


def test_every_page_makes_a_fixed_number_of_queries(seeded, urls, monkeypatch):
    monkeypatch.setattr(access, "ONE_LOOK", timedelta(0))
    client = signed_in(seeded["owner"])
    pages = [url for name in MAY_GET for url in urls[name]] + [
        "/search/?q=CLM-24-0913",
        "/search/?q=covered",
        "/items/?group=wording",
    ]

    def count_queries():
        counts = {}
        for url in pages:
            with CaptureQueriesContext(connection) as queries:
                client.get(url).getvalue()
            counts[url] = len(queries)
        return counts

    before, rules = count_queries(), versions.live_rules()
    for number, script in enumerate(scripts.SCRIPTS * 2):
        script.play(Chat(f"more-{number}", script.account, timezone.now(), rules))
    for position, (play, account) in enumerate(seed._DRAFTS.values()):
        play(Chat(f"another-{position}", account, timezone.now(), rules))
    for item in Item.objects.filter(state="open").order_by("-pk")[:12]:
        actions.assign(item=item, version=item.version, assignee=seeded["operator"], by="tests", now=timezone.now())

    assert count_queries() == before
    assert min(before.values()) > 0
