"""Setting, cancelling and listing reminders."""

from travel_agent.commands.holdings import Holdings, Occasion
from travel_agent.commands.vocabulary.queries import ListReminders
from travel_agent.commands.vocabulary.writes import CancelReminders, SetReminder
from travel_agent.common.texts import RefusalError
from travel_agent.places.cities import city_named
from travel_agent.readers.entities.names import find_place
from travel_agent.replies.draft import Wording
from travel_agent.task.turn import Turn
from travel_agent.trips.reminders import describe_reminder, make_reminder, next_opening
from travel_agent.trips.wording import escape_markdown


def set_reminder(command: SetReminder, held: Holdings, occasion: Occasion) -> Holdings:
    if occasion.traveller.temporary:
        raise RefusalError("agent.temporary_reminder")
    at, place = command.at if command.at.tzinfo else command.at.replace(tzinfo=occasion.now.tzinfo), None
    if command.place:
        city = occasion.outing[0] if occasion.outing else None
        place = next((known for known in occasion.known if known.id == command.place), None)
        place = place or find_place(command.place, city, occasion.known)
        if place and not command.repeat:
            at = next_opening(place, city if city and city.key == place.city else city_named(place.city), at)
    reminder = make_reminder(
        command.text,
        at,
        now=occasion.now,
        pending=held.reminders,
        repeat=command.repeat,
        zone=command.zone,
        until=command.until,
        trip_id=held.trip_id,
        place_id=place and place.id,
        checks_weather=command.checks_weather,
        outing=occasion.outing if command.checks_weather else None,
    )
    waits_for = (place,) if place and at.timestamp() != command.at.replace(tzinfo=at.tzinfo).timestamp() else ()
    others = (one for one in held.reminders if one.id != reminder.id)
    reminders = held.reminders if reminder in held.reminders else (*others, reminder)
    return held.replace(reminders=reminders, named_places=(*held.named_places, *waits_for))


def cancel_reminders(command: CancelReminders, held: Holdings, _: Occasion) -> Holdings:
    for unknown in set(command.ids) - {one.id for one in held.reminders}:
        raise RefusalError("reminders.unknown", id=unknown)
    return held.replace(reminders=tuple(one for one in held.reminders if one.id not in command.ids))


async def list_reminders(turn: Turn, _: ListReminders) -> str:
    pending = turn.traveller.reminders.pending()
    described = [describe_reminder(turn.lang, one, turn.now) for one in pending]
    lines = [f"{number}. {escape_markdown(text)}" for number, text in enumerate(described, 1)]
    turn.reply.wordings["list_reminders"] = Wording(facts=["\n".join(lines) or turn.say("no_reminders")])
    turn.state.topic = "reminder"
    return "\n".join(f"{one.id}: {text}" for one, text in zip(pending, described, strict=True)) or "None."
