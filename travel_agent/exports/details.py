"""What every format says of a trip, as plain text."""

from travel_agent.common.texts import Lang, say
from travel_agent.language.notes import meaning_of
from travel_agent.memory.profile import USER, Profile
from travel_agent.places.place import City, Place
from travel_agent.trips import wording
from travel_agent.trips.booking_wording import bookings_on, describe_booking
from travel_agent.trips.trip import Day, Stop, Trip

_CHINESE_SIGNS = ("CN", "HK", "MO", "TW")


def closing_notes(lang: Lang, trip: Trip) -> list[str]:
    return [wording.describe_total(lang, trip), *wording.describe_left_out(lang, trip), *wording.trip_notes(lang, trip)]


def booking_lines(lang: Lang, trip: Trip, day: Day) -> list[str]:
    return [describe_booking(lang, one) for one in bookings_on(trip, day)]


def stop_details(lang: Lang, stop: Stop, trip: Trip) -> list[str]:
    place, held = stop.place, trip.request.reservations
    unparsed = (place.hours_text if stop.check_hours else None, place.price_text if place.price is None else None)
    tickets = (describe_booking(lang, one) for one in held if one.destination and one.destination.place_id == place.id)
    return list(filter(None, (*tickets, place.why(lang), place.note, *unparsed, place.address)))


def local_name(place: Place, city: City) -> str:
    """As a driver there would read it."""
    return place.name_local or place.name("zh" if city.country in _CHINESE_SIGNS else "en")


def shown_allergies(lang: Lang, profile: Profile, trip: Trip) -> list[str]:
    """The party's, each with whose it is. `profile` has what is private marked."""
    entries = {entry.value: entry for entry in profile.entries if entry.key == "notes"}
    own = (note for note, entry in entries.items() if entry.owner == USER)
    lines = []
    for note in dict.fromkeys((*trip.request.limits.notes, *own)):
        entry = entries.get(note)
        # One that the profile no longer has may have been private, or is no longer true.
        if entry and not entry.private and meaning_of(note).is_allergy:
            lines.append(note if entry.owner == USER else say(lang, "agent.labelled", label=entry.owner, value=note))
    return lines
