"""The one background thread in which the core runs."""

import inspect
import threading
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal

from travel_agent.common.texts import RefusalError

if TYPE_CHECKING:
    import asyncio

_EXIT_SECONDS = 0.5


class Engine(QObject):
    """Runs the core's event loop. Only this thread touches the core, and it never touches a widget.

    Signals:
        refused: a `RefusalError` that no caller asked to handle.
        crashed: any other exception.
    """

    refused = Signal(object)
    crashed = Signal(object)
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._closed = False
        self._tasks: set[asyncio.Task[None]] = set()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread: threading.Thread | None = None

    @cached_property
    def _loop(self) -> "asyncio.AbstractEventLoop":
        """Started by the first call, so that the window does not wait for asyncio to load."""
        import asyncio

        loop = asyncio.new_event_loop()
        loop.set_exception_handler(self._report_stray)
        # A daemon, so that quitting never waits on a hung network or keyring.
        self._thread = threading.Thread(target=_serve, args=(loop,), name="engine", daemon=True)
        self._thread.start()
        return loop

    def call(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object] | None = None,
        refused: Callable[[RefusalError], object] | None = None,
    ) -> None:
        """From the UI thread: run `work` (awaited if need be) in order, then `done(result)` back in the UI thread."""

        def start() -> None:
            task = self._loop.create_task(self._run(work, done, refused or self.refused.emit))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

        if not self._closed:
            self._loop.call_soon_threadsafe(start)

    def post(self, callback: Callable[[], object]) -> None:
        """From any thread: run `callback` in the UI thread."""
        if not self._closed:
            self._posted.emit(callback)

    def close(self) -> None:
        """Work already asked for starts; whatever then waits is cancelled."""
        was_open, self._closed = not self._closed, True
        if was_open and self._thread:
            self._loop.call_soon_threadsafe(self._loop.call_soon, self._loop.stop)
            self._thread.join(_EXIT_SECONDS)

    async def _run(
        self, work: Callable[[], Any], done: Callable[[Any], object] | None, refused: Callable[[RefusalError], object]
    ) -> None:
        try:
            result = work()
            if inspect.isawaitable(result):
                result = await result
        except RefusalError as error:
            self.post(partial(refused, error))
        except Exception as error:
            self.post(partial(self.crashed.emit, error))
        else:
            if done is not None:
                self.post(partial(done, result))

    def _report_stray(self, _loop: object, context: dict[str, Any]) -> None:
        """An exception of a task that the core started itself. asyncio would print it, text and all."""
        if error := context.get("exception"):
            signal = self.refused if isinstance(error, RefusalError) else self.crashed
            self.post(partial(signal.emit, error))

    def _deliver(self, callback: Callable[[], object]) -> None:
        if not self._closed:
            callback()


def _serve(loop: "asyncio.AbstractEventLoop") -> None:
    import asyncio

    loop.run_forever()
    pending = asyncio.all_tasks(loop)
    for task in pending:
        task.cancel()
    if pending:
        loop.run_until_complete(asyncio.wait(pending))
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()
