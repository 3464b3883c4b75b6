"""When a database is backed up."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from travel_agent.common.texts import Message, RefusalError
from travel_agent.memory.backups import is_damage

if TYPE_CHECKING:
    from travel_agent.memory.database_file import DatabaseFile

_ON_QUITTING_BYTES = 4 * 2**20  # A larger one would hold up the exit.
_SECONDS_APART = 24 * 3600
_WRITES_APART = 50


def back_up_if_due(db: "DatabaseFile", notify: Callable[[Message], None]) -> None:
    state = db.state()
    # The gap grows with the database, so that a write's share of the copying stays the same.
    gap = max(_WRITES_APART, state.writes // 10)
    if abs(time.time() - state.backed_up_at) > _SECONDS_APART or state.writes - state.backed_up_writes > gap:
        _back_up(db, notify)


def back_up_before_closing(db: "DatabaseFile", notify: Callable[[Message], None]) -> None:
    with suppress(RefusalError, OSError):
        state = db.state()
        # Recording a backup is itself one write.
        if state.writes > state.backed_up_writes + 1 and db.files.database.stat().st_size < _ON_QUITTING_BYTES:
            _back_up(db, notify)


def _back_up(db: "DatabaseFile", notify: Callable[[Message], None]) -> None:
    with db.bare(), db.transaction():
        db.rows("UPDATE state SET backed_up_writes = ?, backed_up_at = ?", db.state().writes, time.time())
        try:
            db.files.back_up()
        except (OSError, sqlite3.Error, RefusalError) as error:
            if is_damage(error):
                raise
            # Counted as made all the same: a nearly full disk is not filled again at every write.
            notify(Message("memory.no_backup", cause=db.explain(error).message))
