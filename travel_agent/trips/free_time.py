"""Adding to and taking from the time that a request keeps free."""

from travel_agent.common.texts import RefusalError
from travel_agent.places.hours import DAY_MINUTES, Span
from travel_agent.trips.frames import clock_time
from travel_agent.trips.pace import pace_of
from travel_agent.trips.trip import FreeTime, TripRequest


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def supersedes(new: FreeTime, old: FreeTime) -> bool:
    """On the days that they share. An earliest start or a latest end replaces the one before it."""
    return old.kind == new.kind and (new.kind in ("before", "after") or old.span == new.span)


def add_free_time(request: TripRequest, new: FreeTime) -> TripRequest:
    first, last = new.span
    if not 0 <= first < last <= DAY_MINUTES:
        raise RefusalError("trips.bad_span")
    kept: list[FreeTime] = []
    for old in request.free:
        if not supersedes(new, old):
            kept.append(old)
        elif new.day is not None:
            kept += _except_on(old, new.day)
    request = request.replace(free=(*kept, new))
    if new.kind == "before" and new.day is None:
        usual = max(pace_of(each).first_stop for each in (request, request.replace(day_start=None)))
        return request.replace(day_start=clock_time(last) if last < usual else None)
    return request


def give_up(request: TripRequest, index: int, span: Span) -> TripRequest:
    """Without the free time that a stop would take on that day."""
    kept: list[FreeTime] = []
    for free in request.free:
        # The hour between a free morning and a free afternoon is free as well.
        taken = (12 * 60, free.span[1]) if free.part == "afternoon" and _has_free_morning(request, index) else free.span
        kept += _except_on(free, index) if overlap(taken, span) else [free]
    return request.replace(free=tuple(kept))


def _has_free_morning(request: TripRequest, index: int) -> bool:
    return any(free.part == "morning" and free.covers(index) for free in request.free)


def _except_on(free: FreeTime, index: int) -> list[FreeTime]:
    if not free.covers(index):
        return [free]
    return [free.replace(except_days=tuple(sorted((*free.except_days, index))))] if free.day is None else []
