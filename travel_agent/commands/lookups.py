"""What a tool is, and what several of them need."""

import asyncio
import datetime as dt
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from travel_agent.common.folding import fold_name
from travel_agent.common.texts import say
from travel_agent.language.scanner import scan
from travel_agent.places.catalog import Amenities
from travel_agent.places.cities import city_named, find_city
from travel_agent.places.geocoding import Location
from travel_agent.places.guide import find_guide
from travel_agent.places.place import City, Place
from travel_agent.readers.entities.names import find_place
from travel_agent.readers.entities.when import resolve_day
from travel_agent.replies.events import Link
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.weather.service import WeatherReport

# For all of a request's services together, so that the answer comes within six seconds.
_SERVICE_SECONDS = 5.0
_GEONAMES = "https://www.geonames.org/"


class ToolError(Exception):
    """A call that cannot be served. Its text goes back to the policy as the observation."""


class Arguments(BaseModel):
    model_config = ConfigDict(defer_build=True, str_strip_whitespace=True, extra="forbid")


@dataclass(frozen=True)
class Tool:
    """`run` returns the observation. A tool with no `description` is the planner's alone."""

    name: str
    arguments: type[Arguments]
    run: Callable[[Turn, Any], Awaitable[str]]
    description: str = ""


def _read_day(value: Any, info: ValidationInfo) -> Any:
    """Models write "tomorrow" as often as an ISO date."""
    if not isinstance(value, str) or not info.context:
        return value
    with suppress(ValueError):
        return dt.date.fromisoformat(value)
    days = [resolve_day(token["date"], info.context["now"]) for token in scan(value[:80]) if token.has("date")]
    return days[0] if days and days[0] else value or None


Name = Annotated[str, Field(min_length=1, max_length=120)]
Day = Annotated[dt.date | None, BeforeValidator(_read_day)]


async def resolve_city(turn: Turn, name: str) -> City:
    """The conversation's city where that is meant, with coordinates if they can be had."""
    state = turn.state
    known = [
        *filter(None, [state.city]),
        *(city for city, _ in state.itinerary.legs),
        *turn.services.catalog.own_cities(),
    ]
    named = city_named(name)
    city = next(
        (city for city in known if named.key == city.key or fold_name(name) == fold_name(city.name_zh or "-")), named
    )
    if city.latitude is not None:
        return city
    location = await asyncio.shield(turn.start_fetch(("city", city), lambda: turn.services.catalog.locate(city)))
    turn.notify(*location.notices)
    if location.choices or (location.city and location.city != find_city(location.city.name("en"))):
        add_links(turn, Link(title=say(turn.lang, "sources.geonames_credit"), url=_GEONAMES))
    if location.choices:
        names = [", ".join(filter(None, (c.name(turn.lang), c.region, c.country))) for c in location.choices]
        if state.question is None:
            text = turn.say("which_city", city=city.name(turn.lang), choices=turn.say("list_separator").join(names))
            turn.ask(Question(kind="choice", choices=location.choices, subject=city.key), text, *names)
        raise ToolError(f"'{name}' is ambiguous. The user is being asked to choose: {'; '.join(names)}.")
    if location.city and state.city == city:
        state.city = location.city
    return location.city or city


def resolve_place(turn: Turn, name: str) -> Place:
    """By id or by name, among the places that a source vouches for."""
    state = turn.state
    known = [
        *state.offer,
        *state.seen,
        *state.accepted,
        *(turn.services.catalog.local_places(state.city) if state.city else ()),
    ]
    place = next((place for place in known if place.id == name), None) or find_place(name, state.city, known)
    if place is None:
        raise ToolError(f"No source lists a place called '{name}'.")
    return place


def city_of(turn: Turn, place: Place) -> City:
    cities = [*filter(None, [turn.state.city]), *(city for city, _ in turn.state.itinerary.legs)]
    cities += turn.services.catalog.own_cities()
    city = next((city for city in cities if city.key == place.city), None) or city_named(place.city)
    guide = find_guide(city) if place.source == "guide" else None
    return guide.city if guide else city


def fetch_weather(turn: Turn, city: City, day: dt.date) -> "asyncio.Task[WeatherReport]":
    return turn.start_fetch(
        ("weather", city.key, day),
        lambda: turn.services.weather.forecast(city, day, now=turn.now, seconds=seconds_left(turn)),
    )


def fetch_amenities(turn: Turn, city: City) -> "asyncio.Task[Amenities]":
    return turn.start_fetch(
        ("amenities", city.key),
        lambda: turn.services.catalog.amenities(city, lang=turn.lang, now=turn.now, seconds=seconds_left(turn)),
    )


def seconds_left(turn: Turn) -> float:
    """For the services that had to wait until the city was found on the map."""
    spent = (found.seconds for found in turn.fetched.values() if isinstance(found, Location))
    return _SERVICE_SECONDS - max(spent, default=0)


def add_links(turn: Turn, *links: Link) -> None:
    turn.links = list(dict.fromkeys([*turn.links, *links]))


def day_to_come(turn: Turn, day: dt.date | None) -> dt.date:
    if day and day < turn.now.date():
        raise ToolError(f"{day} has passed: today is {turn.now.date()}.")
    return day or turn.day
