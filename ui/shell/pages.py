"""The side panel and the Trip and Reminders tabs, each built when it is first seen."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from .window import REMINDERS, TRIP, MainWindow

if TYPE_CHECKING:
    from travel_agent.task.services import Traveller

    from ..panel.side_panel import SidePanel
    from ..trip.reminder_list import ReminderList
    from ..trip.trip_tab import TripTab


class Pages(QObject):
    """Signals:
    panel_built: the `SidePanel`, once.
    """

    panel_built = Signal(object)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._chat = window.chat
        self._traveller: Traveller | None = None
        self.panel: SidePanel | None = None
        self.trip_tab: TripTab | None = None
        self.reminder_list: ReminderList | None = None
        window.tabs.currentChanged.connect(self._show_tab)
        window.panel_toggle.toggled.connect(self._show_panel)

    def set_traveller(self, traveller: "Traveller | None") -> None:
        """Between two profiles there is none, and nothing can be seen or edited.

        A temporary chat has trips and reminders of its own.
        """
        self._traveller = traveller
        if traveller:
            if self.panel:
                self.panel.set_memory(traveller.memory)
            if self.trip_tab:
                self.trip_tab.set_traveller(traveller)
            if self.reminder_list:
                self.reminder_list.set_traveller(traveller)
        for page in (self.panel, self.trip_tab, self.reminder_list):
            if page:
                page.setVisible(traveller is not None)
        self._show_panel()
        self._show_tab()

    def refresh(self) -> None:
        if self._traveller and self.panel:
            self.panel.refresh()
        self._show_tab()

    def show_unit(self) -> None:
        if self.trip_tab:
            self.trip_tab.set_unit(self._chat.unit)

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

    def show_trip(self, trip_id: str) -> None:
        self._window.tabs.setCurrentIndex(TRIP)
        if self.trip_tab:
            self.trip_tab.show_trip(trip_id)

    def _show_panel(self) -> None:
        if self._traveller and self._window.panel_toggle.isChecked():
            self.open_panel()

    def _show_tab(self) -> None:
        traveller, tabs = self._traveller, self._window.tabs
        if traveller is None:
            return
        if tabs.currentIndex() == TRIP:
            if self.trip_tab:
                self.trip_tab.refresh()
                return
            from ..trip.trip_tab import TripTab

            self.trip_tab = TripTab(self._chat.engine, self._chat.lang, self._chat.clock)
            self.trip_tab.set_unit(self._chat.unit)
            self.trip_tab.set_traveller(traveller)
            _fill(tabs.widget(TRIP), self.trip_tab)
        elif tabs.currentIndex() == REMINDERS:
            if self.reminder_list:
                self.reminder_list.refresh()
                return
            from ..trip.reminder_list import ReminderList

            self.reminder_list = ReminderList(self._chat.engine, self._chat.lang)
            self.reminder_list.set_traveller(traveller)
            _fill(tabs.widget(REMINDERS), self.reminder_list)


def _fill(holder: QWidget | None, page: QWidget) -> None:
    layout = holder.layout() if holder else None
    assert layout is not None
    layout.addWidget(page)
