"""What the reader is told, and what it finds."""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Literal

from travel_agent.common.texts import Lang
from travel_agent.memory.profile import Edit, Profile
from travel_agent.places.hours import DayPart
from travel_agent.places.place import City, Place

Ask = Literal[
    "search", "weather", "plan", "destinations", "eat", "stay", "general", "recall", "undo", "forget", "forget_all",
    "private", "repeat", "stop", "resume", "correct", "yes", "no", "thanks", "greeting", "help", "vague",
]  # fmt: skip
Feedback = Literal["accepted", "rejected", "more", "sold_out"]
PlanEdit = Literal["add", "remove", "swap", "move", "lock", "unlock"]
PlanTopic = Literal["show", "total", "booking", "export", "lighten", "fill", "trade"]
Reason = Literal["expensive", "far", "tiring", "crowded", "visited", "kind"]


@dataclass(frozen=True)
class Context:
    """`now` is the clock of the message being read. Without it no relative date is resolved."""

    now: datetime | None
    lang: Lang = "zh"  # For a message with no words of either language.
    home_currency: str | None = None
    profile: Profile = field(default_factory=Profile)
    wishes: Profile = field(default_factory=Profile)  # What holds for this conversation only.
    city: City | None = None
    day: date | None = None  # The day under discussion.
    days: int | None = None
    offer: tuple[Place, ...] = ()  # The cards, or the plan's stops, in the order shown.
    numbered: tuple[str, ...] = ()  # The ids that positions count, if only a part of the offer was last told.
    seen: tuple[Place, ...] = ()  # Other places that can be named, beside the guide's.
    own_cities: tuple[City, ...] = ()
    focus: Place | None = None
    recent_people: tuple[str, ...] = ()
    awaiting: str | None = None  # What the assistant has just asked for.
    topic: str | None = None  # What the last turn was about: a goal, or `budget`.
    has_plan: bool = False  # One is on show.
    plan_days: tuple[date, ...] = ()  # Of this conversation's plan, on show or not.
    plan_stops: tuple[tuple[str, ...], ...] = ()  # The ids on each of those days.


@dataclass
class TripWords:
    """The fixed points of a trip, and an edit to its plan."""

    arrival: time | None = None
    departure: time | None = None
    stay: str | None = None
    midday_rest: bool = False
    anew: bool = False
    starts_then: bool = False  # The message's day is the trip's first, and not just one that is spoken of.
    free: list[tuple[date | int | None, DayPart | None]] = field(default_factory=list)
    day_start: time | None = None
    bookings: list[tuple[Place, date | int | None, time]] = field(default_factory=list)
    edit: PlanEdit | None = None
    topic: PlanTopic | None = None
    day_numbers: list[int] = field(default_factory=list)  # From 1; -1 is the last day.
    unlisted: list[str] = field(default_factory=list)  # Places that only the user vouches for.
    unwanted: list[Place] = field(default_factory=list)

    @property
    def day_number(self) -> int | None:
        return self.day_numbers[-1] if self.day_numbers else None

    @property
    def fixes_something(self) -> bool:
        return bool(self.arrival or self.departure or self.stay or self.midday_rest or self.day_start or self.bookings)


@dataclass
class ReminderWords:
    action: Literal["add", "cancel", "list", "move"]
    text: str = ""
    at: datetime | None = None
    repeat: Literal["daily", "weekly"] | None = None
    until_trip: bool = False
    until: date | None = None
    checks_weather: bool = False
    needs_opening: bool = False  # To phone or visit a place.
    index: int | None = None
    every: bool = False
    days_ahead: int | None = None  # Of the trip or the visit. `at` then gives only the time.
    keeps_day: bool = False  # A move that names only a time.
    may_be_either: bool = False  # That time is said with no morning or evening.


@dataclass
class Reading:
    lang: Lang
    asks: set[Ask] = field(default_factory=set)
    forbids: bool = False  # A part of the message asks for something to be left alone.
    legs: list[tuple[City, int | None]] = field(default_factory=list)
    origin: City | None = None
    day: date | None = None
    part: DayPart | None = None
    needs_clock: bool = False
    days: int | None = None
    days_covered: int | None = None  # By "this week": how much weather to give, and no length of stay.
    month: int | None = None
    count: int | None = None
    kinds: list[str] = field(default_factory=list)
    indoor: bool | None = None
    leanings: list[Reason] = field(default_factory=list)  # "Somewhere cheaper": what to lean away from.

    lasting: list[Edit] = field(default_factory=list)
    wishes: list[Edit] = field(default_factory=list)
    people: list[str] = field(default_factory=list)  # Everyone mentioned, by label.
    coming: list[str] = field(default_factory=list)
    staying_home: list[str] = field(default_factory=list)
    alone: bool = False
    children: int | None = None
    seniors: int | None = None
    unknown_person: bool = False  # Something was said of a "she" who could not be told.
    about_someone_else: bool = False
    unread: list[str] = field(default_factory=list)  # Clauses about the user that no rule could place.

    places: list[Place] = field(default_factory=list)
    points: bool = False  # At one place, whether or not that could be told.
    points_at_all: bool = False
    facts: list[str] = field(default_factory=list)
    feedback: Feedback | None = None
    turned_down: list[Place] = field(default_factory=list)  # Beside one that is accepted.
    closed: bool = False
    reason: Reason | None = None
    rating: int | None = None
    comment: str = ""

    trip: TripWords = field(default_factory=TripWords)
    reminder: ReminderWords | None = None
    clauses: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)  # Each with its mood and scope.

    @property
    def has_purpose(self) -> bool:
        narrows = self.kinds or self.part or self.leanings or self.indoor is not None
        return bool(
            self.asks or self.facts or self.feedback or self.wishes or self.lasting or self.trip.edit or narrows
        )

    @property
    def city(self) -> City | None:
        return self.legs[0][0] if self.legs else None
