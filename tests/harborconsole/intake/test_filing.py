import json
import time
from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from harborconsole.intake.filing import follow_up_pending
from harborconsole.intake.models import Submission
from harborconsole.records.models import Claim
from tests.support.api import at_once
from tests.support.servers import http_server


class ClaimsService:
    """It does not honour the idempotency key, so a second POST would show as a second claim."""

    def __init__(self):
        self.filed, self.fault = [], None

    def __call__(self, request):
        if request.method == "POST" and self.fault != "down":
            self.filed.append(json.loads(request.body))
        if self.fault == "slow":
            time.sleep(0.3)
        if self.fault in ("down", "drops", "slow"):
            return None
        draft_id = self.filed[-1]["draft_id"] if request.method == "POST" else request.path.rpartition("/")[2]
        known = [report["draft_id"] for report in self.filed]
        return (200, {"claim_intake_reference": f"EXT-{known.index(draft_id)}"}) if draft_id in known else (404, {})


@pytest.fixture
def service(settings):
    service = ClaimsService()
    with http_server(service) as server:
        settings.CLAIMS_URL, service.requests = server.url, server.requests
        yield service


def follow_up():
    follow_up_pending(lambda: timezone.now() + timedelta(hours=1))


@pytest.fixture
def confirmed(api):
    draft = api.draft()
    api.confirm(draft)
    return draft


@pytest.mark.parametrize("fault", ["drops", "slow"])
def test_a_lost_acknowledgement_stays_pending_and_is_found_by_draft_id(api, confirmed, service, settings, fault):
    service.fault, settings.CLAIMS_TIMEOUT = fault, 0.1 if fault == "slow" else 5
    assert (
        api.submit(confirmed).items()
        >= {"status": "pending", "reason": "submission_not_acknowledged", "filed": False}.items()
    )
    assert api.submit(confirmed).items() >= {"status": "pending", "replay": True}.items()
    assert api.tool("check_claim_submission", reference=confirmed["draft_id"])["status"] == "unknown"
    assert api.queue("requests")["count"] == 1

    service.fault, settings.CLAIMS_TIMEOUT = None, 5
    assert (
        api.tool("check_claim_submission", reference=confirmed["draft_id"]).items()
        >= {"status": "acknowledged", "filed": True}.items()
    )
    assert (len(service.filed), api.queue("requests")["count"]) == (1, 0)
    assert service.requests[0].headers["Idempotency-Key"] == confirmed["draft_id"]


def test_the_worker_sends_a_report_that_never_arrived(api, confirmed, service):
    service.fault = "down"
    api.submit(confirmed)
    service.fault = None
    follow_up()

    assert (len(service.filed), api.submit(confirmed)["claim_intake_reference"]) == (1, "EXT-0")


def test_twenty_concurrent_submissions_make_one_claim(transactional_db, api, confirmed):
    before = Claim.objects.count()
    receipts = at_once(20, lambda _: api.submit(confirmed))

    assert [receipt["replay"] for receipt in receipts].count(False) == 1
    assert (Submission.objects.count(), Claim.objects.count()) == (1, before + 1)


class Intake(RuleBasedStateMachine):
    def __init__(self, api, service, name):
        super().__init__()
        self.api, self.service, self.name, self.files, self.confirmed = api, service, name, [], {}
        self.receipt = self.api.draft(self.name)

    def call(self, tool, **arguments):
        self.receipt = self.api.tool(tool, self.name, draft_id=self.receipt["draft_id"], **arguments)

    @rule()
    def upload(self):
        self.files.append(self.api.upload(conversation=self.name).json()["file_id"])

    @precondition(lambda self: self.files)
    @rule(result=st.sampled_from(["clean", "infected"]))
    def scan(self, result):
        self.api.ok(f"/files/{self.files[-1]}/scan", {"result": result})

    @precondition(lambda self: self.files)
    @rule()
    def leave_out(self):
        self.call("check_attachments", exclude=self.files[-1:])

    @rule(summary=st.sampled_from(["A hose burst", "A pipe burst"]))
    def edit(self, summary):
        self.call("update_claim_draft", loss_summary=summary)

    @rule(answer=st.sampled_from([True, True, False]))
    def confirm(self, answer):
        self.api.confirm(self.receipt, answer, self.name)
        if not Submission.objects.filter(draft__number=self.receipt["draft_id"]).exists():
            self.confirmed[self.receipt["draft_version"]] = answer and self.receipt

    @rule(fault=st.sampled_from([None, "drops", "down"]))
    def submit(self, fault):
        self.service.fault = fault
        self.call("submit_claim_report")
        self.service.fault = None

    @rule(fault=st.sampled_from([None, "drops", "down"]))
    def confirm_and_submit(self, fault):
        """Left to chance, few sequences would get as far as a filing."""
        self.confirm(True)
        self.submit(fault)

    @rule()
    def work(self):
        follow_up()

    @invariant()
    def what_is_filed_was_confirmed_and_is_filed_once(self):
        reports = [report for report in self.service.filed if report["draft_id"] == self.receipt["draft_id"]]
        assert len(reports) <= 1
        for report in reports:
            seen = self.confirmed.get(report["draft_version"])
            assert seen
            assert all(
                report[name] == seen[name] for name in ("loss_summary", "material_received", "follow_up_required")
            )
            assert not report["still_scanning"]


def test_no_sequence_files_an_unconfirmed_version_or_files_twice(api, service, settings):
    settings.SCANNER, conversations = "external", count()

    run_state_machine_as_test(
        lambda: Intake(api, service, f"c{next(conversations)}"),
        settings=hypothesis_settings(max_examples=40, stateful_step_count=15),
    )
    assert len(service.filed) > 3
