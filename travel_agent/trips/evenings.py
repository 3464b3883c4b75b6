"""How a day ends: the ride back from a far district, and dinner."""

from travel_agent.places.hours import DAY_MINUTES
from travel_agent.trips.pace import pace_of
from travel_agent.trips.travel import estimate_hop, round_up
from travel_agent.trips.trip import Block, Day, TripRequest
from travel_agent.trips.windows import DINNER, DUSK

MEAL_MINUTES = 60
LAST_DINNER = 19 * 60 + 30
FAR_KM = 8
_LAST_LATE_DINNER = 21 * 60 + 30


def end_day(day: Day, request: TripRequest) -> Day:
    """Of a day that has its stops and its lunch."""
    blocks = list(day.blocks)
    if day.stops:
        last, dinner = day.stops[-1], _dinner_between_stops(day)
        free = max(last.end, *(block.end for block in blocks if block.kind != "departure"), 0)
        usual = DUSK if request.has_children or request.seniors else DUSK + 30
        is_hungry, last_start = dinner is None and not _dines_at_a_stop(day), _last_dinner(day)
        if day.base and (day.base.distance_km(last.place) or 0) > FAR_KM:
            hop = estimate_hop(
                last.place, day.base, request.limits.transport_mode, easy=pace_of(request).name == "easy"
            )
            if is_hungry and round_up(free, 15) <= last_start < round_up(free + hop.minutes, 15) and free >= DINNER:
                dinner = round_up(free, 15)  # The ride would outlast dinner time, so it waits.
                free = dinner + MEAL_MINUTES
            if free + hop.minutes <= day.latest:
                blocks.append(Block(kind="way_back", start=free, end=free + hop.minutes, by=hop.mode))
                free += hop.minutes
        if dinner is None and is_hungry:
            dinner = round_up(max(free, usual), 15)
            dinner = dinner if dinner <= last_start else None
        blocks += [] if dinner is None else [Block(kind="dinner", start=dinner, end=dinner + MEAL_MINUTES)]
    elif day.latest == DAY_MINUTES and 14 * 60 < day.earliest <= _LAST_LATE_DINNER and blocks:
        dinner = round_up(max(day.earliest, DUSK), 15)  # All that a late arrival leaves time for.
        blocks.append(Block(kind="dinner", start=dinner, end=dinner + MEAL_MINUTES))
    return day.replace(blocks=tuple(sorted(blocks, key=lambda block: block.start)))


def _last_dinner(day: Day) -> int:
    return min(_LAST_LATE_DINNER, day.latest - MEAL_MINUTES)


def _dinner_between_stops(day: Day) -> int | None:
    free = day.earliest
    for stop in day.stops:
        leaves = stop.travel.start if stop.travel else stop.start
        start = min(max(free, DUSK), leaves - MEAL_MINUTES)
        if max(free, DINNER) <= start <= LAST_DINNER and "food" not in stop.place.categories:
            return start
        free = stop.end
    return None


def _dines_at_a_stop(day: Day) -> bool:
    return any(
        stop.end >= DUSK + MEAL_MINUTES
        and ("food" in stop.place.categories or stop.start < DINNER < LAST_DINNER < stop.end)
        for stop in day.stops
    )
