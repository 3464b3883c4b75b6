"""Runs a query, whoever gave it."""

from collections.abc import Awaitable, Callable
from typing import Any

from travel_agent.advisor.reflecting import reflect_on_rejections
from travel_agent.advisor.trajectory import ERROR
from travel_agent.commands.handlers import advice, places, reminders, showing, sights, weather
from travel_agent.commands.lookups import ToolError
from travel_agent.commands.vocabulary import queries
from travel_agent.commands.vocabulary.base import Query
from travel_agent.common.texts import RefusalError
from travel_agent.replies.draft import Wording
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown

_HANDLERS: dict[type[Query], Callable[[Turn, Any], Awaitable[str]]] = {
    queries.GetWeather: weather.get_weather,
    queries.GetAttraction: sights.get_attraction,
    queries.CheckAvailability: places.check_place,
    queries.DescribePlace: places.describe_place,
    queries.SuggestDestinations: advice.choose_destinations,
    queries.GetFoodOrStay: advice.get_food_or_stay,
    queries.ShowPlan: showing.show_plan,
    queries.ListReminders: reminders.list_reminders,
    queries.Reflect: reflect_on_rejections,
}


async def look_up(turn: Turn, query: Query) -> str:
    """The observation. One that cannot be served gives one too, so that a model can mend its call."""
    try:
        return await _HANDLERS[type(query)](turn, query)
    except ToolError as error:
        return f"{ERROR}{error}"
    except RefusalError as refusal:
        turn.reply.wordings[query.tool()] = Wording(facts=[escape_markdown(refusal.message.render(turn.lang))])
        return f"{ERROR}{refusal}"
