"""What the scheduler needs from the services for a trip's cities and days."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from statistics import median

from travel_agent.commands.handlers.candidates import describe_situation, start_search
from travel_agent.commands.lookups import fetch_amenities, fetch_weather
from travel_agent.common.folding import fold_name
from travel_agent.common.web import in_background
from travel_agent.places.guide import Area
from travel_agent.places.limits import broken_limit
from travel_agent.places.place import City, Located, Place
from travel_agent.places.ranking import rank_places
from travel_agent.task.turn import Turn
from travel_agent.trips.trip import Trip, TripRequest
from travel_agent.weather.forecast import Forecast

_MOST_CANDIDATES = 80


@dataclass(frozen=True)
class Sources:
    candidates: dict[str, list[Place]]  # By `City.key`, best first.
    eateries: dict[str, tuple[Area, ...]]
    forecasts: dict[date, Forecast]
    spots: list[Located]  # Whatever a stay can be named by.


async def gather_sources(turn: Turn, request: TripRequest, earlier: Trip | None) -> Sources:
    cities = {leg.city.key: leg.city for leg in request.legs}
    reports = [fetch_weather(turn, city, day) for day, city in request.dated_cities()]
    amenities = {key: fetch_amenities(turn, city) for key, city in cities.items()}
    ranked = await asyncio.gather(*(_rank(turn, city, request, earlier) for city in cities.values()))
    found = {key: await fetch for key, fetch in amenities.items()}
    forecasts: dict[date, Forecast] = {}
    for report in await asyncio.gather(*reports):
        turn.notify(*report.notices)
        forecasts |= {report.forecast.day: report.forecast} if report.forecast else {}
    spots: list[Located] = [spot for one in found.values() for spot in (*one.stay, *one.eat)]
    spots += (place for places in ranked for place in places)
    spots += (place for city in cities.values() for place in turn.services.catalog.local_places(city))
    eateries = {key: one.eat for key, one in found.items()}
    return Sources(dict(zip(cities, ranked, strict=True)), eateries, forecasts, spots)


def find_stay(name: str, spots: Sequence[Located]) -> Located | None:
    for spot in spots:
        names = [fold_name(known) for known in (spot.name_en, spot.name_zh, *getattr(spot, "aliases", ())) if known]
        if spot.latitude is not None and any(fold_name(name) in known or known in fold_name(name) for known in names):
            return Located(**spot.model_dump(include=set(Located.model_fields)))
    return None


async def _rank(turn: Turn, city: City, request: TripRequest, earlier: Trip | None) -> list[Place]:
    first_day = next(day for day, where in request.dated_cities() if where.key == city.key)
    places = await start_search(turn, city, first_day)
    # The budget is the scheduler's to keep, since it holds for a day's or a trip's tickets together.
    limits = request.limits.without_budget()
    unwanted = {*turn.state.offer.refused, *(place.id for place in (earlier.set_aside if earlier else ()))}
    unwanted.update(turn.traveller.memory.activity.visited())
    if not places:
        ideas = await _ideas(turn, city, request, earlier)
        return [place for place in ideas if place.id not in unwanted and not broken_limit(place, limits, None)]
    paid = [price for place in places if (price := place.price_on(first_day))]
    if paid and "expensive" in turn.state.rejections.aversions:  # Ranking alone would not do: plans lean to fame.
        usual = median(paid)
        unwanted |= {place.id for place in places if (place.price_on(first_day) or 0) > usual}
    allowed = (place for place in places if place.id not in unwanted and not broken_limit(place, limits, None))
    situation = replace(describe_situation(turn, city, first_day, None), now=None)
    ranked = await in_background(lambda: rank_places(list(allowed), situation, _MOST_CANDIDATES))
    return [pick.place for pick in ranked]


async def _ideas(turn: Turn, city: City, request: TripRequest, earlier: Trip | None) -> list[Place]:
    """A model is asked once for a city, and not when the user has named enough places."""
    known = (*(stop.place for _, stop in earlier.stops()), *earlier.reserve) if earlier else ()
    ideas = [place for place in known if place.source == "idea" and place.city == city.key]
    named = {fold_name(place.name_en) for place in request.wanted if place.city == city.key}
    days, imagine = sum(leg.days for leg in request.legs if leg.city.key == city.key), turn.imagine
    if imagine and not ideas and len(named) < 2 * days:
        ideas = list(await turn.fetches.start(("ideas", city.key), lambda: imagine(city, days)))
    return [place for place in ideas if not any(name in fold_name(place.name_en) for name in named)]
