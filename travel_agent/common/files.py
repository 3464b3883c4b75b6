"""Reading text as people save it, and writing files that are whole and private."""

import errno
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from travel_agent.common.texts import RefusalError

MAX_FILE_BYTES = 20 * 2**20
_LEAST_CONFIDENCE = 0.006  # Below it the guess is of damaged text, and would be read as gibberish.
_HELD_TRIES, _HELD_SECONDS = 10, 0.05
_SHARING_ERRORS = (5, 32, 33)  # Windows' own numbers, for a file that another program has open.
T = TypeVar("T")


def read_text(path: Path | str, *, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The file's text, without a byte order mark and with `\\n` line ends."""
    return decode_text(read_bytes(path, max_bytes=max_bytes), path)


def read_bytes(path: Path | str, *, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        with when_free(lambda: Path(path).open("rb")) as file:
            data = file.read(max_bytes + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise RefusalError("files.missing", path=path) from None
    except OSError as error:
        text_id = "files.is_folder" if os.path.isdir(path) else "files.cannot_read"  # noqa: PTH112 (never raises)
        raise RefusalError(text_id, path=path, cause=error.strerror) from error
    if len(data) > max_bytes:
        raise RefusalError("files.too_large", path=path, megabytes=f"{max_bytes / 2**20:.3g}")
    return data


def decode_text(data: bytes, path: Path | str) -> str:
    """`path` only names the file in a refusal."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1)
    if (encoding := found["encoding"]) is None or found["confidence"] < _LEAST_CONFIDENCE:
        raise RefusalError("files.not_text", path=path)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        text_id = "files.cut" if error.end >= len(data) else "files.bad_bytes"
        raise RefusalError(text_id, path=path, line=line, encoding=encoding.upper()) from None
    # DOS tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path | str, data: str | bytes) -> None:
    """Replace the file whole or not at all. Only the user can read it. Text is written as UTF-8, line ends as given."""
    content = data.encode("utf-8", "replace") if isinstance(data, str) else data
    target = Path(os.path.realpath(path))  # A link keeps pointing at the file.
    draft = None
    try:
        if target.is_dir():
            raise RefusalError("files.is_folder", path=path)
        if Path(path).exists() and not Path(path).is_file():  # A pipe or a device must not be replaced.
            Path(path).write_bytes(content)
            return
        handle, draft = tempfile.mkstemp(prefix=draft_prefix(target), suffix=".tmp", dir=target.parent)
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        when_free(partial(Path(draft).replace, target))
    except OSError as error:
        if draft:
            with suppress(OSError):
                Path(draft).unlink()
        raise write_refusal(error, path) from error


def draft_prefix(path: Path) -> str:
    """How the name begins of what a killed `write_atomically` leaves beside `path`."""
    return f".{path.name[:60]}."


def make_private_dir(path: Path | str) -> None:
    """Create the folder and its missing parents for the user alone. One that exists is left as it is."""
    try:
        for folder in reversed((Path(path), *Path(path).parents)):
            if not folder.is_dir():
                folder.mkdir(mode=0o700, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise RefusalError("files.not_folder", path=path) from None
    except OSError as error:
        raise write_refusal(error, path) from error


def write_refusal(error: OSError, path: Path | str) -> RefusalError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return RefusalError("files.disk_full", path=path)
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return RefusalError("files.read_only", path=path)
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return RefusalError("files.no_folder", path=Path(path).parent)
    return RefusalError("files.cannot_write", path=path, cause=error.strerror)


def when_free(work: Callable[[], T]) -> T:
    """A virus scanner or a sync client holds a file for a moment, which Windows reports as no permission."""
    for _ in range(_HELD_TRIES):
        try:
            return work()
        except OSError as error:
            is_held = getattr(error, "winerror", None) in _SHARING_ERRORS or error.errno == errno.EBUSY
            if not (is_held or (os.name == "nt" and error.errno == errno.EACCES)):
                raise
        time.sleep(_HELD_SECONDS)
    return work()
