"""Writes that need places and forecasts first: a new plan, new dates or cities, new limits. They store nothing."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import groupby
from typing import Any

from travel_agent.commands.handlers.candidates import party_limits
from travel_agent.commands.handlers.locating import find_spot, with_positions
from travel_agent.commands.handlers.records import add_booking
from travel_agent.commands.handlers.replanning import locks_of, mend_for_limits, needs_new_days, still_serves
from travel_agent.commands.handlers.trip_sources import find_stay, gather_sources
from travel_agent.commands.holdings import Holdings, trip_in_view
from travel_agent.commands.lookups import ToolError, day_to_come, resolve_city, resolve_place
from travel_agent.commands.vocabulary.base import Write
from travel_agent.commands.vocabulary.plan_edits import FitTrip, Replan, SetCities, SetDates, SetStay
from travel_agent.commands.vocabulary.records import AddBooking
from travel_agent.commands.vocabulary.writes import MOST_CITIES, PlanTrip
from travel_agent.common.folding import fold_name
from travel_agent.common.texts import RefusalError
from travel_agent.common.web import in_background
from travel_agent.memory.profile import AGE
from travel_agent.places.place import City, Located, Place
from travel_agent.readers.entities.when import numbered_day
from travel_agent.task.limits import count_dependants, with_wishes
from travel_agent.task.turn import Turn
from travel_agent.trips import day_edits, edits, planner
from travel_agent.trips.brief import Brief, When
from travel_agent.trips.reshaping import reshape_trip
from travel_agent.trips.trip import MAX_DAYS, Assumption, Booking, FreeTime, Leg, Trip, TripRequest
from travel_agent.trips.wording import escape_markdown

_USUAL_DAYS_A_CITY = 2


async def plan_trip(turn: Turn, command: PlanTrip, held: Holdings) -> Holdings:
    """A trip to a city of the one in view is that same trip, so that a calendar updates its events."""
    search, brief = turn.state.search, turn.state.brief
    if max(command.days or 0, sum(command.days_in_each)) > MAX_DAYS:
        raise RefusalError("agent.too_many_days", most=MAX_DAYS)
    cities = [await resolve_city(turn, name) for name in command.cities]
    if not (cities := cities or list(filter(None, [search.city or turn.home]))):
        raise ToolError("Name the cities.")
    if len(cities) > MOST_CITIES:
        raise RefusalError("commands.too_many_cities", most=MOST_CITIES)
    earlier = held.trip if held.trip and any(day.city.key == cities[0].key for day in held.trip.days) else None
    brief = brief.with_more(_named_places(turn, command.places))
    start = day_to_come(turn, command.start) if command.start else None
    lengths = command.days_in_each or tuple(length for _, length in brief.legs if length)
    if earlier is None:
        legs, assumed = _split(cities, lengths, command.days or (None if command.days_in_each else search.days))
        assumed += [] if start or search.day else ["dates"]
        request = TripRequest(legs=legs, start=start or search.day or turn.first_free_day, assumed=tuple(assumed))
    else:
        is_same = [city.key for city in cities] == [leg.city.key for leg in earlier.request.legs]
        keeps_legs = is_same and not lengths and command.days in (None, len(earlier.days))
        legs = earlier.request.legs if keeps_legs else _split(cities, lengths, command.days or len(earlier.days))[0]
        earlier = await _reshape(turn, earlier, start or earlier.request.start, legs)
        request = earlier.request
    request = _with_brief(_with_limits(turn, request, earlier), brief, earlier, turn.state.offer.accepted)
    held = held.replace(trip=await _plan(turn, request, earlier, stay=brief.stay, afresh=command.afresh))
    for call in turn.state.held_bookings:
        with suppress(RefusalError):  # It is for another trip.
            held = add_booking(AddBooking.model_validate(call.arguments), held, only_if_plain=True)
    return held


async def replan(turn: Turn, _: Replan, held: Holdings) -> Holdings:
    trip = trip_in_view(held)
    return held.replace(trip=await _plan(turn, _with_limits(turn, trip.request, trip), trip, afresh=True))


async def fit_trip(turn: Turn, _: FitTrip, held: Holdings) -> Holdings:
    trip = trip_in_view(held)
    request = _with_limits(turn, trip.request, trip)
    if not needs_new_days(trip, request) and (mended := mend_for_limits(trip, request, turn.state.offer.refused)):
        return held.replace(trip=mended)
    return held.replace(trip=await _plan(turn, request, trip))


async def set_dates(turn: Turn, command: SetDates, held: Holdings) -> Holdings:
    """Days come and go at the end, unless one is named."""
    trip = trip_in_view(held)
    kept = [day for day in trip.days if day.date != command.without]
    if command.without and len(kept) == len(trip.days):
        raise RefusalError("trips.no_such_day", day=command.without.isoformat())
    length = command.days or len(kept)
    planner.check_size([length])
    cities = [*(day.city for day in kept), *[trip.days[-1].city] * length][:length]
    start = command.start or trip.request.start + timedelta(days=command.without == trip.request.start)
    return held.replace(trip=await _reshape(turn, trip, start, _as_legs(cities), without=command.without))


async def set_cities(turn: Turn, command: SetCities, held: Holdings) -> Holdings:
    trip = trip_in_view(held)
    if len(command.cities) != len(command.days):
        raise ToolError("Give one number of days for each city.")
    planner.check_size([days for days in command.days if days])
    named = [(await resolve_city(turn, name), days) for name, days in zip(command.cities, command.days, strict=True)]
    legs = _as_legs([city for city, days in named for _ in range(days)])
    return held.replace(trip=await _reshape(turn, trip, trip.request.start, legs))


async def set_stay(turn: Turn, command: SetStay, held: Holdings) -> Holdings:
    trip = trip_in_view(held)
    stay = await _find_stay(turn, command.name, trip.request, (await gather_sources(turn, trip.request, trip)).spots)
    if stay is None:
        raise RefusalError("agent.stay_unknown", name=command.name)
    return held.replace(trip=day_edits.set_stay(trip, stay))


async def _find_stay(turn: Turn, name: str, request: TripRequest, spots: Sequence[Located]) -> Located | None:
    if known := find_stay(name, spots):
        return known
    for leg in request.legs:
        if spot := await find_spot(turn, name, leg.city):
            return Located(name_en=name, name_zh=name, latitude=spot.latitude, longitude=spot.longitude)
    return None


async def _reshape(turn: Turn, trip: Trip, start: date, legs: tuple[Leg, ...], without: date | None = None) -> Trip:
    if (start, legs, without) == (trip.request.start, trip.request.legs, None):
        return trip
    if start != trip.request.start and start < turn.now.date():
        raise RefusalError("trips.passed", day=start.isoformat())
    found, now = await gather_sources(turn, trip.request.replace(start=start, legs=legs), trip), turn.now
    _name_blank_cities(turn, [leg.city for leg in legs if not found.candidates[leg.city.key]])
    return await in_background(
        lambda: reshape_trip(
            trip,
            start=start,
            legs=legs,
            now=now,
            candidates=found.candidates,
            forecasts=found.forecasts,
            eateries=found.eateries,
            without=without,
        )
    )


async def _plan(
    turn: Turn, request: TripRequest, earlier: Trip | None, *, stay: str | None = None, afresh: bool = False
) -> Trip:
    found, now = await gather_sources(turn, request, earlier), turn.now
    if not any(found.candidates.values()) and not request.wanted:
        raise RefusalError("agent.nothing_to_plan", city=request.legs[0].city.name(turn.lang))
    for leg in request.legs:
        listed = found.candidates[leg.city.key]
        request = request.replace(wanted=_unique(await with_positions(turn, request.wanted, listed, leg.city)))
    if stay:
        request = request.replace(stay=await _find_stay(turn, stay, request, found.spots))
        turn.reply.closing += [] if request.stay else [turn.say("stay_unknown", name=escape_markdown(stay))]
    if earlier and not afresh and request.limits.transport_mode != earlier.request.limits.transport_mode:
        earlier = day_edits.set_transport(earlier, request.limits.transport_mode)
    is_kept = earlier and not afresh and still_serves(earlier, request)
    if earlier and is_kept and (mended := mend_for_limits(earlier, request, turn.state.offer.refused)):
        return mended
    sourced = {place.city for place in request.wanted} | {key for key, places in found.candidates.items() if places}
    _name_blank_cities(turn, [leg.city for leg in request.legs if leg.city.key not in sourced])
    trip = await in_background(
        lambda: planner.plan_trip(request, found.candidates, found.forecasts, found.eateries, now=now)
    )
    if earlier is None:
        return trip
    return trip.replace(
        id=earlier.id, created_at=earlier.created_at, revision=earlier.revision + 1, set_aside=earlier.set_aside
    )


def _name_blank_cities(turn: Turn, cities: Sequence[City]) -> None:
    lines = (turn.say("nothing_to_plan", city=escape_markdown(city.name(turn.lang))) for city in cities)
    turn.reply.closing += [line for line in lines if line not in turn.reply.closing]


def _as_legs(cities: Sequence[City]) -> tuple[Leg, ...]:
    return tuple(Leg(city=city, days=len(list(run))) for city, run in groupby(cities))


def _split(cities: list[City], lengths: Sequence[int], days: int | None) -> tuple[tuple[Leg, ...], list[Assumption]]:
    if len(lengths) == len(cities) and days in (None, sum(lengths)):
        planner.check_size(lengths)
        return tuple(Leg(city=city, days=length) for city, length in zip(cities, lengths, strict=True)), []
    assumed: list[Assumption] = ["split"] if len(cities) > 1 else []
    assumed += [] if days else ["days"]
    return planner.split_days(cities, days or _USUAL_DAYS_A_CITY * len(cities)), assumed


def _named_places(turn: Turn, names: Sequence[str]) -> Brief:
    """A name from a model must be a source's or the user's."""
    wanted, unlisted = [], []
    for name in names:
        try:
            wanted.append(resolve_place(turn, name))
        except ToolError:
            unlisted += [name] * any(fold_name(name) in fold_name(text) for text in turn.heard.texts)
    return Brief(wanted=tuple(wanted), unlisted=tuple(unlisted))


def _with_limits(turn: Turn, request: TripRequest, earlier: Trip | None) -> TripRequest:
    party = turn.state.party
    merged = with_wishes(turn.profile, party.wishes)
    children, seniors = count_dependants(merged, party)
    ages = [entry.value for label in party.members for entry in merged.find(AGE, label)]
    marks = ((mark.place_id, mark.day) for mark in turn.state.offer.marks)
    origin = turn.state.search.origin or request.origin or turn.home
    return request.replace(
        origin=origin if origin and origin.key != request.legs[0].city.key else None,
        limits=party_limits(turn),
        children=children,
        seniors=seniors,
        youngest=min(ages) if ages and children else None,
        locks=locks_of(earlier) if earlier else (),
        wanted=_unique(
            [*request.wanted, *(stop.place for _, stop in (earlier.stops() if earlier else ()) if stop.locked)]
        ),
        unavailable=tuple(dict.fromkeys((*request.unavailable, *marks))),
    )


def _with_brief(request: TripRequest, brief: Brief, earlier: Trip | None, accepted: Sequence[Place]) -> TripRequest:
    start, length = request.start, len(request.dated_cities())

    def day_of(when: When) -> date | None:
        return numbered_day(start, when, length) if isinstance(when, int) else when

    planned = {stop.place.id: day.date for day, stop in earlier.stops()} if earlier else {}
    bookings = {booking.place.id: booking for booking in request.bookings}
    for place, when, clock in brief.tickets:
        bookings[place.id] = Booking(place=place, day=day_of(when) or planned.get(place.id, start), start=clock)
    days = ((day_of(when), part) for when, part in brief.free)
    free = [FreeTime(day=day and (day - start).days, part=part) for day, part in days]
    unlisted = [edits.named_place(name, request.legs[0].city) for name in brief.unlisted]
    dropped, keys = (
        {place.id for place in (earlier.set_aside if earlier else ())},
        {leg.city.key for leg in request.legs},
    )
    wanted = [*brief.wanted, *unlisted, *request.wanted, *(place for place in accepted if place.id not in dropped)]
    return request.replace(
        wanted=_unique([place for place in wanted if place.city in keys]),
        bookings=tuple(bookings.values()),
        free=tuple(dict.fromkeys((*request.free, *(one for one in free if 0 <= (one.day or 0) < length)))),
        arrival=brief.arrival or request.arrival,
        departure=brief.departure or request.departure,
        midday_rest=brief.midday_rest or request.midday_rest,
        day_start=brief.day_start or request.day_start,
    )


def _unique(places: Sequence[Place]) -> tuple[Place, ...]:
    return tuple({place.id: place for place in places}.values())


PLANNERS: dict[type[Write], Callable[[Turn, Any, Holdings], Awaitable[Holdings]]] = {
    PlanTrip: plan_trip,
    Replan: replan,
    FitTrip: fit_trip,
    SetDates: set_dates,
    SetCities: set_cities,
    SetStay: set_stay,
}
