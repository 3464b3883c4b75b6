"""Edits that need nothing but the trip. Each resolves its names, and leaves the scheduling to `trips/`."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from travel_agent.commands.handlers.records import as_reservation
from travel_agent.commands.holdings import Holdings, Occasion, trip_in_view
from travel_agent.commands.resolving import Names
from travel_agent.commands.vocabulary import plan_edits as commands
from travel_agent.commands.vocabulary import records
from travel_agent.common.texts import RefusalError
from travel_agent.trips import day_edits, edits, ordering, weather_edits
from travel_agent.trips.editor import day_index
from travel_agent.trips.frames import minutes_of
from travel_agent.trips.records import JOURNEYS
from travel_agent.trips.reserving import add_reservation
from travel_agent.trips.trip import FreeTime, Trip

Edit = Callable[[Any, Trip, Names], Trip]


def edit_plan(command: commands.PlanEdit, held: Holdings, occasion: Occasion) -> Holdings:
    trip = trip_in_view(held)
    names = Names(trip, occasion)
    edited = EDITS[type(command)](command, trip, names)
    days = [value for _, value in command if isinstance(value, date)]
    if isinstance(command, commands.SetArrival | commands.SetDeparture):
        days = days or [trip.days[0 if isinstance(command, commands.SetArrival) else -1].date]
    return held.replace(
        trip=edited, named_places=(*held.named_places, *names.found), named_days=(*held.named_days, *days)
    )


def _place(command: commands.AddStop | commands.MoveStop, trip: Trip, names: Names) -> Trip:
    """Whichever verb was used, a planned place is moved and any other is added."""
    place, when = names.place(command.place, command.date), {"at": command.time, "part": command.part}
    again = isinstance(command, commands.AddStop) and command.again
    if names.is_planned(place) and not again and (command.date or any(when.values())):
        on = command.on if isinstance(command, commands.MoveStop) else None
        return edits.move_stop(
            trip, place.id, command.date, on=on, at=command.time, part=command.part, booked=command.booked
        )
    if names.is_planned(place) and isinstance(command, commands.MoveStop):
        raise RefusalError("agent.which_day")
    if names.is_planned(place) and not again:
        return trip
    return edits.add_stop(
        trip,
        place,
        command.date,
        today=names.today,
        at=command.time,
        part=command.part,
        booked=command.booked,
        again=again,
    )


def _swap(command: commands.SwapStop, trip: Trip, names: Names) -> Trip:
    stop = names.stop(command.place)
    day = next(day.date for day, one in trip.stops() if one.place.id == stop and command.on in (None, day.date))
    replacement = names.place(command.replacement, day) if command.replacement else None
    if replacement and names.is_planned(replacement):  # Two stops change places.
        other = next(day.date for day, one in trip.stops() if one.place.id == replacement.id)
        if other != day:
            return edits.move_stop(edits.move_stop(trip, stop, other), replacement.id, day)
        first, then = (one.place.id for _, one in trip.stops() if one.place.id in (stop, replacement.id))
        return edits.order_stops(trip, then, first)
    return edits.swap_stop(trip, stop, replacement, easier=command.easier, on=command.on)


def _order(command: commands.OrderStops, trip: Trip, names: Names) -> Trip:
    if not (command.first or command.then):
        raise RefusalError("agent.which_stop")
    return edits.order_stops(
        trip, command.first and names.stop(command.first), command.then and names.stop(command.then)
    )


def _join(command: commands.JoinStops, trip: Trip, names: Names) -> Trip:
    place, other = sorted(
        (names.place(name, command.date) for name in (command.place, command.other)), key=names.is_planned
    )
    if names.is_planned(place):
        return edits.join_stops(trip, place.id, other.id, command.date)
    return edits.add_beside(trip, place, names.stop(other.id), command.date)


def _fill(command: commands.FillDay, trip: Trip, _: Names) -> Trip:
    if command.kind is None:
        return day_edits.fill_day(trip, command.date)
    fitting = tuple(place for place in trip.reserve if command.kind in place.categories)
    filled = day_edits.fill_day(trip.replace(reserve=fitting), command.date)
    planned = {stop.place.id for _, stop in filled.stops()}
    return filled.replace(reserve=tuple(place for place in trip.reserve if place.id not in planned))


def _keep_free(command: commands.KeepFree, trip: Trip, _: Names) -> Trip:
    if not (command.date or command.part or command.start or command.end):
        raise RefusalError("commands.which_time")
    start, end = (clock and minutes_of(clock) for clock in (command.start, command.end))
    day = command.date and (command.date - trip.request.start).days
    part = None if start or end else command.part
    return day_edits.keep_free(trip, [FreeTime(day=day, part=part, start=start or None, end=end or None)])


def _set_journey_end(command: commands.SetArrival | commands.SetDeparture, trip: Trip, _: Names) -> Trip:
    """A flight is a record, since its kind sets the time at the airport. So is an end that a booking lacks."""
    arrives = isinstance(command, commands.SetArrival)
    open_ended = [
        one
        for one in trip.request.reservations
        if one.kind in JOURNEYS and (one.end if arrives else one.start) is None and one.name
    ]
    day = command.date or (open_ended[0].day if open_ended and arrives else trip.days[0 if arrives else -1].date)
    held = [one for one in trip.request.reservations if one.kind in JOURNEYS and one.day == day and one in open_ended]
    kind = command.by or (held[0].kind if held else None)
    if held or kind == "flight":
        moment = {"end" if arrives else "start": datetime.combine(day, command.time)}
        one = as_reservation(records.AddBooking.model_validate({"kind": kind, **moment}), trip)
        trip = add_reservation(
            trip, held[0].replace(start=held[0].start or one.start, end=held[0].end or one.end) if held else one
        )
    times, index = trip.request.arrival_times() if arrives else trip.request.departure_times(), day_index(trip, day)
    if times.get(index) == command.time:
        return trip
    return (day_edits.set_arrival if arrives else day_edits.set_departure)(trip, command.time, day)


EDITS: dict[type[commands.PlanEdit], Edit] = {
    commands.AddStop: _place,
    commands.MoveStop: _place,
    commands.RemoveStop: lambda c, trip, names: edits.remove_stop(trip, names.stop(c.place), on=c.on),
    commands.SwapStop: _swap,
    commands.OrderStops: _order,
    commands.JoinStops: _join,
    commands.SetStopLength: lambda c, trip, names: edits.set_stop_length(trip, names.stop(c.place), c.minutes),
    commands.NoteStop: lambda c, trip, names: edits.note_stop(trip, names.stop(c.place), c.note),
    commands.LockStop: lambda c, trip, names: edits.lock_stop(trip, names.stop(c.place), c.locked, on=c.on),
    commands.MarkSoldOut: lambda c, trip, names: edits.replace_sold_out(trip, names.stop(c.place), on=c.on),
    commands.TradeDays: lambda c, trip, _: day_edits.trade_days(trip, c.date, c.other_date),
    commands.LightenDay: lambda c, trip, _: day_edits.lighten_day(trip, c.date),
    commands.FillDay: _fill,
    commands.KeepFree: _keep_free,
    commands.LimitDay: lambda c, trip, _: day_edits.limit_day(
        trip, c.date, most=c.most, currency=c.currency, indoors=c.indoors
    ),
    commands.ShelterDay: lambda c, trip, _: weather_edits.apply_weather_swap(trip, c.date),
    commands.SetArrival: _set_journey_end,
    commands.SetDeparture: _set_journey_end,
    records.PutStop: lambda c, trip, names: ordering.put_at(
        trip, names.place(c.place, c.date), c.date, c.position, at=c.time and minutes_of(c.time), on=c.on
    ),
    records.TidyDay: lambda c, trip, _: ordering.tidy_day(trip, c.date),
    commands.SetMiddayRest: lambda c, trip, _: day_edits.set_midday_rest(trip, c.rest),
}
