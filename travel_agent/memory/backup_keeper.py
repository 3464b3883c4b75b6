"""When a database is backed up, and whether a write waits for that."""

import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from travel_agent.common.texts import Message, RefusalError
from travel_agent.memory.backups import SQLITE_ERRORS, is_damage
from travel_agent.memory.database import State

if TYPE_CHECKING:
    from travel_agent.memory.database_file import DatabaseFile

QUICK_BYTES = 2**20  # Copied and checked in about a hundredth of a second.
_ON_QUITTING_BYTES = 4 * 2**20
_SECONDS_APART = 24 * 3600
_WRITES_APART = 50


class BackupKeeper:
    """A small database is copied during the write that makes a backup due, and a large one behind it, in a thread."""

    def __init__(self, db: "DatabaseFile", notify: Callable[[Message], None]) -> None:
        self._db = db
        self._notify = notify
        self._thread: threading.Thread | None = None
        self._thread_failed = False

    def after_write(self) -> None:
        state = self._db.state()
        # The gap grows with the database, so that a write's share of the copying stays the same.
        gap = max(_WRITES_APART, state.writes // 10)
        overdue = abs(time.time() - state.backed_up_at) > _SECONDS_APART
        if not (overdue or state.writes - state.backed_up_writes > gap) or (self._thread and self._thread.is_alive()):
            return
        # Whatever failed in the thread is met again here, where damage is repaired and other causes are told.
        if self._thread_failed or self._size() < QUICK_BYTES:
            self._thread_failed = False
            self._back_up_now()
        else:
            self._thread = threading.Thread(target=self._back_up_behind, args=(state,), name="backup")
            self._thread.start()

    def before_closing(self) -> None:
        """A large backup is made here only in place of one that failed, or a short-lived process would never tell."""
        with suppress(RefusalError, OSError):
            state = self._db.state()
            # Recording a backup is itself one write.
            unsaved = state.writes > state.backed_up_writes + 1 and self._size() < _ON_QUITTING_BYTES
            if unsaved or self._thread_failed:
                self._back_up_now()

    def wait(self) -> None:
        """Without holding the database's lock, which the thread needs to finish."""
        if self._thread:
            self._thread.join()

    def _size(self) -> int:
        try:
            return self._db.files.database.stat().st_size
        except OSError:
            return 0

    def _back_up_now(self) -> None:
        with self._db.bare(), self._db.transaction():
            self._record(self._db.state())
            try:
                self._db.files.back_up()
            except (OSError, sqlite3.Error, RefusalError) as error:
                if is_damage(error):
                    raise
                # Counted as made all the same: a nearly full disk is not filled again at every write.
                self._notify(Message("memory.no_backup", cause=self._db.explain(error).message))

    def _back_up_behind(self, began: State) -> None:
        try:
            with self._db.files.draft_backup() as draft, self._db.bare(), self._db.transaction():
                state = self._db.state()
                # What was erased meanwhile must not come back, and another process may have been first.
                if (state.epoch, state.backed_up_at) == (began.epoch, began.backed_up_at):
                    self._record(began)
                    self._db.files.keep_backup(draft)
        except (OSError, RefusalError, *SQLITE_ERRORS):
            self._thread_failed = True

    def _record(self, copied: State) -> None:
        self._db.rows("UPDATE state SET backed_up_writes = ?, backed_up_at = ?", copied.writes, time.time())
