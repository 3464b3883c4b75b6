from datetime import UTC, datetime

import pytest

from tests.support.trips import MONDAY, SATURDAY, SUNDAY, forecasts, ids, plan, reasons, spot, times
from travel_agent.common.texts import RefusalError
from travel_agent.trips import edits, weather_edits

FOUR = [spot(name, number / 5, categories=["history"]) for number, name in enumerate("abcd")]


def with_reserve(trip, *places):
    return trip.replace(reserve=places)


def others(trip, *left):
    return {key: value for key, value in times(trip).items() if key not in left}


def test_removing_leaves_the_others_in_place_and_the_stop_does_not_come_back():
    trip = plan(FOUR)
    edited = edits.remove_stop(trip, "b")
    assert times(edited) == others(trip, "b")
    with pytest.raises(RefusalError, match="Nothing else fits"):
        edits.swap_stop(edited, "a")
    assert [place.id for place in edits.spare_places(edited, trip.days[0].city)] == ["b"]


def test_a_sold_out_stop_is_replaced_by_one_alike_near_and_within_the_limits():
    trip = with_reserve(
        plan(FOUR, limits={"budget": {"max": 50}}),
        spot("unlike", 0.2, categories=["zoo"]),
        spot("dear", 0.2, categories=["history"], price=60),
        spot("far", 20, categories=["history"]),
        spot("alike", 0.2, categories=["history"], visit_minutes=60),
    )
    edited = edits.replace_sold_out(edits.lock_stop(trip, "b"), "b")
    assert ids(edited) == [{"a", "alike", "c", "d"}]
    assert others(edited, "alike") == others(trip, "b")
    assert reasons(edited) == {"b": "sold_out"}
    with pytest.raises(RefusalError, match="sold out"):
        edits.add_stop(edited, FOUR[1])


def test_sold_out_holds_for_that_day_only():
    trip = plan(FOUR, 2)
    first = trip.days[0].stops[0].place
    edited = edits.add_stop(edits.replace_sold_out(trip, first.id), first)
    assert times(edited)[first.id][0] == SUNDAY
    assert edited.left_out == ()


def test_adding_uses_the_spare_room_and_then_displaces_the_planners_choice():
    once = edits.add_stop(plan(FOUR), spot("e"))
    assert ids(once) == [set("abcde")]
    twice = edits.add_stop(once, spot("f"))
    assert ids(twice)[0] > {"e", "f"}
    assert list(reasons(twice).values()) == ["made_room"]


def test_adding_skips_the_days_that_have_passed():
    assert times(edits.add_stop(plan([], 3), spot("e"), today=MONDAY))["e"][0] == MONDAY


@pytest.mark.parametrize(
    ("place", "day", "cause"),
    [
        (spot("x", hours="Mo 09:00-17:00"), None, "closed"),
        (spot("x", price=99), None, "budget"),
        (spot("x", wheelchair=False), None, "needs"),
        (spot("x", city="other"), None, "another city"),
        (spot("x"), MONDAY, "not a day of this trip"),
        (FOUR[0], None, "already in the plan"),
    ],
)
def test_adding_is_refused_with_the_reason(place, day, cause):
    trip = plan(FOUR, limits={"budget": {"max": 50}, "special_requirements": ["wheelchair"]})
    with pytest.raises(RefusalError, match=cause):
        edits.add_stop(trip, place, day)


def test_swapping_for_a_named_place():
    assert ids(edits.swap_stop(plan(FOUR), "a", spot("x"))) == [set("bcdx")]


def test_moving_goes_to_an_open_day_only():
    trip = plan([], 3, wanted=(spot("museum", hours="Tu-Su 09:00-17:00"),))
    assert ids(edits.move_stop(trip, "museum", SUNDAY)) == [set(), {"museum"}, set()]
    with pytest.raises(RefusalError, match="closed"):
        edits.move_stop(trip, "museum", MONDAY)


def test_a_stop_displaced_by_a_move_takes_the_old_day():
    trip = plan([spot("long", visit_minutes=480)], 2, wanted=(spot("wish", visit_minutes=240),))
    assert ids(trip) == [{"wish"}, {"long"}]
    edited = edits.move_stop(trip, "wish", SUNDAY)
    assert (ids(edited), edited.left_out) == ([{"long"}, {"wish"}], ())


def test_a_locked_stop_keeps_its_time_until_unlocked():
    trip = plan(FOUR[:2])
    first = trip.days[0].stops[0].place.id
    locked = edits.lock_stop(trip, first)
    with pytest.raises(RefusalError, match="Unlock it first"):
        edits.remove_stop(locked, first)
    early = spot("early", hours="09:00-10:30")
    with pytest.raises(RefusalError, match="clashes with a locked"):
        edits.add_stop(locked, early)
    assert times(edits.add_stop(edits.lock_stop(locked, first, False), early))["early"][1] == 9 * 60


def test_a_spoiled_day_is_offered_a_trade_with_a_fair_one():
    places = [spot("park", indoor=False), spot("hill", indoor=False), spot("hall"), spot("gallery")]
    trip = plan(places, 2, skies=["clear", "rain"])
    assert weather_edits.refresh_weather(trip, forecasts(trip.request, ["overcast", "rain"]))[1] is None
    fresh, offer = weather_edits.refresh_weather(trip, forecasts(trip.request, ["heavy_rain", "clear"]))
    assert times(fresh) == times(trip)
    assert (offer.day, {place.id for place in offer.instead}) == (SATURDAY, {"hall", "gallery"})
    assert ids(weather_edits.apply_weather_swap(fresh, SATURDAY)) == [{"hall", "gallery"}, {"park", "hill"}]
    with pytest.raises(RefusalError, match="no outdoor stop"):
        weather_edits.apply_weather_swap(fresh, SUNDAY)


def test_a_spoiled_day_never_trades_with_one_that_has_passed():
    places = [spot("park", indoor=False), spot("hill", indoor=False), spot("hall"), spot("gallery")]
    trip = with_reserve(plan(places, 2, skies=["rain", "clear"]), spot("spare"))
    fetched_at = datetime(2026, 6, 13, 12, tzinfo=UTC)
    news = forecasts(trip.request, ["clear", "thunder"])
    fresh, _ = weather_edits.refresh_weather(trip, {day: news[day].replace(fetched_at=fetched_at) for day in news})
    saturday, sunday = ids(weather_edits.apply_weather_swap(fresh, SUNDAY))
    assert saturday == {"hall", "gallery"}
    assert "spare" in sunday
