"""HTTP for every outside service but the model.

Each exchange runs on a daemon thread of its own. That keeps imports and TLS set-up off the event loop, and, unlike
asyncio's resolver, lets the program exit while a DNS look-up hangs.
"""

import asyncio
import json
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Hashable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar
from urllib.parse import urlencode, urljoin, urlsplit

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
_REDIRECTS = (301, 302, 303, 307, 308)
_STATUS_FAULTS: dict[int, Fault] = {401: "bad_key", 429: "busy", 432: "quota", 433: "quota", 503: "busy"}
_REST_AFTER_TIMEOUT_SECONDS = 15
_LONGEST_REST_SECONDS = 600

# Wherever rich and click happen to be installed, httpx loads its own command line too: 6 MiB and 70 ms.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]


class ServiceError(Exception):
    """A service gave no usable answer. Holds no address, key or text from the service."""

    def __init__(self, fault: Fault, *, rest_seconds: float = 0) -> None:
        super().__init__(fault)
        self.fault: Fault = fault
        self.rest_seconds = rest_seconds

    @property
    def cause(self) -> Message:
        return Message(f"sources.{self.fault}")


@dataclass(frozen=True, repr=False)
class Request:
    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None


class Web:
    """The line to one service. After a timeout or a `Retry-After` it fails at once for a while."""

    def __init__(self, origin: str, *, offline: bool, seconds: float = 4.0) -> None:
        self.origin = origin.rstrip("/")
        self._offline = offline
        self._seconds = seconds
        self._resting_until = 0.0
        self._last_fault: Fault = "busy"

    @property
    def is_allowed(self) -> bool:
        return may_reach(self.origin, offline=self._offline)

    async def get_json(self, path: str, **query: object) -> dict[str, Any]:
        body = await self.send(Request(f"{self.origin}{path}?{urlencode(query)}"))
        return await in_background(lambda: _read_object(body))

    async def send(self, request: Request) -> bytes:
        """The body of a successful reply, or `ServiceError`."""
        if not may_reach(request.url, offline=self._offline):
            raise ServiceError("offline")
        if time.monotonic() < self._resting_until:
            raise ServiceError(self._last_fault)
        abandoned = threading.Event()
        try:
            async with asyncio.timeout(self._seconds):
                return await in_background(lambda: self._follow(request, abandoned))
        except TimeoutError:
            error = ServiceError("timeout", rest_seconds=_REST_AFTER_TIMEOUT_SECONDS)
        except ServiceError as refused:
            error = refused
        finally:
            abandoned.set()
        if error.rest_seconds:
            self._resting_until, self._last_fault = time.monotonic() + error.rest_seconds, error.fault
        raise error

    def _follow(self, request: Request, abandoned: threading.Event) -> bytes:
        import httpx

        fault: Fault = "failed"
        try:
            for _ in range(_MAX_REDIRECTS + 1):
                with self._open(request) as reply:
                    # Only a GET is sent on: a POST carries a key in its headers.
                    if reply.status_code not in _REDIRECTS or request.method != "GET":
                        return _read_body(reply, abandoned)
                    request = replace(request, url=urljoin(request.url, reply.headers.get("location", "")))
                if not may_reach(request.url, offline=self._offline):
                    raise ServiceError("offline")
        except httpx.TimeoutException:
            raise TimeoutError from None
        except httpx.DecodingError:
            fault = "unreadable"
        except ServiceError:
            raise
        except Exception:  # A bad address or proxy raises errors of four libraries, and they quote the address.
            fault = "unreachable"
        raise ServiceError(fault)

    @contextmanager
    def _open(self, request: Request) -> Iterator["httpx.Response"]:
        import httpx

        outgoing = httpx.Request(
            request.method,
            request.url,
            headers={**request.headers, "user-agent": _user_agent(), "accept-encoding": "gzip"},
            content=request.body,
            extensions={"timeout": httpx.Timeout(self._seconds, connect=CONNECT_SECONDS).as_dict()},
        )
        # A bare transport, because `httpx.Client` logs each address, and Amap's holds the key.
        tls = _tls_context(with_roots=outgoing.url.scheme == "https")
        with httpx.HTTPTransport(verify=tls, proxy=_proxy_for(request.url)) as transport:
            reply = transport.handle_request(outgoing)
            try:
                yield reply
            finally:
                reply.close()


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


def load_client() -> None:
    """Does ahead of time the slow part of a first request, and sends nothing."""
    import httpx

    with suppress(OSError):  # Missing certificates are for the request to report.
        httpx.HTTPTransport(verify=_tls_context(with_roots=True)).close()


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


def _proxy_for(url: str) -> str | None:
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    if is_loopback(url) or proxy_bypass(parts.hostname or ""):
        return None
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy:
        return None
    # Desktop settings write `socks://`, which httpx does not know.
    return proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"


@cache
def _tls_context(*, with_roots: bool) -> "ssl.SSLContext":
    """Loading the root certificates is slow, and plain HTTP does without."""
    import ssl

    import httpx

    return httpx.create_ssl_context() if with_roots else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@cache
def _user_agent() -> str:
    from importlib.metadata import version

    return f"travel-agent/{version('travel-agent')} (desktop travel assistant)"
