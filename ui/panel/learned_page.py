"""What the assistant has picked up without being told: category weights, and the history behind them."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from travel_agent.common.preferences import label as label_of
from travel_agent.common.texts import Lang
from travel_agent.memory.activity import ACCEPTED, HALF_LIFE_DAYS, REJECTED, SEARCHED

from ..theme import colors
from ..widgets import frame, icon_button, label
from .controls import add_line, column
from .rows import RowList
from .snapshot import Snapshot


class WeightBar(QWidget):
    """Grows from the middle: right for a liking, left for a dislike."""

    def __init__(self, weight: float) -> None:
        super().__init__()
        self.weight = weight
        self.setFixedHeight(12)

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, middle = colors(), self.width() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(scheme.border))
            painter.drawRoundedRect(QRectF(0, 3, self.width(), 6), 3, 3)
            painter.setBrush(QColor(scheme.accent if self.weight > 0 else scheme.danger))
            painter.drawRoundedRect(QRectF(middle, 3, middle * self.weight, 6).normalized(), 2, 2)
            painter.fillRect(QRectF(middle - 0.5, 0, 1, 12), QColor(scheme.muted))


class LearnedPage(QWidget):
    """Signals:
    forget_weight: a category.
    forget_item: a history list's key, and a name in it.
    """

    forget_weight = Signal(str)
    forget_item = Signal(str, str)

    def __init__(self, lang: Lang) -> None:
        super().__init__()
        self._lang = lang
        self.weights = RowList(self._make_weight, page=20, spacing=0)
        self._about_weights = label(role="small")
        layout = column(self, margin=12)
        layout.addWidget(label(self.tr("Learned tastes"), "strong", selectable=False))
        layout.addWidget(self._about_weights)
        layout.addWidget(self.weights)
        self.lists: dict[str, RowList] = {}
        self._empty: dict[str, QWidget] = {}
        for key, title in (
            (SEARCHED, self.tr("Cities searched")),
            (ACCEPTED, self.tr("Places accepted")),
            (REJECTED, self.tr("Places turned down")),
        ):
            self.lists[key] = RowList(partial(self._make_item, key), page=6, spacing=0)
            self._empty[key] = label(self.tr("None yet"), "small")
            for part in (frame("divider"), label(title, "strong", selectable=False), self._empty[key], self.lists[key]):
                layout.addWidget(part)
        self.share = QCheckBox(self.tr("Learn from other profiles\non this computer"))
        layout.addWidget(frame("divider"))
        layout.addWidget(self.share)
        about_sharing = self.tr(
            "Profiles that turn this on nudge each other's ranking with the places they accepted. "
            "Nothing leaves this computer."
        )
        layout.addWidget(label(about_sharing, "small"))
        layout.addStretch()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        weights = sorted(snapshot.weights.items(), key=lambda item: -item[1])
        self.weights.show_items({item: item for item in weights})
        self._about_weights.setText(
            self.tr("They fade by half every {days} days. What you say always counts for more.").format(
                days=HALF_LIFE_DAYS
            )
            if weights
            else self.tr("None yet. They come from the places that you accept, turn down or rate.")
        )
        for key, rows in self.lists.items():
            names = getattr(snapshot.history, key)
            rows.show_items({name: name for name in reversed(names)})
            self._empty[key].setVisible(not names)
        self.share.setChecked(snapshot.shares_learning)

    def _make_weight(self, item: tuple[str, float]) -> QWidget:
        (category, weight), row = item, QWidget()
        name = label_of(self._lang, category)
        bar, amount = WeightBar(weight), label(f"{weight:+.0%}".replace("-", "−"), "small", wrap=False)
        bar.setAccessibleName(f"{name} {amount.text()}")
        amount.setMinimumWidth(amount.fontMetrics().horizontalAdvance("+100%"))
        amount.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        forget = icon_button(
            "close", self.tr("Forget: {name}").format(name=name), lambda: self.forget_weight.emit(category)
        )
        add_line(column(row), (label(name), 3), (bar, 2), (amount, 0), (forget, 0), spacing=4)
        return row

    def _make_item(self, key: str, name: str) -> QWidget:
        row = QWidget()
        forget = icon_button(
            "close", self.tr("Forget: {name}").format(name=name), lambda: self.forget_item.emit(key, name)
        )
        add_line(column(row), (label(name), 1), (forget, 0))
        return row
