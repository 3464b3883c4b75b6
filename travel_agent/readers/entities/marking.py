"""A message as words and marks. The plan's rules and the learned reader both read this form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import TypeVar

from travel_agent.common.folding import fold_text
from travel_agent.language.lexicon import UNIT, unit_key, value_of
from travel_agent.language.numerals import parse_number
from travel_agent.language.scanner import Token
from travel_agent.places.place import City
from travel_agent.readers.context import Context
from travel_agent.readers.entities.mark import PART_SPANS, Kind, Mark
from travel_agent.readers.entities.names import scan_with_names
from travel_agent.readers.entities.plan_names import mark_names
from travel_agent.readers.entities.plan_times import mark_times, word_pattern
from travel_agent.readers.entities.when import resolve_day, resolve_end
from travel_agent.trips.trip import Trip

Item = TypeVar("Item")
_CITY, _OTHER = "\ue000", "\ue001"  # Stand in the text for what is marked already.
_CALENDAR = {"month", "shift", "step", "holiday", "month_step", "weekend", "after_next"}
_SMALLEST_BARE_AMOUNT = 25  # Anything less may be an hour.


@dataclass(frozen=True, eq=False)
class Word:
    """A Latin word, a Chinese character, a sign or a whole mark. `tags` are the word lists'."""

    text: str
    start: int
    end: int
    mark: Mark | None = None
    tags: tuple[str, ...] = ()


def mark_words(text: str, context: Context, tokens: Sequence[Token] | None = None) -> list[Word]:
    folded, tokens = fold_text(text), scan_with_names(text, context) if tokens is None else tokens
    marks = _find_marks(folded, tokens, context)
    tags = {token.start: _tags_of(token) for token in tokens}
    words = [Word(f"<{mark.kind}>", mark.start, mark.end, mark) for mark in marks]
    for unit in UNIT.finditer(_blanked(folded, marks)):
        if unit[0] not in (_CITY, _OTHER):
            words.append(Word(unit_key(unit[0]), *unit.span(), tags=tags.get(unit.start(), ())))
    return sorted(words, key=lambda word: word.start)


def _tags_of(token: Token) -> tuple[str, ...]:
    return tuple(tag for tag in token.tags if tag not in ("filler", "place", "city"))


def _find_marks(folded: str, tokens: Sequence[Token], context: Context) -> list[Mark]:
    trip, today = context.trip, context.now.date() if context.now else date.min + timedelta(days=30)
    if trip:
        marks = mark_names(folded, tokens, trip, context)
    else:
        marks = [Mark("town" if t.has("city") else "new", t.start, t.end) for t in tokens if t.has("city place")]
    for mark in _calendar_and_money(tokens, context):
        if all(other.end <= mark.start or mark.end <= other.start for other in marks):
            marks.append(mark)
    marks += mark_times(_blanked(folded, marks), context.plan_days or (today,))
    marks.sort(key=lambda mark: mark.start)
    return _point_at_stops(_join_marks(folded, marks, trip), context) if trip else marks


def _blanked(folded: str, marks: Sequence[Mark]) -> str:
    characters = list(folded)
    for mark in marks:
        characters[mark.start : mark.end] = (_CITY if mark.kind == "city" else _OTHER) * (mark.end - mark.start)
    return "".join(characters)


def _calendar_and_money(tokens: Sequence[Token], context: Context) -> Iterator[Mark]:
    for token in tokens:
        groups = token.tags.get("date", {})
        if groups.keys() & _CALENDAR and (day := resolve_day(groups, context.now)):
            last = resolve_end({"day": groups["end_day"]}, day) if "end_day" in groups else None
            form = "range" if last else "week" if "whole_week" in groups else "date"
            yield Mark("day", token.start, token.end, form, dates=(day, last) if last else (day,))
        elif groups := token.tags.get("amount", {}):
            symbol, amount = groups.get("currency_after") or groups.get("currency"), parse_number(groups["high"]) or 0
            is_clock = len(groups["high"]) == 4 and groups["high"][2:] in ("15", "30", "45")
            if symbol or (amount >= _SMALLEST_BARE_AMOUNT and "low" not in groups and not is_clock):
                currency = value_of("currency", symbol) if symbol else None
                yield Mark("money", token.start, token.end, count=amount, unit=currency or "")


