"""What several handlers need: a name as a city or a place, and the services' answers."""

import asyncio
import datetime as dt

from travel_agent.common.folding import fold_name
from travel_agent.common.texts import say
from travel_agent.places.catalog import Amenities
from travel_agent.places.cities import city_named, find_city
from travel_agent.places.geocoding import Location
from travel_agent.places.guide import find_guide
from travel_agent.places.place import City, Place
from travel_agent.places.regions import find_region
from travel_agent.readers.entities.names import find_place
from travel_agent.replies.events import Link
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown
from travel_agent.weather.service import WeatherReport

# For all of a request's services together, so that the answer comes within six seconds.
_SERVICE_SECONDS = 5.0
_GEONAMES = "https://www.geonames.org/"


class ToolError(Exception):
    """A call that cannot be served. Its text goes back to the policy as the observation."""


async def resolve_city(turn: Turn, name: str) -> City:
    """The conversation's city where that is meant, with coordinates if they can be had."""
    state = turn.state
    known = [
        *filter(None, [state.search.city]),
        *cities_in_view(turn),
        *turn.services.catalog.own_cities(),
    ]
    named = city_named(name)
    if named.latitude is None and (region := find_region(name)):
        raise ToolError(f"'{name}' is a region. Name its cities, such as {', '.join(region.cities)}.")
    city = next(
        (city for city in known if named.key == city.key or fold_name(name) == fold_name(city.name_zh or "-")), named
    )
    if city.latitude is not None:
        return city
    location = await asyncio.shield(turn.fetches.start(("city", city), lambda: turn.services.catalog.locate(city)))
    turn.notify(*location.notices)
    if location.choices or (location.city and location.city != find_city(location.city.name("en"))):
        turn.reply.add_links(Link(title=say(turn.lang, "sources.geonames_credit"), url=_GEONAMES))
    if location.choices:
        names = [", ".join(filter(None, (c.name(turn.lang), c.region, c.country))) for c in location.choices]
        if state.question is None:
            text = turn.say("which_city", city=city.name(turn.lang), choices=turn.say("list_separator").join(names))
            turn.ask(Question(kind="choice", choices=location.choices, subject=city.key), text, *names)
        raise ToolError(f"'{name}' is ambiguous. The user is being asked to choose: {'; '.join(names)}.")
    if (found := location.city) and found.region and not find_city(found.name("en")) and "," not in found.name("en"):
        where = ", ".join(dict.fromkeys(filter(None, (found.name(turn.lang), found.region, found.country))))
        turn.reply.lead = list(dict.fromkeys([*turn.reply.lead, turn.say("took_city", city=escape_markdown(where))]))
    if location.city and state.search.city == city:
        state.search.city = location.city
    return location.city or city


def resolve_place(turn: Turn, name: str) -> Place:
    """By id or by name, among the places that a source vouches for."""
    state = turn.state
    known = [
        *state.offer.places,
        *state.offer.seen,
        *state.offer.accepted,
        *(turn.services.catalog.local_places(state.search.city) if state.search.city else ()),
    ]
    place = next((place for place in known if place.id == name), None) or find_place(name, state.search.city, known)
    if place is None:
        raise ToolError(f"No source lists a place called '{name}'.")
    return place


def cities_in_view(turn: Turn) -> list[City]:
    trip = turn.trip
    return [*(city for city, _ in turn.state.brief.legs), *(leg.city for leg in (trip.request.legs if trip else ()))]


def city_of(turn: Turn, place: Place) -> City:
    cities = [*filter(None, [turn.state.search.city]), *cities_in_view(turn)]
    cities += turn.services.catalog.own_cities()
    city = next((city for city in cities if city.key == place.city), None) or city_named(place.city)
    guide = find_guide(city) if place.source == "guide" else None
    return guide.city if guide else city


def fetch_weather(turn: Turn, city: City, day: dt.date) -> "asyncio.Task[WeatherReport]":
    return turn.fetches.start(
        ("weather", city.key, day),
        lambda: turn.services.weather.forecast(city, day, now=turn.now, seconds=seconds_left(turn)),
    )


def fetch_amenities(turn: Turn, city: City) -> "asyncio.Task[Amenities]":
    return turn.fetches.start(
        ("amenities", city.key),
        lambda: turn.services.catalog.amenities(city, lang=turn.lang, now=turn.now, seconds=seconds_left(turn)),
    )


def seconds_left(turn: Turn) -> float:
    """For the services that had to wait until the city was found on the map."""
    spent = (found.seconds for found in turn.fetches.arrived.values() if isinstance(found, Location))
    return _SERVICE_SECONDS - max(spent, default=0)


def day_to_come(turn: Turn, day: dt.date | None) -> dt.date:
    if day and day < turn.now.date():
        raise ToolError(f"{day} has passed: today is {turn.now.date()}.")
    return day or turn.day
