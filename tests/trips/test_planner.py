from datetime import UTC, date, datetime, time

import pytest

from benchmarks.trip_checker import find_faults
from tests.support.trips import MONDAY, NOW, SATURDAY, SUNDAY, TOWN, ids, plan, plan_guide, reasons, spot, times
from travel_agent.common.texts import RefusalError
from travel_agent.places.cities import city_named
from travel_agent.places.place import Located
from travel_agent.places.sources.wikitext import Page, read_listings
from travel_agent.trips.edits import named_place
from travel_agent.trips.planner import plan_trip, split_days
from travel_agent.trips.trip import Booking, TripRequest
from travel_agent.trips.wording import describe_trip

MANY = [spot(f"p{number}", number / 10, visit_minutes=60) for number in range(12)]


def blocks(day):
    return {block.kind: (block.start, block.end) for block in day.blocks}


def test_outline_gives_local_times_with_lunch_and_a_walk_between():
    trip = plan([spot("a", visit_minutes=180, hours="09:00-12:00"), spot("b", 0.5)])
    stops = [
        {"id": "a", "name": "a", "start": "09:00", "end": "12:00"},
        {"id": "b", "name": "b", "start": "13:10", "end": "14:40"},
    ]
    assert trip.outline() == [{"date": "2026-06-13", "city": "Town", "stops": stops}]
    assert blocks(trip.days[0]) == {"lunch": (720, 780), "dinner": (1110, 1170)}
    assert trip.days[0].stops[1].travel.mode == "walking"


def test_a_place_goes_on_a_day_it_is_open_or_is_named_with_the_reason():
    museum, shut = spot("museum", hours="Tu-Su 09:00-17:00"), spot("shut", hours="Fr 09:00-17:00")
    far = spot("far", city="other")
    trip = plan([], 2, start=MONDAY, wanted=(museum, shut, far, spot("brief", hours="09:00-10:00")))
    assert ids(trip) == [set(), {"museum"}]
    assert reasons(trip) == {"shut": "closed", "far": "elsewhere", "brief": "no_time"}


def test_near_places_share_a_day():
    places = [spot(f"{side}{number}", km + number / 5) for number in range(3) for side, km in (("n", 9), ("s", -9))]
    assert sorted(map(sorted, ids(plan(places, 2)))) == [["n0", "n1", "n2"], ["s0", "s1", "s2"]]


def test_outdoor_places_get_the_dry_day_and_none_is_chosen_for_a_storm():
    places = [spot("park", indoor=False), spot("hill", indoor=False), spot("hall"), spot("gallery")]
    assert ids(plan(places, 2, skies=["rain", "clear"])) == [{"hall", "gallery"}, {"park", "hill"}]
    assert ids(plan(places, skies=["thunder"])) == [{"hall", "gallery"}]
    assert ids(plan([], 3, skies=["rain", "clear", "showers"], wanted=(places[0],)))[1] == {"park"}


@pytest.mark.parametrize(
    ("fields", "count"),
    [
        ({}, 4),
        ({"limits": {"activity_level": "challenging"}}, 5),
        ({"limits": {"activity_level": "challenging"}, "children": 1}, 4),
        ({"limits": {"activity_level": "challenging"}, "seniors": 1}, 3),
        ({"limits": {"special_requirements": ["wheelchair"]}}, 3),
    ],
)
def test_pace_is_the_slowest_companions(fields, count):
    assert len(plan(MANY, **fields).stops()) == count


@pytest.mark.parametrize(
    ("budget", "paid"),
    [
        ({"max": 100}, [1, 1]),
        ({"max": 120}, [2, 2]),
        ({"max": 300, "per": "group"}, [2, 2]),  # Two adults at 60 and a child at 30, twice.
        ({"max": 299, "per": "group"}, [1, 1]),
        ({"max": 100, "covers": "trip"}, [0, 1]),
        ({"max": 10, "currency": "USD"}, [1, 1]),
        ({"max": 0}, [0, 0]),
    ],
)
def test_tickets_for_the_party_fit_the_budget(budget, paid):
    places = [place.replace(price=60, child_price=30) for place in MANY]
    trip = plan(places, 2, limits={"budget": budget, "group_size": 3}, children=1)
    assert sorted(map(len, ids(trip))) == paid


def test_wishes_that_break_a_limit_are_left_out_but_a_dislike_yields():
    wanted = (
        spot("dear", price=5),
        named_place("Studio", TOWN),
        spot("steps", wheelchair=False),
        spot("zoo", categories=["zoo"]),
    )
    limits = {"budget": {"max": 0}, "special_requirements": ["wheelchair"], "avoided_types": ["zoo"]}
    trip = plan([], wanted=wanted, limits=limits)
    assert ids(trip) == [{"zoo"}]
    assert reasons(trip) == {"dear": "budget", "user.town.studio": "unknown_price", "steps": "needs"}


def test_a_named_place_is_flagged_and_given_time_to_reach():
    trip = plan([spot("a", hours="09:00-10:30")], wanted=(named_place("Studio", TOWN),))
    first, second = trip.days[0].stops
    assert (first.check_hours, second.check_hours) == (False, True)
    assert (second.travel.minutes, second.travel.km) == (30, None)


