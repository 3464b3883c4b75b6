"""The files beside a readable copy: the database, its rotating backups, and whatever was set aside."""

import os
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from urllib.parse import quote

from travel_agent.common.files import draft_prefix, make_private_dir, when_free
from travel_agent.memory.database import DamageError
from travel_agent.memory.schema import MIGRATIONS, TABLE_GROUPS, migrate, schema_number

KEPT_BACKUPS = 5
# When SQLite's message quotes a damaged schema, Python fails to decode the message.
SQLITE_ERRORS = (sqlite3.Error, UnicodeDecodeError)
_COMPANIONS = ("-wal", "-shm", "-journal")


class Files:
    """Callers hold the write lock or the repair lock. Errors are `OSError` and `sqlite3.Error`."""

    def __init__(self, copy: Path) -> None:
        self.copy = copy
        self._stem = copy.name.removesuffix(".json")
        self.database = copy.with_name(f"{self._stem}.sqlite3")
        self.lock = copy.with_name(f"{self._stem}.lock")
        self.backup_folder = copy.with_name(f"{self._stem}.backups")
        self._draft = copy.with_name(f"{self._stem}.sqlite3.new")

    def backups(self) -> list[Path]:
        """Newest first. They go by number, since clocks can be set back."""
        found = [path for path in self.backup_folder.glob("*.sqlite3") if path.stem.isdecimal()]
        return sorted(found, key=lambda path: int(path.stem), reverse=True)

    def uri(self, access: str) -> str:
        """Unlike a plain path, it never creates the database."""
        return f"file:{quote(os.fsencode(self.database), safe='')}?{access}"

    def back_up(self) -> None:
        """Raises `DamageError` rather than let a damaged database push a sound backup out."""
        make_private_dir(self.backup_folder)
        draft, older = self.backup_folder / f"draft-{os.urandom(4).hex()}.tmp", self.backups()
        try:
            with closing(sqlite3.connect(self.uri("mode=rw"), uri=True)) as source, closing(_open_draft(draft)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = OFF")
                if not _is_sound(copy):
                    raise DamageError("the database fails its check")
            _flush(draft)
            when_free(
                lambda: draft.replace(self.backup_folder / f"{int(older[0].stem) + 1 if older else 1:06}.sqlite3")
            )
        finally:
            _remove_database(draft)
        for path in older[KEPT_BACKUPS - 1 :]:
            path.unlink(missing_ok=True)
        for abandoned in self.backup_folder.glob("draft*"):
            with suppress(OSError):  # Windows keeps one that another process is still writing.
                abandoned.unlink()

    def rebuild(self) -> tuple[bool, Path | None]:
        """Put a sound database in place: the newest sound backup, or an empty one, with what still reads of the old.

        Returns whether a backup was used, and where the old database went.
        """
        try:
            restored = any(self._start_draft(backup) for backup in self.backups())
            if not restored:
                _open_draft(self._draft).close()
            with closing(sqlite3.connect(self._draft, isolation_level=None)) as draft:
                draft.execute("PRAGMA synchronous = OFF")
                migrate(draft)
                if self.database.exists():
                    _salvage(self.database, draft)
                # Whatever was begun before the damage must not be committed after it.
                draft.execute("UPDATE state SET epoch = abs(random() >> 16)")
                draft.execute("PRAGMA journal_mode = WAL")
            aside = self.set_aside(self.database) if self.database.exists() else None
            _remove_database(self.database)
            _flush(self._draft)
            self._draft.replace(self.database)
        finally:
            _remove_database(self._draft)
        return restored, aside

    def set_aside(self, path: Path) -> Path:
        stamp = f"{self._stem}.damaged-{datetime.now().astimezone():%Y%m%d-%H%M%S}"
        names = (path.with_name(f"{stamp}-{number}{path.suffix}") for number in count(1))
        aside = path.replace(next(name for name in names if not name.exists()))
        aside.chmod(0o600)
        log = Path(f"{path}-wal")
        if log.exists():
            log.replace(f"{aside}-wal")
        return aside

    def remove_old_data(self) -> None:
        """Backups, set-aside files, and the drafts of killed writes."""
        if self.backup_folder.exists():
            shutil.rmtree(self.backup_folder)
        _remove_database(self._draft)
        set_aside = re.escape(self._stem) + r"\.damaged-\d{8}-\d{6}-\d+.*"
        old = re.compile(rf"{set_aside}|{re.escape(draft_prefix(self.copy))}\w+\.tmp")
        for path in self.copy.parent.iterdir():
            if old.fullmatch(path.name):
                path.unlink(missing_ok=True)

    def _start_draft(self, backup: Path) -> bool:
        _open_draft(self._draft).close()
        shutil.copyfile(backup, self._draft)
        try:
            with closing(sqlite3.connect(self._draft)) as draft:
                return schema_number(draft) > 0 and _is_sound(draft)
        except SQLITE_ERRORS as error:
            if is_damage(error):
                return False
            raise


def is_damage(error: Exception) -> bool:
    """Tells a damaged database from a locked one, a failing disk and our own bugs."""
    return (
        isinstance(error, DamageError | UnicodeDecodeError)
        or primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or str(error).startswith(("Could not decode to UTF-8", "no such table", "unsupported file format"))
    )


def check_table(connection: sqlite3.Connection, table: str) -> None:
    """A query does not notice every spoilt row: it may just skip it."""
    if connection.execute(f"PRAGMA integrity_check({table})").fetchall() != [("ok",)]:
        raise DamageError(f"{table} fails its check")


def primary_code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def create_private_file(path: Path) -> None:
    """SQLite would create it for all to read, and gives its side files the same mode."""
    if not path.exists():
        path.touch(mode=0o600)


def _is_sound(connection: sqlite3.Connection) -> bool:
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        return False
    tables = [row[0] for row in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return "state" in tables and all(_holds_json(connection, table) for table in tables)


def _holds_json(connection: sqlite3.Connection, table: str) -> bool:
    if "json" not in [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]:
        return True
    return connection.execute(f"SELECT 1 FROM {table} WHERE NOT json_valid(json) LIMIT 1").fetchone() is None


def _salvage(damaged: Path, draft: sqlite3.Connection) -> None:
    """Damage is often one page. A group of tables that still reads in full is newer than any backup's."""
    with closing(sqlite3.connect(damaged)) as source:
        for group in TABLE_GROUPS:
            try:
                if schema_number(source) != len(MIGRATIONS):
                    return
                with draft:
                    draft.execute("BEGIN")
                    for table in group:
                        _copy_table(source, draft, table)
            except SQLITE_ERRORS as error:
                if not (is_damage(error) or isinstance(error, sqlite3.IntegrityError)):
                    raise


def _copy_table(source: sqlite3.Connection, target: sqlite3.Connection, table: str) -> None:
    check_table(source, table)
    rows = source.execute(f"SELECT * FROM {table}")
    target.execute(f"DELETE FROM {table}")
    copied = target.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows.description))})", rows)
    if not _holds_json(target, table) or (table == "state" and copied.rowcount != 1):
        raise DamageError(f"{table} holds something else than was written")


def _open_draft(path: Path) -> sqlite3.Connection:
    _remove_database(path)
    create_private_file(path)
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA synchronous = OFF")  # It is flushed once, when it is whole.
    return connection


def _flush(draft: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())


def _remove_database(path: Path) -> None:
    for suffix in ("", *_COMPANIONS):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
