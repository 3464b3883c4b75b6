"""A request about reminders as commands."""

from collections.abc import Sequence
from datetime import date, datetime

from dateutil.relativedelta import relativedelta

from travel_agent.commands.vocabulary.base import Command
from travel_agent.commands.vocabulary.queries import ListReminders
from travel_agent.commands.vocabulary.steering import Ask, Focus
from travel_agent.commands.vocabulary.writes import CancelReminders, SetReminder
from travel_agent.common.folding import fold_name
from travel_agent.common.texts import say
from travel_agent.places.place import Place
from travel_agent.readers.context import Context
from travel_agent.readers.rules.findings import Findings, ReminderWords
from travel_agent.trips.reminders import Reminder


def reminder_commands(words: ReminderWords, findings: Findings, context: Context) -> list[Command]:
    if words.action == "list" or context.now is None:
        return [ListReminders()]
    if words.action == "cancel":
        if chosen := _chosen(context.reminders, words, context.last_reminder):
            return [CancelReminders(ids=tuple(reminder.id for reminder in chosen))]
        return [ListReminders(), *([Ask(kind="reminder")] if context.reminders else [])]
    if words.action == "move" and words.at:
        return _move(words, words.at, context, context.now)
    place = findings.places[0] if findings.places else None
    first_day = context.plan_days[0] if context.trip else context.stated_day
    if words.at is None or ((words.days_ahead or words.months_ahead) and first_day is None):
        return [Ask(kind="time")]
    at, text = words.at, words.text or say(findings.lang, "agent.a_reminder")
    if (words.days_ahead or words.months_ahead) and first_day:
        lead = relativedelta(days=words.days_ahead or 0, months=words.months_ahead)
        at = datetime.combine((_visit_day(place, context) or first_day) - lead, at.timetz())
    elif words.weekday_only and context.has_plan and not words.repeat:
        # That day of the trip. Booking and packing come before it, so those keep the coming one.
        days = (day for day in context.plan_days if day.weekday() == at.weekday() and day >= at.date())
        at = datetime.combine(next(days, at.date()), at.timetz())
    names = [fold_name(name) for name in (place.name_zh, place.name_en, *place.aliases) if name] if place else []
    reminder = SetReminder.model_construct(  # Its handler words the refusal of a text that is too long.
        text=f"{text} · {place.name(findings.lang)}"
        if place and not any(n in fold_name(text) for n in names)
        else text,
        at=at,
        repeat=words.repeat,
        until=words.until or (first_day if words.until_trip else None),
        place=place.id if place and words.needs_opening else None,
        checks_weather=words.checks_weather,
        until_trip=words.until_trip,
        zone=words.zone,
    )
    return [Focus(places=(place,), referent=place), reminder] if place else [reminder]


def _visit_day(place: Place | None, context: Context) -> date | None:
    stops = context.trip.stops() if place and context.trip else []
    return next((day.date for day, stop in stops if place and stop.place.id == place.id), None)


def _move(words: ReminderWords, at: datetime, context: Context, now: datetime) -> list[Command]:
    """ "Make that 9": the last reminder again, at the nearer of 9:00 and 21:00 on its own day."""
    last = next((one for one in context.reminders if one.id == context.last_reminder), None)
    if last is None:
        return [ListReminders()]
    was = last.time_for(now)
    at = datetime.combine((was if words.keeps_day else at).date(), at.timetz())
    if words.may_be_either:
        at = at.replace(hour=min((at.hour % 12, at.hour % 12 + 12), key=lambda hour: abs(hour - was.hour)))
    moved = SetReminder.model_construct(at=at, **last.model_dump(include={"text", "repeat", "until", "checks_weather"}))
    return [CancelReminders(ids=(last.id,)), moved] if at != last.at else [ListReminders()]


def _chosen(pending: Sequence[Reminder], words: ReminderWords, last: str | None) -> Sequence[Reminder]:
    if words.every:
        return pending
    if words.index is not None:
        return pending[words.index :][:1] if words.index < len(pending) else []
    if wanted := [
        fold_name(word) for word in words.text.split() if len(fold_name(word)) > (3 if word.isascii() else 0)
    ]:
        pieces = [
            piece
            for word in wanted
            for piece in ([word[:5]] if word.isascii() else [word[i : i + 2] for i in range(len(word) - 1)])
        ]
        scores = [sum(piece in fold_name(reminder.text) for piece in pieces) for reminder in pending]
        best = [reminder for reminder, score in zip(pending, scores, strict=True) if score == max(scores) > 0]
        return best if len(best) == 1 else []
    return [reminder for reminder in pending if reminder.id == last] or (pending if len(pending) == 1 else [])
