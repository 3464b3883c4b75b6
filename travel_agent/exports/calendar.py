"""A trip and reminders as a calendar."""

import datetime as dt
import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from travel_agent.common.texts import Lang, say
from travel_agent.exports.details import stop_details
from travel_agent.trips import wording
from travel_agent.trips.booking_wording import booking_name, describe_booking
from travel_agent.trips.frames import travel_blocks
from travel_agent.trips.records import Reservation
from travel_agent.trips.reminders import Reminder
from travel_agent.trips.routes import leg_url
from travel_agent.trips.trip import Block, Day, Stop, Trip
from travel_agent.trips.wording import SEPARATOR

if TYPE_CHECKING:
    from icalendar import Event

_UID_DOMAIN = "travel-agent.invalid"
_REMINDER_MINUTES = 5


def to_calendar(lang: Lang, trip: Trip | None, reminders: Iterable[Reminder], *, now: dt.datetime) -> bytes:
    """With the reminders that belong to no other trip. Importing a later export updates the events in place."""
    from icalendar import Calendar

    calendar = Calendar()
    calendar.add("prodid", "-//Travel Agent//Trips//EN")
    calendar.add("version", "2.0")
    events = [_reminder_event(item) for item in reminders if trip is None or item.trip_id in (None, trip.id)]
    if trip:
        calendar.add("x-wr-calname", wording.trip_title(lang, trip))
        events += [event for day in trip.days for event in _day_events(lang, trip, day)]
        events += [_booking_event(lang, trip, one) for one in trip.request.reservations if not _is_a_stop(trip, one)]
    for event in events:
        event.add("dtstamp", now.astimezone(dt.UTC))
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _day_events(lang: Lang, trip: Trip, day: Day) -> list["Event"]:
    # With the zone unknown the times float: they read the same on any clock, which is right once one is there.
    midnight = dt.datetime.combine(day.date, dt.time(), ZoneInfo(day.city.timezone) if day.city.timezone else None)

    def event_for(entry: Stop | Block, key: str, summary: str) -> "Event":
        uid = f"{trip.id}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
        start, end = (midnight + dt.timedelta(minutes=minutes) for minutes in (entry.start, entry.end))
        event = _event(uid, summary, start, end)
        event.add("sequence", trip.revision)
        return event

    events = [
        event_for(block, f"{block.kind} {day.date}", wording.describe_block(lang, day, block))
        for block in travel_blocks(day)
    ]
    for stop in day.stops:
        place = stop.place
        # A place's first visit keeps its event when it moves to another day.
        earlier = sum(other.place.id == place.id and on.date < day.date for on, other in trip.stops())
        event = event_for(stop, f"{place.id} {earlier}" if earlier else place.id, place.name(lang))
        travel = [wording.describe_travel(lang, stop.travel)] if stop.travel else []
        notes = SEPARATOR.join(wording.stop_notes(lang, trip, day, stop))
        hours = say(lang, "exports.local_time", times=wording.format_times(stop), city=day.city.name(lang))
        details = [
            hours,
            notes,
            *stop_details(lang, stop, trip),
            *travel,
            leg_url(day, stop),
            *wording.credits(lang, trip),
        ]
        event.add("description", "\n".join(details))
        event.add("location", f"{place.address or place.name(lang)}, {day.city.name(lang)}")
        if place.latitude is not None and place.longitude is not None:
            event.add("geo", (place.latitude, place.longitude))
        events.append(event)
    return events


def _is_a_stop(trip: Trip, one: Reservation) -> bool:
    return any(one.destination and one.destination.place_id == stop.place.id for _, stop in trip.stops())


def _booking_event(lang: Lang, trip: Trip, one: Reservation) -> "Event":
    start: dt.date = one.day
    end: dt.date = max(one.last_day, one.day + dt.timedelta(days=1))
    if one.kind != "stay" and (moment := one.start or one.end):
        is_whole = one.end and (one.end.tzinfo is None) == (moment.tzinfo is None) and one.end > moment
        start, end = moment, one.end if one.end and is_whole else moment + dt.timedelta(hours=1)
    event = _event(f"{trip.id}-booking-{one.id}", booking_name(lang, one), start, end)
    event.add("sequence", trip.revision)
    event.add("description", describe_booking(lang, one))
    if place := one.origin or one.destination:
        event.add("location", place.name(lang))
    return event


def _reminder_event(reminder: Reminder) -> "Event":
    from icalendar import Alarm

    # A floating time follows the user's clock from zone to zone, as a repeating reminder does.
    start = reminder.at.replace(tzinfo=None) if reminder.repeat else reminder.at.astimezone(dt.UTC)
    event = _event(f"reminder-{reminder.id}", reminder.text, start, start + dt.timedelta(minutes=_REMINDER_MINUTES))
    event.add("transp", "TRANSPARENT")
    if reminder.repeat:
        until = {"until": dt.datetime.combine(reminder.until, dt.time(23, 59, 59))} if reminder.until else {}
        event.add("rrule", {"freq": reminder.repeat.upper(), **until})
    alarm = Alarm()
    alarm.add("action", "DISPLAY")
    alarm.add("description", reminder.text)
    alarm.add("trigger", dt.timedelta())
    event.add_component(alarm)
    return event


def _event(uid: str, summary: str, start: dt.date, end: dt.date) -> "Event":
    from icalendar import Event

    event = Event()
    event.add("uid", f"{uid}@{_UID_DOMAIN}")
    event.add("summary", " ".join(summary.split()))
    for name, moment in (("dtstart", start), ("dtend", end)):
        # Outlook reads a zone's yearly rule and not its list of dates, and would shift what lies past a clock change.
        event.add(name, moment.astimezone(dt.UTC) if isinstance(moment, dt.datetime) and moment.tzinfo else moment)
    return event
