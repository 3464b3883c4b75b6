"""The process behind a `SideConnection`. Orders and replies are lines of JSON, and each names its call by number."""

import asyncio
import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from travel_agent.llm.errors import ModelError, ServerError

if TYPE_CHECKING:
    from travel_agent.llm.connection import Connection


class Worker:
    def __init__(self) -> None:
        self._connection: Connection | None = None
        self._calls: dict[int, asyncio.Task[None]] = {}

    def take(self, order: dict[str, Any]) -> None:
        number = order["number"]
        if "cancel" not in order:
            self._calls[number] = asyncio.create_task(self._serve(number, order))
            self._calls[number].add_done_callback(lambda _: self._calls.pop(number))
        elif number in self._calls:
            self._calls[number].cancel()

    async def _serve(self, number: int, order: dict[str, Any]) -> None:
        try:
            if self._connection is None:
                from travel_agent.llm.connection import Connection

                self._connection, ended = Connection(*order["open"]), True
            else:
                ended = await self._connection.stream(order["stream"], lambda choice: _reply(number, choice=choice))
        except ModelError as error:
            _reply(number, refused=error.message.text_id, values=error.message.values)
        except ServerError as error:
            _reply(number, status=error.status, words=error.words)
        except Exception as error:
            _reply(number, crashed=type(error).__name__)  # Its text could hold the key.
        else:
            _reply(number, ended=ended)


def _reply(number: int, **fields: object) -> None:
    # Whatever else has been printed, a reply begins its own line.
    sys.stdout.buffer.write(f"\n{json.dumps({'number': number, **fields})}\n".encode())
    sys.stdout.buffer.flush()


def _read_orders(take: Callable[[dict[str, Any]], object]) -> None:
    """In a thread, as Windows cannot await standard input. The pipe closes however the parent ends."""
    try:
        for line in sys.stdin.buffer:
            take(json.loads(line))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the parent to act on.
    if sys.platform != "win32":
        os.nice(5)  # Before the SDK is imported. With few cores, the window's drawing comes first.
    loop, worker = asyncio.new_event_loop(), Worker()
    threading.Thread(target=_read_orders, args=(lambda order: loop.call_soon_threadsafe(worker.take, order),)).start()
    loop.run_forever()


if __name__ == "__main__":
    main()
