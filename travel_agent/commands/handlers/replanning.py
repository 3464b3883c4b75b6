"""How much of a plan survives a change of its limits."""

from collections.abc import Collection
from contextlib import suppress
from datetime import time

from travel_agent.common.preferences import Budget, Preferences
from travel_agent.common.texts import RefusalError
from travel_agent.places.limits import broken_limit
from travel_agent.trips import edits
from travel_agent.trips.draft import Draft
from travel_agent.trips.pace import pace_of
from travel_agent.trips.trip import Booking, Trip, TripRequest


def still_serves(trip: Trip, request: TripRequest) -> bool:
    """Whether the days keep their shape under the request. Planning again would then only throw edits away."""
    held = {stop.place.id for _, stop in trip.stops()} | {place.id for place in trip.request.wanted}
    return (
        _terms_of(request) == _terms_of(trip.request)
        and set(request.unavailable) == set(trip.request.unavailable)
        and {place.id for place in request.wanted} <= held
    )


def needs_new_days(trip: Trip, request: TripRequest) -> bool:
    """Whether a change of limits asks for more than stand-ins: a pace, a way of travel, or money for what was cut."""
    old, new = _terms_of(trip.request).limits, _terms_of(request).limits
    was_short = any(one.reason in ("budget", "unknown_price") for one in trip.left_out) or old.budget.max == 0
    return old.replace(budget=new.budget) != new or (old.budget != new.budget and was_short)


def mend_for_limits(trip: Trip, request: TripRequest, refused: Collection[str]) -> Trip | None:
    """The same days, with a stand-in for each stop that the limits rule out. None when that is not enough."""
    terms = {
        "limits": request.limits,
        "children": request.children,
        "seniors": request.seniors,
        "youngest": request.youngest,
        "origin": request.origin,
    }
    if not request.limits.budget.is_set and not trip.request.limits.budget.is_set:
        terms["limits"] = request.limits.replace(budget=trip.request.limits.budget)  # Only its currency may differ.
    limits, draft = request.limits.replace(budget=Budget()), Draft(request, trip.days)
    is_new = trip.request.replace(**terms) != trip.request
    barred = [
        (day.date, visit.place.id)
        for day, visits in zip(trip.days, draft.visits, strict=True)
        for visit in visits
        if visit.place.id in refused
        or (is_new and (draft.breaks_needs(visit.place) if visit.wanted else broken_limit(visit.place, limits, None)))
    ]
    if is_new:
        reserve = tuple(place for place in trip.reserve if not broken_limit(place, limits, None))
        trip = trip.replace(request=trip.request.replace(**terms), reserve=reserve, revision=trip.revision + 1)
    set_aside = trip.set_aside
    try:
        for day, place_id in barred:
            with suppress(RefusalError):
                trip = edits.swap_stop(trip, place_id, on=day)
                continue
            trip = edits.remove_stop(trip, place_id, on=day)
    except RefusalError:
        return None
    if not is_new:
        return trip
    draft = Draft(trip.request, trip.days)
    # They may come back if the limit is lifted, unlike what the user took out.
    return None if draft.refusal(dict(enumerate(draft.visits))) == "budget" else trip.replace(set_aside=set_aside)


def locks_of(trip: Trip) -> tuple[Booking, ...]:
    return tuple(
        Booking(place=stop.place, day=day.date, start=time(*divmod(stop.start, 60)))
        for day, stop in trip.stops()
        if stop.locked and not stop.booked
    )


def _terms_of(request: TripRequest) -> TripRequest:
    """What shapes the days, beyond which places may be in them."""
    budget = request.limits.budget
    limits = Preferences(
        budget=budget if budget.is_set else Budget(),  # Its currency then only follows the message's language.
        transport_mode=request.limits.transport_mode,
        activity_level=pace_of(request).name,
    )
    return request.replace(
        limits=limits,
        children=0,
        seniors=0,
        youngest=None,
        origin=None,
        wanted=(),
        locks=(),
        unavailable=(),
        assumed=(),
    )
