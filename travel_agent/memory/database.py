"""Transactions over SQLite, in memory. `database_file.py` adds what a disk needs."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from travel_agent.common.folding import storable
from travel_agent.common.texts import RefusalError
from travel_agent.memory.schema import migrate

T = TypeVar("T")
MAX_RECORD_CHARS = 5_000_000


class DamageError(sqlite3.DatabaseError):
    """SQLite read it without complaint, but it is not what was written."""


class State(NamedTuple):
    id: str
    version: int
    revision: int
    updated: str
    epoch: int
    era: int
    writes: int
    backed_up_writes: int
    backed_up_at: float


def to_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if len(text) > MAX_RECORD_CHARS:
        raise RefusalError("memory.record_too_large", limit=MAX_RECORD_CHARS)
    return text


def from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError) as error:
        raise DamageError(str(error)) from error


def from_time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except (TypeError, ValueError) as error:
        raise DamageError(str(error)) from error


class Database:
    """Any thread may call. `work` must have no effect outside the database: after a repair it runs again."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.generation = 0  # Grows whenever what was read before may no longer be there.
        self._connection: sqlite3.Connection | None = None

    @property
    def in_transaction(self) -> bool:
        return self._connection is not None and self._connection.in_transaction

    def read(self, work: Callable[[], T]) -> T:
        """Run `work` on one unchanging view."""
        with self.lock:
            if self.in_transaction:  # Most reads are inside another, and this is the short way.
                return work()
            with self.transaction(write=False):
                return work()

    def write(self, work: Callable[[], T]) -> T:
        with self.transaction():
            return work()

    def rows(self, statement: str, *parameters: object) -> list[Any]:
        """Only inside `read`, `write` or `transaction`."""
        assert self._connection is not None and self._connection.in_transaction
        bound = [storable(value) if isinstance(value, str) else value for value in parameters]
        return self._connection.execute(statement, bound).fetchall()

    def state(self) -> State:
        def load() -> State:
            rows = self.rows(f"SELECT {', '.join(State._fields)} FROM state")
            if len(rows) != 1:
                raise DamageError("the state row is missing")
            return State(*rows[0])

        return self.read(load)

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """Inside another transaction, this one is part of it."""
        with self.lock:
            if self.in_transaction:
                yield
                return
            connection = self._connection = self._connect(write=write)
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                changes = connection.total_changes
                yield
                if connection.total_changes != changes:
                    connection.execute("UPDATE state SET writes = writes + 1")
                connection.commit()
            except BaseException:
                self.generation += 1
                connection.rollback()
                raise

    def close(self) -> None:
        with self.lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def __del__(self) -> None:
        # `MemoryManager` and temporary conversations are simply dropped.
        if self._connection is not None:
            self._connection.close()

    def _connect(self, *, write: bool) -> sqlite3.Connection:
        if self._connection is not None:
            return self._connection
        connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        migrate(connection)
        return connection
