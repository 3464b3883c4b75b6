"""What one request to a weather service yields."""

from datetime import date

from pydantic import Field

from travel_agent.common.record import Record
from travel_agent.weather.forecast import Condition


class DayOutlook(Record):
    """Celsius, millimetres and km/h."""

    condition: Condition | None = None
    low: float | None = Field(default=None, gt=-100, lt=70)
    high: float | None = Field(default=None, gt=-100, lt=70)
    rain_chance: int | None = Field(default=None, ge=0, le=100)
    rain_mm: float | None = Field(default=None, ge=0)
    wind_kmh: float | None = Field(default=None, ge=0)

    @property
    def is_known(self) -> bool:
        return self.condition is not None or self.high is not None


class Outlook(Record):
    days: dict[date, DayOutlook]
    now_temperature: float | None = None
    now_condition: Condition | None = None
