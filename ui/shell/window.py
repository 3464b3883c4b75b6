"""The frame of the main window. It shows before the core has loaded; `controller.py` brings it to life."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMainWindow, QSplitter, QTabWidget, QToolButton, QVBoxLayout, QWidget

from travel_agent.memory.folders import DEFAULT_PROFILE

from ..chat.view import ChatView
from ..icons import IconLabel, app_icon, icon
from ..screen import resize_to_fit, room_for
from ..widgets import icon_button, label
from .sidebar import Sidebar

CHAT, REMINDERS = range(2)
_SETTLE_MS = 10  # Lets the first frame and the keyboard focus arrive.
_FIRST_SIZE = (1240, 800)
_FIRST_WIDTHS = [210, 690, 0, 340]
_CHAT_WIDTH, _ROOMY_TRIP_WIDTH = 400, 700  # Beside each other.


def holder() -> QFrame:
    """An empty place for a part that is built on first use."""
    made = QFrame()
    QVBoxLayout(made).setContentsMargins(0, 0, 0, 0)
    return made


class Banner(QFrame):
    """Notices that belong to no answer. They stay until dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self._notices: list[str] = []
        self.text = label("", "caution")
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 4, 4, 4)
        row.addWidget(IconLabel(icon("warning", "warning")))
        row.addWidget(self.text, 1)
        row.addWidget(icon_button("close", self.tr("Dismiss"), self.dismiss), alignment=Qt.AlignmentFlag.AlignTop)
        self.hide()

    def add(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices = [*self._notices[-3:], notice]
            self.text.setText("\n".join(self._notices))
            self.show()

    def dismiss(self) -> None:
        self._notices = []
        self.text.clear()
        self.hide()


class MainWindow(QMainWindow):
    """Signals:
    first_painted: the window is on screen, so slow work can start.
    closed: it was closed.
    file_dropped: its `Path`.
    """

    first_painted = Signal()
    closed = Signal()
    file_dropped = Signal(object)

    def __init__(self, chat: ChatView, data_dir: Path) -> None:
        super().__init__()
        self.app_name = self.tr("Travel Assistant")
        self.setWindowTitle(self.app_name)
        self.setWindowIcon(app_icon())
        self.saved = QSettings(str(data_dir / "window.ini"), QSettings.Format.IniFormat, self)
        self._painted = False
        self.chat = chat
        self.sidebar = Sidebar()
        self.banner = Banner()
        self.panel_holder = holder()
        self.panel_holder.setProperty("role", "sidebar")
        self.panel_holder.setMinimumWidth(300)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(self.tr("Views"))
        self.tabs.addTab(chat, icon("chat"), self.tr("Chat"))
        self.tabs.addTab(holder(), icon("bell"), self.tr("Reminders"))
        self.tabs.setMinimumWidth(338)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.trip_holder = holder()
        self.trip_holder.setMinimumWidth(290)
        self.sidebar_toggle = _toggle(self.sidebar, "sidebar_left", self.tr("Show or hide the chat list"))
        self.trip_toggle = _toggle(self.trip_holder, "map", self.tr("Show or hide the trip and its map"))
        self.panel_toggle = _toggle(self.panel_holder, "person", self.tr("Show or hide the preferences"))
        self.trip_toggle.setText(self.tr("Trip"))
        self.trip_toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.tabs.setCornerWidget(_corner(self.sidebar_toggle), Qt.Corner.TopLeftCorner)
        self.tabs.setCornerWidget(_corner(self.trip_toggle, self.panel_toggle), Qt.Corner.TopRightCorner)
        self.setAcceptDrops(True)
        middle = QWidget()
        column = QVBoxLayout(middle)
        column.setContentsMargins(0, 4, 0, 0)
        column.setSpacing(0)
        inset = QVBoxLayout()
        inset.setContentsMargins(8, 0, 8, 0)
        inset.addWidget(self.banner)
        column.addLayout(inset)
        column.addWidget(self.tabs, 1)
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for part in (self.sidebar, middle, self.trip_holder, self.panel_holder):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self.setCentralWidget(self._splitter)
        self._restore()
        self._folded_for_trip: list[QToolButton] = []
        self.trip_toggle.toggled.connect(self._lay_out_trip)
        for toggle in (self.sidebar_toggle, self.panel_toggle):
            toggle.toggled.connect(partial(self._make_room, toggle))
        chat.setFocus()

    def show_profiles(self, names: list[str], current: str) -> None:
        """The title names the profile too, since the sidebar can be hidden."""
        self.sidebar.show_profiles(names, current)
        self.setWindowTitle(self.app_name if current == DEFAULT_PROFILE else f"{current} – {self.app_name}")

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            QTimer.singleShot(_SETTLE_MS, self, self.first_painted.emit)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.trip_toggle.setChecked(False)  # The next start has a new chat, and no trip beside it.
        self.saved.setValue("geometry", self.saveGeometry())
        self.saved.setValue("four_columns", self._splitter.saveState())
        self.saved.setValue("sidebar", self.sidebar_toggle.isChecked())
        self.saved.setValue("panel", self.panel_toggle.isChecked())
        self.saved.sync()
        with suppress(OSError):
            Path(self.saved.fileName()).chmod(0o600)
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in filter(QUrl.isLocalFile, event.mimeData().urls()):
            self.file_dropped.emit(Path(url.toLocalFile()))

    def _lay_out_trip(self, opened: bool) -> None:
        """The side columns give way to the trip while it is open."""
        if not opened:
            folded, self._folded_for_trip = self._folded_for_trip, []
            for toggle in folded:
                toggle.setChecked(True)
            return
        sides = {self.panel_toggle: self.panel_holder, self.sidebar_toggle: self.sidebar}
        for toggle in sides:
            taken = sum(part.width() for other, part in sides.items() if other.isChecked())
            if toggle.isChecked() and self.width() - taken < _CHAT_WIDTH + _ROOMY_TRIP_WIDTH:
                self._folded_for_trip.append(toggle)
                toggle.setChecked(False)
        self._share_width()

    def _share_width(self) -> None:
        left, right = (
            _FIRST_WIDTHS[0] * self.sidebar_toggle.isChecked(),
            _FIRST_WIDTHS[-1] * self.panel_toggle.isChecked(),
        )
        room = self.width() - left - right
        chat = max(min(_CHAT_WIDTH, room // 2), room * 3 // 10)
        self._splitter.setSizes([left, chat, room - chat, right])

    def _make_room(self, toggle: QToolButton, opened: bool) -> None:
        """Where the screen cannot hold all the columns, they take turns."""
        parts = {
            self.sidebar_toggle: self.sidebar,
            self.panel_toggle: self.panel_holder,
            self.trip_toggle: self.trip_holder,
        }
        for other in parts if opened else ():
            needed = self.tabs.minimumWidth() + sum(
                part.minimumWidth() + 1 for one, part in parts.items() if one.isChecked()
            )
            if other is not toggle and needed > room_for(self).width():
                self._folded_for_trip = []
                other.setChecked(False)
        if self.trip_toggle.isChecked():
            self._share_width()

    def _restore(self) -> None:
        geometry, columns = self.saved.value("geometry"), self.saved.value("four_columns")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            resize_to_fit(self, *_FIRST_SIZE)
        if not (isinstance(columns, QByteArray) and self._splitter.restoreState(columns)):
            self._splitter.setSizes(_FIRST_WIDTHS)
        self.trip_toggle.setChecked(False)
        # On a small screen the chat comes first.
        self.sidebar_toggle.setChecked(bool(self.saved.value("sidebar", self.width() >= 1100, bool)))
        self.panel_toggle.setChecked(bool(self.saved.value("panel", self.width() >= 860, bool)))


def _toggle(part: QWidget, icon_name: str, name: str) -> QToolButton:
    toggle = icon_button(icon_name, name)
    toggle.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    toggle.setCheckable(True)
    toggle.setChecked(True)
    toggle.toggled.connect(part.setVisible)
    return toggle


def _corner(*toggles: QToolButton) -> QWidget:
    corner = QWidget()
    row = QHBoxLayout(corner)
    row.setContentsMargins(4, 3, 4, 1)
    row.setSpacing(2)
    for toggle in toggles:
        row.addWidget(toggle)
    return corner
