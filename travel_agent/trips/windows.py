"""When a visit may begin on a day, whatever else is planned."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from travel_agent.places.hours import DAY_MINUTES, DayPart, Span, open_spans
from travel_agent.trips.trip import Day
from travel_agent.trips.visit import Visit, is_night_place

DINNER, DUSK = 17 * 60, 18 * 60
PART_STARTS: dict[DayPart, Span] = {
    "morning": (0, 11 * 60 + 30),
    "afternoon": (13 * 60, 17 * 60),
    "evening": (DUSK, DAY_MINUTES),
}
_NIGHT, _DARK = 19 * 60, 19 * 60 + 30
_USUAL_HOURS, _USUAL_NIGHT_HOURS = (9 * 60, 17 * 60 + 30), (19 * 60, 23 * 60)
_FINE_AFTER_DARK = {"nightlife", "food", "shopping", "performance"}
_NEEDS_DAYLIGHT = {"hiking", "nature", "zoo"}
# In minutes of travel. Retiming another stop costs 400: worse than a square at dusk, better than a bar at noon.
_AFTER_DUSK_COST, _BY_DAY_COST, _ODD_HOUR_COST, _CUT_COST = 60, 300, 900, 2000


class Window(NamedTuple):
    first: int  # The earliest and the latest start.
    last: int
    closes: int


class Choice(NamedTuple):
    """Windows that are equally good, so that only the earliest start among them is worth trying."""

    windows: list[Window]
    cost: int = 0
    is_exact: bool = False  # One start, which holds even before the day's usual beginning.


class Bounds(NamedTuple):
    """What the traveller's pace and free time make of a day."""

    first_stop: int
    last_stop_ends: int
    free: Sequence[Span]


def is_in_part(start: int, part: DayPart | None) -> bool:
    return part is not None and PART_STARTS[part][0] <= start <= PART_STARTS[part][1]


def find_choices(visit: Visit, day: Day, bounds: Bounds) -> list[Choice]:
    """The best first."""
    spans = open_spans(visit.place, day.city, day.date)
    anytime = ((0, DAY_MINUTES),) if spans is None else spans
    choices = []
    if visit.held and visit.at in (None, visit.held[0]):
        start, end = visit.held
        if any(first <= start and end <= last for first, last in anytime):
            choices.append(Choice([Window(start, start, end)], is_exact=True))
    if visit.at is None:
        choices += _free_choices(visit, spans, bounds)
    else:
        windows = _clip(anytime, visit.at, DAY_MINUTES, visit.shortest or visit.minutes)
        choices.append(Choice(_within(windows, visit.at, visit.at), is_exact=True))
    is_fixed = visit.at is not None and (visit.booked or (visit.locked and visit.held is not None))
    free = () if is_fixed else bounds.free
    if free or visit.part:
        choices = [choice._replace(windows=_narrow(choice.windows, visit, free)) for choice in choices]
    return [choice for choice in choices if choice.windows]


def _free_choices(visit: Visit, known: Sequence[Span] | None, bounds: Bounds) -> list[Choice]:
    place, minutes, is_nightly = visit.place, visit.minutes, is_night_place(visit.place)
    spans = (_USUAL_NIGHT_HOURS if is_nightly else _USUAL_HOURS,) if known is None else known
    choices = [Choice(_tasteful(visit, spans, bounds.last_stop_ends))]
    is_odd = known is None or place.categories[:1] in (("performance",), ("nightlife",))
    if not visit.asked or (is_odd and not visit.wanted):
        return choices
    if known is None:
        spans = ((_USUAL_HOURS[0], _USUAL_NIGHT_HOURS[1]),)
    # Only the traveller's own word puts a mountain after dark.
    needs_daylight = not place.indoor and not _NEEDS_DAYLIGHT.isdisjoint(place.categories[:1])
    latest = _DARK if needs_daylight and visit.part != "evening" else DAY_MINUTES
    if is_nightly and visit.wanted:
        choices.append(Choice(_clip(spans, _NIGHT, latest, minutes), _AFTER_DUSK_COST))
    cost = _ODD_HOUR_COST if is_odd else _BY_DAY_COST if is_nightly else _AFTER_DUSK_COST
    choices.append(Choice(_clip(spans, 0, min(bounds.last_stop_ends, latest), minutes), cost))
    if not visit.wanted:
        return choices
    if spans and spans[0][0] <= (early := spans[0][1] - minutes) < bounds.first_stop:
        choices.append(Choice([Window(early, early, spans[0][1])], _ODD_HOUR_COST, is_exact=True))
    lit = [span for span in spans if span[1] <= latest]
    return [*choices, Choice(_clip(lit, 0, DAY_MINUTES, visit.shortest or minutes), _CUT_COST)]


def _tasteful(visit: Visit, spans: Sequence[Span], closes: int) -> list[Window]:
    place = visit.place
    if place.categories[:1] == ("performance",):
        # An evening show is joined at its start.
        windows = _clip(spans, 0, closes, visit.minutes)
        return [window._replace(last=window.first) if window.first >= DINNER else window for window in windows]
    if is_night_place(place):
        windows = _clip(spans, _NIGHT, closes, visit.minutes)
        if windows or place.categories[0] == "nightlife":
            return windows
    if not _is_fine_after_dark(visit, spans):
        closes = min(closes, DUSK)
    return _clip(spans, 0, closes, visit.minutes)


def _narrow(windows: list[Window], visit: Visit, free: Sequence[Span]) -> list[Window]:
    """To the part of the day that was asked for, and around free time."""
    if visit.part and visit.keeps_part:
        windows = _within(windows, *PART_STARTS[visit.part])
    for begins, ends in free:
        clear = []
        for window in windows:
            before = [window] if window.closes <= begins else _within([window], 0, begins - visit.minutes)
            clear += before + _within([window], ends, DAY_MINUTES)
        windows = clear
    return windows


def _within(windows: Sequence[Window], earliest: int, latest: int) -> list[Window]:
    narrowed = (Window(max(first, earliest), min(last, latest), closes) for first, last, closes in windows)
    return [window for window in narrowed if window.first <= window.last]


def _clip(spans: Sequence[Span], opens: int, closes: int, minutes: int) -> list[Window]:
    windows = (Window(max(first, opens), min(last, closes) - minutes, last) for first, last in spans)
    return [window for window in windows if window.first <= window.last]


def _is_fine_after_dark(visit: Visit, spans: Sequence[Span]) -> bool:
    place = visit.place
    opens_late = min((first for first, _ in spans), default=math.inf) >= 15 * 60
    lively = not _FINE_AFTER_DARK.isdisjoint(place.categories) or place.categories[:1] == ("theme_park",)
    return opens_late or lively or bool(place.indoor)
