"""Open-Meteo's forecast."""

from typing import Any

from travel_agent.common.web import Web, reading_reply
from travel_agent.places.place import City
from travel_agent.weather.forecast import Condition
from travel_agent.weather.outlook import DayOutlook, Outlook

REACH_DAYS = 16
_DAILY = (
    "weather_code", "temperature_2m_min", "temperature_2m_max", "precipitation_probability_max", "precipitation_sum",
    "wind_speed_10m_max",
)  # fmt: skip
_WMO_CODES: dict[Condition, tuple[int, ...]] = {
    "clear": (0, 1),
    "partly_cloudy": (2,),
    "overcast": (3,),
    "fog": (45, 48),
    "drizzle": (51, 53, 55),
    "showers": (80, 81),
    "rain": (61, 63),
    "heavy_rain": (65, 82),
    "thunder": (95, 96, 99),
    "sleet": (56, 57, 66, 67),
    "snow": (71, 73, 77, 85),
    "heavy_snow": (75, 86),
}
_CONDITIONS = {code: condition for condition, codes in _WMO_CODES.items() for code in codes}
_TO_METRIC = {"inch": 25.4, "mp/h": 1.609344, "mph": 1.609344, "m/s": 3.6, "kn": 1.852}


async def fetch_outlook(web: Web, city: City) -> Outlook:
    reply = await web.get_json(
        "/v1/forecast",
        latitude=city.latitude,
        longitude=city.longitude,
        timezone="auto",
        forecast_days=REACH_DAYS,
        daily=",".join(_DAILY),
        current="temperature_2m,weather_code",
    )
    with reading_reply():
        daily, units, current = reply["daily"], reply.get("daily_units") or {}, reply.get("current") or {}
        days = {day: _read_day(daily, units, index) for index, day in enumerate(daily["time"])}
        now_unit = (reply.get("current_units") or {}).get("temperature_2m")
        return Outlook(
            days={day: outlook for day, outlook in days.items() if outlook.is_known},
            now_temperature=_metric(current.get("temperature_2m"), now_unit),
            now_condition=_CONDITIONS.get(current.get("weather_code", -1)),
        )


def _read_day(daily: dict[str, Any], units: dict[str, str], index: int) -> DayOutlook:
    code, low, high, chance, rain, wind = (
        _metric(daily[name][index], units.get(name)) if index < len(daily.get(name) or ()) else None for name in _DAILY
    )
    return DayOutlook(
        condition=None if code is None else _CONDITIONS.get(int(code)),
        low=low,
        high=high,
        rain_chance=None if chance is None else round(chance),
        rain_mm=rain,
        wind_kmh=wind,
    )


def _metric(value: float | None, unit: str | None) -> float | None:
    if value is None:
        return None
    return round((value - 32) / 1.8 if unit == "°F" else value * _TO_METRIC.get(unit or "", 1.0), 1)
