"""Reading text as people save it, and writing files that are whole and private."""

import codecs
import errno
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from travel_agent.common.texts import RefusalError

MAX_FILE_BYTES = 20 * 2**20
_SAMPLE_CHARS = 50_000
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def read_text(path: Path | str, *, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The file's text, without a byte order mark and with `\\n` line ends."""
    return decode_text(read_bytes(path, max_bytes=max_bytes), path)


def read_bytes(path: Path | str, *, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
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
    encoding = _declared_encoding(data) or _guess_encoding(data)
    if encoding is None:
        raise RefusalError("files.not_text", path=path)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        text_id = "files.cut" if error.end >= len(data) else "files.bad_bytes"
        raise RefusalError(text_id, path=path, line=line, encoding=encoding.upper()) from None
    if _CONTROL.search(text):
        raise RefusalError("files.not_text", path=path)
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
        Path(draft).replace(target)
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


def _declared_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Spaces, digits, commas and line ends each put a zero in UTF-16's high byte.
    even, odd = data[::2].count(0), data[1::2].count(0)
    if abs(even - odd) > len(data) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _guess_encoding(data: bytes) -> str | None:
    """Statistical detectors need more text than a preference file holds, so each reading is judged by its letters."""
    as_utf8 = "".join(_NOT_ASCII.findall(data.decode("utf-8", "replace")))
    if as_utf8.count("\ufffd") <= len(as_utf8) / 5:
        return "utf-8"
    scores = {}
    for encoding, score in (("cp1252", _western_share), ("gb18030", _chinese_share), ("cp950", _chinese_share)):
        with suppress(UnicodeDecodeError):
            # Not final: Chinese text that was cut in mid-character is still Chinese, and is reported as cut.
            text = codecs.getincrementaldecoder(encoding)().decode(data)
            scores[encoding] = score(_NOT_ASCII.findall(text)[:_SAMPLE_CHARS])
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= 0.3 else None


def _western_share(runs: list[str]) -> float:
    """Accented letters and signs stand alone among ASCII; misread Chinese comes in runs."""
    return sum(len(run) == 1 for run in runs) / max(1, sum(map(len, runs)))


def _chinese_share(runs: list[str]) -> float:
    """The share of characters in the everyday tier of GB 2312 or Big5, punctuation included."""
    chars = "".join(runs)[:_SAMPLE_CHARS]
    everyday = 0
    for char in chars:
        simple, traditional = char.encode("gb2312", "ignore"), char.encode("big5", "ignore")
        everyday += (
            b"\xb0" <= simple < b"\xd8" or simple[:1] in (b"\xa1", b"\xa3") or b"\xa4@" <= traditional <= b"\xc6~"
        )
    return everyday / max(1, len(chars))
