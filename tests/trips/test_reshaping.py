from datetime import UTC, date, datetime, time, timedelta

import pytest

from benchmarks.trip_checker import find_faults
from tests.support.trips import MONDAY, NOW, SATURDAY, SUNDAY, TOWN, ids, plan_days, plan_guide, reasons, spot, starts
from travel_agent.common.texts import RefusalError
from travel_agent.places.guide import load_guide
from travel_agent.trips import day_edits, edits
from travel_agent.trips.changes import describe_changes
from travel_agent.trips.reshaping import reshape_trip
from travel_agent.trips.trip import FreeTime, Leg

A, B, C, D, E = (spot(name, number / 5) for number, name in enumerate("abcde"))
TRIP = plan_days([A, B], [C], skies=["clear", "rain"], assumed=("dates", "days")).replace(reserve=(D, E))


def reshape(trip, days=2, start=SATURDAY, now=NOW, **options):
    reshaped = reshape_trip(trip, start=start, legs=[Leg(city=TOWN, days=days)], now=now, **options)
    assert (find_faults(reshaped), reshaped.id, reshaped.revision) == ([], trip.id, trip.revision + 1)
    return reshaped


def test_a_shift_keeps_the_days_but_not_their_weather():
    shifted = reshape(TRIP, start=SUNDAY)
    assert [day.stops for day in shifted.days] == [day.stops for day in TRIP.days]
    assert [day.forecast for day in shifted.days] == [TRIP.days[1].forecast, None]
    assert shifted.request.assumed == ("days",)
    assert describe_changes("en", TRIP, shifted) == ["Dates: Sat 13 June – Sun 14 June → Sun 14 June – Mon 15 June"]


def test_a_stop_that_is_then_closed_is_replaced_or_gets_a_new_day():
    trip = plan_days([A], [spot("museum", hours="Tu-Su 09:00-17:00")]).replace(reserve=(D,))
    shifted = reshape(trip, start=SUNDAY)
    assert (ids(shifted), reasons(shifted)) == ([{"a"}, {"d"}], {"museum": "closed"})
    assert "museum" in ids(reshape(edits.lock_stop(trip, "museum"), 3, SUNDAY))[2]


def test_a_new_day_repeats_nothing_and_leaves_out_what_was_removed():
    trip = edits.remove_stop(TRIP, "b")
    longer = reshape(trip, 3, candidates={"town": [A, B, C, D]})
    assert (longer.days[:2], ids(longer)[2]) == (trip.days, {"d", "e"})


def test_a_dropped_day_takes_its_terms_and_names_the_travellers_choices():
    trip = day_edits.keep_free(edits.lock_stop(TRIP, "a"), [FreeTime(day=1, part="evening")])
    shorter = reshape(trip, 1, without=SATURDAY)
    assert (ids(shorter), reasons(shorter)) == ([{"c"}], {"a": "day_dropped"})
    assert shorter.request.free == (FreeTime(day=0, part="evening"),)
    assert reshape(trip, 1).request.free == ()


def test_a_booking_keeps_its_date_or_is_named_as_lost():
    trip = edits.move_stop(TRIP, "c", at=time(16), booked=True)
    kept = reshape(trip, start=SUNDAY)
    assert (starts(kept)["c"], kept.request.bookings) == ("16:00", trip.request.bookings)
    lost = reshape(trip, start=MONDAY)
    assert (ids(lost), lost.request.bookings) == (ids(trip), ())
    assert "Booking no longer in the plan: c, Sun 14 June, 16:00." in describe_changes("en", trip, lost)


def test_a_trip_under_way_can_grow_but_not_move_into_the_past():
    now = datetime(2026, 6, 14, 4, tzinfo=UTC)
    assert reshape(TRIP, 3, now=now).days[:2] == TRIP.days
    with pytest.raises(RefusalError, match="already passed"):
        reshape(TRIP, 5, SATURDAY - timedelta(days=1), now)
    with pytest.raises(RefusalError, match="1 to 30"):
        reshape(TRIP, 31)


def test_cities_change_with_their_days_and_journeys():
    trip = plan_guide("hangzhou", "suzhou", days=4, start=date(2026, 6, 16))
    trip = day_edits.set_departure(day_edits.set_arrival(trip, time(8), trip.days[2].date), time(23))
    first, second = trip.request.legs
    third = load_guide("shanghai")
    legs = [first.replace(days=3), second, Leg(city=third.city, days=1)]
    longer = reshape_trip(trip, start=trip.request.start, legs=legs, now=NOW, candidates={"shanghai": third.places})
    assert [ids(longer)[index] for index in (0, 1, 3, 4)] == ids(trip)
    assert (all(ids(longer)), find_faults(longer)) == (True, [])
    assert (longer.request.arrival_times(), longer.request.departure_times()) == ({3: time(8)}, {5: time(23)})
