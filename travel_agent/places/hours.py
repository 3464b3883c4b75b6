"""When a place is open. Times are local to the place."""

from collections.abc import Container
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal

from opening_hours import OpeningHours, State

from travel_agent.places.calendars import holiday_name
from travel_agent.places.place import City, Place

Span = tuple[int, int]  # Minutes from midnight.
DAY_MINUTES = 24 * 60
_LOOK_AHEAD_DAYS = 370
_DAY = timedelta(days=1)
DayPart = Literal["morning", "afternoon", "evening"]
_DAY_PARTS: dict[DayPart, Span] = {
    "morning": (8 * 60, 12 * 60),
    "afternoon": (13 * 60, 18 * 60),
    "evening": (19 * 60, 23 * 60),
}
_SHORTEST_VISIT_MINUTES = 60
_DAWN = 6 * 60


def is_valid_hours(hours: str) -> bool:
    try:
        OpeningHours(hours)
    except Exception:  # Its parser error derives from nothing narrower and is missing from its stubs.
        return False
    return True


def open_spans(place: Place, city: City, day: date) -> tuple[Span, ...] | None:
    """Empty when closed all day, and None when unknown."""
    if place.hours is None:
        return None
    on_holiday = "PH" in place.hours and holiday_name(city, day) is not None
    return _spans(place.hours, day, on_holiday)


def visiting_spans(place: Place, city: City, day: date) -> tuple[Span, ...] | None:
    """As a visitor counts them: the small hours belong to the evening before, so an end may pass `DAY_MINUTES`."""
    spans = open_spans(place, city, day)
    if spans and spans[0][0] == 0 and _small_hours(open_spans(place, city, day - _DAY), spans):
        spans = spans[1:]
    if spans and spans[-1][1] == DAY_MINUTES and (late := _small_hours(spans, open_spans(place, city, day + _DAY))):
        spans = (*spans[:-1], (spans[-1][0], DAY_MINUTES + late))
    return spans


def next_open_day(place: Place, city: City, after: date, *, skipping: Container[date] = ()) -> date | None:
    if not place.hours:
        return None
    days = (after + timedelta(days=offset) for offset in range(1, _LOOK_AHEAD_DAYS))
    return next((day for day in days if day not in skipping and visiting_spans(place, city, day)), None)


def is_open_during(spans: tuple[Span, ...], part: DayPart) -> bool:
    first, last = _DAY_PARTS[part]
    return any(min(end, last) - max(start, first) >= _SHORTEST_VISIT_MINUTES for start, end in spans)


def format_minutes(minutes: int) -> str:
    minutes -= DAY_MINUTES * (minutes > DAY_MINUTES)
    return f"{minutes // 60:02}:{minutes % 60:02}"


def format_spans(spans: tuple[Span, ...]) -> str:
    return ", ".join(f"{format_minutes(start)}–{format_minutes(end)}" for start, end in spans)


def _small_hours(evening: tuple[Span, ...] | None, morning: tuple[Span, ...] | None) -> int:
    """The minutes past midnight for which an evening goes on."""
    if evening and morning and evening[-1][1] == DAY_MINUTES and morning[0][0] == 0 and morning[0][1] <= _DAWN:
        return morning[0][1]
    return 0


@lru_cache(maxsize=20_000)
def _spans(hours: str, day: date, on_holiday: bool) -> tuple[Span, ...] | None:
    # The parser's own calendar lacks China's week-long holidays, so `PH` is settled here.
    if on_holiday:
        hours = hours.replace("PH", "Mo-Su")
    if not is_valid_hours(hours):
        return None
    start = datetime.combine(day, time())
    spans = []
    for begin, end, state, _ in OpeningHours(hours).intervals(start, start + timedelta(days=1)):
        if state == State.UNKNOWN:
            return None
        if state == State.OPEN:
            last = DAY_MINUTES if end is None else (end - start) // timedelta(minutes=1)
            spans.append(((begin - start) // timedelta(minutes=1), last))
    return tuple(spans)
