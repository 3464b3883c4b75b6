"""Changes to a plan. Each returns a new trip that keeps every limit, or refuses and says why."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import replace

from travel_agent.common.folding import fold_name
from travel_agent.common.record import Record
from travel_agent.common.texts import RefusalError
from travel_agent.places.guide import find_guide
from travel_agent.places.place import City, Place
from travel_agent.trips.draft import badness, without
from travel_agent.trips.editor import Editor, does_not_fit, place_name
from travel_agent.trips.frames import forecast_for
from travel_agent.trips.trip import FreeTime, Trip
from travel_agent.weather.forecast import Forecast

MAX_NAME_CHARS = 120


class WeatherOffer(Record):
    day: dt.date
    spoiled: tuple[Place, ...]  # The outdoor stops that would leave the day.
    instead: tuple[Place, ...]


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


def add_stop(trip: Trip, place: Place, day: dt.date | None = None, *, today: dt.date | None = None) -> Trip:
    """On a full day it displaces the planner's own choices, which are then listed as left out."""
    edit = Editor(trip, filling=day)
    visit = edit.admit(place)
    indexes = edit.draft.days_for(place)
    if day:
        indexes = [index for index in indexes if index == edit.day_index(day)]
    elif today and indexes and not (indexes := [index for index in indexes if trip.days[index].date >= today]):
        raise RefusalError("trips.passed", day=trip.days[-1].date.isoformat())
    edit.insert(visit, indexes)
    return edit.finish()


def remove_stop(trip: Trip, place_id: str) -> Trip:
    edit = Editor(trip)
    index, visit = edit.find(place_id)
    edit.take_out(index, visit)
    edit.set_aside(visit.place)
    return edit.finish()


def lighten_day(trip: Trip, day: dt.date) -> Trip:
    """Drops the least known of the planner's own choices, and never the day's only stop."""
    edit = Editor(trip)
    visits = edit.draft.visits[edit.day_index(day)]
    spare = [visit.place for visit in visits if not (visit.wanted or visit.locked)]
    if not spare or len(visits) < 2:
        raise RefusalError("trips.nothing_to_drop")
    return remove_stop(trip, min(reversed(spare), key=lambda place: place.popularity or 3).id)


def fill_day(trip: Trip, day: dt.date) -> Trip:
    """Adds the best unused place that fits, and displaces none."""
    edit = Editor(trip, filling=day)
    index = edit.day_index(day)
    if not any(edit.join(index, edit.draft.visits[index], place) for place in edit.unused(trip.days[index].city.key)):
        raise RefusalError("trips.nothing_to_add")
    return edit.finish()


def keep_free(trip: Trip, times: Sequence[FreeTime]) -> Trip:
    """The other stops keep their times. A stop that was asked for goes to another time, if one can hold it."""
    request = trip.request.replace(free=tuple(dict.fromkeys((*trip.request.free, *times))))
    edit, displaced = Editor(trip.replace(request=request)), []
    for free in times:
        edit.day_index(request.start + dt.timedelta(days=free.day or 0))  # Refuses a day outside the trip.
    asked = request.replace(free=tuple(times))
    for index, day in enumerate(trip.days):
        spans = asked.free_spans(day.date)
        clashing = [stop for stop in day.stops if any(stop.start < end and begin < stop.end for begin, end in spans)]
        visits = [edit.find(stop.place.id)[1] for stop in clashing]  # Refuses a locked one.
        if visits:
            edit.take_out(index, *visits)
        displaced += visits
    for visit in displaced:
        if not visit.wanted:
            edit.put_in_reserve(visit.place)
        elif edit.draft.insert_wanted(visit, edit.draft.days_for(visit.place)):
            edit.leave_out(visit.place, "kept_free")
    return edit.finish()


def trade_days(trip: Trip, first: dt.date, second: dt.date) -> Trip:
    edit = Editor(trip)
    one, other = edit.day_index(first), edit.day_index(second)
    change = {one: edit.draft.visits[other], other: edit.draft.visits[one]}
    for index, visits in change.items():
        for visit in visits:
            edit.find(visit.place.id)  # Refuses a locked stop.
            is_there = index in edit.draft.days_for(visit.place)
            if reason := edit.draft.bar(index, visit.place) if is_there else "elsewhere":
                raise does_not_fit(visit.place, reason)
    if not edit.attempt(change):
        raise RefusalError("trips.days_do_not_trade")
    return edit.finish()


