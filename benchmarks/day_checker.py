"""What makes a lawful day a poor one. Like `trip_checker`, it shares no code with the planner."""

from itertools import combinations, pairwise, permutations

from benchmarks.trip_checker import crow_km
from travel_agent.trips.trip import Day, Trip

WASTED_KM, NEXT_DOOR_KM, OWN_WAY_KM = 3, 0.4, 1.5


def find_flaws(trip: Trip) -> list[str]:
    """Each as `kind: detail`."""
    return [f"doubling back: {day.date}" for day in trip.days if doubles_back(day)] + split_neighbours(trip)


def doubles_back(day: Day) -> bool:
    """The day's route is half as long again as its best order, and by kilometres. An evening out may be anywhere."""
    places = [stop.place for stop in day.stops if stop.start < 18 * 60 and stop.place.latitude is not None]

    def length(route) -> float:
        return sum(crow_km(*pair) for pair in pairwise(route))

    best = min(map(length, permutations(places)))
    return length(places) > max(1.5 * best, best + WASTED_KM)


def split_neighbours(trip: Trip) -> list[str]:
    """One site on two days; or next-door places by day, where one is a journey from the rest of its own day."""
    flaws = []
    for (one_day, one), (other_day, other) in combinations(trip.stops(), 2):
        km = crow_km(one.place, other.place)
        if one_day is other_day or km is None:
            continue
        is_next_door = km <= NEXT_DOOR_KM and max(one.start, other.start) < 18 * 60
        is_special_trip = any(
            min((crow_km(stop.place, rest.place) or 0 for rest in day.stops if rest is not stop), default=0)
            > OWN_WAY_KM
            for day, stop in ((one_day, one), (other_day, other))
        )
        if (one.place.site and one.place.site == other.place.site) or (is_next_door and is_special_trip):
            flaws.append(f"split neighbours: {one.place.id} and {other.place.id}")
    return flaws
