"""Parts that are installed only where they are wanted."""

from importlib.util import find_spec

from django.core.exceptions import ImproperlyConfigured


def require_extra(extra: str, *, module: str, setting: str) -> None:
    """Django imports a cache's or a file store's client only when a request needs it, and then that request fails."""
    if find_spec(module) is None:
        raise ImproperlyConfigured(f"{setting} needs a client that is not installed. Install harbor-console[{extra}].")