def swap_stop(trip: Trip, place_id: str, replacement: Place | None = None, *, easier: bool = False) -> Trip:
    edit = Editor(trip)
    index, visit = edit.find(place_id)
    if replacement:
        newcomer = edit.admit(replacement)
        edit.draft.apply({index: without(edit.draft.visits[index], visit)})
        edit.insert(newcomer, [index] if index in edit.draft.days_for(replacement) else [])
    else:
        alike = [place for place in edit.alike(visit.place) if place.effort == "easy" or not easier]
        if not edit.substitute(index, visit, alike, may_shift=True):
            raise RefusalError("trips.nothing_to_swap", place=place_name(visit.place))
    edit.set_aside(visit.place)
    return edit.finish()


def replace_sold_out(trip: Trip, place_id: str) -> Trip:
    """The other stops keep their times. Where nothing fits between them, the gap stays."""
    edit = Editor(trip)
    index, visit = edit.find(place_id, even_locked=True)
    if not edit.substitute(index, visit, edit.alike(visit.place), may_shift=False):
        edit.take_out(index, visit)
    edit.leave_out(visit.place, "sold_out")
    edit.top_up(index)
    unavailable = (*trip.request.unavailable, (place_id, trip.days[index].date))
    edit.request = edit.request.replace(unavailable=unavailable)
    return edit.finish()


def move_stop(trip: Trip, place_id: str, day: dt.date) -> Trip:
    """A stop that it displaces takes its old day, if it can."""
    edit = Editor(trip, filling=day)
    index, visit = edit.find(place_id)
    target = edit.day_index(day)
    if target == index:
        return trip
    same_city = trip.days[target].city.key == trip.days[index].city.key
    edit.take_out(index, visit)
    for displaced in edit.insert(replace(visit, wanted=True), [target] if same_city else []):
        visits = (*edit.draft.loosened(index), displaced)
        if edit.draft.belongs(index, displaced, visits):
            edit.attempt({index: visits})
    return edit.finish()


def lock_stop(trip: Trip, place_id: str, locked: bool = True) -> Trip:
    """Unlocking a booked stop gives up its slot."""
    edit = Editor(trip)
    index, _ = edit.find(place_id, even_locked=True)
    stops = tuple(
        stop.replace(locked=locked, booked=stop.booked and locked) if stop.place.id == place_id else stop
        for stop in trip.days[index].stops
    )
    days = (*trip.days[:index], trip.days[index].replace(stops=stops), *trip.days[index + 1 :])
    return Editor(trip.replace(days=days)).finish()


def restore(trip: Trip, before: Trip, after: Trip) -> Trip:
    """Undo the edit that turned `before` into `after`, unless another has followed it."""
    if trip.revision != after.revision:
        raise RefusalError("trips.changed_since")
    forecasts = {(day.date, day.city.key): day.forecast for day in trip.days}
    days = tuple(old.replace(forecast=forecasts.get((old.date, old.city.key), old.forecast)) for old in before.days)
    return before.replace(days=days, revision=trip.revision + 1)


def refresh_weather(trip: Trip, forecasts: Mapping[dt.date, Forecast]) -> tuple[Trip, WeatherOffer | None]:
    """The stops stay. The offer is for the first day that got worse and can be mended."""
    days = tuple(day.replace(forecast=forecast_for(day.date, day.city, forecasts) or day.forecast) for day in trip.days)
    fresh = trip.replace(days=days)
    for old, new in zip(trip.days, days, strict=True):
        if int(badness(new.forecast)) > int(badness(old.forecast)) and (offer := find_weather_offer(fresh, new.date)):
            return fresh, offer
    return fresh, None


def find_weather_offer(trip: Trip, day: dt.date) -> WeatherOffer | None:
    edit = Editor(trip)
    index = edit.day_index(day)
    if not edit.shelter(index):
        return None
    before, after = [stop.place for stop in trip.days[index].stops], [visit.place for visit in edit.draft.visits[index]]
    return WeatherOffer(
        day=day,
        spoiled=tuple(place for place in before if place not in after),
        instead=tuple(place for place in after if place not in before),
    )


def apply_weather_swap(trip: Trip, day: dt.date) -> Trip:
    edit = Editor(trip)
    if not edit.shelter(edit.day_index(day)):
        raise RefusalError("trips.no_shelter")
    return edit.finish()
