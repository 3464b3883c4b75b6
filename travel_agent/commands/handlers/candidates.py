"""Gathers a city's places, and what the ranking needs to know."""

import asyncio
from datetime import date

from travel_agent.commands.lookups import fetch_weather, seconds_left
from travel_agent.common.preferences import Preferences, describe_budget, label
from travel_agent.places.availability import check_availability
from travel_agent.places.catalog import Found
from travel_agent.places.guide import find_guide
from travel_agent.places.place import City, Place
from travel_agent.places.ranking import Situation
from travel_agent.replies.events import Link
from travel_agent.task.turn import Turn
from travel_agent.weather.forecast import Forecast
from travel_agent.weather.wording import condition_label

# The web query should hold the weather, but a dead weather service must not hold up the search.
_WAIT_FOR_WEATHER_SECONDS = 1.2


def start_search(turn: Turn, city: City, day: date) -> "asyncio.Task[tuple[Place, ...]]":
    """Every source's places. The turn waits for it before it ends, so that links and notices are not lost."""

    async def query() -> str:
        weather = fetch_weather(turn, city, day)
        if not turn.services.searches_web:
            return ""
        await asyncio.wait([weather], timeout=min(_WAIT_FOR_WEATHER_SECONDS, seconds_left(turn) / 4))
        return _query(turn, weather.result().forecast if weather.done() else None)

    async def search() -> Found:
        listed, catalog = _listed(turn, city), turn.services.catalog
        return await catalog.search(
            city, lang=turn.lang, query=query, now=turn.now, seconds=seconds_left(turn), on_listed=listed.set_result
        )

    async def collect() -> tuple[Place, ...]:
        found = await turn.fetches.start(("places", city.key), search)
        turn.notify(*found.notices)
        turn.reply.add_links(*(Link(title=title, url=url) for title, url in found.links))
        return found.places

    turn.fetches.background.append(task := asyncio.create_task(collect()))
    return task


async def first_places(turn: Turn, city: City, search: "asyncio.Task[tuple[Place, ...]]") -> tuple[Place, ...]:
    """What is known without waiting for the web search, which starts last and mostly adds links."""
    if find_guide(city):
        return turn.services.catalog.local_places(city)
    listed = _listed(turn, city)
    await asyncio.wait([listed, search], return_when=asyncio.FIRST_COMPLETED)
    return (search if search.done() else listed).result()


def _listed(turn: Turn, city: City) -> "asyncio.Future[tuple[Place, ...]]":
    return turn.fetches.listed.setdefault(city.key, asyncio.Future())


def describe_situation(
    turn: Turn, city: City, day: date, forecast: Forecast | None, like: Place | None = None
) -> Situation:
    state, activity = turn.state, turn.traveller.memory.activity
    is_gone = like and check_availability(like, city, day, tuple(state.offer.marks)).state in ("closed", "sold_out")
    return Situation(
        city,
        day,
        party_limits(turn),
        forecast,
        weights=activity.weights(turn.now),
        verdicts=activity.verdicts(),
        peers=turn.traveller.peers(),
        part=state.search.part,
        strategy=state.rejections.strategy,
        aversions=tuple(state.rejections.aversions),
        rejected=tuple(state.rejections.places),
        like=like,
        only_near="far" in state.rejections.aversions and not is_gone,
        asked_price=bool(state.party.wishes.find("budget")),
        now=turn.now,
    )


def party_limits(turn: Turn) -> Preferences:
    """With no size stated, the party is the user and those known to be coming."""
    limits, party = turn.limits(), turn.state.party.members
    return limits.replace(group_size=limits.group_size or (len(party) + 1 if party else None))


def public_wishes(turn: Turn) -> str:
    """The preferences that may leave this computer, in a few words."""
    limits = turn.limits(public=True)
    words = [
        label(turn.lang, name)
        for name in (*(turn.state.search.kinds or limits.attraction_types), *limits.special_requirements)
    ]
    return " ".join([*words, *([describe_budget(turn.lang, limits.budget)] if limits.budget.is_set else [])])


def _query(turn: Turn, forecast: Forecast | None) -> str:
    weather = condition_label(turn.lang, forecast.condition) if forecast and forecast.condition else ""
    shelter = turn.say("indoor") if (forecast and forecast.hazard) or turn.state.search.indoor else ""
    return " ".join(filter(None, (weather, shelter, public_wishes(turn))))
