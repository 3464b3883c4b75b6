"""A stop before it is on the clock: the place, and what binds its time."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from travel_agent.places.hours import DayPart, Span
from travel_agent.places.place import Place
from travel_agent.trips.trip import Stop

DEFAULT_VISIT_MINUTES = 90
SHORT_VISIT_MINUTES, WHOLE_DAY_MINUTES = 45, 330
LONG_VISIT_MINUTES = 240  # A longer visit has its lunch on site.


@dataclass(frozen=True, slots=True, eq=False)
class Visit:
    place: Place
    minutes: int
    wanted: bool = False  # The traveller's own choice, not the planner's.
    asked: bool = False  # Outranks the planner's taste in hours.
    at: int | None = None  # A start that may not move.
    part: DayPart | None = None
    keeps_part: bool = True
    held: Span | None = None  # Its time before this edit, kept if possible.
    shortest: int | None = None  # Closing time may cut it to this.
    after: str | None = None  # The id of a place that must come earlier in the day.
    edge: Literal["first", "last"] | None = None
    locked: bool = False
    booked: bool = False
    timed: bool = False
    had_lunch: bool = False
    length: int | None = None
    note: str = ""

    @classmethod
    def of(cls, stop: Stop, *, wanted: bool) -> Self:
        wanted = wanted or stop.is_customised
        minutes = max(stop.end - stop.start, stop.length or visit_minutes(stop.place))
        # Only a fixed slot may be shorter than half a visit.
        least = max(stop.end - stop.start, 0 if stop.locked else (minutes + 1) // 2)
        return cls(
            stop.place,
            minutes,
            wanted=wanted or is_cut_short(stop),
            asked=wanted,
            at=stop.start if stop.locked or stop.timed else None,
            part=stop.part,
            held=(stop.start, stop.start + least),
            shortest=least if is_cut_short(stop) else None,
            locked=stop.locked,
            booked=stop.booked,
            timed=stop.timed,
            had_lunch=stop.includes_lunch,
            length=stop.length,
            note=stop.note,
        )

    def requested(self) -> Self:
        """As the subject of an edit: half a visit is better than a refusal."""
        return replace(self, wanted=True, asked=True, shortest=(self.minutes + 1) // 2)

    def released(self) -> Self:
        """With the time that the traveller set only preferred."""
        return self if self.locked or not self.wanted else replace(self.requested(), at=None, keeps_part=False)

    def uprooted(self) -> Self:
        """Ready for another day."""
        return replace(self.released(), held=None, part=None, timed=False, had_lunch=False)


Visits = tuple[Visit, ...]


def without(visits: Visits, *gone: Visit | None) -> Visits:
    """By place, since an edit makes copies."""
    ids = [visit.place.id for visit in gone if visit]
    return tuple(visit for visit in visits if visit.place.id not in ids)


def visit_minutes(place: Place) -> int:
    return place.visit_minutes or DEFAULT_VISIT_MINUTES


def is_cut_short(stop: Stop) -> bool:
    return stop.end - stop.start < (stop.length or visit_minutes(stop.place))


def is_night_place(place: Place) -> bool:
    unlisted_show = place.hours is None and place.categories[:1] == ("performance",)
    return unlisted_show or "nightlife" in place.categories[:2] or place.best_time == "evening"
