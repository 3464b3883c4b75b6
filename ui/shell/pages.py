"""The side panel, the trip and the reminders, each built when it is first seen."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from .window import REMINDERS, MainWindow

if TYPE_CHECKING:
    from travel_agent.replies.events import Card
    from travel_agent.task.services import Services, Traveller
    from travel_agent.trips.trip import Trip

    from ..panel.side_panel import SidePanel
    from ..trip.reminder_list import ReminderList
    from ..trip.trip_pane import TripPane


class Pages(QObject):
    """Signals:
    panel_built: the `SidePanel`, once.
    chat_wanted: a new trip needs a chat of its own.
    """

    panel_built = Signal(object)
    chat_wanted = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._chat = window.chat
        self._traveller: Traveller | None = None
        self._services: Callable[[], Services] | None = None
        self._cards: Sequence[Card] = ()
        self._chats_trip = ""
        self.panel: SidePanel | None = None
        self.trip_pane: TripPane | None = None
        self.reminder_list: ReminderList | None = None
        window.tabs.currentChanged.connect(self._show_reminders)
        window.panel_toggle.toggled.connect(self._show_panel)
        window.trip_toggle.toggled.connect(self._show_pane)
        self._chat.plan_asked.connect(self.show_trip)
        self._chat.terms_asked.connect(self.ask_terms)
        self._chat.trip_shown.connect(self._follow_chat)
        self._chat.previewed.connect(self._preview)
        self._chat.cards_shown.connect(self._show_cards)

    def set_traveller(self, traveller: "Traveller | None", services: "Callable[[], Services] | None" = None) -> None:
        """Between two profiles there is none, and nothing can be seen or edited.

        A temporary chat has trips and reminders of its own.
        """
        self._traveller, self._services, self._chats_trip = traveller, services, ""
        self._preview(None)
        self._show_cards(())
        if traveller and services:
            self._chat.pictures.use(services)
            if self.panel:
                self.panel.set_memory(traveller.memory)
            if self.trip_pane:
                self.trip_pane.store.set_traveller(traveller, services)
            if self.reminder_list:
                self.reminder_list.set_traveller(traveller)
        for page in (self.panel, self.trip_pane, self.reminder_list):
            if page:
                page.setVisible(traveller is not None)
        self._show_panel()
        self._show_pane()
        self._show_reminders()

    def refresh(self) -> None:
        if self._traveller and self.panel:
            self.panel.refresh()
        self._show_pane()
        self._show_reminders()

    def show_settings(self) -> None:
        if services := self._services:
            self._chat.pictures.use(lambda: services())  # A new source, so that late answers of the old are dropped.
        if self.trip_pane:
            self.trip_pane.store.unit = self._chat.unit
            self.trip_pane.store.refresh()

    def open_panel(self) -> "SidePanel":
        """Call only while there is a traveller."""
        if self.panel is None:
            from ..panel.side_panel import SidePanel

            assert self._traveller
            self.panel = SidePanel(self._chat.engine, self._chat.lang)
            self.panel.set_memory(self._traveller.memory)
            _fill(self._window.panel_holder, self.panel)
            self.panel_built.emit(self.panel)
        return self.panel

    def open_trip_pane(self) -> "TripPane":
        """Call only while there is a traveller."""
        if self.trip_pane is None:
            from ..trip.trip_pane import TripPane

            assert self._traveller and self._services
            chat = self._chat
            pane = self.trip_pane = TripPane(chat.engine, chat.lang, chat.clock, chat.pictures)
            pane.store.unit = chat.unit
            pane.store.set_traveller(self._traveller, self._services)
            pane.store.changed.connect(self._tell_chat)
            pane.new_asked.connect(self.ask_terms)
            pane.show_cards(self._cards)
            _fill(self._window.trip_holder, pane)
        self._window.trip_toggle.setChecked(True)
        return self.trip_pane

    def show_trip(self, trip_id: str) -> None:
        if self._traveller:
            self.open_trip_pane().store.show_trip(trip_id)

    def ask_terms(self, trip_id: str = "") -> None:
        """Of that trip, or of a new one."""
        from ..trip.trip_form import TripForm

        def ask(found: "tuple[Trip | None, str]") -> None:
            trip, currency = found
            form = TripForm(chat.lang, chat.clock().date(), currency, trip, self._window)
            if trip is None and self._chats_trip:
                form.filled.connect(lambda: self.chat_wanted.emit())
            form.filled.connect(chat.send)
            form.open()

        chat = self._chat
        if traveller := self._traveller:
            chat.engine.call(lambda: (traveller.trips.get(trip_id), traveller.memory.home_currency), ask)

    def _follow_chat(self, trip_id: str) -> None:
        """A trip that the user has folded away stays so until the chat turns to another."""
        is_new, self._chats_trip = trip_id != self._chats_trip, trip_id
        if not trip_id:
            self._window.trip_toggle.setChecked(False)
        elif is_new or self._window.trip_toggle.isChecked():
            self.show_trip(trip_id)

    def _tell_chat(self, change: str) -> None:
        trip = self.trip_pane.store.trip if self.trip_pane else None
        if change and trip and trip.id == self._chats_trip and self._chat.presenter:
            self._chat.presenter.show_plan_change(change)
        self._show_reminders()

    def _preview(self, trip: "Trip | None") -> None:
        if trip and self._traveller:
            self.open_trip_pane()
        if self.trip_pane:
            self.trip_pane.preview(trip)

    def _show_cards(self, cards: "Sequence[Card]") -> None:
        self._cards = cards
        if self.trip_pane:
            self.trip_pane.show_cards(cards)

    def _show_panel(self) -> None:
        if self._traveller and self._window.panel_toggle.isChecked():
            self.open_panel()

    def _show_pane(self) -> None:
        if self._traveller and self._window.trip_toggle.isChecked():
            self.open_trip_pane().store.refresh()

    def _show_reminders(self) -> None:
        if self._traveller is None or self._window.tabs.currentIndex() != REMINDERS:
            return
        if self.reminder_list:
            self.reminder_list.refresh()
            return
        from ..trip.reminder_list import ReminderList

        self.reminder_list = ReminderList(self._chat.engine, self._chat.lang)
        self.reminder_list.set_traveller(self._traveller)
        _fill(self._window.tabs.widget(REMINDERS), self.reminder_list)


def _fill(holder: QWidget | None, page: QWidget) -> None:
    layout = holder.layout() if holder else None
    assert layout is not None
    layout.addWidget(page)