def _join_marks(folded: str, marks: list[Mark], trip: Trip) -> list[Mark]:
    joined: list[Mark] = []
    for index, mark in enumerate(marks):
        if joined and mark.start < joined[-1].end:
            continue
        last = joined[-1] if joined else None
        if last and (both := _join(last, mark, folded, trip)):
            joined[-1] = both
            continue
        is_dated = any(other.start == mark.end and other.kind == "day" for other in marks[index + 1 : index + 2])
        if mark.kind == "stop" and not is_dated and (day := word_pattern("joints", "name_day").match(folded, mark.end)):
            dates = tuple(on.date for on, stop in trip.stops() if stop.place in mark.places)
            mark = Mark("day", mark.start, day.end(), "by_stop", dates=dates[:1])
        joined.append(mark)
    return joined


def _join(first: Mark, second: Mark, folded: str, trip: Trip) -> Mark | None:
    """ "The second stop on Thursday", "our last day in Kyoto", 南京那两天."""

    def is_joined(by: str) -> bool:
        return word_pattern("joints", by).fullmatch(folded, first.end, second.start) is not None

    kinds, span = (first.kind, second.kind), (first.start, second.end)
    if kinds == ("position", "day") and not first.form and is_joined("position_day"):
        return _stop_at(first, second, span, trip)
    if kinds == ("day", "position") and not second.form and is_joined("day_position"):
        return _stop_at(second, first, span, trip)
    if kinds == ("day", "city") and first.form in ("number", "last", "several") and is_joined("day_in_city"):
        return _day_in(second.city, first, span, trip)
    if kinds == ("city", "day") and second.form in ("number", "last", "several") and is_joined("city_day"):
        return _day_in(first.city, second, span, trip)
    thing = word_pattern("joints", "part_stop").match(folded, second.end)
    if kinds == ("day", "part") and thing and is_joined("day_position"):
        opens, closes = PART_SPANS[second.unit]
        stops = [stop.place for on, stop in trip.stops() if on.date in first.dates and opens <= stop.start < closes]
        return Mark("stop", first.start, thing.end(), "position", places=tuple(stops), dates=first.dates)
    tail = word_pattern("joints", "name_day").match(folded, second.end)
    if kinds == ("day", "city") and tail and not first.dates:
        return _day_in(second.city, first, (first.start, tail.end()), trip)
    return None


def _stop_at(position: Mark, day: Mark, span: tuple[int, int], trip: Trip) -> Mark:
    stops = [stop.place for on, stop in trip.stops() if on.date in day.dates[:1]]
    return Mark("stop", *span, "position", places=_counted(stops, position), dates=day.dates[:1])


def _day_in(city: City | None, day: Mark, span: tuple[int, int], trip: Trip) -> Mark:
    dates = [on.date for on in trip.days if on.city == city]
    if day.form == "several":
        return Mark("day", *span, "several", dates=day.dates or tuple(dates))
    # "Day 4 in Kyoto" counts from the trip's start, if that day is there.
    chosen = day.dates if day.count > 0 and day.dates and day.dates[0] in dates else _counted(dates, day)
    return Mark("day", *span, "number", dates=chosen)


def _counted(items: Sequence[Item], position: Mark) -> tuple[Item, ...]:
    index = int(position.count) - (position.count > 0)
    return (items[index],) if -len(items) <= index < len(items) else ()


def _point_at_stops(marks: list[Mark], context: Context) -> list[Mark]:
    """A bare position counts the day just named, or else what was last shown."""
    assert context.trip is not None
    planned = [stop.place for _, stop in context.trip.stops()]
    shown = [place for told in context.numbered for place in context.offer if place.id == told] or list(context.offer)
    for index, mark in enumerate(marks):
        if mark.kind != "position":
            continue
        days = [other.dates[0] for other in marks[:index] if other.kind in ("day", "stop") and other.dates]
        counted = [stop.place for on, stop in context.trip.stops() if on.date == days[-1]] if days else shown
        if mark.form == "mentioned":
            counted = [other.places[0] for other in marks[:index] if other.places] or counted
        places = _counted(counted, mark)
        kind: Kind = "new" if places and places[0] not in planned else "stop"
        marks[index] = replace(mark, kind=kind, form="position", places=places)
    return marks
