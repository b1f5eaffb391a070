"""The model server at HARBOR_MODEL_URL. Nothing in a request can change where it is, and no redirect is followed."""

import asyncio
import json
from collections.abc import Iterator
from functools import cache
from itertools import cycle

import httpx
from django.conf import settings

from guards import BadInputError, parse_json
from harborconsole.gateway.dialects import Json
from harborconsole.serving.problems import ProblemError, problem

_PASSED_ON = ("Retry-After", "Retry-After-Ms", "X-Should-Retry", "X-Request-Id")
_CLIENTS = 16


@cache
def _clients(_loop: asyncio.AbstractEventLoop) -> Iterator[httpx.AsyncClient]:
    """For each loop, since a connection belongs to the loop that opened it.

    Several take turns, because httpx looks through all of a client's connections at every step of every call.
    """
    limits, tls = httpx.Limits(max_connections=None, max_keepalive_connections=4), httpx.create_ssl_context()
    return cycle(httpx.AsyncClient(limits=limits, timeout=None, trust_env=False, verify=tls) for _ in range(_CLIENTS))  # noqa: S113


async def ask_model(path: str, body: Json | None = None, *, may_quote: bool = True) -> Json:
    """A server's error may quote the request, so its words are passed on only if that held nothing blocked."""
    if not settings.MODEL_URL:
        raise problem(503, "The gateway has no model server. Set HARBOR_MODEL_URL.")
    try:
        async with asyncio.timeout(settings.GATEWAY_TIMEOUT):
            response = await next(_clients(asyncio.get_running_loop())).request(
                "GET" if body is None else "POST",
                f"{settings.MODEL_URL.rstrip('/')}/{path}",
                content=None if body is None else json.dumps(body),
                headers={"Authorization": f"Bearer {settings.MODEL_KEY}", "Content-Type": "application/json"},
            )
    except TimeoutError as error:
        raise problem(504, f"The model did not answer within {settings.GATEWAY_TIMEOUT:g} seconds.") from error
    except httpx.HTTPError as error:
        raise problem(502, f"The model's server could not be reached ({type(error).__name__}).") from error
    answer = _object_in(response)
    if response.is_error:
        raise _passed_on(response, answer if may_quote else None)
    if answer is None or not response.is_success:
        raise problem(502, f"The model's server answered {response.status_code}, and not with a JSON object.")
    return answer


def _object_in(response: httpx.Response) -> Json | None:
    try:
        value = parse_json(response.content)
    except BadInputError:
        return None
    return value if isinstance(value, dict) else None


def _passed_on(response: httpx.Response, body: Json | None) -> ProblemError:
    headers = {name: response.headers[name] for name in _PASSED_ON if name in response.headers}
    if response.status_code == httpx.codes.UNAUTHORIZED:  # Its words may quote the key.
        return problem(401, "The model's server refused HARBOR_MODEL_KEY.", headers=headers)
    if body and isinstance(body.get("error"), dict):
        return ProblemError(response.status_code, body, headers)
    said = f": {json.dumps(body):.1000}" if body else "."
    return problem(response.status_code, f"The model's server answered {response.status_code}{said}", headers=headers)
