"""The icons of `resources/icons`, tinted at each paint so that they follow the scheme."""

from functools import cache, lru_cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from travel_agent.common.bundle import resource_path

from .theme import colors

_SHARED_WEATHER = {"showers": "rain", "heavy_rain": "rain", "sleet": "snow", "heavy_snow": "snow", None: "typical"}


def icon(name: str, color: str = "muted") -> QIcon:
    """`name` is a file's stem, and `color` a field of `theme.Colors`."""
    return QIcon(_TintedIcon(_source(name), color))


def weather_icon(condition: str | None) -> QIcon:
    """For a `Forecast.condition`. None gives a thermometer."""
    return icon(f"weather_{_SHARED_WEATHER.get(condition, condition)}", "accent")


def app_icon() -> QIcon:
    return QIcon(str(resource_path("icons", "app.svg")))


class IconLabel(QWidget):
    """Shows an icon. A label's pixmap would keep its colour and scale when the scheme or screen changes."""

    def __init__(self, shown: QIcon, size: int = 16, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._icon = shown
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


@cache
def _source(name: str) -> str:
    return resource_path("icons", f"{name}.svg").read_text(encoding="utf-8")


@lru_cache(maxsize=256)
def _render(source: str, color: str, side: int) -> QPixmap:
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(source.replace("currentColor", color).encode()).render(painter)
    return pixmap


class _TintedIcon(QIconEngine):
    def __init__(self, source: str, color: str) -> None:
        super().__init__()
        self._source = source
        self._color = color

    def clone(self) -> QIconEngine:
        return _TintedIcon(self._source, self._color)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        color = getattr(colors(), "disabled" if mode == QIcon.Mode.Disabled else self._color)
        return QPixmap(_render(self._source, color, max(1, min(size.width(), size.height()))))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        square = QRect(rect.x() + (rect.width() - side) // 2, rect.y() + (rect.height() - side) // 2, side, side)
        painter.drawPixmap(square, self.pixmap(square.size() * painter.device().devicePixelRatioF(), mode, state))
