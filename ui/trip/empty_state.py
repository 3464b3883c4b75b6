"""What a tab shows before it has anything to show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ..icons import IconLabel, icon
from ..widgets import label


def empty_state(icon_name: str, title: str, hint: str) -> QWidget:
    made = QWidget()
    column = QVBoxLayout(made)
    column.setContentsMargins(40, 0, 40, 0)
    column.setSpacing(10)
    column.addStretch(2)
    column.addWidget(IconLabel(icon(icon_name, "accent"), 44), alignment=Qt.AlignmentFlag.AlignHCenter)
    for text in (label(title, "heading"), label(hint, "muted")):
        text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        column.addWidget(text)
    column.addStretch(3)
    return made
