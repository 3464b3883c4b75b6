"""A conversation as a model sees it: its messages, stored as they are made and read back as a bounded window."""

import asyncio
from typing import Any

from travel_agent.advisor.redaction import Redactor
from travel_agent.common.texts import RefusalError
from travel_agent.llm.completion import ToolCall, build_message
from travel_agent.task.turn import Turn

ChatMessage = dict[str, Any]
KIND = "message"
NOTE = "note"  # A role of our own. Such a message is sent as the end of the one before it.
ERROR = "Error: "
# Stands in for a result that never came, since strict servers refuse a call without one.
INTERRUPTED = "Interrupted by the user before any result came. This is not a fact."
_WINDOW_MESSAGES = 200
_STORE_AFTER_SECONDS = 0.1
_STANDARD_FIELDS = ("role", "content", "tool_call_id")


class Trajectory:
    """One turn's part. Turns that overlap are stored interleaved, and read back each in one piece."""

    def __init__(self, turn: Turn, conversation_id: int) -> None:
        self._turn = turn
        self._conversation_id = conversation_id
        self._model = turn.services.model
        self._stored = 0
        self._storing: asyncio.TimerHandle | None = None
        self._own_marks: list[str] = []
        self.messages: list[ChatMessage] = []

    def add_user(self, text: str) -> None:
        """Stored with whatever follows it; the chat has already stored the text for the user to see."""
        self.messages += [*_placeholders(self.messages), {"role": "user", "content": text}]

    def add(self, message: ChatMessage) -> None:
        """Stored in a moment, so that a quick turn writes its steps and its answer in one transaction."""
        self.messages.append(message)
        self._storing = self._storing or asyncio.get_running_loop().call_later(_STORE_AFTER_SECONDS, self._store)

    def assistant_message(self, text: str, calls: tuple[ToolCall, ...] = ()) -> ChatMessage:
        return (
            self._model.assistant_message(text, calls)
            if self._model
            else build_message(text or ("" if calls else "…"), calls)
        )

    def add_result(self, call: ToolCall, observation: str) -> None:
        self.add({"role": "tool", "tool_call_id": call.id, "content": observation})

    def add_note(self, text: str) -> None:
        """It is kept, so that the next request begins as this one did."""
        if all(one["content"] != text for one in self.messages[-1:]):
            self.add({"role": NOTE, "content": text})

    def close(self, last: ChatMessage) -> None:
        """The caller stores what is left."""
        if self._storing:
            self._storing.cancel()
        self.messages += [*_placeholders(self.messages), last]

    def withhold_earlier_turns(self) -> None:
        """The user has asked for privacy, whether or not there was a stored fact to mark."""
        self._own_marks = [self._turn.trace_id]

    def take_unstored(self) -> list[tuple[str, dict[str, Any]]]:
        """Already redacted, so that deleting a private fact does not bring back the words it was said in."""
        fresh, self._stored = self.messages[self._stored :], len(self.messages)
        redact = self._redactor()
        about = {"turn": self._turn.trace_id, "model": self._model_name, "private": redact.marks + self._own_marks}
        return [(KIND, {**about, "message": {**one, "content": redact(one["content"])}}) for one in fresh]

    def earlier_turns(self) -> dict[str, list[ChatMessage]]:
        """Whole turns only, oldest first. One still running, or cut by a crash, is closed with placeholders.

        A turn from before a fact became private is left out: it may hold that fact in any words.
        """
        turns: dict[str, list[ChatMessage]] = {}
        marks: set[str] = set()
        withheld = {self._turn.trace_id}
        conversations = self._turn.traveller.conversations
        for event in conversations.events(self._conversation_id, kinds=[KIND], limit=_WINDOW_MESSAGES):
            payload, message = event.payload, event.payload["message"]
            if not marks.issuperset(payload.get("private", ())):
                marks.update(payload["private"])
                withheld.update(turns)
            is_ours = payload["model"] == self._model_name
            turns.setdefault(payload["turn"], []).append(message if is_ours else without_extras(message))
        if not marks.issuperset(self._redactor().marks + self._own_marks):
            return {}
        whole = {key: one for key, one in turns.items() if key not in withheld and one[0]["role"] == "user"}
        for messages in whole.values():
            messages += _placeholders(messages)
            if messages[-1]["role"] != "assistant":
                messages.append(self.assistant_message(""))
        return whole

    def _store(self) -> None:
        stored, self._storing = self._stored, None
        try:
            self._turn.traveller.conversations.append(self._conversation_id, self.take_unstored(), at=self._turn.now)
        except RefusalError:
            self._stored = stored  # Tried again with the answer, which tells the user if that fails too.

    def _redactor(self) -> Redactor:
        return Redactor(self._turn.secrets)

    @property
    def _model_name(self) -> str:
        return self._model.model if self._model else ""


def without_extras(message: ChatMessage) -> ChatMessage:
    """One provider's reasoning fields and signatures mean nothing to another."""
    plain = {field: message[field] for field in _STANDARD_FIELDS if field in message}
    calls = [{field: call[field] for field in ("id", "type", "function")} for call in message.get("tool_calls", ())]
    return {**plain, "tool_calls": calls} if calls else plain


def _placeholders(messages: list[ChatMessage]) -> list[ChatMessage]:
    last = max((index for index, message in enumerate(messages) if message["role"] == "assistant"), default=0)
    answered = {message.get("tool_call_id") for message in messages[last:]}
    waiting = [call["id"] for message in messages[last : last + 1] for call in message.get("tool_calls", ())]
    return [{"role": "tool", "tool_call_id": id_, "content": INTERRUPTED} for id_ in waiting if id_ not in answered]
