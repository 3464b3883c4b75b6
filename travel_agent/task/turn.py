"""One turn: whose it is, when, and the three things that it works on."""

import uuid
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

from travel_agent.commands.vocabulary.writes import Remember
from travel_agent.common.preferences import Preferences
from travel_agent.common.texts import Lang, Message, say
from travel_agent.memory.profile import Entry, Profile
from travel_agent.places.cities import city_named
from travel_agent.places.place import City, Place
from travel_agent.replies.draft import Draft
from travel_agent.replies.events import Event, Stage, StageReached, Step, StepTaken
from travel_agent.task.agenda import Agenda
from travel_agent.task.fetches import Fetches
from travel_agent.task.limits import default_day, effective_preferences
from travel_agent.task.services import Services, Traveller
from travel_agent.task.state import Question, TaskState
from travel_agent.trips.trip import Trip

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

_ROOMY_PROMPT_TOKENS = 6000


@dataclass
class Heard:
    """The turn's messages. One that arrives in mid-turn joins them."""

    texts: list[str] = field(default_factory=list)
    earlier: list[str] = field(default_factory=list)  # Those whose proposal one of them accepts.
    unplaced: list[str] = field(default_factory=list)  # Clauses about the user that a model may read.
    is_private: bool = False  # The latest asks for privacy.
    secrets: dict[object, Entry] = field(default_factory=dict)  # Private wishes, which the turn may undo.
    epoch: int = 0  # The memory's, when the turn began.
    entry: str = ""  # The id under which the latest message's changes are journalled, as one step.


@dataclass(eq=False)
class Turn:
    services: Services
    traveller: Traveller
    conversation_id: int
    state: TaskState
    emit: Callable[[Event], None]
    now: datetime
    lang: Lang
    trace_id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    heard: Heard = field(default_factory=Heard)
    agenda: Agenda = field(default_factory=Agenda)
    fetches: Fetches = field(default_factory=Fetches)
    reply: Draft = field(default_factory=Draft)
    # A model's own places for so many days in a city that no source knows.
    imagine: Callable[[City, int], Coroutine[Any, Any, tuple[Place, ...]]] | None = None

    @property
    def advises_on_plans(self) -> bool:
        """A model adds its tips to a new plan, unless it is set up as a small one, which would take minutes."""
        return self.services.model is not None and self.services.model.prompt_tokens >= _ROOMY_PROMPT_TOKENS

    def say(self, name: str, /, **values: object) -> str:
        return say(self.lang, f"agent.{name}", **values)

    def notify(self, *notices: Message) -> None:
        for notice in notices:
            if (text := notice.render(self.lang)) not in self.reply.notices:
                self.reply.notices.append(text)

    def reach(self, stage: Stage) -> None:
        self.state.stage = stage
        self.emit(StageReached(self.trace_id, stage))

    def ask(self, question: Question, text: str, *suggestions: str, blocking: bool = True) -> None:
        """A `blocking` question must be answered before the assistant can act."""
        self.state.question = question
        self.reply.closing.append(text)
        self.reply.suggestions = list(suggestions)
        if blocking:
            self.state.stage = "clarifying"

    def give_up_on_model(self, cause: Message) -> None:
        self.agenda.failed, self.agenda.failure = True, cause.text_id
        self.notify(Message("agent.model_failed", cause=cause))

    def record(self, step: Step) -> None:
        self.reply.steps.append(step)
        self.emit(StepTaken(self.trace_id, step))

    @property
    def profile(self) -> Profile:
        return self.traveller.memory.profile()

    @property
    def guarded_profile(self) -> Profile:
        return self.traveller.memory.guarded_profile()

    @property
    def secrets(self) -> Profile:
        """All that must reach no service, whether or not it still holds."""
        self.keep_secrets()
        return Profile(entries=(*self.traveller.memory.withheld(), *self.heard.secrets.values()))

    def keep_secrets(self) -> None:
        self.heard.secrets |= {entry.slot: entry for entry in self.state.party.wishes.entries if entry.private}

    @property
    def home(self) -> City | None:
        """Not a private one, since its name would go to the weather service."""
        homes = self.state.party.wishes.find("home_city") or self.guarded_profile.find("home_city")
        return next((city_named(entry.value) for entry in homes if not entry.private), None)

    @property
    def trip(self) -> Trip | None:
        """This conversation's plan, read afresh: the Trip tab may have changed it."""
        return self.traveller.trips.get(self.state.trip_id) if self.state.trip_id else None

    @property
    def home_currency(self) -> str:
        return self.services.settings.currency_for("zh" if "zh" in (self.lang, self.services.lang) else "en")

    def limits(self, *, public: bool = False) -> Preferences:
        """With what waits for a model's reading, so that this turn's cards obey it already."""
        held = (command for proposal in self.agenda.held for command in proposal.commands)
        edits = [edit for command in held if isinstance(command, Remember) for edit in command.edits]
        profile = self.guarded_profile if public else self.profile
        profile = profile.apply(edits, origin="stated", at=self.now)[0] if edits else profile
        return effective_preferences(
            profile, self.state.party, self.state.search.kinds, self.home_currency, public=public
        )

    @property
    def first_free_day(self) -> date:
        """When a trip with no dates is drafted to start."""
        return max(self.day, self.now.date() + timedelta(days=1))

    @property
    def day(self) -> date:
        if self.state.search.day:
            return self.state.search.day
        # Someone asking about the weather means today, whichever days they like to travel on.
        preferred = None if "weather" in (self.state.goal, self.state.topic) else self.limits().preferred_time
        country = (preferred and self.home and self.home.country) or _HOME_COUNTRIES.get(self.home_currency, "US")
        return default_day(preferred, self.now.date(), country)
