"""Positions for names that the user gave: from the trip, the guide, or a search of the map."""

import asyncio
from collections.abc import Sequence
from statistics import mean

from travel_agent.commands.vocabulary.base import Command
from travel_agent.commands.vocabulary.plan_edits import AddStop, SwapStop
from travel_agent.commands.vocabulary.records import AddBooking, FollowOutline
from travel_agent.common.folding import fold_name
from travel_agent.language.scanner import scan
from travel_agent.places.catalog import Found
from travel_agent.places.cities import city_named
from travel_agent.places.guide import find_guide
from travel_agent.places.merging import is_same_name
from travel_agent.places.place import City, Located, Place
from travel_agent.readers.entities.names import find_place
from travel_agent.task.turn import Turn
from travel_agent.trips.terminals import find_lodging

_MOST_SEARCHED = 12  # In one turn, to keep within the service's fair use.


async def search_map(turn: Turn, names: Sequence[str], city: City) -> dict[str, Place]:
    """By the name asked. Nothing of a private message is sent."""
    names = [] if turn.heard.is_private else list(dict.fromkeys(names))[:_MOST_SEARCHED]

    def start(name: str) -> "asyncio.Task[Found]":
        return turn.fetches.start(("named", city.key, name), lambda: turn.services.catalog.find_place(name, city))

    answers = await asyncio.gather(*map(start, names))
    turn.notify(*(notice for answer in answers for notice in answer.notices))
    return {name: answer.places[0] for name, answer in zip(names, answers, strict=True) if answer.places}


async def with_positions(turn: Turn, wanted: Sequence[Place], listed: Sequence[Place], city: City) -> list[Place]:
    """Each place that is only a name becomes a source's, where one has it."""
    bare = [one for one in wanted if one.source == "user" and one.latitude is None and one.city == city.key]
    found = {
        one.id: match
        for one in bare
        for match in listed[::-1]
        if any(is_same_name(one.name_en, name, city) for name in (match.name_en, match.name_zh, *match.aliases))
    }
    searched = await search_map(turn, [one.name_en for one in bare if one.id not in found], city)
    found |= {one.id: searched[one.name_en] for one in bare if one.name_en in searched}
    return [found.get(one.id, one) for one in wanted]


async def look_up_names(turn: Turn, commands: Sequence[Command]) -> tuple[Command, ...]:
    """Ahead of an edit, whose handler needs no service. A hotel is searched by its name alone."""
    trip, done = turn.trip, []
    for command in commands:
        day = (
            command.start.date()
            if isinstance(command, AddBooking) and command.start
            else getattr(command, "date", None)
        )
        cities = [one.city for one in trip.days if day in (None, one.date)] if trip else []
        named = command.city and city_named(command.city) if isinstance(command, FollowOutline) else None
        if city := named or next(iter(cities), None):
            known = (*turn.state.offer.seen, *turn.state.offer.places, *(trip.reserve if trip else ()))
            names = [
                one
                for one in _names_in(command)
                if all(one != place.id for place in known)
                and "." not in one[1:-1].replace(". ", "")
                and not find_place(one, city, known)
            ]
            found = await search_map(turn, names, city)
            if isinstance(command, AddBooking) and (hotel := found.get(command.name)):
                command = command.replace(latitude=hotel.latitude, longitude=hotel.longitude)
            else:
                turn.state.offer.remember(list(found.values()))
        done.append(command)
    return tuple(done)


async def find_spot(turn: Turn, name: str, city: City) -> Place | None:
    """Somewhere to look near, or to stay: the trip's hotel, a neighbourhood, or any place on the map."""
    trip, guide, folded = turn.trip, find_guide(city), fold_name(name)
    places = [*turn.state.offer.seen, *turn.services.catalog.local_places(city)]
    if all(token.has("stay self") or token.is_idle for token in scan(name)):
        bases = (
            day.base
            for day in (trip.days if trip else ())
            if day.city.key == city.key and day.base and day.base.name("en")
        )
        return _as_place(next(bases, None), city)
    if place := next((one for one in places if one.id == name), None) or find_place(name, city, places):
        return place if place.latitude is not None else None
    if area := [
        one
        for one in (guide.places if guide else ())
        if folded in fold_name(one.area_en) or folded in fold_name(one.area_zh)
    ]:
        middle = {axis: mean(getattr(one, axis) for one in area) for axis in ("latitude", "longitude")}
        return _as_place(Located(name_en=name, name_zh=name, **middle), city)
    return (await search_map(turn, [name], city)).get(name) or _as_place(find_lodging(name, "", [city], city), city)


def _as_place(spot: Located | None, city: City) -> Place | None:
    if spot is None or spot.latitude is None:
        return None
    return Place(
        id=f"spot.{city.key}", city=city.key, source="user", **spot.model_dump(include=set(Located.model_fields))
    )


def _names_in(command: Command) -> list[str]:
    match command:
        case AddStop(place=name) | SwapStop(replacement=str(name)) | AddBooking(kind="stay", latitude=None, name=name):
            return [name] if name else []
        case FollowOutline():
            return [stop.name for stop in command.stops]
    return []
