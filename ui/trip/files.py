"""The trip to and from files, and its data fetched ahead."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from travel_agent.commands.vocabulary.records import AddBooking, FollowOutline
from travel_agent.common.files import write_atomically
from travel_agent.common.texts import Message, RefusalError, join_sentences, say
from travel_agent.common.web import in_background
from travel_agent.readers.context import Context
from travel_agent.readers.pasted.booking_files import read_trip_file
from travel_agent.task.saving_ahead import save_for_offline
from travel_agent.trips.wording import trip_title

from ..file_dialog import FileDialog
from ..pacer import Job, Pacer
from .booking_form import ask_booking
from .painted import paint_in_steps
from .saving import PAINTED, format_of, render_trip
from .store import TripStore


class TripFiles(QObject):
    def __init__(self, store: TripStore, parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._parent = store, parent
        self._painter = Pacer(self)

    def offer_formats(self, at: QPoint) -> None:
        if (trip := self._store.trip) is None:
            return
        menu, stem = QMenu(self._parent), re.sub(r"\W+", "-", trip_title(self._store.lang, trip))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def ask_where(kind: str, name: str, suffix: str) -> None:
            dialog = FileDialog(
                self._parent, self.tr("Export the trip"), f"{name} (*.{suffix})", save_as=f"{stem}.{suffix}"
            )
            dialog.ask(partial(self.export_to, chosen=kind))

        for kind, name in {
            "html": self.tr("Page for a phone"),
            "png": self.tr("Long image"),
            "large-png": self.tr("Long image in large type"),
            "ics": self.tr("Calendar"),
            "pdf": "PDF",
            "kml": self.tr("For a map app"),
            "gpx": self.tr("For a GPS app"),
            "csv": self.tr("Spreadsheet"),
            "md": "Markdown",
        }.items():
            suffix = kind.removeprefix("large-")
            menu.addAction(f"{name} (.{suffix})…", partial(ask_where, kind, name, suffix))
        menu.popup(at)

    def export_to(self, path: Path, chosen: str = "ics") -> None:
        """A suffix that the user typed wins over the format chosen."""
        store, typed = self._store, format_of(path)
        if (trip := store.trip) is None:
            return
        kind, lang = chosen if typed is None or chosen.endswith(typed) else typed, store.lang

        def report(_: None) -> None:
            store.told.emit(say(lang, "trips.exported", title=trip_title(lang, trip), path=path), "")

        def paint() -> Job:
            try:
                data = yield from paint_in_steps(kind, lang, trip, store.unit)
            except RefusalError as error:
                store.tell_refusal(error)
            else:
                store.call(lambda *_: write_atomically(path, data), report)

        if kind in PAINTED:
            self._painter.add(paint())
        else:
            store.call(
                lambda traveller, _: write_atomically(path, render_trip(kind, lang, trip, traveller, store.unit)),
                report,
            )

    def ask_for_import(self) -> None:
        kinds = (
            self.tr("Bookings and trip sheets") + " (*.ics *.eml *.html *.htm *.json *.jsonld *.txt *.csv *.xlsx);;*"
        )
        FileDialog(self._parent, self.tr("Import bookings"), kinds).ask(self.import_file)

    def import_file(self, path: Path) -> None:
        store, now = self._store, self._store.clock()

        def read() -> list[AddBooking | FollowOutline]:
            trip = store.trip
            return read_trip_file(path, Context(now, trip=trip, city=trip.days[0].city if trip else None))

        def use(commands: list[AddBooking | FollowOutline]) -> None:
            if outlines := [one for one in commands if isinstance(one, FollowOutline)]:
                store.apply(*outlines)
            elif store.trip is None:
                store.tell_refusal(RefusalError("bookings.no_trip"))
            else:
                ask_booking(store, self._parent, *(one for one in commands if isinstance(one, AddBooking)))

        store.call(lambda *_: in_background(read), use)

    def save_for_offline(self) -> None:
        store, progress = self._store, self.tr("Saving for offline: {done} of {total}…")
        if (trip := store.trip) is None:
            return

        def tell_progress(done: int, total: int) -> None:
            store.engine.post(partial(store.told.emit, progress.format(done=done, total=total), "muted"))

        def report(notices: list[Message]) -> None:
            saved = self.tr("Places, weather and rates are saved for offline use. Map tiles may not be saved ahead.")
            failed = join_sentences(store.lang, (notice.render(store.lang) for notice in notices))
            store.told.emit(failed or saved, "caution" if failed else "")

        store.call(lambda _, services: save_for_offline(services, trip, store.clock(), tell_progress), report)
