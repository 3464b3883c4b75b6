"""The scrolling column of messages, which keeps the reader's place while it grows at either end."""

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from ..pacer import Job, Pacer

READING_WIDTH = 820
_NEAR_TOP, _NEAR_END, _GAP = 400, 6, 14
_LAYOUT_MS = 30  # A new height takes a few turns of the event loop to reach the scroll bar.


def side_margin(width: int) -> int:
    return max(18 if width >= 420 else 12, (width - READING_WIDTH) // 2)


class _Column(QWidget):
    outdated = Signal()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.outdated.emit()
        return super().event(event)


class Transcript(QScrollArea):
    """Signals:
    scrolled: the reader moved, or the column changed its height.
    """

    scrolled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[QWidget] = []
        self._following = True
        self._kept_in_view: QWidget | None = None
        self._anchor: tuple[QWidget, int] | None = None
        self._moving = False
        self._sweeper = Pacer(self)
        self._column = _Column()
        self._column.outdated.connect(self._lay_out)
        self.setWidget(self._column)
        self._column.setAutoFillBackground(False)
        self.setAccessibleName(self.tr("Conversation"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the width, and every row would wrap again.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().valueChanged.connect(self._note_place)

    @property
    def wants_older(self) -> bool:
        bar = self.verticalScrollBar()
        return self.isVisible() and (bar.maximum() if self._following else bar.value()) < _NEAR_TOP

    @property
    def is_following(self) -> bool:
        return self._following

    @property
    def has_more_below(self) -> bool:
        bar = self.verticalScrollBar()
        return bar.maximum() - bar.value() > 3 * _GAP

    def append(self, row: QWidget) -> None:
        """A row that is already there moves to the end."""
        if row in self.rows:
            self.rows.remove(row)
        self._insert(len(self.rows), row)

    def prepend(self, row: QWidget) -> None:
        self._insert(0, row)

    def clear(self) -> None:
        self.drop_above(None)
        self.follow()

    def drop_above(self, kept: QWidget | None) -> None:
        count = self.rows.index(kept) if kept else len(self.rows)
        rows, self.rows = self.rows[:count], self.rows[count:]
        for row in rows:
            row.hide()
        self._kept_in_view, self._anchor = None if self._kept_in_view in rows else self._kept_in_view, None
        self._sweeper.add(_delete(rows))
        self._lay_out()

    def follow(self, keep_in_view: QWidget | None = None) -> None:
        """Move down with new content, but never past the top of `keep_in_view`: an answer is read from its start."""
        self._following, self._kept_in_view, self._anchor = True, keep_in_view, None
        self._lay_out()

    def reveal(self, part: QWidget) -> None:
        """Keep the reader's place, except to bring the start of what they have unfolded into view."""
        bar = self.verticalScrollBar()
        self._note_place(bar.value())
        self._following = False

        def scroll() -> None:
            top = part.mapTo(self.viewport(), QPoint()).y()
            hidden = top + min(part.height() + _GAP, self.height() * 2 // 3) - self.height()
            if part.isVisible() and hidden > 0:
                bar.setValue(bar.value() + hidden)

        QTimer.singleShot(_LAYOUT_MS, part, scroll)

    def turn_page(self, direction: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + direction * (bar.pageStep() - 2 * _GAP))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _insert(self, index: int, row: QWidget) -> None:
        self.rows.insert(index, row)
        if row.parent() is not self._column:
            row.setParent(self._column)
            row.resize(self._row_width(), 0)
            row.show()
        self._lay_out()

    def _row_width(self) -> int:
        return self.width() - 2 * side_margin(self.width())

    def _lay_out(self) -> None:
        """By hand: a box layout asks every row for its height at several widths whenever one row changes."""
        left, width, top = side_margin(self.width()), self._row_width(), _GAP
        for row in self.rows:
            height = row.heightForWidth(width) if row.hasHeightForWidth() else row.sizeHint().height()
            row.setGeometry(left, top, width, height)
            top += height + _GAP
        bar = self.verticalScrollBar()
        self._moving = True
        self._column.resize(self.viewport().width(), top)
        bar.setPageStep(self.viewport().height())
        bar.setRange(0, max(0, top - self.viewport().height()))
        bar.setEnabled(bar.maximum() > 0)  # Which hides its handle.
        if self._following:
            bar.setValue(self._kept_in_view.y() - _GAP if self._kept_in_view else bar.maximum())
        elif self._anchor:
            row, offset = self._anchor
            bar.setValue(row.y() + offset)
        self._moving = False
        self.scrolled.emit()

    def _note_place(self, value: int) -> None:
        if not self._moving:
            self._following = value >= self.verticalScrollBar().maximum() - _NEAR_END
            self._kept_in_view = None
            # The topmost row may still be filling, so the one below it is the steadier anchor.
            below = (row for row in self.rows[1:] or self.rows if row.geometry().bottom() > value)
            self._anchor = next(((row, value - row.y()) for row in below), None)
            self.scrolled.emit()


def _delete(rows: list[QWidget]) -> Job:
    for row in rows:
        row.deleteLater()
        yield
