"""A `Connection` in a process of its own, which ends when it has been idle for a while.

Python cannot unload the SDK, and importing it takes the interpreter's lock from whatever else runs. A window stays open
for days and must keep drawing, so it leaves both to this process. `side_worker.py` is the other end.
"""

import asyncio
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from travel_agent.llm.errors import ModelError, ServerError

IDLE_SECONDS = 60.0
_START_SECONDS = 30.0
_LONGEST_LINE_BYTES = 32 * 2**20  # The longest event that a `Connection` reads, with every character escaped.
_WORKER = "travel_agent.llm.side_worker"


class WorkerLostError(Exception):
    """The process ended before it had answered."""


class SideConnection:
    """For one event loop. Calls may overlap. Make one with `open_side_connection`."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.has_ended = False
        self._process = process
        self._numbers = count()
        self._replies: dict[int, asyncio.Queue[dict[str, Any] | None]] = {}
        self._idle_timer: asyncio.TimerHandle | None = None
        self._listening = asyncio.create_task(self._listen())

    async def open(self, address: str, api_key: str) -> None:
        """The key goes through the pipe, where no list of processes shows it."""
        await self._call({"open": [address, api_key]}, lambda _: None)

    async def stream(self, request: dict[str, Any], on_choice: Callable[[dict[str, Any]], None]) -> bool:
        try:
            return await self._call({"stream": request}, on_choice)
        except WorkerLostError:
            raise ModelError("model.cut_off") from None

    def put_off_ending(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if not self._replies and not self.has_ended:
            self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._end)

    async def close(self) -> None:
        self._end()
        await asyncio.wait([self._listening])

    async def _call(self, order: dict[str, Any], on_choice: Callable[[dict[str, Any]], None]) -> bool:
        if self.has_ended:
            raise WorkerLostError
        number = next(self._numbers)
        replies = self._replies[number] = asyncio.Queue()
        self.put_off_ending()
        try:
            self._send({"number": number, **order})
            while (reply := await replies.get()) and "choice" in reply:
                on_choice(reply["choice"])
        except BaseException:
            self._send({"number": number, "cancel": True})
            raise
        finally:
            del self._replies[number]
            self.put_off_ending()
        return _read_outcome(reply)

    def _send(self, order: dict[str, Any]) -> None:
        assert self._process.stdin
        if not self.has_ended:
            self._process.stdin.write(json.dumps(order).encode() + b"\n")

    async def _listen(self) -> None:
        assert self._process.stdout
        try:
            with suppress(ValueError, RecursionError):  # A line that a kill has cut short, or nested without end.
                async for line in self._process.stdout:
                    reply = json.loads(line) if line.startswith(b'{"number"') else {}
                    if replies := self._replies.get(reply.get("number", -1)):
                        replies.put_nowait(reply)
                self.has_ended = True  # By itself. Killing it now would race with asyncio's own wait.
        finally:
            self._end()
            for replies in self._replies.values():
                replies.put_nowait(None)
            await self._process.communicate(b"")

    def _end(self) -> None:
        assert self._process.stdin
        if not self.has_ended:
            with suppress(ProcessLookupError):
                self._process.kill()
        self.has_ended = True
        self._process.stdin.close()
        self.put_off_ending()


async def open_side_connection(address: str, api_key: str) -> SideConnection | None:
    """None where no such process can run. Bad settings raise `ModelError`, as they do for a `Connection`."""
    pipe = asyncio.subprocess.PIPE
    try:
        # -P keeps the working folder off its path. Its errors go nowhere, because the SDK's can hold the key.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", _WORKER),
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.DEVNULL,
            limit=_LONGEST_LINE_BYTES,
        )
    except OSError:
        return None
    connection = SideConnection(process)
    try:
        await asyncio.wait_for(connection.open(address, api_key), _START_SECONDS)
    except BaseException as error:
        await connection.close()
        if isinstance(error, WorkerLostError | TimeoutError):
            return None
        raise
    return connection


def _read_outcome(reply: dict[str, Any] | None) -> bool:
    match reply:
        case {"ended": ended}:
            return bool(ended)
        case {"refused": text_id, "values": values}:
            raise ModelError(text_id, **values)
        case {"status": status, "words": words}:
            raise ServerError(status, words)
        case {"crashed": kind}:
            raise RuntimeError(f"{kind} in the model's process")
    raise WorkerLostError
