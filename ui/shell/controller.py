"""Joins the window to the core: which profile and conversation are open, and when views look again."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from travel_agent.common.texts import Message, RefusalError
from travel_agent.memory.folders import DEFAULT_PROFILE, remove_error_logs

from ..widgets import show_error
from .notifier import notify
from .pages import Pages
from .window import CHAT, MainWindow

if TYPE_CHECKING:
    from travel_agent.dialogue.assistant import Assistant
    from travel_agent.dialogue.chat import Chat
    from travel_agent.dialogue.workspace import Workspace
    from travel_agent.memory.profile import Entry
    from travel_agent.settings.store import SettingsStore
    from travel_agent.settings.values import Settings

    from ..panel.side_panel import SidePanel

OpenStore = Callable[[], "SettingsStore"]
POLL_MS = 1500
WANTS_NO_MODEL = "wants_no_model"
_CLOSE_SECONDS = 0.5


class Opened(NamedTuple):
    assistant: "Assistant"
    chat: "Chat"


class Controller(QObject):
    """Every switch takes a new ticket, and a result that comes back under an old one is dropped.

    Signals:
        ready: whether a profile is open.
    """

    ready = Signal(bool)

    def __init__(self, window: MainWindow, data_dir: Path, open_store: OpenStore, profile: str | None) -> None:
        super().__init__(window)
        self.window = window
        self.data_dir = data_dir
        self._open_store = open_store
        self._store: SettingsStore | None = None
        self._store_lock = threading.Lock()
        self.engine = window.chat.engine
        self.lang = window.chat.lang
        self.pages = Pages(window)
        self.opened: Opened | None = None
        self.profile = profile or str(window.saved.value("profile", DEFAULT_PROFILE))
        self._workspace: Workspace | None = None  # Only the engine thread touches it.
        self._language_setting: str | None = "unread"
        self._names = [DEFAULT_PROFILE]
        self._ticket = 0
        self._polling = False
        self._warm = False
        self._drafts: dict[str, str] = {}
        self._poll_timer = QTimer(self, interval=POLL_MS)
        self._poll_timer.timeout.connect(self.poll)
        self._refresh_timer = QTimer(self, singleShot=True, interval=60)
        self._refresh_timer.timeout.connect(self._refresh)
        # A message that is pasted and sent at once is drawn first. The warming up then ends before its cards come.
        self._warm_timer = QTimer(self, singleShot=True, interval=80)
        self._warm_timer.timeout.connect(self._warm_up)
        window.first_painted.connect(self._start)
        window.chat.changed.connect(self._refresh_timer.start)
        window.chat.composer.input.textChanged.connect(self._expect_message)
        self.pages.chat_wanted.connect(self.new_chat)
        sidebar = window.sidebar
        window.show_profiles(self._names, self.profile)
        sidebar.profile_chosen.connect(self.switch_profile)
        sidebar.new_asked.connect(self.new_chat)
        sidebar.opened.connect(self.resume_chat)
        sidebar.renamed.connect(self._rename_chat)
        sidebar.deleted.connect(self._delete_chat)
        sidebar.search.textChanged.connect(lambda: self._refresh_timer.start())
        self.pages.panel_built.connect(self._connect_panel)
        self.engine.refused.connect(self._show_refusal)

    @property
    def store(self) -> "SettingsStore":
        """From either thread. Opened on first use, which is after the window has shown."""
        with self._store_lock:
            self._store = self._store or self._open_store()
            return self._store

    def switch_profile(self, name: str) -> None:
        """An answer under way goes on, and is stored with the profile that asked for it."""
        chat = self.window.chat
        chat.detach()
        self._drafts[self.profile] = chat.composer.draft
        chat.composer.set_draft(self._drafts.pop(name, ""))
        self.profile = name
        self.window.show_profiles(self._names, name)
        self.pages.set_traveller(None)
        self.window.banner.dismiss()
        self.window.sidebar.search.clear()
        self.window.sidebar.show_conversations([], None)
        self.ready.emit(False)
        self._open(None)

    def new_chat(self, temporary: bool = False) -> None:
        self._turn_to_chat()
        self._open(None, temporary=temporary)

    def resume_chat(self, conversation_id: int) -> None:
        self._turn_to_chat()
        if conversation_id != self._current_id():
            self._open(conversation_id)

    def apply_settings(self) -> None:
        async def configure() -> "Settings":
            from travel_agent.common.web import in_background

            settings = self.store.load()
            keys = await in_background(self.store.load_keys)
            if self._workspace:
                self._workspace.configure(settings, keys)
            return settings

        self.engine.call(configure, self._show_settings)

    def poll(self) -> None:
        """Look for due reminders, and for what the command line has written."""
        if self.opened is None or self._polling:
            return
        opened, ticket, now = self.opened, self._ticket, self.window.chat.clock()

        async def look() -> tuple[bool, list[str], list[Message]]:
            try:
                memory = opened.assistant.memory
                changed = memory.changed_elsewhere()
                due = await opened.assistant.fire_reminders(opened.chat, now)
                return changed, due, [*self.store.take_notices(), *memory.take_notices()]
            finally:
                self._polling = False

        def show(found: tuple[bool, list[str], list[Message]]) -> None:
            changed, due, notices = found
            for text in due:  # Even after a switch: a reminder fires only once.
                notify(self.window, self.tr("Reminder"), text)
                if self.window.tabs.currentIndex() != CHAT or ticket != self._ticket:  # Its card is out of sight.
                    self.window.banner.add(self.tr("Reminder: {text}").format(text=text))
                if ticket == self._ticket and self.window.chat.presenter:
                    self.window.chat.presenter.show_reminder(text)
            for notice in notices:
                self.window.banner.add(notice.render(self.lang))
            if changed or due:
                self._refresh()

        self._polling = True
        if self.window.chat.presenter:
            self.window.chat.presenter.catch_up()
        self.engine.call(look, show, self._show_notice)

    def close(self) -> None:
        """Gives the core a moment to store what is under way, and no more."""
        finished = threading.Event()

        async def close_workspace() -> None:
            try:
                if self._workspace:
                    await self._workspace.close()
            finally:
                finished.set()

        self._poll_timer.stop()
        self._refresh_timer.stop()
        self._warm_timer.stop()
        self.engine.call(close_workspace)
        finished.wait(_CLOSE_SECONDS)
        self.engine.close()

    def _start(self) -> None:
        if not self._ticket:
            self._open(None)

    def _expect_message(self) -> None:
        if self.window.chat.composer.draft and not self._warm_timer.isActive():
            self._warm_timer.start()

    def _warm_up(self) -> None:
        def load() -> object:
            from .warm_up import warm_up

            return warm_up(self._load_workspace().services)

        if self.opened and not self._warm:
            self.engine.call(load)
            self._warm = True

    def _load_workspace(self) -> "Workspace":
        """In the engine thread. It blocks, so that whatever is asked for meanwhile waits its turn."""
        if self._workspace is None:
            from travel_agent.dialogue.workspace import Workspace

            settings, keys = self.store.load(), self.store.load_keys()
            self._workspace = Workspace(self.data_dir, settings, keys, lang=self.lang)
            self.engine.post(partial(self._show_settings, settings))
        return self._workspace

    def _open(self, conversation_id: int | None, *, temporary: bool = False) -> None:
        left, name = self.opened, self.profile
        if left or self.window.chat.refusing:
            self.window.chat.detach()
        self.window.chat.show_empty(conversation_id is None)
        self.opened = None
        self._ticket += 1
        ticket, unexpected = self._ticket, self.tr("The chat could not be opened. Choose New chat to try again.")

        def open_chat() -> tuple[Opened, list[str]]:
            if left and left.chat.temporary:  # Nothing leads back to it.
                left.chat.stop()
            try:
                workspace = self._load_workspace()
                assistant = workspace.assistant(name)
                chat = assistant.open_chat(conversation_id, temporary=temporary)
                return Opened(assistant, chat), workspace.profile_names()
            except Exception as error:  # Whatever the cause, messages must not wait for ever.
                cause = error.message.render(self.lang) if isinstance(error, RefusalError) else unexpected
                self.engine.post(partial(self._fail_to_open, ticket, cause))
                raise

        self._ask(open_chat, self._show_opened, lambda _: None)

    def _show_opened(self, found: tuple[Opened, list[str]]) -> None:
        opened, self._names = found
        self.opened = opened
        self.profile = opened.assistant.name
        self.window.saved.setValue("profile", self.profile)
        self.window.show_profiles(self._names, self.profile)
        self.window.chat.attach(opened.chat)
        self.pages.set_traveller(opened.chat.traveller, partial(opened.assistant.services_of, opened.chat))
        self.ready.emit(True)
        self._refresh_lists()
        self._poll_timer.start()
        self._expect_message()
        self.poll()

    def _fail_to_open(self, ticket: int, cause: str) -> None:
        if ticket == self._ticket:
            self.window.chat.refuse_messages(cause)

    def _ask(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        refused: Callable[[RefusalError], object] | None = None,
    ) -> None:
        ticket, on_refusal = self._ticket, refused or self._show_notice
        self.engine.call(
            work,
            lambda result: ticket == self._ticket and done(result),
            lambda error: ticket == self._ticket and on_refusal(error),
        )

    def _current_id(self) -> int | None:
        return self.opened.chat.conversation_id if self.opened and not self.opened.chat.temporary else None

    def _turn_to_chat(self) -> None:
        self.window.tabs.setCurrentIndex(CHAT)
        self.window.chat.setFocus()

    def _refresh(self) -> None:
        self.pages.refresh()
        self._refresh_lists()

    def _refresh_lists(self) -> None:
        if opened := self.opened:
            sidebar = self.window.sidebar
            search = partial(opened.assistant.memory.conversations.list, search=sidebar.search.text())
            self._ask(search, lambda listed: sidebar.show_conversations(listed, self._current_id()))
            if self.pages.panel:
                self._ask(lambda: opened.chat.wishes, self.pages.panel.show_wishes)

    def _change(self, work: Callable[[Opened], object]) -> None:
        if self.opened:
            self.engine.call(partial(work, self.opened), lambda _: self._refresh())

    def _rename_chat(self, conversation_id: int, title: str) -> None:
        def rename(opened: Opened) -> None:
            from ..masking import mask_text

            masked, notice = mask_text(title, self.lang)
            opened.assistant.memory.conversations.rename(conversation_id, masked)
            if notice:
                self.engine.post(partial(self.window.banner.add, notice))

        self._change(rename)

    def _delete_chat(self, conversation_id: int) -> None:
        self._change(lambda opened: opened.assistant.delete_chat(conversation_id))
        if conversation_id == self._current_id():
            self.new_chat()

    def _connect_panel(self, panel: "SidePanel") -> None:
        panel.changed.connect(self._refresh_lists)
        panel.erased.connect(self._start_afresh)
        panel.keep_wish.connect(self._keep_wish)
        panel.drop_wish.connect(lambda entry: self._change(lambda opened: opened.chat.drop_wish(entry)))
        self._refresh_lists()

    def _keep_wish(self, entry: "Entry") -> None:
        now = self.window.chat.clock()
        self._change(lambda opened: opened.chat.keep_wish(entry, at=now))

    def _start_afresh(self) -> None:
        self._change(lambda opened: opened.assistant.erase())
        self.engine.call(partial(remove_error_logs, self.data_dir))
        self.window.sidebar.show_conversations([], None)
        self.new_chat()

    def _show_settings(self, settings: "Settings") -> None:
        self.window.chat.set_unit(settings.temperature_unit)
        self.window.chat.welcome.offer_model(not (settings.model or self.window.saved.value(WANTS_NO_MODEL)))
        self.pages.show_settings()
        if self._language_setting not in ("unread", settings.language):
            self.window.banner.add(self.tr("The language will change the next time the app starts."))
        self._language_setting = settings.language

    def _show_notice(self, error: RefusalError) -> None:
        """For what the user did not ask for, such as a poll: a dialog would come back again and again."""
        self.window.banner.add(error.message.render(self.lang))

    def _show_refusal(self, error: RefusalError) -> None:
        show_error(self.window, error.message.render(self.lang))
