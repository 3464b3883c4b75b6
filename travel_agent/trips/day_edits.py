"""Changes to a plan's days. Days that an edit does not name keep their stops and times."""

import datetime as dt
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from travel_agent.common.money import known_currencies
from travel_agent.common.texts import RefusalError
from travel_agent.places.hours import DAY_MINUTES
from travel_agent.places.place import Located, Place
from travel_agent.trips.editor import Editor, day_index, is_locked
from travel_agent.trips.frames import clock_time, is_near, minutes_of, reframe
from travel_agent.trips.free_time import add_free_time, give_up, overlap
from travel_agent.trips.pace import first_stop_on
from travel_agent.trips.schedule import Scheduler
from travel_agent.trips.travel import round_up
from travel_agent.trips.trip import DayLimit, FreeTime, Reason, Trip, TripRequest
from travel_agent.trips.visit import Visit, visit_minutes

_FIRST_TRAIN = 6 * 60
_COMPARED = 5  # Of the best places that fit a full day, the one that upsets it least is added.


def lighten_day(trip: Trip, day: dt.date) -> Trip:
    """Drops the least known stop, which is the traveller's own choice only when there is no other."""
    edit, index = Editor(trip), day_index(trip, day)
    visits = edit.draft.visits[index]
    spare = [visit for visit in reversed(visits) if not visit.locked]
    if not spare or len(visits) < 2:
        raise RefusalError("trips.nothing_to_drop")
    visit = min(spare, key=lambda visit: (visit.wanted, visit.place.popularity or 3))
    edit.take_out(index, visit)
    edit.set_aside(visit.place)
    return edit.finish()


def fill_day(trip: Trip, day: dt.date) -> Trip:
    """Adds the best unused place that fits, and displaces none. An empty day is planned in full."""
    edit, index = Editor(trip), day_index(trip, day)
    draft = edit.draft
    if any(free.kind == "all_day" for free in trip.request.free_on(day)):
        draft.follow(give_up(trip.request, index, (0, DAY_MINUTES)))
    if not (_add_suitable(edit, index) or _add_any(edit, index)):
        raise RefusalError("trips.nothing_to_add")
    if not trip.days[index].stops:
        for place in edit.unused(trip.days[index].city.key):
            if draft.accepts(change := {index: (*draft.visits[index], Visit(place, visit_minutes(place)))}):
                draft.apply(change)
    return edit.finish()


def trade_days(trip: Trip, first: dt.date, second: dt.date) -> Trip:
    """A stop that cannot make its new day stays on its old one, if it can. A wholly free day is traded too."""
    one, other = day_index(trip, first), day_index(trip, second)
    if one == other:
        return trip
    if trip.days[one].city.key != trip.days[other].city.key:
        raise RefusalError("trips.days_do_not_trade")
    partners = {one: other, other: one}
    free = tuple(
        each.replace(day=partners.get(each.day, each.day)) if each.kind == "all_day" and each.day is not None else each
        for each in trip.request.free
    )
    edit = Editor(trip.replace(request=trip.request.replace(free=free)))
    draft = edit.draft
    if locked := [visit for index in partners for visit in draft.visits[index] if visit.locked]:
        raise is_locked(locked[0].place)
    draft.apply({index: draft.visits[partner] for index, partner in partners.items()})
    displaced = {partner: edit.mend(index, "no_time") for index, partner in partners.items()}
    for index, visits in displaced.items():
        for visit in visits:
            edit.rehome(index, visit)
    return edit.finish()


def keep_free(trip: Trip, times: Sequence[FreeTime]) -> Trip:
    """A locked stop refuses free time on its own day, and is an exception to a rule for every day."""
    request = trip.request
    for free in times:
        if free.day is not None:
            if not 0 <= free.day < len(trip.days):
                raise RefusalError("trips.no_such_day_number", number=free.day + 1, days=len(trip.days))
            for stop in trip.days[free.day].stops:
                if stop.locked and overlap(free.span, (stop.start, stop.end)):
                    raise is_locked(stop.place)
        request = add_free_time(request, free)
    named = [index for index in range(len(trip.days)) if any(free.covers(index) for free in times)]
    edit = reframed(trip, request, named)
    for index in named:
        date, visits = trip.days[index].date, edit.draft.visits[index]
        if first_stop_on(request, date) < first_stop_on(trip.request, date):
            edit.attempt({index: tuple(replace(visit, held=None) if visit.at is None else visit for visit in visits)})
        edit.mend(index, "kept_free")
    return edit.finish()


def set_arrival(trip: Trip, at: dt.time, day: dt.date | None = None) -> Trip:
    """On a day that changes city, it replaces the estimated transfer."""
    request, index = trip.request, day_index(trip, day or trip.days[0].date)
    request = request.with_travel(request.arrival_times() | {index: at}, request.departure_times())
    return mended(reframed(trip, request, [index]), [index], "travelling")


