"""The settings of single sign-on. Half of them is a mistake, so the console then does not start."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

# Someone in the groups of several roles gets the first.
_ROLES = ("owner", "operator", "designer", "auditor")


@dataclass(frozen=True, slots=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    scopes: str
    groups_claim: str
    groups_by_role: tuple[tuple[str, tuple[str, ...]], ...]


def provider_from(environment: Mapping[str, str]) -> Provider | None:
    def setting(name: str, default: str = "") -> str:
        return environment.get(f"HARBOR_OIDC_{name}", "").strip() or default

    def groups_of(role: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, setting(f"{role.upper()}_GROUPS").split(","))))

    needed = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")
    if not any(map(setting, needed)):
        return None
    if missing := [f"HARBOR_OIDC_{name}" for name in needed if not setting(name)]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    if not any(map(groups_of, _ROLES)):
        raise ImproperlyConfigured("Single sign-on needs the groups of a role, such as HARBOR_OIDC_OPERATOR_GROUPS.")
    if not _is_private_line(setting("ISSUER")):
        raise ImproperlyConfigured("HARBOR_OIDC_ISSUER must start with https://, unless it is on this machine.")
    if "openid" not in (scopes := setting("SCOPES", "openid profile email")).split():
        raise ImproperlyConfigured("HARBOR_OIDC_SCOPES must include openid.")
    return Provider(
        issuer=setting("ISSUER"),
        client_id=setting("CLIENT_ID"),
        client_secret=setting("CLIENT_SECRET"),
        scopes=scopes,
        groups_claim=setting("GROUPS_CLAIM", "groups"),
        groups_by_role=tuple((role, groups_of(role)) for role in _ROLES),
    )


def _is_private_line(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1"))
