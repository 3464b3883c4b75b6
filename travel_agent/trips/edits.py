"""Changes to a plan's stops. Each returns a new trip that keeps every limit, or refuses and says why.

Days that an edit does not name keep their stops and times.
"""

import datetime as dt
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from travel_agent.common.folding import fold_name
from travel_agent.common.texts import RefusalError
from travel_agent.places.guide import find_guide
from travel_agent.places.hours import DayPart
from travel_agent.places.place import City, Place
from travel_agent.trips.day_edits import set_out_in_time
from travel_agent.trips.editor import Editor, day_index, does_not_fit, is_locked, place_name
from travel_agent.trips.frames import minutes_of
from travel_agent.trips.trip import Trip
from travel_agent.trips.visit import Visit, is_night_place, visit_minutes
from travel_agent.trips.windows import DUSK

MAX_NAME_CHARS, MAX_NOTE_CHARS = 120, 200
_SHORTEST_MINUTES, _LONGEST_MINUTES = 10, 14 * 60


def named_place(name: str, city: City) -> Place:
    """A stop that is only a name."""
    name = " ".join(name.split())
    if not fold_name(name) or len(name) > MAX_NAME_CHARS:
        raise RefusalError("trips.bad_name", most=MAX_NAME_CHARS)
    return Place(id=f"user.{city.key}.{fold_name(name)}", city=city.key, name_en=name, name_zh=name, source="user")


def spare_places(trip: Trip, city: City) -> list[Place]:
    """The city's known places that the trip does not visit, its own reserve first."""
    guide, planned = find_guide(city), {stop.place.id for _, stop in trip.stops()}
    known = (
        *trip.reserve,
        *(entry.place for entry in trip.left_out),
        *trip.set_aside,
        *(guide.places if guide else ()),
    )
    return list({place.id: place for place in known if place.city == city.key and place.id not in planned}.values())


def add_stop(
    trip: Trip,
    place: Place,
    day: dt.date | None = None,
    *,
    today: dt.date | None = None,
    at: dt.time | None = None,
    part: DayPart | None = None,
    booked: bool = False,
    again: bool = False,
) -> Trip:
    """With no day, it goes where it upsets least."""
    if day and at:
        trip = set_out_in_time(trip, day, place, at)
    edit = Editor(trip)
    visit = _with_time(edit.admit(place, again=again, booked=booked), at, part, booked=booked)
    if day:
        if (index := day_index(trip, day)) in edit.days_of(place.id):
            raise does_not_fit(place, "repeat")
        edit.place(index, visit)
        return edit.finish()
    indexes = edit.draft.days_for(place)
    if today and indexes and not (indexes := [index for index in indexes if trip.days[index].date >= today]):
        raise RefusalError("trips.passed", day=trip.days[-1].date.isoformat())
    edit.place_on_best(visit, indexes)
    return edit.finish()


def remove_stop(trip: Trip, place_id: str, *, on: dt.date | None = None) -> Trip:
    edit = Editor(trip)
    index, visit = edit.find(place_id, on)
    edit.take_out(index, visit)
    edit.set_aside(visit.place)
    return edit.finish()


def swap_stop(
    trip: Trip, place_id: str, replacement: Place | None = None, *, easier: bool = False, on: dt.date | None = None
) -> Trip:
    edit = Editor(trip)
    index, visit = edit.find(place_id, on)
    if replacement:
        newcomer = edit.admit(replacement)
        edit.take_out(index, visit)
        if not _take_over_time(edit, index, newcomer, visit):
            edit.place(index, newcomer)
    else:
        alike = [place for place in edit.alike(visit.place) if place.effort == "easy" or not easier]
        if not edit.substitute(index, visit, alike, may_shift=True):
            edit.take_out(index, visit)
            if not any(edit.rehome(index, Visit(place, visit_minutes(place))) for place in alike):
                raise RefusalError("trips.nothing_to_swap", place=place_name(visit.place))
    edit.set_aside(visit.place)
    return edit.finish()


