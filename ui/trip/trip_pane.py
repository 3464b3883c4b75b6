"""The trip beside the chat: its picker and menu over its pages."""

from collections.abc import Callable, Sequence
from datetime import datetime

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QMenu, QTabWidget, QVBoxLayout, QWidget

from travel_agent.commands.vocabulary.records import AddBooking, CopyTrip, RenameTrip
from travel_agent.commands.vocabulary.writes import Redo, Undo
from travel_agent.common.texts import Lang
from travel_agent.replies.events import Card
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import trip_title

from ..engine import Engine
from ..pictures import Pictures
from ..theme import set_role
from ..widgets import button, confirm, frame, icon_button, label, named
from .booking_form import ask_booking
from .checklist_page import ChecklistPage
from .costs_page import CostsPage
from .days_page import DaysPage
from .empty_state import empty_state
from .files import TripFiles
from .form import Form
from .store import TripStore


class TripPane(QWidget):
    """Signals:
    new_asked: the user wants to start a trip from the form.
    """

    new_asked = Signal()

    def __init__(self, engine: Engine, lang: Lang, clock: Callable[[], datetime], pictures: Pictures) -> None:
        super().__init__()
        self.store = TripStore(engine, lang, clock, self)
        self.files = TripFiles(self.store, self)
        self._is_previewing = self._has_cards = False
        self._shown_id = ""
        self.days_page, self.costs_page = DaysPage(self.store, pictures), CostsPage(self.store)
        self.checklist_page = ChecklistPage(self.store)
        self.pages = QTabWidget(usesScrollButtons=False)
        self.pages.addTab(self.days_page, self.tr("Days"))
        self.pages.addTab(self.costs_page, self.tr("Costs"))
        self.pages.addTab(self.checklist_page, self.tr("Before you go"))
        self.pages.tabBar().setAccessibleName(self.tr("Pages of the trip"))
        self._empty = empty_state(
            "map",
            self.tr("No trips yet"),
            self.tr("Ask in the chat, for example “Plan 3 days in Tokyo”, or press New trip."),
        )
        self.preview_note = label(self.tr("Preview: nothing has changed yet. Answer in the chat."), "notice")
        self._status_bar, self.status = frame("sidebar"), label()
        self.status.setMaximumHeight(3 * self.fontMetrics().height())
        bottom = QHBoxLayout(self._status_bar)
        bottom.setContentsMargins(14, 6, 8, 6)
        bottom.addWidget(self.status, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self._build_top())
        column.addWidget(self.preview_note)
        column.addWidget(self.pages, 1)
        column.addWidget(self._empty, 1)
        column.addWidget(self._status_bar)
        for key, action in ((QKeySequence.StandardKey.Undo, self.undo), (QKeySequence.StandardKey.Redo, self.redo)):
            QShortcut(key, self, action).setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.setFocusProxy(self.days_page.days)
        self.store.loaded.connect(self._show)
        self.store.told.connect(self._show_status)
        self._show_status("", "")
        self._show()

    def preview(self, trip: Trip | None) -> None:
        if trip or self._is_previewing:
            self._is_previewing = trip is not None
            self.days_page.preview(trip)
            self.pages.setCurrentWidget(self.days_page)
            self._arrange()

    def show_cards(self, cards: Sequence[Card]) -> None:
        self._has_cards = any(card.latitude is not None for card in cards)
        self.days_page.show_cards(cards)
        self._arrange()

    def export(self) -> None:
        self.files.offer_formats(self.export_button.mapToGlobal(self.export_button.rect().bottomLeft()))

    def undo(self) -> None:
        if self.undo_button.isEnabled():
            self.store.apply(Undo())

    def redo(self) -> None:
        if self.redo_button.isEnabled():
            self.store.apply(Redo())

    def _build_top(self) -> QHBoxLayout:
        self.picker = named(QComboBox(minimumContentsLength=6), self.tr("Saved trips"))
        self.picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.picker.activated.connect(lambda row: self.store.show_trip(self.picker.itemData(row)))
        self.undo_button = icon_button("undo", self.tr("Undo"), self.undo)
        self.redo_button = icon_button("redo", self.tr("Redo"), self.redo)
        self.export_button = button(self.tr("Export…"), self.export, icon="export")
        self.new_button = icon_button("add", self.tr("New trip"), self.new_asked.emit)
        self.menu_button = icon_button("more", self.tr("More for this trip"), self._show_menu)
        top = QHBoxLayout()
        top.setContentsMargins(10, 8, 8, 0)
        top.setSpacing(3)
        for control in (
            self.picker,
            self.undo_button,
            self.redo_button,
            self.export_button,
            self.new_button,
            self.menu_button,
        ):
            top.addWidget(control, control is self.picker)
        return top

    def _show(self) -> None:
        view = self.store.view
        self.picker.clear()
        for trip_id, title in view.titles.items():
            self.picker.addItem(title, trip_id)
        shown_id = view.trip.id if view.trip else ""
        self.picker.setCurrentIndex(self.picker.findData(shown_id))
        if shown_id != self._shown_id:
            self._shown_id = shown_id
            self._show_status("", "")
        self._arrange()

    def _arrange(self) -> None:
        view = self.store.view
        is_live = view.trip is not None and not self._is_previewing
        self.undo_button.setEnabled(view.can_undo and is_live)
        self.redo_button.setEnabled(view.can_redo and is_live)
        for control in (self.picker, self.export_button, self.menu_button, self.pages.tabBar()):
            control.setEnabled(is_live)
        is_empty = not (view.trip or self._has_cards or self._is_previewing)
        self.pages.setVisible(not is_empty)
        self._empty.setVisible(is_empty)
        self.preview_note.setVisible(self._is_previewing)
        if not is_live:
            self.pages.setCurrentWidget(self.days_page)

    def _show_status(self, text: str, role: str) -> None:
        self.status.setText(text)
        set_role(self.status, role)
        self._status_bar.setVisible(bool(text))

    def _show_menu(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(self.tr("Add a booking…"), lambda: ask_booking(self.store, self, AddBooking(kind="flight")))
        menu.addAction(self.tr("Import bookings…"), self.files.ask_for_import)
        menu.addAction(self.tr("Save for offline"), self.files.save_for_offline)
        menu.addSeparator()
        menu.addAction(self.tr("Rename…"), self._rename)
        menu.addAction(self.tr("Make a copy"), lambda: self.store.apply(CopyTrip()))
        menu.addAction(self.tr("Delete this trip"), self._delete)
        menu.popup(self.menu_button.mapToGlobal(self.menu_button.rect().bottomLeft()))

    def _rename(self) -> None:
        if trip := self.store.trip:
            form, name = Form(self), QLineEdit(trip_title(self.store.lang, trip), maxLength=120)
            form.setWindowTitle(self.tr("Rename the trip"))
            form.add(self.tr("Name"), name)
            form.accepted.connect(lambda: self.store.apply(RenameTrip(title=name.text())))
            form.open()

    def _delete(self) -> None:
        if trip := self.store.trip:
            question = self.tr("Delete “{title}” and its reminders?").format(title=trip_title(self.store.lang, trip))
            if confirm(self, self.tr("Delete this trip"), question, self.tr("Delete")):
                self.store.delete(trip.id)
