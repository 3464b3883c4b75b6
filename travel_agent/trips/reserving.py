"""Bookings in a trip: what is doubtful about one, and the days that fit around it. Only those days change."""

import datetime as dt
from typing import Literal

from travel_agent.common.folding import fold_name
from travel_agent.common.texts import RefusalError
from travel_agent.places.place import City, Located
from travel_agent.trips import edits
from travel_agent.trips.day_edits import mended, reframed
from travel_agent.trips.margins import stay_on
from travel_agent.trips.records import JOURNEYS, Reservation, Terminal
from travel_agent.trips.trip import Trip, TripRequest

Doubt = Literal["backwards", "outside", "elsewhere", "no_arrival"]
MAX_RESERVATIONS = 200
_DAY = dt.timedelta(days=1)


def doubt_about(trip: Trip, one: Reservation) -> Doubt | None:
    if one.start and one.end and _is_backwards(one.start, one.end):
        return "backwards"
    first, last = one.day, one.last_day
    slack = _DAY * (one.kind in JOURNEYS)
    if last < trip.days[0].date - slack or first > trip.days[-1].date + slack:
        return "outside"
    ends = [end for end in (one.origin, one.destination) if end]
    is_away = ends and all(end.city and not any(end.is_in(day.city) for day in trip.days) for end in ends)
    if is_away and (one.kind not in JOURNEYS or ends[1:]):
        return "elsewhere"
    if is_away:
        return None if one.end else "no_arrival"
    arrives, leaves = _journey_days(trip.request, one)
    if one.kind in JOURNEYS and one.end is None and leaves is None:
        return "no_arrival"
    return (
        "elsewhere"
        if one.kind in JOURNEYS
        and (arrives, leaves) == (None, None)
        and last <= trip.days[-1].date
        and first >= trip.days[0].date
        else None
    )


def add_reservation(trip: Trip, one: Reservation) -> Trip:
    """The same booking again only fills in what was missing."""
    held = trip.request.reservations
    twin = next((other for other in held if other.id == one.id or _is_same(one, other)), None)
    if twin and twin.id != one.id:
        one = twin.replace(**{name: value for name, value in one if value not in (None, "") and name != "id"})
    if one == twin:
        return trip
    if twin is None and len(held) >= MAX_RESERVATIONS:
        raise RefusalError("bookings.too_many", most=MAX_RESERVATIONS)
    others = tuple(other for other in held if other is not twin)
    trip = _with_reservations(
        trip, tuple(sorted((*others, one), key=lambda each: (each.day, each.kind == "stay"))), twin
    )
    return _hold_ticket(trip, one) if one.kind == "ticket" else trip


def remove_reservation(trip: Trip, reservation_id: str) -> Trip:
    """A ticket's stop stays in the plan, free to move."""
    gone = next((one for one in trip.request.reservations if one.id == reservation_id), None)
    if gone is None:
        raise RefusalError("bookings.unknown")
    trip = _with_reservations(trip, tuple(one for one in trip.request.reservations if one is not gone), gone)
    place = gone.destination and gone.destination.place_id
    is_held = any(stop.place.id == place and stop.booked for _, stop in trip.stops())
    return edits.lock_stop(trip, place, False) if place and is_held else trip


def with_journeys(request: TripRequest) -> TripRequest:
    """With the arrivals and departures that its flights and trains give."""
    arrivals, departures = request.arrival_times(), request.departure_times()
    for one in request.reservations:
        arrives, leaves = _journey_days(request, one)
        arrivals |= {arrives: one.end.time()} if one.end and arrives is not None else {}
        departures |= {leaves: one.start.time()} if one.start and leaves is not None else {}
    return request.with_travel(arrivals, departures)


