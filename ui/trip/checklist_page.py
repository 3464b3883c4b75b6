"""What to book and pack: ticked, reworded, added to, and turned into reminders."""

from datetime import datetime, time, timedelta

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from travel_agent.commands.vocabulary.records import EditChecklist
from travel_agent.commands.vocabulary.writes import SetReminder
from travel_agent.trips.checklist import MAX_ITEM_CHARS, Item

from ..masking import mask_text
from ..widgets import button, icon_button, label, named
from .store import TripStore


class ChecklistPage(QWidget):
    def __init__(self, store: TripStore) -> None:
        super().__init__()
        self._store = store
        self._shown: list[Item] = []
        self.items = named(QListWidget(), self.tr("Before you go"))
        self.items.setWordWrap(True)
        self.items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.new = named(
            QLineEdit(maxLength=MAX_ITEM_CHARS, placeholderText=self.tr("Add an item")), self.tr("Add an item")
        )
        self.remind_button = icon_button("bell", self.tr("Remind me of the chosen item"), self._remind)
        self.remove_button = icon_button("delete", self.tr("Remove the chosen item"), self._remove)
        row = QHBoxLayout()
        for control in (self.new, button(self.tr("Add"), self._add), self.remind_button, self.remove_button):
            row.addWidget(control)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 12, 14, 12)
        column.addWidget(
            label(self.tr("Drawn from the trip. Double-click an item, or press F2, to reword it."), "muted")
        )
        column.addWidget(self.items)
        column.addLayout(row)
        self.new.returnPressed.connect(self._add)
        self.items.itemChanged.connect(self._edit)
        self.items.currentRowChanged.connect(self._enable)
        store.loaded.connect(self._show)

    def _show(self) -> None:
        current, top = self.items.currentRow(), self.items.verticalScrollBar().value()
        self.items.clear()
        self._shown = list(self._store.view.checklist)
        for item in self._shown:
            row = QListWidgetItem(item.text)
            row.setFlags(row.flags() | Qt.ItemFlag.ItemIsEditable)
            row.setCheckState(Qt.CheckState.Checked if item.done else Qt.CheckState.Unchecked)
            self.items.addItem(row)
        self.items.setCurrentRow(min(current, len(self._shown) - 1))
        self.items.verticalScrollBar().setValue(top)
        self._enable()

    def _enable(self) -> None:
        for control in (self.remind_button, self.remove_button):
            control.setEnabled(self.items.currentRow() >= 0)

    def _masked(self, text: str) -> str:
        return mask_text(text, self._store.lang)[0]

    def _add(self) -> None:
        self._store.apply(EditChecklist(text=self._masked(self.new.text())), done=self.new.clear)

    def _edit(self, row: QListWidgetItem) -> None:
        item = self._shown[self.items.row(row)]
        text = "" if row.text() == item.text else self._masked(row.text())
        self._store.apply(EditChecklist(key=item.key, text=text, done=row.checkState() == Qt.CheckState.Checked))

    def _remove(self) -> None:
        self._store.apply(EditChecklist(key=self._shown[self.items.currentRow()].key, removed=True))

    def _remind(self) -> None:
        """On the morning of its last day, or of the day before the trip."""
        if trip := self._store.trip:
            item, now = self._shown[self.items.currentRow()], self._store.clock()
            morning = datetime.combine(item.by or trip.days[0].date - timedelta(days=1), time(9), now.tzinfo)
            self._store.apply(
                SetReminder(text=item.text, at=max(morning, now.replace(microsecond=0) + timedelta(hours=1)))
            )
