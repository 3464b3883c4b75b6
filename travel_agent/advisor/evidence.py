"""Gathers all that a model's wording may rest on."""

from collections.abc import Iterable
from functools import partial

from travel_agent.advisor.claim_testing import Sources
from travel_agent.advisor.trajectory import ERROR, INTERRUPTED, ChatMessage
from travel_agent.commands.lookups import city_of
from travel_agent.places.limits import broken_limit
from travel_agent.places.place import Place
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context
from travel_agent.weather.service import WeatherReport


def gather_sources(turn: Turn, messages: Iterable[ChatMessage] = ()) -> Sources:
    """A failed call and the model's own earlier words back nothing."""
    limits, offer, trip = turn.limits(), turn.state.offer, turn.trip
    results = [one["content"] for one in messages if one["role"] == "tool"]
    fetched = [one.forecast for one in turn.fetches.arrived.values() if isinstance(one, WeatherReport)]
    known = [*(day.forecast for day in (trip.days if trip else ())), turn.state.forecast, *fetched]

    def is_unwelcome(place: Place) -> bool:
        is_barred = place not in offer.places and broken_limit(place, limits, turn.day)
        return bool(is_barred or place.source in ("idea", "user") or place.id in offer.refused)

    return Sources(
        make_context(turn, turn.now),
        city_of=partial(city_of, turn),
        forecasts=list({(one.city.key, one.day): one for one in known if one}.values()),
        marks=tuple(offer.marks),
        results=[result for result in results if not result.startswith((ERROR, INTERRUPTED))],
        amounts={limits.budget.min, limits.budget.max or 0},
        people=limits.group_size or len(turn.state.party.members) + 1,
        is_unwelcome=is_unwelcome,
    )
