"""What is asked of a trip, and the plan. Times of day are local to the day's city, in minutes from midnight."""

import datetime as dt
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field

from travel_agent.common.preferences import Preferences, Transport
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang
from travel_agent.places.guide import Area
from travel_agent.places.hours import DAY_MINUTES, DayPart, Span, format_minutes
from travel_agent.places.place import City, Located, Place
from travel_agent.trips.records import ChecklistEdit, Expense, Reservation
from travel_agent.weather.forecast import Forecast

MAX_DAYS = 30
_FREE_FROM_MINUTES = 60
Assumption = Literal["dates", "days", "split"]
Reason = Literal[
    "closed", "sold_out", "budget", "unknown_price", "needs", "elsewhere", "slot", "pace", "no_time",
    "made_room", "kept_free", "closes_soon", "travelling", "fixed", "repeat", "indoors", "day_dropped",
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
    """With no `day`, which counts from 0, it is every day. With no `part`, `start` or `end`, it is the whole day."""

    day: int | None = None
    part: DayPart | None = None
    start: int | None = None  # Alone, the latest that a stop may end.
    end: int | None = None  # Alone, the earliest that a stop may start.
    except_days: tuple[int, ...] = ()  # Where a rule for every day was given up or replaced.

    @property
    def span(self) -> Span:
        first, last = _FREE_SPANS[self.part]
        return first if self.start is None else self.start, last if self.end is None else self.end

    @property
    def kind(self) -> Literal["all_day", "part", "before", "after", "between"]:
        if self.start is None and self.end is None:
            return "part" if self.part else "all_day"
        first, last = self.span
        if first == 0:
            return "all_day" if last == DAY_MINUTES else "before"
        return "after" if last == DAY_MINUTES else "between"

    def covers(self, index: int) -> bool:
        return self.day in (None, index) and index not in self.except_days


class DayTime(Record):
    day: int  # From 0.
    at: dt.time


class DayLimit(Record):
    day: int  # From 0.
    most: float | None = None  # An adult's tickets, in `currency`.
    currency: str = ""
    indoors: bool = False


class TripRequest(Record):
    legs: tuple[Leg, ...]
    start: dt.date
    origin: City | None = None
    limits: Preferences = Field(default_factory=Preferences)  # The effective ones, with companions' needs.
    children: int = Field(default=0, ge=0)  # Counted in `limits.group_size`, as seniors are.
    seniors: int = Field(default=0, ge=0)
    wanted: tuple[Place, ...] = ()  # Accepted or named: they go in first.
    bookings: tuple[Booking, ...] = ()
    locks: tuple[Booking, ...] = ()  # The locked stops of the plan that this one replaces.
    free: tuple[FreeTime, ...] = ()
    arrival: dt.time | None = None  # On the first day.
    departure: dt.time | None = None  # On the last.
    arrivals: tuple[DayTime, ...] = ()  # On the other days.
    departures: tuple[DayTime, ...] = ()
    day_limits: tuple[DayLimit, ...] = ()
    stay: Located | None = None
    midday_rest: bool = False
    day_start: dt.time | None = None  # No setting out before it, except for a booking.
    unavailable: tuple[tuple[str, dt.date], ...] = ()  # A place's id, and the day it is sold out.
    assumed: tuple[Assumption, ...] = ()
    youngest: int | None = None  # The age of the youngest child.
    title: str = ""  # The user's own.
    reservations: tuple[Reservation, ...] = ()
    expenses: tuple[Expense, ...] = ()
    checklist: tuple[ChecklistEdit, ...] = ()

    @property
    def party_size(self) -> int:
        # With no size given, children do not travel alone.
        least = self.children + max(self.seniors, 1)
        return max(self.limits.group_size or least, self.children + self.seniors)

    @property
    def last_index(self) -> int:
        return sum(leg.days for leg in self.legs) - 1

    @property
    def has_children(self) -> bool:
        return bool(self.children) or "child_friendly" in self.limits.special_requirements

    def free_on(self, day: dt.date) -> list[FreeTime]:
        return [free for free in self.free if free.covers((day - self.start).days)]

    def free_spans(self, day: dt.date) -> list[Span]:
        times = self.free_on(day)
        midday = [(12 * 60, 13 * 60)] if {free.part for free in times} >= {"morning", "afternoon"} else []
        return [*(free.span for free in times), *midday]

    def arrival_times(self) -> dict[int, dt.time]:
        """By the day's index."""
        return {each.day: each.at for each in self.arrivals} | ({0: self.arrival} if self.arrival else {})

    def departure_times(self) -> dict[int, dt.time]:
        last = {self.last_index: self.departure} if self.departure else {}
        return {each.day: each.at for each in self.departures} | last

    def with_travel(self, arrivals: Mapping[int, dt.time], departures: Mapping[int, dt.time]) -> Self:
        last = self.last_index
        return self.replace(
            arrival=arrivals.get(0),
            departure=departures.get(last),
            arrivals=tuple(DayTime(day=day, at=at) for day, at in sorted(arrivals.items()) if day != 0),
            departures=tuple(DayTime(day=day, at=at) for day, at in sorted(departures.items()) if day != last),
        )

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
    timed: bool = False  # The traveller set its start, which then holds where possible, as `part` does.
    part: DayPart | None = None
    length: int | None = None  # The minutes that the traveller asked for.
    note: str = ""

    @property
    def is_customised(self) -> bool:
        return bool(self.locked or self.timed or self.part or self.length or self.note)


class Block(Record):
    kind: Literal["lunch", "dinner", "rest", "transfer", "arrival", "departure", "way_back", "free"]
    start: int
    end: int
    by: str | None = None  # `flight` or `train`; of the way back, a mode of transport.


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
        entries.sort(key=lambda entry: entry.start)
        ends = [entry.start + entry.minutes if isinstance(entry, Travel) else entry.end for entry in entries]
        gaps = [Block(kind="free", start=end, end=later.start) for end, later in zip(ends, entries[1:], strict=False)]
        named = (gap for gap in gaps if gap.end - gap.start >= _FREE_FROM_MINUTES and self.stops)
        return sorted([*entries, *named], key=lambda entry: entry.start)


class LeftOut(Record):
    place: Place
    reason: Reason


class _DayHeading(Record):
    date: dt.date
    city: City


class _RequestHeading(Record):
    title: str = ""


class TripHeading(Record):
    """Of a stored trip, only what a list of trips shows. Its places are most of what reading it costs."""

    id: str
    created_at: dt.datetime
    request: _RequestHeading
    days: tuple[_DayHeading, ...]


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

    def outline(self, lang: Lang = "en") -> list[dict[str, Any]]:
        """The `plan` of `chat --json`."""
        return [
            {
                "date": day.date.isoformat(),
                "city": day.city.name("en"),
                "stops": [
                    {
                        "id": stop.place.id,
                        "name": stop.place.name(lang),
                        "start": format_minutes(stop.start),
                        "end": format_minutes(stop.end),
                    }
                    for stop in day.stops
                ],
            }
            for day in self.days
        ]
