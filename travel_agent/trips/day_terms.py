"""What a request says of particular days, carried along when the days move."""

import datetime as dt
from collections.abc import Mapping

from travel_agent.trips.trip import TripRequest

Moves = Mapping[int, int]  # The new index of each day that is kept, by its old one.


def follow_days(request: TripRequest, moves: Moves) -> TripRequest:
    """Free times and limits go with their days."""
    free = []
    for each in request.free:
        if each.day is None:
            free.append(each.replace(except_days=tuple(sorted(moves[day] for day in each.except_days if day in moves))))
        elif each.day in moves:
            free.append(each.replace(day=moves[each.day]))
    limits = (limit.replace(day=moves[limit.day]) for limit in request.day_limits if limit.day in moves)
    return request.replace(free=tuple(free), day_limits=tuple(limits))


def follow_travel(old: TripRequest, new: TripRequest, moves: Moves) -> TripRequest:
    """The journey into a city stays on its first day there, and the journey out on its last."""
    before, after = ([city.key for _, city in request.dated_cities()] for request in (old, new))

    def follow(index: int, *, is_arrival: bool) -> int | None:
        city = before[index]
        stay = _stay_around(before, index)
        anchors = [moves[day] for day in stay if day in moves] or [day for day, key in enumerate(after) if key == city]
        if not anchors:
            return None
        new_stay = _stay_around(after, anchors[0])
        if index == stay[0] and is_arrival:
            return new_stay[0]
        if index == stay[0] and index > 0:
            # It started a transfer, so it means nothing on a day without one.
            return new_stay[0] if 0 < new_stay[0] < len(after) - 1 else None
        return new_stay[-1] if index == stay[-1] and not is_arrival else moves.get(index)

    arrivals: dict[int, dt.time] = {}
    departures: dict[int, dt.time] = {}
    for times, entries in ((arrivals, old.arrivals), (departures, old.departures)):
        for entry in entries:
            if entry.day < len(before) and (day := follow(entry.day, is_arrival=times is arrivals)) is not None:
                times[day] = entry.at
    arrivals |= {0: old.arrival} if old.arrival else {}
    departures |= {new.last_index: old.departure} if old.departure else {}
    return new.with_travel(arrivals, departures)


def _stay_around(cities: list[str], index: int) -> range:
    """The unbroken run of days in that day's city."""
    elsewhere = [day for day, key in enumerate(cities) if key != cities[index]]
    first = max((day + 1 for day in elsewhere if day < index), default=0)
    return range(first, min((day for day in elsewhere if day > index), default=len(cities)))
