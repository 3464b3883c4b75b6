from datetime import time

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.trip_checker import find_edit_faults
from benchmarks.trips import random_case, random_edits
from tests.support.trips import SATURDAY, plan_days, spot
from travel_agent.trips import day_edits, edits
from travel_agent.trips.changes import compare_trips, describe_changes
from travel_agent.trips.trip import FreeTime

A = spot("a", hours="09:00-10:30")
TRIP = plan_days([A], [spot("b")])


def test_a_displacement_is_told_with_its_reason():
    before = edits.note_stop(TRIP, "a", "!")
    after = edits.add_stop(before, spot("x"), SATURDAY, at=time(9))
    change = compare_trips(before, after)
    assert (change.reshaped, change.days, change.lost, change.lost_choices) == (False, (SATURDAY,), (A,), (A,))
    assert describe_changes("en", before, after) == [
        "Sat 13 June: − a, + x 09:00",
        "Left out: a, as a place you chose needs its time.",
    ]


def test_changes_that_move_no_stop_are_still_changes():
    assert compare_trips(TRIP, edits.lock_stop(TRIP, "a", False)).is_empty
    for after, line in (
        (edits.lock_stop(TRIP, "a"), "Locked: a."),
        (edits.note_stop(TRIP, "a", "Cash only"), "Note on a: Cash only"),
        (day_edits.keep_free(TRIP, [FreeTime(start=1140)]), "Nothing after 19:00: every day."),
        (day_edits.limit_day(TRIP, SATURDAY, most=0), "Free places only: Sat 13 June."),
        (day_edits.set_arrival(TRIP, time(7)), "Arrival: Sat 13 June, 07:00."),
    ):
        assert describe_changes("en", TRIP, after) == [line]
        assert not compare_trips(TRIP, after).is_empty
        assert not compare_trips(after, TRIP).is_empty


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_any_edit_is_local_sound_and_told(plan_seed, edit_seed):
    for edit, before, after in random_edits(random_case(plan_seed).plan(), edit_seed, 10):
        if after is None:
            continue
        assert find_edit_faults(before, after, edit.days) == [], edit.name
        for lang in ("en", "zh"):
            assert bool(describe_changes(lang, before, after)) != compare_trips(before, after).is_empty, edit.name
        if edit.name not in ("move_stop", "replace_sold_out", "reshape_trip"):
            slots = {(day.date, stop.place.id, stop.start) for day, stop in after.stops()}
            locked = [(day.date, stop.place.id, stop.start) for day, stop in before.stops() if stop.locked]
            assert edit.name == "lock_stop" or slots.issuperset(locked), edit.name
