"""What the trip's forms share."""

from datetime import date

from PySide6.QtCore import QDate, Qt, QTime
from PySide6.QtWidgets import (
    QComboBox,
    QDateEdit,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QTimeEdit,
    QVBoxLayout,
    QWidget,
)

from travel_agent.common.money import known_currencies

from ..widgets import label


class Form(QDialog):
    """It stays open, with what was typed, until `save` has succeeded."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.is_open = True
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self.fields, self.problem = QFormLayout(), label("", "caution")
        self.problem.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
        self.save_button = buttons.button(QDialogButtonBox.StandardButton.Save)
        buttons.accepted.connect(self.save)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 16, 18, 16)
        column.addLayout(self.fields)
        column.addWidget(self.problem)
        column.addStretch()
        column.addWidget(buttons)

    def add(self, title: str, *controls: QWidget, before: int = -1) -> QHBoxLayout:
        row = QHBoxLayout()
        for control in controls:
            control.setAccessibleName(control.accessibleName() or title)
            row.addWidget(control, control is controls[0])
        self.fields.insertRow(before, title, row)
        return row

    def save(self) -> None:
        self.accept()

    def finish(self) -> None:
        if self.is_open:
            self.accept()

    def complain(self, text: str) -> None:
        if self.is_open:
            self.problem.setText(text)
            self.problem.show()

    def done(self, result: int) -> None:
        self.is_open = False
        super().done(result)


def amount_box(amount: float | None, when_none: str = "") -> QDoubleSpinBox:
    box = QDoubleSpinBox(maximum=1e10, singleStep=10)
    box.setSpecialValueText(when_none)
    box.setValue(amount or 0)
    return box


def currency_box(chosen: str) -> QComboBox:
    box = QComboBox()
    box.addItems(sorted({*known_currencies(), chosen}))
    box.setCurrentText(chosen)
    return box


def day_box(day: date) -> QDateEdit:
    box = QDateEdit(QDate(day.year, day.month, day.day))
    box.setCalendarPopup(True)
    box.setDisplayFormat("yyyy-MM-dd")
    return box


def clock_box(hour: int, minute: int) -> QTimeEdit:
    box = QTimeEdit(QTime(hour, minute))
    box.setDisplayFormat("HH:mm")
    return box
