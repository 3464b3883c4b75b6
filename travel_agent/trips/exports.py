"""A trip as a calendar or as Markdown. The PDF needs Qt, and is made in `ui/trip/pdf.py`."""

import datetime as dt
import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import quote
from zoneinfo import ZoneInfo

from travel_agent.common.texts import Lang, say
from travel_agent.places.links import map_url
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips import wording
from travel_agent.trips.frames import travel_blocks
from travel_agent.trips.reminders import Reminder
from travel_agent.trips.routes import leg_url
from travel_agent.trips.trip import Block, Day, Stop, Trip
from travel_agent.trips.wording import SEPARATOR, escape_markdown
from travel_agent.weather.wording import describe_conditions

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
    for event in events:
        event.add("dtstamp", now.astimezone(dt.UTC))
        calendar.add_component(event)
    if trip:
        year = dt.timedelta(days=366)
        calendar.add_missing_timezones(first_date=trip.days[0].date - year, last_date=trip.days[-1].date + year)
        calendar.subcomponents.sort(key=lambda component: component.name != "VTIMEZONE")
    return bytes(calendar.to_ical())


def to_markdown(lang: Lang, trip: Trip, unit: TemperatureUnit = "C") -> str:
    parts = [f"# {escape_markdown(wording.trip_title(lang, trip))}", wording.describe_dates(lang, trip)]
    for day in trip.days:
        parts.append(f"## {escape_markdown(wording.day_heading(lang, trip, day))}")
        weather = [describe_conditions(lang, day.forecast, unit)] if day.forecast else []
        parts.append(SEPARATOR.join([*weather, wording.describe_total(lang, trip, day)]))
        lines = []
        for entry in day.timeline():
            if isinstance(entry, Stop):
                lines += _stop_lines(lang, trip, day, entry)
            elif isinstance(entry, Block):
                lines.append(
                    f"- {wording.format_times(entry)} {escape_markdown(wording.describe_block(lang, day, entry))}"
                )
        parts += ["\n".join(lines), *map(escape_markdown, wording.day_notes(lang, day, trip.request))]
    parts += [
        f"## {say(lang, 'trips.notes')}",
        "\n".join(f"- {escape_markdown(note)}" for note in closing_notes(lang, trip)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def closing_notes(lang: Lang, trip: Trip) -> list[str]:
    return [
        wording.describe_total(lang, trip),
        *wording.describe_left_out(lang, trip),
        *wording.trip_notes(lang, trip),
    ]


def stop_details(lang: Lang, stop: Stop) -> list[str]:
    place = stop.place
    unparsed = (place.hours_text if stop.check_hours else None, place.price_text if place.price is None else None)
    return list(filter(None, (place.why(lang), *unparsed, place.address)))


def _stop_lines(lang: Lang, trip: Trip, day: Day, stop: Stop) -> list[str]:
    name = _link(stop.place.name(lang), map_url(stop.place, day.city))
    notes = map(escape_markdown, wording.stop_notes(lang, trip, day, stop))
    lines = [SEPARATOR.join([f"- {wording.format_times(stop)} **{name}**", *notes])]
    if stop.travel:
        lines.append(f"  - {_link(wording.describe_travel(lang, stop.travel), leg_url(day, stop))}")
    return lines + [f"  - {escape_markdown(detail)}" for detail in stop_details(lang, stop)]


def _link(text: str, url: str) -> str:
    return f"[{escape_markdown(text)}]({quote(url, safe=':/?&=%,+')})"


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
        event.add("description", "\n".join([notes, *stop_details(lang, stop), *travel, leg_url(day, stop)]))
        event.add("location", f"{place.address or place.name(lang)}, {day.city.name(lang)}")
        if place.latitude is not None and place.longitude is not None:
            event.add("geo", (place.latitude, place.longitude))
        events.append(event)
    return events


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


def _event(uid: str, summary: str, start: dt.datetime, end: dt.datetime) -> "Event":
    from icalendar import Event

    event = Event()
    event.add("uid", f"{uid}@{_UID_DOMAIN}")
    event.add("summary", " ".join(summary.split()))
    event.add("dtstart", start)
    event.add("dtend", end)
    return event
