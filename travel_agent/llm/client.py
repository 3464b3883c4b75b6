"""Asking any OpenAI-compatible server."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from travel_agent.common.network import may_reach
from travel_agent.common.texts import RefusalError
from travel_agent.llm.completion import Completion, Draft, ToolCall, build_message
from travel_agent.llm.errors import ModelError, ServerError, ToolsRefusedError
from travel_agent.llm.side_process import SideConnection, open_side_connection
from travel_agent.settings.cleaning import clean_address, clean_key
from travel_agent.settings.providers import LOCAL_LIMITS, default_limits, find_provider, model_address
from travel_agent.settings.values import Settings

if TYPE_CHECKING:
    from travel_agent.llm.connection import Connection

__all__ = ["Completion", "ModelClient", "ModelError", "ToolCall", "ToolsRefusedError"]

MAX_REPLY_CHARACTERS = 200_000
# What Gemini takes in place of a signature, on a call that it did not make itself.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
# Not empty, which some servers read as missing.
_NO_REASONING = " "


class ModelClient:
    """For one event loop, in which calls may overlap. Making one imports and sends nothing.

    With `side_process`, the SDK runs in a process that comes and goes, and in this one only if that cannot start.
    """

    def __init__(self, settings: Settings, api_key: str, *, side_process: bool = False) -> None:
        self._address = model_address(settings)
        self._api_key = api_key.strip()
        self._offline = settings.offline
        self._provider = find_provider(self._address)
        limits = default_limits(self._address)
        self.model = settings.model
        self.timeout = settings.timeout_seconds or limits.timeout_seconds
        self.prompt_tokens = settings.prompt_tokens or limits.prompt_tokens
        self.is_local = limits is LOCAL_LIMITS  # And so taken to be small.
        self.uses_tools = True
        self._wants_reasoning = self._provider.wants_reasoning
        self._tool_options: dict[str, str] = {}
        self._side_process = side_process
        self._connection: Connection | SideConnection | None = None
        self._connecting = asyncio.Lock()
        self._waking: asyncio.Task[None] | None = None

    def expect_call(self) -> None:
        """Starts the side process, or keeps it from ending. It does not wait, and sends nothing."""
        if self._side_process and (self._waking is None or self._waking.done()):
            self._waking = asyncio.create_task(self.warm_up())

    async def warm_up(self) -> None:
        """Loads the SDK ahead of the first call, which is also the one to report bad settings."""
        try:
            await self._connect()
        except ModelError:
            return

    async def complete(
        self,
        messages: Sequence[Mapping[str, Any]],
        *,
        tools: Sequence[Mapping[str, Any]] | None = None,
        on_text: Callable[[str], object] | None = None,
    ) -> Completion:
        """A reply with text or calls, or else a `ModelError`. `on_text` gets all visible text so far."""
        connection = await self._connect()
        tools = tools if self.uses_tools else None
        try:
            async with asyncio.timeout(self.timeout):
                while True:
                    try:
                        return await self._ask(connection, self._request(messages, tools), on_text)
                    except ServerError as error:
                        if not self._adapt(error, with_tools=bool(tools)):
                            raise self._explain(error, with_tools=bool(tools)) from None
        except TimeoutError:
            raise ModelError("model.timeout", seconds=f"{self.timeout:g}") from None

    def assistant_message(self, text: str, calls: Iterable[ToolCall] = ()) -> dict[str, Any]:
        """A message that the model did not write in this turn, in a shape that its server accepts."""
        calls = tuple(calls)
        message = build_message(text if calls or text.strip() else "…", calls)
        if self._wants_reasoning:
            message["reasoning_content"] = _NO_REASONING
        if calls and self._provider.signs_calls:
            message["tool_calls"][0]["extra_content"] = _UNSIGNED
        return message

    async def close(self) -> None:
        if self._waking and self._waking.cancel():
            await asyncio.wait([self._waking])
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.close()

    async def _connect(self) -> "Connection | SideConnection":
        async with self._connecting:
            if isinstance(self._connection, SideConnection):
                self._connection.put_off_ending()
                if self._connection.has_ended:
                    self._connection = None
            if self._connection is None and self._side_process:
                self._connection = await open_side_connection(*self._checked_access())
                self._side_process = self._connection is not None
            if self._connection is None:
                self._connection = await asyncio.to_thread(_open, *self._checked_access())
            return self._connection

    def _checked_access(self) -> tuple[str, str]:
        try:
            address, api_key = clean_address(self._address), clean_key(self._api_key)
        except RefusalError as error:
            raise ModelError("model.bad_settings", cause=error.message) from None
        if not may_reach(address, offline=self._offline):
            raise ModelError("model.offline")
        if self._provider.needs_key and not api_key:
            raise ModelError("model.no_key", address=address)
        self._api_key = api_key
        return address, api_key

    def _request(
        self, messages: Sequence[Mapping[str, Any]], tools: Sequence[Mapping[str, Any]] | None
    ) -> dict[str, Any]:
        filler = {"reasoning_content": _NO_REASONING} if self._wants_reasoning else {}
        sent = [{**filler, **message} if message["role"] == "assistant" else message for message in messages]
        return {"model": self.model, "messages": sent, **({"tools": tools, **self._tool_options} if tools else {})}

    async def _ask(
        self,
        connection: "Connection | SideConnection",
        request: dict[str, Any],
        on_text: Callable[[str], object] | None,
    ) -> Completion:
        draft, shown = Draft(), ""

        def show(text: str) -> None:
            nonlocal shown
            if on_text is not None and text != shown:
                on_text(shown := text)

        def take(choice: dict[str, Any]) -> None:
            has_content = draft.add(choice)
            if draft.size > MAX_REPLY_CHARACTERS:
                raise ModelError("model.too_long")
            if has_content and on_text is not None:
                show(draft.visible_text())

        ended = await connection.stream(request, take)
        if draft.refused or draft.finish_reason in ("content_filter", "sensitive"):
            raise ModelError("model.declined")
        if draft.finish_reason == "error" or not (ended or draft.finish_reason):
            raise ModelError("model.cut_off")
        completion = draft.finish()
        show(completion.text)
        if not completion.text and not completion.calls:
            raise ModelError("model.out_of_room" if completion.truncated else "model.empty")
        return completion

    def _adapt(self, error: ServerError, *, with_tools: bool) -> bool:
        """Meets a demand that the server names, each at most once. True when asking again is worth it."""
        if error.status != 400:
            return False
        if with_tools and "reasoning_effort" in error.words and not self._tool_options:
            self._tool_options = {"reasoning_effort": "none"}
            return True
        if "reasoning_content" in error.words and not self._wants_reasoning:
            self._wants_reasoning = True
            return True
        return False

    def _explain(self, error: ServerError, *, with_tools: bool) -> ModelError:
        if with_tools and error.refuses_tools():
            self.uses_tools = False
            return ToolsRefusedError("model.no_tools")
        return error.explain(model=self.model, api_key=self._api_key)


def _open(address: str, api_key: str) -> "Connection":
    from travel_agent.llm.connection import Connection

    return Connection(address, api_key)
