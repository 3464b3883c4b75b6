"""How full a day may be."""

import datetime as dt
from typing import NamedTuple

from travel_agent.common.preferences import Effort
from travel_agent.language.notes import ruled_out
from travel_agent.trips.trip import TripRequest

# The planner leaves this much free, for what the traveller asks for by name.
SPARE_STOPS, SPARE_MINUTES = 1, 120
REST_MINUTES, _SHORT_REST_MINUTES = 90, 45
_SMALL_CHILD_UNDER = 7
_SMALL_CHILDREN_END, _FAMILIES_END, _LATE_START = 18 * 60 + 30, 20 * 60 + 30, 10 * 60 + 30


class Pace(NamedTuple):
    name: Effort
    first_stop: int
    last_stop_ends: int
    stops: int
    visit_minutes: int
    rest_minutes: int = 0  # After lunch.


_PACES = {
    "easy": Pace("easy", 9 * 60 + 30, 21 * 60 + 30, 3, 330),
    "moderate": Pace("moderate", 9 * 60, 22 * 60, 4, 480),
    "challenging": Pace("challenging", 8 * 60 + 30, 22 * 60 + 30, 5, 570),
}


def pace_of(request: TripRequest) -> Pace:
    """The slowest companion's."""
    needs = request.limits.special_requirements
    level = request.limits.activity_level or "moderate"
    if (
        request.seniors
        or "senior_friendly" in needs
        or "wheelchair" in needs
        or "stairs" in ruled_out(request.limits.notes)
    ):
        level = "easy"
    elif level == "challenging" and (request.children or "child_friendly" in needs):
        level = "moderate"
    pace, start = _PACES[level], request.day_start
    has_seniors = bool(request.seniors) or "senior_friendly" in needs
    is_small = request.youngest is not None and request.youngest < _SMALL_CHILD_UNDER
    if has_seniors or request.has_children:
        pace = pace._replace(last_stop_ends=_SMALL_CHILDREN_END if is_small else _FAMILIES_END)
    if has_seniors or is_small:
        pace = pace._replace(rest_minutes=_SHORT_REST_MINUTES)
    if request.midday_rest:
        pace = pace._replace(rest_minutes=REST_MINUTES)
    if "early_start" in ruled_out(request.limits.notes):
        pace = pace._replace(first_stop=_LATE_START)
    return pace._replace(first_stop=start.hour * 60 + start.minute) if start else pace


def first_stop_on(request: TripRequest, day: dt.date) -> int:
    """An earliest start that the traveller gave is also when they mean to begin."""
    starts = (free.span[1] for free in request.free_on(day) if free.kind == "before")
    return max(starts, default=pace_of(request).first_stop)
