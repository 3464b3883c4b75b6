"""The Chat tab. It takes typing before the core has loaded, so it imports none of it."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QLayout, QProgressBar, QVBoxLayout, QWidget

from travel_agent.common.texts import Lang

from ..engine import Engine
from ..widgets import button, label
from .composer import Composer
from .transcript import Transcript, side_margin
from .welcome import Welcome

if TYPE_CHECKING:
    from travel_agent.dialogue.chat import Chat
    from travel_agent.settings.values import TemperatureUnit

    from ..pictures import Pictures
    from .presenter import Presenter, Press

Clock = Callable[[], datetime]


class ChatView(QWidget):
    """Signals:
    changed: a message, an answer or an undo may have changed what other views show.
    plan_asked, terms_asked: the id of a trip to open, or whose form to open.
    trip_shown: the id of the conversation's trip, or an empty string.
    previewed: the `Trip` that a proposal would give, or None once it has lapsed.
    cards_shown: the latest answer's `Card`s.
    model_missed: the server has no model of the name that is set.
    """

    changed = Signal()
    plan_asked = Signal(str)
    terms_asked = Signal(str)
    trip_shown = Signal(str)
    previewed = Signal(object)
    cards_shown = Signal(object)
    model_missed = Signal()

    def __init__(self, engine: Engine, lang: Lang, clock: Clock) -> None:
        super().__init__()
        self.engine = engine
        self.lang = lang
        self.clock = clock
        self.unit: TemperatureUnit = "C"
        self.presenter: Presenter | None = None
        self._waiting: list[tuple[str, Press, datetime]] = []
        self.refusing = False
        self.welcome = Welcome()
        self.transcript = Transcript()
        self.composer = Composer()
        self.problem = label("", "notice")
        self.stage = label("", "small", wrap=False)
        self._temporary = label(self.tr("Temporary: nothing here is stored"), "badge", wrap=False)
        self._progress = QProgressBar(maximum=0)
        self._progress.setFixedSize(40, 6)
        self._progress.setAccessibleName(self.tr("Working…"))
        self.latest_button = button(self.tr("More below"), self.transcript.follow, role="link", icon="down")
        self.latest_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        status = QHBoxLayout()
        status.addStrut(24)
        status.setContentsMargins(4, 0, 0, 0)
        status.setSpacing(8)
        status.addWidget(self._progress)
        status.addWidget(self.stage, 1)
        status.addWidget(self._temporary, alignment=Qt.AlignmentFlag.AlignVCenter)
        status.addWidget(self.latest_button)
        self._bottom = QVBoxLayout()
        self._bottom.setSpacing(2)
        self._bottom.addWidget(self.problem)
        self._bottom.addLayout(status)
        self._bottom.addWidget(self.composer)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.welcome, 1)
        column.addWidget(self.transcript, 1)
        column.addLayout(self._bottom)
        for hidden in (self.transcript, self.problem, self._temporary, self._progress, self.latest_button):
            hidden.hide()
        self.setFocusProxy(self.composer)
        self.transcript.scrolled.connect(lambda: self.latest_button.setVisible(self.transcript.has_more_below))
        self.welcome.chosen.connect(self.send)
        self.composer.submitted.connect(self.send)
        self.composer.stopped.connect(self.stop)
        self.composer.input.paged.connect(self.transcript.turn_page)
        QShortcut(Qt.Key.Key_Escape, self, self.stop)

    @cached_property
    def pictures(self) -> "Pictures":
        from ..pictures import Pictures

        return Pictures(self.engine, self)

    def attach(self, chat: "Chat") -> None:
        """Show this conversation, and send it the messages that were waiting for one."""
        from .presenter import Presenter

        self._close_presenter()
        self._temporary.setVisible(chat.temporary)
        self.presenter = Presenter(self, chat)
        waiting, self._waiting = self._waiting, []
        for text, press, now in waiting:
            self.presenter.submit(text, press, now)

    def detach(self) -> None:
        """Nothing more of the conversation is shown. Messages that never reached one return to the input."""
        self._close_presenter()
        self.stop()

    def refuse_messages(self, cause: str) -> None:
        """No conversation could be opened, so what is typed stays in the input."""
        self.detach()
        self.refusing = True
        self.show_problem(cause)

    def send(self, text: str, press: "Press" = None) -> None:
        self.composer.setFocus()
        if self.presenter:
            self.presenter.submit(text, press, self.clock())
        elif self.refusing:
            self.composer.give_back(text)
        else:
            self._waiting.append((text, press, self.clock()))
            self.show_status(self.tr("Starting. Your message is waiting."), busy=True)

    def stop(self) -> None:
        if self.presenter:
            self.presenter.stop()
            return
        while self._waiting:
            self.composer.give_back(self._waiting.pop()[0])
        self.show_status("", busy=False)

    def set_unit(self, unit: "TemperatureUnit") -> None:
        self.unit = unit
        if self.presenter:
            self.presenter.show_unit()

    def show_status(self, text: str, *, busy: bool) -> None:
        self.stage.setText(text)
        self._progress.setVisible(busy)
        if not busy and self.composer.stop_button.hasFocus():
            self.composer.setFocus()
        self.composer.stop_button.setVisible(busy)

    def show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))

    def show_empty(self, empty: bool) -> None:
        self.welcome.setVisible(empty)
        self.transcript.setVisible(not empty)
        if empty:
            self.latest_button.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        margin = side_margin(self.width())
        self._bottom.setContentsMargins(margin, 2, margin, 14)

    def focusNextPrevChild(self, forward: bool) -> bool:
        # Rows are built out of order and after the rest of the window, so Qt's own chain would jump about.
        chain = [self.transcript, *(stop for row in self.transcript.rows for stop in _tab_stops(row.layout()))]
        chain += [self.composer.input, self.composer.stop_button, self.composer.send_button]
        for first, second in pairwise(chain):
            self.setTabOrder(first, second)
        moved = super().focusNextPrevChild(forward)
        if (focused := self.focusWidget()) and self.transcript.viewport().isAncestorOf(focused):
            self.transcript.ensureWidgetVisible(focused)
        return moved

    def _close_presenter(self) -> None:
        if self.presenter:
            self.presenter.close()
            self.presenter = None
        self.refusing = False
        self.transcript.clear()
        self.show_problem("")


def _tab_stops(layout: QLayout | None) -> list[QWidget]:
    stops: list[QWidget] = []
    for index in range(layout.count() if layout else 0):
        item = layout.itemAt(index) if layout else None
        if item and (widget := item.widget()):
            takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            stops += [widget] if takes_tab else _tab_stops(widget.layout())
        elif item:
            stops += _tab_stops(item.layout())
    return stops
