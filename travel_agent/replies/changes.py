"""What a write changes, in plain text with no tense, for a proposal as for a reply."""

from collections.abc import Sequence
from datetime import datetime

from travel_agent.commands.vocabulary.base import Command
from travel_agent.commands.vocabulary.plan_edits import TradeDays
from travel_agent.common.days import format_day
from travel_agent.common.texts import Lang, say
from travel_agent.memory.changes import describe_change
from travel_agent.memory.profile import Change, Profile
from travel_agent.memory.summary import summary_lines
from travel_agent.trips.changes import describe_changes
from travel_agent.trips.free_time import overlap
from travel_agent.trips.reminders import Reminder, describe_reminder
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import describe_dates, trip_title


def plan_lines(lang: Lang, before: Trip | None, after: Trip | None) -> list[str]:
    if before and after and before.id == after.id:
        return [] if before is after else describe_changes(lang, before, after)
    trips = (("−", before), ("+", after))
    return [f"{sign} {trip_title(lang, trip)} · {describe_dates(lang, trip)}" for sign, trip in trips if trip]


def held_back_lines(lang: Lang, commands: Sequence[Command], before: Trip, after: Trip) -> list[str]:
    """The stops that an edit should have moved and could not."""
    traded = {day for one in commands if isinstance(one, TradeDays) for day in (one.date, one.other_date)}
    was_on = {(day.date, stop.place.id) for day, stop in before.stops()}
    freed = [free for free in after.request.free if free not in before.request.free]
    lines = []
    for index, day in enumerate(after.days):
        for stop in day.stops:
            name = stop.place.name(lang)
            if stop.locked and any(free.covers(index) and overlap(free.span, (stop.start, stop.end)) for free in freed):
                lines.append(say(lang, "trips.stays_locked", place=name))
            elif len(traded) == 2 and day.date in traded and (day.date, stop.place.id) in was_on:
                lines.append(say(lang, "trips.stays_on_day", place=name, day=format_day(lang, day.date)))
    return lines


def memory_line(lang: Lang, changes: Sequence[Change]) -> str:
    added = Profile(entries=tuple(change.after for change in changes if change.after and not change.before))
    lines = [*summary_lines(added, lang), *(describe_change(lang, change) for change in changes if change.before)]
    return say(lang, "agent.list_separator").join(lines)


def reminder_lines(lang: Lang, before: Sequence[Reminder], after: Sequence[Reminder], now: datetime) -> list[str]:
    changed = [("−", one) for one in before if one not in after] + [("+", one) for one in after if one not in before]
    return [
        f"{sign} {say(lang, 'agent.reminder_due', text=describe_reminder(lang, one, now))}" for sign, one in changed
    ]
