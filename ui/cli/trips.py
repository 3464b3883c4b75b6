"""`travel-agent trips` and `travel-agent reminders`."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from travel_agent.common.texts import Lang, RefusalError, say

if TYPE_CHECKING:
    from travel_agent.memory.store import Memory
    from travel_agent.settings.values import Settings
    from travel_agent.task.services import Traveller
    from travel_agent.trips.book import TripBook
    from travel_agent.trips.trip import Trip


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    trips = subparsers.add_parser("trips", help="list, show, export or add to the saved trips")
    actions = trips.add_subparsers(dest="trips_action", required=True, metavar="ACTION")
    actions.add_parser("list", help="newest first").add_argument("--json", action="store_true", help="as a JSON list")
    show = actions.add_parser("show", help="print a trip as Markdown")
    export = actions.add_parser("export", help="write a trip as a web page, an image, a calendar or another file")
    for parser in (show, export):
        parser.add_argument("id", metavar="ID", nargs="?", help="by default, the newest trip")
    show.add_argument("--json", action="store_true", help="as JSON, with its plan and bookings")
    adding = actions.add_parser("import", help="add bookings or a trip sheet from a file")
    adding.add_argument("file", metavar="FILE", type=Path)
    adding.add_argument("--trip", dest="id", metavar="ID", help="by default, the newest trip")
    adding.add_argument("--yes", action="store_true", help="add even a booking that seems not to fit")
    export.add_argument("file", metavar="FILE", type=Path)
    formats = ("html", "png", "large-png", "ics", "pdf", "kml", "gpx", "csv", "md")
    export.add_argument("--format", choices=formats, help="by default, the file's extension")

    reminders = subparsers.add_parser("reminders", help="list, cancel or export the pending reminders")
    actions = reminders.add_subparsers(dest="reminders_action", required=True, metavar="ACTION")
    actions.add_parser("list", help="soonest first").add_argument("--json", action="store_true", help="as a JSON list")
    actions.add_parser("cancel", help="cancel one").add_argument("id", metavar="ID")
    actions.add_parser("export", help="write them as a calendar").add_argument("file", metavar="FILE", type=Path)


def run(options: argparse.Namespace, memory: Memory, settings: Settings, lang: Lang) -> int:
    """Serves both commands. The caller prints a `RefusalError`."""
    # Late, here and below: every start of the app builds the parser.
    from travel_agent.task.services import Traveller

    if hasattr(options, "reminders_action"):
        _run_reminders(options, memory, lang)
    elif options.trips_action == "import":
        import_into_trip(options.file, options.id, memory, lang, despite_doubts=options.yes)
    else:
        _run_trips(options, Traveller.of(memory), settings, lang)
    return 0


def _run_trips(options: argparse.Namespace, traveller: Traveller, settings: Settings, lang: Lang) -> None:
    from travel_agent.common.files import write_atomically
    from travel_agent.trips.wording import describe_dates, describe_trip, trip_title

    from ..trip.saving import format_of, render_trip

    trips = traveller.trips
    match options.trips_action:
        case "list" if options.json:
            print(json.dumps([_as_json(lang, trip) for trip in trips.all()], ensure_ascii=False, indent=2))
        case "show" if options.json:
            print(json.dumps(_as_json(lang, _find_trip(trips, options.id)), ensure_ascii=False, indent=2))
        case "list":
            lines = [f"{trip.id}  {trip_title(lang, trip)}  {describe_dates(lang, trip)}" for trip in trips.all()]
            print("\n".join(lines) or say(lang, "trips.no_trips"))
        case "show":
            print(describe_trip(lang, _find_trip(trips, options.id), settings.temperature_unit))
        case "export":
            trip, kind = _find_trip(trips, options.id), options.format or format_of(options.file)
            if kind is None:
                raise RefusalError("trips.unknown_format", path=options.file)
            write_atomically(options.file, render_trip(kind, lang, trip, traveller, settings.temperature_unit))
            print(say(lang, "trips.exported", title=trip_title(lang, trip), path=options.file), file=sys.stderr)


def _as_json(lang: Lang, trip: Trip) -> dict[str, object]:
    from travel_agent.trips.booking_wording import report_bookings
    from travel_agent.trips.wording import trip_title

    return {
        "id": trip.id,
        "title": trip_title(lang, trip),
        "plan": trip.outline(lang),
        "bookings": report_bookings(lang, trip),
    }


def import_into_trip(path: Path, trip_id: str | None, memory: Memory, lang: Lang, *, despite_doubts: bool) -> None:
    from travel_agent.commands.executor import execute
    from travel_agent.commands.vocabulary.records import FollowOutline
    from travel_agent.readers.context import Context
    from travel_agent.readers.pasted.booking_files import read_trip_file
    from travel_agent.replies.changes import plan_lines
    from travel_agent.task.services import Traveller
    from travel_agent.trips.reminders import local_now

    traveller, now = Traveller.of(memory), local_now()
    trip = _find_trip(traveller.trips, trip_id) if trip_id else traveller.trips.newest()
    commands = read_trip_file(path, Context(now, trip=trip, city=trip.days[0].city if trip else None))
    if trip is None and not isinstance(commands[0], FollowOutline):
        raise RefusalError("bookings.no_trip")
    stored = execute(
        traveller, commands, now=now, lang=lang, trip_id=trip.id if trip else None, despite_doubts=despite_doubts
    )
    before, after = stored.before.trip, stored.after.trip
    lines = plan_lines(lang, before if before and after and before.id == after.id else None, after)
    print("\n".join([*lines, *(remark.render(lang) for remark in stored.after.remarks)]))


def _run_reminders(options: argparse.Namespace, memory: Memory, lang: Lang) -> None:
    from travel_agent.commands.executor import execute
    from travel_agent.commands.vocabulary.writes import CancelReminders
    from travel_agent.common.files import write_atomically
    from travel_agent.exports.calendar import to_calendar
    from travel_agent.task.services import Traveller
    from travel_agent.trips.reminders import describe_reminder, local_now

    traveller = Traveller.of(memory)
    now, pending = local_now(), traveller.reminders.pending()
    match options.reminders_action:
        case "list" if options.json:
            rows = [{**item.model_dump(mode="json"), "at": item.time_for(now).isoformat()} for item in pending]
            print(json.dumps(rows, ensure_ascii=False, indent=2))
        case "list":
            for item in pending:
                print(f"{item.id}  {describe_reminder(lang, item, now)}")
            print(say(lang, "reminders.must_be_running" if pending else "reminders.none"))
        case "cancel":
            held = execute(traveller, [CancelReminders(ids=(options.id,))], now=now, lang=lang).before.reminders
            for item in (item for item in held if item.id == options.id):
                print(say(lang, "reminders.cancelled", reminder=describe_reminder(lang, item, now)))
        case "export":
            if not pending:
                raise RefusalError("reminders.none")
            write_atomically(options.file, to_calendar(lang, None, pending, now=now))
            print(say(lang, "reminders.exported", path=options.file), file=sys.stderr)


def _find_trip(trips: TripBook, trip_id: str | None) -> Trip:
    trip = trips.newest() if trip_id is None else trips.get(trip_id)
    if trip is None:
        raise RefusalError("trips.no_trips") if trip_id is None else RefusalError("trips.no_such_trip", id=trip_id)
    return trip
