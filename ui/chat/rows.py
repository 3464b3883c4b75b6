"""The small rows of a conversation: a message, a note, a forecast, a change to the memory."""

from datetime import datetime

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from travel_agent.common.texts import Lang
from travel_agent.memory.changes import describe_change
from travel_agent.memory.profile import PERSON, RELATION, USER, Change, Version
from travel_agent.settings.values import TemperatureUnit
from travel_agent.weather.forecast import Forecast
from travel_agent.weather.wording import attribution, describe_forecast

from ..icons import IconLabel, icon, weather_icon
from ..theme import set_role
from ..widgets import button, frame, label, link_button, set_tooltip

_BUBBLE_PADDING = 12


class UserRow(QWidget):
    def __init__(self, text: str, route: str, at: datetime) -> None:
        super().__init__()
        self.text = text
        self._words = label(text)
        self._bubble = frame("bubble")
        set_tooltip(self._bubble, f"{at:%Y-%m-%d %H:%M}")
        inside = QVBoxLayout(self._bubble)
        inside.setContentsMargins(_BUBBLE_PADDING, 8, _BUBBLE_PADDING, 8)
        inside.addWidget(self._words)
        self._line = QHBoxLayout()
        self._line.addWidget(self._bubble)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addLayout(self._line)
        routes = {
            "cancel": self.tr("Stopped the answer under way"),
            "queue": self.tr("Added to the answer under way"),
            "parallel": self.tr("Answered alongside the task under way"),
        }
        if route in routes:
            note = label(routes[route], "small")
            note.setAlignment(Qt.AlignmentFlag.AlignRight)
            column.addWidget(note)
        self._natural_width = self._words.fontMetrics().size(0, text[:400]).width() + 2 * _BUBBLE_PADDING + 4

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A wrapping label picks a squarish shape by itself, so the margin gives it the width of its text.
        self._line.setContentsMargins(max(self.width() // 6, self.width() - self._natural_width), 0, 0, 0)


class Note(QFrame):
    """An icon and a text, with an optional title. More can be added to `line`."""

    def __init__(self, icon_name: str, text: str, *, role: str = "", title: str = "", text_role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        caution = role == "notice" or text_role == "caution"
        color = "warning" if caution else "muted" if text_role == "muted" else "accent"
        self.text = label(text, "caution" if caution else text_role)
        self.line = QHBoxLayout(self)
        self.line.setContentsMargins(*((10, 7, 10, 7) if role else (0, 0, 0, 0)))
        self.line.setSpacing(7)
        self.line.addWidget(IconLabel(icon(icon_name, color)), alignment=Qt.AlignmentFlag.AlignTop)
        if title:
            words = QVBoxLayout()
            words.setSpacing(2)
            words.addWidget(label(title, "strong"))
            words.addWidget(self.text)
            self.line.addLayout(words, 1)
        else:
            self.line.addWidget(self.text, 1)


class ForecastStrip(QFrame):
    def __init__(self, forecast: Forecast, lang: Lang, unit: TemperatureUnit) -> None:
        super().__init__()
        self.setProperty("role", "inset")
        self._forecast = forecast
        self._lang = lang
        self.text = label()
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 6, 10, 6)
        row.setSpacing(9)
        row.addWidget(IconLabel(weather_icon(forecast.condition), 28))
        row.addWidget(self.text, 1)
        if credit := attribution(forecast):
            row.addWidget(link_button(*credit))
        self.set_unit(unit)

    def set_unit(self, unit: TemperatureUnit) -> None:
        self.text.setText(describe_forecast(self._lang, self._forecast, unit))


class RememberedChip(QFrame):
    """Signals:
    undo_asked: Undo was pressed.
    """

    undo_asked = Signal()

    def __init__(self, version: Version, lang: Lang) -> None:
        super().__init__()
        self.setProperty("role", "highlight")
        self.version = version
        self.changes = ("；" if lang == "zh" else "; ").join(describe_change(lang, each) for each in _told(version))
        wording = self.tr("Changed back: {changes}") if version.target else self.tr("Remembered: {changes}")
        self.text = label(wording.format(changes=self.changes))
        self.undo_button = button(self.tr("Undo"), self._ask, role="link", icon="undo")
        self.undo_button.setAccessibleDescription(self.text.text())
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 5, 8, 5)
        row.setSpacing(7)
        row.addWidget(IconLabel(icon("bookmark", "accent")))
        row.addWidget(self.text, 1)
        row.addWidget(self.undo_button)

    def show_undone(self, *, changed: bool) -> None:
        wording = self.tr("Undone: {changes}") if changed else self.tr("Already undone or changed since: {changes}")
        self.text.setText(wording.format(changes=self.changes))
        set_role(self.text, "muted")
        set_role(self, "inset")
        self.undo_button.hide()

    def _ask(self) -> None:
        self.undo_button.setEnabled(False)
        self.undo_asked.emit()


def _told(version: Version) -> list[Change]:
    """A companion's own line already says who they are to the user."""
    people = {change.entry.owner for change in version.changes if change.entry.key == PERSON}
    return [
        change
        for change in version.changes
        if not (change.entry.key == RELATION and change.entry.owner in people and change.entry.value["b"] == USER)
    ]
