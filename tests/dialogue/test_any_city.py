"""Regions, places that the user names, and the services that find them."""

import json
from datetime import date

import pytest

from tests.support.loopback import Reply
from tests.support.services import FAILURES, hanging
from tests.support.talk import NOW
from travel_agent.common.money import convert, use_rates
from travel_agent.common.web import ServiceError, Web
from travel_agent.places.cities import city_named
from travel_agent.places.sources.fame import count_sitelinks
from travel_agent.places.sources.photon import Photon
from travel_agent.settings.values import Origins, Settings
from travel_agent.trips.rates import RateService
from travel_agent.weather.climate import fetch_month

RIGA = city_named("Riga")


def at(server):
    return Settings(offline=True, origins=Origins(photon=server.url, rates=server.url))


def feature(name, latitude, longitude):
    about = {"name": name, "osm_type": "W", "osm_id": 1, "osm_value": "museum"}
    return {"properties": about, "geometry": {"coordinates": [longitude, latitude]}}


def test_a_country_gets_its_cities_proposed(talk):
    talk("Plan 8 days in Japan")
    cities = [day["city"] for day in talk("yes")["plan"]]
    assert len(cities) == 8 and {"Tokyo", "Kyoto"} <= set(cities)


@pytest.mark.parametrize(
    ("opening", "wish", "city", "names"),
    [
        ("Plan 2 days in Tartu", "I'd like to visit {}, {} and {}", "Tartu", ("Toomemagi", "Fox Tower", "Supilinn")),
        ("帮我规划潮州两天的行程", "我想去{}、{}和{}", "Chaozhou", ("己略黄公祠", "许驸马府", "镇海楼")),
    ],
)
def test_the_first_of_a_list_of_places_is_not_taken_for_another_city(talk, opening, wish, city, names):
    talk(opening)
    plan = talk.and_confirm(wish.format(*names))["plan"]
    assert {day["city"] for day in plan} == {city}
    assert {stop["name"] for day in plan for stop in day["stops"]} == set(names)


def test_an_unknown_sight_ahead_of_known_ones_keeps_them_in_their_city(talk):
    talk("Weather in London?")
    plan = talk.and_confirm("I want to see Fenwick, Eltham Palace and the Horniman Museum")["plan"]
    names = " ".join(stop["name"] for day in plan for stop in day["stops"])
    assert {day["city"] for day in plan} == {"London"} and "Fenwick" in names and names.count("Horniman") == 1


def test_a_list_of_unknown_towns_is_not_planned_as_sights_of_the_last_city(talk):
    talk("What's the weather in London?")
    assert talk("I want to visit Leuven, Mechelen and Dinant")["request"]["city"] != "London"


def test_named_places_make_a_plan_offline_and_get_positions_only_in_their_city(start_talk, serve):
    found = {"Amber Hall": feature("Amber Hall", 56.95, 24.11), "Fox Tower": feature("Fox Tower", 45.5, -122.7)}
    talk = start_talk(at(serve(lambda request: {"features": [found[request.query["q"]]]})))
    talk.and_confirm("Plan 1 day in Riga tomorrow: Amber Hall, Fox Tower")
    stops = {stop.place.name("en"): stop.place.latitude for _, stop in talk.assistant.trips.all()[0].stops()}
    assert stops == {"Amber Hall": 56.95, "Fox Tower": None}


@pytest.mark.anyio
@pytest.mark.parametrize("failure", [*FAILURES, "timeout"])
async def test_each_client_names_a_failure(serve, failure):
    server = serve(hanging if failure == "timeout" else lambda _: FAILURES[failure][0])

    def web():
        return Web(server.url, offline=True, seconds=0.3 if failure == "timeout" else 20)

    for ask in (
        Photon(at(server)).find("a", RIGA),
        count_sitelinks(web(), ["Q1"]),
        fetch_month(web(), RIGA, 5, NOW.date()),
    ):
        with pytest.raises(ServiceError):
            await ask
    assert [notice.text_id for notice in await RateService(at(server), None).refresh(NOW)] == ["bookings.rates_failed"]


@pytest.mark.anyio
async def test_rates_are_fetched_once_a_day_and_the_archive_gives_a_usual_month(serve):
    server = serve(lambda _: Reply([{"date": "2026-06-09", "base": "USD", "quote": "EUR", "rate": 0.5}]))
    rates = RateService(at(server), None)
    try:
        assert [await rates.refresh(NOW), await rates.refresh(NOW)] == [[], []]
        assert (convert(1, "EUR", "USD"), len(server.requests)) == (2, 1)
    finally:
        use_rates(None)
    daily = {"temperature_2m_min": [4, 6], "temperature_2m_max": [14, None], "precipitation_sum": [0, 3]}
    month = await fetch_month(Web(serve(lambda _: {"daily": daily}).url, offline=True), RIGA, 5, date(2026, 1, 1))
    assert (month.low, month.high, month.wet_days) == (5, 14, 15)


@pytest.mark.anyio
async def test_the_recorded_replies_read(serve, shared):
    def recorded(name):
        return serve(lambda _: json.loads((shared / "recordings" / name).read_bytes()))

    assert await Photon(at(recorded("photon/no-match.json"))).find("a", RIGA) == []
    places = await Photon(at(recorded("photon/search-osm-tag-museum.json"))).find("a", RIGA)
    assert places and all(place.latitude is not None and "museum" in place.categories for place in places)
    counts = await count_sitelinks(Web(recorded("wikidata/wbgetentities-los-angeles.json").url, offline=True), ["Q65"])
    assert counts["Q65"] > 0
