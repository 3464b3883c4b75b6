"""The task state: small separate values that say what a conversation is about now. It survives a restart."""

from datetime import date, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from travel_agent.commands.vocabulary.base import Call
from travel_agent.commands.vocabulary.steering import Goal
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang
from travel_agent.memory.profile import Entry, Profile
from travel_agent.places.availability import Mark
from travel_agent.places.hours import DayPart
from travel_agent.places.place import City, Place
from travel_agent.places.ranking import Strategy
from travel_agent.replies.events import Click, Stage
from travel_agent.task.migration import VERSION, migrate
from travel_agent.trips.brief import Brief
from travel_agent.weather.forecast import Forecast

DEFAULT_COUNT = 3
_MOST_SEEN = 30


class Question(Record):
    """What the assistant has asked. `text` and `at` are the message that waits for the answer."""

    kind: Literal["city", "choice", "day", "which", "who", "time", "reminder", "loosen", "stale", "offer", "proposal"]
    text: str = ""
    at: datetime | None = None
    subject: str = ""  # Of a proposal, the fingerprint of the trip that it was worked out on.
    choices: tuple[City, ...] = ()
    entry: Entry | None = None
    options: tuple[tuple[Call, ...], ...] = ()  # What a yes runs, and then the other readings.


class Interruption(Record):
    asked: str
    calls: tuple[Call, ...] = ()
    guesses: tuple[tuple[Call, ...], ...] = ()
    wants_model: bool = False


class Party(Record):
    """Who comes, and what holds for this conversation only."""

    wishes: Profile = Field(default_factory=Profile)
    waived: tuple[tuple[str, str], ...] = ()  # A key, and an item or "" for all of it.
    members: tuple[str, ...] = ()
    children: int | None = None
    seniors: int | None = None


class _Changing(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Search(_Changing):
    """What is being looked for. A trip keeps its own cities and dates."""

    city: City | None = None
    origin: City | None = None
    day: date | None = None  # Only a day that was said. It stays put as the clock moves.
    part: DayPart | None = None
    days: int | None = None
    month: int | None = None
    count: int = DEFAULT_COUNT
    kinds: list[str] = Field(default_factory=list)
    indoor: bool | None = None


class Offer(_Changing):
    """What has been shown, and what the user made of it."""

    places: list[Place] = Field(default_factory=list)
    numbered: list[str] = Field(default_factory=list)  # The ids that "the second" counts, if only some were told.
    seen: list[Place] = Field(default_factory=list)
    cities: list[City] = Field(default_factory=list)
    ideas: list[str] = Field(default_factory=list)
    focus: Place | None = None
    passed: list[str] = Field(default_factory=list)  # Ids not to show again for this request.
    refused: list[str] = Field(default_factory=list)  # Ids not to show again in this conversation.
    accepted: list[Place] = Field(default_factory=list)
    marks: list[Mark] = Field(default_factory=list)

    def show(self, places: list[Place]) -> None:
        self.places, self.focus, self.numbered = places, None, []
        self.remember(places)

    def remember(self, places: list[Place]) -> None:
        """So that they can be named later, even those from a source that may not be cached."""
        ids = {place.id for place in places}
        self.seen = [*(place for place in self.seen if place.id not in ids), *places][-_MOST_SEEN:]


class Rejections(_Changing):
    streak: int = 0
    places: list[Place] = Field(default_factory=list)  # Since the last acceptance.
    reasons: list[str] = Field(default_factory=list)
    words: list[str] = Field(default_factory=list)  # What the user said each time.
    aversions: list[str] = Field(default_factory=list)
    strategy: Strategy = "best_fit"
    failed_strategies: list[Strategy] = Field(default_factory=list)

    def clear(self) -> None:
        self.streak, self.places, self.reasons, self.words = 0, [], [], []
        self.aversions = [aversion for aversion in self.aversions if aversion != "kind"]


class TaskState(_Changing):
    stage: Stage = "done"
    lang: Lang | None = None
    goal: Goal | None = None
    topic: str | None = None

    search: Search = Field(default_factory=Search)
    offer: Offer = Field(default_factory=Offer)
    rejections: Rejections = Field(default_factory=Rejections)
    party: Party = Field(default_factory=Party)
    brief: Brief = Field(default_factory=Brief)
    held_bookings: list[Call] = Field(default_factory=list)  # Pasted before there was a trip to add them to.
    trip_id: str | None = None

    forecast: Forecast | None = None  # The last one shown.
    told_from: tuple[str, str] = ("", "")  # The first turn that a model is sent, and the first that is sent whole.

    question: Question | None = None
    interrupted: Interruption | None = None
    # What "she", "that reminder", "keep that private" and a second click point at.
    recent_people: list[str] = Field(default_factory=list)
    last_reminder: str | None = None
    last_version: int | None = None
    last_click: Click | None = None

    @classmethod
    def load(cls, stored: dict[str, Any] | None) -> "TaskState":
        """Raises `ValueError` for one that is damaged, or from a later release."""
        return cls.model_validate(migrate(stored or {}))

    def dump(self) -> dict[str, Any]:
        return {"version": VERSION, **self.model_dump(mode="json", exclude_defaults=True)}

    def move_to(self, city: City) -> None:
        """What was offered or refused in one city says nothing about the next."""
        left = self.search.city
        if left is None or left.key != city.key:
            self.offer.places, self.offer.focus, self.offer.passed = [], None, []
            self.rejections = Rejections()
            if left is not None and all(leg.key != city.key for leg, _ in self.brief.legs):
                self.brief = Brief(midday_rest=self.brief.midday_rest)
        self.search.city = city
