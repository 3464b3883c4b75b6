"""A day in the user's own order. It stands even against a rule, which then shows as a warning on the stop."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from travel_agent.common.texts import RefusalError
from travel_agent.places.hours import DAY_MINUTES, open_spans
from travel_agent.places.limits import broken_limit
from travel_agent.places.place import Place
from travel_agent.trips.editor import Editor, day_index, does_not_fit
from travel_agent.trips.evenings import MEAL_MINUTES
from travel_agent.trips.free_time import overlap
from travel_agent.trips.pace import first_stop_on
from travel_agent.trips.schedule import Scheduler, Slot, Timing
from travel_agent.trips.trip import Day, Stop, Trip
from travel_agent.trips.visit import Visit, visit_minutes, without

Broken = Literal["closed", "closes_soon", "sold_out", "needs", "travelling", "kept_free", "clash"]
MOST_STOPS_A_DAY = 15
_MOST_SEARCHED, _NOON, _LAST_LUNCH = 7, 11 * 60 + 45, 14 * 60 + 30


def put_in_order(trip: Trip, day: dt.date, visits: Sequence[Visit]) -> Trip:
    """The day holds exactly these. Those that it loses go to the reserve, and other days give up those it gains."""
    edit, index = Editor(trip), day_index(trip, day)
    if len(visits) > MOST_STOPS_A_DAY:
        raise RefusalError("trips.too_many_stops", most=MOST_STOPS_A_DAY)
    for visit in without(edit.draft.visits[index], *visits):
        edit.put_in_reserve(visit.place)
    for visit in without(tuple(visits), *edit.draft.visits[index]):
        for other in edit.days_of(visit.place.id)[:1]:
            edit.draft.apply({other: without(edit.draft.visits[other], visit)})
            _hold(edit, other, edit.draft.visits[other], keeps_times=True)
    _hold(edit, index, visits, keeps_times=False)
    return edit.finish()


def put_at(
    trip: Trip, place: Place, day: dt.date, position: int, *, at: int | None = None, on: dt.date | None = None
) -> Trip:
    """As a drag does. `position` counts the day's other stops; with a time, that decides instead."""
    edit, index = Editor(trip), day_index(trip, day)
    if index not in edit.draft.days_for(place):
        raise does_not_fit(place, "elsewhere")
    is_planned = place.id in edit.planned()
    source, visit = edit.find(place.id, on) if is_planned else (index, Visit(place, visit_minutes(place)).requested())
    if source != index and index in edit.days_of(place.id):
        raise does_not_fit(place, "repeat")
    others = without(edit.draft.visits[index], visit)
    position = position if at is None else sum(one.held is not None and one.held[0] < at for one in others)
    visit = replace(visit.requested().uprooted(), at=at, timed=at is not None)
    return put_in_order(trip, day, (*others[:position], visit, *others[position:]))


def tidy_day(trip: Trip, day: dt.date) -> Trip:
    """The best order for the same stops. Set times and locks hold."""
    edit, index = Editor(trip), day_index(trip, day)
    visits = tuple(
        one if one.at is not None else replace(one, held=None, asked=True) for one in edit.draft.visits[index]
    )
    if len(visits) > _MOST_SEARCHED or edit.draft.schedulers[index].arrange(visits) is None:
        raise RefusalError("trips.cannot_tidy")
    edit.draft.apply({index: visits})
    return edit.finish()


def broken_rules(trip: Trip, day: Day, stop: Stop) -> list[Broken]:
    spans, request = open_spans(stop.place, day.city, day.date), trip.request
    opening = [last for first, last in spans or () if first <= stop.start < last]
    earlier = [other.end for other in day.stops[: day.stops.index(stop)]]
    needs = request.limits.without_budget().replace(avoided_types=(), notes=())
    found: dict[Broken, object] = {
        "closed": spans is not None and not opening,
        "closes_soon": opening and opening[0] < stop.end,
        "sold_out": (stop.place.id, day.date) in request.unavailable and not stop.booked,
        "needs": broken_limit(stop.place, needs, day.date),
        "travelling": stop.start < day.earliest or stop.end > day.latest,
        "kept_free": not stop.locked
        and any(overlap(span, (stop.start, stop.end)) for span in request.free_spans(day.date)),
        "clash": earlier and stop.travel and stop.travel.start < earlier[-1],
    }
    return [name for name, is_broken in found.items() if is_broken]


def _hold(edit: Editor, index: int, visits: Sequence[Visit], *, keeps_times: bool) -> None:
    chained = tuple(
        replace(
            one,
            asked=True,
            held=one.held if keeps_times or one.at is not None else None,
            after=last.place.id if last else None,
        )
        for last, one in zip((None, *visits), visits, strict=False)
    )
    scheduler = edit.draft.schedulers[index]
    if scheduler.arrange(chained) is None:
        scheduler.impose(chained, _as_told(scheduler, edit, index, chained))
    edit.draft.apply({index: chained})


def _as_told(scheduler: Scheduler, edit: Editor, index: int, visits: Sequence[Visit]) -> Timing:
    """One after another, waiting for a place to open where that helps."""
    day, slots, lunch = edit.draft.days[index], list[Slot](), None
    clock = max(min(day.earliest, DAY_MINUTES - MEAL_MINUTES), first_stop_on(edit.draft.request, day.date))
    for visit in visits:
        hop = scheduler.hop(slots[-1].visit.place, visit.place) if slots else None
        has_time = visit.at is None or clock + MEAL_MINUTES + (hop.minutes if hop else 0) <= visit.at
        if slots and lunch is None and _NOON <= clock <= _LAST_LUNCH and has_time:
            lunch, clock = clock, clock + MEAL_MINUTES + edit.draft.pace.rest_minutes
        clock += hop.minutes if hop else 0
        opens = next((first for first, last in open_spans(visit.place, day.city, day.date) or () if last > clock), 0)
        start = max(clock, opens) if visit.at is None else visit.at
        if start >= DAY_MINUTES:
            raise does_not_fit(visit.place, "pace")
        clock = min(start + visit.minutes, DAY_MINUTES)
        slots.append(Slot(visit, start, clock, hop, False))
    return Timing(0, tuple(slots), lunch)
