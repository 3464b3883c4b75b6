import pytest

from tests.support.trips import NOW, plan, spot
from travel_agent.commands.deciding import decide, size_of
from travel_agent.commands.holdings import Holdings
from travel_agent.commands.resolving import UnclearError
from travel_agent.common.texts import RefusalError
from travel_agent.memory.profile import Edit, Profile
from travel_agent.trips import edits
from travel_agent.trips.reshaping import reshape_trip

TRIP = plan([spot(f"p{number}", number / 10, visit_minutes=60) for number in range(8)], 2)
FIRST, SECOND = (day.stops[0].place for day in TRIP.days)
TASTES = [Edit(key="attraction_types", value=kind) for kind in ("art", "zoo")]
BEFORE = Holdings(trip=TRIP, profile=Profile().apply(TASTES, origin="stated", at=NOW)[0])
ONE_STOP = BEFORE.replace(trip=edits.remove_stop(TRIP, FIRST.id), named_places=(FIRST,))
SHIFTED = BEFORE.replace(trip=reshape_trip(TRIP, start=TRIP.days[1].date, legs=TRIP.request.legs, now=NOW))


@pytest.mark.parametrize(
    ("trust", "verdicts"),
    [("sure", ["do", "do", "do"]), ("likely", ["do", "do", "confirm"]), ("guess", ["do", "confirm", "confirm"])],
)
def test_the_table(trust, verdicts):
    assert [decide(trust, BEFORE, after) for after in (BEFORE, ONE_STOP, SHIFTED)] == verdicts
    assert decide(trust, BEFORE, UnclearError("p", (FIRST, SECOND))) == "ask"
    assert decide(trust, BEFORE, RefusalError("commands.no_trip")) == "refuse"


@pytest.mark.parametrize(
    ("after", "size"),
    [
        (ONE_STOP.replace(trip=edits.remove_stop(ONE_STOP.trip, SECOND.id)), "large"),
        (BEFORE.replace(trip=plan([])), "large"),
        (BEFORE.replace(profile=Profile()), "large"),
        (BEFORE.replace(profile=Profile(entries=BEFORE.profile.entries[1:])), "small"),
    ],
    ids=["a day that was not named", "another trip", "forgetting several", "forgetting one"],
)
def test_sizes(after, size):
    assert size_of(BEFORE, after) == size


def test_losing_a_choice_that_was_not_named_is_large():
    chosen = BEFORE.replace(trip=TRIP.replace(request=TRIP.request.replace(wanted=(FIRST,))))
    lost = chosen.replace(trip=edits.remove_stop(chosen.trip, FIRST.id), named_days=(TRIP.days[0].date,))
    assert (size_of(chosen, lost), size_of(chosen, lost.replace(named_places=(FIRST,)))) == ("large", "small")
