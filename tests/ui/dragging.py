"""The mouse on the trip's lists."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest


def row_of(rows, place_id):
    return next(row for row in rows.rows if row.place and row.place.id == place_id)


def spot_on(rows, row, *, below=False):
    rows.scrollTo(rows.index_of(row))
    area = rows.visualRect(rows.index_of(row))
    return QPoint(area.center().x(), area.bottom() - 6 if below else area.top() + 6)


def drag(source, row, target, onto, *, below=False):
    QTest.mousePress(source.viewport(), Qt.MouseButton.LeftButton, pos=spot_on(source, row))
    end = source.viewport().mapFromGlobal(target.viewport().mapToGlobal(spot_on(target, onto, below=below)))
    for point in (end + QPoint(30, 0), end):
        QTest.mouseMove(source.viewport(), point)
    QTest.mouseRelease(source.viewport(), Qt.MouseButton.LeftButton, pos=end)
