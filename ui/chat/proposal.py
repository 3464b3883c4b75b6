"""A change that waits for a yes: its real effect, and the other ways that the message could be read."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from travel_agent.replies.events import Proposed

from ..theme import set_role
from ..widgets import button, label


class ProposalView(QFrame):
    """Signals:
    answered: what the chat shows for the click, and True, False or the number of another reading.
    corrections_asked: the `Call`s of its bookings.
    """

    answered = Signal(str, object)
    corrections_asked = Signal(object)

    def __init__(self, proposal: Proposed, *, is_open: bool) -> None:
        super().__init__()
        self.setProperty("role", "highlight" if is_open else "inset")
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 10, 12, 10)
        column.setSpacing(4)
        for line in proposal.lines:
            column.addWidget(label(line, "strong"))
        self._choices = QWidget()
        choices = QVBoxLayout(self._choices)
        choices.setContentsMargins(0, 6, 0, 0)
        yes, no = self.tr("Yes"), self.tr("No")
        self.yes_button = button(yes, partial(self.answered.emit, yes, True), role="primary", icon="check")
        self.no_button = button(no, partial(self.answered.emit, no, False), icon="close")
        self.yes_button.setAccessibleDescription(proposal.summary)
        self.correct_button = button(self.tr("Correct…"), partial(self.corrections_asked.emit, proposal.bookings))
        choices.addLayout(_row(self.yes_button, self.no_button, self.correct_button, QWidget()))
        if not proposal.bookings:
            self.correct_button.hide()
        if proposal.others:
            choices.addWidget(label(self.tr("Or did you mean:"), "small"))
        self.other_buttons = []
        for number, other in enumerate(proposal.others, 1):
            chosen = button(self.tr("This one"), partial(self.answered.emit, other, number), role="chip")
            chosen.setAccessibleDescription(other)
            self.other_buttons.append(chosen)
            choices.addLayout(_row(chosen, label(other)))
        column.addWidget(self._choices)
        self._choices.setVisible(is_open)

    def lapse(self) -> None:
        self._choices.hide()
        set_role(self, "inset")


def _row(*widgets: QWidget) -> QHBoxLayout:
    """The last one takes the room that is left."""
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget, widget is widgets[-1])
    return row
