"""Real clients against the running console. Each runs a tool, meets a block, and changes only its URL and key."""

import asyncio
import json
from datetime import UTC, datetime
from uuid import uuid4

import agents
import httpx
import httpx2
import openai
import pydantic_ai
import pytest
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from pydantic import BaseModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider

from harborconsole.conversations.tools import TOOLS
from tests.support.api import ACCOUNT, OTHER_ACCOUNT
from tests.support.model import Says
from tests.support.receipts import decided
from tests.support.site import Site

ASKED, BAD, GOOD = "Is CLM-24-0913 covered?", "CLM-24-0913 is covered in full.", "CLM-24-0913 is covered."
LOOK_UP = Says(BAD, {"get_claim_status": '{"claim_number": "CLM-24-0913"}'}, reasoning="Look it up")


@pytest.fixture(scope="module", params=["start_web", "start_gunicorn"])
def console(request, tmp_path_factory, demo_backup, model):
    with Site(tmp_path_factory.mktemp("gateway") / "data", HARBOR_MODEL_URL=model.url) as site:
        site.manage("restore", demo_backup)
        site.key = site.manage("add_key", "Assistant", "--scopes", "conversations", "reviews").stdout.strip()
        getattr(site, request.param)(workers=1)
        yield site


def get_claim_status(claim_number: str) -> dict:
    """A claim's stage and decision."""
    return json.loads(decided(observed_at=datetime.now(UTC).isoformat()))


def openai_chat(connection, stream):
    client, messages = openai.OpenAI(**connection), [{"role": "user", "content": ASKED}]
    while True:
        if stream:
            with client.chat.completions.stream(model="m", messages=messages) as events:
                message = events.get_final_completion().choices[0].message
        else:
            message = client.chat.completions.create(model="m", messages=messages).choices[0].message
        if not message.tool_calls:
            return message.content
        (call,) = message.tool_calls
        result = get_claim_status(**json.loads(call.function.arguments))
        messages += [message, {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)}]


def openai_responses(connection, stream):
    client, items = openai.OpenAI(**connection), [{"role": "user", "content": ASKED}]
    while True:
        if stream:
            with client.responses.stream(model="m", input=items) as events:
                response = events.get_final_response()
        else:
            response = client.responses.create(model="m", input=items)
        if (call := response.output[-1]).type != "function_call":
            return response.output_text
        result = json.dumps(get_claim_status(**json.loads(call.arguments)))
        items += [*response.output, {"type": "function_call_output", "call_id": call.call_id, "output": result}]


def agents_sdk(connection, stream):
    async def run():
        model = agents.OpenAIResponsesModel("m", openai.AsyncOpenAI(**connection))
        agent = agents.Agent("Assistant", model=model, tools=[agents.function_tool(get_claim_status)])
        untraced = agents.RunConfig(tracing_disabled=True)
        if not stream:
            return (await agents.Runner.run(agent, ASKED, run_config=untraced)).final_output
        events = agents.Runner.run_streamed(agent, ASKED, run_config=untraced).stream_events()
        raw = [event.data async for event in events if event.type == "raw_response_event"]
        return "".join(event.delta for event in raw if event.type == "response.output_text.delta")

    return asyncio.run(run())


def langchain(connection, stream):
    agent = create_agent(ChatOpenAI(model="m", streaming=stream, **connection), [get_claim_status])
    return agent.invoke({"messages": [{"role": "user", "content": ASKED}]})["messages"][-1].text


def pydantic_agent(connection, stream, kind=OpenAIChatModel, **options):
    async def run():
        agent = pydantic_ai.Agent(kind("m", provider=OpenAIProvider(**connection)), tools=[get_claim_status], **options)
        if not stream:
            return (await agent.run(ASKED)).output
        async with agent.run_stream(ASKED) as result:
            return await result.get_output()

    return asyncio.run(run())


def connection_to(console):
    return {"base_url": f"{console.url}/v1", "api_key": console.key}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("run", [openai_chat, openai_responses, agents_sdk, langchain, pydantic_agent])
