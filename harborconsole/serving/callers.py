"""Who is calling the gateway or the MCP server."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from starlette.exceptions import HTTPException
from starlette.requests import Request

from harborconsole.conversations import transcript
from harborconsole.conversations.models import Conversation
from harborconsole.core.errors import RefusedError
from harborconsole.staff.keys import find_key, within_rate_limit
from harborconsole.staff.models import ApiKey, Mode, Scope

CONVERSATION, ACCOUNT, MODE = "X-Harbor-Conversation", "X-Harbor-Account", "X-Harbor-Mode"


@dataclass(frozen=True, slots=True)
class Caller:
    """The host's key, and its headers. Each is empty where it sent none."""

    key: ApiKey
    conversation: str
    account: str
    mode: str


def caller_of(request: Request, *, now: datetime) -> Caller:
    _require_our_address(request)
    caller = Caller(
        _key_of(request, now),
        _header(request, CONVERSATION, longest=200),
        _header(request, ACCOUNT, longest=80).upper(),
        _header(request, MODE, longest=80).lower(),
    )
    if caller.mode and caller.mode not in Mode.values:
        raise RefusedError(MODE, "Must be watch or enforce.")
    if caller.conversation and caller.account:
        for conversation in Conversation.objects.filter(name=caller.conversation, sandbox=False):
            transcript.require_account(conversation, caller.account)
    return caller


def _require_our_address(request: Request) -> None:
    """Django's middleware does this for the other routes."""
    if not validate_host(split_domain_port(request.headers.get("Host", ""))[0], settings.ALLOWED_HOSTS):
        raise HTTPException(400, "Host: This name is not in HARBOR_ALLOWED_HOSTS.")
    if settings.SECURE_SSL_REDIRECT and request.url.scheme != "https":
        raise HTTPException(403, "Use HTTPS. Behind a proxy, have it set X-Forwarded-Proto.")


def _key_of(request: Request, now: datetime) -> ApiKey:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or (key := find_key(secret)) is None:
        detail = "Authorization: Send `Bearer KEY` with a key of the console's that has not expired or been revoked."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    if not within_rate_limit(key, now=now):
        raise HTTPException(
            429, "Authorization: This key is over its rate limit.", {"Retry-After": f"{60 - now.second}"}
        )
    if Scope.CONVERSATIONS not in key.scopes:
        raise HTTPException(403, f"Authorization: This key lacks the scope {Scope.CONVERSATIONS}.")
    return key


def _header(request: Request, name: str, *, longest: int) -> str:
    value = request.headers.get(name, "").strip()
    if len(value) > longest or not (value.isascii() and value.isprintable()):
        raise RefusedError(name, f"Must be at most {longest} printable ASCII characters.")
    return value
