"""The pending reminders."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QStackedLayout, QVBoxLayout, QWidget

from travel_agent.commands.executor import execute
from travel_agent.commands.vocabulary.writes import CancelReminders
from travel_agent.common.texts import Lang, say
from travel_agent.task.services import Traveller
from travel_agent.trips.reminders import Reminder, ReminderBook, describe_time, local_now

from ..engine import Engine
from ..icons import IconLabel, icon
from ..widgets import button, clear_layout, frame, label
from .empty_state import empty_state


class ReminderList(QWidget):
    """Signals:
    changed: a reminder was cancelled here.
    """

    changed = Signal()

    def __init__(self, engine: Engine, lang: Lang, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._engine, self._lang = engine, lang
        self._traveller: Traveller | None = None
        self._shown: list[tuple[Reminder, str]] = []
        self.cancel_buttons: list[QPushButton] = []
        content = QWidget()
        self._rows = QVBoxLayout(content)
        self._rows.setContentsMargins(0, 0, 0, 0)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(content)
        self._pages = QStackedLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 12, 14, 12)
        column.addLayout(self._pages, 1)
        hint = self.tr("Ask in the chat, for example “Remind me tomorrow at 9 to book tickets”.")
        self._pages.addWidget(empty_state("bell", self.tr("No reminders"), hint))
        self._pages.addWidget(scroll)
        column.addWidget(label(say(lang, "reminders.must_be_running"), "inset"))

    def set_traveller(self, traveller: Traveller) -> None:
        self._traveller = traveller
        self._show([])
        self.refresh()

    def refresh(self) -> None:
        if traveller := self._traveller:
            # An answer that arrives after a change of profile is dropped.
            self._engine.call(
                partial(self._load, traveller.reminders),
                lambda rows: self._show(rows) if traveller is self._traveller else None,
            )

    def _load(self, book: ReminderBook) -> list[tuple[Reminder, str]]:
        """In the engine's thread."""
        now = local_now()
        return [(reminder, describe_time(self._lang, reminder, now)) for reminder in book.pending()]

    def _show(self, rows: list[tuple[Reminder, str]]) -> None:
        if rows == self._shown:
            return
        focused = next((row for row, cancel in enumerate(self.cancel_buttons) if cancel.hasFocus()), None)
        self._shown, self.cancel_buttons = rows, []
        clear_layout(self._rows)
        for reminder, when in rows:
            self._rows.addWidget(self._build_row(reminder, when))
        self._rows.addStretch()
        self._pages.setCurrentIndex(bool(rows))
        if rows and focused is not None:
            self.cancel_buttons[min(focused, len(rows) - 1)].setFocus()

    def _build_row(self, reminder: Reminder, when: str) -> QFrame:
        card, text = frame("card"), QVBoxLayout()
        text.setSpacing(0)
        text.addWidget(label(reminder.text, "strong"))
        text.addWidget(label(when[:1].upper() + when[1:], "muted"))
        cancel = button(self.tr("Cancel"), partial(self._cancel, reminder), role="flat", icon="close")
        cancel.setAccessibleName(self.tr("Cancel the reminder: {text}").format(text=reminder.text))
        self.cancel_buttons.append(cancel)
        line = QHBoxLayout(card)
        line.setContentsMargins(12, 8, 8, 8)
        line.setSpacing(12)
        line.addWidget(IconLabel(icon("refresh" if reminder.repeat else "bell", "accent"), 20))
        line.addLayout(text, 1)
        line.addWidget(cancel)
        return card

    def _cancel(self, reminder: Reminder) -> None:
        def cancel(traveller: Traveller) -> None:
            # It may have fired, or been cancelled elsewhere, since it was shown.
            if any(pending.id == reminder.id for pending in traveller.reminders.pending()):
                execute(traveller, [CancelReminders(ids=(reminder.id,))], now=local_now(), lang=self._lang)

        if self._traveller:
            self._engine.call(partial(cancel, self._traveller), lambda _: self.changed.emit())
            self.refresh()
