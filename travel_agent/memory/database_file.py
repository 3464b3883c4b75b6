"""A database on disk: shared between processes, backed up, repaired, and clear about a failing disk."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from travel_agent.common.files import make_private_dir, write_refusal
from travel_agent.common.texts import Message, RefusalError
from travel_agent.memory.backups import SQLITE_ERRORS, Files, check_table, create_private_file, is_damage, primary_code
from travel_agent.memory.database import DamageError, Database, T
from travel_agent.memory.schema import MIGRATIONS, SHOWN_TABLES, migrate, schema_number

LOCK_WAIT_SECONDS = 5.0
_ON_QUITTING_BYTES = 4 * 2**20  # A larger one would hold up the exit.
_SECONDS_APART = 24 * 3600
_WRITES_APART = 50
_REPAIRED = "memory.repaired_try_again"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "memory.locked",
    sqlite3.SQLITE_LOCKED: "memory.locked",
    sqlite3.SQLITE_PROTOCOL: "memory.locked",
    sqlite3.SQLITE_FULL: "files.disk_full",
    sqlite3.SQLITE_IOERR: "memory.disk_error",
    sqlite3.SQLITE_READONLY: "files.read_only",
    sqlite3.SQLITE_CANTOPEN: "files.read_only",
    sqlite3.SQLITE_PERM: "files.read_only",
}


class DatabaseFile(Database):
    """`around_write` runs before and after each write, and after a repair: it keeps the readable copy in step."""

    def __init__(self, files: Files, notify: Callable[[Message], None]) -> None:
        super().__init__()
        self.files = files
        self.around_write: Callable[[], None] = lambda: None
        self._notify = notify
        self._inode: int | None = None
        self._read_only = False
        self._bare = False
        self._wrote = False
        self._seen_elsewhere: tuple[int | None, int] | None = None

    def read(self, work: Callable[[], T]) -> T:
        return self._once_more_after_repair(super().read, work)

    def write(self, work: Callable[[], T]) -> T:
        return self._once_more_after_repair(super().write, work)

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        with self.lock:
            if self.in_transaction:
                yield
                return
            attended = write and not self._bare
            if attended:
                self.around_write()
            with self._guarded(), super().transaction(write=write):
                yield
            if attended:
                self._wrote = True
                self._follow_write()

    @contextmanager
    def bare(self) -> Iterator[None]:
        """Writes in here set off neither `around_write` nor a backup."""
        with self.lock:
            outer, self._bare = self._bare, True
            try:
                yield
            finally:
                self._bare = outer

    def changed_elsewhere(self) -> bool:
        """Whether another connection has written since this was last asked."""
        number = self.read(lambda: self.rows("PRAGMA data_version"))[0][0]
        before, self._seen_elsewhere = self._seen_elsewhere, (self._inode, number)
        return before != self._seen_elsewhere

    def compact(self) -> None:
        """Leave no trace of deleted rows, in the file or its write-ahead log."""
        with self.lock, self._guarded():
            connection = self._connection = self._connect(write=True)
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                self._notify(Message("memory.erase_pending"))
            self._wrote = False

    def close(self) -> None:
        with self.lock:
            if self._wrote and self._connection is not None:
                self._wrote = False
                self._connection.execute("PRAGMA busy_timeout = 0")  # Quitting waits for no lock.
                self._back_up_before_closing()
            super().close()

    def explain(self, error: OSError | sqlite3.Error | RefusalError) -> RefusalError:
        if isinstance(error, RefusalError):
            return error
        if isinstance(error, OSError):
            return write_refusal(error, self.files.database)
        if primary_code(error) not in _CAUSES:
            raise error
        return RefusalError(_CAUSES[primary_code(error)], path=self.files.database)

    def _once_more_after_repair(self, run: Callable[[Callable[[], T]], T], work: Callable[[], T]) -> T:
        try:
            return run(work)
        except RefusalError as refusal:
            if refusal.message.text_id != _REPAIRED:
                raise
        return run(work)

    def _follow_write(self) -> None:
        """The write is safe by now, so nothing that fails here may look like its refusal."""
        try:
            self.around_write()
            self._back_up_if_due()
        except RefusalError as refusal:
            if refusal.message.text_id != _REPAIRED:
                self._notify(Message("memory.saved_but", cause=refusal.message))

    def _back_up_if_due(self) -> None:
        state = self.state()
        # The gap grows with the database, so that a write's share of the copying stays the same.
        gap = max(_WRITES_APART, state.writes // 10)
        if abs(time.time() - state.backed_up_at) > _SECONDS_APART or state.writes - state.backed_up_writes > gap:
            self._back_up()

    def _back_up_before_closing(self) -> None:
        with suppress(RefusalError, OSError):
            state = self.state()
            # Recording a backup is itself one write.
            if state.writes > state.backed_up_writes + 1 and self.files.database.stat().st_size < _ON_QUITTING_BYTES:
                self._back_up()

    def _back_up(self) -> None:
        with self.bare(), self.transaction():
            self.rows("UPDATE state SET backed_up_writes = ?, backed_up_at = ?", self.state().writes, time.time())
            try:
                self.files.back_up()
            except (OSError, sqlite3.Error, RefusalError) as error:
                if is_damage(error):
                    raise
                # Counted as made all the same: a nearly full disk is not filled again at every write.
                self._notify(Message("memory.no_backup", cause=self.explain(error).message))

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            try:
                yield
            except SQLITE_ERRORS as error:
                if not is_damage(error):
                    raise
                super().close()
                self._rebuild(self._inode)
                if not self._bare:
                    self.around_write()
                raise RefusalError(_REPAIRED) from error
        except (OSError, sqlite3.Error) as error:
            raise self.explain(error) from error

    def _connect(self, *, write: bool) -> sqlite3.Connection:
        inode = _inode_of(self.files.database)
        if self._connection is not None and inode == self._inode and not (write and self._read_only):
            if schema_number(self._connection) > len(MIGRATIONS):
                raise RefusalError("memory.newer_release", path=self.files.database)
            return self._connection
        super().close()
        if inode is None:
            self._rebuild(None)
        self._inode = _inode_of(self.files.database)
        self.generation += 1
        try:
            connection, self._read_only = self._open("mode=rw"), False
        except sqlite3.OperationalError as error:
            if write or _CAUSES.get(primary_code(error), "memory.locked") == "memory.locked":
                raise
            # Even reading needs a side file, unless SQLite is promised that nobody writes.
            log = Path(f"{self.files.database}-wal")
            connection = self._open("mode=ro" if log.exists() and log.stat().st_size else "immutable=1")
            self._read_only = True
        return connection

    def _open(self, access: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.files.uri(access), uri=True, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            number = schema_number(connection)
            if number > len(MIGRATIONS):
                raise RefusalError("memory.newer_release", path=self.files.database)
            if number <= 0:
                raise DamageError("the database is empty")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA wal_autocheckpoint = 250")
            if number < len(MIGRATIONS):
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    self.files.back_up()
                migrate(connection)
            for table in SHOWN_TABLES:
                check_table(connection, table)
        except BaseException:
            connection.close()
            raise
        return connection

    def _rebuild(self, damaged_inode: int | None) -> None:
        """Creates the database too. The lock is a file of its own, since a damaged database cannot be locked."""
        make_private_dir(self.files.database.parent)
        create_private_file(self.files.lock)
        with closing(sqlite3.connect(self.files.lock, timeout=LOCK_WAIT_SECONDS, isolation_level=None)) as lock:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            if _inode_of(self.files.database) not in (None, damaged_inode):
                return  # Another process was first.
            restored, aside = self.files.rebuild()
        if aside:
            self._notify(Message("memory.database_restored" if restored else "memory.database_rebuilt", path=aside))
        elif restored:
            self._notify(Message("memory.database_missing"))


def _inode_of(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except (FileNotFoundError, NotADirectoryError):
        return None
