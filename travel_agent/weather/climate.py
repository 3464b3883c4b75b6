"""A month's usual weather anywhere, from the same month of past years in Open-Meteo's archive."""

import asyncio
import calendar
from datetime import date
from statistics import mean

from travel_agent.common.web import Web, reading_reply
from travel_agent.places.guide import Month
from travel_agent.places.place import City

_YEARS, _WET_MM = 3, 1.0
_FIELDS = ("temperature_2m_min", "temperature_2m_max", "precipitation_sum")


async def fetch_month(web: Web, city: City, month: int, today: date) -> Month:
    years = range(today.year - _YEARS - 1, today.year - 1) if month == 12 else range(today.year - _YEARS, today.year)
    spans = [(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])) for year in years]
    where = {"latitude": city.latitude, "longitude": city.longitude, "daily": ",".join(_FIELDS), "timezone": "auto"}
    replies = await asyncio.gather(
        *(web.get_json("/v1/archive", start_date=first, end_date=last, **where) for first, last in spans)
    )
    with reading_reply():
        lows, highs, rain = (
            [one for reply in replies for one in reply["daily"][name] if one is not None] for name in _FIELDS
        )
        wet_days = round(30 * mean(amount >= _WET_MM for amount in rain))
        return Month(low=round(mean(lows)), high=round(mean(highs)), wet_days=wet_days)
