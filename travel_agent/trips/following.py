"""A trip from someone's outline, such as a pasted note or a sheet. Its days and its order are kept."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from travel_agent.common.texts import RefusalError
from travel_agent.places.hours import open_spans
from travel_agent.places.place import Place
from travel_agent.trips.editor import Editor
from travel_agent.trips.edits import MAX_NOTE_CHARS
from travel_agent.trips.frames import minutes_of
from travel_agent.trips.ordering import broken_rules, put_in_order
from travel_agent.trips.trip import LeftOut, Reason, Trip
from travel_agent.trips.visit import Visit, visit_minutes


class Item(NamedTuple):
    place: Place
    at: dt.time | None = None
    note: str = ""
    in_evening: bool = False


def follow_outline(trip: Trip, days: dict[dt.date, Sequence[Item]], avoided: Sequence[Place]) -> Trip:
    """What is closed, or does not fit between arriving and leaving, is left out and named."""
    left_out: list[LeftOut] = []
    unwanted = {place.id for place in avoided}
    for day in trip.days:
        if day.date not in days and not unwanted & {stop.place.id for stop in day.stops}:
            continue
        held = Editor(trip).draft.visits[trip.days.index(next(one for one in trip.days if one.date == day.date))]
        visits = [one for one in held if (one.locked or day.date not in days) and one.place.id not in unwanted]
        for item in days.get(day.date, ()):
            if open_spans(item.place, day.city, day.date) == ():
                left_out.append(LeftOut(place=item.place, reason="closed"))
            elif item.place.id not in unwanted and all(one.place.id != item.place.id for one in visits):
                visits.append(_visit(item))
        trip, dropped = _lay_out(trip, day.date, visits)
        left_out += dropped
    planned = {stop.place.id for _, stop in trip.stops()}
    return trip.replace(
        left_out=tuple(one for one in (*trip.left_out, *left_out) if one.place.id not in planned),
        set_aside=(*trip.set_aside, *avoided),
        reserve=tuple(place for place in trip.reserve if place.id not in unwanted),
    )


def _visit(item: Item) -> Visit:
    visit = Visit(item.place, visit_minutes(item.place), note=item.note[:MAX_NOTE_CHARS]).requested()
    at = minutes_of(item.at) if item.at else None
    return replace(visit, at=at, timed=at is not None, part="evening" if item.in_evening and at is None else None)


def _lay_out(trip: Trip, date: dt.date, visits: list[Visit]) -> tuple[Trip, list[LeftOut]]:
    dropped: list[LeftOut] = []
    while True:
        reason: Reason = "no_time"
        try:
            laid = put_in_order(trip, date, visits)
            day = next(one for one in laid.days if one.date == date)
            broken = [(one, broken_rules(laid, day, stop)) for one, stop in zip(visits, day.stops, strict=True)]
            stuck = [(one, rules) for one, rules in broken if one.at is None and {"closed", "travelling"} & set(rules)]
            if not stuck:
                return laid, dropped
            gone, reason = stuck[-1][0], "travelling" if "travelling" in stuck[-1][1] else "no_time"
        except RefusalError:
            if not (loose := [one for one in visits if not one.locked]):
                raise
            gone = loose[-1]
        visits.remove(gone)
        dropped.append(LeftOut(place=gone.place, reason=reason))
