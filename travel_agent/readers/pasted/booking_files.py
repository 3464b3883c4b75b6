"""Bookings or a trip sheet in a file: a calendar, schema.org data, or an email or a page that holds either."""

import email
import email.policy
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from dateutil import parser

from travel_agent.commands.vocabulary.records import AddBooking, FollowOutline
from travel_agent.common.files import read_bytes
from travel_agent.common.folding import fold_text
from travel_agent.common.texts import RefusalError
from travel_agent.places.list_file import read_list_text
from travel_agent.readers.context import Context
from travel_agent.readers.pasted.clues import cue, find_reference
from travel_agent.readers.pasted.confirmations import is_confirmation, kind_of, read_confirmation
from travel_agent.readers.pasted.itineraries import is_sheet, read_itinerary, read_sheet
from travel_agent.trips.records import Kind

MAX_BYTES, _LONGEST_TEXT, _MOST_BOOKINGS, _DEEPEST = 5 * 2**20, 8000, 100, 12
_SCHEMA_KINDS: dict[str, Kind] = {
    "FlightReservation": "flight",
    "TrainReservation": "train",
    "LodgingReservation": "stay",
    "EventReservation": "ticket",
    "BusReservation": "other",
    "FoodEstablishmentReservation": "other",
}
_UNREADABLE = (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError)


def read_trip_file(path: Path, context: Context) -> list[AddBooking | FollowOutline]:
    data = read_bytes(path, max_bytes=MAX_BYTES)
    is_email = re.match(rb"(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*)*?(?i:mime-version|content-type):", data[:20_000])
    if found := [
        one for text in (_parts_of(data) if is_email else [read_list_text(path)]) for one in _read_text(text, context)
    ]:
        full = [one for one in found if isinstance(one, FollowOutline) or one.name or one.origin] or found
        return list(dict.fromkeys(full))[:_MOST_BOOKINGS]
    raise RefusalError("bookings.none_found", path=path)


def holds_trip(path: Path) -> bool:
    return path.suffix.lower() in (".eml", ".html", ".htm") or is_trip_file(read_list_text(path))


def is_trip_file(text: str) -> bool:
    """As against a list of places."""
    return bool(re.search(r"BEGIN:VEVENT|schema\.org[\s\S]{0,2000}?Reservation", text[:200_000])) or is_sheet(text)


def _parts_of(data: bytes) -> list[str]:
    """Those with structure, if there are any; else the first of the rest."""
    texts = []
    for part in email.message_from_bytes(data, policy=email.policy.default).walk():
        with suppress(*_UNREADABLE):
            texts += [part.get_content().replace("\r\n", "\n")] if part.get_content_maintype() == "text" else []
    return [text for text in texts if is_trip_file(text)] or texts[:1]


def _read_text(text: str, context: Context) -> list[AddBooking | FollowOutline]:
    with suppress(*_UNREADABLE):
        if "BEGIN:VCALENDAR" in text[:1000].upper():
            return list(_from_calendar(text, context))
        if text.lstrip().startswith(("{", "[")):
            return list(_from_schema(json.loads(text)))
        if re.search(r"<(?:html|script|div|table|body)\b", text, re.IGNORECASE):
            import extruct
            import html_text

            data = extruct.extract(
                text.encode(), encoding="utf-8", syntaxes=["json-ld", "microdata"], uniform=True, errors="ignore"
            )
            if found := list(_from_schema(list(data.values()))):
                return list(found)
            text = html_text.extract_text(text)
    outline = read_sheet(text, context) if is_sheet(text) else read_itinerary(text[:_LONGEST_TEXT], context)
    if outline:
        return [outline]
    return list(read_confirmation(text[:_LONGEST_TEXT], context)) if is_confirmation(text[:_LONGEST_TEXT]) else []


