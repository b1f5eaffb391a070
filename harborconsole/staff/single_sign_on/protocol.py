"""The authorization code flow, with PKCE. Authlib checks the state, and the ID token's signature and claims."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import MismatchingStateError
from authlib.integrations.django_client import DjangoOAuth2App, OAuth
from django.http import HttpRequest, HttpResponseRedirect
from requests import RequestException

from harborconsole.core.errors import RefusedError
from harborconsole.core.provider_settings import Provider
from harborconsole.core.text import storable

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10


class SignOnError(RefusedError):
    status = 403

    def __init__(self, message: str) -> None:
        super().__init__("single sign-on", message)


class ProviderAwayError(SignOnError):
    status = 503


@dataclass(frozen=True, slots=True)
class Identity:
    """Whom the provider vouches for. Only the issuer and the subject never change."""

    issuer: str
    subject: str
    name: str
    first_name: str
    last_name: str
    groups: frozenset[str]


def send_to(provider: Provider, request: HttpRequest, *, back_to: str) -> HttpResponseRedirect:
    with _talking():
        return _client(provider).authorize_redirect(request, back_to)


def identity_from(provider: Provider, request: HttpRequest) -> Identity:
    """`request` is the one with which the browser came back."""
    client = _client(provider)
    with _talking():
        token = client.authorize_access_token(request)
        # Authlib sets this from an ID token that it has verified. Without one it would be whatever was sent.
        if "id_token" not in token:
            raise SignOnError("The provider sent no ID token.")
        claims: dict[str, Any] = dict(token["userinfo"])
        # Some providers keep the ID token small, and give the rest when they are asked.
        if not (provider.groups_claim in claims and _name_in(claims)) and "userinfo_endpoint" in client.server_metadata:
            claims = {**client.userinfo(token=token), **claims}
    groups = claims.get(provider.groups_claim)
    return Identity(
        issuer=provider.issuer,
        subject=str(claims["sub"]),
        name=_name_in(claims),
        first_name=_text(claims.get("given_name")),
        last_name=_text(claims.get("family_name")),
        groups=frozenset(one for one in (groups if isinstance(groups, list) else [groups]) if isinstance(one, str)),
    )


def _name_in(claims: dict[str, Any]) -> str:
    return _text(claims.get("preferred_username") or claims.get("email"))


def _text(claim: object) -> str:
    """Cut to the length of Django's fields for names."""
    return storable(claim)[:150] if isinstance(claim, str) else ""


def _client(provider: Provider) -> DjangoOAuth2App:
    """A new one each time. Signing in is rare, and a key that the provider has withdrawn must not linger here."""
    return OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        issuer=provider.issuer,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": provider.scopes, "code_challenge_method": "S256", "default_timeout": _TIMEOUT_SECONDS},
    )


@contextmanager
def _talking() -> Iterator[None]:
    try:
        yield
    except MismatchingStateError as error:
        raise SignOnError("That sign-in was already used, or was begun in another browser. Start again.") from error
    except AuthlibBaseError as error:
        # Anyone can put words into the address that a browser comes back to, so only a code is repeated.
        code = error.error if error.error and error.error.isidentifier() else "unknown"
        logger.warning("single_sign_on.refused", extra={"fields": {"code": code[:40]}})
        raise SignOnError(f"Single sign-on did not succeed. The reason given is {code[:40]}.") from error
    except RequestException as error:
        logger.exception("single_sign_on.failed")
        raise ProviderAwayError("The provider did not answer as it should. Try again shortly.") from error
