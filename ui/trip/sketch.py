"""A day's route for the PDF, north up. Tiles may not be taken along, so there is no map behind it."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from travel_agent.trips.trip import Day

from ..theme import Colors

MARKER_RADIUS = 10
_MARGIN, _SCALE_HEIGHT = 24, 14
_KM_PER_DEGREE, _LEAST_KM = 111.2, 1.0


def locate_stops(day: Day, area: QRectF) -> tuple[dict[int, QPointF], float]:
    """The position of each stop with coordinates by its number, and the pixels to a kilometre."""
    known = [
        (number, stop.place.latitude, stop.place.longitude)
        for number, stop in enumerate(day.stops, 1)
        if stop.place.latitude is not None and stop.place.longitude is not None
    ]
    if not known:
        return {}, 0
    _, north, east = known[0]
    flat = {
        number: QPointF(math.remainder(longitude - east, 360) * math.cos(math.radians(north)), north - latitude)
        * _KM_PER_DEGREE
        for number, latitude, longitude in known
    }
    bounds = QPolygonF(list(flat.values())).boundingRect()
    room = area.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN - _SCALE_HEIGHT)
    scale = min(room.width() / max(bounds.width(), _LEAST_KM), room.height() / max(bounds.height(), _LEAST_KM))
    points = {number: room.center() + (point - bounds.center()) * scale for number, point in flat.items()}
    _part_markers(list(points.values()))
    return points, scale


def paint_route(painter: QPainter, area: QRectF, day: Day, scheme: Colors) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(scheme.inset))
    painter.drawRoundedRect(area, 8, 8)
    points, scale = locate_stops(day, area)
    if scale <= 0:
        return
    _set_font(painter, 10, bold=False)
    km = max(
        step * 10**power for power in range(-2, 5) for step in (1, 2, 5) if step * 10**power * scale <= 70 or power < -1
    )
    left = area.bottomLeft() + QPointF(10, -10)
    painter.setPen(QPen(QColor(scheme.muted), 1))
    painter.drawLine(left, left + QPointF(km * scale, 0))
    painter.drawText(left + QPointF(km * scale + 5, 3), f"{km:g} km")
    painter.setPen(QPen(QColor(scheme.accent), 2))
    painter.drawPolyline(QPolygonF(list(points.values())))
    for number, point in points.items():
        paint_marker(painter, point, number, scheme)


def paint_marker(painter: QPainter, centre: QPointF, number: int, scheme: Colors) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    circle = QRectF(centre.x() - MARKER_RADIUS, centre.y() - MARKER_RADIUS, 2 * MARKER_RADIUS, 2 * MARKER_RADIUS)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(scheme.fill))
    painter.drawEllipse(circle)
    painter.setPen(QColor(scheme.on_fill))
    _set_font(painter, 11, bold=True)
    painter.drawText(circle, Qt.AlignmentFlag.AlignCenter, str(number))


def _set_font(painter: QPainter, pixels: int, *, bold: bool) -> None:
    font = QFont(painter.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    painter.setFont(font)


def _part_markers(points: list[QPointF]) -> None:
    """Neighbours would hide each other's number."""
    for index, point in enumerate(points):
        for earlier in points[:index]:
            line = QLineF(earlier, point if point != earlier else point + QPointF(1, 0))
            if line.length() < 2 * MARKER_RADIUS:
                line.setLength(2 * MARKER_RADIUS)
                point += line.p2() - point
