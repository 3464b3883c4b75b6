"""The readable copy on disk, and the stamp that tells a stale one from an edited one."""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from travel_agent.common.files import decode_text, read_bytes, write_atomically
from travel_agent.common.json_text import parse_json
from travel_agent.common.texts import Message, RefusalError
from travel_agent.memory.database import State
from travel_agent.memory.preference_file import MAX_BYTES, check_format, format_document

Signature = tuple[int, int, int] | None
_SAVING_SECONDS = 0.05


@dataclass(frozen=True)
class Stamp:
    """The database that wrote the copy, and how far it had come."""

    database: str
    version: int
    revision: int


@dataclass(frozen=True)
class Found:
    """`document` is None for a copy that is missing, or unreadable for the reason in `fault`."""

    signature: Signature
    document: Any = None
    stamp: Stamp | None = None
    edited: bool = False
    history_edited: bool = False
    fault: Message | None = None


def signature_of(path: Path) -> Signature:
    """Changes whenever the file does, and costs no read."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def write_copy(path: Path, document: dict[str, Any], state: State) -> None:
    stamp = {
        "database": state.id,
        "version": state.version,
        "revision": state.revision,
        "hash": _hash(document),
        "history_hash": _hash(document["history"]),
    }
    write_atomically(path, format_document({**document, "stamp": stamp}))
    # File times tick coarsely. A finer one tells this write from an edit of the same length just after it.
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(),) * 2)


def read_copy(path: Path) -> Found:
    """Refuses only a file that is out of reach or from a newer release: neither may be set aside as damaged."""
    found = _read(path)
    if found.fault and found.signature and abs(time.time() - found.signature[1] / 1e9) < _SAVING_SECONDS:
        time.sleep(_SAVING_SECONDS)  # An editor may be halfway through saving it.
        return _read(path)
    return found


def _read(path: Path) -> Found:
    signature = signature_of(path)
    if signature is None:
        return Found(None)
    if signature[2] > MAX_BYTES:
        return Found(signature, fault=Message("files.too_large", path=path, megabytes=MAX_BYTES // 2**20))
    data = read_bytes(path)
    try:
        document = parse_json(decode_text(data, path), path.name)
    except RefusalError as refusal:
        return Found(signature, fault=refusal.message)
    check_format(document, path)
    if not isinstance(document, dict):
        return Found(signature, fault=Message("memory.not_preferences"))
    match document.pop("stamp", None):
        case {"database": str(database), "version": int(version), "revision": int(revision), **hashes} if (
            0 <= version <= revision < 2**53
        ):
            return Found(
                signature,
                document,
                Stamp(database, version, revision),
                edited=hashes.get("hash") != _hash(document),
                history_edited=hashes.get("history_hash") != _hash(document.get("history")),
            )
    return Found(signature, document, edited=True, history_edited=True)


def _hash(content: object) -> str:
    """Of the content, not the bytes: another encoding or indent is no edit."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
