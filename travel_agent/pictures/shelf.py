"""Pictures on disk, within a size. Losing one only costs a request, so faults pass quietly."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from travel_agent.common.files import make_private_dir, write_atomically
from travel_agent.common.record import Record
from travel_agent.common.texts import RefusalError
from travel_agent.common.web import ServiceError

_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF")
_WRITES_BETWEEN_SWEEPS = 20


class Label(Record):
    fresh_until: float  # Seconds since 1970.
    etag: str = ""
    author: str = ""
    licence: str = ""
    page: str = ""


class Shelf:
    """A file holds a line of JSON and then the picture. The least recently used go first. It blocks."""

    def __init__(self, root: Path | None, name: str, most_bytes: int) -> None:
        self._folder = root and root / name
        self._most_bytes = most_bytes
        self._writes = 0

    def get(self, key: str) -> tuple[Label, bytes] | None:
        with suppress(OSError, ValueError):
            if path := self._path(key):
                label, _, picture = path.read_bytes().partition(b"\n")
                os.utime(path)
                return Label.model_validate_json(label), picture
        return None

    def put(self, key: str, label: Label, picture: bytes) -> None:
        with suppress(OSError, RefusalError):
            if path := self._path(key):
                make_private_dir(path.parent)
                write_atomically(path, label.model_dump_json().encode() + b"\n" + picture)
                if self._writes % _WRITES_BETWEEN_SWEEPS == 0:
                    self._sweep(path.parent)
                self._writes += 1

    def _path(self, key: str) -> Path | None:
        return self._folder and self._folder / hashlib.sha256(key.encode(errors="replace")).hexdigest()[:24]

    def _sweep(self, folder: Path) -> None:
        total = 0
        for path, status in sorted(((one, one.stat()) for one in folder.iterdir()), key=lambda one: -one[1].st_mtime):
            total += status.st_size
            if total > self._most_bytes:
                path.unlink()


def as_picture(body: bytes) -> bytes:
    """An error page may come with status 200."""
    if not body.startswith(_SIGNATURES):
        raise ServiceError("unreadable")
    return body
