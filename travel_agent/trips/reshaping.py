"""New dates, lengths or cities for a plan, keeping the days that it already has."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from travel_agent.common.texts import RefusalError
from travel_agent.places.guide import Area
from travel_agent.places.place import Place
from travel_agent.trips.day_terms import follow_days, follow_travel
from travel_agent.trips.editor import Editor, day_index
from travel_agent.trips.fitting import obstacle
from travel_agent.trips.frames import forecast_for, frame_days, local_time, reframe, travel_blocks
from travel_agent.trips.margins import stay_on
from travel_agent.trips.planner import MAX_CANDIDATES, check_size, fill_days, worth_keeping
from travel_agent.trips.reserving import with_journeys
from travel_agent.trips.trip import Assumption, Day, Leg, Stop, Trip, TripRequest
from travel_agent.trips.visit import Visit, visit_minutes
from travel_agent.weather.forecast import Forecast


def reshape_trip(
    trip: Trip,
    *,
    start: dt.date,
    legs: Sequence[Leg],
    now: dt.datetime,
    candidates: Mapping[str, Sequence[Place]] = MappingProxyType({}),
    forecasts: Mapping[dt.date, Forecast] = MappingProxyType({}),
    eateries: Mapping[str, Sequence[Area]] = MappingProxyType({}),
    without: dt.date | None = None,
) -> Trip:
    """A city that loses days loses the day `without`, then its last ones. `candidates` are as for `plan_trip`."""
    check_size([leg.days for leg in legs])
    request = trip.request.replace(start=start, legs=tuple(legs), locks=(), assumed=_still_assumed(trip, start, legs))
    moves = _match_days(trip, request, without)
    request = with_journeys(follow_travel(trip.request, follow_days(request, moves), moves))
    kept = {new: trip.days[old] for old, new in moves.items()}
    days = _lay_out(trip, frame_days(request, candidates, forecasts, now), kept, request, now)
    edit = Editor(trip.replace(request=request, days=days))
    fresh = [index for index in range(len(days)) if index not in kept]

    gaps = [(index, visit) for index, old in kept.items() for visit in _mend(edit, index, old)]
    homeless = _drop_days(edit, [day for index, day in enumerate(trip.days) if index not in moves])
    for day, stop in trip.stops():
        if stop.booked:
            _keep_booking(edit, day, stop)
    wishes = [Visit(place, visit_minutes(place), wanted=True) for place in request.wanted]
    for visit in (*homeless, *(visit for _, visit in gaps if visit.wanted), *wishes, *(visit for _, visit in gaps)):
        _move_to_new_day(edit, visit, fresh)
    _plan_new_days(edit, fresh, candidates)
    for index, visit in gaps:
        edit.substitute(index, visit, edit.alike(visit.place), may_shift=False)
    return edit.finish(eateries)


def _still_assumed(trip: Trip, start: dt.date, legs: Sequence[Leg]) -> tuple[Assumption, ...]:
    old = trip.request
    holds = {
        "dates": start == old.start,
        "days": sum(leg.days for leg in legs) == len(trip.days),
        "split": [(leg.city.key, leg.days) for leg in legs] == [(leg.city.key, leg.days) for leg in old.legs],
    }
    return tuple(name for name in old.assumed if holds[name])


def _match_days(trip: Trip, request: TripRequest, without: dt.date | None) -> dict[int, int]:
    """The new index of each day that is kept, by its old one."""
    dropped = day_index(trip, without) if without else None
    waiting = [index for index in range(len(trip.days)) if index != dropped]
    moves = {}
    for new, (_, city) in enumerate(request.dated_cities()):
        old = next((index for index in waiting if trip.days[index].city.key == city.key), None)
        if old is not None:
            waiting.remove(old)
            moves[old] = new
    return moves


def _lay_out(
    trip: Trip, frames: Sequence[Day], kept: Mapping[int, Day], request: TripRequest, now: dt.datetime
) -> tuple[Day, ...]:
    """The new days, with the stops of the old ones, which may no longer fit."""
    bases = {day.city.key: day.base for day in trip.days}
    known = {day.date: day.forecast for day in trip.days if day.forecast}
    days = []
    for index, frame in enumerate(frames):
        old, forecast = kept.get(index), frame.forecast or forecast_for(frame.date, frame.city, known)
        if old and old.date == frame.date:
            days.append(reframe(old, request, trip.created_at).replace(forecast=forecast))
            continue
        if frame.date < local_time(now, frame.city).date():
            raise RefusalError("trips.day_passed", day=frame.date.isoformat())
        day = frame.replace(
            base=stay_on(request, frame.date, frame.city) or bases.get(frame.city.key) or frame.base, forecast=forecast
        )
        stops = (
            tuple(stop.replace(booked=False, locked=False) if stop.booked else stop for stop in old.stops)
            if old
            else ()
        )
        days.append(day.replace(stops=stops, eateries=old.eateries if old else ()))
    return tuple(days)


def _mend(edit: Editor, index: int, old: Day) -> tuple[Visit, ...]:
    """Returns the visits displaced. A lock cannot hold a stop on a day that has no room for it."""
    draft, day = edit.draft, edit.draft.days[index]
    if (day.date, travel_blocks(day)) == (old.date, travel_blocks(old)):
        return ()
    booked = {stop.place.id for stop in old.stops if stop.booked}
    visits = []
    for visit in draft.visits[index]:
        is_barred = not visit.booked and draft.bar(index, visit.place)
        is_stuck = visit.locked and (is_barred or obstacle(draft, index, visit))
        visits.append(_unlocked(visit) if is_stuck else replace(visit, wanted=visit.wanted or visit.place.id in booked))
    if draft.refusal({index: tuple(visit for visit in visits if visit.locked)}):
        visits = [_unlocked(visit) if visit.locked else visit for visit in visits]
    draft.apply({index: tuple(visits)})
    return edit.mend(index, "travelling" if travel_blocks(day) else "no_time")


def _unlocked(visit: Visit) -> Visit:
    return replace(visit, locked=False, booked=False).released()


def _drop_days(edit: Editor, days: Sequence[Day]) -> list[Visit]:
    """Returns the traveller's own choices. The planner's go back to the reserve."""
    wanted = {place.id for place in edit.trip.request.wanted}
    chosen: list[Visit] = []
    for stop in reversed([stop for day in days for stop in day.stops]):
        visit = Visit.of(stop, wanted=stop.place.id in wanted)
        if visit.wanted:
            chosen.insert(0, _unlocked(visit))
            edit.leave_out(stop.place, "day_dropped" if edit.draft.days_for(stop.place) else "elsewhere")
        else:
            edit.put_in_reserve(stop.place)
    return chosen


def _keep_booking(edit: Editor, old: Day, stop: Stop) -> None:
    """On its date if the trip is still there then. Otherwise the stop goes with its day, unbooked."""
    draft = edit.draft
    target = next((i for i in draft.days_for(stop.place) if draft.days[i].date == old.date), None)
    visits = [(i, visit) for i in edit.days_of(stop.place.id) for visit in draft.visits[i] if visit.place == stop.place]
    if target is None or any(index == target and visit.booked for index, visit in visits):
        return
    booking = Visit.of(stop, wanted=True)
    others = (visit for visit in draft.visits[target] if visit.locked and visit.place != stop.place)
    if draft.refusal({target: (*others, booking)}):
        return
    sources = sorted((index for index, visit in visits if not visit.locked), key=lambda index: index != target)
    edit.gather(target, (sources[0] if sources else target, booking))


def _move_to_new_day(edit: Editor, visit: Visit, fresh: Sequence[int]) -> None:
    draft, visit = edit.draft, visit.uprooted()
    if visit.place.id in edit.planned() or draft.breaks_needs(visit.place):
        return
    days = [index for index in draft.days_for(visit.place) if index in fresh]
    if not visit.wanted:
        days = [index for index in days if draft.accepts({index: (*draft.visits[index], visit)})]
    draft.insert_wanted(visit, days)


def _plan_new_days(edit: Editor, fresh: Sequence[int], candidates: Mapping[str, Sequence[Place]]) -> None:
    draft, reserve = edit.draft, []
    barred = {place.id for place in (*edit.trip.set_aside, *(entry.place for entry in edit.trip.left_out))}
    for key in dict.fromkeys(day.city.key for day in draft.days):
        offered = [place.replace(city=key) for place in candidates.get(key, ())[:MAX_CANDIDATES]]
        unused, taken = edit.unused(key), edit.planned() | barred
        ranked = list(
            {place.id: place for place in (*(each for each in offered if each.id not in taken), *unused)}.values()
        )
        if days := [index for index in fresh if draft.days[index].city.key == key]:
            ranked = fill_days(draft, days, ranked)
        reserve += worth_keeping(ranked)
    edit.reserve = reserve
