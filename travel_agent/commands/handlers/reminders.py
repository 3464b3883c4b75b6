"""Tools that set, list and cancel reminders."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from travel_agent.commands.lookups import Arguments, Day, Tool, city_of, resolve_place
from travel_agent.common.texts import RefusalError
from travel_agent.task.turn import Turn, Wording
from travel_agent.trips.reminders import describe_reminder, next_opening
from travel_agent.trips.wording import escape_markdown


class ReminderArguments(Arguments):
    text: str = Field(min_length=1, max_length=500)
    at: datetime
    repeat: Literal["daily", "weekly"] | None = None
    until: Day = None
    place: str | None = None  # One to phone or visit: the reminder waits until it is open.
    checks_weather: bool = False


class CancelArguments(Arguments):
    ids: list[str] = Field(default_factory=list)


async def set_reminder(turn: Turn, arguments: ReminderArguments) -> str:
    if turn.traveller.temporary:
        raise RefusalError("agent.temporary_reminder")
    asked_for = arguments.at if arguments.at.tzinfo else arguments.at.replace(tzinfo=turn.now.tzinfo)
    place = resolve_place(turn, arguments.place) if arguments.place else None
    at = next_opening(place, city_of(turn, place), asked_for) if place and not arguments.repeat else asked_for
    reminder = turn.traveller.reminders.add(
        arguments.text,
        at,
        now=turn.now,
        repeat=arguments.repeat,
        until=arguments.until,
        trip_id=turn.state.trip_id,
        place_id=place.id if place else None,
        checks_weather=arguments.checks_weather,
        outing=(turn.state.city, turn.state.day) if arguments.checks_weather and turn.state.city else None,
    )
    turn.state.last_reminder, turn.state.topic = reminder.id, "reminder"
    turn.state.last_edit, turn.state.last_changed = None, "reminder"
    text = turn.say("reminder_set", reminder=escape_markdown(describe_reminder(turn.lang, reminder, turn.now)))
    moved = (
        [turn.say("reminder_moved", place=escape_markdown(place.name(turn.lang)))] if place and at != asked_for else []
    )
    turn.wordings[f"reminder {reminder.id}"] = Wording(facts=[text, *moved, turn.say("must_be_running")])
    return text


async def cancel_reminders(turn: Turn, arguments: CancelArguments) -> str:
    cancelled = [turn.traveller.reminders.cancel(reminder_id) for reminder_id in arguments.ids]
    lines = [turn.say("reminder_cancelled", text=escape_markdown(reminder.text)) for reminder in cancelled]
    turn.state.last_edit, turn.state.last_changed = None, "other"
    turn.wordings["cancel_reminders"] = Wording(facts=lines)
    return " ".join(lines)


async def list_reminders(turn: Turn, _: Arguments) -> str:
    pending = turn.traveller.reminders.pending()
    lines = [
        f"{number}. {escape_markdown(describe_reminder(turn.lang, one, turn.now))}"
        for number, one in enumerate(pending, 1)
    ]
    text = "\n".join(lines) or turn.say("no_reminders")
    turn.wordings["list_reminders"] = Wording(facts=[text])
    turn.state.topic = "reminder"
    return text


TOOLS = [
    Tool("set_reminder", ReminderArguments, set_reminder, "Remind the user at an ISO time, if they ask."),
    Tool("cancel_reminders", CancelArguments, cancel_reminders),
    Tool("list_reminders", Arguments, list_reminders),
]
