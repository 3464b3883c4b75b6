"""Importing the user's own lists of places, and removing them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from travel_agent.common.texts import Lang, RefusalError, say
from travel_agent.common.web import in_background
from travel_agent.places.cities import all_cities
from travel_agent.places.list_import import ImportReport, import_places
from travel_agent.places.own_places import OwnPlaces
from travel_agent.places.place import City
from travel_agent.readers.pasted.booking_files import holds_trip

from ..engine import Engine
from ..file_dialog import FileDialog
from ..screen import resize_to_fit
from ..theme import set_role
from ..widgets import button, confirm, label


class ImportPlacesDialog(QDialog):
    """The work runs in a thread of its own, so neither the window nor a conversation waits for it.

    Signals:
        trip_file_given: the `Path` of a booking or a trip sheet, which is no list of places.
    """

    trip_file_given = Signal(object)

    def __init__(self, engine: Engine, data_dir: Path, lang: Lang, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._engine, self._data_dir, self._lang = engine, data_dir, lang
        self._own = OwnPlaces(data_dir)
        self._cities: list[City] = []
        self._busy = False
        self._closed = False
        self.setWindowTitle(self.tr("Import places"))

        self.file = QLineEdit()
        self.city = QLineEdit(placeholderText=self.tr("Only if the list does not say"))
        completer = QCompleter([city.name(lang) for city in all_cities()], self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.city.setCompleter(completer)
        self.status = label()
        self.progress = QProgressBar(textVisible=False)
        self.progress.hide()
        self.report = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.report.setPlaceholderText(self.tr("Each row that is skipped will be listed here, with the reason."))
        self.report.setMinimumHeight(40)
        self.lists = QComboBox(placeholderText=self.tr("Nothing yet"))
        self.remove_button = button(self.tr("Remove…"), self._remove, role="danger")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.import_button = buttons.addButton(self.tr("Import"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.import_button.setDefault(True)
        self.file.setAccessibleName(self.tr("File"))
        self.city.setAccessibleName(self.tr("City"))
        self.progress.setAccessibleName(self.tr("Progress"))
        self.report.setAccessibleName(self.tr("Report"))
        self.lists.setAccessibleName(self.tr("Imported so far"))
        self._lay_out(buttons)

        buttons.accepted.connect(self._import)
        buttons.rejected.connect(self.reject)
        self.file.textChanged.connect(self._enable_buttons)
        self._enable_buttons()
        self._load_lists()

    def done(self, result: int) -> None:
        if not self._busy:  # Or nobody would learn which rows were skipped.
            self._closed = True
            super().done(result)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        about = self.tr(
            "Add your own places from Google Takeout, My Maps, KML, GPX, Excel, CSV or JSON. "
            "Only names are needed; type, price, hours, address and position are read too."
        )
        file_row, lists_row, form = QHBoxLayout(), QHBoxLayout(), QFormLayout()
        file_row.setSpacing(8)
        file_row.addWidget(self.file)
        file_row.addWidget(button(self.tr("Choose…"), self._choose_file, icon="folder"))
        form.setHorizontalSpacing(14)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(self.tr("File"), file_row)
        form.addRow(self.tr("City"), self.city)
        lists_row.addWidget(label(self.tr("Imported so far"), wrap=False))
        lists_row.addWidget(self.lists, 1)
        lists_row.addWidget(self.remove_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 16, 18, 16)
        column.setSpacing(10)
        column.addWidget(label(about, "muted"))
        column.addLayout(form)
        column.addWidget(self.progress)
        column.addWidget(self.status)
        column.addWidget(self.report, 1)
        column.addLayout(lists_row)
        column.addWidget(buttons)
        resize_to_fit(self, 620, 480)

    def _choose_file(self) -> None:
        lists, everything = self.tr("Lists of places"), self.tr("All files")
        kinds = f"{lists} (*.csv *.tsv *.txt *.json *.jsonl *.geojson *.xlsx *.kml *.kmz *.gpx);;{everything} (*)"
        FileDialog(self, self.tr("Import places"), kinds).ask(lambda path: self.file.setText(str(path)))

    def _enable_buttons(self) -> None:
        self.import_button.setEnabled(bool(self.file.text().strip()) and not self._busy)
        self.remove_button.setEnabled(bool(self._cities) and not self._busy)
        self.lists.setEnabled(bool(self._cities))

    def _show(self, text: str, role: str, *, busy: bool = False) -> None:
        self._busy = busy
        set_role(self.status, role)
        self.status.setText(text)
        self.progress.setRange(0, 0)
        self.progress.setVisible(busy)
        self._enable_buttons()

    def _refuse(self, error: RefusalError) -> None:
        if not self._closed:
            self._show(error.message.render(self._lang), "danger")

    def _import(self) -> None:
        def on_progress(done: int, total: int) -> None:
            self._engine.post(partial(self._show_progress, done, total))

        path = Path(self.file.text().strip().strip('"'))
        work = partial(import_places, path, self._data_dir, city=self.city.text(), on_progress=on_progress)
        self.report.clear()
        self._show(self.tr("Importing…"), "muted", busy=True)
        self._engine.call(
            partial(in_background, lambda: path if holds_trip(path) else work()), self._show_report, self._refuse
        )

    def _show_progress(self, done: int, total: int) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)

    def _show_report(self, report: ImportReport | Path) -> None:
        if isinstance(report, Path):
            self._show("", "muted")
            self.accept()
            self.trip_file_given.emit(report)
            return
        self._show(report.summary(self._lang), "caution" if report.skipped else "success")
        self.report.setPlainText("\n".join(report.details(self._lang)) or self.tr("Every row was read in full."))
        self._load_lists()

    def _load_lists(self) -> None:
        def count() -> dict[City, int]:
            return {city: len(self._own.places(city)) for city in self._own.cities()}

        self._engine.call(partial(in_background, count), self._show_lists, self._refuse)

    def _show_lists(self, counts: dict[City, int]) -> None:
        if self._closed:
            return
        self._cities = list(counts)
        self.lists.clear()
        self.lists.addItems([f"{city.name(self._lang)} ({count})" for city, count in counts.items()])
        self.lists.setCurrentIndex(len(counts) - 1)
        self._enable_buttons()

    def _remove(self) -> None:
        city = self._cities[self.lists.currentIndex()]
        name = city.name(self._lang)
        question = self.tr("Remove the places that you imported for {city}? Your file and the bundled guide stay.")
        if not confirm(self, self.tr("Remove places"), question.format(city=name), self.tr("Remove")):
            return

        def show_removed(count: int) -> None:
            self._show(say(self._lang, "imports.removed", city=name, count=count), "success")
            self._load_lists()

        self.report.clear()
        self._show("", "muted", busy=True)
        self._engine.call(partial(in_background, partial(self._own.remove, city)), show_removed, self._refuse)
