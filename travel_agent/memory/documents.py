"""Small JSON documents by kind and id: trips, reminders, flags."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeVar

from travel_agent.common.record import Record
from travel_agent.common.texts import Message, RefusalError
from travel_agent.memory.database import Database, to_json

R = TypeVar("R", bound=Record)
T = TypeVar("T")


class Documents:
    """One that no longer reads is set aside under another kind, with a notice, and the rest go on."""

    def __init__(self, database: Database, notify: Callable[[Message], None] = lambda _: None) -> None:
        self._db = database
        self._notify = notify

    def put(self, kind: str, id: str, document: dict[str, Any]) -> None:
        statement = "INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT (kind, id) DO UPDATE SET json = excluded.json"
        self._db.write(lambda: self._db.rows(statement, kind, id, to_json(document)))

    def get(self, kind: str, id: str) -> dict[str, Any] | None:
        return self._select(_read_object, kind, id).get(id)

    def all(self, kind: str) -> dict[str, dict[str, Any]]:
        """In the order in which they were first put."""
        return self._select(_read_object, kind)

    def record(self, kind: str, id: str, shape: type[R]) -> R | None:
        return self._select(shape.model_validate_json, kind, id).get(id)

    def records(self, kind: str, shape: type[R], *, holding: Sequence[str] = ("",)) -> list[R]:
        """In the same order. `holding` passes over those whose JSON has none of these pieces, without reading them."""
        return list(self._select(shape.model_validate_json, kind, holding=holding).values())

    def delete(self, kind: str, id: str) -> bool:
        def delete() -> bool:
            self._db.rows("DELETE FROM documents WHERE kind = ? AND id = ?", kind, id)
            return bool(self._db.rows("SELECT changes()")[0][0])

        return self._db.write(delete)

    def transaction(self) -> AbstractContextManager[None]:
        """No other process writes inside it, and its writes hold together or not at all. Do not await in it."""
        return self._db.transaction()

    def _select(self, read: Callable[[bytes], T], kind: str, *id: str, holding: Sequence[str] = ("",)) -> dict[str, T]:
        pieces = " OR ".join("instr(json, ?)" for _ in holding)
        statement = (
            f"SELECT id, CAST(json AS BLOB) FROM documents WHERE kind = ? "
            f"{'AND id = ?' * len(id)} AND ({pieces}) ORDER BY rowid"
        )
        found = {}
        for key, data in self._db.read(lambda: self._db.rows(statement, kind, *id, *holding)):
            try:
                found[key] = read(data)
            except ValueError:
                self._set_aside(kind, key, data)
        return found

    def _set_aside(self, kind: str, id: str, data: bytes) -> None:
        what = Message(f"memory.damaged_{kind if kind in ('trip', 'reminder') else 'other'}")
        self._notify(Message("memory.record_set_aside", what=what))
        with suppress(RefusalError), self.transaction():
            self.put(f"damaged {kind}", id, {"text": data.decode(errors="backslashreplace")})
            self.delete(kind, id)


def _read_object(data: bytes) -> dict[str, Any]:
    document = json.loads(data)
    if not isinstance(document, dict):
        raise ValueError("not an object")
    return document


def temporary_documents() -> Documents:
    return Documents(Database())
