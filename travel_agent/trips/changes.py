"""What differs between two versions of a trip, as facts and in words."""

import datetime as dt
from collections.abc import Iterator, Sequence

from travel_agent.common.days import format_day
from travel_agent.common.money import format_money
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang, join_words, say
from travel_agent.places.hours import format_minutes
from travel_agent.places.place import Place
from travel_agent.trips.booking_wording import describe_booking
from travel_agent.trips.day_terms import Moves, follow_days
from travel_agent.trips.free_time import supersedes
from travel_agent.trips.term_wording import describe_free, describe_legs, describe_limit
from travel_agent.trips.trip import Day, LeftOut, Stop, Trip, TripRequest
from travel_agent.trips.visit import is_cut_short
from travel_agent.trips.wording import describe_dates, format_times


class TripChange(Record):
    reshaped: bool = False  # The dates, length or cities differ.
    days: tuple[dt.date, ...] = ()  # Whose stops or times differ. A day that only changed its date is not one.
    lost: tuple[Place, ...] = ()
    lost_choices: tuple[Place, ...] = ()  # Those that the traveller had chosen, timed or locked.
    details: bool = False  # Notes, locks, free time, limits, arrivals or the like differ.

    @property
    def is_empty(self) -> bool:
        return not (self.reshaped or self.days or self.lost or self.details)


def compare_trips(before: Trip, after: Trip) -> TripChange:
    moves = _match_days(before, after)
    earlier = {new: _times(before.days[old]) for old, new in moves.items()}
    lost, wanted = _lost_stops(before, after), {place.id for place in before.request.wanted}
    chosen = {stop.place.id: stop.place for stop in lost if stop.is_customised or stop.place.id in wanted}
    return TripChange(
        reshaped=_shape(before) != _shape(after),
        days=tuple(day.date for index, day in enumerate(after.days) if _times(day) != earlier.get(index)),
        lost=tuple({stop.place.id: stop.place for stop in lost}.values()),
        lost_choices=tuple(chosen.values()),
        details=any(_detail_lines("en", before, after, moves)),
    )


def describe_changes(lang: Lang, before: Trip, after: Trip) -> list[str]:
    """Plain text with no tense, so that it serves a proposal as well as a reply."""
    moves = _match_days(before, after)
    lines = []
    if (old := describe_dates(lang, before)) != (new := describe_dates(lang, after)):
        lines.append(say(lang, "trips.change_dates", old=old, new=new))
    if [key for _, key in _shape(before)] != [key for _, key in _shape(after)]:
        old, new = describe_legs(lang, before.request), describe_legs(lang, after.request)
        lines.append(say(lang, "trips.change_legs", old=old, new=new))
    earlier = {new: before.days[old] for old, new in moves.items()}
    for index, day in enumerate(after.days):
        if items := list(_day_items(lang, earlier.get(index), day)):
            lines.append(say(lang, "trips.change_day", day=format_day(lang, day.date), items=join_words(lang, items)))
    lost = {stop.place.id for stop in _lost_stops(before, after)}
    for index, day in enumerate(before.days):
        if index not in moves and (
            items := [f"− {each.place.name(lang)}" for each in day.stops if each.place.id in lost]
        ):
            lines.append(
                say(lang, "trips.change_dropped", day=format_day(lang, day.date), items=join_words(lang, items))
            )
    lines += _detail_lines(lang, before, after, moves)
    # The line that names the free time is reason enough for what it displaced.
    unexplained = [entry for entry in after.left_out if entry.place.id in lost and entry.reason != "kept_free"]
    return lines + list(_reason_lines(lang, unexplained))


def _reason_lines(lang: Lang, left_out: Sequence[LeftOut]) -> Iterator[str]:
    for reason in dict.fromkeys(entry.reason for entry in left_out):
        names = [entry.place.name(lang) for entry in left_out if entry.reason == reason]
        text_id = "trips.left_out" if len(names) == 1 else "trips.left_out_several"
        yield say(lang, text_id, place=join_words(lang, names), reason=say(lang, f"trips.reason_{reason}"))


def _shape(trip: Trip) -> list[tuple[dt.date, str]]:
    return [(day.date, day.city.key) for day in trip.days]


def _times(day: Day) -> list[tuple[str, int, int]]:
    return [(stop.place.id, stop.start, stop.end) for stop in day.stops]


def _lost_stops(before: Trip, after: Trip) -> list[Stop]:
    planned = {stop.place.id for _, stop in after.stops()}
    return [stop for _, stop in before.stops() if stop.place.id not in planned]


def _match_days(before: Trip, after: Trip) -> Moves:
    """Where the cities' days differ, a day is known by its stops."""
    if [day.city.key for day in before.days] == [day.city.key for day in after.days]:
        return {index: index for index in range(len(after.days))}
    pairs = []
    for old, one in enumerate(before.days):
        for new, other in enumerate(after.days):
            shared = {stop.place.id for stop in one.stops} & {stop.place.id for stop in other.stops}
            if one.city.key == other.city.key:
                pairs.append((-len(shared), bool(one.stops or other.stops), old, new))
    moves: dict[int, int] = {}
    for *_, old, new in sorted(pairs):
        if old not in moves and new not in moves.values():
            moves[old] = new
    return moves


