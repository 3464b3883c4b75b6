"""A list of `Row`s whose places can be dragged onto the trip's days."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QListView

from travel_agent.pictures.photos import Subject

from ..pictures import Pictures
from ..theme import colors
from ..widgets import label, plain_tooltip
from .row_painting import MENU_WIDTH, Index, RowPainter
from .rows import Row

_EDGE, _EDGE_STEP, _EDGE_MS = 36, 14, 16
_ROOT = QModelIndex()


class _Model(QAbstractListModel):
    def __init__(self, painter: RowPainter, pictures: Pictures) -> None:
        super().__init__(painter)
        self._painter, self._pictures = painter, pictures

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._painter.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self._painter.rows[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            photo = self._pictures.photo(Subject.of(row.place)) if row.place else None
            return plain_tooltip(row.text + (f"\n{photo[1].author} · {photo[1].licence}" if photo else ""))
        return row.text if role == Qt.ItemDataRole.AccessibleTextRole else None


class RowList(QListView):
    """Signals:
    chosen: the `Row` that became current.
    opened: a `Row`, by Enter or a double click, or one click where it is a button.
    menu_asked: a `Row`, and where on the screen.
    key_pressed: a `Row`, and the key with its modifiers.
    dropped: a `Row` of this list, and the day and position in `target` that it was let go at.
    """

    chosen = Signal(object)
    opened = Signal(object)
    menu_asked = Signal(object, QPoint)
    key_pressed = Signal(object, object)
    dropped = Signal(object, int, int)

    def __init__(self, name: str, pictures: Pictures) -> None:
        super().__init__()
        self.target = self
        self._painter = RowPainter(self, pictures)
        self._model = _Model(self._painter, pictures)
        self._pressed: tuple[Row, QPoint] | None = None
        self._ghost: QLabel | None = None
        self._hover: QPoint | None = None  # Of a drag over this list.
        self._edge_timer = QTimer(self, interval=_EDGE_MS)
        self._edge_timer.timeout.connect(self._scroll_at_edge)
        self.setAccessibleName(name)
        self.setProperty("role", "plain")
        self.setModel(self._model)
        self.setItemDelegate(self._painter)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or the rows would wrap again.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self.selectionModel().currentChanged.connect(self._announce)
        pictures.photo_arrived.connect(self._repaint)

    @property
    def rows(self) -> list[Row]:
        return self._painter.rows

    @property
    def current(self) -> Row | None:
        return self._row(self.currentIndex())

    def show_rows(self, rows: list[Row]) -> None:
        """The reader's place stays, and the current row stays current wherever it has gone."""
        old, at, top = self.current, self.currentIndex().row(), self.verticalScrollBar().value()
        self._end_drag()
        self._model.beginResetModel()
        self._painter.rows = rows
        self._model.endResetModel()
        self.doItemsLayout()
        if old and rows:
            same = [n for n, row in enumerate(rows) if row.key == old.key]
            same += [n for n, row in enumerate(rows) if old.place and row.place and row.place.id == old.place.id]
            self.setCurrentIndex(self._model.index(same[0] if same else min(at, len(rows) - 1)))
        self.verticalScrollBar().setValue(top)

    def index_of(self, row: Row) -> QModelIndex:
        return self._model.index(self.rows.index(row))

    def select(self, row: Row) -> None:
        self.setCurrentIndex(self.index_of(row))
        self.scrollTo(self.currentIndex())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        row = self._row(self.indexAt(event.position().toPoint()))
        self._pressed = (
            (row, event.position().toPoint()) if row and event.button() == Qt.MouseButton.LeftButton else None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self._pressed and self._pressed[0].place):
            return
        row, start = self._pressed
        point = event.position().toPoint()
        if self._ghost is None and (point - start).manhattanLength() >= QApplication.startDragDistance():
            self._ghost = label(row.title, "badge", wrap=False)
            self._ghost.setParent(self.window())
            self._ghost.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self._ghost.show()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        if self._ghost:
            self._ghost.move(self.viewport().mapTo(self.window(), point) + QPoint(12, 8))
            self.target.hover(self.target.viewport().mapFromGlobal(self.viewport().mapToGlobal(point)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, was_dragging, gap = self._pressed, self._ghost is not None, self.target.gap()
        self._end_drag()
        if pressed is None:
            return
        row, point = pressed[0], event.position().toPoint()
        if was_dragging and gap:
            self.dropped.emit(row, gap[0], gap[1])
        elif not was_dragging and row.kind in ("add", "offer"):
            self.opened.emit(row)
        elif not was_dragging and point.x() > self.viewport().width() - MENU_WIDTH - 10:
            self.menu_asked.emit(row, self.viewport().mapToGlobal(point))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (row := self._row(self.indexAt(event.position().toPoint()))) and row.kind not in ("add", "offer"):
            self.opened.emit(row)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if row := self.current:
            self.menu_asked.emit(row, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.current, event.key()
        is_arrow = Qt.Key.Key_Home <= key <= Qt.Key.Key_PageDown
        if key == Qt.Key.Key_Escape and self._ghost:
            self._end_drag()
        elif row is None or (is_arrow and not event.modifiers() & Qt.KeyboardModifier.AltModifier):
            super().keyPressEvent(event)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit(row)
        elif key == Qt.Key.Key_Space:
            self.menu_asked.emit(row, self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).center()))
        else:
            self.key_pressed.emit(row, event.keyCombination())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if gap := self.gap():
            with QPainter(self.viewport()) as painter:
                painter.fillRect(8, gap[2] - 1, self.viewport().width() - 16, 3, QColor(colors().accent))

    def hover(self, point: QPoint | None) -> None:
        self._hover = point if point is not None and self.viewport().rect().contains(point) else None
        if self._hover is None:
            self._edge_timer.stop()
        elif not self._edge_timer.isActive():
            self._edge_timer.start()
        self.viewport().update()

    def gap(self) -> tuple[int, int, int] | None:
        """Where a drag would land: the day, the number of its stops above, and the height of the mark."""
        if self._hover is None or (row := self._row(index := self.indexAt(self._hover))) is None:
            return None
        area = self.visualRect(index)
        is_below = row.kind != "stop" or self._hover.y() > area.center().y()
        return row.day, row.position + (row.kind == "stop" and is_below), area.bottom() if is_below else area.top()

    def _scroll_at_edge(self) -> None:
        if self._hover is not None:
            way = (self._hover.y() > self.viewport().height() - _EDGE) - (self._hover.y() < _EDGE)
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + way * _EDGE_STEP)

    def _end_drag(self) -> None:
        if self._ghost:
            self._ghost.hide()
            self._ghost.deleteLater()
            self.viewport().unsetCursor()
            self.target.hover(None)
        self._ghost = self._pressed = None

    def _row(self, index: QModelIndex) -> Row | None:
        return self.rows[index.row()] if index.isValid() else None

    def _announce(self, index: QModelIndex) -> None:
        if row := self._row(index):
            self.chosen.emit(row)

    def _repaint(self) -> None:
        self.viewport().update()
