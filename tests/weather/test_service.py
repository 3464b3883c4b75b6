import asyncio
import json
import subprocess
import sys
import time
from datetime import date, datetime, timedelta

import pytest

from tests.support.loopback import Reply
from tests.support.services import FAILURES, hanging, open_meteo, wttr
from travel_agent.places.cities import city_named
from travel_agent.places.guide import load_guide
from travel_agent.places.place import City
from travel_agent.settings.values import Origins, Settings
from travel_agent.weather.service import WeatherService

pytestmark = pytest.mark.anyio
NOW = datetime.fromisoformat("2026-05-01T10:00+08:00")
TODAY, TOMORROW = date(2026, 5, 1), date(2026, 5, 2)
HANGZHOU = city_named("Hangzhou")


@pytest.fixture
def weather(tmp_path):
    """Offline, so that only the servers given can be reached."""

    def make(**servers):
        origins = Origins(**{name: server.url for name, server in servers.items()})
        return WeatherService(Settings(offline=True, origins=origins), tmp_path / "cache")

    return make


def worded(report):
    return [notice.render("en") for notice in report.notices]


async def test_one_fetch_serves_all_days_and_only_today_has_current_conditions(serve, weather):
    server, spare = serve(open_meteo(TODAY, codes={TOMORROW: 65})), serve(wttr(TODAY))
    service = weather(weather=server, wttr=spare)
    today, tomorrow = await asyncio.gather(*(service.forecast(HANGZHOU, day, now=NOW) for day in (TODAY, TOMORROW)))
    assert (today.forecast.condition, today.forecast.now_temperature, today.notices) == ("clear", 18, [])
    assert (tomorrow.forecast.condition, tomorrow.forecast.now_temperature) == ("heavy_rain", None)
    later = await weather(weather=server).forecast(HANGZHOU, TOMORROW, now=NOW + timedelta(minutes=20))
    assert (later.forecast.high, later.forecast.age_minutes) == (23, 20)
    assert ([request.query["timezone"] for request in server.requests], spare.requests) == (["auto"], [])


async def test_today_is_the_citys_own(serve, weather):
    service, city = weather(weather=serve(open_meteo(date(2026, 4, 30)))), city_named("New York")
    assert (await service.forecast(city, date(2026, 4, 30), now=NOW)).forecast.now_temperature == 18
    assert (await service.forecast(city, TODAY, now=NOW)).forecast.now_temperature is None
    assert (await service.forecast(city, date(2026, 4, 29), now=NOW)).forecast is None


@pytest.mark.parametrize("failure", [*FAILURES.values(), (Reply({"daily": {"time": []}}), "unreadable")])
async def test_a_failing_service_falls_back_and_two_give_a_notice(serve, weather, failure):
    reply, fault = failure
    broken = serve(lambda request: reply)
    report = await weather(weather=broken, wttr=broken).forecast(HANGZHOU, TODAY, now=NOW)
    assert (report.forecast, report.notices[0].values["cause"].text_id) == (None, f"sources.{fault}")
    report = await weather(weather=broken, wttr=serve(wttr(TODAY, code=308))).forecast(HANGZHOU, TODAY, now=NOW)
    assert (report.forecast.source, report.forecast.condition, report.notices) == ("wttr", "heavy_rain", [])


async def test_a_slow_service_does_not_hold_back_the_fallback(serve, weather):
    started = time.monotonic()
    report = await weather(weather=serve(hanging), wttr=serve(wttr(TODAY))).forecast(HANGZHOU, TODAY, now=NOW)
    assert report.forecast.source == "wttr"
    assert time.monotonic() - started < 3.9


async def test_hung_services_are_given_up_and_not_waited_for_again(serve, weather):
    server = serve(hanging)
    service = weather(weather=server, wttr=server)
    for day in (TODAY, TOMORROW):
        report = await service.forecast(HANGZHOU, day, now=NOW)
        assert worded(report) == ["The weather is unknown: the weather service did not answer in time."]
    assert len(server.requests) == 2


