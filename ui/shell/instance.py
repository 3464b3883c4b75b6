"""One window for a data folder: a second start raises the first.

It knocks by making a file, and the first answers by removing it. A local socket would load QtNetwork, 3 MiB, for good.
"""

import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

_ATTEMPTS, _WAIT_SECONDS = 60, 0.05


class SingleInstance(QObject):
    """Signals:
    knocked: another start asked for this window.
    """

    knocked = Signal()

    def __init__(self, data_dir: Path) -> None:
        super().__init__()
        self._knock = data_dir / "window.knock"
        self._watcher: QFileSystemWatcher | None = None
        self._lock = QLockFile(str(data_dir / "window.lock"))
        self._lock.setStaleLockTime(0)  # Stale only once its process is gone.

    def claim(self) -> bool:
        """False when a running window answered instead. One that is just starting or quitting gets a moment."""
        with suppress(OSError):  # Where no knock can be left, a second window is better than none.
            for attempt in range(_ATTEMPTS):
                if self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError:
                    break
                if attempt == 0:
                    self._knock.touch(mode=0o600)
                elif not self._knock.exists():
                    return False
                time.sleep(_WAIT_SECONDS)
            self._knock.unlink(missing_ok=True)
        return True

    def listen(self) -> None:
        if self._lock.isLocked():
            self._watcher = QFileSystemWatcher([str(self._knock.parent)], self)
            self._watcher.directoryChanged.connect(self._answer)
            self._answer()

    def release(self) -> None:
        if self._watcher:
            self._watcher.blockSignals(True)
        self._lock.unlock()

    def _answer(self) -> None:
        with suppress(OSError):  # Mostly there is no knock, and the change was another file's.
            self._knock.unlink()
            self.knocked.emit()
