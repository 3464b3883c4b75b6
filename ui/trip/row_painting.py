"""Paints the rows of the trip's list and tray. No row is a widget, so a long trip costs no more than a short one."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from travel_agent.pictures.photos import Subject

from ..icons import icon
from ..pictures import Pictures, paint_picture
from ..theme import colors, day_color
from .rows import Row

Index = QModelIndex | QPersistentModelIndex
MENU_WIDTH = 30
_PICTURES = {"stop": 58, "spare": 36}
_WRAPPED = ("note", "booking", "offer")
_MARGIN, _INDENT = 8, 44
_WRAP = Qt.TextFlag.TextWordWrap


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QListView, pictures: Pictures) -> None:
        super().__init__(view)
        self.rows: list[Row] = []
        self._view, self._pictures = view, pictures

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row, metrics = self.rows[index.row()], self._view.fontMetrics()
        width, line = self._view.viewport().width(), metrics.height()
        if row.kind in _WRAPPED:
            room = QRect(0, 0, max(width - _INDENT - 2 * _MARGIN, 50), 0)
            return QSize(0, metrics.boundingRect(room, _WRAP, row.title).height() + (6 if row.kind == "note" else 16))
        padding = {"day": 24, "stop": 18, "spare": 12, "add": 12}.get(row.kind, 4)
        return QSize(0, max(line * (1 + len(row.lines)), _PICTURES.get(row.kind, 0)) + padding)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, area = self.rows[index.row()], option.rect.adjusted(_MARGIN, 2, -_MARGIN, -2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area.setTop(area.top() + 10 * (row.kind == "day"))
        self._paint_ground(painter, area, row, bool(option.state & QStyle.StateFlag.State_Selected))
        if row.place:
            self._paint_place(painter, area, row)
        elif row.kind == "day":
            painter.fillRect(QRect(area.left() + 2, area.top() + 5, 4, area.height() - 10), day_color(row.day))
            self._paint_lines(painter, area.adjusted(14, 0, -MENU_WIDTH, 0), row)
        else:
            self._paint_aside(painter, area, row)
        if row.kind in ("day", "stop", "spare"):
            icon("more").paint(painter, QRect(area.right() - 23, area.top() + 8, 16, 16))
        painter.restore()

    def _paint_ground(self, painter: QPainter, area: QRect, row: Row, is_selected: bool) -> None:
        scheme = colors()
        fills = {"stop": scheme.surface, "booking": scheme.accent_soft, "offer": scheme.warning_soft}
        fill = scheme.warning_soft if row.is_lit else fills.get(row.kind)
        outline = scheme.accent if is_selected else scheme.border if row.kind == "stop" else None
        painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(outline), 1 + is_selected * self._view.hasFocus()) if outline else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 9, 9)

    def _paint_place(self, painter: QPainter, area: QRect, row: Row) -> None:
        assert row.place
        side, photo = _PICTURES[row.kind], self._pictures.photo(Subject.of(row.place))
        square = QRect(area.left() + 7, area.top() + (7 if row.stop else 4), side, side)
        paint_picture(painter, square, row.place.categories, photo[0] if photo else None)
        if row.stop:
            paint_number(painter, QPointF(square.topLeft()) + QPointF(6, 6), str(row.position + 1), day_color(row.day))
        if row.icon:
            icon(row.icon, "accent").paint(painter, QRect(area.right() - 23, area.top() + 32, 16, 16))
        self._paint_lines(painter, area.adjusted(side + 17, 0, -MENU_WIDTH, 0), row)

    def _paint_lines(self, painter: QPainter, area: QRect, row: Row) -> None:
        height, font = self._view.fontMetrics().height(), self._view.font()
        top = area.top() + (area.height() - height * (1 + len(row.lines))) // 2
        for number, (text, color) in enumerate(((row.title, "text"), *row.lines)):
            font.setWeight(QFont.Weight.Normal if number else QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(QColor(getattr(colors(), color)))
            shown = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(
                QRect(area.left(), top + number * height, area.width(), height), Qt.AlignmentFlag.AlignVCenter, shown
            )

    def _paint_aside(self, painter: QPainter, area: QRect, row: Row) -> None:
        color = {"add": "accent", "booking": "text", "offer": "warning", "gone": "danger"}.get(row.kind, "muted")
        if row.icon:
            icon(row.icon, color).paint(painter, QRect(area.left() + 16, area.center().y() - 7, 16, 16))
        font, room = self._view.font(), area.adjusted(_INDENT, 0, 0, 0)
        font.setStrikeOut(row.kind == "gone")
        painter.setFont(font)
        painter.setPen(QColor(getattr(colors(), color)))
        if row.kind in _WRAPPED:
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | _WRAP, row.title)
        else:
            shown = painter.fontMetrics().elidedText(row.text, Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)


def paint_number(painter: QPainter, centre: QPointF, text: str, color: QColor, radius: float = 10) -> None:
    font = painter.font()
    font.setPixelSize(11)
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(QPen(QColor("white"), 1.5))
    painter.setBrush(color)
    painter.drawEllipse(centre, radius, radius)
    painter.drawText(QRectF(centre.x() - 10, centre.y() - 10, 20, 20), Qt.AlignmentFlag.AlignCenter, text)
