"""Bookings, costs, the checklist and the title of the trip in view."""

import secrets
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from travel_agent.commands.holdings import Holdings, Occasion, trip_in_view
from travel_agent.commands.vocabulary import records as commands
from travel_agent.common.texts import Message, RefusalError
from travel_agent.readers.entities.names import find_place
from travel_agent.trips.booking_wording import booking_name
from travel_agent.trips.checklist import edit_checklist
from travel_agent.trips.edits import named_place
from travel_agent.trips.records import JOURNEYS, ChecklistEdit, Expense, Reservation
from travel_agent.trips.reserving import MAX_RESERVATIONS, add_reservation, doubt_about, remove_reservation
from travel_agent.trips.terminals import find_lodging, find_terminal
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import describe_dates, trip_title


def add_booking(command: commands.AddBooking, held: Holdings, *, only_if_plain: bool = False) -> Holdings:
    trip = trip_in_view(held)
    one = as_reservation(command, trip)
    doubt = doubt_about(trip, one)
    if only_if_plain and doubt not in (None, "no_arrival"):
        return held
    added = add_reservation(trip, one)
    name = Message("trips.name", en=booking_name("en", one), zh=booking_name("zh", one))
    dates = Message("trips.name", en=describe_dates("en", trip), zh=describe_dates("zh", trip))
    if added is trip:
        return held.replace(remarks=(*held.remarks, Message("bookings.nothing_new", names=name)))
    first, last = one.day, one.last_day
    return held.replace(
        trip=added,
        named_days=(*held.named_days, *(day.date for day in trip.days if first <= day.date <= last)),
        remarks=(*held.remarks, *([Message(f"bookings.doubt_{doubt}", name=name, dates=dates)] if doubt else [])),
        is_doubtful=held.is_doubtful or doubt not in (None, "no_arrival"),
    )


def as_reservation(command: commands.AddBooking, trip: Trip | None) -> Reservation:
    moment = command.start or command.end
    if moment is None:
        raise RefusalError("bookings.needs_time")
    cities = list(dict.fromkeys(day.city for day in trip.days)) if trip else []
    today = next((day.city for day in (trip.days if trip else ()) if day.date == moment.date()), None)
    origin = destination = None
    if command.kind in JOURNEYS:
        origin, destination = (
            (name and find_terminal(name, command.kind, cities)) or None
            for name in (command.origin, command.destination)
        )
    else:
        destination = find_lodging(command.name, command.destination, cities, today)
        known = (stop.place for _, stop in trip.stops()) if trip else ()
        if command.kind == "ticket" and destination.city and command.name:
            place = find_place(command.name, destination.city, known) or named_place(command.name, destination.city)
            destination = destination.replace(place_id=place.id, latitude=place.latitude, longitude=place.longitude)
        if command.latitude is not None and command.longitude is not None:
            destination = destination.replace(latitude=command.latitude, longitude=command.longitude)
    # An end that the booking does not name is in the trip's own zone only if the other end is not.
    zones = [end.timezone if end else None for end in (origin, destination)]
    usual = today.timezone if today and (command.kind != "flight" or not (command.start and command.end)) else None
    return Reservation(
        id=command.replaces or secrets.token_hex(4),
        kind=command.kind,
        name=command.name,
        origin=origin,
        destination=destination,
        start=_in_zone(command.start, zones[command.kind not in JOURNEYS] or usual),
        end=_in_zone(command.end, zones[1] or usual),
        reference=command.reference,
        price=command.price,
        currency=(command.currency or (today and today.currency) or "").upper() or None
        if command.price is not None
        else None,
    )


def add_expense(command: commands.AddExpense, held: Holdings, _: Occasion) -> Holdings:
    trip = trip_in_view(held)
    if len(trip.request.expenses) >= MAX_RESERVATIONS:
        raise RefusalError("bookings.too_many", most=MAX_RESERVATIONS)
    values = {
        "label": command.label,
        "amount": command.amount,
        "currency": command.currency.upper(),
        "day": command.date,
    }
    return _with(
        held, expenses=(*trip.request.expenses, Expense.model_validate({"id": secrets.token_hex(4), **values}))
    )


def remove_record(command: commands.RemoveRecord, held: Holdings, _: Occasion) -> Holdings:
    trip = trip_in_view(held)
    if any(one.id == command.id for one in trip.request.expenses):
        return _with(held, expenses=tuple(one for one in trip.request.expenses if one.id != command.id))
    return held.replace(trip=remove_reservation(trip, command.id))


def change_checklist(command: commands.EditChecklist, held: Holdings, _: Occasion) -> Holdings:
    edit = ChecklistEdit(**command.model_dump(exclude={"key"}), key=command.key or f"own {secrets.token_hex(4)}")
    return held.replace(trip=edit_checklist(trip_in_view(held), edit))


def rename_trip(command: commands.RenameTrip, held: Holdings, _: Occasion) -> Holdings:
    return _with(held, title=" ".join(command.title.split()))


def copy_trip(_: commands.CopyTrip, held: Holdings, occasion: Occasion) -> Holdings:
    trip = trip_in_view(held)
    title = Message("bookings.copy_of", title=trip_title(occasion.lang, trip)).render(occasion.lang)[:120]
    return held.replace(
        trip=trip.replace(id=secrets.token_hex(4), created_at=occasion.now, request=trip.request.replace(title=title))
    )


def _with(held: Holdings, **changes: object) -> Holdings:
    trip = trip_in_view(held)
    return held.replace(trip=trip.replace(request=trip.request.replace(**changes), revision=trip.revision + 1))


def _in_zone(moment: datetime | None, zone: str | None) -> datetime | None:
    """A time in UTC is converted. Any other is the place's own clock, whatever offset came with it."""
    if moment is None or zone is None:
        return moment
    is_utc = moment.tzinfo is not None and moment.utcoffset() == timedelta()
    local = moment.astimezone(ZoneInfo(zone)) if is_utc else moment.replace(tzinfo=ZoneInfo(zone))
    return datetime.fromisoformat(local.isoformat())  # With a plain offset, as it is stored.
