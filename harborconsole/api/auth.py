"""Bearer keys, their scopes and their rate limits."""

from typing import cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils import timezone
from ninja.errors import Throttled
from ninja.security import HttpBearer

from harborconsole.staff.keys import find_key, within_rate_limit
from harborconsole.staff.models import ApiKey, Scope


class Key(HttpBearer):
    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope

    def authenticate(self, request: HttpRequest, token: str) -> ApiKey | None:
        if (key := find_key(token)) is None:
            return None
        now = timezone.now()
        if not within_rate_limit(key, now=now):
            raise Throttled(wait=60 - now.second)
        if self.scope not in key.scopes:
            raise PermissionDenied(f"Authorization: This key lacks the scope {self.scope}.")
        return key


def key_of(request: HttpRequest) -> ApiKey:
    return cast("ApiKey", vars(request)["auth"])
