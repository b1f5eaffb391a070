"""Errors, in the shape that OpenAI's clients read and with the `detail` that the console's API gives."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from harborconsole.core.errors import RefusedError
from harborconsole.operations.outages import OUTAGES, describe_outage

logger = logging.getLogger(__name__)


def json_response(body: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # As ASCII, since a model's text may hold half a character.
    return Response(json.dumps(body), status, headers, "application/json")


@dataclass(eq=False)
class ProblemError(Exception):
    status: int
    body: dict[str, Any]
    headers: Mapping[str, str] = field(default_factory=dict)

    def response(self) -> Response:
        return json_response(self.body, self.status, self.headers)


def problem(
    status: int, detail: str, *, param: str | None = None, headers: Mapping[str, str] | None = None
) -> ProblemError:
    kind = "server_error" if status >= 500 else "invalid_request_error"
    error = {"message": detail, "type": kind, "param": param, "code": None}
    return ProblemError(status, {"error": error, "detail": detail}, headers or {})


def problem_of(error: Exception) -> ProblemError:
    if isinstance(error, ProblemError):
        return error
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, headers=error.headers)
    if isinstance(error, RefusedError):
        return problem(
            400 if error.status == 422 else error.status, str(error), param=error.field, headers=error.headers
        )
    if isinstance(error, OUTAGES):
        return problem(503, describe_outage(error), headers={"Retry-After": "5"})
    logger.error("request.failed", exc_info=error)
    return problem(500, "The console failed, so nothing was sent.")
