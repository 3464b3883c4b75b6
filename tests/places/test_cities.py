from collections import Counter, defaultdict
from datetime import datetime
from importlib.resources import files
from itertools import combinations
from zoneinfo import ZoneInfo

import pytest

from travel_agent.common.folding import fold_name, has_chinese
from travel_agent.places.cities import all_cities, city_named, find_city

CITIES = all_cities()


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def test_keys_are_unique_and_fit_a_file_name():
    assert len(CITIES) >= 400
    assert repeated(city.key for city in CITIES) == []
    assert [city.key for city in CITIES if not (city.key.isascii() and city.key.isalpha())] == []


def test_no_name_or_alias_is_used_twice():
    assert repeated(fold_name(name) for city in CITIES for name in (city.name_en, city.name_zh, *city.aliases)) == []


def test_chinese_names_are_simplified():
    assert [city.key for city in CITIES if not has_chinese(city.name_zh)] == []
    assert [city.key for city in CITIES if fold_name(city.name_zh) != city.name_zh] == []


def test_each_zone_belongs_to_the_country():
    table = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in table.splitlines() if not line.startswith("#")]
    country_of_zone = {row[2]: row[0] for row in rows}
    assert [city.key for city in CITIES if country_of_zone.get(city.timezone) != city.country] == []


def test_longitudes_agree_with_the_zones():
    def hours_from_the_sun(city):
        offsets = [datetime(2025, month, 15, tzinfo=ZoneInfo(city.timezone)).utcoffset() for month in (1, 7)]
        return abs(min(offsets).total_seconds() / 3600 - city.longitude / 15)

    # All of mainland China keeps Beijing time, three hours ahead of the sun in Kashgar.
    assert [city.key for city in CITIES if hours_from_the_sun(city) > (3 if city.country == "CN" else 2)] == []


def test_no_two_cities_share_a_spot():
    assert [(one.key, other.key) for one, other in combinations(CITIES, 2) if one.distance_km(other) < 8] == []


def test_a_country_has_one_currency():
    currencies = defaultdict(set)
    for city in CITIES:
        currencies[city.country].add(city.currency)
    assert [country for country, codes in currencies.items() if len(codes) != 1] == []
    assert [currencies[country] for country in ("CN", "HK", "MO", "TW")] == [{"CNY"}, {"HKD"}, {"MOP"}, {"TWD"}]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("杭州", "hangzhou"),
        ("杭州市", "hangzhou"),
        ("HANGZHOU", "hangzhou"),
        ("xian", "xian"),
        ("Xi’an", "xian"),
        ("麗江", "lijiang"),
        ("廈門市", "xiamen"),
        ("臺北", "taipei"),
        ("紐約", "newyork"),
        ("ＮＹＣ", "newyork"),
        ("Hongkong", "hongkong"),
        ("魔都", "shanghai"),
        ("三藩市", "sanfrancisco"),
        ("芒市", "mangshi"),
        ("Roma", "rome"),
        ("São Paulo", "saopaulo"),
        ("Washington, D.C.", "washingtondc"),
    ],
)
def test_finds_a_city_in_either_language_and_script(name, key):
    assert find_city(name).key == key


@pytest.mark.parametrize("name", ["", "市", "Atlantis", "la", "凤凰"])
def test_other_words_are_no_city(name):
    assert find_city(name) is None


def test_an_unlisted_city_is_only_a_name():
    assert city_named(" 霍尔果斯 ").name_zh == "霍尔果斯"
    assert (city_named("Ghent").name_en, city_named("Ghent").timezone) == ("Ghent", None)
    assert city_named("剑桥").country == "GB"
