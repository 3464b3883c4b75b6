"""Acts on days."""

from collections.abc import Callable, Sequence
from datetime import date, time
from typing import Any, Literal

from travel_agent.commands.vocabulary import plan_edits as edits
from travel_agent.commands.vocabulary.base import Command
from travel_agent.language.scanner import scan
from travel_agent.readers.acts.stops import Readings
from travel_agent.readers.entities.mark import PART_SPANS
from travel_agent.readers.frames import Arguments

_LATE_START, _EARLY_END, _BUSY_HOURS = time(10, 30), time(18), 2
_FREE_PARTS: dict[str, dict[str, Any]] = {
    "midday": {"start": time(12), "end": time(14)},
    "after_lunch": {"start": time(13)},
    "daytime": {"end": time(18)},
}
_USUAL_HOURS = {"morning": 10, "midday": 12, "afternoon": 15, "after_lunch": 14, "evening": 19, "daytime": 12}


def _days_meant(found: Arguments) -> list[date]:
    """A day may also be named by one of its stops, or by a city that has one or two."""
    by_stop = [day for place in found.places(None) if (day := found.day_of(place))]
    cities = found.cities(None)
    return found.days_spoken_of() or by_stop[:1] or [day.date for day in found.trip.days if day.city in cities[:1]]


def trade(found: Arguments) -> Readings:
    days = found.days()
    if len(days) == 1:  # "Swap Thursday with the day after"
        steps = [
            -1 if mark.form == "back" else 1
            for mark in found.frame.marks(None, "span")
            if mark.form in ("back", "onward")
        ]
        days += [date.fromordinal(days[0].toordinal() + step) for step in steps[:1]]
    if len(days) != 2:
        days = list(dict.fromkeys(day for mark in found.frame.marks(None, "day") for day in mark.dates)) or _days_meant(
            found
        )
    return [(edits.TradeDays(date=days[0], other_date=days[1]),)] if len(days) == 2 else []


def _by_fullness(found: Arguments, make: Callable[[date], Command], *, fullest: bool) -> Readings:
    if days := _days_meant(found):
        return [tuple(map(make, days))]
    found.is_assumed = True
    ranked = sorted(found.trip.days, key=lambda day: sum(stop.end - stop.start for stop in day.stops), reverse=fullest)
    return [(make(day.date),) for day in ranked[:3]]


def fill(found: Arguments) -> Readings:
    kinds = [token["category"] for token in scan(found.frame.said) if token.has("category")]
    kind = kinds[0] if len(kinds) == 1 else None
    return _by_fullness(found, lambda day: edits.FillDay(date=day, kind=kind), fullest=False)


def _on_each(days: Sequence[date], *spans: dict[str, Any]) -> Readings:
    """With no day, it is every day."""
    each: Sequence[date | None] = days or [None]
    return [tuple(edits.KeepFree(date=day, **span) for day in each for span in spans)]


