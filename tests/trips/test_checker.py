"""The checker finds planted faults, and none in random trips or their edits."""

from datetime import UTC, datetime, time

import pytest

from benchmarks.trip_checker import find_edit_faults, find_faults
from benchmarks.trips import random_case, random_edits
from tests.support.trips import SATURDAY, forecasts, plan, plan_guide, spot
from travel_agent.common.preferences import Preferences
from travel_agent.memory.documents import temporary_documents
from travel_agent.trips.book import TripBook
from travel_agent.trips.trip import Booking, DayLimit, DayTime, FreeTime

SOUND = plan([spot(name, number * 2, price=20, indoor=False) for number, name in enumerate("abcd")])
DAY = SOUND.days[0]
SECOND = DAY.stops[1]


def with_day(**changes):
    return SOUND.replace(days=(DAY.replace(**changes),))


def with_stop(**changes):
    return with_day(stops=(DAY.stops[0], SECOND.replace(**changes), *DAY.stops[2:]))


def with_place(**changes):
    return with_stop(place=SECOND.place.replace(**changes))


def with_request(**changes):
    return SOUND.replace(request=SOUND.request.replace(**changes))


def with_limits(**limits):
    return with_request(limits=Preferences(**limits))


@pytest.mark.parametrize(
    ("kind", "trip"),
    [
        ("closed", with_place(hours="Mo-Fr 08:00-22:00")),
        ("closed", with_place(hours="08:00-11:00")),
        ("closed", with_place(hours=None)),
        ("overlap", with_stop(start=DAY.stops[0].end - 10)),
        ("travel", with_place(latitude=30.4)),
        ("travel", with_limits(transport_mode="driving")),
        ("rushed", with_stop(end=SECOND.start + 20)),
        ("lunch", with_day(blocks=())),
        ("rest", with_request(midday_rest=True)),
        ("pace", with_day(stops=DAY.stops * 2)),
        ("budget", with_limits(budget={"max": 59})),
        ("budget", with_limits(budget={"max": 15, "currency": "USD", "per": "group"}, group_size=2)),
        ("needs", with_place(pets=False).replace(request=with_limits(special_requirements=["pet_friendly"]).request)),
        ("dislike", with_place(categories=("zoo",)).replace(request=with_limits(avoided_types=["zoo"]).request)),
        ("weather", with_day(forecast=forecasts(SOUND.request, ["thunder"])[SATURDAY])),
        ("sold out", with_request(unavailable=(("a", SATURDAY),))),
        ("repeat", with_place(id=DAY.stops[0].place.id)),
        ("city", with_place(city="other")),
        ("arrival", with_request(arrival=time(10))),
        ("departure", with_request(departure=time(16))),
        ("arrival", with_request(arrivals=(DayTime(day=0, at=time(10)),))),
        ("free time", with_request(free=(FreeTime(end=600),))),
        ("indoors", with_request(day_limits=(DayLimit(day=0, indoors=True),))),
        ("day budget", with_request(day_limits=(DayLimit(day=0, most=59, currency="CNY"),))),
        ("past", SOUND.replace(created_at=datetime(2026, 6, 13, 4, tzinfo=UTC))),
        ("wish", with_request(wanted=(spot("lost"),))),
        ("booking", with_request(bookings=(Booking(place=SECOND.place, day=SATURDAY, start=time(20)),))),
        ("calendar", SOUND.replace(days=())),
    ],
)
def test_a_planted_fault_is_found(kind, trip):
    assert find_faults(SOUND) == []
    assert kind in {fault.partition(":")[0] for fault in find_faults(trip)}


def test_a_missing_transfer_is_found():
    trip = plan_guide("hangzhou", "suzhou", days=2)
    faults = find_faults(trip.replace(days=(trip.days[0], trip.days[1].replace(blocks=()))))
    assert "transfer: too little time to reach suzhou" in faults


def test_a_change_to_an_unnamed_day_and_an_unexplained_loss_are_found():
    faults = find_edit_faults(SOUND, with_day(stops=DAY.stops[:-1]), ())
    assert [fault.partition(":")[0] for fault in faults] == ["local", "vanished"]


def test_random_trips_hold_through_saving_and_edits():
    book, done = TripBook(temporary_documents()), set()
    for seed in range(80):
        planned = random_case(seed).plan()
        book.save(planned)
        trip = book.get(planned.id)
        assert (trip.outline(), find_faults(trip)) == (planned.outline(), []), seed
        for edit, before, after in random_edits(trip, seed, 6):
            if after:
                done.add(edit.name)
                assert find_edit_faults(before, after, edit.days) == [], (seed, edit.name)
                book.save(after)
                assert book.get(after.id).model_dump() == after.model_dump()
    assert len(done) >= 20


@pytest.mark.parametrize("seed", [465, 805, 987])
def test_dinner_comes_before_a_ride_back_that_would_outlast_it(seed):
    assert find_faults(random_case(seed).plan()) == []
