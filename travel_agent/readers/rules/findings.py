"""What the general rules find in a message. `proposing.py` turns it into commands, and nothing else acts on it."""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Literal

from travel_agent.commands.vocabulary.base import Feedback, Reason
from travel_agent.common.texts import Lang
from travel_agent.memory.profile import Edit
from travel_agent.places.hours import DayPart
from travel_agent.places.place import City, Place
from travel_agent.places.regions import Region
from travel_agent.readers.rules.clauses import Clause

Ask = Literal[
    "search", "weather", "plan", "destinations", "eat", "stay", "general", "recall", "undo", "forget", "forget_all",
    "private", "repeat", "stop", "resume", "correct", "yes", "no", "thanks", "greeting", "help", "vague",
    "history", "unstored", "cities",
]  # fmt: skip


@dataclass
class TripWords:
    """The fixed points of a trip that is to be planned."""

    arrival: time | None = None
    departure: time | None = None
    stay: str | None = None
    midday_rest: bool = False
    anew: bool = False
    free: list[tuple[date | int | None, DayPart | None]] = field(default_factory=list)
    day_start: time | None = None
    bookings: list[tuple[Place, date | int | None, time]] = field(default_factory=list)
    day_number: int | None = None  # From 1; -1 is the last day.
    unlisted: list[str] = field(default_factory=list)  # Places that only the user vouches for.
    unwanted: list[Place] = field(default_factory=list)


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
    months_ahead: int = 0
    zone: City | None = None  # Whose clock the time is on.
    weekday_only: bool = False
    may_be_either: bool = False  # That time is said with no morning or evening.


@dataclass
class Findings:
    lang: Lang
    asks: set[Ask] = field(default_factory=set)
    legs: list[tuple[City, int | None]] = field(default_factory=list)
    origin: City | None = None
    region: Region | None = None
    near: str | None = None  # A neighbourhood or a hotel, as written.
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
    mistaken: tuple[str, Edit] | None = None  # Whom the last facts were not about, and the person who was meant.
    unread: list[str] = field(default_factory=list)  # Clauses about the user that no rule could place.

    places: list[Place] = field(default_factory=list)
    points: bool = False  # At one place, whether or not that could be told.
    points_at_all: bool = False
    lists_places: bool = False
    facts: list[str] = field(default_factory=list)
    feedback: Feedback | None = None
    turned_down: list[Place] = field(default_factory=list)  # Beside one that is accepted.
    closed: bool = False
    reason: Reason | None = None
    rating: int | None = None
    comment: str = ""

    trip: TripWords = field(default_factory=TripWords)
    reminder: ReminderWords | None = None
    clauses: list[Clause] = field(default_factory=list)

    @property
    def has_purpose(self) -> bool:
        narrows = self.kinds or self.part or self.leanings or self.indoor is not None
        return bool(self.asks or self.facts or self.feedback or self.wishes or self.lasting or narrows)

    @property
    def city(self) -> City | None:
        return self.legs[0][0] if self.legs else None
