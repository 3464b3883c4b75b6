"""One turn's working papers: what was asked, what has been found, and what is to be said."""

import asyncio
import uuid
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any, TypeVar

from travel_agent.common.preferences import Preferences
from travel_agent.common.texts import Lang, Message, say
from travel_agent.memory.profile import Profile, Version
from travel_agent.places.place import Place
from travel_agent.replies.events import Card, Event, Feedback, Link, Reflection, Stage, StageReached, Step, StepTaken
from travel_agent.task.limits import default_day, effective_preferences
from travel_agent.task.services import Services, Traveller
from travel_agent.task.state import Call, Question, TaskState
from travel_agent.trips.trip import Trip
from travel_agent.weather.forecast import Forecast

Result = TypeVar("Result")
MAX_MODEL_CALLS = 8
_HOME_COUNTRIES = {
    "CNY": "CN",
    "HKD": "HK",
    "TWD": "TW",
    "JPY": "JP",
    "GBP": "GB",
    "SGD": "SG",
    "AUD": "AU",
    "CAD": "CA",
}


@dataclass
class Wording:
    """A tool's result in the planner's words. A model may reword `body`; `facts` are always shown as they are."""

    body: str = ""
    facts: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Turn:
    services: Services
    traveller: Traveller
    state: TaskState
    emit: Callable[[Event], None]
    now: datetime
    lang: Lang
    trace_id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])

    asked: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # Clauses about the user that a model may read.
    epoch: int = 0
    calls: list[Call] = field(default_factory=list)  # The planner's next steps.
    taken: list[Call] = field(default_factory=list)
    wants_model: bool = False
    is_advice: bool = False  # No tool can answer it, so what a model says is labelled as general knowledge.
    resumed: str = ""  # The interrupted request that this turn takes up.
    salvaged: dict[Hashable, Any] = field(default_factory=dict)
    model_calls: int = 0
    fetched: dict[Hashable, Any] = field(default_factory=dict)
    listed: dict[str, asyncio.Future[tuple[Place, ...]]] = field(default_factory=dict)  # By city, before the web's.
    background: list[asyncio.Task[Any]] = field(default_factory=list)
    _fetching: dict[Hashable, asyncio.Task[Any]] = field(default_factory=dict)

    lead: list[str] = field(default_factory=list)  # Said first, by code, whoever words the rest.
    wordings: dict[str, Wording] = field(default_factory=dict)  # By tool, so that a second run replaces the first.
    closing: list[str] = field(default_factory=list)
    fallback: str = ""  # For when no tool has run and no model answers.
    model_text: str | None = None
    told: frozenset[str] = frozenset()  # The wordings whose body the model has put in its own words.
    failed: bool = False

    steps: list[Step] = field(default_factory=list)
    forecast: Forecast | None = None
    cards: tuple[Card, ...] = ()
    ideas: tuple[str, ...] = ()
    links: list[Link] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    explanation: list[tuple[str, str]] = field(default_factory=list)
    versions: list[Version] = field(default_factory=list)
    referent: Place | None = None
    feedback: Feedback | None = None
    reflection: Reflection | None = None
    planned: bool = False
    has_remembered: bool = False  # For good or for this trip.

    def say(self, name: str, /, **values: object) -> str:
        return say(self.lang, f"agent.{name}", **values)

    def notify(self, *notices: Message) -> None:
        for notice in notices:
            if (text := notice.render(self.lang)) not in self.notices:
                self.notices.append(text)

    def reach(self, stage: Stage) -> None:
        self.state.stage = stage
        self.emit(StageReached(self.trace_id, stage))

    def ask(self, question: Question, text: str, *suggestions: str, blocking: bool = True) -> None:
        """A `blocking` question must be answered before the assistant can act."""
        self.state.question = question
        self.closing.append(text)
        self.suggestions = list(suggestions)
        if blocking:
            self.state.stage = "clarifying"

    def plan(self, tool: str, **arguments: Any) -> None:
        """Queue a step. A later one for the same purpose replaces it."""
        given = {name: value for name, value in arguments.items() if value is not None}
        call = Call(tool=tool, arguments=given, thought=self.say(f"thought_{tool}"))
        self.calls = [*(other for other in self.calls if other.purpose != call.purpose), call]

    def give_up_on_model(self, cause: Message) -> None:
        self.failed = True
        self.notify(Message("agent.model_failed", cause=cause))

    def record(self, step: Step) -> None:
        self.steps.append(step)
        self.emit(StepTaken(self.trace_id, step))

    def start_fetch(self, key: Hashable, fetch: Callable[[], Coroutine[Any, Any, Result]]) -> "asyncio.Task[Result]":
        """Each thing is fetched once a turn. What has arrived outlives an interruption, in `fetched`."""

        async def run() -> Result:
            is_salvaged = self.resumed and key in self.salvaged
            self.fetched[key] = self.salvaged[key] if is_salvaged else await fetch()
            result: Result = self.fetched[key]
            return result

        if key not in self._fetching:
            self._fetching[key] = asyncio.create_task(run())
        return self._fetching[key]

    def cancel_fetches(self) -> None:
        for task in (*self._fetching.values(), *self.background):
            task.cancel()

    @property
    def profile(self) -> Profile:
        return self.traveller.memory.profile()

    @property
    def trip(self) -> Trip | None:
        """This conversation's plan, read afresh: the Trip tab may have changed it."""
        return self.traveller.trips.get(self.state.trip_id) if self.state.trip_id else None

    @property
    def home_currency(self) -> str:
        return self.services.settings.currency_for("zh" if "zh" in (self.lang, self.services.lang) else "en")

    def limits(self, *, public: bool = False) -> Preferences:
        return effective_preferences(self.profile, self.state, self.home_currency, public=public)

    @property
    def first_free_day(self) -> date:
        """When a trip with no dates is drafted to start."""
        return max(self.day, self.now.date() + timedelta(days=1))

    @property
    def day(self) -> date:
        if self.state.day:
            return self.state.day
        # Someone asking about the weather means today, whichever days they like to travel on.
        preferred = None if self.state.goal == "weather" else self.limits().preferred_time
        return default_day(preferred, self.now.date(), _HOME_COUNTRIES.get(self.home_currency, "US"))
