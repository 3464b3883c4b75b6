"""What the map shows over its tiles, and the painting of it."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from travel_agent.common.texts import Lang
from travel_agent.replies.events import Card
from travel_agent.trips.trip import Trip

from ..icons import icon
from ..theme import colors, day_color
from .row_painting import paint_number
from .rows import Row

_MOST_LATITUDE = 85.05


class Mark(NamedTuple):
    kind: Literal["spare", "stay", "stop", "card"]
    name: str
    at: QPointF  # On the whole world's map, from 0 to 1 each way.
    number: int = 0
    day: int = -1
    subject: Row | Card | None = None


def project(latitude: float, longitude: float) -> QPointF:
    north = math.radians(max(-_MOST_LATITUDE, min(latitude, _MOST_LATITUDE)))
    return QPointF(longitude / 360 + 0.5, 0.5 - math.asinh(math.tan(north)) / math.tau)


def marks_of(lang: Lang, trip: Trip | None, rows: Sequence[Row], cards: Sequence[Card]) -> list[Mark]:
    marks = [
        Mark("stop" if row.stop else "spare", row.title, project(row.place.latitude, row.place.longitude),
             row.position + 1, row.day if row.stop else -1, row)
        for row in rows
        if row.place and row.place.latitude is not None and row.place.longitude is not None
    ]  # fmt: skip
    booked = [one.destination for one in trip.request.reservations if one.kind == "stay"] if trip else []
    marks += [
        Mark("stay", stay.name(lang), project(stay.latitude, stay.longitude))
        for stay in (*booked, trip.request.stay if trip else None)
        if stay and stay.latitude is not None and stay.longitude is not None
    ]
    return marks + [
        Mark("card", card.name, project(card.latitude, card.longitude), number, subject=card)
        for number, card in enumerate(cards, 1)
        if card.latitude is not None and card.longitude is not None
    ]


def paint_marks(
    painter: QPainter, area: QRectF, marks: Sequence[Mark], to_screen: Callable[[QPointF], QPointF], *,
    day: int, selected: Mark | None, labels_spares: bool,
) -> list[tuple[Mark, QPointF]]:  # fmt: skip
    """Returns those in view where they were painted, the topmost first."""
    placed = [(mark, to_screen(mark.at)) for mark in marks]
    for index, run in groupby((pair for pair in placed if pair[0].kind == "stop"), lambda pair: pair[0].day):
        line, color = QPolygonF([point for _, point in run]), day_color(index)
        if line.boundingRect().adjusted(-1, -1, 1, 1).intersects(area):
            color.setAlpha(230 if day in (-1, index) else 90)
            painter.setPen(QPen(color, 2.5, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(line)

    def rank(mark: Mark) -> int:
        return (
            0 if mark == selected else 3 if mark.kind == "spare" else 1 if day in (-1, mark.day) or mark.day < 0 else 2
        )

    shown = sorted((pair for pair in placed if area.contains(pair[1])), key=lambda pair: rank(pair[0]))
    _part([point for mark, point in shown if rank(mark) < 2][:40])
    for mark, point in reversed(shown):
        _paint_mark(painter, mark, point, rank(mark))
    taken = [QRectF(point.x() - 10, point.y() - 10, 20, 20) for mark, point in shown if rank(mark) < 2]
    taken += [QRectF(0, area.height() - 34, 110, 34), QRectF(area.width() - 44, 0, 44, 110)]  # The scale, the buttons.
    for mark, point in shown[:80]:
        if rank(mark) < 2 or labels_spares:
            _paint_label(painter, area, mark.name, point, taken, is_faint=rank(mark) > 1)
    return shown


def _part(points: list[QPointF]) -> None:
    """Neighbours would hide each other's number."""
    for index, point in enumerate(points):
        for earlier in points[:index]:
            if (point - earlier).manhattanLength() < 16:
                line = QLineF(earlier, point if point != earlier else point + QPointF(1, 0))
                line.setLength(17)
                point += line.p2() - point


def _paint_mark(painter: QPainter, mark: Mark, point: QPointF, rank: int) -> None:
    scheme = colors()
    if rank == 0:
        painter.setPen(QPen(QColor(scheme.text), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(point, *(2 * [8 if mark.kind == "spare" else 13]))
    if mark.kind == "spare":
        painter.setPen(QPen(QColor(scheme.muted), 1.2))
        painter.setBrush(QColor(scheme.surface))
        painter.drawEllipse(point, 3.5, 3.5)
    elif mark.kind == "stop":
        paint_number(painter, point, str(mark.number) * (rank < 2), day_color(mark.day), 10 if rank < 2 else 5.5)
    else:
        paint_number(painter, point, str(mark.number or ""), QColor("#37474f"), 11)
        if mark.kind == "stay":
            icon("bed", "on_fill").paint(painter, QRectF(point.x() - 7, point.y() - 7, 14, 14).toRect())


def _paint_label(
    painter: QPainter, area: QRectF, name: str, point: QPointF, taken: list[QRectF], *, is_faint: bool
) -> None:
    font, scheme = painter.font(), colors()
    font.setPixelSize(10 if is_faint else 12)
    font.setBold(False)
    painter.setFont(font)
    text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 150)
    width, gap = painter.fontMetrics().horizontalAdvance(text) + 8, 6 if is_faint else 13
    for left, top in ((gap, -8), (-gap - width, -8), (-width / 2, gap), (-width / 2, -gap - 17)):
        box = QRectF(point.x() + left, point.y() + top, width, 17)
        if area.contains(box) and not any(box.intersects(other) for other in taken):
            taken.append(box)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.BrushStyle.NoBrush if is_faint else QColor(scheme.surface))
            painter.drawRoundedRect(box, 4, 4)
            painter.setPen(QColor(scheme.muted if is_faint else scheme.text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
            return
