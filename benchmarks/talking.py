"""Talks to the assistant in this process, offline and with no model."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks.labels import Json
from travel_agent.commands.vocabulary.steering import Confirm
from travel_agent.dialogue.report import report_turn
from travel_agent.dialogue.workspace import Assistant, Workspace
from travel_agent.replies.events import UserMessage
from travel_agent.settings.values import Keys, Settings
from travel_agent.trips.trip import Trip

DEFAULT_CLOCK = "2026-06-10T10:00:00+08:00"  # A Wednesday.


class Exchange(NamedTuple):
    """A message's output, and the output after a yes if its proposal was accepted."""

    first: Json
    accepted: Json | None = None

    @property
    def last(self) -> Json:
        return self.accepted or self.first


class Talk:
    """An output is the JSON of `chat --json`, plus `kept`: the plan and the reminders as they are stored.

    `plan` is null in a new conversation and `reminders` follows the clock's zone, so neither would show a real change.
    """

    def __init__(self, assistant: Assistant, conversation_id: int | None) -> None:
        self._assistant = assistant
        self.chat = assistant.open_chat(conversation_id)
        self._trip_id = self.chat.state.trip_id

    @property
    def trip(self) -> Trip | None:
        """The one last talked about, in any conversation."""
        return self._assistant.trips.get(self._trip_id) if self._trip_id else None

    def start_conversation(self) -> None:
        self.chat = self._assistant.open_chat()

    async def say(self, text: str, clock: str = DEFAULT_CLOCK) -> Json:
        return await self._send(UserMessage(text=text, now=datetime.fromisoformat(clock)))

    async def accept(self, asked: Json, clock: str = DEFAULT_CLOCK) -> Json:
        """Both turns as one output, since the turn that asked may have done part of the work."""
        yes = UserMessage(text="Yes", now=datetime.fromisoformat(clock), command=Confirm(choice=True).as_call())
        output = await self._send(yes)
        for field in ("remembered", "changes"):
            output[field] = asked[field] + output[field]
        for field in ("recommendations", "referent", "feedback", "reflection"):
            output[field] = output[field] or asked[field]
        return output

    async def _send(self, message: UserMessage) -> Json:
        loop = await self.chat.ask(message)
        assert loop.answer is not None
        output = report_turn(loop.turn, loop.answer)
        self._trip_id = output["trip_id"] or self._trip_id
        trip = self.trip
        reminders = [one.model_dump(mode="json") for one in self._assistant.reminders.pending()]
        return {**output, "kept": {"plan": trip.outline("en") if trip else None, "reminders": reminders}}


@asynccontextmanager
async def open_talk(folder: Path, conversation_id: int | None = None) -> AsyncIterator[Talk]:
    workspace = Workspace(folder, Settings(offline=True), Keys(), lang="en")
    try:
        yield Talk(workspace.assistant("default"), conversation_id)
    finally:
        await workspace.close()
