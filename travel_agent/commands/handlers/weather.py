"""`get_weather`."""

from datetime import date, timedelta

from travel_agent.commands.handlers.forecast_watch import offer_swap
from travel_agent.commands.lookups import day_to_come, fetch_weather, resolve_city
from travel_agent.commands.vocabulary.queries import GetWeather
from travel_agent.common.days import format_day
from travel_agent.common.texts import join_sentences
from travel_agent.language.scanner import scan
from travel_agent.places.place import City
from travel_agent.replies.draft import Wording
from travel_agent.replies.events import ForecastFound
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown
from travel_agent.weather.forecast import Forecast
from travel_agent.weather.wording import describe_forecast


async def get_weather(turn: Turn, query: GetWeather) -> str:
    city, first = await resolve_city(turn, query.city), day_to_come(turn, query.date)
    fetches = {day: fetch_weather(turn, city, day) for day in (first + timedelta(days=n) for n in range(query.days))}
    forecasts: dict[date, Forecast | None] = {}
    for day, fetch in fetches.items():
        report = await fetch
        turn.notify(*report.notices)
        forecasts[day] = report.forecast
    lines = {day: _describe(turn, city, day, forecast) for day, forecast in forecasts.items()}
    if len(lines) > 1 and not any(forecasts.values()):
        span = " – ".join(format_day(turn.lang, day) for day in (first, max(lines)))
        lines = {first: turn.say("weather_unknown", city=city.name(turn.lang), day=span)}
    known = [forecast for forecast in forecasts.values() if forecast and forecast.source != "typical"]
    text = escape_markdown(join_sentences(turn.lang, lines.values()))
    # That it is unknown, or only typical, must be said whoever words the reply.
    wording = Wording(text) if len(known) == len(lines) else Wording(facts=[text])
    turn.reply.wordings["get_weather"] = Wording() if _was_just_told(turn) else wording
    turn.reply.forecast, turn.reply.weather_of = forecasts[first], (city.key, first)
    if turn.reply.forecast:
        turn.emit(ForecastFound(turn.trace_id, turn.reply.forecast))
    _check_plan(turn, known)
    return "\n".join(f"{day}: {line}" for day, line in lines.items())


def _was_just_told(turn: Turn) -> bool:
    """Feedback on cards brings new ones for the same day, unless it names another."""
    is_feedback = turn.reply.feedback is not None and turn.state.goal == "search"
    return is_feedback and not any(token.has("date") for text in turn.heard.texts for token in scan(text))


def _describe(turn: Turn, city: City, day: date, forecast: Forecast | None) -> str:
    if forecast is None:
        return turn.say("weather_unknown", city=city.name(turn.lang), day=format_day(turn.lang, day))
    return describe_forecast(turn.lang, forecast, turn.services.settings.temperature_unit)


def _check_plan(turn: Turn, forecasts: list[Forecast]) -> None:
    trip = turn.trip if forecasts else None
    if trip and (offer := offer_swap(turn.lang, trip, forecasts, turn.state, turn.traveller.trips)):
        turn.reply.closing.append(escape_markdown(offer))
        turn.reply.suggestions = [turn.say("yes")]
