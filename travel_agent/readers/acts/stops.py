"""Acts on stops."""

from collections.abc import Callable
from datetime import date, time, timedelta
from typing import Any

from travel_agent.commands.vocabulary import plan_edits as edits
from travel_agent.commands.vocabulary.base import Command
from travel_agent.common.folding import fold_text
from travel_agent.language.scanner import scan
from travel_agent.places.place import Place
from travel_agent.readers.entities.plan_times import word_pattern
from travel_agent.readers.frames import Arguments

Readings = list[tuple[Command, ...]]
_ANY = "stop gone new"
_PARTS = {"morning": "morning", "afternoon": "afternoon", "after_lunch": "afternoon", "evening": "evening"}


def _when(found: Arguments, place: Place | None) -> dict[str, Any]:
    days, clocks, parts = found.days(), found.clocks("time", morning_from=8), found.parts()
    if not days and place and (now_on := found.day_of(place)):
        days = [now_on + timedelta(days=step) for step in steps_of(found, "day")]
    clock = clocks[-1] if clocks else time(12) if parts == ["midday"] else None
    part = _PARTS.get(parts[-1]) if parts and not clock else None
    return {
        "date": days[-1] if days else None,
        "time": clock,
        "part": part,
        "booked": bool(clock and _is_booked(found)),
    }


def steps_of(found: Arguments, role: str) -> list[int]:
    """ "A day earlier" is -1."""
    is_back = word_pattern("words", "earlier").search(fold_text(found.frame.said)) is not None
    spans = found.frame.marks(role, "span")
    return [
        int(mark.count) * (-1 if mark.form == "back" or (is_back and mark.form != "onward") else 1) for mark in spans
    ]


def _is_booked(found: Arguments) -> bool:
    return found.frame.has("booked") or found.frame.has("slot")


def _free_name(found: Arguments, role: str) -> str | None:
    """A name that only the user vouches for. Words that the lists all know, such as "something", are none."""
    name = found.frame.typed(role).strip()
    is_name = any(token.is_unknown or token.has("role") for token in scan(name))
    return name if is_name and len(name) <= 60 else None


def add(found: Arguments, *, again: bool = False) -> Readings:
    name = (
        _free_name(found, "what")
        if any(not word.mark for word, role in found.frame.roles.items() if role == "what")
        else None
    )
    places = [] if name else found.subjects(_ANY)
    if not (name or places):
        return []
    anchors = [(role, place) for role in ("after", "before") for place in found.places(role)][:1]
    commands: list[Command] = []
    for named in [place.id for place in places] or [name or ""]:
        when = _when(found, None)
        when["date"] = when["date"] or next((found.day_of(anchor) for _, anchor in anchors), None)
        commands.append(edits.AddStop(place=named, again=again, **when))
        for role, anchor in anchors:
            first, then = (anchor.id, named) if role == "after" else (named, anchor.id)
            commands.append(edits.OrderStops(first=first, then=then))
    return [tuple(commands)]


def move(found: Arguments) -> Readings:
    places = found.subjects(_ANY)
    whens = [_when(found, place) for place in places]
    if places and len(days := found.days()) == len(places) > 1:  # Each to its own day.
        whens = [when | {"date": day} for when, day in zip(whens, days, strict=True)]
    if places and not any(whens[0].values()):
        found.is_assumed = True
        return [(edits.MoveStop(place=places[0].id, date=day),) for day in _other_days(found, places[0])]
    moves = (
        edits.MoveStop(place=place.id, on=found.visit_of(place), **when)
        for place, when in zip(places, whens, strict=True)
    )
    return [tuple(moves)] if places else []


def _other_days(found: Arguments, place: Place) -> list[date]:
    """Of its city, the emptiest first."""
    now_on = found.day_of(place)
    days = [day for day in found.trip.days if day.city.key == place.city and day.date != now_on] if now_on else []
    return [day.date for day in sorted(days, key=lambda day: sum(stop.end - stop.start for stop in day.stops))][:3]


def swap(found: Arguments) -> Readings:
    places, replacements = found.subjects(), found.places("with", _ANY)
    if not places:
        return []
    replacement = replacements[0].id if replacements else _free_name(found, "with")
    found.is_assumed |= not replacements and replacement is not None
    is_tiring = any(token.tags.get("reason") == "tiring" for token in scan(found.frame.said))
    readings: Readings = [
        (edits.SwapStop(place=places[0].id, replacement=replacement, on=found.visit_of(places[0]), easier=is_tiring),)
    ]
    return readings if replacements or not replacement else [(edits.SwapStop(place=places[0].id),), *readings]


def order(found: Arguments) -> Readings:
    first, then = found.places("first"), found.places("then")
    if len(first) + len(then) != len(found.places(None)) or first[1:] or then[1:] or not (first or then):
        return []
    if not (first and then):
        return [(edits.OrderStops(first=first[0].id if first else None, then=then[0].id if then else None),)]
    in_plan = [stop.place.id for _, stop in found.trip.stops() if stop.place.id in (first[0].id, then[0].id)]
    readings: Readings = [
        (edits.OrderStops(first=one.id, then=other.id),) for one, other in (first + then, then + first)
    ]
    if in_plan[0] == first[0].id:  # It is so already, which is seldom what one asks for.
        found.is_assumed = True
        readings.reverse()
    return readings


def together(found: Arguments) -> Readings:
    moving, staying, days = found.places("what", _ANY), found.places("with", _ANY), found.days()
    if len(moving + staying) != 2:
        return []
    place, other = moving + staying
    return [(edits.JoinStops(place=place.id, other=other.id, date=days[-1] if days else None),)]


def linger(found: Arguments) -> Readings:
    places, lengths = found.subjects(), found.frame.marks("length", "length span")
    if not (places and lengths):
        return []
    minutes = int(lengths[-1].count) if lengths[-1].kind == "length" else 7 * 60
    return [(edits.SetStopLength(place=places[0].id, minutes=minutes),)] if 5 <= minutes <= 960 else []


def note(found: Arguments) -> Readings:
    places, text = found.subjects(), found.frame.typed("note")
    return [(edits.NoteStop(place=places[0].id, note=text),)] if places and text else []


def each(command: Callable[..., Command], **values: Any) -> Callable[[Arguments], Readings]:
    def build(found: Arguments) -> Readings:
        places = found.subjects()
        return (
            [tuple(command(place=place.id, on=found.visit_of(place), **values) for place in places)] if places else []
        )

    return build


BUILDERS: dict[str, Callable[[Arguments], Readings]] = {
    "add": add,
    "again": lambda found: add(found, again=True),
    "remove": each(edits.RemoveStop),
    "swap": swap,
    "move": move,
    "order": order,
    "together": together,
    "linger": linger,
    "note": note,
    "lock": each(edits.LockStop),
    "unlock": each(edits.LockStop, locked=False),
    "sold_out": each(edits.MarkSoldOut),
}
