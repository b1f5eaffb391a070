"""Where a request came from, for the lockout.

uvicorn has already put the client in place of a trusted proxy. gunicorn leaves that to the application.
"""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """The nearest hop that is not a proxy of ours. A client may write what it likes before that one."""
    # A Unix socket has no address, and only this machine can reach it.
    nearest = _parsed(request.META.get("REMOTE_ADDR") or "127.0.0.1")
    for hop in reversed(request.headers.get("X-Forwarded-For", "").split(",")):
        if nearest is None or not _is_our_proxy(nearest) or (named := _parsed(hop)) is None:
            break
        nearest = named
    return str(nearest) if nearest else None


def _parsed(written: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(written.strip())
    except ValueError:
        return None


def _is_our_proxy(address: IPv4Address | IPv6Address) -> bool:
    return any(proxy == "*" or _holds(proxy, address) for proxy in settings.TRUSTED_PROXIES)


def _holds(network: str, address: IPv4Address | IPv6Address) -> bool:
    try:
        return address in ip_network(network.strip())
    except ValueError:  # uvicorn allows a socket's path in the same list.
        return False
