"""A stop's time, length and note, edited over its row."""

from datetime import time

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QSpinBox, QWidget

from travel_agent.commands.vocabulary.base import Write
from travel_agent.commands.vocabulary.plan_edits import NoteStop, SetStopLength
from travel_agent.commands.vocabulary.records import PutStop
from travel_agent.common.texts import RefusalError
from travel_agent.trips.trip import Day, Stop

from ..masking import mask_text
from ..widgets import button, label
from .form import clock_box
from .store import TripStore


class StopForm(QFrame):
    def __init__(self, store: TripStore, day: Day, stop: Stop, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._store, self._day, self._stop, self._over = store, day, stop, parent
        self._is_open = True
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "highlight")
        self.start = clock_box(*divmod(stop.start, 60))
        self.minutes = QSpinBox(minimum=5, maximum=960, singleStep=15, suffix=self.tr(" min"))
        self.minutes.setValue(stop.end - stop.start)
        self._minutes = self.minutes.value()
        self.note = QLineEdit(stop.note, placeholderText=self.tr("Note"))
        self.problem = label("", "danger")
        self.problem.hide()
        for control, name in (
            (self.start, self.tr("Start")),
            (self.minutes, self.tr("Length")),
            (self.note, self.tr("Note")),
        ):
            control.setAccessibleName(name)
        grid = QGridLayout(self)
        grid.addWidget(label(stop.place.name(store.lang), "strong"), 0, 0, 1, 3)
        for column, part in enumerate((self.start, self.minutes, button(self.tr("Save"), self.save, role="primary"))):
            grid.addWidget(part, 1, column)
        grid.addWidget(self.note, 2, 0, 1, 3)
        grid.addWidget(self.problem, 3, 0, 1, 3)

    def show_over(self, area: QRect) -> None:
        self.resize(area.width(), self.sizeHint().height())
        self.move(self._over.mapToGlobal(area.topLeft()))
        self.show()
        self.start.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.save()
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_open = False

    def save(self) -> None:
        stop, date, start = self._stop, self._day.date, time(self.start.time().hour(), self.start.time().minute())
        commands: list[Write] = []
        if self.minutes.value() != self._minutes:
            commands.append(SetStopLength(place=stop.place.id, minutes=self.minutes.value()))
        if start != time(*divmod(stop.start, 60)):
            commands.append(PutStop(place=stop.place.id, date=date, time=start, on=date))
        if self.note.text().strip() != stop.note:
            commands.append(NoteStop(place=stop.place.id, note=mask_text(self.note.text(), self._store.lang)[0]))
        if commands:
            self._store.apply(*commands, done=lambda: self._is_open and self.close(), refused=self._refuse)
        else:
            self.close()

    def _refuse(self, error: RefusalError) -> None:
        if self._is_open:
            self.problem.setText(error.message.render(self._store.lang))
            self.problem.show()
        else:
            self._store.tell_refusal(error)
