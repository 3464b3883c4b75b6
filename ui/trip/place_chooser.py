"""Choosing a place for a day: one that is known, or any name."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QListWidget, QVBoxLayout, QWidget

from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import label as preference_label
from travel_agent.common.texts import Lang, join_words
from travel_agent.places.place import City, Place
from travel_agent.trips.edits import MAX_NAME_CHARS, named_place
from travel_agent.trips.wording import SEPARATOR

from ..screen import resize_to_fit


class PlaceChooser(QDialog):
    def __init__(self, title: str, lang: Lang, city: City, places: Sequence[Place], parent: QWidget) -> None:
        super().__init__(parent)
        self._lang, self._city, self._places = lang, city, places
        self._shown: list[Place] = []
        self.setWindowTitle(title)
        resize_to_fit(self, 440, 420)
        self.search = QLineEdit(maxLength=MAX_NAME_CHARS, placeholderText=self.tr("Search, or type any place's name"))
        self.search.setAccessibleName(self.search.placeholderText())
        self.list = QListWidget()
        self.list.setAccessibleName(self.tr("Places"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self._ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        column = QVBoxLayout(self)
        for widget in (self.search, self.list, buttons):
            column.addWidget(widget)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.list.itemDoubleClicked.connect(self.accept)
        self.search.textChanged.connect(self._filter)
        self._filter("")

    def place(self) -> Place:
        return self._shown[self.list.currentRow()]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows choose while one is still typing."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            row = self.list.currentRow() + (1 if event.key() == Qt.Key.Key_Down else -1)
            self.list.setCurrentRow(max(0, min(row, self.list.count() - 1)))
        else:
            super().keyPressEvent(event)

    def _filter(self, text: str) -> None:
        typed = fold_name(text)
        names = [list(map(fold_name, (place.name_en, place.name_zh, *place.aliases))) for place in self._places]
        self._shown = [
            place for place, own in zip(self._places, names, strict=True) if any(typed in name for name in own)
        ]
        self.list.clear()
        self.list.addItems([self._describe(place) for place in self._shown])
        if typed and not any(typed in own for own in names):
            self._shown.append(named_place(text, self._city))
            self.list.addItem(self.tr("Use “{name}” (hours and price unknown)").format(name=text.strip()))
        self.list.setCurrentRow(0)
        self._ok.setEnabled(bool(self._shown))

    def _describe(self, place: Place) -> str:
        kinds = join_words(self._lang, (preference_label(self._lang, kind) for kind in place.categories[:2]))
        return SEPARATOR.join(filter(None, (place.name(self._lang), kinds)))