def replace_sold_out(trip: Trip, place_id: str, *, on: dt.date | None = None) -> Trip:
    """The other stops keep their times. Where nothing fits between them, the gap stays."""
    edit = Editor(trip)
    index, visit = edit.find(place_id, on, even_locked=True)
    unavailable = (*trip.request.unavailable, (place_id, trip.days[index].date))
    edit.draft.follow(trip.request.replace(unavailable=unavailable))
    if not edit.substitute(index, visit, edit.alike(visit.place), may_shift=False):
        edit.take_out(index, visit)
    edit.leave_out(visit.place, "sold_out")
    edit.top_up(index)
    return edit.finish()


def move_stop(
    trip: Trip,
    place_id: str,
    day: dt.date | None = None,
    *,
    on: dt.date | None = None,
    at: dt.time | None = None,
    part: DayPart | None = None,
    booked: bool = False,
) -> Trip:
    """To another day, time or part of the day. A booked stop takes its booking along."""
    edit = Editor(trip)
    has_time = at is not None or part is not None
    if day and on is None and (has_time or booked) and day_index(trip, day) in edit.days_of(place_id):
        on = day
    index, visit = edit.find(place_id, on, even_locked=True)
    target = day_index(trip, day) if day else index
    if target == index and not has_time:
        return _change_stop(trip, place_id, on, locked=True, booked=True) if booked else trip
    if visit.locked and not (visit.booked or visit.timed or booked):
        raise is_locked(visit.place)
    if at:
        edit = Editor(set_out_in_time(trip, trip.days[target].date, visit.place, at))
    moved = visit.requested() if target == index else replace(visit.requested(), held=None, had_lunch=False)
    if not has_time and (visit.at is not None or visit.part):
        with suppress(RefusalError):  # The time that was set comes along, if it holds on that day too.
            edit.gather(target, (index, replace(moved, locked=visit.locked or booked, booked=visit.booked or booked)))
            return edit.finish()
        edit = Editor(trip)
    edit.gather(target, (index, _with_time(moved, at, part, booked=booked)))
    return edit.finish()


def order_stops(trip: Trip, first: str | None, then: str | None, *, on: dt.date | None = None) -> Trip:
    """`first` comes before `then`. Alone, `first` opens its day and `then` ends it."""
    edit = Editor(trip)
    if first is None or then is None:
        index, visit = edit.find(first or then or "", on, even_locked=True)
        edit.place(index, replace(_staying(visit), edge="first" if first else "last"))
        return edit.finish()
    (index, one), (target, other) = _find_pair(edit, first, then, on)
    if index < target:
        return trip
    return _gather_on_first(trip, [target, index], [(index, one), (target, replace(other, after=first))])


def join_stops(
    trip: Trip, place_id: str, other_id: str, day: dt.date | None = None, *, on: dt.date | None = None
) -> Trip:
    """Both on one day: the one given, or else the other's, or failing that the place's."""
    pair = _find_pair(Editor(trip), place_id, other_id, on)
    targets = [day_index(trip, day)] if day else [pair[1][0], pair[0][0]]
    return trip if all(index == targets[0] for index, _ in pair) else _gather_on_first(trip, targets, pair)


def add_beside(trip: Trip, place: Place, other_id: str, day: dt.date | None = None) -> Trip:
    """On the other's day. Where that cannot hold both, they go to the first day that can."""
    edit = Editor(trip)
    index, other = edit.find(other_id, even_locked=True)
    targets = [day_index(trip, day)] if day else [index, *edit.draft.days_for(place)]
    return _gather_on_first(trip, targets, [(None, edit.admit(place)), (index, other)])