def set_departure(trip: Trip, at: dt.time, day: dt.date | None = None) -> Trip:
    """On a day that changes city, other than the trip's last, it is when the transfer starts."""
    request, index = trip.request, day_index(trip, day or trip.days[-1].date)
    request = request.with_travel(request.arrival_times(), request.departure_times() | {index: at})
    return mended(reframed(trip, request, [index]), [index], "travelling")


def set_out_in_time(trip: Trip, day: dt.date, place: Place, at: dt.time) -> Trip:
    """A transfer whose hour is only assumed starts early enough for a stop at that time. A step of another edit."""
    index = day_index(trip, day)
    request, planned = trip.request, trip.days[index]
    transfer = next((block for block in planned.blocks if block.kind == "transfer"), None)
    is_told = index in request.arrival_times() or index in request.departure_times()
    if transfer is None or is_told or index == request.last_index or planned.earliest > transfer.end:
        return trip
    way = Scheduler(planned, request).hop(planned.base, place).minutes if planned.base else 0
    start = transfer.start - round_up(transfer.end + way - minutes_of(at), 15)
    if not _FIRST_TRAIN <= start < transfer.start:
        return trip
    request = request.with_travel(request.arrival_times(), request.departure_times() | {index: clock_time(start)})
    return reframed(trip, request, [index]).trip


def limit_day(
    trip: Trip, day: dt.date, *, most: float | None = None, currency: str | None = None, indoors: bool = False
) -> Trip:
    """Adds to the day's limits. With neither `most` nor `indoors`, it lifts them."""
    request, index = trip.request, day_index(trip, day)
    limits = {limit.day: limit for limit in request.day_limits}
    limit = limits.pop(index, DayLimit(day=index))
    if most is not None:
        currency = (currency or trip.days[index].city.currency or request.limits.budget.currency).upper()
        if not 0 <= most < math.inf or currency not in (*known_currencies(), trip.days[index].city.currency):
            raise RefusalError("trips.bad_amount")
        limit = limit.replace(most=most, currency=currency)
    if most is not None or indoors:
        limits[index] = limit.replace(indoors=indoors or limit.indoors)
    edit = Editor(trip.replace(request=request.replace(day_limits=tuple(limits.values()))))
    doubtful = [visit for visit in edit.draft.visits[index] if indoors and not (visit.place.indoor or visit.wanted)]
    edit.draft.apply({index: tuple(visit for visit in edit.draft.visits[index] if visit not in doubtful)})
    for visit in doubtful:
        edit.leave_out(visit.place, "indoors")
    for visit in (*doubtful, *edit.mend(index, "budget")):
        edit.substitute(index, visit, edit.alike(visit.place), may_shift=True)
    return edit.finish()


def set_stay(trip: Trip, stay: Located) -> Trip:
    """For the days in the city where it is."""
    stay = Located.model_validate(stay.model_dump(include=set(Located.model_fields)))
    near = [index for index, day in enumerate(trip.days) if is_near(stay, day.base or stay)]
    if not near:
        raise RefusalError("trips.stay_elsewhere")
    days = tuple(day.replace(base=stay) if index in near else day for index, day in enumerate(trip.days))
    return mended(Editor(trip.replace(request=trip.request.replace(stay=stay), days=days)), near, "no_time")


def set_midday_rest(trip: Trip, on: bool = True) -> Trip:
    edit = Editor(trip.replace(request=trip.request.replace(midday_rest=on)))
    return mended(edit, range(len(trip.days)), "no_time")


def set_transport(trip: Trip, mode: str | None) -> Trip:
    request = trip.request.replace(limits=trip.request.limits.replace(transport_mode=mode))
    return mended(Editor(trip.replace(request=request)), range(len(trip.days)), "no_time")


def reframed(trip: Trip, request: TripRequest, indexes: Sequence[int]) -> Editor:
    days = (reframe(day, request, trip.created_at) if i in indexes else day for i, day in enumerate(trip.days))
    return Editor(trip.replace(request=request, days=tuple(days)))


def mended(edit: Editor, indexes: Iterable[int], reason: Reason) -> Trip:
    for index in indexes:
        edit.mend(index, reason)
    return edit.finish()


def _add_suitable(edit: Editor, index: int) -> bool:
    visits, places = edit.draft.visits[index], edit.unused(edit.trip.days[index].city.key)
    return any(edit.join(index, visits, place, may_shift=shift) for shift in (False, True) for place in places)


def _add_any(edit: Editor, index: int) -> bool:
    """With no regard to the planner's taste in neighbourhoods and hours."""
    draft = edit.draft
    places = edit.unused(edit.trip.days[index].city.key)
    others = tuple(replace(visit, asked=True) for visit in draft.visits[index])
    newcomers = [Visit(place, visit_minutes(place), asked=True) for place in places]
    for group in (newcomers, [visit.requested() for visit in newcomers]):
        options = ((*others, visit) for visit in group if draft.suits(index, visit))
        possible = list(islice((visits for visits in options if not draft.refusal({index: visits})), _COMPARED))
        if possible:
            draft.apply({index: min(possible, key=lambda visits: draft.timing(index, visits).cost)})
            return True
    return False
