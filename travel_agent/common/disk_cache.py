"""Answers of outside services, kept with their age. Losing one only costs a request, so faults pass quietly."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import AwareDatetime

from travel_agent.common.files import make_private_dir, write_atomically
from travel_agent.common.record import Record
from travel_agent.common.texts import RefusalError
from travel_agent.common.web import in_background

R = TypeVar("R", bound=Record)
MAX_ENTRIES = 300


@dataclass(frozen=True)
class Cached(Generic[R]):
    value: R
    fetched_at: datetime

    def is_fresh(self, now: datetime, lifetime: timedelta) -> bool:
        """An entry from the future is not: the clock has been set back."""
        return timedelta() <= now - self.fetched_at < lifetime


class _Entry(Record):
    fetched_at: AwareDatetime
    value: dict[str, object]


class DiskCache(Generic[R]):
    """One file an entry; the oldest go first.

    With no `root` nothing reaches the disk. Use it from the event loop.
    """

    def __init__(self, root: Path | None, name: str, kind: type[R]) -> None:
        self._on_disk = root is not None
        self._folder = (root or Path()) / name
        self._kind = kind
        self._held: dict[str, Cached[R]] = {}

    async def get(self, key: str) -> Cached[R] | None:
        if self._on_disk and key not in self._held and self._is_stored(key):
            found = await in_background(lambda: self._read(key))
            if found:
                self._held.setdefault(key, found)
        return self._held.get(key)

    async def put(self, key: str, value: R, now: datetime) -> Cached[R]:
        entry = self._held[key] = Cached(value, now)
        if self._on_disk:
            await in_background(lambda: self._write(key, entry))
        return entry

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:24]}.json"

    def _is_stored(self, key: str) -> bool:
        with suppress(OSError):
            return self._path(key).is_file()
        return False

    def _read(self, key: str) -> Cached[R] | None:
        with suppress(OSError, ValueError):
            entry = _Entry.model_validate_json(self._path(key).read_bytes())
            return Cached(self._kind.model_validate(entry.value), entry.fetched_at)
        return None

    def _write(self, key: str, entry: Cached[R]) -> None:
        with suppress(OSError, RefusalError, ValueError):
            stored = _Entry(fetched_at=entry.fetched_at, value=entry.value.model_dump(exclude_defaults=True))
            make_private_dir(self._folder)
            write_atomically(self._path(key), stored.model_dump_json())
            by_age = sorted(self._folder.glob("*.json"), key=lambda path: path.stat().st_mtime)
            for path in by_age[:-MAX_ENTRIES]:
                path.unlink()


def cache_dir(data_dir: Path) -> Path:
    return data_dir / "cache"


def remove_cache(data_dir: Path) -> None:
    """It shows which cities were looked up."""
    shutil.rmtree(cache_dir(data_dir), ignore_errors=True)
