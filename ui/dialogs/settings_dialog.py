"""The settings: trying them and saving them."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QScrollArea, QTabWidget, QVBoxLayout, QWidget

from travel_agent.common.texts import Lang, RefusalError, join_sentences, say
from travel_agent.common.web import in_background
from travel_agent.llm.client import can_chat
from travel_agent.llm.probe import find_local_servers, list_models, probe_model
from travel_agent.settings.cleaning import clean_key
from travel_agent.settings.providers import Provider
from travel_agent.settings.store import SettingsStore
from travel_agent.settings.values import Settings

from ..engine import Engine
from ..screen import resize_to_fit
from ..theme import set_role
from ..widgets import label, scrolling
from .settings_pages import GeneralPage, MapsPage, ModelPage, PrivacyPage, SourcesPage


class SettingsDialog(QDialog):
    """Nothing changes before Save. The keyring and the model are only ever asked through the engine.

    Signals:
        applied: settings and keys are saved, and the store gives the new ones.
    """

    applied = Signal()

    def __init__(self, engine: Engine, store: SettingsStore, lang: Lang, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._engine, self._store, self._lang = engine, store, lang
        self._settings = store.load()
        self._test_number = 0
        self._testing = False
        self._saving = False
        self._test_task: asyncio.Task[object] | None = None  # Only the engine's thread touches it.
        overridden = store.overridden()
        self.model_page = ModelPage(self._settings, overridden, lang)
        self.sources_page = SourcesPage(self._settings, overridden)
        self.general_page = GeneralPage(self._settings, overridden)
        self.maps_page = MapsPage(self._settings, overridden)
        self._keys = {
            "tianditu": self.maps_page.tianditu,
            "model": self.model_page.key,
            "tavily": self.sources_page.tavily,
            "amap": self.sources_page.amap,
        }

        self.setWindowTitle(self.tr("Settings"))
        self.tabs = QTabWidget()
        self._areas: dict[QWidget, QScrollArea] = {}
        for page, title in (
            (self.model_page, self.tr("Model")),
            (self.sources_page, self.tr("Sources")),
            (self.maps_page, self.tr("Maps")),
            (self.general_page, self.tr("General")),
            (PrivacyPage(), self.tr("What is sent")),
        ):
            area = self._areas[page] = scrolling()
            area.setWidget(page)
            self.tabs.addTab(area, title)
        self.status = label()
        self._progress = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._progress.hide()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 10, 18, 16)
        column.addWidget(self.tabs, 1)
        for widget in self._progress, self.status, self.buttons:
            column.addWidget(widget)
        self.setMinimumWidth(560)
        resize_to_fit(self, 660, 540)

        self.buttons.accepted.connect(self._save)
        self.buttons.rejected.connect(self.reject)
        self.model_page.test_button.clicked.connect(self._toggle_test)
        self.model_page.list_button.clicked.connect(lambda: self.list_models())
        self.model_page.find_button.clicked.connect(self.find_local_models)
        self.model_page.address_changed.connect(self._show_model_key)
        self.model_page.edited.connect(self._stop_test)
        self._show_keys()

    def done(self, result: int) -> None:
        if not self._saving:  # Or what is being saved would never be applied.
            self._stop_test()
            super().done(result)

    def choose_provider(self) -> None:
        box = self.model_page.provider
        box.setCurrentIndex(box.findData("deepseek" if self._lang == "zh" else "openai"))
        box.setFocus()
        self._report(self.tr("Choose a provider, paste its key, and then list its models."))

    def find_local_models(self) -> None:
        self._start(self.tr("Looking for Ollama, LM Studio and llama.cpp…"), find_local_servers, self._show_local)

    def list_models(self, *, is_missing: bool = False) -> None:
        """`is_missing`: the server has just refused the model's name."""
        if (changes := self._key_changes(needs_name=False)) is not None:
            work = partial(self._with_key, list_models, self._edited_settings(), changes.get("model"))
            self._start(self.tr("Asking for the list…"), work, partial(self._show_models, is_missing=is_missing))

    def _show_local(self, found: list[tuple[Provider, list[str]]]) -> None:
        if not found:
            self._report(
                self.tr("None answered. Start Ollama, LM Studio's server or llama.cpp, and look again."), "caution"
            )
            return
        page = self.model_page
        provider, names = max(found, key=lambda server: any(map(can_chat, server[1])))
        page.provider.setCurrentIndex(page.provider.findData(provider.id))
        page.address.setText(provider.address)
        page.show_models(names, keeps_typed=False)
        title, chosen = page.provider.currentText(), next(filter(can_chat, names), "")
        page.model.setText(page.model.text() or chosen)
        if chosen:
            self._report(self.tr("Found {server}. Choose one of its models, and save.").format(server=title), "success")
        else:
            self._report(self.tr("Found {server}, but it has no chat model yet.").format(server=title), "caution")

    def _show_models(self, names: list[str], *, is_missing: bool) -> None:
        page = self.model_page
        missing = say(self._lang, "model.not_listed", model=page.model.text())
        page.show_models(names, keeps_typed=True)
        hint = self.tr("Choose a model, or type its name.") if names else self.tr("The server lists no model.")
        self._report(join_sentences(self._lang, [missing * is_missing, hint]), "caution" if is_missing else "muted")
        if names:
            page.models.showPopup()

    def _edited_settings(self) -> Settings:
        return self._settings.replace(**self.model_page.values(), **self.general_page.values())

    def _show_keys(self) -> None:
        for name, place in self._store.key_places(self._edited_settings()).items():
            self._keys[name].set_place(place)

    def _show_model_key(self) -> None:
        self._keys["model"].set_place(self._store.key_places(self._edited_settings())["model"])

    def _key_changes(self, *, needs_name: bool = True) -> dict[str, str] | None:
        """None when a field is at fault, which is then shown."""
        if fault := self.model_page.fault(needs_name=needs_name):
            self._point_at(self.model_page, *fault)
            return None
        changes = {}
        for name, field in self._keys.items():
            try:
                if (change := field.change()) is not None:
                    changes[name] = clean_key(change)
            except RefusalError as error:
                page = {"model": self.model_page, "tianditu": self.maps_page}.get(name, self.sources_page)
                self._point_at(page, field, error.message.render(self._lang))
                return None
        return changes

    def _point_at(self, page: QWidget, control: QWidget, text: str) -> None:
        self.tabs.setCurrentWidget(self._areas[page])
        self._areas[page].ensureWidgetVisible(control)
        control.setFocus()
        self._report(text, "danger")

    def _report(self, text: str, role: str = "muted", *, busy: bool = False) -> None:
        set_role(self.status, role)
        self.status.setText(text)
        self._progress.setVisible(busy)

    def _toggle_test(self) -> None:
        was_testing = self._testing
        self._stop_test()
        if was_testing or (changes := self._key_changes()) is None:
            return
        work = partial(self._with_key, probe_model, self._edited_settings(), changes.get("model"))
        self._start(
            self.tr("Asking the model…"),
            work,
            lambda outcome: self._report(outcome.render(self._lang), "success"),
            lists_if_missing=True,
        )
        self.model_page.test_button.setText(self.tr("Stop the test"))

    def _start(
        self,
        status: str,
        work: Callable[[], Awaitable[Any]],
        done: Callable[[Any], None],
        *,
        lists_if_missing: bool = False,
    ) -> None:
        """One request at a time. An edit or a newer request drops its result."""
        self._stop_test()
        self._testing, number = True, self._test_number
        self._report(status, busy=True)

        async def run() -> Any:
            self._test_task = asyncio.current_task()
            return await work()

        def refuse(error: RefusalError) -> None:
            if lists_if_missing and error.message.text_id == "model.not_found":
                self.list_models(is_missing=True)
            else:
                self._report(error.message.render(self._lang), "danger")

        def finish(show: Callable[[Any], None], outcome: Any) -> None:
            if number == self._test_number:
                self._stop_test()
                show(outcome)

        self._engine.call(run, partial(finish, done), partial(finish, refuse))

    async def _with_key(
        self, ask: Callable[[Settings, str], Awaitable[Any]], settings: Settings, key: str | None
    ) -> Any:
        if key is None:
            key = (await in_background(partial(self._store.load_keys, settings))).model
        return await ask(settings, key)

    def _stop_test(self) -> None:
        if self._testing:
            self._engine.call(lambda: self._test_task and self._test_task.cancel())
        self._test_number += 1
        self._testing = False
        self.model_page.test_button.setText(self.tr("Test connection"))
        self._report("")

    def _save(self) -> None:
        self._stop_test()
        try:
            maps = self.maps_page.values()
        except RefusalError as error:
            self._point_at(self.maps_page, self.maps_page.address, error.message.render(self._lang))
            return
        if (changes := self._key_changes()) is not None:
            self._set_saving(True)
            self._report(self.tr("Saving…"), busy=True)
            work = partial(self._write, self._edited_settings().replace(**maps), changes)
            self._engine.call(partial(in_background, work), self._finish_save, self._refuse_save)

    def _write(self, settings: Settings, changes: dict[str, str]) -> bool:
        """In a worker thread. False when a new key could not go to the keyring."""
        self._store.save(settings)
        kept = not changes or self._store.save_keys(replace(self._store.load_keys(), **changes))
        return kept or not any(changes.values())

    def _set_saving(self, saving: bool) -> None:
        self._saving = saving
        self.tabs.setEnabled(not saving)
        self.buttons.setEnabled(not saving)

    def _finish_save(self, keys_are_kept: bool) -> None:
        self._set_saving(False)
        for field in self._keys.values():
            field.edit.clear()
        self._show_keys()
        if keys_are_kept:
            self.accept()
        else:
            self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText(self.tr("Close"))
            self._report(self.tr("Saved. No system keyring is available, so the keys last until you quit."), "caution")
        self.applied.emit()

    def _refuse_save(self, error: RefusalError) -> None:
        self._set_saving(False)
        self._report(error.message.render(self._lang), "danger")
