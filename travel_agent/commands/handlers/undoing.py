"""Undo and redo: what the holdings are once a journal entry is turned over."""

from datetime import date

from travel_agent.commands.handlers.plan_edits import edit_plan
from travel_agent.commands.holdings import Holdings, Occasion, fingerprint
from travel_agent.commands.journal import Entry, Journal
from travel_agent.commands.vocabulary.plan_edits import AddStop
from travel_agent.commands.vocabulary.writes import Redo, Undo
from travel_agent.common.texts import RefusalError
from travel_agent.memory.profile import Profile
from travel_agent.trips.trip import Stop, Trip


def undo(command: Undo, held: Holdings, occasion: Occasion) -> Holdings:
    entries = [entry for entry in _in_reach(held, occasion) if not entry.undone]
    if command.entry and all(entry.id != command.entry for entry in entries):
        raise RefusalError("commands.already_undone")
    for index, entry in enumerate(entries):
        if command.entry not in (None, entry.id):
            continue
        _check_order(entry, entries[:index] if command.entry else [])
        if turned := _turned_over(entry, held, occasion):
            is_meant = command.place is None or _visits(turned, command.place) != _visits(held, command.place)
            return turned if is_meant else edit_plan(AddStop(place=command.place or ""), held, occasion)
    if command.place:
        return edit_plan(AddStop(place=command.place), held, occasion)
    raise RefusalError("commands.already_undone" if command.entry else "agent.nothing_to_undo")


def redo(command: Redo, held: Holdings, occasion: Occasion) -> Holdings:
    entries = [entry for entry in _in_reach(held, occasion) if entry.undone]
    for index, entry in enumerate(entries):
        if command.entry in (None, entry.id):
            _check_order(entry, entries[:index] if command.entry else [])
            if turned := _turned_over(entry, held, occasion):
                return turned
    raise RefusalError("commands.nothing_to_redo")


def _check_order(entry: Entry, later: list[Entry]) -> None:
    """The party and the trip in view are whole values, so their changes come off in order."""
    if any((entry.party and one.party) or (one.view is not False and entry.trip_id) for one in later):
        raise RefusalError("commands.later_changes")


def _visits(held: Holdings, place_id: str) -> list[tuple[date, Stop]]:
    return [(day.date, stop) for day, stop in (held.trip.stops() if held.trip else ()) if stop.place.id == place_id]


def _in_reach(held: Holdings, occasion: Occasion) -> list[Entry]:
    return Journal(occasion.traveller.documents).in_reach(occasion.conversation, held.trip_id)


def _turned_over(entry: Entry, held: Holdings, occasion: Occasion) -> Holdings | None:
    """None when all of it has been overtaken, as by a reminder that has fired or a preference deleted by hand."""
    if occasion.conversation is None and not entry.is_of_trip_alone:
        raise RefusalError("agent.nothing_to_undo" if entry.view is not False else "commands.undo_in_chat")
    gone, pending = {one.id for one in entry.added}, {one.id for one in held.reminders}
    turned = held.replace(
        trip=_other_trip(entry, held, occasion),
        profile=_other_profile(entry, held.profile, occasion),
        party=entry.party or held.party,
        reminders=(
            *(one for one in held.reminders if one.id not in gone),
            *(one for one in entry.removed if one.id not in pending),
        ),
    )
    return None if turned == held else turned.replace(turned=entry.id)


def _other_trip(entry: Entry, held: Holdings, occasion: Occasion) -> Trip | None:
    book = occasion.traveller.trips
    if entry.trip_id:
        stored = book.get(entry.trip_id)
        if fingerprint(stored) != entry.trip_mark:
            raise RefusalError("commands.later_changes")
        if other := Journal(occasion.traveller.documents).other_trip(entry):
            return _with_latest(other, stored) if stored else other
    return held.trip if entry.view is False else book.get(entry.view) if entry.view else None


def _with_latest(trip: Trip, stored: Trip) -> Trip:
    """Forecasts are not the user's changes, and a calendar takes only a higher revision."""
    forecasts = {(day.date, day.city.key): day.forecast for day in stored.days}
    days = tuple(day.replace(forecast=forecasts.get((day.date, day.city.key), day.forecast)) for day in trip.days)
    return trip.replace(days=days, revision=stored.revision + 1)


def _other_profile(entry: Entry, profile: Profile, occasion: Occasion) -> Profile:
    slots = {held.slot: held for held in profile.entries}
    for number in reversed(entry.versions):
        versions = occasion.traveller.memory.versions(limit=1, before=number + 1)
        for change in (change for version in versions if version.version == number for change in version.changes):
            if slots.get(change.entry.slot) == change.after:
                slots.pop(change.entry.slot, None)
                slots |= {change.before.slot: change.before} if change.before else {}
    return profile if not entry.versions else Profile(entries=tuple(slots.values()))