def free(found: Arguments) -> Readings:
    days, parts = found.days_spoken_of(), list(dict.fromkeys(found.parts()))
    starts, ends = found.clocks("from", morning_from=8), found.clocks("until", morning_from=8)
    if not (starts or ends) and (clocks := found.clocks("time", morning_from=8)):  # Busy at that hour.
        starts, ends = clocks[:1], clocks[1:] or [clocks[0].replace(hour=min(clocks[0].hour + _BUSY_HOURS, 23))]
    starts = starts or [time(PART_SPANS[part][0] // 60) for part in found.parts("from")]
    ends = ends or [time(max(PART_SPANS[part][0] // 60, 12)) for part in found.parts("until")]
    if starts or ends:
        start, end = starts[0] if starts else None, ends[-1] if ends else None
        end = end.replace(hour=end.hour + 12) if start and end and end <= start and end.hour < 12 else end
        return _on_each(days, {"start": start, "end": end}) if not (start and end and end <= start) else []
    spans = [_FREE_PARTS.get(part, {"part": part}) for part in parts]
    if len(days) == len(spans) > 1:  # "Thursday morning and Friday evening"
        return [tuple(edits.KeepFree(date=day, **span) for day, span in zip(days, spans, strict=True))]
    return _on_each(days, *(spans or [{}])) if days or spans else []


def start(found: Arguments) -> Readings:
    clocks = found.clocks("time", morning_from=5)
    clocks += [time(13 if part != "midday" else 12) for part in found.parts() if part != "morning"]
    return _on_each(found.days_spoken_of(), {"end": clocks[0] if clocks else _LATE_START})


def end(found: Arguments) -> Readings:
    clocks = found.clocks("time", morning_from=11) + [
        time(13) for part in found.parts() if part in ("midday", "morning")
    ]
    return _on_each(found.days_spoken_of(), {"start": clocks[0] if clocks else _EARLY_END})


def only(found: Arguments) -> Readings:
    """The user has just that time, so the rest is kept free."""
    parts, starts = found.parts(), found.clocks("from", morning_from=8)
    spans: list[dict[str, Any]] = [
        {"part": part} for part in ("morning", "afternoon", "evening") if parts and part not in parts
    ]
    spans = [{"end": starts[0]}] if starts else spans
    return _on_each(found.days(), *spans) if 0 < len(spans) < 3 else []


def limit(found: Arguments) -> Readings:
    amounts, days = found.frame.marks("amount", "money number"), found.days_spoken_of()
    if not (amounts and days):
        return []
    return [tuple(edits.LimitDay(date=day, most=amounts[-1].count, currency=amounts[-1].unit or None) for day in days)]


def indoors(found: Arguments) -> Readings:
    days = found.days_spoken_of()
    return [tuple(edits.LimitDay(date=day, indoors=True) for day in days)] if days else []


def _travel_time(found: Arguments, morning_from: int) -> time | None:
    clocks = found.clocks("time", morning_from=morning_from) or [time(_USUAL_HOURS[part]) for part in found.parts()]
    return clocks[0] if clocks else None


def _changes_of_city(found: Arguments) -> dict[date, tuple[str, str]]:
    """By day, the keys of the city that is left and of the one that is reached."""
    pairs = zip(found.trip.days, found.trip.days[1:], strict=False)
    return {day.date: (before.city.key, day.city.key) for before, day in pairs if before.city.key != day.city.key}


def _by(found: Arguments) -> Literal["flight"] | None:
    return "flight" if found.frame.has("by_air") else None


def arrive(found: Arguments) -> Readings:
    clock, days, changes = _travel_time(found, 7), found.days(), _changes_of_city(found)
    keys = [city.key for city in found.cities("city")]
    days = days or [
        day for day, (_, reached) in changes.items() if reached in keys and keys[0] != found.trip.days[0].city.key
    ]
    if clock is None:
        return []
    if not days or days[0] == found.dates[0] or days[0] in changes:
        return [(edits.SetArrival(time=clock, by=_by(found), date=days[0] if days and days[0] in changes else None),)]
    moved: Readings = [(edits.SetDates(start=days[0]), edits.SetArrival(time=clock, by=_by(found)))]
    return [(edits.SetArrival(time=clock, by=_by(found), date=days[0]),), *moved] if days[0] in found.dates else moved


def depart(found: Arguments) -> Readings:
    """The day of the journey home is the trip's last."""
    clock, days, changes = _travel_time(found, 9), found.days(), _changes_of_city(found)
    keys = [city.key for city in found.cities("city")]
    days = days or [day for day, (left, _) in changes.items() if left in keys]
    if clock is None or (days and days[0] < found.dates[0]):
        return []
    if not days or days[0] == found.dates[-1]:
        return [(edits.SetDeparture(time=clock, by=_by(found)),)]
    that_day: Readings = (
        [(edits.SetDeparture(time=clock, by=_by(found), date=days[0]),)] if days[0] in found.dates else []
    )
    ends: Readings = [
        (edits.SetDates(days=(days[0] - found.dates[0]).days + 1), edits.SetDeparture(time=clock, by=_by(found)))
    ]
    return that_day + ends if days[0] in changes else ends + that_day


BUILDERS: dict[str, Callable[[Arguments], Readings]] = {
    "trade": trade,
    "lighten": lambda found: _by_fullness(found, lambda day: edits.LightenDay(date=day), fullest=True),
    "fill": fill,
    "free": free,
    "start": start,
    "end": end,
    "only": only,
    "rest": lambda _: [(edits.SetMiddayRest(),)],
    "limit": limit,
    "indoors": indoors,
    "arrive": arrive,
    "depart": depart,
}
