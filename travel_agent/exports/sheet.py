"""A trip as CSV, a row to a stop or a booking."""

import csv
import io

from travel_agent.common.money import plain_number
from travel_agent.common.texts import Lang, join_sentences, say
from travel_agent.exports.details import local_name
from travel_agent.places.hours import format_minutes
from travel_agent.trips.booking_wording import booking_name, bookings_on, describe_booking
from travel_agent.trips.tickets import currency_of, party_price
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import credits

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def to_sheet(lang: Lang, trip: Trip) -> bytes:
    """With a byte order mark, without which Excel misreads Chinese."""
    rows: list[list[object]] = [list(say(lang, "exports.columns").split(","))]
    credit = join_sentences(lang, credits(lang, trip))
    for day in trip.days:
        city = day.city.name(lang)
        for one in bookings_on(trip, day):
            times = [moment and f"{moment:%H:%M}" for moment in (one.start, one.end)]
            price, kind = one.price and plain_number(one.price), say(lang, f"bookings.{one.kind}")
            rows.append(
                [
                    one.day,
                    city,
                    *times,
                    booking_name(lang, one),
                    "",
                    kind,
                    price,
                    one.currency,
                    describe_booking(lang, one),
                ]
            )
        for stop in day.stops:
            place, cost = stop.place, party_price(stop.place, day, trip.request)
            rows.append(
                [
                    day.date, city, format_minutes(stop.start), format_minutes(stop.end), place.name(lang),
                    local_name(place, day.city), say(lang, "exports.sight"), cost and plain_number(cost),
                    currency_of(place, day), stop.note, place.address, place.latitude, place.longitude, credit,
                ]
            )  # fmt: skip
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] + [""] * (len(rows[0]) - len(row)) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _as_text(cell: object) -> object:
    """A spreadsheet would run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
