"""What a reader is told about the conversation."""

from dataclasses import dataclass, field
from datetime import date, datetime

from travel_agent.commands.vocabulary.steering import Goal
from travel_agent.common.texts import Lang
from travel_agent.memory.profile import Profile
from travel_agent.places.place import City, Place
from travel_agent.trips.reminders import Reminder
from travel_agent.trips.trip import Trip


@dataclass(frozen=True)
class Context:
    """`now` is the clock of the message being read. Without it no relative date is resolved."""

    now: datetime | None
    lang: Lang = "zh"  # For a message with no words of either language.
    home_currency: str | None = None
    profile: Profile = field(default_factory=Profile)
    wishes: Profile = field(default_factory=Profile)  # What holds for this conversation only.
    city: City | None = None
    home: City | None = None
    day: date | None = None  # The day under discussion.
    stated_day: date | None = None  # The same, if the user named it.
    days: int | None = None
    offer: tuple[Place, ...] = ()  # The cards, or the plan's stops, in the order shown.
    numbered: tuple[str, ...] = ()  # The ids that positions count, if only a part of the offer was last told.
    seen: tuple[Place, ...] = ()  # Other places that can be named, beside the guide's.
    own_cities: tuple[City, ...] = ()
    focus: Place | None = None
    recent_people: tuple[str, ...] = ()
    awaiting: str | None = None  # What the assistant has just asked for.
    goal: Goal | None = None  # What the conversation is at: a search, a plan, a choice of city.
    topic: str | None = None  # What the last turn was about: a goal, `budget`, `party` or `reminder`.
    trip: Trip | None = None  # The conversation's, on show or not.
    reminders: tuple[Reminder, ...] = ()
    last_reminder: str | None = None
    has_model: bool = False
    is_interrupted: bool = False  # A request was stopped, and can be taken up again.
    cities_on_offer: tuple[City, ...] = ()
    brief_cities: tuple[City, ...] = ()  # Of a trip that is not planned yet.

    @property
    def has_plan(self) -> bool:
        """One is on show, and no cards have come since."""
        return self.trip is not None and self.goal == "plan"

    @property
    def plan_days(self) -> tuple[date, ...]:
        return tuple(day.date for day in self.trip.days) if self.trip else ()