def set_stop_length(trip: Trip, place_id: str, minutes: int, *, on: dt.date | None = None) -> Trip:
    """It keeps its start if it can, and a locked stop always does."""
    if not _SHORTEST_MINUTES <= minutes <= _LONGEST_MINUTES:
        raise RefusalError("trips.bad_length", least=_SHORTEST_MINUTES, most=_LONGEST_MINUTES // 60)
    edit = Editor(trip)
    index, visit = edit.find(place_id, on, even_locked=True)
    held = visit.held and (visit.held[0], visit.held[0] + minutes)
    edit.place(index, replace(_staying(visit), minutes=minutes, length=minutes, shortest=None, held=held))
    return edit.finish()


def note_stop(trip: Trip, place_id: str, note: str, *, on: dt.date | None = None) -> Trip:
    """An empty note removes the old one."""
    note = " ".join("".join(" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in note).split())
    if len(note) > MAX_NOTE_CHARS:
        raise RefusalError("trips.long_note", most=MAX_NOTE_CHARS)
    return _change_stop(trip, place_id, on, note=note)


def lock_stop(trip: Trip, place_id: str, locked: bool = True, *, on: dt.date | None = None) -> Trip:
    """Unlocking a booked stop gives up its slot."""
    if locked:
        return _change_stop(trip, place_id, on, locked=True)
    edit = Editor(_change_stop(trip, place_id, on, locked=False, booked=False).replace(revision=trip.revision))
    edit.mend(edit.find(place_id, on)[0], "no_time")  # Its lock may have excused it from a limit.
    return edit.finish()


def _change_stop(trip: Trip, place_id: str, on: dt.date | None, **changes: object) -> Trip:
    """For what has no bearing on the day's times."""
    index, _ = Editor(trip).find(place_id, on, even_locked=True)
    day = trip.days[index]
    stops = tuple(stop.replace(**changes) if stop.place.id == place_id else stop for stop in day.stops)
    return Editor(trip.replace(days=(*trip.days[:index], day.replace(stops=stops), *trip.days[index + 1 :]))).finish()


def _with_time(visit: Visit, at: dt.time | None, part: DayPart | None, *, booked: bool) -> Visit:
    start = None if at is None else minutes_of(at)
    visit = replace(
        visit,
        at=start,
        part=None if at else part,
        keeps_part=True,
        timed=at is not None,
        held=None if at else visit.held,
    )
    return replace(visit, locked=True, booked=True) if booked else visit


def _take_over_time(edit: Editor, index: int, newcomer: Visit, gone: Visit) -> bool:
    start = gone.held[0] if gone.held else 0
    if index not in edit.draft.days_for(newcomer.place) or (is_night_place(newcomer.place) and start < DUSK):
        return False
    return edit.attempt({index: (*edit.draft.visits[index], replace(newcomer, at=start, timed=gone.timed))})


def _find_pair(edit: Editor, one: str, other: str, on: dt.date | None) -> list[tuple[int, Visit]]:
    """Of places that are visited twice, the visits that share a day."""
    if one == other:
        raise RefusalError("trips.same_stop")
    shared = [index for index in edit.days_of(one) if index in edit.days_of(other)]
    on = on or (edit.trip.days[shared[0]].date if shared else None)
    is_there = on is not None and day_index(edit.trip, on) in edit.days_of(other)
    return [edit.find(one, on, even_locked=True), edit.find(other, on if is_there else None, even_locked=True)]


def _gather_on_first(trip: Trip, targets: Sequence[int], pair: Sequence[tuple[int | None, Visit]]) -> Trip:
    """On the first of these days that can hold both. A visit with no day is a new one."""
    refusals = []
    for target in dict.fromkeys(targets):
        edit, placed = Editor(trip), ((target if index is None else index, visit) for index, visit in pair)
        try:
            edit.gather(target, *((index, _bound_for(target, index, visit)) for index, visit in placed))
        except RefusalError as refusal:
            refusals.append(refusal)
        else:
            return edit.finish()
    raise refusals[0]


def _staying(visit: Visit) -> Visit:
    return visit.requested().released()


def _bound_for(target: int, index: int, visit: Visit) -> Visit:
    if index == target:
        return _staying(visit)
    if visit.locked:
        raise is_locked(visit.place)
    return visit.requested().uprooted()
