"""What a new plan owes to the one that it replaces."""

from datetime import time

from travel_agent.common.days import format_day
from travel_agent.common.preferences import Budget, Preferences
from travel_agent.common.texts import join_sentences
from travel_agent.places.limits import broken_limit
from travel_agent.task.turn import Turn
from travel_agent.trips.draft import Draft
from travel_agent.trips.pace import pace_of
from travel_agent.trips.trip import Booking, Trip, TripRequest
from travel_agent.trips.wording import escape_markdown


def still_serves(trip: Trip, request: TripRequest, refused: list[str]) -> bool:
    """Whether the plan keeps to the request as it is now. Planning again would then only throw edits away."""
    stops = {stop.place.id for _, stop in trip.stops()}
    return (
        _terms_of(request) == _terms_of(trip.request)
        and set(request.unavailable) == set(trip.request.unavailable)
        and {place.id for place in request.wanted} <= stops | {place.id for place in trip.request.wanted}
        and stops.isdisjoint(refused)
        and _keeps_limits(trip, request)
    )


def carry_over(trip: Trip, request: TripRequest) -> Trip:
    """The same days under limits that they already keep, so that later edits keep them too."""
    limits = request.limits.replace(budget=Budget())
    return trip.replace(
        request=trip.request.replace(limits=request.limits, children=request.children, seniors=request.seniors),
        reserve=tuple(place for place in trip.reserve if not broken_limit(place, limits, None)),
        revision=trip.revision + 1,
    )


def describe_upheaval(turn: Turn, earlier: Trip, trip: Trip) -> str:
    """What is easy to miss in a plan that was made again."""
    held = {lock.place.id for lock in locks_of(trip)} | {booking.place.id for booking in trip.request.bookings}
    lost = (escape_markdown(lock.place.name(turn.lang)) for lock in locks_of(earlier) if lock.place.id not in held)
    sentences = [turn.say("lock_lost", place=name) for name in lost]
    if trip.request.start != earlier.request.start:
        sentences.insert(0, turn.say("plan_moved", day=format_day(turn.lang, trip.request.start)))
    elif trip.outline() != earlier.outline():
        sentences.insert(0, turn.say("plan_remade"))
    return join_sentences(turn.lang, sentences)


def locks_of(trip: Trip) -> tuple[Booking, ...]:
    return tuple(
        Booking(place=stop.place, day=day.date, start=time(*divmod(stop.start, 60)))
        for day, stop in trip.stops()
        if stop.locked and not stop.booked
    )


def _keeps_limits(trip: Trip, request: TripRequest) -> bool:
    if request.limits == trip.request.limits and request.party_size == trip.request.party_size:
        return True
    draft, limits = Draft(request, trip.days), request.limits.replace(budget=Budget())
    return draft.refusal(dict(enumerate(draft.visits))) is None and not any(
        draft.breaks_needs(visit.place) if visit.wanted else broken_limit(visit.place, limits, None)
        for visits in draft.visits
        for visit in visits
    )


def _terms_of(request: TripRequest) -> TripRequest:
    """What shapes the days, beyond which places may be in them."""
    budget = request.limits.budget
    limits = Preferences(
        budget=budget if budget.is_set else Budget(),  # Its currency then only follows the message's language.
        transport_mode=request.limits.transport_mode,
        activity_level=pace_of(request).name,
    )
    return request.replace(limits=limits, children=0, seniors=0, wanted=(), locks=(), unavailable=(), assumed=())
