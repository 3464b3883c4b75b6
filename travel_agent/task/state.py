"""The task state: what a conversation is about now. It is stored with the conversation and survives a restart."""

from datetime import date, datetime, time
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from travel_agent.common.record import Record
from travel_agent.common.texts import Lang
from travel_agent.memory.profile import Entry, Profile
from travel_agent.places.availability import Mark
from travel_agent.places.hours import DayPart
from travel_agent.places.place import City, Place
from travel_agent.places.ranking import Strategy
from travel_agent.replies.events import Click, Stage
from travel_agent.trips.trip import Booking, FreeTime, Trip, TripRequest

Goal = Literal["search", "weather", "plan", "destinations", "eat", "stay"]
DEFAULT_COUNT = 3
_MOST_SEEN = 30
# Where a model may move the stage.
TRANSITIONS: dict[Stage, tuple[Stage, ...]] = {
    "clarifying": ("searching", "planning", "done"),
    "searching": ("clarifying", "awaiting_feedback", "planning"),
    "awaiting_feedback": ("clarifying", "searching", "planning", "done"),
    "planning": ("clarifying", "awaiting_feedback", "done"),
    "done": ("clarifying", "searching", "planning"),
}


class Call(Record):
    """A step that the planner has decided on."""

    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)
    thought: str = ""

    @property
    def purpose(self) -> tuple[Any, ...]:
        """There is one search, one forecast and one plan a turn, but any number of places and reminders."""
        when = ("date", "part") if self.arguments.get("action") == "free" else ()
        return self.tool, *(self.arguments.get(name) for name in ("place", "topic", "text", "action", *when))


class Question(Record):
    """What the assistant has asked. `text` and `at` are the message that waits for the answer."""

    kind: Literal["city", "choice", "day", "which", "who", "time", "loosen", "stale", "remind", "swap", "reminder"]
    text: str = ""
    at: datetime | None = None
    subject: str = ""
    choices: tuple[City, ...] = ()
    entry: Entry | None = None
    call: Call | None = None  # What a yes runs.


class Interruption(Record):
    asked: str
    calls: tuple[Call, ...] = ()
    wants_model: bool = False


class Itinerary(BaseModel):
    """The fixed points of a trip, gathered over any number of messages."""

    model_config = ConfigDict(defer_build=True)

    legs: list[tuple[City, int | None]] = Field(default_factory=list)
    start: date | None = None
    wanted: list[Place] = Field(default_factory=list)
    unlisted: list[str] = Field(default_factory=list)
    bookings: list[Booking] = Field(default_factory=list)
    arrival: time | None = None
    departure: time | None = None
    stay: str | None = None
    midday_rest: bool = False
    day_start: time | None = None
    free: list[FreeTime] = Field(default_factory=list)  # Until a plan has taken them over.

    @classmethod
    def of(cls, request: TripRequest) -> "Itinerary":
        """Without what a later plan takes from the earlier one anyway."""
        return cls(
            legs=[(leg.city, None if "split" in request.assumed else leg.days) for leg in request.legs],
            start=None if "dates" in request.assumed else request.start,
            bookings=list(request.bookings),
            stay=request.stay and request.stay.name("en"),
            **request.model_dump(include={"arrival", "departure", "midday_rest", "day_start"}),
        )


class TaskState(BaseModel):
    model_config = ConfigDict(defer_build=True)

    stage: Stage = "done"
    lang: Lang | None = None
    goal: Goal | None = None
    topic: str | None = None
    question: Question | None = None
    interrupted: Interruption | None = None

    city: City | None = None
    origin: City | None = None
    day: date | None = None  # Only a day that was said. It stays put as the clock moves.
    part: DayPart | None = None
    days: int | None = None
    month: int | None = None
    count: int = DEFAULT_COUNT
    kinds: list[str] = Field(default_factory=list)
    indoor: bool | None = None

    wishes: Profile = Field(default_factory=Profile)
    waived: list[tuple[str, str]] = Field(default_factory=list)  # A key, and an item or "" for all of it.
    party: list[str] = Field(default_factory=list)
    children: int | None = None
    seniors: int | None = None
    recent_people: list[str] = Field(default_factory=list)
    wishes_before: Profile | None = None  # For "undo", while the last change was to the wishes alone.
    last_version: int | None = None

    offer: list[Place] = Field(default_factory=list)
    numbered: list[str] = Field(default_factory=list)  # The ids that "the second" counts, if only some were told.
    seen: list[Place] = Field(default_factory=list)
    cities_on_offer: list[City] = Field(default_factory=list)
    ideas: list[str] = Field(default_factory=list)
    focus: Place | None = None
    passed: list[str] = Field(default_factory=list)  # Ids not to show again for this request.
    refused: list[str] = Field(default_factory=list)  # Ids not to show again in this conversation.
    accepted: list[Place] = Field(default_factory=list)
    marks: list[Mark] = Field(default_factory=list)
    last_click: Click | None = None

    streak: int = 0
    rejected: list[Place] = Field(default_factory=list)  # Since the last acceptance.
    reasons: list[str] = Field(default_factory=list)
    aversions: list[str] = Field(default_factory=list)
    strategy: Strategy = "best_fit"
    failed_strategies: list[Strategy] = Field(default_factory=list)

    itinerary: Itinerary = Field(default_factory=Itinerary)
    trip_id: str | None = None
    plan_days: list[date] = Field(default_factory=list, exclude=True)  # Read from the trip for each message.
    plan_stops: list[tuple[str, ...]] = Field(default_factory=list, exclude=True)
    # The plan before and after, for "undo". Too large to store with every turn, so it lasts for the run.
    last_edit: tuple[Trip, Trip] | None = Field(default=None, exclude=True)
    last_reminder: str | None = None
    # What the last change was to, since "undo" must not reach past it. Memory includes this trip's wishes.
    last_changed: Literal["memory", "plan", "reminder", "other"] = "memory"

    def put_on_offer(self, places: list[Place]) -> None:
        self.offer, self.focus, self.numbered = places, None, []
        self.remember_places(places)

    def remember_places(self, places: list[Place]) -> None:
        """So that they can be named later, even those from a source that may not be cached."""
        ids = {place.id for place in places}
        self.seen = [*(place for place in self.seen if place.id not in ids), *places][-_MOST_SEEN:]

    def move_to(self, city: City) -> None:
        """What was offered or refused in one city says nothing about the next."""
        if self.city is None or self.city.key != city.key:
            self.offer, self.focus, self.passed = [], None, []
            self.clear_rejections()
            if all(leg.key != city.key for leg, _ in self.itinerary.legs) and self.city is not None:
                self.itinerary, self.trip_id = Itinerary(midday_rest=self.itinerary.midday_rest), None
            self.strategy, self.failed_strategies, self.aversions = "best_fit", [], []
        self.city = city

    def clear_rejections(self) -> None:
        self.streak, self.rejected, self.reasons = 0, [], []
        self.aversions = [aversion for aversion in self.aversions if aversion != "kind"]

    def dump(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)
