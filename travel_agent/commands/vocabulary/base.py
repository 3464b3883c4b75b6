"""What a command is, and how far its reader can be trusted."""

import datetime as dt
import re
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import ConfigDict, Field

from travel_agent.common.record import Record

Name = Annotated[str, Field(min_length=1, max_length=120)]
Date = dt.date
Time = dt.time
Stage = Literal["clarifying", "searching", "awaiting_feedback", "planning", "done"]
Feedback = Literal["accepted", "rejected", "more", "sold_out"]
Reason = Literal["expensive", "far", "tiring", "crowded", "visited", "kind"]
# `sure`: a click, or rules that account for every word. `likely`: a hosted model, or high odds. `guess`: the rest.
Trust = Literal["sure", "likely", "guess"]


class Call(Record):
    """A command as it is stored."""

    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)


class Command(Record):
    """A model is offered it if `offered`, with its docstring and those of its fields that are described."""

    model_config = ConfigDict(str_strip_whitespace=True, extra="forbid")
    offered: ClassVar[bool] = True

    @classmethod
    def tool(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    def as_call(self) -> Call:
        return Call(tool=self.tool(), arguments=self.model_dump(mode="json", exclude_defaults=True))


class Query(Command):
    """Looks something up."""

    @property
    def purpose(self) -> tuple[object, ...]:
        """Of two in a turn with one purpose the later stands: there is one search, but any number of places."""
        return self.tool(), getattr(self, "place", None), getattr(self, "topic", None)


class Steer(Command):
    """Changes what the conversation is about, and may call for queries. Only the rules and clicks give these."""

    offered = False


class Write(Command):
    """Changes the trip, the memory or the reminders, and can be undone."""


@dataclass(frozen=True)
class Proposal:
    """Commands that stand or fall together, and the words that they were read from."""

    commands: tuple[Command, ...]
    trust: Trust = "sure"
    words: str = ""
    reader: Literal["click", "rules", "pasted", "learned", "model"] = "rules"
    others: tuple[tuple[Command, ...], ...] = ()  # The next best readings of those words.


def described(text: str, default: Any = ..., **limits: Any) -> Any:
    return Field(default, description=text, **limits)
