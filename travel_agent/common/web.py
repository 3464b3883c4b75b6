"""HTTP for every outside service but the model.

Each exchange runs on a daemon thread of its own. That keeps imports and TLS set-up off the event loop, and, unlike
asyncio's resolver, lets the program exit while a DNS look-up hangs.
"""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Callable, Coroutine, Hashable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar
from urllib.parse import urlencode

from travel_agent.common.network import is_loopback, may_reach
from travel_agent.common.texts import Message

if TYPE_CHECKING:
    import ssl

    import httpx

T = TypeVar("T")
Fault = Literal["offline", "timeout", "unreachable", "busy", "bad_key", "quota", "failed", "unreadable", "too_large"]

CONNECT_SECONDS = 3.0
MAX_REPLY_BYTES = 8 * 1024 * 1024
_MAX_REDIRECTS = 3
_STATUS_FAULTS: dict[int, Fault] = {401: "bad_key", 429: "busy", 503: "busy"}
_REST_AFTER_TIMEOUT_SECONDS = 15
_LONGEST_REST_SECONDS = 600

logging.getLogger("httpx").setLevel(logging.WARNING)  # It logs each address, and Amap's holds the key.


class ServiceError(Exception):
    """A service gave no usable answer. Holds no address, key or text from the service."""

    def __init__(self, fault: Fault, *, rest_seconds: float = 0) -> None:
        super().__init__(fault)
        self.fault: Fault = fault
        self.rest_seconds = rest_seconds

    @property
    def cause(self) -> Message:
        return Message(f"sources.{self.fault}")


class Reply(NamedTuple):
    body: bytes | None  # None when the server says that the caller's copy still holds.
    headers: Mapping[str, str]


class Web:
    """The line to one service. After a timeout or a `Retry-After` it fails at once for a while."""

    def __init__(self, origin: str, *, offline: bool, seconds: float = 4.0, contact: str = "") -> None:
        self.origin = origin.rstrip("/")
        self.seconds = seconds
        self._offline = offline
        self._contact = contact
        self._resting_until = 0.0
        self._last_fault: Fault = "busy"

    @property
    def is_allowed(self) -> bool:
        return may_reach(self.origin, offline=self._offline)

    async def get_json(self, path: str, **query: object) -> dict[str, Any]:
        body = await self.get(f"{self.origin}{path}?{urlencode(query)}")
        return await in_background(lambda: _read_object(body))

    async def get(self, url: str) -> bytes:
        return (await self.fetch(url)).body or b""

    async def fetch(self, url: str, *, etag: str = "") -> Reply:
        """A successful reply, or `ServiceError`."""
        abandoned = threading.Event()
        try:
            return await self.run(lambda: self._exchange(url, etag, abandoned), url)
        finally:
            abandoned.set()

    async def run(self, exchange: Callable[[], T], url: str = "") -> T:
        """Under the same limits, an exchange that an SDK makes."""
        self._guard(url or self.origin)
        if time.monotonic() < self._resting_until:
            raise ServiceError(self._last_fault)
        try:
            async with asyncio.timeout(self.seconds):
                return await in_background(exchange)
        except TimeoutError:
            error = ServiceError("timeout", rest_seconds=_REST_AFTER_TIMEOUT_SECONDS)
        except ServiceError as refused:
            error = refused
        if error.rest_seconds:
            self._resting_until, self._last_fault = time.monotonic() + error.rest_seconds, error.fault
        raise error

    def _guard(self, url: str) -> None:
        if not may_reach(url, offline=self._offline):
            raise ServiceError("offline")

    def _exchange(self, url: str, etag: str, abandoned: threading.Event) -> Reply:
        import httpx

        agent = f"travel-agent/{_version()} ({self._contact or 'desktop travel assistant'})"
        headers = {"user-agent": agent, "accept-encoding": "gzip"} | ({"if-none-match": etag} if etag else {})
        fault: Fault
        try:
            client = httpx.Client(
                verify=_system_certificates(),
                trust_env=not is_loopback(url),
                follow_redirects=True,
                max_redirects=_MAX_REDIRECTS,
                timeout=httpx.Timeout(self.seconds, connect=CONNECT_SECONDS),
                event_hooks={"request": [lambda request: self._guard(str(request.url))]},
            )
            with client, client.stream("GET", url, headers=headers) as reply:
                return Reply(None if etag and reply.status_code == 304 else _read_body(reply, abandoned), reply.headers)
        except httpx.TimeoutException:
            raise TimeoutError from None
        except httpx.DecodingError:
            fault = "unreadable"
        except httpx.TooManyRedirects:
            fault = "failed"
        except ServiceError:
            raise
        except Exception:  # A bad address or proxy raises errors of four libraries, and they quote the address.
            fault = "unreachable"
        raise ServiceError(fault)


class SharedWork(Generic[T]):
    """Callers with one key share one task. It outlives a caller who gives up, so a late answer is still cached."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[T]] = {}

    async def run(self, key: Hashable, start: Callable[[], Coroutine[Any, Any, T]]) -> T:
        def forget(finished: asyncio.Task[T]) -> None:
            del self._tasks[key]
            if not finished.cancelled():
                finished.exception()  # Marks it as seen, in case every caller has left.

        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(start())
            self._tasks[key].add_done_callback(forget)
        task = self._tasks[key]
        await asyncio.wait([task])
        return task.result()


async def in_background(work: Callable[[], T]) -> T:
    """`asyncio.to_thread`, but nothing waits for the thread at exit."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, name="web", daemon=True).start()
    return await asyncio.wrap_future(future)


@contextmanager
def reading_reply() -> Iterator[None]:
    """Turns a reply of an unexpected shape into a `ServiceError`."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise ServiceError("unreadable") from None


def web_address(text: object) -> str | None:
    """`text` if it is an http(s) address that may be shown as a link."""
    if not isinstance(text, str) or len(text.split()) != 1:
        return None
    return text.strip() if text.strip().lower().startswith(("http://", "https://")) else None


def _read_body(reply: "httpx.Response", abandoned: threading.Event) -> bytes:
    if reply.status_code != 200:
        wait = reply.headers.get("retry-after", "")
        rest = min(int(wait), _LONGEST_REST_SECONDS) if wait.isdecimal() else 0
        raise ServiceError(_STATUS_FAULTS.get(reply.status_code, "failed"), rest_seconds=rest)
    body = bytearray()
    for piece in reply.iter_bytes():
        body += piece
        if len(body) > MAX_REPLY_BYTES:
            raise ServiceError("too_large")
        if abandoned.is_set():
            raise ServiceError("timeout")
    return bytes(body)


def _read_object(body: bytes) -> dict[str, Any]:
    with reading_reply():
        document: dict[str, Any] = json.loads(body)
        if document.get("error"):
            raise ServiceError("failed")
    return document


@cache
def _system_certificates() -> "ssl.SSLContext":
    import ssl

    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@cache
def _version() -> str:
    from importlib.metadata import version

    return version("travel-agent")