async def test_an_old_forecast_beats_none_but_has_no_current_conditions(serve, weather):
    await weather(weather=serve(open_meteo(TODAY))).forecast(HANGZHOU, TODAY, now=NOW)
    later = NOW + timedelta(days=1)
    report = await weather(weather=serve(lambda request: Reply(status=500))).forecast(HANGZHOU, TOMORROW, now=later)
    assert (report.forecast.age_minutes, report.forecast.now_temperature) == (24 * 60, None)
    assert worded(report) == ["The weather service reported an error, so this is an earlier forecast."]
    assert (await weather().forecast(HANGZHOU, TOMORROW, now=later)).forecast.high == 23
    renewed = await weather(weather=serve(open_meteo(TOMORROW, high=30))).forecast(HANGZHOU, TOMORROW, now=later)
    assert (renewed.forecast.high, renewed.forecast.age_minutes) == (30, 0)


async def test_beyond_reach_the_month_is_typical_or_unknown(serve, weather):
    server = serve(open_meteo(TODAY))
    service, day = weather(weather=server), TODAY + timedelta(days=16)
    forecast = (await service.forecast(HANGZHOU, day, now=NOW)).forecast
    assert (forecast.source, forecast.high) == ("typical", load_guide("hangzhou").climate[4].high)
    assert server.requests == []
    server.respond = lambda _: Reply(status=500)
    assert worded(await service.forecast(city_named("Boston"), day, now=NOW)) == [
        "There is no forecast for that day yet."
    ]


async def test_a_day_of_nulls_is_no_forecast(serve, weather):
    daily = {"time": ["2026-05-01", "2026-05-02"], "weather_code": [3, None], "temperature_2m_max": [None, None]}
    service = weather(weather=serve(lambda request: {"daily": daily}))
    forecast = (await service.forecast(HANGZHOU, TODAY, now=NOW)).forecast
    assert (forecast.condition, forecast.high) == ("overcast", None)
    assert (await service.forecast(HANGZHOU, TOMORROW, now=NOW)).forecast.source == "typical"


async def test_a_city_without_coordinates_is_not_guessed(serve, weather):
    server = serve(wttr(TODAY))
    report = await weather(wttr=server).forecast(City(name_en="Nowhere"), TODAY, now=NOW)
    assert (report.forecast, report.notices[0].text_id, server.requests) == (None, "weather.not_located", [])


def test_offline_is_calm_and_loads_no_http_library(tmp_path):
    script = """
import asyncio, datetime, pathlib, sys
from travel_agent.places.cities import city_named
from travel_agent.settings.values import Settings
from travel_agent.weather.service import WeatherService
now = datetime.datetime.fromisoformat("2026-05-01T10:00+08:00")
service = WeatherService(Settings(offline=True), pathlib.Path(sys.argv[1]))
report = asyncio.run(service.forecast(city_named("Xian"), now.date(), now=now))
print(report.notices[0].render("en"), "httpx" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script, str(tmp_path)], text=True)
    assert output.strip() == "You are offline, so the weather was not checked. False"


async def test_recorded_open_meteo_replies(serve, weather, shared):
    folder = shared / "recordings" / "open-meteo-forecast"
    service = weather(weather=serve(lambda request: (folder / "toronto.json").read_bytes()))
    now = datetime.fromisoformat("2026-03-05T21:00-05:00")
    wet = (await service.forecast(city_named("Toronto"), date(2026, 3, 7), now=now)).forecast
    assert (wet.condition, wet.low, wet.high, wet.rain_mm, wet.wind_kmh) == ("heavy_rain", 3.3, 17.6, 38.6, 30.9)
    assert (await service.forecast(city_named("Toronto"), now.date(), now=now)).forecast.now_temperature == 0.3

    service = weather(weather=serve(lambda request: (folder / "day-16-nulls.json").read_bytes()))
    now, city = datetime.fromisoformat("2026-10-03T12:00Z"), city_named("Amsterdam")
    assert (await service.forecast(city, date(2026, 10, 17), now=now)).forecast.high == 18.3
    assert (await service.forecast(city_named("Boston"), date(2026, 10, 18), now=now)).forecast is None


@pytest.mark.parametrize("name", ["j1.json", "j1-data-wrapper.json"])
async def test_recorded_wttr_replies(serve, weather, shared, name):
    reply = json.loads((shared / "recordings" / "wttr" / name).read_bytes())
    now = datetime.fromisoformat("2026-04-03T20:00+02:00")
    report = await weather(wttr=serve(lambda request: reply)).forecast(city_named("Munich"), now.date(), now=now)
    forecast = report.forecast
    assert (forecast.low, forecast.high, forecast.condition) == (1, 11, "showers")
    assert (forecast.now_temperature, forecast.now_condition) == (9, "overcast")
