"""What to do before going: drawn from the trip, with the user's ticks and edits on top."""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

from travel_agent.common.days import format_day
from travel_agent.common.texts import Lang, RefusalError, say
from travel_agent.language.notes import meaning_of
from travel_agent.places.guide import find_guide
from travel_agent.trips.records import JOURNEYS, ChecklistEdit
from travel_agent.trips.trip import Day, Trip
from travel_agent.trips.wording import last_day_to_book, places_to_book

MAX_ITEMS, MAX_ITEM_CHARS = 200, 200
_HOT, _COOL, _COLD, _WET_CHANCE, _WET_DAYS = 27, 13, 4, 40, 9


class Item(NamedTuple):
    key: str
    text: str
    group: str  # `book`, `pack` or `own`.
    by: dt.date | None = None
    done: bool = False


def checklist_of(lang: Lang, trip: Trip) -> list[Item]:
    edits = {edit.key: edit for edit in trip.request.checklist}
    items = [
        *_to_book(lang, trip),
        *(Item(f"pack {name}", say(lang, f"checklist.{name}"), "pack") for name in _to_pack(trip)),
    ]
    items += [Item(key, "", "own") for key in edits if key.startswith("own ")]
    pairs = ((item, edits.get(item.key, ChecklistEdit(key=item.key))) for item in items)
    return [item._replace(text=edit.text or item.text, done=edit.done) for item, edit in pairs if not edit.removed]


def edit_checklist(trip: Trip, edit: ChecklistEdit) -> Trip:
    edits = {one.key: one for one in trip.request.checklist}
    edit = edit.replace(text=" ".join(edit.text.split()) or (edits[edit.key].text if edit.key in edits else ""))
    if len(edit.text) > MAX_ITEM_CHARS or (edit.key.startswith("own ") and not edit.text):
        raise RefusalError("checklist.bad_text", most=MAX_ITEM_CHARS)
    kept = tuple(one for one in (edits | {edit.key: edit}).values() if not (one.removed and one.key.startswith("own ")))
    if len(kept) > MAX_ITEMS:
        raise RefusalError("checklist.too_many", most=MAX_ITEMS)
    return trip.replace(request=trip.request.replace(checklist=kept), revision=trip.revision + 1)


def _to_book(lang: Lang, trip: Trip) -> Iterator[Item]:
    held = trip.request.reservations
    for day, stop in places_to_book(trip):
        by = last_day_to_book(day, stop)
        values = {"place": stop.place.name(lang), "day": format_day(lang, day.date), "by": format_day(lang, by)}
        yield Item(f"book {stop.place.id}", say(lang, "checklist.book_stop", **values), "book", by)
    for before, day in zip((None, *trip.days), trip.days, strict=False):
        if before and before.city.key == day.city.key:
            continue
        values = {"city": day.city.name(lang), "day": format_day(lang, day.date)}
        if before and not any(one.kind in JOURNEYS and one.day == day.date for one in held):
            yield Item(f"journey {day.city.key}", say(lang, "checklist.book_journey", **values), "book")
        if day is not trip.days[-1] and not any(
            one.kind == "stay" and one.day <= day.date < one.last_day for one in held
        ):
            yield Item(f"stay {day.city.key}", say(lang, "checklist.book_stay", **values), "book")


def _to_pack(trip: Trip) -> list[str]:
    request, places = trip.request, [stop.place for _, stop in trip.stops()]
    skies = [sky for day in trip.days if (sky := _weather(day))]
    home = request.origin and request.origin.country
    wanted = {
        "passport": any(day.city.country != (home or "CN") for day in trip.days),
        "id_card": any(day.city.country == "CN" for day in trip.days),
        "rain": any(is_wet for _, _, is_wet in skies),
        "sun": any(high >= _HOT for _, high, _ in skies),
        "coat": any(low <= _COLD for low, _, _ in skies),
        "layer": any(_COLD < low <= _COOL for low, _, _ in skies),
        "shoes": any("long_walk" in place.traits or "hiking" in place.categories for place in places),
        "modest": any(place.categories[:1] == ("religious",) for place in places),
        "swim": any("beach" in place.categories for place in places),
        "children": request.has_children,
        "medicines": bool(request.seniors),
        "allergy": any(meaning_of(note).is_allergy for note in request.limits.notes),
        "charger": True,
    }
    return [name for name, is_wanted in wanted.items() if is_wanted]


def _weather(day: Day) -> tuple[float, float, bool] | None:
    """The low, the high and whether it is wet: the forecast's, or else the month's usual."""
    forecast, guide = day.forecast, find_guide(day.city)
    if forecast and forecast.low is not None and forecast.high is not None:
        return forecast.low, forecast.high, forecast.hazard == "rain" or (forecast.rain_chance or 0) >= _WET_CHANCE
    month = guide.climate[day.date.month - 1] if guide else None
    return (month.low, month.high, month.wet_days >= _WET_DAYS) if month else None
