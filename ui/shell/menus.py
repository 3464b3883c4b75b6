"""The menu bar, its shortcuts, and the dialogs that it opens."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMenu

from ..icons import app_icon
from ..widgets import message_box, show_error
from .controller import WANTS_NO_MODEL, Controller
from .desktop_entry import install_entry
from .window import CHAT, REMINDERS

_Key = QKeySequence.StandardKey


if TYPE_CHECKING:
    from ..dialogs.import_dialog import ImportPlacesDialog
    from ..dialogs.settings_dialog import SettingsDialog


class Menus(QObject):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self._window = controller.window
        self._need_profile: list[QAction] = []
        bar = self._window.menuBar()
        self._fill_file(bar.addMenu(self.tr("&File")))
        self._fill_edit(bar.addMenu(self.tr("&Edit")))
        self._fill_view(bar.addMenu(self.tr("&View")))
        self._fill_memory(bar.addMenu(self.tr("&Memory")))
        self._fill_help(bar.addMenu(self.tr("&Help")))
        self._enable(False)
        controller.ready.connect(self._enable)
        self._window.sidebar.settings_asked.connect(self._open_settings)
        self._window.chat.welcome.model_offer.chosen.connect(self._set_model_up)
        self._window.file_dropped.connect(self._take_file)
        self._window.chat.model_missed.connect(self._choose_model)

    def _fill_file(self, menu: QMenu) -> None:
        _add(menu, self.tr("New chat"), self._controller.new_chat, _Key.New)
        _add(menu, self.tr("New temporary chat"), partial(self._controller.new_chat, True), "Ctrl+Shift+N")
        self._need_profile.append(_add(menu, self.tr("New trip…"), self._controller.pages.ask_terms, "Ctrl+T"))
        _add(menu, self.tr("New profile…"), self._window.sidebar.ask_new_profile)
        menu.addSeparator()
        _add(menu, self.tr("Import places…"), self._import_places)
        self._need_profile.append(_add(menu, self.tr("Export the trip…"), self._export_trip, "Ctrl+E"))
        menu.addSeparator()
        _add(menu, self.tr("Settings…"), self._open_settings, "Ctrl+,").setMenuRole(QAction.MenuRole.PreferencesRole)
        menu.addSeparator()
        leave = _add(menu, self.tr("Quit"), self._window.close)
        leave.setShortcuts([QKeySequence("Ctrl+Q"), QKeySequence("Ctrl+W")])
        leave.setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        for text, method, keys in (
            (self.tr("Undo"), "undo", _Key.Undo),
            (self.tr("Redo"), "redo", _Key.Redo),
            (self.tr("Cut"), "cut", _Key.Cut),
            (self.tr("Copy"), "copy", _Key.Copy),
            (self.tr("Paste"), "paste", _Key.Paste),
            (self.tr("Select all"), "selectAll", _Key.SelectAll),
        ):
            # The focused widget handles the keys itself; the menu only shows them.
            action = _add(menu, text, partial(_edit, method), keys)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        menu.addSeparator()
        _add(menu, self.tr("Write a message"), self._focus_input, "Ctrl+L")
        _add(menu, self.tr("Stop answering"), self._window.chat.stop, "Ctrl+.")
        _add(menu, self.tr("Search chats"), self._focus_search, _Key.Find)

    def _fill_view(self, menu: QMenu) -> None:
        window = self._window
        _add(menu, window.tabs.tabText(CHAT), self._focus_input, "Ctrl+1")
        self._need_profile.append(
            _add(menu, self.tr("Trip"), lambda: self._controller.pages.open_trip_pane().setFocus(), "Ctrl+2")
        )
        _add(menu, window.tabs.tabText(REMINDERS), partial(window.tabs.setCurrentIndex, REMINDERS), "Ctrl+3")
        menu.addSeparator()
        for text, toggle, keys in (
            (self.tr("Chat list"), window.sidebar_toggle, "Ctrl+B"),
            (self.tr("Preferences panel"), window.panel_toggle, "Ctrl+Shift+B"),
        ):
            action = _add(menu, text, toggle.toggle, keys)
            action.setMenuRole(QAction.MenuRole.NoRole)
            action.setCheckable(True)
            action.setChecked(toggle.isChecked())
            toggle.toggled.connect(action.setChecked)
        menu.addSeparator()
        full_screen = Qt.WindowState.WindowFullScreen
        _add(menu, self.tr("Full screen"), lambda: window.setWindowState(window.windowState() ^ full_screen), "F11")

    def _fill_memory(self, menu: QMenu) -> None:
        panel = self._controller.pages.open_panel
        self._need_profile += [
            _add(menu, self.tr("Export preferences…"), lambda: panel().export_file()),
            _add(menu, self.tr("Import preferences…"), lambda: panel().import_file()),
            menu.addSeparator(),
            _add(menu, self.tr("Reset preferences…"), lambda: panel().reset()),
            _add(menu, self.tr("Erase everything…"), lambda: panel().erase()),
        ]

    def _fill_help(self, menu: QMenu) -> None:
        folder = QUrl.fromLocalFile(self._controller.data_dir.resolve())
        _add(menu, self.tr("Open the data folder"), lambda: QDesktopServices.openUrl(folder))
        if sys.platform == "linux":
            _add(menu, self.tr("Add to the applications menu"), self._add_desktop_entry)
        _add(menu, self.tr("About"), self._show_about).setMenuRole(QAction.MenuRole.AboutRole)

    def _enable(self, enabled: bool) -> None:
        for action in self._need_profile:
            action.setEnabled(enabled)

    def _focus_input(self) -> None:
        self._window.tabs.setCurrentIndex(CHAT)
        self._window.chat.setFocus()

    def _focus_search(self) -> None:
        self._window.sidebar_toggle.setChecked(True)
        self._window.sidebar.search.setFocus()
        self._window.sidebar.search.selectAll()

    def _export_trip(self) -> None:
        pane = self._controller.pages.open_trip_pane()
        self._controller.engine.call(lambda: None, lambda _: pane.export())  # Once its trip has loaded.

    def _take_file(self, path: Path) -> None:
        """Bookings and trip sheets go to the trip, and anything else is a list of places."""

        def sort() -> bool:
            from travel_agent.readers.pasted.booking_files import holds_trip

            return holds_trip(path)

        def route(is_for_trip: bool) -> None:
            if is_for_trip:
                self._import_into_trip(path)
            else:
                self._import_places().file.setText(str(path))

        self._controller.engine.call(sort, route)

    def _import_into_trip(self, path: Path) -> None:
        if self._controller.opened:
            pane = self._controller.pages.open_trip_pane()
            self._controller.engine.call(lambda: None, lambda _: pane.files.import_file(path))

    def _set_model_up(self, way: str) -> None:
        if way == "none":
            self._window.saved.setValue(WANTS_NO_MODEL, True)
            self._window.chat.welcome.offer_model(False)
        elif way == "local":
            self._open_settings().find_local_models()
        else:
            self._open_settings().choose_provider()

    def _choose_model(self) -> None:
        if QApplication.activeModalWidget() is None and "model" not in self._controller.store.overridden():
            self._open_settings().list_models(is_missing=True)

    def _open_settings(self) -> "SettingsDialog":
        from ..dialogs.settings_dialog import SettingsDialog

        controller = self._controller
        dialog = SettingsDialog(controller.engine, controller.store, controller.lang, self._window)
        dialog.applied.connect(controller.apply_settings)
        _open(dialog)
        return dialog

    def _import_places(self) -> "ImportPlacesDialog":
        from ..dialogs.import_dialog import ImportPlacesDialog

        controller = self._controller
        dialog = ImportPlacesDialog(controller.engine, controller.data_dir, controller.lang, self._window)
        dialog.trip_file_given.connect(self._import_into_trip)
        _open(dialog)
        return dialog

    def _add_desktop_entry(self) -> None:
        try:
            entry = install_entry(self._controller.data_dir)
        except OSError as error:
            show_error(self._window, self.tr("The entry could not be written: {cause}").format(cause=error))
        else:
            text = self.tr("The app is now in your applications menu.") + f"\n\n{entry}"
            _open(message_box(self._window, self._window.app_name, text, "check"))

    def _show_about(self) -> None:
        from importlib.metadata import version

        about = self.tr(
            "The bundled guide is model-written, and its prices and hours are approximate. Check before you go."
        )
        credit = self.tr(
            "Weather by Open-Meteo and wttr.in. Other places from Wikivoyage (CC BY-SA) and "
            "OpenStreetMap (ODbL). Photos from Wikimedia Commons. Built with Qt."
        )
        text = f"{self._window.app_name} {version('travel-agent')}\n\n{about}\n\n{credit}"
        box = message_box(self._window, self.tr("About"), text)
        box.setIconPixmap(app_icon().pixmap(56))
        _open(box)


def _add(menu: QMenu, text: str, slot: Callable[[], object], keys: str | QKeySequence.StandardKey = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: slot())
    return action


def _edit(method: str) -> None:
    focused = QApplication.focusWidget()
    if act := getattr(focused, method, None):
        act()
    elif method == "copy" and isinstance(focused, QLabel):
        QApplication.clipboard().setText(focused.selectedText())


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
