"""A scripted model on loopback, which speaks Chat Completions and Responses."""

import asyncio
import itertools
import socket
import threading
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass, field

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

_ids = itertools.count(1)


@dataclass
class Says:
    """One answer. `calls` maps each tool to its arguments, as JSON text."""

    text: str | None = None
    calls: dict = field(default_factory=dict)
    reasoning: str = ""
    other_choices: tuple = ()
    seconds: float = 0

    def chat(self):
        def choice(index, text):
            message = {"role": "assistant", "content": text, "reasoning_content": self.reasoning or None}
            if self.calls:
                message["tool_calls"] = [
                    {"id": f"call_{next(_ids)}", "type": "function", "function": {"name": name, "arguments": given}}
                    for name, given in self.calls.items()
                ]
            tokens = [{"token": word, "logprob": -0.1, "top_logprobs": []} for word in (text or "").split()]
            ending = "tool_calls" if self.calls else "stop"
            return {"index": index, "message": message, "logprobs": {"content": tokens}, "finish_reason": ending}

        return {
            "id": f"chatcmpl-{next(_ids)}",
            "object": "chat.completion",
            "created": 1,
            "model": "scripted",
            "choices": [choice(*one) for one in enumerate((self.text, *self.other_choices))],
            "usage": {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10},
            "servers_own": {"raw": self.text},
        }

    def response(self):
        output = []
        if self.reasoning:
            summary = [{"type": "summary_text", "text": self.reasoning}]
            output.append({"type": "reasoning", "id": f"rs_{next(_ids)}", "summary": summary})
        if self.text:
            tokens = [{"token": self.text, "logprob": -0.1, "bytes": [], "top_logprobs": []}]
            part = {"type": "output_text", "text": self.text, "annotations": [], "logprobs": tokens}
            message = {"type": "message", "role": "assistant", "status": "completed", "content": [part]}
            output.append(message | {"id": f"msg_{next(_ids)}"})
        for name, given in self.calls.items():
            call = {"type": "function_call", "name": name, "arguments": given, "status": "completed"}
            output.append(call | {"id": f"fc_{next(_ids)}", "call_id": f"call_{next(_ids)}"})
        details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
        return {
            "id": f"resp_{next(_ids)}",
            "object": "response",
            "created_at": 1,
            "model": "scripted",
            "status": "completed",
            "output": output,
            "output_text": self.text,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": {"input_tokens": 7, "output_tokens": 3, "total_tokens": 10, **details},
        }


class Model:
    """It gives its script's answers in turn, and then the last one again and again."""

    def __init__(self, url):
        self.url, self.requests, self.headers, self._script = url, [], None, deque([Says("Hello.")])

    def will(self, *answers):
        self._script = deque(Says(one) if isinstance(one, str) else one for one in answers)
        self.requests.clear()

    async def answer(self, request):
        self.headers = request.headers
        if request.method == "GET":
            return JSONResponse({"object": "list", "data": [{"id": "scripted", "object": "model"}]})
        self.requests.append(await request.json())
        given = self._script.popleft() if len(self._script) > 1 else self._script[0]
        if isinstance(given, Response):
            return given
        await asyncio.sleep(given.seconds)
        return JSONResponse(given.response() if request.url.path.endswith("responses") else given.chat())


@contextmanager
def scripted_model():
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        model = Model(f"http://127.0.0.1:{listener.getsockname()[1]}/v1")
        application = Starlette(routes=[Route("/v1/{path:path}", model.answer, methods=["GET", "POST"])])
        server = uvicorn.Server(uvicorn.Config(application, log_config=None, access_log=False, lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield model
        finally:
            server.should_exit = server.force_exit = True
            thread.join()
