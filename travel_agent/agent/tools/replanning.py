"""What a new plan owes to the one that it replaces."""

from datetime import time

from travel_agent.agent.turn import Turn
from travel_agent.days import format_day
from travel_agent.preferences import Budget
from travel_agent.texts import join_sentences
from travel_agent.trips.trip import Booking, Trip, TripRequest
from travel_agent.trips.wording import escape_markdown


def still_serves(trip: Trip, request: TripRequest, refused: list[str]) -> bool:
    """Planning again for the same request would only throw the traveller's edits away."""
    stops = {stop.place.id for _, stop in trip.stops()}
    return (
        _terms_of(request) == _terms_of(trip.request)
        and set(request.unavailable) == set(trip.request.unavailable)
        and {place.id for place in request.wanted} <= stops | {place.id for place in trip.request.wanted}
        and stops.isdisjoint(refused)
    )


def describe_upheaval(turn: Turn, earlier: Trip, trip: Trip) -> str:
    """What is easy to miss in a plan that was made again."""
    held = {lock.place.id for lock in locks_of(trip)} | {booking.place.id for booking in trip.request.bookings}
    lost = (escape_markdown(lock.place.name(turn.lang)) for lock in locks_of(earlier) if lock.place.id not in held)
    sentences = [turn.say("lock_lost", place=name) for name in lost]
    if trip.request.start != earlier.request.start and turn.state.last_edit:
        sentences.insert(0, turn.say("plan_moved", day=format_day(turn.lang, trip.request.start)))
    return join_sentences(turn.lang, sentences)


def locks_of(trip: Trip) -> tuple[Booking, ...]:
    return tuple(
        Booking(place=stop.place, day=day.date, start=time(*divmod(stop.start, 60)))
        for day, stop in trip.stops()
        if stop.locked and not stop.booked
    )


def _terms_of(request: TripRequest) -> TripRequest:
    """With no budget set, its currency only follows the language of the message."""
    limits = request.limits if request.limits.budget.is_set else request.limits.replace(budget=Budget())
    return request.replace(limits=limits, wanted=(), locks=(), unavailable=(), assumed=())
