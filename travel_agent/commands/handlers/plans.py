"""`plan_trip`. The policy says what is wanted; code does the scheduling."""

import asyncio
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from statistics import median

from pydantic import Field

from travel_agent.commands.handlers.candidates import describe_situation, party_limits, start_search
from travel_agent.commands.handlers.replanning import carry_over, describe_upheaval, locks_of, still_serves
from travel_agent.commands.lookups import (
    Arguments,
    Day,
    Name,
    Tool,
    day_to_come,
    fetch_amenities,
    fetch_weather,
    resolve_city,
)
from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import Budget
from travel_agent.common.texts import RefusalError
from travel_agent.common.web import in_background
from travel_agent.places.guide import Area
from travel_agent.places.limits import broken_limit
from travel_agent.places.place import City, Located, Place
from travel_agent.places.ranking import rank_places
from travel_agent.task.limits import count_dependants, with_wishes
from travel_agent.task.state import Call, Question
from travel_agent.task.turn import Turn, Wording
from travel_agent.trips import edits, planner
from travel_agent.trips.trip import MAX_DAYS, Assumption, Leg, Trip, TripRequest
from travel_agent.trips.wording import describe_trip, escape_markdown, last_day_to_book, places_to_book
from travel_agent.weather.forecast import Forecast

_USUAL_DAYS_A_CITY = 2
_MOST_CANDIDATES = 80


class PlanArguments(Arguments):
    cities: list[Name] = Field(min_length=1, max_length=10)
    days: int | None = Field(default=None, ge=1)
    start: Day = None
    afresh: bool = False


async def plan_trip(turn: Turn, arguments: PlanArguments) -> str:
    state, book = turn.state, turn.traveller.trips
    if (arguments.days or 0) > MAX_DAYS:
        raise RefusalError("agent.too_many_days", most=MAX_DAYS)
    cities = [await resolve_city(turn, name) for name in arguments.cities]
    earlier = turn.trip
    request = _request(turn, cities, arguments, earlier)
    reports = [fetch_weather(turn, city, day) for day, city in request.dated_cities()]
    gathered = await asyncio.gather(*(_gather(turn, city, request, earlier) for city in cities))
    forecasts: dict[date, Forecast] = {}
    for report in await asyncio.gather(*reports):
        turn.notify(*report.notices)
        forecasts |= {report.forecast.day: report.forecast} if report.forecast else {}
    candidates = {city.key: places for city, (places, _, _) in zip(cities, gathered, strict=True)}
    if not any(candidates.values()) and not request.wanted:
        raise RefusalError("agent.nothing_to_plan", city=cities[0].name(turn.lang))
    sourced = {place.city for place in request.wanted} | {key for key, places in candidates.items() if places}
    blank = [escape_markdown(city.name(turn.lang)) for city in cities if city.key not in sourced]
    turn.closing += [turn.say("nothing_to_plan", city=name) for name in blank]
    stay = _find_stay(turn, [spot for places, eat, sleep in gathered for spot in (*sleep, *eat, *places)])
    eateries = {city.key: eat for city, (_, eat, _) in zip(cities, gathered, strict=True)}
    request, now = request.replace(stay=stay), turn.now
    if earlier and not arguments.afresh and still_serves(earlier, request, state.refused):
        return _keep_plan(turn, earlier, request)
    trip = await in_background(lambda: planner.plan_trip(request, candidates, forecasts, eateries, now=now))
    if earlier:  # The same trip, so that a calendar updates its events and does not add more.
        trip = trip.replace(id=earlier.id, revision=earlier.revision + 1, set_aside=earlier.set_aside)
    book.save(trip)
    state.move_to(cities[0])
    state.itinerary.free = []
    _note_for_undo(turn, earlier, trip)
    state.days, state.day = len(trip.days), arguments.start or state.day
    change = describe_upheaval(turn, earlier, trip) if earlier else ""
    return present_plan(turn, trip, change, offers_reminder=earlier is None)


def _keep_plan(turn: Turn, trip: Trip, request: TripRequest) -> str:
    if not turn.has_remembered and request.limits.replace(budget=trip.request.limits.budget) == trip.request.limits:
        return present_plan(turn, trip, turn.say("plan_stands"), offers_reminder=False)
    before, after = turn.traveller.trips.update(trip.id, lambda stored: carry_over(stored, request))
    _note_for_undo(turn, before, after)
    return present_plan(turn, after, turn.say("plan_fits"), offers_reminder=False)


def _note_for_undo(turn: Turn, before: Trip | None, after: Trip) -> None:
    """A plan that follows from something just remembered is taken back together with it."""
    turn.state.last_edit = (before, after) if before else None
    turn.state.last_changed = "memory" if turn.has_remembered else "plan"


