"""A map that pans and zooms. Without tiles it still has the route, a grid, a scale and the city's other places."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from travel_agent.common.texts import Lang
from travel_agent.common.units import format_distance, km_per_unit
from travel_agent.pictures.tiles import Tile

from ..pictures import Pictures
from ..theme import colors, is_dark
from ..widgets import icon_button, open_link
from .map_marks import Mark, paint_marks

_SIDE, _LEAST_ZOOM, _MOST_ZOOM, _MOST_FITTED_ZOOM = 256, 2, 18, 15
_EQUATOR_KM, _KEY_STEP, _REACH = 40_075, 80, 14
_PAN_KEYS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class MapView(QWidget):
    """Signals:
    picked: a `Mark` that was clicked, and where on the screen.
    """

    picked = Signal(object, QPoint)

    def __init__(self, lang: Lang, pictures: Pictures) -> None:
        super().__init__()
        self._lang, self._pictures = lang, pictures
        self.marks: list[Mark] = []
        self.shown: list[tuple[Mark, QPointF]] = []
        self.selected: Mark | None = None
        self.centre, self.zoom, self.day, self.in_china = QPointF(0.5, 0.5), _LEAST_ZOOM, -1, False
        self._fitted: Sequence[QPointF] = ()
        self._is_fitted = True  # Until the user moves it.
        self._pressed: QPointF | None = None
        self._has_panned = False
        self._wheel = 0
        self._credit: tuple[QRectF, str] = (QRectF(), "")
        self.setAccessibleName(self.tr("Map"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumSize(160, 130)
        column = QVBoxLayout(self)
        column.setSpacing(3)
        for name, title, act in (
            ("add", self.tr("Zoom in"), lambda: self.zoom_by(1)),
            ("minus", self.tr("Zoom out"), lambda: self.zoom_by(-1)),
            ("fit", self.tr("Show all stops"), lambda: self.fit(self._fitted)),
        ):
            control = icon_button(name, title, act, role="")
            control.setCursor(Qt.CursorShape.ArrowCursor)
            column.addWidget(control, alignment=Qt.AlignmentFlag.AlignRight)
        column.addStretch()
        pictures.tile_arrived.connect(self._repaint)

    @property
    def _world(self) -> int:
        return _SIDE << self.zoom

    def fit(self, points: Sequence[QPointF]) -> None:
        self._fitted, self._is_fitted = points, True
        if points:
            bounds = QPolygonF(list(points)).boundingRect()
            room = min(
                max(self.width() - 70, 40) / (bounds.width() + 1e-9),
                max(self.height() - 70, 40) / (bounds.height() + 1e-9),
            )
            self.centre = bounds.center()
            self.zoom = max(_LEAST_ZOOM, min(int(math.log2(max(room / _SIDE, 1))), _MOST_FITTED_ZOOM))
        self.update()

    def select(self, mark: Mark | None) -> None:
        self.selected = mark
        if mark and not QRectF(self.rect()).adjusted(16, 16, -16, -16).contains(self.to_screen(mark.at)):
            self.centre, self._is_fitted = QPointF(mark.at), False
        self.update()

    def to_screen(self, at: QPointF) -> QPointF:
        return (at - self.centre) * self._world + QRectF(self.rect()).center()

    def zoom_by(self, steps: int, around: QPointF | None = None) -> None:
        offset = QPointF() if around is None else around - QRectF(self.rect()).center()
        self._pan(-offset)
        self.zoom = max(_LEAST_ZOOM, min(self.zoom + steps, _MOST_ZOOM))
        self._pan(offset)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_fitted:
            self.fit(self._fitted)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()  # A touchpad sends many small steps.
        if steps := int(self._wheel / 120):
            self._wheel = 0
            self.zoom_by(steps, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._has_panned = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            moved = event.position() - self._pressed
            if self._has_panned or moved.manhattanLength() >= QApplication.startDragDistance():
                self._pressed, self._has_panned = event.position(), True
                self._pan(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, was_click, self._pressed = event.position(), self._pressed is not None and not self._has_panned, None
        near = [(far, mark) for mark, at in self.shown if (far := (at - point).manhattanLength()) <= _REACH]
        if was_click and self._credit[0].contains(point):
            open_link(self._credit[1])
        elif was_click and near:
            self.picked.emit(min(near, key=lambda pair: pair[0])[1], self.mapToGlobal(point.toPoint()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(1, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := next((way for key, way in _PAN_KEYS.items() if key == event.key()), None):
            self._pan(QPointF(*way) * _KEY_STEP)
        elif event.text() in ("+", "=", "-"):
            self.zoom_by(-1 if event.text() == "-" else 1)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colors().sidebar))
            has_tiles = self._paint_tiles(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.shown = paint_marks(
                painter, QRectF(self.rect()), self.marks, self.to_screen,
                day=self.day, selected=self.selected, labels_spares=not has_tiles,
            )  # fmt: skip
            self._paint_margin(painter, has_tiles)

    def _paint_tiles(self, painter: QPainter) -> bool:
        corner, count = self.to_screen(QPointF()).toPoint(), 1 << self.zoom
        squares = [
            (
                Tile(self.zoom, x % count, y, self.in_china),
                QRectF(corner.x() + x * _SIDE, corner.y() + y * _SIDE, _SIDE, _SIDE),
            )
            for x in range(-corner.x() // _SIDE, (self.width() - corner.x()) // _SIDE + 1)
            for y in range(max(-corner.y() // _SIDE, 0), min((self.height() - corner.y()) // _SIDE + 1, count))
        ]
        self._pictures.tiles_in_view, has_tiles = frozenset(tile for tile, _ in squares), False
        painter.setPen(QColor(colors().border))
        for tile, square in squares:
            image, part = self._pictures.tile(tile, may_ask=bool(self.marks)), QRectF(0, 0, 1, 1)
            if image is None:  # A quarter of the one above stands in, if it is at hand.
                image = self._pictures.tile(Tile(tile.zoom - 1, tile.x // 2, tile.y // 2, tile.in_china), may_ask=False)
                part = QRectF(tile.x % 2 / 2, tile.y % 2 / 2, 0.5, 0.5)
            if image is None:
                for step in range(0, _SIDE, _SIDE // 4):
                    painter.drawLine(square.topLeft() + QPointF(step, 0), square.bottomLeft() + QPointF(step, 0))
                    painter.drawLine(square.topLeft() + QPointF(0, step), square.topRight() + QPointF(0, step))
            else:
                has_tiles = True
                painter.drawImage(square, image, QRectF(part.topLeft() * image.width(), part.size() * image.width()))
                painter.fillRect(square, QColor(20, 24, 26, 130) if is_dark() else QColor(255, 255, 255, 50))
        return has_tiles

    def _paint_margin(self, painter: QPainter, has_tiles: bool) -> None:
        font, scheme = self.font(), colors()
        font.setPixelSize(10)
        painter.setFont(font)
        credit, url = "© OpenStreetMap contributors", "https://www.openstreetmap.org/copyright"
        if self.in_china and self._pictures.uses_tianditu:
            credit, url = "© 天地图 Tianditu", "https://www.tianditu.gov.cn"
        if not has_tiles:
            credit, url = self.tr("The map could not be loaded") if self._pictures.tiles_failed else "", ""
        width = painter.fontMetrics().horizontalAdvance(credit) + 8 if credit else 0
        self._credit = QRectF(self.width() - width, self.height() - 16, width, 16), url
        painter.fillRect(self._credit[0], QColor(scheme.surface))
        painter.setPen(QColor(scheme.muted))
        painter.drawText(self._credit[0], Qt.AlignmentFlag.AlignCenter, credit)
        pixels = self._world * math.cosh((0.5 - self.centre.y()) * math.tau) / _EQUATOR_KM * km_per_unit()
        lengths = (step * 10**power for power in range(-2, 4) for step in (1, 2, 5))
        length = max((one for one in lengths if one * pixels <= 90), default=0.01)
        left = QPointF(10, self.height() - 8)
        painter.setPen(QColor(scheme.text))
        painter.drawLine(left, left + QPointF(length * pixels, 0))
        painter.drawText(left - QPointF(0, 4), format_distance(self._lang, length * km_per_unit(), digits=2))
        painter.drawText(QPointF(10, 18), self.tr("↑ N"))
        if self.hasFocus():
            painter.setPen(QColor(scheme.accent))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.rect())

    def _pan(self, pixels: QPointF) -> None:
        centre, self._is_fitted = self.centre - pixels / self._world, False
        self.centre = QPointF(max(0, min(centre.x(), 1)), max(0, min(centre.y(), 1)))
        self.update()

    def _repaint(self) -> None:
        self.update()
