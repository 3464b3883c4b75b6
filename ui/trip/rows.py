"""A trip as the rows of its list, and the places of its tray. No Qt, so that the engine's thread can make them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from travel_agent.common.preferences import label
from travel_agent.common.texts import Lang, join_sentences, say
from travel_agent.places.availability import check_availability
from travel_agent.places.limits import broken_limit
from travel_agent.places.place import City, Place
from travel_agent.replies.cards import describe_hours, describe_price
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips import wording
from travel_agent.trips.booking_wording import bookings_on, describe_booking
from travel_agent.trips.edits import spare_places
from travel_agent.trips.ordering import broken_rules
from travel_agent.trips.records import Reservation
from travel_agent.trips.routes import leg_url
from travel_agent.trips.trip import Block, Day, Stop, Trip
from travel_agent.trips.weather_edits import find_weather_offer
from travel_agent.trips.wording import SEPARATOR
from travel_agent.weather.wording import describe_conditions

_BLOCK_ICONS = {"lunch": "food", "dinner": "food", "rest": "bed", "free": "idea"}
_BOOKING_ICONS = {"flight": "plane", "train": "train", "stay": "bed"}
_MOST_IN_TRAY = 200


@dataclass(frozen=True)
class Row:
    kind: Literal["day", "stop", "between", "booking", "offer", "add", "note", "spare", "gone"]
    title: str
    day: int = 0  # From 0.
    position: int = 0  # How many of the day's stops come before it.
    time: str = ""
    lines: tuple[tuple[str, str], ...] = ()  # Each with its colour in the scheme.
    icon: str = ""
    url: str = ""
    place: Place | None = None
    stop: Stop | None = None
    booking: Reservation | None = None
    is_lit: bool = False

    @property
    def key(self) -> tuple[object, ...]:
        return self.kind, self.day, self.place.id if self.place else self.title if self.kind != "day" else ""

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (f"{self.time} {self.title}".strip(), *(line for line, _ in self.lines))))


def trip_rows(lang: Lang, trip: Trip, unit: TemperatureUnit) -> list[Row]:
    rows = [row for index, day in enumerate(trip.days) for row in _day_rows(lang, trip, day, index, unit)]
    notes = [*wording.describe_left_out(lang, trip), join_sentences(lang, wording.trip_notes(lang, trip))]
    return rows + [Row("note", note, rows[-1].day, rows[-1].position) for note in notes]


def light_changes(rows: Sequence[Row], earlier: Sequence[Row], *, with_gone: bool) -> list[Row]:
    """A preview also keeps the stops that would go, struck out."""
    was = {row.key: row for row in earlier}

    def has_changed(row: Row) -> bool:
        return row.kind in ("stop", "booking") and (row.key not in was or was[row.key].text != row.text)

    lit, kept = [replace(row, is_lit=has_changed(row)) for row in rows], {row.key for row in rows}
    for old in (row for row in earlier if row.kind in ("stop", "booking") and row.key not in kept):
        at = next((index for index, row in enumerate(lit) if row.kind == "day" and row.day == old.day), None)
        if at is not None and with_gone:
            lit.insert(at + 1, Row("gone", old.title, old.day, time=old.time, icon="close", is_lit=True))
        elif at is not None:
            lit[at] = replace(lit[at], is_lit=True)
    return lit


def tray_rows(lang: Lang, trip: Trip, city: City, local: Sequence[Place], visited: Collection[str]) -> list[Row]:
    """What was left out or taken out, then the user's own places, then those that suit."""
    planned, limits = {stop.place.id for _, stop in trip.stops()}, trip.request.limits.without_budget()
    groups = {
        "unplanned": [*(entry.place for entry in trip.left_out), *trip.set_aside],
        "saved": [place for place in local if place.saved or place.source == "imported"],
        "suggested": [
            place
            for place in spare_places(trip, city)
            if place.id not in visited and not broken_limit(place, limits, None)
        ],
    }
    rows: dict[str, Row] = {}
    for group, places in groups.items():
        for place in [one for one in places if one.city == city.key and one.id not in planned][:_MOST_IN_TRAY]:
            kinds = [label(lang, kind) for kind in place.categories[:1]]
            facts = SEPARATOR.join([say(lang, f"trips.tray_{group}"), *kinds, describe_price(lang, place, None)])
            rows.setdefault(place.id, Row("spare", place.name(lang), lines=((facts, "muted"),), place=place))
    return list(rows.values())


def _day_rows(lang: Lang, trip: Trip, day: Day, index: int, unit: TemperatureUnit) -> Iterator[Row]:
    weather = describe_conditions(lang, day.forecast, unit) if day.forecast else say(lang, "trips.weather_unknown")
    *heading, title = wording.day_heading(lang, trip, day).split(SEPARATOR, 3)
    heading, title = (heading, title) if len(heading) == 3 else ([*heading, title], "")
    lines = ((title, "text"), (weather + SEPARATOR + wording.describe_total(lang, trip, day), "muted"))
    yield Row("day", SEPARATOR.join(heading), index, lines=tuple(line for line in lines if line[0]))
    if offer := find_weather_offer(trip, day.date):
        yield Row("offer", wording.describe_offer(lang, offer), index, icon="weather_rain")
    for one in bookings_on(trip, day):
        yield Row(
            "booking", describe_booking(lang, one), index, icon=_BOOKING_ICONS.get(one.kind, "ticket"), booking=one
        )
    position = 0
    for entry in day.timeline():
        if isinstance(entry, Stop):
            yield _stop_row(lang, trip, day, entry, index, position)
            position += 1
        elif isinstance(entry, Block):
            text, icon = wording.describe_block(lang, day, entry), _BLOCK_ICONS.get(entry.kind, "route")
            yield Row("between", text, index, position, wording.format_times(entry), icon=icon)
        else:
            url = leg_url(day, next(stop for stop in day.stops if stop.travel is entry))
            yield Row("between", wording.describe_travel(lang, entry), index, position, icon="down", url=url)
    yield Row("note", "\n".join(wording.day_notes(lang, day, trip.request)), index, position)
    yield Row("add", say(lang, "trips.add_stop"), index, position, icon="add")


def _stop_row(lang: Lang, trip: Trip, day: Day, stop: Stop, index: int, position: int) -> Row:
    place, notes = stop.place, wording.stop_notes(lang, trip, day, stop)
    own = [notes.pop()] if stop.note else []
    warnings = [notes.pop() for _ in broken_rules(trip, day, stop)]
    notes = [say(lang, "trips.price_unknown") if note == "?" else note for note in notes]
    hours = describe_hours(lang, place, check_availability(place, day.city, day.date))
    lines = [
        (SEPARATOR.join([wording.format_times(stop), *notes]), "text"),
        (hours if stop.check_hours else say(lang, "trips.hours", hours=hours), "muted"),
        *((note, "accent") for note in own),
        *(("⚠ " + warning, "danger") for warning in warnings),
    ]
    icon = "lock" if stop.locked else ""
    return Row("stop", place.name(lang), index, position, lines=tuple(lines), icon=icon, place=place, stop=stop)
