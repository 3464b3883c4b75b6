"""A place, day, time or amount in a message about a plan."""

from dataclasses import dataclass
from datetime import date, time
from typing import Literal

from travel_agent.places.place import City, Place

# `stop` is in the plan, `gone` was taken out of it and `new` never was; `city` is the trip's and `town` any other.
Kind = Literal[
    "stop", "gone", "new", "city", "town", "day", "position", "time", "part", "span", "length", "number", "money"
]  # fmt: skip
# In minutes from midnight.
PART_SPANS = {
    "morning": (0, 720),
    "midday": (720, 840),
    "afternoon": (720, 1080),
    "after_lunch": (780, 1440),
    "evening": (1080, 1440),
    "daytime": (0, 1080),
}


@dataclass(frozen=True, eq=False)
class Mark:
    """One that names nothing real, such as day 9 of a short trip or a fifth stop of four, is still a mark."""

    kind: Kind
    start: int
    end: int
    form: str = ""  # How it was said, where that tells something: a day by `number` or by `date`.
    places: tuple[Place, ...] = ()  # Several when a short name fits more than one.
    dates: tuple[date, ...] = ()  # Several for "days 2 and 3". For a stop, the day that picked it out.
    city: City | None = None
    clock: time | None = None  # With the form `bare`, it may be twelve hours later.
    count: float = 0  # Days, minutes or money; or a position from 1, or from -1 at the end.
    unit: str = ""  # A part of the day, or a currency.
