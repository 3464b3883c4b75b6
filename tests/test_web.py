import asyncio
import gzip
import logging
import subprocess
import sys
import traceback

import pytest

from tests.support.loopback import Reply
from tests.support.services import FAILURES, hanging
from travel_agent.common.web import MAX_REPLY_BYTES, ServiceError, SharedWork, Web, web_address

pytestmark = pytest.mark.anyio


async def fault_of(web, **query):
    with pytest.raises(ServiceError) as caught:
        await web.get_json("/", **query)
    return caught.value.fault


def redirect(location):
    return lambda request: Reply(status=302, headers={"Location": location})


async def test_a_request_names_the_app_and_follows_a_redirect(serve):
    target = serve(lambda request: Reply(gzip.compress(b'{"ok": 1}'), headers={"Content-Encoding": "gzip"}))
    first = serve(redirect(target.url))
    assert await Web(first.url, offline=True).get_json("/find", name="西安 & x") == {"ok": 1}
    assert first.requests[0].query == {"name": "西安 & x"}
    assert target.requests[0].headers["user-agent"].startswith("travel-agent/")


async def test_offline_stops_an_outside_address_also_behind_a_redirect(serve, monkeypatch):
    # A server of this test plays the outside, so that a broken guard would reach nothing else.
    outside = serve(lambda request: {})
    monkeypatch.setattr("travel_agent.common.network.is_loopback", lambda url: not url.startswith(outside.url))
    assert await fault_of(Web(outside.url, offline=True)) == "offline"
    assert await fault_of(Web(serve(redirect(outside.url)).url, offline=True)) == "offline"
    assert outside.requests == []


async def test_only_outside_addresses_go_through_a_proxy(serve, monkeypatch):
    proxy, server = serve(lambda request: {"from": "proxy"}), serve(lambda request: {"from": "server"})
    monkeypatch.setenv("ALL_PROXY", proxy.url)
    assert await Web(server.url, offline=False).get_json("/") == {"from": "server"}
    monkeypatch.setattr("travel_agent.common.web.is_loopback", lambda url: False)
    assert await Web(server.url, offline=False).get_json("/") == {"from": "proxy"}


@pytest.mark.parametrize("failure", FAILURES)
async def test_faults_are_named(serve, failure):
    reply, fault = FAILURES[failure]
    assert await fault_of(Web(serve(lambda request: reply).url, offline=True)) == fault


async def test_limits_on_time_size_depth_and_redirects(serve):
    def trickle():
        for _ in range(200):
            slow.pause(0.05)
            yield " "

    slow = serve(lambda request: Reply(trickle()))
    assert await fault_of(Web(slow.url, offline=True, seconds=0.4)) == "timeout"
    assert await fault_of(Web(serve(hanging).url, offline=True, seconds=0.2)) == "timeout"
    assert await fault_of(Web(serve(lambda request: " " * (MAX_REPLY_BYTES + 1)).url, offline=True)) == "too_large"
    assert await fault_of(Web(serve(lambda request: "[" * 100_000).url, offline=True)) == "unreadable"
    assert await fault_of(Web(serve(redirect("/again")).url, offline=True)) == "failed"


async def test_retry_after_is_obeyed(serve):
    server = serve(lambda request: Reply(status=429, headers={"Retry-After": "30"}))
    web = Web(server.url, offline=True)
    assert ([await fault_of(web), await fault_of(web)], len(server.requests)) == (["busy", "busy"], 1)


async def test_a_key_reaches_no_error_and_no_log(serve, caplog):
    caplog.set_level(logging.DEBUG)
    key = "s3cret"
    for origin in (serve(lambda request: Reply(key, status=500)).url, "not an address"):
        with pytest.raises(ServiceError) as caught:
            await Web(origin, offline=False).get_json("/", key=key)
        assert key not in "".join(traceback.format_exception(caught.value)) + caplog.text


def test_a_hung_look_up_does_not_hold_up_exit():
    script = """
import asyncio, socket, time
from travel_agent.common.web import ServiceError, Web
import httpx
socket.getaddrinfo = lambda *arguments, **options: time.sleep(600)
try:
    asyncio.run(Web("http://localhost", offline=True, seconds=1).get_json("/"))
except ServiceError as error:
    print(error.fault)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60).strip() == "timeout"


async def test_shared_work_outlives_a_caller_who_gives_up():
    work, release, starts = SharedWork(), asyncio.Event(), []

    async def slow():
        starts.append(1)
        await release.wait()
        return "done"

    with pytest.raises(TimeoutError):
        await asyncio.wait_for(work.run("key", slow), 0.01)
    release.set()
    assert (await work.run("key", slow), starts) == ("done", [1])


def test_only_web_addresses_become_links():
    texts = ("https://example.org/a", "javascript:alert(1)", "file:///notes", "http://a b", None)
    assert [web_address(text) for text in texts] == ["https://example.org/a", None, None, None, None]
