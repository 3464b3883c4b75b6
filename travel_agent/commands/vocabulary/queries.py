"""Commands that only look things up."""

from typing import Any, Literal

from travel_agent.commands.vocabulary.base import Date, Name, Query, described
from travel_agent.common.preferences import Category

MOST_CARDS, MOST_FORECAST_DAYS = 10, 7
OVERVIEW = ("about", "price", "hours", "duration")


class GetWeather(Query):
    """Weather in a city on a date."""

    city: Name = described("The city")
    date: Date | None = described("ISO date", None)
    days: int = described("How many days", 1, ge=1, le=MOST_FORECAST_DAYS)


class GetAttraction(Query):
    """Show cards of real places, in place of any on show. The user's limits always apply."""

    city: Name = described("The city")
    weather: Any = described("What the user says of it; used if there is no forecast", None)
    preferences: Any = described("Wishes for this search, such as 'indoor, free, no museums'", None)
    date: Date | None = described("ISO date", None)
    kind: Category | None = described("Only this kind", None)
    count: int | None = described("How many", None, ge=1, le=MOST_CARDS)
    like: str | None = described("A place that they should resemble", None)
    near: str | None = described("A neighbourhood, or 'hotel'", None)
    first: str | None = None  # A place that the user asked for by name.


class CheckAvailability(Query):
    """Is a place open, closed or sold out on a date?"""

    place: Name = described("Its name")
    date: Date | None = described("ISO date", None)


class DescribePlace(Query):
    """Known facts of a place."""

    place: Name = described("Its name")
    facts: tuple[str, ...] = OVERVIEW


class SuggestDestinations(Query):
    """Three cities that suit a month."""

    month: int | None = described("1 to 12", None, ge=1, le=12)


class GetFoodOrStay(Query):
    """Dishes and food streets, or areas to stay."""

    city: Name = described("The city")
    topic: Literal["eat", "stay"] = described("Which")
    near: str | None = described("A place to eat near", None)


class ShowPlan(Query):
    """Show the plan, its cost, what to book or pack, or how to export it."""

    date: Date | None = described("Only this day, ISO", None)
    topic: Literal["show", "total", "booking", "checklist", "export"] = described("What to show", "show")
    place: str | None = None  # Only the day of this stop.
    currency: str | None = None  # Of the cost.


class ListReminders(Query):
    """The pending reminders, with their ids."""


class Reflect(Query):
    offered = False
