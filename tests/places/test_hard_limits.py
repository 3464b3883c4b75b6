"""No card breaks a hard limit or is known to be closed. The check shares no code with the filters."""

import tomllib
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import holidays
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from opening_hours import OpeningHours

from tests.support.outings import prefer, shown
from tests.support.services import open_meteo
from tests.support.talk import Talk
from travel_agent.common.bundle import resource_path
from travel_agent.common.money import known_currencies
from travel_agent.common.preferences import CATEGORIES, CHOICES
from travel_agent.places.cities import all_cities
from travel_agent.places.guide import guide_keys, load_guide
from travel_agent.settings.values import Origins, Settings

RATES = tomllib.loads(resource_path("currencies.toml").read_text(encoding="utf-8"))["currencies"]
NEEDS = {"wheelchair": "wheelchair", "child_friendly": "children", "senior_friendly": "seniors", "pet_friendly": "pets"}
NOTES = {"I get seasick": "boat", "我恐高": "heights"}


def some(values, most):
    return st.lists(st.sampled_from(list(values)), max_size=most, unique=True)


BUDGETS = st.fixed_dictionaries(
    {
        "max": st.sampled_from([0, 5, 30, 100, 2000]),
        "currency": st.sampled_from(["CNY", "USD", "EUR", "JPY"]),
        "per": st.sampled_from(["person", "group"]),
    }
)
PROFILES = st.fixed_dictionaries(
    {
        "attraction_types": some(CATEGORIES, 3),
        "avoided_types": some(CATEGORIES, 3),
        "special_requirements": some(NEEDS, 2),
        "notes": some(NOTES, 2),
        "group_size": st.integers(1, 6),
    },
    optional={"budget": BUDGETS} | {key: st.sampled_from(CHOICES[key]) for key in ("transport_mode", "activity_level")},
)


@cache
def public_holidays(country, year):
    return holidays.country_holidays(country, years=year)


def is_closed(place, city, day):
    if place.hours is None:
        return False
    is_holiday = day in public_holidays(city.country, day.year)
    hours = OpeningHours(place.hours.replace("PH", "Mo-Su") if is_holiday else place.hours)
    dawn = datetime.combine(day, time(6))
    return all(hours.is_closed(dawn + timedelta(minutes=minutes)) for minutes in range(0, 18 * 60, 30))


def faults(place, profile, city, day):
    found = [kind for kind in place.categories if kind in profile["avoided_types"]]
    found += [need for need in profile["special_requirements"] if getattr(place, NEEDS[need]) is False]
    found += [note for note in profile["notes"] if NOTES[note] in place.traits]
    found += ["closed"] * is_closed(place, city, day)
    if budget := profile.get("budget"):
        price = place.off_season.price if place.off_season and day.month in place.off_season.months else place.price
        payers = profile["group_size"] if budget["per"] == "group" else 1
        rate = RATES[budget["currency"]]["per_usd"] / RATES[city.currency]["per_usd"]
        is_over = budget["max"] == 0 if price is None else price * rate * payers > budget["max"] + 1e-6
        found += ["budget"] * is_over
    return found


@settings(max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    profile=PROFILES,
    key=st.sampled_from(guide_keys()),
    day=st.dates(date(2027, 1, 1), date(2027, 12, 31)),
    code=st.sampled_from([0, 3, 63, 65, 73, 95]),
    high=st.sampled_from([-8, 20, 38]),
    replies=st.lists(st.sampled_from(["都不喜欢", "都太贵了", "第一个卖完了", "还有别的推荐吗？"]), max_size=4),
)
def test_no_card_breaks_a_limit_or_is_closed(serve, profile, key, day, code, high, replies):
    guide, today = load_guide(key), day - timedelta(days=2)
    profile["attraction_types"] = [kind for kind in profile["attraction_types"] if kind not in profile["avoided_types"]]
    sky = serve(open_meteo(today, code=code, low=high - 8, high=high))
    with TemporaryDirectory() as folder:
        talk = Talk(Path(folder), Settings(origins=Origins(weather=sky.url)), lang="zh")
        try:
            prefer(talk, **profile)
            first = talk(f"后天{guide.city.name_zh}去哪儿玩？", now=f"{today}T10:00:00+08:00")
            outputs = [first, *map(talk, replies)]
        finally:
            talk.close()
    assert [fault for one in outputs for place in shown(one) for fault in faults(place, profile, guide.city, day)] == []
    fitting = [place for place in guide.places if not faults(place, profile, guide.city, day)]
    assert len(shown(first)) == min(3, len(fitting))
    if code in (65, 95):
        assert sum(bool(place.indoor) for place in shown(first)) == min(3, sum(bool(p.indoor) for p in fitting))


def test_every_bundled_city_s_currency_has_a_rate():
    assert {city.currency for city in all_cities()} <= set(known_currencies())