def _day_items(lang: Lang, before: Day | None, after: Day) -> Iterator[str]:
    old = {stop.place.id: stop for stop in (before.stops if before else ())}
    staying = {stop.place.id for stop in after.stops}
    yield from (f"− {stop.place.name(lang)}" for place_id, stop in old.items() if place_id not in staying)
    for stop in after.stops:
        name, was = stop.place.name(lang), old.get(stop.place.id)
        cut = say(lang, "trips.change_cut") if is_cut_short(stop) else ""
        if was is None:
            yield f"+ {name} {format_times(stop) if cut else format_minutes(stop.start)}{cut}"
        elif was.end - was.start != stop.end - stop.start:
            yield f"{name} {format_times(was)} → {format_times(stop)}{cut}"
        elif was.start != stop.start:
            yield f"{name} {format_minutes(was.start)} → {format_minutes(stop.start)}"


def _detail_lines(lang: Lang, before: Trip, after: Trip, moves: Moves) -> Iterator[str]:
    old, new = follow_days(before.request, moves).replace(start=after.request.start), after.request
    yield from (describe_free(lang, new, free) for free in new.free if free not in old.free)
    for free in old.free:
        if not any(each.day in (None, free.day) and supersedes(each, free) for each in new.free):
            yield say(lang, "trips.change_lifted", rule=describe_free(lang, old, free))
    yield from (describe_limit(lang, new, limit) for limit in new.day_limits if limit not in old.day_limits)
    for limit in old.day_limits:
        if all(each.day != limit.day for each in new.day_limits):
            yield say(lang, "trips.change_lifted", rule=describe_limit(lang, old, limit))
    yield from _travel_lines(lang, before, after)
    if old.stay != new.stay:
        name = new.stay.name(lang) if new.stay else ""
        yield say(lang, "trips.change_stay" if name else "trips.change_base", place=name)
    if old.midday_rest != new.midday_rest:
        yield say(lang, "trips.change_rest" if new.midday_rest else "trips.change_no_rest")
    yield from _record_lines(lang, before.request, after.request)
    yield from _booking_lines(lang, before, after)
    yield from _stop_lines(lang, before, after, moves)


def _record_lines(lang: Lang, old: TripRequest, new: TripRequest) -> Iterator[str]:
    for sign, these, those in (("−", old, new), ("+", new, old)):
        kept = {one.id for one in new.reservations} if sign == "−" else set()
        bookings = (one for one in these.reservations if one not in those.reservations and one.id not in kept)
        yield from (
            f"{sign} {describe_booking(lang, one)}" for one in bookings if one.name or one.origin or one.destination
        )
        costs = (one for one in these.expenses if one not in those.expenses)
        yield from (f"{sign} {one.label} · {format_money(lang, one.amount, one.currency)}" for one in costs)
    if old.checklist != new.checklist:
        yield say(lang, "checklist.changed")
    if old.title != new.title:
        yield say(lang, "bookings.change_title", title=new.title or "–")


def _travel_lines(lang: Lang, before: Trip, after: Trip) -> Iterator[str]:
    def line(kind: str, trip: Trip, index: int, at: dt.time) -> str:
        return say(lang, f"trips.change_{kind}", day=format_day(lang, trip.days[index].date), time=f"{at:%H:%M}")

    reshaped = _shape(before) != _shape(after)  # The same time on another day is then no news.
    for kind, times in (("arrival", TripRequest.arrival_times), ("departure", TripRequest.departure_times)):
        old, new = times(before.request), times(after.request)
        for index, at in new.items():
            if not (at in old.values() if reshaped else old.get(index) == at):
                yield line(kind, after, index, at)
        for index, at in old.items():
            if not (at in new.values() if reshaped else index in new):
                yield say(lang, "trips.change_lifted", rule=line(kind, before, index, at))


def _booking_lines(lang: Lang, before: Trip, after: Trip) -> Iterator[str]:
    old, new = (
        {(stop.place.id, day.date, stop.start): stop for day, stop in trip.stops() if stop.booked}
        for trip in (before, after)
    )
    for text_id, bookings, others in (("change_unbooked", old, new), ("change_booked", new, old)):
        for key, stop in bookings.items():
            values = {"place": stop.place.name(lang), "day": format_day(lang, key[1]), "time": format_minutes(key[2])}
            if key not in others:
                yield say(lang, f"trips.{text_id}", **values)
            elif bookings is new and before.request.start != after.request.start:
                yield say(lang, "trips.change_booking_stays", **values)


def _stop_lines(lang: Lang, before: Trip, after: Trip, moves: Moves) -> Iterator[str]:
    """Locks and notes."""
    anywhere = {stop.place.id: stop for _, stop in before.stops()}
    same_day = {(moves.get(i), stop.place.id): stop for i, day in enumerate(before.days) for stop in day.stops}
    for index, day in enumerate(after.days):
        for stop in day.stops:
            was, name = same_day.get((index, stop.place.id)) or anywhere.get(stop.place.id), stop.place.name(lang)
            is_second_visit = (index, stop.place.id) not in same_day and _count(after, stop) > _count(before, stop)
            if was is None or is_second_visit:
                was = stop.replace(locked=False, booked=False, note="")
            if stop.locked != was.locked and not (stop.booked or was.booked):
                yield say(lang, "trips.change_locked" if stop.locked else "trips.change_unlocked", place=name)
            if stop.note != was.note:
                yield say(
                    lang, "trips.change_note" if stop.note else "trips.change_no_note", place=name, note=stop.note
                )


def _count(trip: Trip, stop: Stop) -> int:
    return sum(other.place.id == stop.place.id for _, other in trip.stops())
