"""The routes that speak other people's protocols. They wait on other servers, so they run on an event loop."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from harborconsole.core.errors import RefusedError
from harborconsole.gateway import routes as gateway
from harborconsole.mcp_server import routes as mcp_server
from harborconsole.operations.outages import OUTAGES
from harborconsole.serving.problems import ProblemError, problem_of


async def _answer(_request: Request, error: Exception) -> Response:
    return problem_of(error).response()


application = Starlette(
    routes=[*gateway.routes, *mcp_server.routes],
    exception_handlers=dict.fromkeys((ProblemError, RefusedError, HTTPException, *OUTAGES, Exception), _answer),
)


def serves(path: str) -> bool:
    return path == "/mcp" or path.startswith("/v1/")
