"""The life of the SDK's process. `test_client.py` runs each of its cases through it too."""

import asyncio
import subprocess
import sys

import pytest

from tests.support.model_server import FakeModel, stall, text
from travel_agent.llm import side_process
from travel_agent.llm.client import ModelClient, ModelError

pytestmark = pytest.mark.anyio
HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def workers(monkeypatch):
    started, start = [], asyncio.create_subprocess_exec

    async def recorded(*command, **options):
        assert "sk-secret" not in " ".join(command)
        started.append(await start(*command, **options))
        return started[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", recorded)
    return started


@pytest.fixture
async def connect(serve, workers):
    clients = []

    def make(script):
        model = FakeModel(serve, script)
        clients.append(ModelClient(model.settings(), "sk-secret", side_process=True))
        return model, clients[-1]

    yield make
    for client in clients:
        await client.close()
    assert all(worker.returncode is not None for worker in workers)


async def test_it_ends_when_idle_but_not_during_a_call_and_comes_back(connect, workers, monkeypatch):
    monkeypatch.setattr(side_process, "IDLE_SECONDS", 0.2)
    _, client = connect([text("Slow", wait=0.6), "Again"])
    assert (await client.complete(HELLO)).text == "Slow"
    await asyncio.wait_for(workers[0].wait(), 10)
    assert (await client.complete(HELLO)).text == "Again" and len(workers) == 2


async def test_expecting_a_call_starts_one_process_and_sends_nothing(connect, workers):
    model, client = connect(["Hi"])
    for _ in range(3):
        client.expect_call()
        await asyncio.sleep(0.01)
    await client.warm_up()
    assert len(workers) == 1 and not model.requests
    assert (await client.complete(HELLO)).text == "Hi" and len(workers) == 1


async def test_closing_while_it_starts_leaves_no_process(connect, workers):
    _, client = connect([])
    client.expect_call()
    await asyncio.sleep(0.1)
    await client.close()
    assert [worker.returncode is not None for worker in workers] == [True]


async def test_overlapping_calls_keep_their_own_pieces(connect):
    _, client = connect(lambda request: text(*request["messages"][0]["content"], delay=0.01))
    words = ["abcdef", "一二三四五六", "123456"]
    replies = await asyncio.gather(*(client.complete([{"role": "user", "content": word}]) for word in words))
    assert [reply.text for reply in replies] == words


async def test_a_killed_process_breaks_off_one_reply_only(connect, workers):
    _, client = connect([stall("Half"), "Whole"])
    with pytest.raises(ModelError, match="broke off"):
        await client.complete(HELLO, on_text=lambda _: workers[0].kill())
    assert (await client.complete(HELLO)).text == "Whole"


@pytest.mark.parametrize(("owner", "name"), [(sys, "executable"), (side_process, "_WORKER")])
async def test_where_it_cannot_start_the_sdk_runs_here(connect, workers, monkeypatch, tmp_path, owner, name):
    monkeypatch.setattr(owner, name, str(tmp_path / "absent"))
    _, client = connect(["One", "Two"])
    assert [(await client.complete(HELLO)).text for _ in range(2)] == ["One", "Two"]
    assert len(workers) <= 1


def test_the_parent_never_loads_the_sdk_and_the_worker_does_not_outlive_it(serve):
    program = """
import asyncio, os, sys
from travel_agent.llm.client import ModelClient
from travel_agent.settings.values import Settings

start = asyncio.create_subprocess_exec
# The worker gets this process's standard error, so that the test reads until both have ended.
asyncio.create_subprocess_exec = lambda *command, **options: start(*command, **{**options, "stderr": None})

async def main():
    client = ModelClient(Settings(base_url=sys.argv[1], model="fake", offline=True), "", side_process=True)
    reply = await client.complete([{"role": "user", "content": "Hello"}])
    os.write(1, f"{reply.text} {'openai' in sys.modules}".encode())
    os._exit(0)

asyncio.run(main())
"""
    command = [sys.executable, "-c", program, FakeModel(serve, ["Hi"]).url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("Hi False", "")
