"""What is asked of a trip, and the plan. Times of day are local to the day's city, in minutes from midnight."""

import datetime as dt
from typing import Any, Literal

from pydantic import Field

from travel_agent.common.preferences import Preferences, Transport
from travel_agent.common.record import Record
from travel_agent.places.guide import Area
from travel_agent.places.hours import DAY_MINUTES, DayPart, Span, format_minutes
from travel_agent.places.place import City, Located, Place
from travel_agent.weather.forecast import Forecast

MAX_DAYS = 30
Assumption = Literal["dates", "days", "split"]
Reason = Literal[
    "closed", "sold_out", "budget", "unknown_price", "needs", "elsewhere", "slot", "pace", "no_time",
    "made_room", "kept_free",
]  # fmt: skip
_FREE_SPANS: dict[DayPart | None, Span] = {
    "morning": (0, 12 * 60),
    "afternoon": (13 * 60, 18 * 60),
    "evening": (18 * 60, DAY_MINUTES),
    None: (0, DAY_MINUTES),
}


class Leg(Record):
    city: City
    days: int


class Booking(Record):
    place: Place
    day: dt.date
    start: dt.time


class FreeTime(Record):
    """With no `day`, which counts from 0, it is every day. With no `part`, it is the whole day."""

    day: int | None = None
    part: DayPart | None = None


class TripRequest(Record):
    legs: tuple[Leg, ...]
    start: dt.date
    limits: Preferences = Field(default_factory=Preferences)  # The effective ones, with companions' needs.
    children: int = Field(default=0, ge=0)  # Counted in `limits.group_size`, as seniors are.
    seniors: int = Field(default=0, ge=0)
    wanted: tuple[Place, ...] = ()  # Accepted or named: they go in first.
    bookings: tuple[Booking, ...] = ()
    locks: tuple[Booking, ...] = ()  # The locked stops of the plan that this one replaces.
    free: tuple[FreeTime, ...] = ()
    arrival: dt.time | None = None  # On the first day.
    departure: dt.time | None = None  # On the last.
    stay: Located | None = None
    midday_rest: bool = False
    day_start: dt.time | None = None  # No setting out before it, except for a booking.
    unavailable: tuple[tuple[str, dt.date], ...] = ()  # A place's id, and the day it is sold out.
    assumed: tuple[Assumption, ...] = ()

    @property
    def party_size(self) -> int:
        # With no size given, children do not travel alone.
        least = self.children + max(self.seniors, 1)
        return max(self.limits.group_size or least, self.children + self.seniors)

    def free_spans(self, day: dt.date) -> list[Span]:
        parts = {free.part for free in self.free if free.day in (None, (day - self.start).days)}
        midday = [(12 * 60, 13 * 60)] if parts >= {"morning", "afternoon"} else []
        return [*(_FREE_SPANS[part] for part in parts), *midday]

    def dated_cities(self) -> list[tuple[dt.date, City]]:
        """The days that need a forecast."""
        cities = (leg.city for leg in self.legs for _ in range(leg.days))
        return [(self.start + dt.timedelta(days=offset), city) for offset, city in enumerate(cities)]


class Travel(Record):
    """Estimated from distance. With an end of unknown position, `km` is None and `minutes` an allowance."""

    start: int
    minutes: int
    km: float | None = None
    mode: Transport


class Stop(Record):
    place: Place
    start: int
    end: int
    travel: Travel | None = None  # From the stop before, or from the day's base.
    locked: bool = False  # Keeps its day and time through every edit.
    booked: bool = False
    check_hours: bool = False
    includes_lunch: bool = False


class Block(Record):
    kind: Literal["lunch", "dinner", "rest", "transfer", "arrival", "departure"]
    start: int
    end: int


class Day(Record):
    date: dt.date
    city: City
    earliest: int  # The time left for stops by arrival, transfer, departure and the clock.
    latest: int
    base: Located | None = None  # Where one sleeps, or else the centre.
    forecast: Forecast | None = None
    stops: tuple[Stop, ...] = ()
    blocks: tuple[Block, ...] = ()
    eateries: tuple[Area, ...] = ()  # Near the day's stops.

    def timeline(self) -> list[Stop | Block | Travel]:
        travels = [stop.travel for stop in self.stops if stop.travel]
        entries: list[Stop | Block | Travel] = [*self.blocks, *travels, *self.stops]
        return sorted(entries, key=lambda entry: entry.start)


class LeftOut(Record):
    place: Place
    reason: Reason


class Trip(Record):
    id: str
    created_at: dt.datetime
    request: TripRequest
    days: tuple[Day, ...]
    left_out: tuple[LeftOut, ...] = ()
    reserve: tuple[Place, ...] = ()  # Unused candidates, best first, so that edits need no source.
    set_aside: tuple[Place, ...] = ()  # Taken out by the traveller: they come back only by name.
    revision: int = 0  # Tells a calendar which of two exports is the newer.

    def stops(self) -> list[tuple[Day, Stop]]:
        return [(day, stop) for day in self.days for stop in day.stops]

    def outline(self) -> list[dict[str, Any]]:
        """The `plan` of `chat --json`."""
        return [
            {
                "date": day.date.isoformat(),
                "city": day.city.name("en"),
                "stops": [
                    {"id": stop.place.id, "start": format_minutes(stop.start), "end": format_minutes(stop.end)}
                    for stop in day.stops
                ],
            }
            for day in self.days
        ]
