"""Every row of every bundled guide file."""

import re
from collections import Counter
from datetime import date, datetime
from statistics import mean
from urllib.parse import urlsplit

import pytest
from opening_hours import OpeningHours, State

from travel_agent.common.folding import fold_name, has_chinese
from travel_agent.common.preferences import CATEGORIES, label
from travel_agent.places.cities import city_named, find_city
from travel_agent.places.guide import (
    Area,
    CityGuide,
    Dish,
    Gateway,
    Month,
    find_guide,
    guide_keys,
    load_guide,
    read_guide_file,
)
from travel_agent.places.hours import open_spans
from travel_agent.places.place import City, OffSeason, Place

MONTHS = set(range(1, 13))
ROW_TYPES = {
    "climate": Month,
    "dishes": Dish,
    "food_streets": Area,
    "stay_areas": Area,
    "places": Place,
    "gateways": Gateway,
}
SET_BY_LOADER = {"city", "currency", "source"}


@pytest.fixture(params=guide_keys())
def key(request):
    return request.param


@pytest.fixture
def guide(key):
    return load_guide(key)


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def names_of(place):
    return {fold_name(name) for name in (place.name_zh, place.name_en, *place.aliases)}


def opens_within_a_year(hours):
    year = OpeningHours(hours).intervals(datetime.fromisoformat("2027-01-01"), datetime.fromisoformat("2028-01-01"))
    return any(state == State.OPEN for _, _, state, _ in year)


def test_the_guide_covers_china_and_beyond():
    assert len(guide_keys()) >= 30
    assert sum(city_named(key).country in ("CN", "HK", "MO") for key in guide_keys()) >= 18
    assert set(guide_keys()) >= {
        "beijing", "shanghai", "hangzhou", "xian", "chengdu", "nanjing", "suzhou", "guangzhou", "hongkong",
        "tokyo", "kyoto", "paris", "london", "rome", "newyork",
    }  # fmt: skip


def test_every_category_is_found_somewhere():
    found = {category for key in guide_keys() for place in load_guide(key).places for category in place.categories}
    assert found == set(CATEGORIES)


def test_beijing_has_prices_in_every_band():
    prices = [place.price for place in load_guide("beijing").places if place.price is not None]
    for above, up_to in [(-1, 0), (0, 20), (20, 50), (50, 100), (100, 150), (150, 200), (200, 1000)]:
        assert any(above < price <= up_to for price in prices), (above, up_to)


def test_a_namesake_abroad_gets_no_guide():
    assert find_guide(city_named("巴黎")).city.country == "FR"
    assert find_guide(City(name_en="Paris", country="US")) is None


def test_a_file_is_named_after_a_known_city(key):
    city = find_city(key)
    assert city.key == key
    assert city.timezone and city.currency


def test_no_field_is_unknown_or_null(key):
    # The models ignore unknown fields, so a misspelt one would vanish silently.
    document = read_guide_file(key)
    assert set(document) == set(CityGuide.model_fields) - SET_BY_LOADER
    for section, row_type in ROW_TYPES.items():
        for row in document[section]:
            assert set(row) <= set(row_type.model_fields) - SET_BY_LOADER, row
            assert set(row.get("off_season", ())) <= set(OffSeason.model_fields), row
            assert None not in row.values(), row


def test_there_are_enough_places(key, guide):
    assert len(guide.places) >= (40 if key in ("beijing", "shanghai") else 20)


def test_places_have_what_a_card_needs(key, guide):
    for place in guide.places:
        assert re.fullmatch(rf"{key}\.[a-z0-9_-]+", place.id)
        assert place.categories and not repeated(place.categories), place.id
        assert None not in (place.visit_minutes, place.effort, place.popularity), place.id
        assert 10 <= place.visit_minutes <= 720, place.id
        if place.website:
            address = urlsplit(place.website)
            assert address.scheme in ("http", "https") and "." in address.netloc, place.id


def test_rows_are_worded_in_both_languages(guide):
    described = (*guide.places, *guide.food_streets, *guide.stay_areas)
    for row in (*described, *guide.dishes):
        assert row.name_zh and row.name_en and not has_chinese(row.name_en), row
    for row in described:
        assert has_chinese(row.why_zh) and row.why_en and not has_chinese(row.why_en), row


def test_no_place_is_listed_twice(guide):
    assert repeated(place.id for place in guide.places) == []
    assert repeated(name for place in guide.places for name in names_of(place)) == []
    assert repeated((place.latitude, place.longitude) for place in guide.places) == []
    assert [place.id for place in guide.places if repeated(place.aliases)] == []


def test_no_place_goes_by_a_category_or_its_city(guide):
    # Otherwise "museums in Beijing" would be read as naming one place.
    generic = {fold_name(label(lang, category)) for category in CATEGORIES for lang in ("en", "zh")}
    generic |= {*CATEGORIES, "", *names_of(guide.city)}
    assert [place.id for place in guide.places if names_of(place) & generic] == []


