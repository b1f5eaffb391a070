"""Where a confirmed report is filed: the console's own records, or the service at HARBOR_CLAIMS_URL."""

import re
from datetime import datetime
from typing import Any, Protocol

import httpx
from django.conf import settings
from django.db import transaction

from harborconsole.audit.history import SYSTEM
from harborconsole.intake.drafts import locked
from harborconsole.intake.models import Draft, Submission
from harborconsole.records.claims import open_claim
from harborconsole.records.models import Claim

_REFERENCE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}")


class NoAnswerError(Exception):
    """The report may or may not have been filed."""


class ClaimsSystem(Protocol):
    def file(self, submission: Submission, now: datetime) -> str:
        """The intake reference. Filing one draft again gives the same reference and no second claim."""

    def find(self, draft: Draft) -> str | None:
        """The reference under which a draft was filed, or None if it was not."""


class OwnRecords:
    @transaction.atomic
    def file(self, submission: Submission, now: datetime) -> str:
        draft = locked(submission.draft_id)
        if not self.find(draft):
            open_claim(
                policy=draft.policy,
                number=self._number(draft),
                loss=f"{draft.loss_type}: {draft.loss_summary}",
                by=SYSTEM,
                now=now,
            )
        return self._number(draft)

    def find(self, draft: Draft) -> str | None:
        return (
            Claim.objects.filter(account=draft.account_id, number=self._number(draft))
            .values_list("number", flat=True)
            .first()
        )

    def _number(self, draft: Draft) -> str:
        return draft.number.replace("HC-FD", "HC-CLI")


class HttpService:
    """`docs/intake.md` gives the contract."""

    def file(self, submission: Submission, now: datetime) -> str:
        draft = submission.draft
        digests = dict(draft.uploads.values_list("file_id", "sha256"))
        files = [{**file, "sha256": digests[file["file_id"]]} for file in submission.version.content["files"]]
        report = {"draft_id": draft.number, "draft_version": submission.version.number, "account": draft.account.number}
        body = {**report, **submission.version.content, "files": files}
        return self._reference(self._call("POST", "/claims", json=body, headers={"Idempotency-Key": draft.number}))

    def find(self, draft: Draft) -> str | None:
        response = self._call("GET", f"/claims/{draft.number}", headers={})
        return None if response.status_code == httpx.codes.NOT_FOUND else self._reference(response)

    def _call(self, method: str, path: str, *, headers: dict[str, str], **options: Any) -> httpx.Response:
        if settings.CLAIMS_TOKEN:
            headers = {**headers, "Authorization": f"Bearer {settings.CLAIMS_TOKEN}"}
        try:
            return httpx.request(
                method, settings.CLAIMS_URL + path, headers=headers, timeout=settings.CLAIMS_TIMEOUT, **options
            )
        except httpx.HTTPError as error:
            raise NoAnswerError from error

    def _reference(self, response: httpx.Response) -> str:
        try:
            reference = response.raise_for_status().json()["claim_intake_reference"]
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            raise NoAnswerError from error
        if not (isinstance(reference, str) and _REFERENCE.fullmatch(reference)):
            raise NoAnswerError
        return reference.upper()


def claims_system_for(draft: Draft) -> ClaimsSystem:
    return HttpService() if settings.CLAIMS_URL and not draft.account.sandbox else OwnRecords()
