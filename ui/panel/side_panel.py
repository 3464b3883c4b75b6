"""The side panel: all that is remembered about the traveller, to see, change and roll back."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QTabWidget, QWidget

from travel_agent.commands.executor import execute
from travel_agent.commands.vocabulary.writes import Remember
from travel_agent.common.texts import Lang
from travel_agent.memory.profile import Edit, Profile
from travel_agent.memory.store import Memory
from travel_agent.task.services import Traveller

from ..engine import Engine
from ..file_dialog import FileDialog
from ..masking import mask_edits
from ..pacer import Job, Pacer
from ..widgets import FlowLayout, button, clear_layout, confirm, frame, label, scrolling, set_tooltip
from .controls import column, order_tabs
from .learned_page import LearnedPage
from .people_page import PeoplePage
from .snapshot import SHARE_FLAG, Snapshot, take_snapshot
from .versions_page import PAGE, VersionsPage
from .you_page import YouPage

WIDTH = 340
YOU, PEOPLE, LEARNED, VERSIONS = range(4)
_STATUS_MS = 8000
Page = YouPage | PeoplePage | LearnedPage | VersionsPage


class SidePanel(QFrame):
    """Lives in the UI thread, and reaches the memory only through the engine. A page is built when it is first seen.

    Signals:
        changed: the panel has written to the memory.
        erased: it has erased everything in the memory that it shows.
        keep_wish, drop_wish: the `Entry` of one of this trip's wishes.
    """

    changed = Signal()
    erased = Signal()
    keep_wish = Signal(object)
    drop_wish = Signal(object)

    def __init__(self, engine: Engine, lang: Lang) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        self.setAccessibleName(self.tr("Preferences panel"))
        self._engine, self._lang = engine, lang
        self._memory: Memory | None = None
        self._snapshot: Snapshot | None = None
        self._wishes = Profile()
        self._ticket = 0
        self.pages: dict[int, Page] = {}
        self._builder = Pacer(self)
        self._builder.drained.connect(self._show_page)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(self.tr("What is remembered"))
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self._holders = [QWidget() for _ in range(4)]
        titles = (self.tr("You"), self.tr("People"), self.tr("Learned"), self.tr("Versions"))
        for holder, title in zip(self._holders, titles, strict=True):
            column(holder)
            self.tabs.addTab(holder, title)
        self.tabs.currentChanged.connect(self._show_page)
        self.status = label(role="small")
        self.status.setContentsMargins(12, 6, 12, 0)
        self._status_timer = QTimer(self, singleShot=True, interval=_STATUS_MS)
        self._status_timer.timeout.connect(self.status.hide)
        self._footer = self._make_footer()
        layout = column(self, spacing=0)
        layout.addSpacing(4)
        layout.addWidget(self.tabs, 1)
        for part in (frame("divider"), self.status, self._footer):
            layout.addWidget(part)
        self.status.hide()

    def sizeHint(self) -> QSize:
        return QSize(WIDTH, 640)

    def set_memory(self, memory: Memory) -> None:
        if memory is not self._memory:
            # What is half typed belongs to the profile that it was typed for.
            if (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
                focused.clearFocus()
            self._memory = memory
            self._clear()
        self.refresh()

    def refresh(self) -> None:
        if self._memory is None:
            return
        self._ticket += 1
        versions = self.pages.get(VERSIONS)
        shown = versions.cards.limit if isinstance(versions, VersionsPage) else PAGE
        work = partial(take_snapshot, self._memory, versions=shown + 1)
        self._engine.call(work, partial(self._show_snapshot, self._ticket))

    def show_wishes(self, wishes: Profile) -> None:
        if wishes != self._wishes:
            self._wishes = wishes
            self._show_page()

    def export_file(self) -> None:
        def export(memory: Memory, path: Path) -> None:
            told = self.tr("Exported to {name}. It includes private entries.").format(name=path.name)
            self._engine.call(lambda: memory.export_file(path), lambda _: self._tell(told))

        if self._memory:
            title, name = self.tr("Export preferences"), "travel_preferences.json"
            FileDialog(self, title, self._file_kinds(), save_as=name).ask(partial(export, self._memory))

    def import_file(self) -> None:
        def take(memory: Memory | None, path: Path) -> None:
            told = self.tr("Imported {name}. You can roll back under Versions.").format(name=path.name)
            self._write(memory, lambda memory: memory.import_file(path, at=_now()), partial(self._tell, told))

        FileDialog(self, self.tr("Import preferences"), self._file_kinds()).ask(partial(take, self._memory))

    def reset(self) -> None:
        memory = self._memory
        question = self.tr(
            "Clear this profile's preferences, companions, learned tastes and history?\n\n"
            "Conversations and trips stay, and you can roll back under Versions."
        )
        if confirm(self, self.tr("Reset preferences"), question, self.tr("Reset")):
            told = self.tr("Reset. You can roll back under Versions.")
            self._write(memory, lambda memory: memory.reset(at=_now()), partial(self._tell, told))

    def erase(self) -> None:
        memory = self._memory
        question = self.tr(
            "Erase everything in this profile?\n\n"
            "Reset only clears preferences and history, and can be rolled back. "
            "Erasing also removes all versions, conversations, trips, reminders and backups. It cannot be undone."
        )
        if confirm(self, self.tr("Erase everything"), question, self.tr("Erase everything")):
            self._write(memory, Memory.erase, self._show_erased)

    def _make_footer(self) -> QWidget:
        footer = QWidget()
        line = FlowLayout(footer, spacing=0)
        line.setContentsMargins(5, 6, 0, 6)
        for text, purpose, act in (
            (self.tr("Export"), self.tr("Save the preferences to a file"), self.export_file),
            (self.tr("Import"), self.tr("Replace the preferences with a file's"), self.import_file),
            (self.tr("Reset"), self.tr("Clear preferences and history; can be rolled back"), self.reset),
            (self.tr("Erase everything"), self.tr("Remove all of this profile's data for good"), self.erase),
        ):
            made = button(text, act, role="flat")
            set_tooltip(made, purpose)
            line.addWidget(made)
        return footer

    def _file_kinds(self) -> str:
        preferences, everything = self.tr("Preference files"), self.tr("All files")
        return f"{preferences} (*.json);;{everything} (*)"

    def _write(
        self, memory: Memory | None, work: Callable[[Memory], object], stored: Callable[[], object] | None = None
    ) -> None:
        """`memory` is the one that was on show when the user began. After a switch, the panel has nothing to add."""
        if memory is None:
            return
        pages = self.pages

        def finish(_: object) -> None:
            if self.pages is pages:
                self.changed.emit()
                if stored:
                    stored()

        self._engine.call(partial(work, memory), finish)
        self.refresh()  # After a refusal too, to put the controls back.

    def _clear(self) -> None:
        self._builder.clear()
        self.pages, self._snapshot, self._wishes = {}, None, Profile()
        for holder in self._holders:
            if (layout := holder.layout()) is not None:
                clear_layout(layout)
        self.status.hide()

    def _show_erased(self) -> None:
        self._clear()
        self.refresh()
        self._tell(self.tr("Everything in this profile was erased."))
        self.erased.emit()

    def _tell(self, text: str) -> None:
        self.status.setText(text)
        self.status.show()
        self._status_timer.start()

    def _show_snapshot(self, ticket: int, snapshot: Snapshot) -> None:
        # An older one would take back, for a moment, what the user has just set.
        if ticket == self._ticket:
            self._snapshot = snapshot
            self._show_page()

    def _show_page(self) -> None:
        if self._snapshot is None or not self._builder.idle:
            return
        index = self.tabs.currentIndex()
        if index not in self.pages:
            self._builder.add(self._build_page(index, self._snapshot))
            return
        page = self.pages[index]
        page.show_snapshot(self._snapshot)
        if isinstance(page, YouPage):
            page.show_wishes(self._wishes)
        order_tabs(self.tabs.tabBar(), page, self._footer)

    def _build_page(self, index: int, snapshot: Snapshot) -> Job:
        """Making, styling, filling and showing each take a good part of the time that the window may stand still."""
        area, layout = scrolling(), self._holders[index].layout()
        assert layout is not None
        area.hide()
        layout.addWidget(area)
        page = self._make_page(index, snapshot)
        page.setParent(area.viewport())
        yield
        page.ensurePolished()
        yield
        page.show_snapshot(snapshot)
        yield
        area.setWidget(page)
        page.setAutoFillBackground(False)
        area.show()
        self.pages[index] = page

    def _make_page(self, index: int, snapshot: Snapshot) -> Page:
        write = partial(self._write, self._memory)

        def commit(edits: list[Edit], stored: Callable[[], object] | None = None) -> None:
            def store(memory: Memory) -> None:
                masked, notice = mask_edits(edits, memory.profile(), self._lang)
                execute(
                    Traveller.of(memory), [Remember(edits=tuple(masked), origin="edited")], now=_now(), lang=self._lang
                )
                if notice:
                    self._engine.post(partial(self._tell, notice))

            write(store, stored)

        if index == YOU:
            you = YouPage(snapshot.home_currency, self._lang, commit)
            you.keep_wish.connect(self.keep_wish)
            you.drop_wish.connect(self.drop_wish)
            return you
        if index == PEOPLE:
            return PeoplePage(self._lang, commit)
        if index == LEARNED:
            learned = LearnedPage(self._lang)
            learned.forget_weight.connect(
                lambda category: write(lambda memory: memory.activity.forget_weight(category))
            )
            learned.forget_item.connect(lambda key, name: write(lambda memory: memory.activity.forget_item(key, name)))
            learned.share.clicked.connect(
                lambda on: write(lambda memory: memory.documents.put(*SHARE_FLAG, {"on": on}))
            )
            return learned
        versions = VersionsPage(self._lang)
        versions.roll_back.connect(lambda number: write(lambda memory: memory.rollback(number, at=_now())))
        versions.cards.grew.connect(self.refresh)
        return versions


def _now() -> datetime:
    return datetime.now().astimezone()
