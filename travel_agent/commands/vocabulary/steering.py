"""Commands that move the conversation: its search, its reactions and its questions."""

from datetime import datetime
from typing import Literal

from travel_agent.commands.vocabulary.base import Date, Feedback, Reason, Steer
from travel_agent.commands.vocabulary.records import AddBooking
from travel_agent.places.hours import DayPart
from travel_agent.places.place import City, Place
from travel_agent.places.regions import Region
from travel_agent.trips.brief import Brief

Goal = Literal["search", "weather", "plan", "destinations", "eat", "stay"]
Remark = Literal[
    "general", "help", "thanks", "greeting", "noted", "not_understood", "left_alone", "forget_all", "nothing_to_forget",
    "nothing_running", "unstored", "cities",
]  # fmt: skip


class Focus(Steer):
    """Where and when the talk is about. It never touches a trip."""

    city: City | None = None
    near: Place | None = None  # Stands for its city.
    origin: City | None = None
    day: Date | None = None
    days: int | None = None
    month: int | None = None
    places: tuple[Place, ...] = ()
    referent: Place | None = None
    people: tuple[str, ...] = ()
    leanings: tuple[Reason, ...] = ()


class AddToBrief(Steer):
    """What is said of a trip before it is planned."""

    brief: Brief
    unwanted: tuple[Place, ...] = ()


class React(Steer):
    """With no places, it is about all that is on offer."""

    feedback: Feedback
    places: tuple[Place, ...] = ()
    reason: Reason | None = None
    turned_down: tuple[Place, ...] = ()  # Beside one that is accepted.
    closed: bool = False


class Rate(Steer):
    place: Place
    rating: int
    comment: str = ""


class MarkVisited(Steer):
    places: tuple[Place, ...]


class AskFacts(Steer):
    places: tuple[Place, ...]
    facts: tuple[str, ...]
    named: bool = True  # Else they are all that is on offer.
    people: tuple[str, ...] = ()  # Those whom the places should suit.
    day: Date | None = None


class Search(Steer):
    """A `fresh` one starts from the best places again; a follow-up keeps the last one's shape."""

    fresh: bool = False
    kinds: tuple[str, ...] | None = None  # None keeps the last, here and in `count`.
    indoor: bool | Literal["either"] | None = None
    part: DayPart | Literal["any"] | None = None
    count: int | None = None
    like: Place | None = None
    first: Place | None = None
    near: str | None = None


class AskAbout(Steer):
    topic: Literal["weather", "eat", "stay", "destinations"]
    near: str | None = None
    leads: bool = True  # Else it is asked beside something else.
    city: City | None = None
    day: Date | None = None
    days: int | None = None
    month: int | None = None


class ProposeCities(Steer):
    region: Region


class Pin(Steer):
    """A place whose position the user gave, so that a command can name it."""

    place: Place


class Ask(Steer):
    """The message cannot be acted on without a detail."""

    kind: Literal["city", "day", "which", "who", "time", "reminder"]
    text: str = ""  # The message that waits for the answer, and its clock.
    at: datetime | None = None
    goal: Goal | None = None
    day: Date | None = None  # One that has passed.
    choices: tuple[Place, ...] = ()
    feedback: Feedback | None = None  # What was said of the place that could not be told.


class Confirm(Steer):
    """Yes or no to what was offered, or the number of one of its other readings, from 1."""

    choice: bool | int


class Recall(Steer):
    pass


class RecallSuggestions(Steer):
    """What earlier conversations offered."""

    city: City | None = None
    around: Date | None = None


class HoldBookings(Steer):
    """Until there is a trip. With none, a confirmation could not be read."""

    bookings: tuple[AddBooking, ...] = ()


class Resume(Steer):
    pass


class Talk(Steer):
    """Nothing to look up or change."""

    remark: Remark
    places: tuple[Place, ...] = ()  # What it mentions, for which actions can be offered.
    days: tuple[Date, ...] = ()