def _request(turn: Turn, cities: list[City], arguments: PlanArguments, earlier: Trip | None) -> TripRequest:
    state, itinerary = turn.state, turn.state.itinerary
    assumed: list[Assumption] = [] if arguments.start or state.day else ["dates"]
    lengths = [length for _, length in itinerary.legs if length]
    if len(lengths) == len(cities) > 1 and arguments.days in (None, sum(lengths)):
        legs = tuple(Leg(city=city, days=length) for city, length in zip(cities, lengths, strict=True))
    else:
        legs = planner.split_days(cities, arguments.days or _USUAL_DAYS_A_CITY * len(cities))
        assumed += ["split"] if len(cities) > 1 else []
        assumed += [] if arguments.days else ["days"]
    locked = [stop.place for _, stop in earlier.stops() if stop.locked] if earlier else []
    unlisted = [edits.named_place(name, cities[0]) for name in itinerary.unlisted]
    named = [*itinerary.wanted, *unlisted, *locked, *(earlier.request.wanted if earlier else ()), *state.accepted]
    dropped = {place.id for place in earlier.set_aside} if earlier else set()
    keys = {city.key for city in cities}
    kept_free = [*(earlier.request.free if earlier else ()), *itinerary.free]
    children, seniors = count_dependants(with_wishes(turn.profile, state.wishes), state)
    return TripRequest(
        legs=legs,
        start=day_to_come(turn, arguments.start) if arguments.start else turn.state.day or turn.first_free_day,
        limits=party_limits(turn),
        children=children,
        seniors=seniors,
        wanted=tuple({place.id: place for place in named if place.city in keys and place.id not in dropped}.values()),
        bookings=tuple(itinerary.bookings),
        locks=locks_of(earlier) if earlier else (),
        free=tuple(dict.fromkeys(free for free in kept_free if 0 <= (free.day or 0) < sum(leg.days for leg in legs))),
        arrival=itinerary.arrival,
        departure=itinerary.departure,
        midday_rest=itinerary.midday_rest,
        day_start=itinerary.day_start,
        unavailable=tuple(
            {*((mark.place_id, mark.day) for mark in state.marks), *(earlier.request.unavailable if earlier else ())}
        ),
        assumed=tuple(assumed),
    )


async def _gather(
    turn: Turn, city: City, request: TripRequest, earlier: Trip | None
) -> tuple[list[Place], tuple[Area, ...], tuple[Area, ...]]:
    """A city's candidates, best first, and where to eat and to sleep."""
    first_day = next(day for day, where in request.dated_cities() if where.key == city.key)
    amenities = fetch_amenities(turn, city)
    places = await start_search(turn, city, first_day)
    # The budget is the scheduler's to keep, since it holds for a day's or a trip's tickets together.
    limits = request.limits.replace(budget=Budget())
    unwanted = {*turn.state.refused, *(place.id for place in (earlier.set_aside if earlier else ()))}
    paid = [price for place in places if (price := place.price_on(first_day))]
    if paid and "expensive" in turn.state.aversions:  # Ranking alone would not do: a plan leans to famous sights.
        usual = median(paid)
        unwanted |= {place.id for place in places if (place.price_on(first_day) or 0) > usual}
    allowed = (place for place in places if place.id not in unwanted and not broken_limit(place, limits, None))
    situation = replace(describe_situation(turn, city, first_day, None), now=None)
    ranked = await in_background(lambda: rank_places(list(allowed), situation, _MOST_CANDIDATES))
    found = await amenities
    return [pick.place for pick in ranked], found.eat, found.stay


def _find_stay(turn: Turn, spots: list[Located]) -> Located | None:
    name = turn.state.itinerary.stay
    if not name:
        return None
    for spot in spots:
        names = [fold_name(known) for known in (spot.name_en, spot.name_zh, *getattr(spot, "aliases", ())) if known]
        if spot.latitude is not None and any(fold_name(name) in known or known in fold_name(name) for known in names):
            return Located(**spot.model_dump(include=set(Located.model_fields)))
    turn.closing.append(turn.say("stay_unknown", name=escape_markdown(name)))
    return None


def present_plan(turn: Turn, trip: Trip, change: str, *, offers_reminder: bool) -> str:
    state = turn.state
    text = describe_trip(turn.lang, trip, turn.services.settings.temperature_unit)
    earlier = turn.wordings.get("plan", Wording()).facts[:-1]
    turn.wordings["plan"] = Wording(facts=[*earlier, *filter(None, [change]), text])
    turn.planned = True
    state.trip_id, state.goal, state.stage = trip.id, "plan", "planning"
    state.put_on_offer([stop.place for _, stop in trip.stops()])
    if offers_reminder and not turn.traveller.temporary and state.question is None:
        _offer_reminder(turn, trip)
    return text.replace("\\", "")


def _offer_reminder(turn: Turn, trip: Trip) -> None:
    for day, stop in places_to_book(trip)[:1]:
        last_day = last_day_to_book(day, stop)
        at = max(
            datetime.combine(last_day, time(9), turn.now.tzinfo), turn.now.replace(microsecond=0) + timedelta(hours=1)
        )
        name = stop.place.name(turn.lang)
        arguments = {"text": turn.say("book_place", place=name), "at": at.isoformat()}
        call = Call(tool="set_reminder", arguments=arguments, thought=turn.say("thought_set_reminder"))
        turn.ask(
            Question(kind="remind", call=call),
            turn.say("offer_reminder", place=escape_markdown(name)),
            turn.say("yes"),
            blocking=False,
        )


TOOLS = [Tool("plan_trip", PlanArguments, plan_trip, "Schedule day plans. `afresh` drops the user's edits.")]
