"""wttr.in's forecast: three days, in three-hour steps, every number a string."""

from collections import Counter
from typing import Any

from travel_agent.common.web import Web, reading_reply
from travel_agent.places.place import City
from travel_agent.weather.forecast import Condition
from travel_agent.weather.outlook import DayOutlook, Outlook

# World Weather Online's codes, from mild to harsh.
_CODES: dict[Condition, tuple[int, ...]] = {
    "clear": (113,),
    "partly_cloudy": (116, 119),
    "overcast": (122,),
    "fog": (143, 248, 260),
    "drizzle": (263, 266),
    "showers": (176, 353),
    "rain": (293, 296, 299, 302, 356),
    "sleet": (182, 185, 281, 284, 311, 314, 317, 320, 350, 362, 365, 374, 377),
    "snow": (179, 227, 323, 326, 329, 332, 368),
    "heavy_rain": (305, 308, 359),
    "thunder": (200, 386, 389, 392, 395),
    "heavy_snow": (230, 335, 338, 371),
}
_CONDITIONS = {str(code): condition for condition, codes in _CODES.items() for code in codes}
_DRY = ("clear", "partly_cloudy", "overcast", "fog")
_DAYTIME = range(900, 1801)


async def fetch_outlook(web: Web, city: City) -> Outlook:
    reply = await web.get_json(f"/{city.latitude},{city.longitude}", format="j1")
    with reading_reply():
        reply = reply.get("data", reply)
        current = (reply.get("current_condition") or [{}])[0]
        days = {day["date"]: _read_day(day) for day in reply["weather"]}
        return Outlook(
            days={day: outlook for day, outlook in days.items() if outlook.is_known},
            now_temperature=_number(current, "temp_C"),
            now_condition=_CONDITIONS.get(str(current.get("weatherCode"))),
        )


def _read_day(day: dict[str, Any]) -> DayOutlook:
    hours = day.get("hourly") or []
    daytime = [hour for hour in hours if int(hour["time"]) in _DAYTIME] or hours
    chance = max(_numbers(daytime, "chanceofrain"), default=None)
    rain = _numbers(hours, "precipMM")
    return DayOutlook(
        condition=_prevailing(daytime),
        low=_number(day, "mintempC"),
        high=_number(day, "maxtempC"),
        rain_chance=None if chance is None else round(chance),
        rain_mm=round(sum(rain), 1) if rain else None,
        wind_kmh=max(_numbers(daytime, "windspeedKmph"), default=None),
    )


def _prevailing(hours: list[dict[str, Any]]) -> Condition | None:
    """The worst wet weather, else the commonest sky."""
    seen = Counter(_CONDITIONS[code] for hour in hours if (code := str(hour.get("weatherCode"))) in _CONDITIONS)
    wet = [condition for condition in _CODES if condition in seen and condition not in _DRY]
    return wet[-1] if wet else max(seen, key=lambda condition: seen[condition], default=None)


def _number(entry: dict[str, Any], name: str) -> float | None:
    return None if entry.get(name) in (None, "") else float(entry[name])


def _numbers(entries: list[dict[str, Any]], name: str) -> list[float]:
    return [number for entry in entries if (number := _number(entry, name)) is not None]