def test_a_client_runs_a_tool_meets_a_block_and_gets_the_mended_reply(console, model, run, stream):
    model.will(LOOK_UP, BAD, GOOD)

    assert run(connection_to(console), stream) == GOOD
    assert ["in full" in json.dumps(request) for request in model.requests] == [False, False, True]


def test_every_client_made_one_conversation(console, model):
    counts = "Conversation.objects.count(), Entry.objects.count()"
    before = list(map(int, console.ask(counts).split()))
    for run in (openai_chat, openai_responses, agents_sdk, langchain, pydantic_agent):
        model.will(LOOK_UP, BAD, GOOD)
        run(connection_to(console), False)

    assert list(map(int, console.ask(counts).split())) == [before[0] + 5, before[1] + 10]


class Reply(BaseModel):
    text: str
    urgent: bool


@pytest.mark.parametrize("kind", [OpenAIChatModel, OpenAIResponsesModel])
def test_pydantic_ai_gets_the_fallback_as_its_output_type(console, model, kind):
    model.will(LOOK_UP, Says(calls={"final_result": json.dumps({"text": BAD, "urgent": False})}))

    assert "HC-DEC-50412" in pydantic_agent(connection_to(console), False, kind, output_type=Reply).text


def over_mcp(console, act, **headers):
    async def run():
        given = {"Authorization": f"Bearer {console.key}"} | {f"X-Harbor-{name}": one for name, one in headers.items()}
        async with (
            httpx2.AsyncClient(headers=given, timeout=60) as http,
            Client(streamable_http_client(f"{console.url}/mcp", http_client=http)) as client,
        ):
            return await act(client)

    return asyncio.run(run())


def test_mcp_lists_the_tools_with_no_account_and_no_confirmation(console):
    tools = over_mcp(console, lambda client: client.list_tools(), Account=ACCOUNT).tools

    assert [tool.name for tool in tools] == list(TOOLS)
    assert not [
        name
        for tool in tools
        for name in (tool.name, *tool.input_schema["properties"])
        if "confirm" in name or "account" in name
    ]


def test_mcp_serves_the_hosts_account_whatever_the_model_sends(console):
    def look_up(client):
        return client.call_tool("get_claim_status", {"claim_number": "CLM-24-0913", "account": ACCOUNT})

    assert over_mcp(console, look_up, Account=ACCOUNT).structured_content["status"] == "answered"
    assert over_mcp(console, look_up, Account=OTHER_ACCOUNT).structured_content["reason"] == "wrong_policy_subject"
    refused = httpx.post(f"{console.url}/mcp", json={}, headers={"Authorization": f"Bearer {console.key}"})
    assert (refused.status_code, refused.json()["error"]["param"]) == (400, "X-Harbor-Account")
    assert httpx.post(f"{console.url}/mcp", json={}, headers={"X-Harbor-Account": ACCOUNT}).status_code == 401


@pytest.mark.parametrize(("name", "cause"), [("get_claim_status", "claim_number"), ("confirm", "There is no tool")])
def test_a_malformed_mcp_call_is_told_its_fault(console, name, cause):
    result = over_mcp(console, lambda client: client.call_tool(name, {}), Account=ACCOUNT)

    assert (result.is_error, cause in result.content[0].text) == (True, True)


def test_a_receipt_that_came_by_mcp_and_then_by_the_gateway_is_stored_once(console, model):
    name = uuid4().hex
    client = openai.OpenAI(**connection_to(console), default_headers={"X-Harbor-Conversation": name})
    model.will(Says(calls=LOOK_UP.calls), GOOD)
    messages = [{"role": "user", "content": ASKED}]
    messages.append(client.chat.completions.create(model="m", messages=messages).choices[0].message)
    arguments = {"claim_number": "CLM-24-0913"}
    result = over_mcp(
        console, lambda mcp: mcp.call_tool("get_claim_status", arguments), Account=ACCOUNT, Conversation=name
    )
    messages.append({"role": "tool", "tool_call_id": messages[1].tool_calls[0].id, "content": result.content[0].text})

    assert client.chat.completions.create(model="m", messages=messages).choices[0].message.content == GOOD
    assert console.ask(f"Entry.objects.filter(conversation__name='{name}', is_result=True).count()") == "1"
