"""A POST that is repeated with the same Idempotency-Key gets the first answer and does nothing."""

import hashlib
import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from harborconsole.api.auth import key_of
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.operations.models import StoredAnswer

T = TypeVar("T")

HEADER = "Idempotency-Key"
DESCRIBED = {
    "parameters": [{"in": "header", "name": HEADER, "required": False, "schema": {"type": "string", "maxLength": 255}}]
}


def once(request: HttpRequest, act: Callable[[], Any]) -> Any:
    return once_prepared(request, prepare=lambda: None, act=lambda _: act())


def once_prepared(request: HttpRequest, *, prepare: Callable[[], T], act: Callable[[T], Any]) -> Any:
    """`act` and its stored answer share one transaction.

    Slow work that is safe to repeat goes in `prepare`, before it.
    """
    if not (name := request.headers.get(HEADER)):
        prepared = prepare()
        with transaction.atomic():
            return act(prepared)
    if not re.fullmatch(r"[ -~]{1,255}", name):
        raise RefusedError(HEADER, "Must be at most 255 printable ASCII characters.")
    identity, digest = {"key": key_of(request), "idempotency_key": name}, _digest(request)
    stored = StoredAnswer.objects.filter(**identity).first()
    if stored is None:
        prepared = prepare()
        with transaction.atomic():
            stored, is_first = StoredAnswer.objects.get_or_create(
                **identity, defaults={"about": _about(request), "request_digest": _keyed(digest), "at": timezone.now()}
            )
            if is_first:
                stored.body = json.dumps(act(prepared), cls=DjangoJSONEncoder)
                stored.save(update_fields=["body"])
    # Release 0.1.0 stored its digests with no key.
    if stored.request_digest not in (_keyed(digest), digest):
        raise ConflictError(HEADER, "This key was already used with another request.")
    return json.loads(stored.body)


def _about(request: HttpRequest) -> str:
    """The kind of thing that the address names first, and its id. Only a conversation's id has small letters."""
    kind = request.path_info.removeprefix("/api/v1/").partition("/")[0]
    name = next(iter(request.resolver_match.kwargs.values()), "") if request.resolver_match else ""
    return f"{kind}/{name if kind == 'conversations' else str(name).upper()}" if name else ""


def _keyed(digest: str) -> str:
    """Or a masked number could be found by trying every one against it."""
    return salted_hmac(__name__, digest, algorithm="sha256").hexdigest()


def _digest(request: HttpRequest) -> str:
    digest = hashlib.sha256(request.path.encode(errors="replace"))
    if not request.FILES:
        digest.update(request.body)
    # A multipart body has a new boundary each time, so its parts are compared instead.
    for file in request.FILES.getlist("file"):
        digest.update(json.dumps([sorted(request.POST.items()), file.name]).encode())
        for chunk in file.chunks():
            digest.update(chunk)
    return digest.hexdigest()
