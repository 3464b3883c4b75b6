"""Fetches what a trip's cities need, so that it is there with no network. Map tiles may not be fetched ahead."""

from collections.abc import Callable
from datetime import datetime

from travel_agent.common.texts import Message
from travel_agent.task.services import Services
from travel_agent.trips.trip import Trip


async def save_for_offline(
    services: Services, trip: Trip, now: datetime, on_progress: Callable[[int, int], object]
) -> list[Message]:
    """Returns what could not be fetched. `on_progress` gets the steps done and their number."""
    cities = list({day.city.key: day.city for day in trip.days}.values())
    total, notices = len(cities) + len(trip.days), await services.rates.refresh(now)
    for done, city in enumerate(cities):
        on_progress(done, total)
        notices += await services.catalog.fetch_ahead(city, lang=services.lang, now=now)
    for done, day in enumerate(trip.days, len(cities)):
        on_progress(done, total)
        notices += (await services.weather.forecast(day.city, day.date, now=now)).notices
    on_progress(total, total)
    return list({repr(notice): notice for notice in notices}.values())
