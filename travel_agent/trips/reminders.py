"""Reminders. A one-off keeps its instant; a repeating one keeps its time on the user's clock, wherever that is."""

import datetime as dt
import secrets
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import AwareDatetime

from travel_agent.common.days import format_day
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang, RefusalError, say
from travel_agent.memory.documents import Documents
from travel_agent.places.hours import next_open_day, open_spans, visiting_spans
from travel_agent.places.place import City, Place
from travel_agent.trips.frames import local_time, minutes_of

Repeat = Literal["daily", "weekly"]
MAX_TEXT_CHARS, MAX_REMINDERS, MAX_YEARS_AHEAD = 1000, 1000, 50
_KIND, _LAPSED = "reminder", "lapsed_reminder"
_PERIODS = {"daily": dt.timedelta(days=1), "weekly": dt.timedelta(weeks=1)}
_CLOCK_SLACK = dt.timedelta(hours=15)  # Flying west sets the clock back, and must not ring twice.
_ON_TIME = dt.timedelta(minutes=5)


class Reminder(Record):
    id: str
    text: str
    at: AwareDatetime  # The next time.
    repeat: Repeat | None = None
    until: dt.date | None = None  # The last day on which it may repeat.
    trip_id: str | None = None
    place_id: str | None = None
    checks_weather: bool = False
    outing: tuple[City, dt.date | None] | None = None  # Whose forecast to check when there is no trip.

    zone: City | None = None  # A repeat then keeps its time on that city's clock.
    since: AwareDatetime | None = None  # A repeat's first time, once that has passed.

    def clock(self, now: dt.datetime) -> dt.datetime:
        return local_time(now, self.zone) if self.zone else now

    def time_for(self, now: dt.datetime) -> dt.datetime:
        """`at`, on the clock that reads `now`."""
        return (self.at.replace(tzinfo=self.clock(now).tzinfo) if self.repeat else self.at).astimezone(now.tzinfo)


class Due(NamedTuple):
    reminder: Reminder  # Its `at` is the time that fell due.
    missed: bool


def make_reminder(
    text: str, at: dt.datetime, *, now: dt.datetime, pending: Sequence[Reminder] = (), **details: Any
) -> Reminder:
    """Asking twice for the same thing gives the pending one. An `at` with no zone is on the user's clock."""
    text, repeat, until = " ".join(text.split()), details.get("repeat"), details.pop("until", None)
    if not 0 < len(text) <= MAX_TEXT_CHARS:
        raise RefusalError("reminders.bad_text", most=MAX_TEXT_CHARS)
    now = local_time(now, details["zone"]) if details.get("zone") else now
    if abs(at.year - now.year) > MAX_YEARS_AHEAD:
        raise RefusalError("reminders.too_far", years=MAX_YEARS_AHEAD)
    at = at.astimezone(now.tzinfo) if at.tzinfo else at.replace(tzinfo=now.tzinfo)
    if repeat and at <= now:
        at = _latest_time(at, repeat, now) + _PERIODS[repeat]
    if at.timestamp() <= now.timestamp():
        raise RefusalError("reminders.passed", time=f"{at:%Y-%m-%d %H:%M}")
    if repeat and until and until < at.date():
        raise RefusalError("reminders.ends_too_soon", day=until.isoformat())
    reminder = Reminder(id=secrets.token_hex(4), text=text, at=at, until=until if repeat else None, **details)
    if twin := next((other for other in pending if other.replace(id=reminder.id) == reminder), None):
        return twin
    if len(pending) >= MAX_REMINDERS:
        raise RefusalError("reminders.too_many", most=MAX_REMINDERS)
    return reminder