def test_bookings_keep_their_slot_unless_they_clash():
    bookings = (
        Booking(place=spot("tour", hours="09:00-15:00"), day=SATURDAY, start=time(14)),
        Booking(place=spot("clash"), day=SATURDAY, start=time(14, 30)),
        Booking(place=spot("later"), day=MONDAY, start=time(10)),
        Booking(place=spot("dawn"), day=SATURDAY, start=time(5)),
    )
    trip = plan(MANY, bookings=bookings)
    assert times(trip)["tour"] == (SATURDAY, 14 * 60, 15 * 60)
    assert reasons(trip) == {"clash": "slot", "later": "slot", "dawn": "closed"}


def test_arrival_departure_stay_and_rest_shape_the_days():
    stay = Located(name_en="Inn", latitude=29.95, longitude=120)
    trip = plan(MANY, 2, arrival=time(14), departure=time(18), stay=stay, midday_rest=True)
    first, last = trip.days
    assert first.stops[0].travel.start == 15 * 60
    assert first.stops[0].travel.km > 5
    assert last.stops[-1].end <= 15 * 60 + 30
    assert blocks(last)["rest"] == (blocks(last)["lunch"][1], blocks(last)["lunch"][1] + 90)


def test_a_plan_for_today_starts_after_now_in_the_citys_zone():
    trip = plan(MANY, now=datetime(2026, 6, 13, 7, 5, tzinfo=UTC))
    assert 15 * 60 + 20 <= trip.days[0].stops[0].start <= 15 * 60 + 45
    with pytest.raises(RefusalError, match="already passed"):
        plan(MANY, now=datetime(2026, 6, 13, 17, tzinfo=UTC))


def test_night_places_wait_for_the_evening_and_shows_are_joined_at_the_start():
    bar = spot("bar", categories=["nightlife"], hours="24/7")
    assert times(plan([bar, *MANY]))["bar"][1] == 19 * 60
    show = spot("show", categories=["performance"], hours="19:30-22:00")
    trip = plan([show, *MANY])
    assert times(trip)["show"][1] == 19 * 60 + 30
    assert "dinner" in blocks(trip.days[0])


def test_a_distant_sight_takes_a_day_of_a_longer_stay_only():
    wall = spot("wall", 60, popularity=5)
    assert {"wall"} in ids(plan([wall, *MANY], 3))
    assert "wall" not in times(plan([wall, *MANY]))
    assert ids(plan(MANY, wanted=(wall,))) == [{"wall"}]


def test_a_walkers_stops_are_a_walk_apart():
    trip = plan([spot("a"), spot("far", 12), spot("b", 2)], limits={"transport_mode": "walking"})
    assert ids(trip) == [{"a", "b"}]
    assert trip.days[0].stops[1].travel.minutes == 35


def test_few_places_are_spread_over_the_days():
    assert list(map(len, ids(plan(MANY[:6], 3)))) == [2, 2, 2]


def test_unshown_amap_places_are_not_kept():
    trip = plan([place.replace(source="amap") for place in MANY] + [spot("own", 20)])
    assert (len(trip.stops()), [place.id for place in trip.reserve]) == (4, ["own"])


def test_two_cities_get_a_transfer_and_their_own_weather():
    trip = plan_guide("suzhou", "shanghai", days=3, skies=["clear", "rain", "clear"])
    assert [day["city"] for day in trip.outline()] == ["Suzhou", "Shanghai", "Shanghai"]
    assert blocks(trip.days[1])["transfer"][1] < trip.days[1].stops[0].start
    assert [day.forecast.city.key for day in trip.days] == ["suzhou", "shanghai", "shanghai"]
    wrong = {SUNDAY: trip.days[0].forecast}
    assert plan_trip(trip.request, {}, wrong, {}, now=NOW).days[1].forecast is None


def test_famous_sights_are_in_with_somewhere_to_eat():
    trip = plan_guide("xian", days=2)
    assert "xian.terracotta-army" in times(trip)
    assert min(map(len, ids(trip))) >= 2
    assert trip.days[0].eateries


@pytest.mark.parametrize(("cities", "days", "cause"), [(1, 31, "30 days"), (1, 0, "30 days"), (3, 2, "3 cities")])
def test_impossible_lengths_are_refused(cities, days, cause):
    with pytest.raises(RefusalError, match=cause):
        split_days([TOWN] * cities, days)


def test_a_city_that_is_only_a_name_can_be_planned():
    city = city_named("Nowhereville")
    request = TripRequest(legs=split_days([city], 1), start=date(2026, 7, 1), wanted=(named_place("Mill", city),))
    assert plan_trip(request, {}, {}, {}, now=NOW).outline()[0]["stops"][0]["start"] == "09:00"


def test_a_plan_from_a_recorded_wikivoyage_page(shared):
    text = (shared / "recordings/wikivoyage/en-tokyo-roppongi.wikitext").read_text(encoding="utf-8")
    city = city_named("Tokyo")
    found = read_listings(Page("Tokyo/Roppongi", "https://en.wikivoyage.org/wiki/Tokyo/Roppongi", text), city, "en")
    request = TripRequest(legs=split_days([city], 2), start=SATURDAY)
    trip = plan_trip(request, {city.key: found.places}, {}, {city.key: found.eat}, now=NOW)
    assert min(map(len, ids(trip))) >= 2
    assert find_faults(trip) == []
    assert trip.days[0].eateries
    assert "Wikivoyage, CC BY-SA" in describe_trip("en", trip)
