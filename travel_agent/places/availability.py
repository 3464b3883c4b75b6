"""Whether a place can be visited on a day. There is no public ticket feed, so tickets left are never claimed."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from travel_agent.common.record import Record
from travel_agent.places.hours import Span, visiting_spans
from travel_agent.places.place import City, Place

State = Literal["open", "closed", "sold_out", "unknown"]
_SHORTEST_VISIT_MINUTES = 45


class Mark(Record):
    """A report that holds for one date only."""

    place_id: str
    day: date
    state: Literal["closed", "sold_out"]
    notice: str = ""  # The words of a web page. Empty when the user reported it.


@dataclass(frozen=True)
class Availability:
    state: State
    spans: tuple[Span, ...] | None = None
    mark: Mark | None = None
    over_for_today: bool = False  # It opens on that day, but too little of the day is left.


def check_availability(
    place: Place, city: City, day: date, marks: tuple[Mark, ...] = (), now: datetime | None = None
) -> Availability:
    spans = visiting_spans(place, city, day)
    for mark in marks:
        if (mark.place_id, mark.day) == (place.id, day):
            return Availability(mark.state, spans, mark)
    if not spans:
        return Availability("unknown" if spans is None else "closed", spans)
    clock = minutes_into(day, city, now) if now else None
    return Availability("open", spans, over_for_today=(clock or 0) + _SHORTEST_VISIT_MINUTES > spans[-1][1])


def minutes_into(day: date, city: City, now: datetime) -> int | None:
    """The city's clock, if it is that day there."""
    local = now.astimezone(ZoneInfo(city.timezone)) if city.timezone else None
    return local.hour * 60 + local.minute if local and local.date() == day else None