def _with_reservations(trip: Trip, reservations: tuple[Reservation, ...], gone: Reservation | None) -> Trip:
    old = trip.request
    arrives, leaves = _journey_days(old, gone) if gone else (None, None)
    arrivals = {day: at for day, at in old.arrival_times().items() if day != arrives}
    departures = {day: at for day, at in old.departure_times().items() if day != leaves}
    request = with_journeys(old.replace(reservations=reservations).with_travel(arrivals, departures))
    days = []
    for day in trip.days:
        centre = Located(latitude=day.city.latitude, longitude=day.city.longitude) if day.city.latitude else None
        was, now = (stay_on(each, day.date, day.city) for each in (old, request))
        days.append(day.replace(base=now or centre) if was != now else day)
    every = reframed(trip.replace(days=tuple(days)), request, range(len(days))).trip.days
    changed = [
        i
        for i, (a, b) in enumerate(zip(trip.days, every, strict=True))
        if (a.base, set(a.blocks)) != (b.base, set(b.blocks))
    ]
    return mended(reframed(trip.replace(days=tuple(days)), request, changed), changed, "travelling")


def _journey_days(request: TripRequest, one: Reservation) -> tuple[int | None, int | None]:
    """The indexes of the day that it arrives on, and of the day that it leaves a city of the trip."""
    if one.kind not in JOURNEYS or (one.start and one.end and _is_backwards(one.start, one.end)):
        return None, None
    cities = [city for _, city in request.dated_cities()]

    def index_of(moment: dt.datetime | None) -> int | None:
        index = (moment.date() - request.start).days if moment else -1
        return index if 0 <= index < len(cities) else None

    arrives, leaves = index_of(one.end), index_of(one.start)
    if arrives is not None:
        is_way_in = arrives == 0 or cities[arrives].key != cities[arrives - 1].key or one.start is None
        is_way_out = one.origin is not None and one.origin.is_in(cities[arrives])
        arrives = arrives if _is_at(one.destination, cities[arrives], otherwise=is_way_in and not is_way_out) else None
    if leaves is not None:
        is_last, before = leaves == len(cities) - 1, cities[max(leaves - 1, 0)]
        moves_on = before.key != cities[leaves].key
        is_way_in = one.destination is not None and one.destination.is_in(cities[leaves])
        is_home = _is_at(one.origin, cities[leaves], otherwise=is_last and arrives is None and not is_way_in)
        leaves = (
            leaves if is_home or (moves_on and not is_last and _is_at(one.origin, before, otherwise=True)) else None
        )
    return arrives, leaves


def _is_at(end: Terminal | None, city: City, *, otherwise: bool) -> bool:
    if end is None or end.city is None:
        return otherwise
    return end.city.key == city.key or (end.latitude is not None and end.is_in(city) and bool(end.code))


def _is_backwards(start: dt.datetime, end: dt.datetime) -> bool:
    if start.tzinfo and end.tzinfo:
        return end <= start
    return end.replace(tzinfo=None) < start.replace(tzinfo=None) - _DAY / 2  # One of the zones is unknown.


def _is_same(one: Reservation, other: Reservation) -> bool:
    """A journey that was only told by its time is the same as its full booking on that day."""

    def wall(moment: dt.datetime | None) -> dt.datetime | None:
        return moment and moment.replace(tzinfo=None)

    if one.kind != other.kind:
        return False
    names = [fold_name(each.name) for each in (one, other)]
    if one.kind not in JOURNEYS:
        return one.day == other.day and names[0] == names[1]
    pairs = [(wall(a), wall(b)) for a, b in ((one.start, other.start), (one.end, other.end)) if a and b]
    if all(names):
        return names[0] == names[1] and one.day == other.day
    is_bare = any(not (each.start and each.end) for each in (one, other))
    return (
        one.day == other.day
        if not pairs
        else any(a == b or (is_bare and a and b and a.date() == b.date()) for a, b in pairs)
    )


def _hold_ticket(trip: Trip, one: Reservation) -> Trip:
    """A ticket with no hour, which is held at midnight, fixes only the day."""
    day = next((day for day in trip.days if day.date == one.day), None)
    if (
        day is None
        or one.start is None
        or (one.destination and one.destination.city and not one.destination.is_in(day.city))
    ):
        return trip
    at, wanted = (
        one.start.time() if one.start.time() != dt.time() else None,
        one.destination and one.destination.place_id,
    )
    if any(stop.place.id == wanted for _, stop in trip.stops()) and wanted:
        return edits.move_stop(trip, wanted, day.date, at=at, booked=at is not None)
    place = next((each for each in edits.spare_places(trip, day.city) if each.id == wanted), None)
    return edits.add_stop(trip, place or edits.named_place(one.name, day.city), day.date, at=at, booked=at is not None)
