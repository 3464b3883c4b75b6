"""What an empty conversation shows."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from ..icons import IconLabel, app_icon
from ..widgets import button, label
from .model_offer import ModelOffer

_ROOMY_HEIGHT, _OFFER_HEIGHT = 340, 130


class Welcome(QScrollArea):
    """Signals:
    chosen: the text of an example.
    """

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        title = label(self.tr("Where to next?"), "title")
        promise = label(
            self.tr("Name a city and a day. I check the weather and opening hours, and remember what you like."),
            "muted",
        )
        content = QWidget()
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column = QVBoxLayout(content)
        column.setContentsMargins(24, 12, 24, 12)
        column.setSpacing(8)
        column.addStretch(3)
        emblem = IconLabel(app_icon(), 60)
        self._trimmings = (emblem, promise)
        column.addWidget(emblem, alignment=Qt.AlignmentFlag.AlignHCenter)
        for text in (title, promise):
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            column.addWidget(text)
        column.addSpacing(12)
        examples = QVBoxLayout()
        for icon, example in (
            ("pin", self.tr("What should I see in London tomorrow?")),
            ("people", self.tr("Somewhere free in Paris on Saturday, with a child")),
            ("map", self.tr("Plan 3 days in Tokyo")),
            ("weather_clear", self.tr("Where should I go in March?")),
        ):
            choice = button(example, partial(self.chosen.emit, example), role="example", icon=icon)
            examples.addWidget(choice)
        centred = QHBoxLayout()
        centred.addStretch()
        centred.addLayout(examples)
        centred.addStretch()
        column.addLayout(centred)
        self.model_offer = ModelOffer()
        self.model_offer.hide()
        offer = QHBoxLayout()
        offer.addStretch()
        offer.addWidget(self.model_offer, 100)
        offer.addStretch()
        column.addSpacing(8)
        column.addLayout(offer)
        column.addStretch(4)
        self.setWidget(content)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._trim()

    def offer_model(self, offers: bool) -> None:
        self.model_offer.setVisible(offers)
        self._trim()

    def _trim(self) -> None:
        for part in self._trimmings:  # In a low window the examples come first.
            part.setVisible(self.height() >= _ROOMY_HEIGHT + _OFFER_HEIGHT * (not self.model_offer.isHidden()))
