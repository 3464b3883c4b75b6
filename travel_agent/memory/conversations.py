"""Conversations: an append-only list of events each, and the task state that goes with it."""

import builtins
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from travel_agent.common.folding import fold_text
from travel_agent.common.texts import RefusalError
from travel_agent.memory.database import Database, from_json, from_time, to_json

TITLE_CHARS = 80
_OWN_EVENTS_KEPT = 2000


@dataclass(frozen=True)
class ConversationInfo:
    id: int
    name: str | None
    title: str
    updated: datetime


@dataclass(frozen=True)
class StoredEvent:
    id: int
    kind: str
    at: datetime
    payload: dict[str, Any]


class Conversations:
    """A payload's `text` (the user's) and `reply` can be searched. The first `text` is the default title."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._own_events: deque[int] = deque(maxlen=_OWN_EVENTS_KEPT)

    def create(self, *, at: datetime, name: str | None = None) -> int:
        """A name that is taken gives the conversation that has it."""

        def create() -> int:
            if name is not None and (found := self.find(name)) is not None:
                return found
            self._db.rows("INSERT INTO conversations (name, updated) VALUES (?, ?)", name, at.isoformat())
            return int(self._db.rows("SELECT last_insert_rowid()")[0][0])

        return self._db.write(create)

    def find(self, name: str) -> int | None:
        rows = self._db.read(lambda: self._db.rows("SELECT id FROM conversations WHERE name = ?", name))
        return rows[0][0] if rows else None

    def list(self, search: str = "", limit: int = 200) -> builtins.list[ConversationInfo]:
        """Those with events, the latest written first. Each word of `search` must be in the title or some text."""
        words = fold_text(search).split()

        def select() -> builtins.list[ConversationInfo]:
            found: builtins.list[ConversationInfo] = []
            for id, name, title, updated in self._db.rows(
                """SELECT id, name, title, updated FROM conversations WHERE last_event IS NOT NULL
                   ORDER BY last_event DESC LIMIT ?""",
                -1 if words else limit,
            ):
                if len(found) == limit:
                    break
                if all(word in fold_text(title) or self._mentions(id, word) for word in words):
                    found.append(ConversationInfo(id, name, title, from_time(updated)))
            return found

        return self._db.read(select)

    def rename(self, id: int, title: str) -> None:
        if not title.strip():
            raise RefusalError("memory.empty_title")
        self._db.write(lambda: self._db.rows("UPDATE conversations SET title = ? WHERE id = ?", _as_title(title), id))

    def delete(self, id: int) -> None:
        def delete() -> None:
            self._db.rows("DELETE FROM events WHERE conversation = ?", id)
            self._db.rows("DELETE FROM conversations WHERE id = ?", id)

        self._db.write(delete)

    def exists(self, id: int) -> bool:
        return bool(self._db.read(lambda: self._db.rows("SELECT 1 FROM conversations WHERE id = ?", id)))

    def load_state(self, id: int) -> dict[str, Any] | None:
        def load() -> dict[str, Any] | None:
            rows = self._db.rows("SELECT json FROM conversations WHERE id = ?", id)
            return from_json(rows[0][0]) if rows else None

        return self._db.read(load)

    def append(
        self,
        id: int,
        events: Sequence[tuple[str, dict[str, Any]]],
        *,
        at: datetime,
        state: dict[str, Any] | None = None,
    ) -> None:
        """The events and the new state, if one is given, together. Refused for a conversation that was deleted."""

        def append() -> builtins.list[int]:
            added = []
            if not self.exists(id):
                raise RefusalError("memory.conversation_gone")
            for kind, payload in events:
                text = str(payload.get("text") or "")
                self._db.rows(
                    "INSERT INTO events (conversation, kind, at, folded, json) VALUES (?, ?, ?, ?, ?)",
                    *(id, kind, at.isoformat(), fold_text(text or str(payload.get("reply") or "")), to_json(payload)),
                )
                added.append(self._db.rows("SELECT last_insert_rowid()")[0][0])
                self._db.rows(
                    """UPDATE conversations SET last_event = last_insert_rowid(), updated = ?,
                       title = CASE title WHEN '' THEN ? ELSE title END WHERE id = ?""",
                    *(at.isoformat(), _as_title(text), id),
                )
            if state is not None:
                self._db.rows("UPDATE conversations SET json = ? WHERE id = ?", to_json(state), id)
            return added

        self._own_events += self._db.write(append)

    def last_event(self, id: int) -> int:
        """0 while there is none."""
        rows = self._db.read(lambda: self._db.rows("SELECT last_event FROM conversations WHERE id = ?", id))
        return (rows and rows[0][0]) or 0

    def added_elsewhere(self, id: int, *, after: int) -> tuple[builtins.list[StoredEvent], int]:
        """What other processes have added since event `after`, and the `after` to ask with next. Ask regularly."""

        def select() -> tuple[builtins.list[StoredEvent], int]:
            statement = "SELECT id, kind, at, json FROM events WHERE conversation = ? AND id > ? ORDER BY id"
            rows = self._db.rows(statement, id, after)
            return [_as_event(*row) for row in rows if row[0] not in self._own_events], rows[-1][0] if rows else after

        return self._db.read(select)

    def events(
        self, id: int, *, kinds: Iterable[str] | None = None, limit: int | None = None, before: int | None = None
    ) -> builtins.list[StoredEvent]:
        """The latest `limit` of those whose id is below `before`, oldest first."""
        conditions = ["conversation = ?"]
        parameters: builtins.list[object] = [id]
        if kinds is not None:
            parameters += kinds
            conditions.append(f"kind IN ({', '.join('?' * (len(parameters) - 1))})")
        if before is not None:
            conditions.append("id < ?")
            parameters.append(before)
        statement = f"SELECT id, kind, at, json FROM events WHERE {' AND '.join(conditions)} ORDER BY id DESC LIMIT ?"

        def select() -> builtins.list[StoredEvent]:
            rows = reversed(self._db.rows(statement, *parameters, -1 if limit is None else limit))
            return [_as_event(*row) for row in rows]

        return self._db.read(select)

    def latest(self, kind: str, *, limit: int, outside: int | None = None) -> builtins.list[StoredEvent]:
        """Across conversations, newest first."""
        statement = (
            "SELECT id, kind, at, json FROM events WHERE kind = ? AND conversation IS NOT ? ORDER BY id DESC LIMIT ?"
        )
        return self._db.read(lambda: [_as_event(*row) for row in self._db.rows(statement, kind, outside, limit)])

    def _mentions(self, id: int, word: str) -> bool:
        return bool(self._db.rows("SELECT 1 FROM events WHERE conversation = ? AND instr(folded, ?) LIMIT 1", id, word))


def temporary_conversations() -> Conversations:
    return Conversations(Database())


def _as_event(id: int, kind: str, at: str, payload: str) -> StoredEvent:
    return StoredEvent(id, kind, from_time(at), from_json(payload))


def _as_title(text: str) -> str:
    title = " ".join(text.split())
    return title if len(title) <= TITLE_CHARS else title[: TITLE_CHARS - 1] + "…"
