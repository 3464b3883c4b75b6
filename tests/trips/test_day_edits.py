from datetime import date, time

import pytest

from tests.support.trips import SATURDAY, SUNDAY, ids, plan_days, plan_guide, reasons, spot, starts
from travel_agent.common.texts import RefusalError
from travel_agent.places.place import Located
from travel_agent.trips import day_edits, edits
from travel_agent.trips.trip import FreeTime
from travel_agent.trips.wording import trip_notes

A, B, C, D = (spot(name, number / 5, popularity=number + 1) for number, name in enumerate("abcd"))
TRIP = plan_days([A, B], [C, D])


def blocks(day):
    return {block.kind: block.start for block in day.blocks}


def test_lightening_spares_the_travellers_choice_and_the_only_stop():
    lighter = day_edits.lighten_day(edits.note_stop(TRIP, "a", "!"), SATURDAY)
    assert ids(lighter)[0] == {"a"}
    with pytest.raises(RefusalError, match="no stop to spare"):
        day_edits.lighten_day(lighter, SATURDAY)


def test_filling_looks_past_the_neighbourhood_and_gives_up_a_free_day():
    walker = plan_days([A], limits={"transport_mode": "walking"}).replace(reserve=(spot("far", 10),))
    assert ids(day_edits.fill_day(walker, SATURDAY)) == [{"a", "far"}]
    refilled = day_edits.fill_day(day_edits.keep_free(TRIP, [FreeTime(day=0)]), SATURDAY)
    assert (ids(refilled), refilled.request.free, refilled.left_out) == (ids(TRIP), (), ())


def test_traded_days_keep_their_times_and_a_closed_stop_stays_behind():
    assert starts(day_edits.trade_days(TRIP, SATURDAY, SUNDAY), 1) == starts(TRIP)
    trip = plan_days([A, spot("market", hours="Sa 09:00-18:00")], [C])
    assert ids(day_edits.trade_days(trip, SATURDAY, SUNDAY)) == [{"c", "market"}, {"a"}]
    resting = day_edits.keep_free(TRIP, [FreeTime(day=0)])
    assert ids(day_edits.trade_days(resting, SATURDAY, SUNDAY)) == [{"c", "d"}, set()]


def test_free_time_retimes_within_the_day_or_displaces():
    trip = plan_days([A, spot("dawn", hours="08:00-11:00")], [C])
    edited = day_edits.keep_free(trip, [FreeTime(day=0, end=660)])
    assert (ids(edited), reasons(edited)) == ([{"a"}, {"c"}], {"dawn": "kept_free"})
    assert edited.days[1] == trip.days[1]
    assert "Nothing before 11:00: Sat 13 June." in trip_notes("en", edited)


def test_a_new_earliest_start_replaces_the_old_one():
    late = day_edits.keep_free(TRIP, [FreeTime(end=660)])
    early = day_edits.keep_free(late, [FreeTime(end=480)])
    assert (early.request.day_start, [day.stops[0].start for day in early.days]) == (time(8), [480, 480])
    mixed = day_edits.keep_free(late, [FreeTime(day=1, end=600)])
    assert (mixed.days[0], mixed.days[1].stops[0].start) == (late.days[0], 600)


def test_a_locked_stop_refuses_its_days_free_time_and_is_an_exception_to_every_days():
    trip = edits.move_stop(TRIP, "a", at=time(9), booked=True)
    assert starts(day_edits.keep_free(trip, [FreeTime(end=660)]))["a"] == "09:00"
    for free, cause in (
        (FreeTime(day=0, end=660), "locked"),
        (FreeTime(day=5), "no day 6"),
        (FreeTime(start=700, end=600), "must end after"),
    ):
        with pytest.raises(RefusalError, match=cause):
            day_edits.keep_free(trip, [free])


def test_arrival_and_departure_change_one_day_and_can_be_corrected():
    late = day_edits.set_arrival(TRIP, time(18))
    assert (late.request.arrival, reasons(late), late.days[1]) == (time(18), {"a": "travelling"}, TRIP.days[1])
    assert day_edits.set_arrival(late, time(8)).days[0].earliest == 540
    assert ids(day_edits.set_departure(TRIP, time(13)))[1] == {"d"}
    with pytest.raises(RefusalError, match="later than the arrival"):
        day_edits.set_departure(late, time(12), SATURDAY)


def test_times_in_mid_trip_replace_the_estimated_transfer():
    trip = plan_guide("hangzhou", "suzhou", days=4, start=date(2026, 6, 16))
    day = trip.days[2].date
    flown = blocks(day_edits.set_arrival(trip, time(10), day).days[2])
    assert (flown["arrival"], "transfer" in flown) == (600, False)
    assert blocks(day_edits.set_departure(trip, time(7), day).days[2])["transfer"] == 420


def test_a_days_limits_replace_stops_and_bind_later_edits():
    dear, park = spot("dear", price=80), spot("park", indoor=False)
    trip = plan_days([dear, park], [C]).replace(reserve=(spot("lawn", indoor=False), A, B))
    limited = day_edits.limit_day(day_edits.limit_day(trip, SATURDAY, most=50), SATURDAY, indoors=True)
    assert ids(limited) == [{"a", "b"}, {"c"}]
    for place, cause in ((dear, "budget"), (park, "indoor places only")):
        with pytest.raises(RefusalError, match=cause):
            edits.add_stop(limited, place, SATURDAY)
    assert "dear" in ids(edits.add_stop(limited, dear))[1]
    assert day_edits.limit_day(limited, SATURDAY).request.day_limits == ()
    with pytest.raises(RefusalError, match="amount"):
        day_edits.limit_day(trip, SATURDAY, most=-1)


def test_a_stay_and_a_rest_keep_the_stops():
    edited = day_edits.set_midday_rest(day_edits.set_stay(TRIP, Located(latitude=30.02, longitude=120)))
    assert ids(edited) == ids(TRIP)
    assert all(day.stops[0].travel and "rest" in blocks(day) for day in edited.days)
    with pytest.raises(RefusalError, match="cannot place"):
        day_edits.set_stay(TRIP, Located(latitude=0, longitude=0))