class ReminderBook:
    """Every `now` carries the user's time zone or offset."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def put(self, reminder: Reminder) -> None:
        self._documents.put(_KIND, reminder.id, reminder.model_dump(mode="json"))

    def pending(self) -> list[Reminder]:
        return sorted(self._documents.records(_KIND, Reminder), key=lambda reminder: reminder.at)

    def cancel(self, reminder_id: str) -> Reminder:
        with self._documents.transaction():
            document = self._documents.record(_KIND, reminder_id, Reminder)
            if document is None:
                raise RefusalError("reminders.unknown", id=reminder_id)
            self._documents.delete(_KIND, reminder_id)
        return document

    def take_due(self, now: dt.datetime) -> list[Due]:
        """Each time is handed out once, to one process. Repeats slept through count as one."""
        if not any(_is_due(one, now) or _put_right(one, now) != one for one in self._watched(now)):
            return []  # Polling takes no write lock.
        due = []
        with self._documents.transaction():
            for reminder in self._watched(now):
                if _is_due(reminder, now):
                    due.append(self._fire(reminder, reminder.clock(now)))
                elif (right := _put_right(reminder, now)) != reminder:
                    self._documents.delete(_LAPSED, reminder.id)
                    self.put(right)
        return due

    def _watched(self, now: dt.datetime) -> list[Reminder]:
        """With the repeats that ran out while the clock was ahead."""
        lapsed = self._documents.records(_LAPSED, Reminder)
        return [*self.pending(), *(one for one in lapsed if one.until and now.date() < one.until)]

    def _fire(self, reminder: Reminder, now: dt.datetime) -> Due:
        at, following = reminder.time_for(now), None
        if reminder.repeat:
            last = dt.datetime.combine(reminder.until or dt.date.max, dt.time.max, now.tzinfo)
            at = _latest_time(at, reminder.repeat, max(at, min(now, last)))
            following = at + _PERIODS[reminder.repeat]
            following = following if following <= last else None
        since = reminder.since or reminder.at
        if following:
            self.put(reminder.replace(at=following, since=since))
        else:
            self._documents.delete(_KIND, reminder.id)
        if reminder.repeat and not following and at != reminder.time_for(now):
            ahead = reminder.replace(at=at + _PERIODS[reminder.repeat], since=since)
            self._documents.put(_LAPSED, reminder.id, ahead.model_dump(mode="json"))
        return Due(reminder.replace(at=at), missed=now.astimezone(dt.UTC) - at > _ON_TIME)


def local_now() -> dt.datetime:
    """In the system's present zone, with its summer time rules where they can be had."""
    import tzlocal

    try:
        return dt.datetime.now(tzlocal.reload_localzone())
    except (LookupError, ValueError, OSError):
        return dt.datetime.now().astimezone()


def next_opening(place: Place, city: City, at: dt.datetime) -> dt.datetime:
    """`at` itself when the place is open then, or its hours are unknown. The result is in the zone of `at`."""
    local = local_time(at, city)
    spans = open_spans(place, city, local.date())
    if spans is None or any(first <= minutes_of(local.time()) < last for first, last in spans):
        return at
    day: dt.date | None = local.date()
    opens = [first for first, _ in spans if first > minutes_of(local.time())]
    if not opens and (day := next_open_day(place, city, local.date())):
        opens = [first for first, _ in visiting_spans(place, city, day) or ()]
    if day is None:
        return at
    return dt.datetime.combine(day, dt.time(*divmod(opens[0], 60)), local.tzinfo).astimezone(at.tzinfo)


def describe_reminder(lang: Lang, reminder: Reminder, now: dt.datetime) -> str:
    """Plain text, not Markdown."""
    return say(lang, "reminders.reminder", when=describe_time(lang, reminder, now), text=reminder.text)


def describe_time(lang: Lang, reminder: Reminder, now: dt.datetime) -> str:
    at = reminder.time_for(now)
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((at.date() - now.date()).days)
    day = say(lang, f"reminders.{near}") if near else format_day(lang, at.date())
    if not near and at.year != now.year:
        day = say(lang, "reminders.in_year", day=day, year=at.year)
    when = say(lang, f"reminders.{reminder.repeat or 'once'}", day=day, time=f"{at:%H:%M}")
    if reminder.zone and (there := reminder.clock(at)).utcoffset() != at.utcoffset():
        time = f"{there:%H:%M}" if there.date() == at.date() else f"{format_day(lang, there.date())} {there:%H:%M}"
        when = say(lang, "reminders.in_zone", when=when, time=time, city=reminder.zone.name(lang))
    return say(lang, "reminders.until", when=when, day=format_day(lang, reminder.until)) if reminder.until else when


def _is_due(reminder: Reminder, now: dt.datetime) -> bool:
    # Two times in one zone compare by the wall clock, which shows an hour twice each autumn.
    return reminder.time_for(now).timestamp() <= now.timestamp()


def _put_right(reminder: Reminder, now: dt.datetime) -> Reminder:
    """A repeat follows the user to another zone, and comes back from where a wrong clock sent it."""
    if reminder.repeat is None:
        return reminder
    now, period = reminder.clock(now), _PERIODS[reminder.repeat]
    at = reminder.time_for(now)
    if reminder.since and at - max(now, reminder.since) > period + _CLOCK_SLACK:
        at = _latest_time(at, reminder.repeat, max(now, reminder.since.astimezone(now.tzinfo) - period)) + period
    return (
        reminder
        if (at.timestamp(), at.utcoffset()) == (reminder.at.timestamp(), reminder.at.utcoffset())
        else reminder.replace(at=at)
    )


def _latest_time(first: dt.datetime, repeat: Repeat, now: dt.datetime) -> dt.datetime:
    """Both are in one zone, so this is arithmetic on the wall clock."""
    return first + (now - first) // _PERIODS[repeat] * _PERIODS[repeat]