def test_hours_parse_and_open_at_some_time(guide):
    hours = {place.id: place.hours for place in guide.places if place.hours}
    assert [place_id for place_id, text in hours.items() if not opens_within_a_year(text)] == []
    assert len(hours) > len(guide.places) / 2


def test_everything_lies_near_the_city(guide):
    for row in (*guide.places, *guide.food_streets, *guide.stay_areas):
        distance = row.distance_km(guide.city)
        assert distance is not None and distance <= 100, row.name_en
    assert sum(place.distance_km(guide.city) <= 25 for place in guide.places) > len(guide.places) / 2


def test_reduced_prices_are_not_above_the_full_one(guide):
    for place in guide.places:
        if place.off_season:
            assert set() < set(place.off_season.months) < MONTHS, place.id
            assert place.price is not None and place.off_season.price < place.price, place.id
        if place.price is not None:
            assert max(place.child_price or 0, place.senior_price or 0) <= place.price, place.id


def test_hard_going_is_not_offered_to_wheelchairs(guide):
    hard_going = [place for place in guide.places if place.effort == "challenging" or "stairs" in place.traits]
    assert [place.id for place in hard_going if place.wheelchair] == []


def test_places_suit_many_tastes_purses_and_skies(guide):
    places = guide.places
    categories = {category for place in places for category in place.categories}
    assert len(categories) >= 10
    assert guide.known_for and set(guide.known_for) <= categories
    assert sum(place.indoor is True for place in places) >= 5
    assert sum(place.indoor is False for place in places) >= 5
    assert sum(place.price == 0 for place in places) >= 5
    assert sum(bool(place.price) for place in places) >= 3
    assert sum("museum" in place.categories for place in places) >= 3
    assert len({place.popularity for place in places}) >= 4


def test_there_is_somewhere_to_eat_and_stay(guide):
    for rows, least in [(guide.dishes, 6), (guide.food_streets, 3), (guide.stay_areas, 3)]:
        assert len(rows) >= least
        assert repeated(row.name_en for row in rows) == []


def test_the_climate_is_plausible(guide):
    assert guide.best_months and set(guide.best_months) <= MONTHS
    for before, month in zip(guide.climate[-1:] + guide.climate[:-1], guide.climate, strict=True):
        assert -35 <= month.low < month.high <= 46
        assert month.high - month.low <= 20
        assert abs(month.high - before.high) <= 15
    if abs(guide.city.latitude) > 23.5:
        highs = [month.high for month in guide.climate]
        assert (mean(highs[5:8]) > mean(highs[:2])) == (guide.city.latitude > 0)


def test_every_place_lies_in_a_neighbourhood_that_can_be_crossed(guide):
    areas = {}
    for place in guide.places:
        assert place.area_en and has_chinese(place.area_zh), place.id
        areas.setdefault(place.area_en, []).append(place)
    for name, places in areas.items():
        assert len({place.area_zh for place in places}) == 1, name
        reach = 4 if places[0].distance_km(guide.city) < 8 else 20
        assert max(one.distance_km(other) for one in places for other in places) <= reach, name


def test_a_site_has_several_places_close_together(guide):
    for place in guide.places:
        others = [other for other in guide.places if place.site and other.site == place.site and other != place]
        assert bool(others) == bool(place.site), place.id
        assert all(place.distance_km(other) <= 3 for other in others), place.id
        if place.one_ticket:
            assert {other.price for other in others if other.one_ticket} == {place.price}, place.id
        assert set(place.season) < MONTHS, place.id


def test_local_names_are_given_where_signs_differ(guide):
    if guide.city.country not in ("CN", "HK", "MO", "TW", "GB", "US", "AU", "SG"):
        assert sum(bool(place.name_local) for place in guide.places) > len(guide.places) / 2


def test_a_wet_monday_has_three_places_indoors(guide):
    monday = datetime.fromisoformat("2027-06-14T14:00")
    indoors = [place for place in guide.places if place.indoor and place.hours]
    assert sum(OpeningHours(place.hours).is_open(monday) for place in indoors) >= 3


def test_there_is_a_way_in(guide):
    assert guide.gateways
    for gateway in guide.gateways:
        assert gateway.name_en and has_chinese(gateway.name_zh)
        assert bool(re.fullmatch("[A-Z]{3}", gateway.code)) == (gateway.kind == "airport")
        assert gateway.distance_km(guide.city) <= 100 and 5 <= gateway.minutes <= 150


def test_a_place_named_for_a_weekday_is_closed_in_the_rest_of_the_week():
    guides = [load_guide(key) for key in guide_keys()]
    markets = [(place, guide.city) for guide in guides for place in guide.places if place.name_en.startswith("Sunday ")]
    assert markets
    assert all(open_spans(place, city, date(2027, 1, 20)) == () for place, city in markets)
