"""A message's content blocks: OpenAI's, Anthropic's, Bedrock's, LangChain's and the Vercel AI SDK's.

Frameworks hand on their provider's blocks inside messages of their own, so one reader takes them all.
"""

from collections.abc import Iterator
from typing import Any

from guards.transcripts.events import Block, Called, Returned, Unread, objects, text_of, unknown

_TEXT = ("text", "input_text", "output_text")
_AUDIO = ("audio", "input_audio", "output_audio")
# Reasoning, attachments, sources, and the tools that a provider runs itself.
_WORDLESS = frozenset(
    """thinking redacted_thinking reasoning redacted-reasoning reasoning_content reasoningContent
    image image_url input_image video file input_file document container_upload cachePoint step-start
    search_result searchResult source source-url source-document
    server_tool_use server_tool_call server_tool_call_chunk server_tool_result tool_call_chunk invalid_tool_call
    input_json_delta tool-approval-request tool-approval-response toolAddition toolRemoval""".split()
)
_VERCEL_RESULTS = ("text", "json", "content")


def read_blocks(content: Any) -> Iterator[Block]:
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str | None):
            yield block
        else:
            (block,) = objects([block], "content")
            yield from _typed(block) if "type" in block else _bedrock(block)


def call_of(call_id: Any, name: Any, arguments: Any) -> Called:
    return Called(text_of(call_id, "a call's id"), text_of(name, "a call's name"), arguments)


def result_of(call_id: Any, result: Any, name: Any = None) -> Returned:
    return Returned(result, text_of(call_id, "a call's id"), text_of(name, "a tool's name"))


def transcript_of(audio: dict[str, Any]) -> Block:
    return text_of(audio.get("transcript"), "transcript") or Unread("audio with no transcript")


def is_hosted_tool(kind: str) -> bool:
    return kind.endswith(("_call", "_call_output", "_tool_result"))


def _typed(block: dict[str, Any]) -> Iterator[Block]:
    match kind := text_of(block["type"], "type"):
        case _ if kind in _TEXT and "text" in block:
            yield text_of(block["text"], "text")
        case "refusal":
            yield text_of(block.get("refusal"), "refusal")
        case _ if kind in _AUDIO:
            yield transcript_of(block)
        case "tool_use" | "mcp_tool_use" | "tool_call":
            yield call_of(block.get("id"), block.get("name"), block.get("input", block.get("args")))
        case "tool_result" | "mcp_tool_result":
            yield None if block.get("is_error") else result_of(block.get("tool_use_id"), block.get("content"))
        case _ if kind in _WORDLESS or is_hosted_tool(kind):
            pass
        case _ if kind.startswith("tool-") or kind == "dynamic-tool":
            yield from _vercel_tool(kind, block)
        case _:
            yield unknown("block", kind)


def _vercel_tool(kind: str, block: dict[str, Any]) -> Iterator[Block]:
    """A model's message has a block for a call and one for its result. An interface's has one for both."""
    (part,) = objects([block.get("toolInvocation", block)], "toolInvocation")
    call_id, name = part.get("toolCallId"), part.get("toolName") or kind.removeprefix("tool-")
    if kind != "tool-result":
        yield call_of(call_id, name, part.get("input", part.get("args")))
    match part:
        case {"state": "output-available", "output": result}:
            yield result_of(call_id, result, name)
        case {"output": {"type": form, "value": result}} if kind == "tool-result" and form in _VERCEL_RESULTS:
            yield result_of(call_id, result, name)
        case {"result": result} if not part.get("isError"):
            yield result_of(call_id, result, name)


def _bedrock(block: dict[str, Any]) -> Iterator[Block]:
    """Converse names a block by its one key."""
    match block:
        case {"text": text} | {"guardContent": {"text": {"text": text}}}:
            yield text_of(text, "text")
        case {"citationsContent": {"content": content}}:
            yield from read_blocks(content)
        case {"toolUse": dict() as call}:
            yield call_of(call.get("toolUseId"), call.get("name"), call.get("input"))
        case {"toolResult": {"status": "error"}}:
            pass
        case {"toolResult": dict() as result}:
            parts = objects(result.get("content"), "toolResult.content")
            yield from (result_of(result.get("toolUseId"), part.get("json", part.get("text"))) for part in parts)
        case _ if not block.keys() <= _WORDLESS:
            yield unknown("block", ", ".join(block))
