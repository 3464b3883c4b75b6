"""Words a reminder that is due. One that watches the forecast also looks at the plan, and offers a swap."""

import asyncio
from datetime import datetime

from travel_agent.commands.vocabulary.plan_edits import ShelterDay
from travel_agent.common.texts import Lang, join_sentences, say
from travel_agent.task.services import Services
from travel_agent.task.state import Question, TaskState
from travel_agent.trips.book import TripBook
from travel_agent.trips.reminders import Due
from travel_agent.trips.trip import Trip
from travel_agent.trips.weather_edits import refresh_weather
from travel_agent.trips.wording import describe_offer
from travel_agent.weather.forecast import Forecast
from travel_agent.weather.wording import describe_forecast

_MOST_DAYS_TOLD = 3


async def describe_due(due: Due, state: TaskState, services: Services, trips: TripBook, now: datetime) -> str:
    lang, reminder = state.lang or services.lang, due.reminder
    text = say(lang, "agent.missed_reminder", text=reminder.text) if due.missed else reminder.text
    if not reminder.checks_weather:
        return text
    trip = trips.get(reminder.trip_id) if reminder.trip_id else None
    if trip:
        wanted = [(day.city, day.date) for day in trip.days]
    else:
        city, day = reminder.outing or (state.search.city, state.search.day)
        wanted = [(city, max(day or now.date(), now.date()))] if city else []
    reports = await asyncio.gather(*(services.weather.forecast(city, day, now=now) for city, day in wanted))
    forecasts = [report.forecast for report in reports if report.forecast]
    lines = [describe_forecast(lang, one, services.settings.temperature_unit) for one in forecasts[:_MOST_DAYS_TOLD]]
    offer = offer_swap(lang, trip, forecasts, state, trips) if trip and trips.get(trip.id) else ""
    return "\n".join(filter(None, [text, join_sentences(lang, lines) or say(lang, "agent.no_forecast"), offer]))


def offer_swap(lang: Lang, trip: Trip, forecasts: list[Forecast], state: TaskState, trips: TripBook) -> str:
    """Stores the new forecasts with the trip. If one spoils a day, a plain yes will swap its stops."""
    fresh = {
        one.day: one for one in forecasts for day in trip.days if (day.date, day.city.key) == (one.day, one.city.key)
    }
    before, _ = trips.update(trip.id, lambda stored: refresh_weather(stored, fresh)[0])
    offer = refresh_weather(before, fresh)[1]
    if offer is None:
        return ""
    state.trip_id, state.question = trip.id, Question(kind="offer", options=((ShelterDay(date=offer.day).as_call(),),))
    return describe_offer(lang, offer)
