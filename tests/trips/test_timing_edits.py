"""Times, orders, lengths, notes and second visits."""

from datetime import time

import pytest

from tests.support.trips import MONDAY, NOW, SATURDAY, SUNDAY, ids, plan_days, plan_guide, reasons, spot, starts, times
from travel_agent.common.texts import RefusalError
from travel_agent.exports.calendar import to_calendar
from travel_agent.exports.markdown import to_markdown
from travel_agent.trips import edits
from travel_agent.trips.trip import FreeTime, Trip

A, B, C, D = (spot(name, number / 5) for number, name in enumerate("abcd"))
TRIP = plan_days([A, B], [C], [D])


def test_a_new_time_leaves_the_other_stops_alone():
    edited = edits.move_stop(TRIP, "a", at=time(16))
    assert starts(edited) == starts(TRIP) | {"a": "16:00"}
    assert edited.days[1:] == TRIP.days[1:]


def test_a_time_that_was_set_holds_and_comes_along_to_another_day():
    timed = edits.move_stop(TRIP, "a", at=time(16))
    assert starts(edits.add_stop(timed, spot("long", visit_minutes=240), SATURDAY))["a"] == "16:00"
    assert starts(edits.move_stop(timed, "a", SUNDAY), 1)["a"] == "16:00"


def test_a_time_that_was_set_gives_way_before_the_stop_does():
    edited = edits.move_stop(edits.move_stop(TRIP, "a", at=time(16)), "b", at=time(16))
    assert (ids(edited)[0], starts(edited)["b"]) == ({"a", "b"}, "16:00")
    assert [stop.place.id for stop in edited.days[0].stops if stop.timed] == ["b"]


def test_a_request_outranks_dusk_and_lunch():
    trip = plan_days([spot("park", indoor=False, visit_minutes=210)])
    assert starts(edits.move_stop(trip, "park", part="evening"))["park"] >= "18:00"
    assert edits.move_stop(trip, "park", at=time(11, 30)).days[0].stops[0].includes_lunch


def test_a_hike_is_never_put_after_dark_unasked():
    trip = plan_days([A, B, C])
    edited = edits.add_stop(trip, spot("peak", indoor=False, categories=["hiking"], visit_minutes=240, hours="24/7"))
    assert times(edited)["peak"][2] <= 19 * 60 + 30


def test_closing_time_may_cut_half_of_a_visit_which_gets_it_back_when_moved():
    trip = plan_days([spot("a", hours="09:00-17:00", visit_minutes=120)])
    cut = edits.move_stop(trip, "a", at=time(16))
    assert times(cut)["a"][1:] == (960, 1020)
    assert times(edits.move_stop(cut, "a", at=time(9)))["a"][1:] == (540, 660)
    for at, cause in ((time(16, 30), "closes too soon"), (time(18), "closed then")):
        with pytest.raises(RefusalError, match=cause):
            edits.move_stop(trip, "a", at=at)


def test_the_least_known_goes_first_and_the_travellers_choice_last():
    hours = {"hours": "08:30-12:30", "visit_minutes": 90}
    trip = plan_days([spot("famous", popularity=5, **hours), spot("minor", popularity=1, **hours)])
    assert reasons(edits.add_stop(trip, spot("x", **hours))) == {"minor": "made_room"}
    assert reasons(edits.add_stop(edits.note_stop(trip, "minor", "!"), spot("x", **hours))) == {"famous": "made_room"}


def test_a_booking_is_recorded_moves_when_told_and_is_never_displaced():
    booked = edits.move_stop(TRIP, "a", at=time(15), booked=True)
    moved = edits.move_stop(booked, "a", SUNDAY, at=time(11))
    assert [(each.day, each.start) for each in moved.request.bookings] == [(SUNDAY, time(11))]
    with pytest.raises(RefusalError, match="locked or booked"):
        edits.move_stop(booked, "b", at=time(15, 30))
    with pytest.raises(RefusalError, match="Unlock it first"):
        edits.move_stop(edits.lock_stop(TRIP, "a"), "a", SUNDAY)


def test_a_stop_in_free_time_gives_it_up_on_that_day_only():
    trip = plan_days([A], [B], free=(FreeTime(end=660),))
    assert edits.add_stop(trip, C, SATURDAY).request.free == trip.request.free
    assert edits.move_stop(trip, "a", at=time(9)).request.free == (FreeTime(end=660, except_days=(0,)),)


def test_an_assumed_transfer_starts_early_enough_for_a_set_time():
    trip = plan_guide("hangzhou", "suzhou", days=4, start=MONDAY.replace(day=16))
    day = next(day for day in trip.days if day.city.key == "suzhou")
    edited = edits.add_stop(trip, edits.named_place("Studio", day.city), day.date, at=time(11))
    assert [each.at < time(9) for each in edited.request.departures] == [True]


def test_ordering():
    first, last = (stop.place.id for stop in TRIP.days[0].stops)
    for pair in ((last, first), (last, None), (None, first)):
        assert list(starts(edits.order_stops(TRIP, *pair))) == [last, first]
    assert edits.order_stops(TRIP, "a", "c") is TRIP
    order = list(starts(edits.order_stops(TRIP, "c", "a")))
    assert order.index("c") < order.index("a")
    with pytest.raises(RefusalError, match="two different"):
        edits.order_stops(TRIP, "a", "a")


def test_joining_falls_back_on_the_places_own_day():
    trip = plan_days([spot("weekend", hours="Sa 09:00-17:00")], [C], [D])
    assert ids(edits.join_stops(trip, "c", "d")) == [{"weekend"}, set(), {"c", "d"}]
    assert ids(edits.join_stops(trip, "weekend", "d")) == [{"weekend", "d"}, {"c"}, set()]
    assert ids(edits.join_stops(trip, "c", "d", SATURDAY))[0] == {"weekend", "c", "d"}


def test_a_length_and_a_note_last_through_a_move_and_are_exported():
    trip = edits.note_stop(edits.set_stop_length(TRIP, "c", 45), "c", " Side\n*door*\x00")
    moved = edits.move_stop(trip, "c", MONDAY)
    stop = next(stop for _, stop in moved.stops() if stop.place.id == "c")
    assert (stop.end - stop.start, stop.note) == (45, "Side *door*")
    assert r"Side \*door\*" in to_markdown("en", moved)
    with pytest.raises(RefusalError, match="at most 200"):
        edits.note_stop(trip, "c", "x" * 201)
    with pytest.raises(RefusalError, match="can last"):
        edits.set_stop_length(trip, "c", 0)


def test_a_second_visit_is_on_another_day_and_has_its_own_event():
    twice = edits.add_stop(TRIP, A, MONDAY, again=True)
    assert ids(edits.remove_stop(twice, "a", on=MONDAY)) == ids(TRIP)
    uids = [line for line in to_calendar("en", twice, [], now=NOW).splitlines() if line.startswith(b"UID")]
    assert len(set(uids)) == 5
    with pytest.raises(RefusalError, match="already planned on that day"):
        edits.move_stop(twice, "a", MONDAY, on=SATURDAY)


def test_a_named_replacement_takes_the_old_time():
    trip = edits.move_stop(TRIP, "a", at=time(16))
    assert starts(edits.swap_stop(trip, "a", spot("x")))["x"] == "16:00"


def test_a_trip_stored_without_the_newer_fields_loads():
    assert Trip.model_validate(TRIP.model_dump(mode="json", exclude_defaults=True)) == TRIP
