"""Asking any OpenAI-compatible server."""

import asyncio
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from travel_agent.common.network import may_reach
from travel_agent.common.texts import RefusalError
from travel_agent.llm.completion import Completion, Draft, ToolCall, build_message
from travel_agent.llm.errors import ModelError, ServerError, ToolsRefusedError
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
_LISTING_SECONDS = 15.0
# A list of models says nothing of what each is for, so that is told from the name.
_NOT_FOR_CHAT = re.compile(
    r"embed|whisper|tts|dall-e|image|audio|speech|transcri|realtime|moderation|rerank|minilm|\bbge\b|sora|davinci|babbage",
    re.IGNORECASE,
)


class ModelClient:
    """For one event loop, in which calls may overlap. Making one imports and sends nothing."""

    def __init__(self, settings: Settings, api_key: str) -> None:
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
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()
        self._waking: asyncio.Task[None] | None = None

    def warm_up(self) -> "asyncio.Task[None]":
        """Loads the SDK in a thread, ahead of the first call, which is also the one to report bad settings."""

        async def load() -> None:
            with suppress(ModelError):
                await self._connect()

        self._waking = self._waking or asyncio.create_task(load())
        return self._waking

    async def list_models(self, seconds: float = _LISTING_SECONDS) -> list[str]:
        """The server's, those that can chat first."""
        connection = await self._connect()
        try:
            async with asyncio.timeout(seconds):
                names = await connection.list_models()
        except TimeoutError:
            raise ModelError("model.unreachable", address=self._address) from None
        except ServerError as error:
            explained = error.explain(model=self.model, api_key=self._api_key)
            raise (ModelError("model.no_list") if error.status == 404 else explained) from None
        return sorted(dict.fromkeys(names), key=lambda name: (not can_chat(name), name.casefold()))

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

    async def _connect(self) -> "Connection":
        async with self._connecting:
            self._connection = self._connection or await asyncio.to_thread(_open, *self._checked_access())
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
        connection: "Connection",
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


def can_chat(name: str) -> bool:
    return not _NOT_FOR_CHAT.search(name)


def _open(address: str, api_key: str) -> "Connection":
    from travel_agent.llm.connection import Connection

    return Connection(address, api_key)
