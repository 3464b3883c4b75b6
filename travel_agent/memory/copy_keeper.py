"""Keeps the readable copy and the database saying the same."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from travel_agent.common.files import write_refusal
from travel_agent.common.texts import Message, RefusalError
from travel_agent.memory.database import State
from travel_agent.memory.database_file import DatabaseFile
from travel_agent.memory.readable_copy import Found, Signature, read_copy, signature_of, write_copy


@dataclass
class CopyKeeper:
    """A change commits first and the copy follows, so a kill leaves at worst a stale copy.

    `take_in` makes a version of a copy that holds news, inside a write; it refuses one that is not valid.
    """

    database: DatabaseFile
    render: Callable[[], dict[str, Any]]
    take_in: Callable[[Found, datetime], None]
    notify: Callable[[Message], None]
    _seen: tuple[Signature, int] | None = None  # The file as last understood, and the database's generation then.
    _written: int | None = None  # The revision that it shows.
    _refused: Signature = None

    def look(self) -> bool:
        """Before a read: take in an outside edit, if that can be done. True when the file had changed."""
        with self.database.lock:
            signature = signature_of(self.database.files.copy)
            if (
                self.database.in_transaction
                or not self._is_new(signature)
                or (signature and signature == self._refused)
            ):
                return False
            before = self._seen
            try:
                self.sync()
            except RefusalError as refusal:
                if before is None and refusal.message.text_id == "memory.newer_release":
                    raise
                # The database can still be read. The next write tries again.
                self._refused = signature
                self.notify(Message("memory.edit_waits", cause=refusal.message))
            return before is None or before[0] != signature

    def sync(self) -> None:
        with self.database.bare():
            # A repair on the way puts another database in place, and the copy must then be judged anew.
            for _ in range(2):
                if self._is_new(signature_of(self.database.files.copy)):
                    self._examine()
                if self._written != self.database.state().revision:
                    self._write()
                if not self._is_new(signature_of(self.database.files.copy)):
                    break

    def _is_new(self, signature: Signature) -> bool:
        return self._seen != (signature, self.database.generation)

    def _examine(self) -> None:
        found = read_copy(self.database.files.copy)
        if _holds_no_news(found, self.database.state()):
            self._written = found.stamp.revision if found.stamp else None
        else:
            found = self.database.write(self._absorb)
            self._written = None
        self._seen = found.signature, self.database.generation

    def _absorb(self) -> Found:
        files = self.database.files
        found = read_copy(files.copy)  # Again: another process may have dealt with it while we waited for the lock.
        if _holds_no_news(found, self.database.state()):
            return found
        fault = found.fault
        if fault is None:
            self.database.rows("SAVEPOINT copy")
            try:
                self.take_in(found, datetime.now().astimezone())
            except RefusalError as refusal:
                self.database.rows("ROLLBACK TO copy")
                self.database.generation += 1
                fault = refusal.message
        if fault is None:
            return found
        try:
            aside = files.set_aside(files.copy)
        except OSError as error:
            raise write_refusal(error, files.copy) from error
        self.notify(Message("memory.copy_set_aside", cause=fault, path=aside))
        return Found(None)

    def _write(self) -> None:
        path = self.database.files.copy

        def write() -> None:
            if not self._is_new(signature_of(path)):
                state = self.database.state()
                write_copy(path, self.render(), state)
                self._seen, self._written = (signature_of(path), self.database.generation), state.revision

        try:
            self.database.write(write)
        except RefusalError as refusal:
            self._written = self.database.state().revision  # Said once, and tried again at the next change.
            self.notify(Message("memory.copy_behind", cause=refusal.message))


def _holds_no_news(found: Found, state: State) -> bool:
    """True for a copy that is missing, current or stale."""
    if found.signature is None:
        return True
    stamp = found.stamp
    return stamp is not None and not found.edited and stamp.database == state.id and stamp.revision <= state.revision
