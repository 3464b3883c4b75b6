from datetime import date
from typing import get_args

from travel_agent.common.folding import has_chinese
from travel_agent.places.cities import city_named
from travel_agent.weather.forecast import Condition, Forecast
from travel_agent.weather.wording import (
    attribution,
    condition_label,
    describe_conditions,
    describe_forecast,
    format_temperature,
)

DAY = {"city": city_named("Hangzhou"), "day": date(2026, 5, 1), "low": 14.2, "high": 22.6}
RAINY = Forecast(**DAY, source="open-meteo", condition="rain", rain_chance=80)
TYPICAL = Forecast(**DAY, source="typical", wet_days=12)


def test_a_forecast_names_its_city_and_date():
    assert describe_forecast("en", RAINY) == "Hangzhou, Fri 1 May: rain, 14 to 23°C, 80% chance of rain."
    assert describe_forecast("zh", RAINY) == "杭州5月1日（周五）：有雨，14～23°C，降水概率80%。"


def test_age_and_current_conditions():
    assert describe_forecast("en", RAINY.replace(age_minutes=300)).endswith("(forecast from 5 hours ago).")
    assert "3天前的预报" in describe_forecast("zh", RAINY.replace(age_minutes=3 * 24 * 60))
    assert describe_forecast("en", RAINY.replace(now_temperature=0, now_condition="fog")).endswith("now 0°C (fog).")


def test_typical_weather_says_so_and_needs_no_credit():
    assert "no forecast yet; typical weather for May is 14 to 23°C" in describe_forecast("en", TYPICAL)
    assert describe_conditions("zh", TYPICAL) == "往年通常14～23°C，全月约有12天降水"
    assert (attribution(TYPICAL), attribution(RAINY)) == (None, ("Open-Meteo", "https://open-meteo.com/"))


def test_units_and_missing_values():
    assert (format_temperature(-0.3, "C"), format_temperature(100, "F")) == ("0°C", "212°F")
    assert describe_conditions("en", RAINY.replace(low=None, rain_chance=None), "F") == "rain, up to 73°F"


def test_every_condition_has_a_chinese_label():
    assert all(has_chinese(condition_label("zh", condition)) for condition in get_args(Condition))
