"""What lies folded under an answer: the loop's steps, and how the message was read."""

import json
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QFrame, QGridLayout, QPlainTextEdit, QVBoxLayout

from travel_agent.replies.events import Answer, Step

from ..screen import resize_to_fit
from ..widgets import button, icon_button, label

_SHOWN_CHARS, _SHOWN_LINES = 280, 4


def shorten(text: str) -> str:
    start = "\n".join(text[:_SHOWN_CHARS].split("\n")[:_SHOWN_LINES])
    return text if start == text else f"{start}…"


class StepList(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "inset")
        self._count = 0
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(12, 10, 12, 10)
        self._column.setSpacing(3)

    def show_steps(self, steps: Sequence[Step]) -> None:
        """`steps` begins with those that are shown already."""
        for step in steps[self._count :]:
            if self._count:
                self._column.addSpacing(8)
            self._count += 1
            arguments = ", ".join(
                f"{name}={json.dumps(value, ensure_ascii=False, default=str)}" for name, value in step.arguments.items()
            )
            self._column.addWidget(label(f"{self._count}. {step.tool}", "strong"))
            self._add(self.tr("Thought: {text}"), step.thought)
            self._add(self.tr("Action: {text}"), f"{step.tool}({arguments})")
            self._add(self.tr("Observation: {text}"), step.observation)

    def _add(self, wording: str, text: str) -> None:
        if text:
            self._column.addWidget(label(wording.format(text=shorten(text)), "muted"))
        if shorten(text) != text:
            whole = button(self.tr("Open the whole text"), partial(self._open_whole, text), role="link")
            self._column.addWidget(whole, alignment=Qt.AlignmentFlag.AlignLeft)

    def _open_whole(self, text: str) -> None:
        dialog = QDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(self.tr("Whole text"))
        resize_to_fit(dialog, 680, 480)
        view = QPlainTextEdit(text, readOnly=True)
        view.setAccessibleName(dialog.windowTitle())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(dialog.reject)
        column = QVBoxLayout(dialog)
        column.addWidget(view)
        column.addWidget(buttons)
        dialog.open()


class WhyView(QFrame):
    def __init__(self, answer: Answer) -> None:
        super().__init__()
        self.setProperty("role", "inset")
        rows = [
            *answer.explanation,
            (self.tr("Model calls"), str(answer.model_calls)),
            (self.tr("Trace id"), answer.trace_id),
        ]
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 10, 12, 10)
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 3)
        for row, (name, value) in enumerate(rows):
            for column, text in enumerate((label(name, "muted"), label(value))):  # A name can be a whole clause.
                text.setAlignment(Qt.AlignmentFlag.AlignTop)
                grid.addWidget(text, row, column)
        copy = icon_button(
            "copy", self.tr("Copy the trace id"), partial(QApplication.clipboard().setText, answer.trace_id)
        )
        grid.addWidget(copy, len(rows) - 1, 2)
