"""What every route shares: how a body is parsed, and how a refusal is answered."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI, Router, Schema
from ninja.errors import AuthenticationError, HttpError, Throttled, ValidationError
from ninja.parser import Parser

from guards import BadInputError, parse_json
from harborconsole.api.idempotency import DESCRIBED
from harborconsole.core.errors import RefusedError, TooLargeError
from harborconsole.core.text import require_storable


class Problem(Schema):
    detail: str


Route = Callable[[Callable[..., Any]], Callable[..., Any]]
REFUSALS = frozenset({400, 401, 403, 404, 409, 413, 422, 429, 503})


def get(router: Router, path: str, answer: Any, **options: Any) -> Route:
    return router.get(path, response={200: answer, REFUSALS: Problem}, **options)


def post(router: Router, path: str, answer: Any, **options: Any) -> Route:
    return router.post(path, response={200: answer, REFUSALS: Problem}, openapi_extra=DESCRIBED, **options)


class StrictJson(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        body = parse_json(request.body)
        if not isinstance(body, dict):
            raise BadInputError("must be a JSON object")
        require_storable(body)
        return body


def _problem(status: int, detail: str, **headers: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)


def _answer(_request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case RefusedError():
            return _problem(error.status, str(error), **error.headers)
        case ValidationError():
            return _problem(
                422,
                "; ".join(
                    f"{_field(one['loc'])}: {one['msg'].removeprefix('Value error, ')}" for one in error.errors[:10]
                ),
            )
        case RequestDataTooBig():
            return _answer(
                _request, TooLargeError("body", f"Larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB.")
            )
        case AuthenticationError():
            return _problem(
                401,
                "Authorization: Send `Bearer KEY` with a key that has not expired or been revoked.",
                **{"WWW-Authenticate": "Bearer"},
            )
        case Throttled():
            return _problem(429, "Authorization: This key is over its rate limit.", **{"Retry-After": str(error.wait)})
        case HttpError() if error.__cause__:  # django-ninja wraps whatever the parser raised.
            return _answer(_request, error.__cause__)
        case PermissionDenied() | Http404():
            return _problem(404 if isinstance(error, Http404) else 403, str(error))
    return _problem(400, f"body: {error}")


def _field(location: tuple[Any, ...]) -> str:
    return ".".join(str(part) for part in location if part not in ("body", "query", "path", "form")) or "body"


def answer_refusals(api: NinjaAPI) -> None:
    expected = (
        RefusedError,
        BadInputError,
        ValidationError,
        HttpError,
        PermissionDenied,
        Http404,
        SuspiciousOperation,
        MultiPartParserError,
    )
    for kind in (*expected, AuthenticationError, Throttled):
        api.add_exception_handler(kind, _answer)
