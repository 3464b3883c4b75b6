"""The time between town and a flight or a train, and where each night is spent."""

import datetime as dt

from travel_agent.places.guide import find_guide
from travel_agent.places.place import City, Located
from travel_agent.trips.records import JOURNEYS, Reservation, Terminal
from travel_agent.trips.trip import TripRequest

ARRIVAL_MINUTES, DEPARTURE_MINUTES = 60, 120  # When the kind of journey is unknown, and the least for any.
_UNKNOWN_RIDE_MINUTES, _SETTLING_MINUTES = 50, 30
_TO_GET_OUT = {True: 60, False: 30}  # By whether the flight is international.
_TO_GET_THROUGH = {True: 180, False: 120}


def journey_on(request: TripRequest, day: dt.date, at: dt.time, *, arriving: bool) -> Reservation | None:
    for one in request.reservations:
        moment = one.end if arriving else one.start
        if one.kind in JOURNEYS and moment and (moment.date(), moment.time()) == (day, at):
            return one
    return None


def minutes_after(journey: Reservation | None, city: City, request: TripRequest) -> int:
    """From arriving to being ready to go out."""
    if journey is None or journey.kind == "train":
        return ARRIVAL_MINUTES
    return _TO_GET_OUT[_is_abroad(journey, city, request)] + _ride(journey.destination, city) + _SETTLING_MINUTES


def minutes_before(journey: Reservation | None, city: City, request: TripRequest) -> int:
    if journey is None or journey.kind == "train":
        return DEPARTURE_MINUTES
    return _TO_GET_THROUGH[_is_abroad(journey, city, request)] + _ride(journey.origin, city)


def stay_on(request: TripRequest, day: dt.date, city: City) -> Located | None:
    """That night's, or else the one that is left that morning."""
    stays = [
        (one.start.date(), one.destination)
        for one in request.reservations
        if one.kind == "stay" and one.start and one.start.date() <= day <= (one.end or one.start).date()
    ]
    for _, at in sorted(stays, key=lambda stay: stay[0], reverse=True):
        if at and at.latitude is not None and at.is_in(city):
            return Located(**at.model_dump(include=set(Located.model_fields)))
    return None


def _is_abroad(journey: Reservation, city: City, request: TripRequest) -> bool:
    """In doubt the longer margin holds, except in mainland China, where most flights stay within it."""
    if journey.is_international is not None:
        return journey.is_international
    return request.origin.country != city.country if request.origin else city.country != "CN"


def _ride(airport: Terminal | None, city: City) -> int:
    guide = find_guide(city)
    rides = [one.minutes for one in (guide.gateways if guide else ()) if one.kind == "airport"]
    return (airport and airport.minutes) or max(rides, default=_UNKNOWN_RIDE_MINUTES)
