"""The saved trips, one day at a time, with their edits and exports."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QMenu,
    QScrollArea,
    QStackedLayout,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from travel_agent.commands.executor import delete_trip, execute
from travel_agent.commands.journal import Journal
from travel_agent.commands.vocabulary.base import Write
from travel_agent.commands.vocabulary.plan_edits import AddStop, SwapStop
from travel_agent.commands.vocabulary.writes import Redo, Undo
from travel_agent.common.days import format_day
from travel_agent.common.files import write_atomically
from travel_agent.common.texts import Lang, RefusalError, say
from travel_agent.places.place import Place
from travel_agent.replies.changes import plan_lines
from travel_agent.settings.values import TemperatureUnit
from travel_agent.task.services import Traveller
from travel_agent.trips import edits, weather_edits
from travel_agent.trips.reminders import ReminderBook, local_now
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import SEPARATOR, describe_dates, trip_title

from ..engine import Engine
from ..file_dialog import FileDialog
from ..icons import weather_icon
from ..pacer import Job, Pacer
from ..theme import set_role
from ..widgets import button, clear_layout, confirm, frame, icon_button, label, literal
from .day_view import DayView
from .empty_state import empty_state
from .pdf import paint_pdf
from .place_chooser import PlaceChooser
from .saving import format_of, render_trip


class _Loaded(NamedTuple):
    titles: list[tuple[str, str]]
    trip: Trip | None
    offers: list[weather_edits.WeatherOffer | None]
    can_undo: bool
    can_redo: bool


class TripTab(QWidget):
    """Signals:
    changed: the id of a trip that was edited or deleted here. Deleting also cancels its reminders.
    """

    changed = Signal(str)

    def __init__(
        self, engine: Engine, lang: Lang, clock: Callable[[], datetime] = local_now, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._engine, self._lang, self._clock = engine, lang, clock
        self._unit: TemperatureUnit = "C"
        self._traveller: Traveller | None = None
        self._ids: list[str] = []
        self._wanted_id: str | None = None
        self._offers: list[weather_edits.WeatherOffer | None] = []
        self.trip: Trip | None = None
        self.day_view: DayView | None = None
        self._printer = Pacer(self)
        self._pages = QStackedLayout(self)
        hint = self.tr(
            "Ask in the chat, for example “Plan 3 days in Tokyo”. The plan appears here, to edit and export."
        )
        self._pages.addWidget(empty_state("map", self.tr("No trips yet"), hint))
        self._pages.addWidget(self._build_page())
        for key, action in ((QKeySequence.StandardKey.Undo, self.undo), (QKeySequence.StandardKey.Redo, self.redo)):
            QShortcut(key, self, action).setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def set_traveller(self, traveller: Traveller) -> None:
        self._traveller, self._wanted_id = traveller, None
        self._show(_Loaded([], None, [], False, False))
        self.refresh()

    def set_unit(self, unit: TemperatureUnit) -> None:
        self._unit = unit
        self._show_day()

    def show_trip(self, trip_id: str) -> None:
        self._wanted_id = trip_id
        self.refresh()

    def refresh(self) -> None:
        lang, wanted_id = self._lang, self._wanted_id

        def load(traveller: Traveller) -> _Loaded:
            trips = traveller.trips.all()
            trip = next((trip for trip in trips if trip.id == wanted_id), trips[0] if trips else None)
            titles = [(each.id, trip_title(lang, each) + SEPARATOR + describe_dates(lang, each)) for each in trips]
            offers = [weather_edits.find_weather_offer(trip, day.date) for day in trip.days] if trip else []
            # Planning the trip, or turning to it, is its conversation's to undo.
            steps = [
                one
                for one in Journal(traveller.documents).in_reach(None, trip.id if trip else None)
                if one.view is False
            ]
            return _Loaded(titles, trip, offers, any(not one.undone for one in steps), any(one.undone for one in steps))

        self._call(load, self._show)

    def export(self) -> None:
        """Asks in which format, then where to."""
        if self.trip is None:
            return
        menu, stem = QMenu(self), re.sub(r"\W+", "-", trip_title(self._lang, self.trip))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def ask_where(kind: str, name: str) -> None:
            dialog = FileDialog(self, self.tr("Export the trip"), f"{name} (*.{kind})", save_as=f"{stem}.{kind}")
            dialog.ask(partial(self.export_to, default_kind=kind))

        for kind, name in (("ics", self.tr("Calendar")), ("pdf", "PDF"), ("md", "Markdown")):
            menu.addAction(f"{name} (.{kind})…", partial(ask_where, kind, name))
        menu.popup(self._export_button.mapToGlobal(self._export_button.rect().bottomLeft()))

    def export_to(self, path: Path, default_kind: str = "ics") -> None:
        if self.trip is None:
            return
        kind, lang, trip, unit = format_of(path) or default_kind, self._lang, self.trip, self._unit
        saved = say(lang, "trips.exported", title=trip_title(lang, trip), path=path)

        def save(render: Callable[[ReminderBook], bytes]) -> None:
            self._call(
                lambda traveller: write_atomically(path, render(traveller.reminders)),
                lambda _: self._show_status(saved),
            )

        def print_pdf() -> Job:  # Here, because fonts belong to this thread.
            try:
                pdf = yield from paint_pdf(lang, trip, unit)
            except RefusalError as error:
                self._show_refusal(error)
            else:
                save(lambda _: pdf)

        if kind == "pdf":
            self._printer.add(print_pdf())
        else:
            save(lambda reminders: render_trip(kind, lang, trip, reminders.pending(), unit))

    def apply(self, command: Write, typed: str = "") -> None:
        """To the trip as it is stored now, which the chat or another process may have changed."""
        if self.trip is None:
            return
        trip_id, lang = self.trip.id, self._lang
        wording = {Undo: self.tr("Undone: {changes}"), Redo: self.tr("Done again: {changes}")}.get(
            type(command), "{changes}"
        )

        def carry_out(traveller: Traveller) -> str:
            stored = execute(traveller, [command], now=self._clock(), lang=lang, trip_id=trip_id, typed=typed)
            return say(lang, "agent.list_separator").join(plan_lines(lang, stored.before.trip, stored.after.trip))

        def report(changes: str) -> None:
            self._show_status(changes and wording.format(changes=changes))
            self.refresh()
            self.changed.emit(trip_id)

        self._call(carry_out, report)

    def undo(self) -> None:
        if self.undo_button.isEnabled():
            self.apply(Undo())

    def redo(self) -> None:
        if self.redo_button.isEnabled():
            self.apply(Redo())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.day_view:
            self.day_view.arrange(self.width())

    def _build_page(self) -> QWidget:
        self.picker = QComboBox(minimumContentsLength=12)
        self.picker.setAccessibleName(self.tr("Saved trips"))
        self.picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.picker.activated.connect(lambda row: self.show_trip(self._ids[row]))
        self.delete_button = icon_button("delete", self.tr("Delete this trip"), self._delete)
        top = QHBoxLayout()
        top.setContentsMargins(14, 12, 14, 4)
        top.setSpacing(6)
        top.addWidget(self.picker, 1)
        self.undo_button = icon_button("undo", self.tr("Undo"), self.undo)
        self.redo_button = icon_button("redo", self.tr("Redo"), self.redo)
        top.addWidget(self.undo_button)
        top.addWidget(self.redo_button)
        self._export_button = button(self.tr("Export…"), self.export, icon="export")
        top.addWidget(self._export_button)
        top.addWidget(self.delete_button)

        self.days = QTabBar(expanding=False)
        self.days.setAccessibleName(self.tr("Days"))
        self.days.currentChanged.connect(self._show_day)
        tabs = QHBoxLayout()
        tabs.setContentsMargins(14, 0, 14, 0)
        tabs.addWidget(self.days)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Days come and go inside it, because a view that changes its parent is styled all over again.
        self._day_holder = QWidget()
        self._day_layout = QVBoxLayout(self._day_holder)
        self._day_layout.setContentsMargins(0, 0, 0, 0)
        self._scroll.setWidget(self._day_holder)
        self.days.currentChanged.connect(lambda: self._scroll.verticalScrollBar().setValue(0))

        self._status_bar = frame("sidebar")
        self.status = label()
        bottom = QHBoxLayout(self._status_bar)
        bottom.setContentsMargins(14, 6, 8, 6)
        bottom.addWidget(self.status, 1)

        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(top)
        column.addLayout(tabs)
        column.addWidget(frame("divider"))
        column.addWidget(self._scroll, 1)
        column.addWidget(self._status_bar)
        return page

    def _call(self, work: Callable[[Traveller], Any], done: Callable[[Any], object]) -> None:
        """An answer that arrives after a change of profile is dropped."""
        if traveller := self._traveller:
            self._engine.call(
                partial(work, traveller),
                lambda result: traveller is self._traveller and done(result),
                lambda error: self._show_refusal(error) if traveller is self._traveller else None,
            )

    def _show(self, loaded: _Loaded) -> None:
        titles, trip, self._offers, can_undo, can_redo = loaded
        self.undo_button.setEnabled(can_undo)
        self.redo_button.setEnabled(can_redo)
        previous, self.trip = self.trip, trip
        self._ids = [trip_id for trip_id, _ in titles]
        self.picker.clear()
        self.picker.addItems([title for _, title in titles])
        self.picker.setCurrentIndex(self._ids.index(trip.id) if trip else -1)
        self._pages.setCurrentIndex(trip is not None)
        same_trip = trip is not None and previous is not None and trip.id == previous.id
        if not same_trip:
            self._show_status("")
        if trip == previous:
            return
        shown = self.days.currentIndex() if same_trip else 0
        self.days.blockSignals(True)
        while self.days.count():
            self.days.removeTab(0)
        for day in trip.days if trip else ():
            index = self.days.addTab(literal(format_day(self._lang, day.date)))
            if day.forecast:
                self.days.setTabIcon(index, weather_icon(day.forecast.condition))
        self.days.setCurrentIndex(shown)
        self.days.blockSignals(False)
        self._show_day()
        if not same_trip:
            self._scroll.verticalScrollBar().setValue(0)

    def _show_day(self) -> None:
        old, self.day_view, index = self.day_view, None, self.days.currentIndex()
        focus = self.window().focusWidget()
        had_focus = old is not None and focus is not None and old.isAncestorOf(focus)
        row = next((number for number, row in enumerate(old.rows) if row is focus), 0) if old else 0
        clear_layout(self._day_layout)
        if self.trip is None:
            return
        day, offer = self.trip.days[index], self._offers[index]
        view = self.day_view = DayView(self._lang, self.trip, day, self._unit, offer, self._day_holder)
        view.arrange(self.width())
        view.edited.connect(self.apply)
        view.choosing.connect(self._choose)
        self._day_layout.addWidget(view)
        view.show()
        chain: list[QWidget] = [self.days, *view.focus_order()]
        for first, second in pairwise(chain):
            QWidget.setTabOrder(first, second)
        if had_focus:
            (view.rows[min(row, len(view.rows) - 1)] if view.rows else view.add_button).setFocus()

    def _show_status(self, text: str, *, role: str = "") -> None:
        self.status.setText(text)
        set_role(self.status, role)
        self._status_bar.setVisible(bool(text))

    def _show_refusal(self, error: RefusalError) -> None:
        if self.trip is None:
            self._engine.refused.emit(error)
        else:
            self._show_status(error.message.render(self._lang), role="danger")

    def _choose(self, replaced_id: str) -> None:
        if self.trip is None:
            return
        trip, day = self.trip, self.trip.days[self.days.currentIndex()]

        def use(place: Place) -> None:
            name = place.name_en if place.source == "user" else place.id
            if replaced_id:
                self.apply(SwapStop(place=replaced_id, replacement=name, on=day.date), name)
            else:
                self.apply(AddStop(place=name, date=day.date), name)

        def ask(places: list[Place]) -> None:
            title = self.tr("Swap for") if replaced_id else self.tr("Add a stop")
            dialog = PlaceChooser(title, self._lang, day.city, places, self)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.accepted.connect(lambda: use(dialog.place()))
            dialog.open()

        self._call(lambda *_: edits.spare_places(trip, day.city), ask)

    def _delete(self) -> None:
        if self.trip is None:
            return
        trip_id, traveller = self.trip.id, self._traveller
        question = self.tr("Delete “{title}” and its reminders?").format(title=trip_title(self._lang, self.trip))
        if (
            not confirm(self, self.tr("Delete this trip"), question, self.tr("Delete"))
            or traveller is not self._traveller
        ):
            return

        def report(_: None) -> None:
            self.refresh()
            self.changed.emit(trip_id)

        self._call(partial(delete_trip, trip_id=trip_id), report)
