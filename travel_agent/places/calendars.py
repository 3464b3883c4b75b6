"""Public holidays, and the weekend days that are worked to make up for them."""

from datetime import date
from functools import lru_cache
from typing import Any

from travel_agent.places.place import City

_SATURDAY = 5
# Of the guide's cities. A city that was looked up brings its region's name.
REGIONS = {
    "barcelona": "CT", "berlin": "BE", "edinburgh": "SCT", "florence": "FI", "kualalumpur": "14", "lisbon": "11",
    "london": "ENG", "losangeles": "CA", "madrid": "MD", "melbourne": "VIC", "milan": "MI", "munich": "BY",
    "newyork": "NY", "porto": "13", "rome": "RM", "sanfrancisco": "CA", "seville": "AN", "sydney": "NSW",
    "venice": "VE", "vienna": "9",
}  # fmt: skip


def holiday_name(city: City, day: date, lang: str = "en") -> str | None:
    region = city.region or REGIONS.get(city.key)
    return holidays_of(city.country, day.year, lang, region).get(day) if city.country else None


@lru_cache(maxsize=128)
def holidays_of(country: str, year: int, lang: str = "en", region: str | None = None) -> dict[date, str]:
    return dict(_calendar(country, year, lang, region) or _calendar(country, year, lang, None) or {})


def is_weekend(country: str, day: date) -> bool:
    if day.weekday() < _SATURDAY:
        return False
    calendar = _calendar(country, day.year, "en", None)
    return calendar is None or day not in calendar.weekend_workdays


@lru_cache(maxsize=128)
def _calendar(country: str, year: int, lang: str, region: str | None) -> Any:
    import holidays

    try:
        return holidays.country_holidays(country, region, years=year, language="zh_CN" if lang == "zh" else "en_US")
    except NotImplementedError:
        return None
