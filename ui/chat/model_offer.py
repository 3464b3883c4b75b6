"""The first-run card: what a model adds, and the three ways on."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout

from ..widgets import FlowLayout, button, label


class ModelOffer(QFrame):
    """Signals:
    chosen: `local`, `provider` or `none`.
    """

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "inset")
        self.setMaximumWidth(560)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 10, 14, 10)
        column.setSpacing(4)
        column.addWidget(label(self.tr("Add a language model?"), "strong"))
        benefit = self.tr(
            "Sights, weather and plans work as they are. A model also answers open questions, "
            "follows looser wording and has ideas for any city."
        )
        column.addWidget(label(benefit, "muted"))
        choices = FlowLayout()
        for way, title in (
            ("local", self.tr("Find one on this computer")),
            ("provider", self.tr("Use a provider")),
            ("none", self.tr("No model")),
        ):
            choices.addWidget(button(title, partial(self.chosen.emit, way), role="flat" if way == "none" else ""))
        column.addLayout(choices)
