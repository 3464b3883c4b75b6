"""A forecast in words."""

from travel_agent.common.days import format_day, format_month
from travel_agent.common.texts import Lang, say
from travel_agent.common.units import format_speed
from travel_agent.settings.values import TemperatureUnit
from travel_agent.weather.forecast import WINDY_KMH, Condition, Forecast

_OLD_MINUTES = 90
_WORTH_MENTIONING_PERCENT = 20
_CREDITS = {"open-meteo": ("Open-Meteo", "https://open-meteo.com/"), "wttr": ("wttr.in", "https://wttr.in/")}


def describe_forecast(lang: Lang, forecast: Forecast, unit: TemperatureUnit = "C") -> str:
    values = {
        "city": forecast.city.name(lang),
        "day": format_day(lang, forecast.day),
        "conditions": _join(lang, _conditions(lang, forecast, unit) + _present(lang, forecast, unit)),
    }
    if forecast.source == "typical":
        return say(lang, "weather.typical", month=format_month(lang, forecast.day.month), **values)
    if forecast.age_minutes < _OLD_MINUTES:
        return say(lang, "weather.forecast", **values)
    hours = round(forecast.age_minutes / 60)
    age = say(lang, "weather.hours", count=hours) if hours < 48 else say(lang, "weather.days", count=hours // 24)
    return say(lang, "weather.old_forecast", age=age, **values)


def describe_conditions(lang: Lang, forecast: Forecast, unit: TemperatureUnit = "C") -> str:
    """Without city or date."""
    text = _join(lang, _conditions(lang, forecast, unit))
    return say(lang, "weather.typically", conditions=text) if forecast.source == "typical" else text


def condition_label(lang: Lang, condition: Condition) -> str:
    return say(lang, f"weather.{condition}")


def format_temperature(celsius: float, unit: TemperatureUnit = "C") -> str:
    return f"{_degrees(celsius, unit)}°{unit}"


def attribution(forecast: Forecast) -> tuple[str, str] | None:
    """The title and address of the link that must stand beside the forecast."""
    is_from_archive = forecast.source == "typical" and forecast.fetched_at
    return _CREDITS.get("open-meteo" if is_from_archive else forecast.source)


def _conditions(lang: Lang, forecast: Forecast, unit: TemperatureUnit) -> list[str]:
    parts = [condition_label(lang, forecast.condition)] if forecast.condition else []
    low, high = forecast.low, forecast.high
    if low is not None and high is not None:
        parts.append(say(lang, "weather.range", low=_degrees(low, unit), high=format_temperature(high, unit)))
    elif high is not None:
        parts.append(say(lang, "weather.high", high=format_temperature(high, unit)))
    elif low is not None:
        parts.append(say(lang, "weather.low", low=format_temperature(low, unit)))
    if (forecast.rain_chance or 0) >= _WORTH_MENTIONING_PERCENT:
        name = "snow_chance" if forecast.hazard == "snow" else "rain_chance"
        parts.append(say(lang, f"weather.{name}", percent=forecast.rain_chance))
    if forecast.wind_kmh and forecast.wind_kmh >= WINDY_KMH:
        parts.append(say(lang, "weather.wind", speed=format_speed(lang, forecast.wind_kmh)))
    if forecast.wet_days is not None:
        parts.append(
            say(lang, "weather.wet_day" if forecast.wet_days == 1 else "weather.wet_days", count=forecast.wet_days)
        )
    return parts


def _present(lang: Lang, forecast: Forecast, unit: TemperatureUnit) -> list[str]:
    if forecast.now_temperature is None:
        return []
    temperature = format_temperature(forecast.now_temperature, unit)
    if forecast.now_condition is None:
        return [say(lang, "weather.now", temperature=temperature)]
    sky = condition_label(lang, forecast.now_condition)
    return [say(lang, "weather.now_with_sky", temperature=temperature, sky=sky)]


def _degrees(celsius: float, unit: TemperatureUnit) -> int:
    return round(celsius * 1.8 + 32 if unit == "F" else celsius)


def _join(lang: Lang, parts: list[str]) -> str:
    return ("，" if lang == "zh" else ", ").join(parts)
