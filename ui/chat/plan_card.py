"""A new plan in the chat: a line a day. The whole of it stands beside the chat."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout

from travel_agent.replies.events import PlanCard

from ..widgets import FlowLayout, button, label


class PlanCardView(QFrame):
    """Signals:
    opened, edited: its two buttons.
    """

    opened = Signal()
    edited = Signal()

    def __init__(self, card: PlanCard) -> None:
        super().__init__()
        self.setProperty("role", "card")
        column, buttons = QVBoxLayout(self), FlowLayout()
        column.setContentsMargins(14, 10, 12, 10)
        column.setSpacing(2)
        column.addWidget(label(card.title, "heading"))
        if card.terms:
            column.addWidget(label(card.terms, "accent"))
        for heading, stops in card.days:
            column.addSpacing(4)
            column.addWidget(label(heading, "small"))
            column.addWidget(label(stops))
        column.addSpacing(4)
        column.addWidget(label("\n".join(card.notes), "muted"))
        self.edit_button = button(self.tr("Change the details…"), self.edited.emit, icon="edit")
        buttons.addWidget(button(self.tr("Open the plan"), self.opened.emit, role="primary", icon="map"))
        buttons.addWidget(self.edit_button)
        column.addSpacing(4)
        column.addLayout(buttons)
