"""Stores what handlers have worked out: one transaction, and one journal entry."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from travel_agent.commands.handlers.table import work_out
from travel_agent.commands.holdings import Holdings, Occasion, fingerprint
from travel_agent.commands.journal import Entry, Journal
from travel_agent.commands.resolving import UnclearError
from travel_agent.commands.vocabulary.base import Write
from travel_agent.common.texts import Lang, RefusalError
from travel_agent.memory.profile import Version
from travel_agent.places.place import Place
from travel_agent.replies.changes import plan_lines
from travel_agent.task.services import Traveller
from travel_agent.task.state import Party
from travel_agent.trips.reminders import Reminder
from travel_agent.trips.trip import Trip


@dataclass(frozen=True)
class Stored:
    before: Holdings
    after: Holdings
    entry: str | None = None  # None when nothing changed.
    versions: tuple[Version, ...] = ()


def execute(
    traveller: Traveller,
    commands: Sequence[Write],
    *,
    now: datetime,
    lang: Lang,
    trip_id: str | None = None,
    conversation: int | None = None,
    party: Party | None = None,
    typed: str = "",
    known: Sequence[Place] = (),
    entry_id: str = "",
    despite_doubts: bool = True,
) -> Stored:
    """For a click outside the chat, or the command line: sure of itself, so it is done or refused."""
    with traveller.documents.transaction():
        steps = [Holdings.of(traveller, trip_id, party)]
        occasion = Occasion(traveller, now, lang, conversation, said=(typed,), known=tuple(known))
        try:
            for command in commands:
                steps.append(work_out(command, steps[-1], occasion))
        except UnclearError as unclear:
            raise RefusalError("commands.several_places", name=unclear.name) from None
        if steps[-1].is_doubtful and not despite_doubts:
            lines = plan_lines(lang, steps[0].trip, steps[-1].trip)
            doubts = "\n".join([*lines, *(remark.render(lang) for remark in steps[-1].remarks)])
            raise RefusalError("bookings.add_anyway", doubts=doubts)
        return store(steps, occasion, entry_id=entry_id, quote=typed)


def delete_trip(traveller: Traveller, trip_id: str) -> None:
    """For good: no copy of it stays in the journal."""
    with traveller.documents.transaction():
        traveller.trips.delete(trip_id)
        Journal(traveller.documents).forget(lambda entry: entry.trip_id == trip_id)


def store(steps: Sequence[Holdings], occasion: Occasion, *, entry_id: str = "", quote: str = "") -> Stored:
    """`steps` are the holdings at first and after each command. Changes under one `entry_id` are one step to undo."""
    traveller, first, last = occasion.traveller, steps[0], steps[-1]
    with traveller.documents.transaction():
        if (
            first.trip
            and last.trip != first.trip
            and fingerprint(traveller.trips.get(first.trip.id)) != fingerprint(first.trip)
        ):
            raise RefusalError("commands.changed_meanwhile")
        turned = next((step for step in steps if step.turned), first)
        versions = _turn_over(first, turned, occasion) if turned.turned else []
        version = traveller.memory.commit(last.edits, origin=last.origin, at=occasion.now, quote=quote)
        entry = _record(turned, last, occasion, entry_id or secrets.token_hex(6), version)
    return Stored(first, last, entry or last.turned, (*versions, *filter(None, [version])))


def _record(
    before: Holdings, after: Holdings, occasion: Occasion, entry_id: str, version: Version | None
) -> str | None:
    traveller, journal = occasion.traveller, Journal(occasion.traveller.documents)
    entry = earlier = journal.get(entry_id) or Entry(id=entry_id, conversation=occasion.conversation)
    in_view = before.trip_id
    if (after.trip_id) != in_view and entry.view is False:
        entry = entry.replace(view=in_view)
    if after.trip and after.trip is not before.trip:
        replaced = before.trip if in_view == after.trip.id else traveller.trips.get(after.trip.id)
        if replaced is None or after.trip.replace(revision=replaced.revision) != replaced:
            traveller.trips.save(after.trip)
            if entry.trip_id != after.trip.id:
                journal.put_other_trip(entry_id, replaced)
            entry = entry.replace(trip_id=after.trip.id, trip_mark=fingerprint(after.trip))
    if after.party != before.party and entry.party is None:
        entry = entry.replace(party=before.party)
    added, removed = _store_reminders(traveller, before, after)
    entry = entry.replace(
        versions=(*entry.versions, *([version.version] if version else [])),
        added=(*(one for one in entry.added if one not in removed), *added),
        removed=(*entry.removed, *(one for one in removed if one not in entry.added)),
    )
    if entry == earlier or not (entry.conversation or entry.trip_id):  # No view would reach the latter.
        return None
    for other in journal.in_reach(occasion.conversation, entry.trip_id):
        if other.undone:  # What was undone cannot be redone on top of something new.
            journal.drop(other.id)
    journal.put(entry)
    return entry_id


def _turn_over(before: Holdings, after: Holdings, occasion: Occasion) -> list[Version]:
    traveller, journal = occasion.traveller, Journal(occasion.traveller.documents)
    entry = journal.get(after.turned or "")
    if entry is None:
        raise RefusalError("commands.changed_meanwhile")
    mark = ""
    if entry.trip_id:
        restored: Trip | None = after.trip if after.trip and after.trip.id == entry.trip_id else None
        journal.put_other_trip(entry.id, traveller.trips.get(entry.trip_id))
        traveller.trips.save(restored) if restored else traveller.trips.discard(entry.trip_id)
        mark = fingerprint(restored)
    reversals = (traveller.memory.undo(version, at=occasion.now) for version in reversed(entry.versions))
    versions = [reversal for reversal in reversals if reversal]
    added, removed = _store_reminders(traveller, before, after)
    journal.put(
        entry.replace(
            undone=not entry.undone,
            trip_mark=mark,
            view=False if entry.view is False else before.trip_id,
            party=entry.party and before.party,
            versions=tuple(version.version for version in versions),
            added=added,
            removed=removed,
        )
    )
    return versions


def _store_reminders(
    traveller: Traveller, before: Holdings, after: Holdings
) -> tuple[tuple[Reminder, ...], tuple[Reminder, ...]]:
    """Returns those added and those removed."""
    old, new = ({one.id: one for one in held.reminders} for held in (before, after))
    added = tuple(one for one in after.reminders if one.id not in old)
    removed = tuple(one for one in before.reminders if one.id not in new)
    for reminder in added:
        traveller.reminders.put(reminder)
    for reminder in removed:
        traveller.reminders.cancel(reminder.id)
    return added, removed
