"""One day's weather in one city."""

from datetime import date, datetime
from typing import Literal

from travel_agent.common.record import Record
from travel_agent.places.place import City

Condition = Literal[
    "clear", "partly_cloudy", "overcast", "fog", "drizzle", "showers", "rain", "heavy_rain", "thunder",
    "sleet", "snow", "heavy_snow",
]  # fmt: skip
Hazard = Literal["rain", "snow", "heat", "cold", "wind"]
HOT_C, COLD_C, WINDY_KMH, HEAVY_RAIN_MM = 34, -5, 40, 20


class Forecast(Record):
    """Celsius, millimetres and km/h. A `typical` one is the month's climate and has no condition."""

    city: City
    day: date
    source: Literal["open-meteo", "wttr", "typical"]
    condition: Condition | None = None
    low: float | None = None
    high: float | None = None
    rain_chance: int | None = None
    rain_mm: float | None = None
    wind_kmh: float | None = None
    wet_days: int | None = None
    now_temperature: float | None = None
    now_condition: Condition | None = None
    fetched_at: datetime | None = None
    age_minutes: int = 0

    @property
    def hazard(self) -> Hazard | None:
        """Why a day is better spent indoors, if it is."""
        if self.condition in ("sleet", "snow", "heavy_snow"):
            return "snow"
        if self.condition in ("drizzle", "showers", "rain") or self.is_severe:
            return "rain"
        if self.high is not None and not COLD_C < self.high < HOT_C:
            return "heat" if self.high > 0 else "cold"
        return "wind" if (self.wind_kmh or 0) >= WINDY_KMH else None

    @property
    def is_severe(self) -> bool:
        return self.condition in ("heavy_rain", "thunder", "heavy_snow") or (self.rain_mm or 0) >= HEAVY_RAIN_MM

    @property
    def is_fine(self) -> bool:
        return self.hazard is None and self.condition in ("clear", "partly_cloudy")
