"""A booking in plain text, and as JSON."""

import datetime as dt
from typing import Any
from zoneinfo import ZoneInfo

from travel_agent.common.days import format_day
from travel_agent.common.money import format_money
from travel_agent.common.texts import Lang, say
from travel_agent.trips.records import JOURNEYS, Reservation
from travel_agent.trips.trip import Day, Trip


def booking_name(lang: Lang, one: Reservation) -> str:
    kind = say(lang, f"bookings.{one.kind}")
    return f"{kind} {one.name}".strip() if one.kind in JOURNEYS else one.name or kind


def describe_booking(lang: Lang, one: Reservation) -> str:
    def moment(at: dt.datetime | None) -> str:
        has_hour = at is not None and (at.time() != dt.time() or one.kind in JOURNEYS)
        return "" if at is None else format_day(lang, at.date()) + f" {at:%H:%M}" * has_hour

    places = [end.name(lang) if end and one.kind in JOURNEYS else "" for end in (one.origin, one.destination)]
    ends = [f"{place} {moment(at)}".strip() for place, at in zip(places, (one.start, one.end), strict=True)]
    address = one.destination.name(lang) if one.kind == "stay" and one.destination else ""
    parts = [
        booking_name(lang, one),
        "" if address in one.name else address,
        " → ".join(end or "?" for end in ends) if one.kind in JOURNEYS else " – ".join(filter(None, ends)),
        one.reference and say(lang, "bookings.reference", reference=one.reference),
        "" if one.price is None else format_money(lang, one.price, one.currency or "").strip(),
    ]
    return " · ".join(filter(None, parts))


def bookings_on(trip: Trip, day: Day) -> list[Reservation]:
    """Each on the trip's day that is nearest to its start. A ticket shows as its stop."""
    first, last, planned = trip.days[0].date, trip.days[-1].date, {stop.place.id for _, stop in trip.stops()}
    held = (one for one in trip.request.reservations if not (one.destination and one.destination.place_id in planned))
    return [one for one in held if min(max(one.day, first), last) == day.date]


def report_bookings(lang: Lang, trip: Trip) -> list[dict[str, Any]]:
    """With the stops that are booked and have no record of their own."""
    rows = [
        {
            "kind": one.kind,
            "name": one.name or booking_name(lang, one),
            "start": one.start and one.start.isoformat(),
            "end": one.end and one.end.isoformat(),
            "id": one.id,
            "origin": one.origin and one.origin.name(lang),
            "destination": one.destination and one.destination.name(lang),
            "reference": one.reference or None,
            "price": one.price,
            "currency": one.currency,
        }
        for one in trip.request.reservations
    ]
    recorded = {one.destination.place_id for one in trip.request.reservations if one.destination}
    for day, stop in trip.stops():
        if stop.booked and stop.place.id not in recorded:
            midnight = dt.datetime.combine(
                day.date, dt.time(), ZoneInfo(day.city.timezone) if day.city.timezone else None
            )
            start, end = ((midnight + dt.timedelta(minutes=minutes)).isoformat() for minutes in (stop.start, stop.end))
            rows.append({"kind": "ticket", "name": stop.place.name(lang), "start": start, "end": end})
    return rows