def _from_calendar(text: str, context: Context) -> Iterator[AddBooking]:
    from icalendar import Calendar

    for event in Calendar.from_ical(text).walk("VEVENT")[:_MOST_BOOKINGS]:
        summary, details = (str(event.get(name, ""))[:_LONGEST_TEXT] for name in ("summary", "description"))
        kind = (
            kind_of(summary)
            or kind_of(details)
            or ("train" if len(cue("arrow").split(fold_text(summary))) == 2 else "other")
        )
        start, end = (_as_moment(event.decoded(name, None)) for name in ("dtstart", "dtend"))
        told = read_confirmation(f"{summary}\n{details}", context, kind)
        values: dict[str, Any] = told[0].model_dump() if told else {}
        # A calendar's UTC times are often worked out from the local ones in its text, and not always rightly.
        if not (
            len(told) == 1
            and told[0].start
            and told[0].end
            and start
            and start.utcoffset() == timedelta()
            and kind in ("flight", "train")
        ):
            values |= {"start": start, "end": end}
        if kind in ("flight", "train"):
            values |= _ends_in(summary, values, kind)
        else:
            values |= {"name": summary[:120], "destination": str(event.get("location", ""))[:300]}
        if values.get("start"):
            yield AddBooking.model_validate(
                {**values, "kind": kind, "reference": find_reference(f"{details}\n{summary}")}
            )


def _ends_in(summary: str, told: dict[str, Any], kind: Kind) -> dict[str, str]:
    """The summary names the whole journey, where the text may list its legs."""
    arrows = list(cue("arrow").finditer(fold_text(summary)))
    if not arrows:
        return {}
    origin = re.split(r"(?i)\bfrom |: ", summary[: arrows[-1].start()])[-1].strip(" ,")
    destination = re.split(r"(?i), seat", summary[arrows[-1].end() :])[0].strip(" ,")
    is_coded = kind == "train" and origin.isupper() and told.get("origin")
    return {} if is_coded else {"origin": origin[:200], "destination": destination[:200]}


def _as_moment(value: object) -> datetime | None:
    return (
        value if isinstance(value, datetime) else datetime.combine(value, time()) if isinstance(value, date) else None
    )


def _from_schema(node: Any, depth: int = 0) -> Iterator[AddBooking]:
    if isinstance(node, dict) and (kind := _SCHEMA_KINDS.get(str(node.get("@type")).rpartition("/")[2])):
        if "Cancel" not in str(node.get("reservationStatus")):
            yield _reservation(node, kind)
    elif isinstance(node, dict | list) and depth < _DEEPEST:
        for inner in node.values() if isinstance(node, dict) else node:
            yield from _from_schema(inner, depth + 1)


def _reservation(node: dict[str, Any], kind: Kind) -> AddBooking:
    subject = node.get("reservationFor") or {}
    both = {**subject, **node}

    def first(*names: str) -> Any:
        return next((both[name] for name in names if both.get(name)), None)

    def moment(*names: str) -> datetime | None:
        at = parser.parse(written) if (written := first(*names)) else None
        return (
            at.replace(tzinfo=None) if at and kind == "stay" else at
        )  # A hotel's hours are local, whatever the offset.

    number = str(first("flightNumber", "trainNumber", "busNumber") or "")
    airline = first("airline", "provider")
    code = airline.get("iataCode", "") if isinstance(airline, dict) and number.isdigit() else ""
    geo = subject.get("geo") or {}
    return AddBooking(
        kind=kind,
        name=(f"{code}{number}" or str(subject.get("name") or ""))[:120],
        start=moment("departureTime", "checkinTime", "checkinDate", "startDate", "startTime"),
        end=moment("arrivalTime", "checkoutTime", "checkoutDate", "endDate"),
        origin=_words(first("departureAirport", "departureStation", "departureBusStop"))[:200],
        destination=_words(first("arrivalAirport", "arrivalStation", "arrivalBusStop", "address", "location"))[:300],
        reference=str(first("reservationNumber", "reservationId") or "")[:60],
        price=float(str(price).replace(",", ""))
        if re.fullmatch(r"[\d,]+(?:\.\d+)?", str(price := first("totalPrice", "price")))
        else None,
        currency=first("priceCurrency"),
        latitude=geo.get("latitude"),
        longitude=geo.get("longitude"),
    )


def _words(place: Any) -> str:
    if not isinstance(place, dict):
        return str(place or "")
    return " ".join(
        str(place[name]) for name in ("name", "iataCode", "streetAddress", "addressLocality") if place.get(name)
    )
