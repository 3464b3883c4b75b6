"""One window for a data folder: a second start raises the first."""

import hashlib
import os
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

_ATTEMPTS, _WAIT_MS = 30, 100


class SingleInstance(QObject):
    """Signals:
    knocked: another start asked for this window.
    """

    knocked = Signal()

    def __init__(self, data_dir: Path) -> None:
        super().__init__()
        self._name = "travel-agent-" + hashlib.sha256(os.fsencode(data_dir.resolve())).hexdigest()[:16]
        self._server = QLocalServer(self, socketOptions=QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)
        self._lock = QLockFile(str(data_dir / "window.lock"))
        self._lock.setStaleLockTime(0)  # Stale only once its process is gone.

    def claim(self) -> bool:
        """False when a running window answered instead. One that is just starting or quitting gets a moment."""
        for attempt in range(_ATTEMPTS):
            if self._lock.tryLock(_WAIT_MS if attempt else 0):
                QLocalServer.removeServer(self._name)  # Left by a window that was killed.
                self._server.listen(self._name)
                break
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                break  # Where no lock can be made, a second window is better than none.
            socket = QLocalSocket()
            socket.connectToServer(self._name)
            if socket.waitForConnected(_WAIT_MS):
                return False
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _answer(self) -> None:
        self._server.nextPendingConnection().deleteLater()
        self.knocked.emit()
