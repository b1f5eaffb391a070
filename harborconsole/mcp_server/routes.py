"""`/mcp`. The host's headers name the account and the conversation, so no argument of a model's can."""

import json
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.utils import timezone
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from harborconsole.conversations import transcript
from harborconsole.conversations.tools import TOOLS, call_tool
from harborconsole.conversations.tools.base import Receipt
from harborconsole.core.errors import RefusedError
from harborconsole.core.text import require_storable
from harborconsole.records.models import Account
from harborconsole.serving.callers import ACCOUNT, caller_of
from harborconsole.serving.problems import problem_of
from harborconsole.serving.threads import Threads
from harborconsole.studio.versions import live_rules

_threads = Threads("mcp", 4)


async def _list_tools(_context: ServerRequestContext[Any], _page: Any) -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(name=name, description=tool.__doc__, input_schema=tool.model_json_schema())
            for name, tool in TOOLS.items()
        ]
    )


async def _call_tool(context: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
    conversation, account = context.lifespan_context
    try:
        receipt = await _threads.run(_run, call, conversation, account)
    except Exception as error:  # noqa: BLE001 - the SDK would give the model the exception's own words
        return types.CallToolResult(content=[types.TextContent(text=problem_of(error).body["detail"])], is_error=True)
    return types.CallToolResult(content=[types.TextContent(text=json.dumps(receipt))], structured_content=receipt)


def _run(call: types.CallToolRequestParams, conversation: str, account: Account) -> Receipt:
    require_storable(arguments := call.arguments or {})
    return call_tool(
        conversation=conversation,
        account=account,
        name=call.name,
        arguments=arguments,
        rules=live_rules(),
        now=timezone.now(),
    )


def _named_by_the_host(request: Request) -> tuple[str, Account]:
    caller = caller_of(request, now=timezone.now())
    if not caller.account:
        raise RefusedError(ACCOUNT, "The host must name the customer's account in this header.")
    return caller.conversation or f"mcp-{caller.account}-{timezone.localdate()}", transcript.account_named(
        caller.account
    )


class _Endpoint:
    """Stateless, with a server for each request, so that any process can answer any call."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        named = await _threads.run(_named_by_the_host, Request(scope))
        server = Server(
            "Harbor Console",
            lifespan=lambda _: nullcontext(named),
            on_list_tools=_list_tools,
            on_call_tool=_call_tool,
        )
        manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


routes = [Route("/mcp", _Endpoint())]
