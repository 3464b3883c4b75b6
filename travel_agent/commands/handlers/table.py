"""The handlers of the writes that need no service."""

from collections.abc import Callable
from typing import Any

from travel_agent.commands.handlers import memory, outlines, records, reminders, undoing
from travel_agent.commands.handlers.plan_edits import EDITS, edit_plan
from travel_agent.commands.holdings import Holdings, Occasion
from travel_agent.commands.vocabulary import records as keeping
from travel_agent.commands.vocabulary import writes
from travel_agent.commands.vocabulary.base import Write
from travel_agent.common.folding import fold_name
from travel_agent.common.texts import RefusalError
from travel_agent.trips.trip import TripHeading


def _open_trip(command: writes.OpenTrip, held: Holdings, occasion: Occasion) -> Holdings:
    """The newest other trip, or the newest to that city."""

    def is_wanted(trip: TripHeading) -> bool:
        names = {fold_name(name) for day in trip.days for name in (day.city.name_en, day.city.name_zh)}
        is_other = held.trip is None or trip.id != held.trip.id
        return is_other and (command.city is None or fold_name(command.city) in names)

    if trip := next(occasion.traveller.trips.matching(is_wanted), None):
        return held.replace(trip=trip)
    raise RefusalError("commands.no_other_trip")


WRITES: dict[type[Write], Callable[[Any, Holdings, Occasion], Holdings]] = {
    **dict.fromkeys(EDITS, edit_plan),
    writes.OpenTrip: _open_trip,
    keeping.AddBooking: lambda command, held, _: records.add_booking(command, held),
    keeping.AddExpense: records.add_expense,
    keeping.RemoveRecord: records.remove_record,
    keeping.EditChecklist: records.change_checklist,
    keeping.RenameTrip: records.rename_trip,
    keeping.CopyTrip: records.copy_trip,
    keeping.FollowOutline: outlines.follow,
    writes.Remember: memory.remember,
    writes.SetWishes: memory.set_wishes,
    writes.DropWish: memory.drop_wish,
    writes.MoveFacts: memory.move_facts,
    writes.MakePrivate: memory.make_private,
    writes.SetReminder: reminders.set_reminder,
    writes.CancelReminders: reminders.cancel_reminders,
    writes.Undo: undoing.undo,
    writes.Redo: undoing.redo,
    writes.LeaveAlone: lambda _, held, __: held,
}


def work_out(command: Write, held: Holdings, occasion: Occasion) -> Holdings:
    """Raises `RefusalError` or `UnclearError`."""
    return WRITES[type(command)](command, held, occasion)
