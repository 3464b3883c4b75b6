"""A scripted OpenAI-compatible server that is as strict about a trajectory as the strictest real one.

model = FakeModel(serve, [calls(("get_weather", {"city": "Rome"})), text("Sunny", " all day.", delay=0.1)])
client = ModelClient(model.settings(), "")
...
assert not model.rejections
"""

import json
import threading
from dataclasses import dataclass
from itertools import count

from tests.support.loopback import Reply
from travel_agent.settings.values import Settings

FOREVER = 3600
_call_numbers = count(1)


@dataclass
class Stream:
    """Each part is a chunk (a dict), raw text for the wire, seconds to pause, or a `threading.Event` to wait for."""

    parts: list


def chunk(finish_reason=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return {"id": "chat-1", "object": "chat.completion.chunk", "created": 0, "model": "fake", "choices": [choice]}


def text(*pieces, delay=0.0, wait=0.0, finish_reason="stop"):
    """`wait` (seconds or an event) comes before the first piece and `delay` before each. A piece may be an event."""
    parts = [wait]
    for piece in pieces:
        parts += [delay, chunk(content=piece) if isinstance(piece, str) else piece]
    return Stream([*parts, chunk(finish_reason), "data: [DONE]\n\n"])


def calls(*named_arguments, content="", wait=0.0):
    """Native tool calls, each `(name, arguments)`. Arguments are a dict, or text that is sent as it is."""
    parts = [wait, chunk(role="assistant", content=content)]
    for index, (name, arguments) in enumerate(named_arguments):
        raw = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        opening = {"index": index, "id": f"call_{next(_call_numbers)}", "type": "function", "function": {"name": name}}
        parts.append(chunk(tool_calls=[opening]))
        for piece in raw[: len(raw) // 2], raw[len(raw) // 2 :]:
            parts.append(chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}]))
    return Stream([*parts, chunk("tool_calls"), "data: [DONE]\n\n"])


def stall(*pieces):
    """Sends the pieces, then nothing more."""
    return Stream([*(chunk(content=piece) for piece in pieces), FOREVER])


def error(status, message="Something went wrong"):
    return Reply({"error": {"message": message, "type": "error"}}, status=status)


def find_fault(messages):
    """Why a strict server would refuse these messages, or None."""
    waiting, seen = set(), set()
    for position, message in enumerate(messages):
        role = message.get("role")
        if role == "tool":
            if message.get("tool_call_id") not in waiting:
                return f"messages[{position}]: a tool message without its preceding call"
            waiting.remove(message["tool_call_id"])
        elif waiting:
            return f"messages[{position}]: a call is not followed by its result"
        if role not in ("system", "user", "assistant", "tool"):
            return f"messages[{position}]: unknown role"
        if role != "assistant" and not isinstance(message.get("content"), str):
            return f"messages[{position}]: content must be text"
        if role == "assistant" and not (message.get("tool_calls") or (message.get("content") or "").strip()):
            return f"messages[{position}]: an empty assistant message"
        for call in message.get("tool_calls", ()):
            if not call.get("id") or call["id"] in seen:
                return f"messages[{position}]: a missing or repeated tool_call_id"
            seen.add(call["id"])
            waiting.add(call["id"])
    return "messages[-1]: a call is not followed by its result" if waiting else None


class FakeModel:
    """`script` is a list of replies, served in order, or a function from the request's JSON to a reply.

    A reply is plain text, a `Stream`, a loopback `Reply`, or a function of the request's JSON that gives one.
    `requests` holds the JSON of every request; `rejections` says what was wrong with each faulty one,
    and notes a request past the end of the list. With `takes_tools=False` it refuses tools as Ollama does.
    """

    def __init__(self, serve, script, *, takes_tools=True):
        self.script = script if callable(script) else list(script)
        self.takes_tools = takes_tools
        self.requests = []
        self.rejections = []
        self.server = serve(self.respond)
        self.url = f"{self.server.url}/v1"

    def settings(self, **changes):
        return Settings(**{"base_url": self.url, "model": "fake", "offline": True, **changes})

    def environment(self):
        return {"OPENAI_BASE_URL": self.url, "TRAVEL_AGENT_MODEL": "fake"}

    def respond(self, request):
        if request.path != "/v1/chat/completions":
            return error(404, "Not found")
        body = request.json()
        self.requests.append(body)
        if fault := find_fault(body["messages"]):
            self.rejections.append(fault)
            return error(400, fault)
        if "tools" in body and not self.takes_tools:
            return error(400, "fake does not support tools")
        if not self.script:
            self.rejections.append("a request past the end of the script")
            return error(500, "The script has ended")
        reply = self.script if callable(self.script) else self.script.pop(0)
        reply = reply(body) if callable(reply) else reply
        reply = text(reply) if isinstance(reply, str) else reply
        return Reply(self._send(reply), content_type="text/event-stream") if isinstance(reply, Stream) else reply

    def _send(self, stream):
        for part in stream.parts:
            if isinstance(part, threading.Event):
                while not part.wait(0.01):
                    yield ""  # Lets the server end the reply when it closes.
            elif isinstance(part, int | float):
                self.server.pause(part)
            else:
                yield part if isinstance(part, str) else f"data: {json.dumps(part)}\n\n"
