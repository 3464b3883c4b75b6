"""The `openai` SDK, set up to send nothing extra and read nothing endless. Importing this takes most of a second."""

import json
import platform
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
import openai

from travel_agent.common.network import is_loopback
from travel_agent.llm.errors import ModelError, ServerError

MAX_REPLY_BYTES = 64 * 2**20
_MAX_EVENT_BYTES = 2 * 2**20
_CONNECT_SECONDS = 8.0
# The SDK adds details of this computer and whatever OPENAI_* variables hold, which are not for other providers.
_SENT_HEADERS = {"host", "accept", "authorization", "connection", "content-length", "content-type", "user-agent"}


class _WatchedBody(httpx2.AsyncByteStream):
    """Stops an endless body, and keeps its latest part, as the SDK drops whatever is not an event."""

    def __init__(self, body: httpx2.AsyncByteStream) -> None:
        self._body = body
        self.since_event = bytearray()
        self.ending = b""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for piece in self._body:
            size += len(piece)
            self.since_event += piece
            self.ending = (self.ending + piece)[-64:]
            if size > MAX_REPLY_BYTES or len(self.since_event) > _MAX_EVENT_BYTES:
                raise ModelError("model.too_long")
            yield piece

    async def aclose(self) -> None:
        await self._body.aclose()


async def _trim_headers(request: httpx2.Request) -> None:
    for name in set(request.headers) - _SENT_HEADERS:
        del request.headers[name]
    request.headers["Accept-Encoding"] = "identity"


async def _watch_body(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _WatchedBody(response.stream)


class Connection:
    """Made in a worker thread, used in the event loop."""

    def __init__(self, address: str, api_key: str) -> None:
        self._address = address
        try:
            http = openai.DefaultAsyncHttpx2Client(
                trust_env=not is_loopback(address),
                follow_redirects=False,
                event_hooks={"request": [_trim_headers], "response": [_watch_body]},
            )
        except (ImportError, ValueError, OSError, httpx2.InvalidURL):
            raise ModelError("model.bad_proxy") from None
        api_key = api_key or "no-key"  # The SDK insists on one; local servers ignore it.
        self._sdk = openai.AsyncOpenAI(
            base_url=address,
            api_key=api_key,
            default_headers={"Authorization": f"Bearer {api_key}"},
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=http,
        )
        self._completions = self._sdk.chat.completions  # The first use imports more.
        platform.platform()  # The first request asks for it, and the first time starts a process.

    async def stream(self, request: dict[str, Any], on_choice: Callable[[dict[str, Any]], None]) -> bool:
        """True when the server marked the end."""
        with self._in_plain_words():
            async with await self._completions.create(**request, stream=True) as events:
                body: _WatchedBody = events.response.stream
                streamed = False
                async for event in events:
                    body.since_event.clear()
                    if isinstance(event, openai.BaseModel):
                        streamed |= _pass_choice(event.to_dict(warnings=False), on_choice)
        if streamed or b"[DONE]" in body.ending:
            return b"[DONE]" in body.ending
        _pass_whole_reply(bytes(body.since_event), on_choice)
        return True

    async def list_models(self) -> list[str]:
        with self._in_plain_words():
            listed = (await self._sdk.get("/models", cast_to=httpx2.Response)).json()
        rows = listed["data"] or [] if isinstance(listed, dict) and "data" in listed else listed
        if not isinstance(rows, list):
            raise ModelError("model.not_a_model")
        names = (row.get("id") for row in rows if isinstance(row, dict))
        return [name for name in names if isinstance(name, str) and name.isprintable() and 0 < len(name) <= 200]

    async def close(self) -> None:
        await self._sdk.close()

    @contextmanager
    def _in_plain_words(self) -> Iterator[None]:
        """The SDK's exceptions can hold the key, so none is chained."""
        try:
            yield
        except openai.APIStatusError as error:
            raise ServerError(error.status_code, error.body) from None
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, ModelError):
                raise error.__cause__ from None
            reached = isinstance(error.__cause__, httpx2.ReadError | httpx2.RemoteProtocolError)
            raise ModelError("model.cut_off" if reached else "model.unreachable", address=self._address) from None
        except openai.APIError as error:
            raise ServerError(200, error.body) from None
        except httpx2.HTTPError:
            raise ModelError("model.cut_off") from None
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            raise ModelError("model.not_a_model") from None


def _pass_choice(reply: dict[str, Any], on_choice: Callable[[dict[str, Any]], None]) -> bool:
    choices = reply.get("choices")
    if not (isinstance(choices, list) and choices and isinstance(choices[0], dict)):
        return False
    if choices[0].get("error"):
        raise ServerError(200, choices[0]["error"])
    on_choice(choices[0])
    return True


def _pass_whole_reply(body: bytes, on_choice: Callable[[dict[str, Any]], None]) -> None:
    """Some servers ignore `stream`, and some send an error or a web page with status 200."""
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        raise ModelError("model.not_a_model" if body.strip() else "model.empty") from None
    if not (isinstance(reply, dict) and _pass_choice(reply, on_choice)):
        error = ServerError(200, reply)
        raise error if error.words else ModelError("model.not_a_model")
