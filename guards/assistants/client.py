"""A small client for the console's HTTP API."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx

from guards.contracts import LAST_RESORT
from guards.errors import GuardError


class ConsoleError(GuardError):
    """The console could not be reached, or refused the request."""

    def __init__(self, message: str, *, refused: bool = False) -> None:
        super().__init__(message)
        # Whether the request itself was at fault, so that sending it again cannot help.
        self.refused = refused


@dataclass(frozen=True, slots=True)
class Answer:
    """On `retry`, give `feedback` to the model. Otherwise send `text`. `error` says why a reply went unchecked."""

    action: str
    text: str | None = None
    feedback: str | None = None
    findings: Sequence[Mapping[str, Any]] = ()
    error: str = ""
    refused: bool = False
    # In watch mode, what would have become of a reply that breaks a rule.
    would_have: str | None = None


class Client:
    def __init__(self, url: str, key: str, *, timeout: float = 5, fallback: str = LAST_RESORT) -> None:
        self._http = httpx.Client(
            base_url=f"{url.rstrip('/')}/api/v1", headers={"Authorization": f"Bearer {key}"}, timeout=timeout
        )
        self._fallback = fallback

    def turn(
        self,
        conversation: str,
        reply: str,
        *,
        account: str | None = None,
        events: Sequence[Mapping[str, Any]] = (),
        can_retry: bool = True,
        mode: str | None = None,
    ) -> Answer:
        """Fails closed: whatever goes wrong, the answer is `replace`, and never the unchecked reply."""
        try:
            answer = self._post(
                conversation,
                "turns",
                {"reply": reply, "account": account, "events": list(events), "can_retry": can_retry, "mode": mode},
            )
        except ConsoleError as error:
            return Answer("replace", self._fallback, error=str(error), refused=error.refused)
        match answer:
            case {
                "action": "allow" | "retry" | "replace" as action,
                "text": text,
                "feedback": feedback,
                "findings": findings,
            }:
                return Answer(action, text, feedback, findings, would_have=answer.get("would_have"))
        return Answer("replace", self._fallback, error="The answer was not a verdict.")

    def tool(self, conversation: str, name: str, *, account: str, **arguments: Any) -> Any:
        """The receipt. Raises `ConsoleError`."""
        return self._post(conversation, f"tools/{quote(name, safe='')}", {"account": account, "arguments": arguments})

    def confirm(self, conversation: str, draft_tag: str, *, confirmed: bool) -> Any:
        """Record the customer's answer to a read-back. Raises `ConsoleError`."""
        return self._post(conversation, "confirmations", {"draft_tag": draft_tag, "confirmed": confirmed})

    def close(self) -> None:
        self._http.close()

    def _post(self, conversation: str, route: str, body: Mapping[str, Any]) -> Any:
        try:
            url = f"/conversations/{quote(conversation, safe='')}/{route}"
            request = self._http.build_request("POST", url, json=body, headers={"Idempotency-Key": uuid.uuid4().hex})
            try:
                response = self._http.send(request)
            except (httpx.NetworkError, httpx.RemoteProtocolError):
                # A kept-alive connection may have been closed. The key makes a second try harmless.
                response = self._http.send(request)
            if response.is_error:
                raise ConsoleError(
                    f"The console answered {response.status_code}: {response.text[:300]}",
                    refused=response.status_code in (400, 413, 422),
                )
            return response.json()
        except (httpx.HTTPError, TypeError, ValueError) as error:
            raise ConsoleError(
                f"No answer from the console: {error!r}", refused=isinstance(error, TypeError | UnicodeError)
            ) from error
