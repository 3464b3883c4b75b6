"""Hours on a date, and the guide's closing days over a whole year."""

import re
from datetime import date, timedelta
from itertools import groupby

import pytest

from travel_agent.places.cities import city_named
from travel_agent.places.guide import guide_keys, load_guide
from travel_agent.places.hours import format_spans, next_open_day, open_spans, visiting_spans
from travel_agent.places.place import Place

YEAR = [date(2027, 1, 1) + timedelta(days=offset) for offset in range(365)]
LONDON = city_named("London")
# Each of these shuts for weeks on purpose.
SEASONAL = {"barcelona.tibidabo", "harbin.ice-snow-world", "amsterdam.keukenhof", "xian.everlasting-sorrow"}


def with_hours(hours):
    return Place(id="x", city="london", hours=hours)


def closed_days(place, city):
    return [day for day in YEAR if open_spans(place, city, day) == ()]


def closes_too_much(place, city):
    """A month in a list can fall out of its weekday rule: `Mar,Jun Mo[1] off` closes all of March."""
    closed = set(closed_days(place, city))
    longest = max((len(list(run)) for is_closed, run in groupby(YEAR, closed.__contains__) if is_closed), default=0)
    rules = [rule for rule in place.hours.split(";") if "[" in rule and rule.endswith("off")]
    strays = [
        day
        for rule in rules
        for day in closed_days(with_hours(f"24/7;{rule}"), city)
        if ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")[day.weekday()] not in re.findall(r"(\w\w)\[", rule)
    ]
    return longest > 20 or bool(strays)


def test_the_check_catches_a_rule_that_closes_a_month():
    assert closes_too_much(with_hours("09:00-17:00; Mar,Jun Mo[1] off"), LONDON)
    assert not closes_too_much(with_hours("09:00-17:00; Mar Mo[1] off; Jun Mo[1] off"), LONDON)


def test_only_seasonal_places_close_for_weeks():
    guides = map(load_guide, guide_keys())
    # Only a rule that names a month, or the nth weekday of one, can close for weeks.
    dated = [(p, guide.city) for guide in guides for p in guide.places if re.search(r"[A-Z][a-z]{2}|\[", p.hours or "")]
    found = {place.id for place, city in dated if closes_too_much(place, city)}
    assert found >= SEASONAL
    # Shows, fairgrounds and the outdoors have seasons. A famous museum that seems to is a slip in its hours.
    famous = [place for place, _ in dated if place.popularity >= 4 and place.categories[0] in ("museum", "art")]
    assert [place.id for place in famous if place.id in found] == []


@pytest.mark.parametrize(
    ("hours", "friday", "saturday"),
    [
        ("Fr 22:00-03:00", "22:00–03:00", ""),
        ("Fr 23:00-04:00, Sa 22:00-03:30", "23:00–04:00", "22:00–03:30"),
        ("24/7", "00:00–24:00", "00:00–24:00"),
        ("00:00-05:00", "00:00–05:00", "00:00–05:00"),
    ],
)
def test_the_small_hours_belong_to_the_evening_before(hours, friday, saturday):
    spans = [visiting_spans(with_hours(hours), LONDON, date(2026, 6, day)) for day in (12, 13)]
    assert list(map(format_spans, spans)) == [friday, saturday]


def test_the_small_hours_make_no_open_day():
    assert next_open_day(with_hours("Fr 22:00-03:00"), LONDON, date(2026, 6, 12)) == date(2026, 6, 19)
