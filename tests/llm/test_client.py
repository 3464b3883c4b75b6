import asyncio
import itertools
import json
import subprocess
import sys
import time

import pytest

from tests.support.loopback import Reply
from tests.support.model_server import FakeModel, Stream, calls, chunk, error, stall, text
from travel_agent.llm.client import ModelClient, ModelError, ToolCall, ToolsRefusedError
from travel_agent.settings.values import Settings

pytestmark = pytest.mark.anyio
HELLO = [{"role": "user", "content": "Hello"}]
TOOLS = [{"type": "function", "function": {"name": "get_weather", "parameters": {"type": "object"}}}]
KEY = "sk-secret-123"


@pytest.fixture
async def connect(serve):
    clients = []

    def make(*script, key=KEY, **settings):
        model = FakeModel(serve, script)
        clients.append(ModelClient(model.settings(**settings), key))
        return model, clients[-1]

    yield make
    for client in clients:
        await client.close()


async def test_text_streams_and_only_the_plain_fields_are_sent(connect, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Private: 1\nAuthorization: Bearer other")
    model, client = connect(text("Go ", "\ud83d", "\ude00", " now"), key=f" {KEY}\n")
    shown = []
    reply = await client.complete(HELLO, on_text=shown.append)
    assert shown[-2:] == ["Go 😀", "Go 😀 now"]
    assert reply.message == {"role": "assistant", "content": "Go 😀 now"}
    assert model.requests == [{"model": "fake", "messages": HELLO, "stream": True}]
    headers = model.server.requests[0].headers
    assert headers["authorization"] == f"Bearer {KEY}"
    assert not [name for name in headers if name.startswith(("x-", "openai"))]


@pytest.mark.parametrize(
    ("pieces", "shown"),
    [(("<th", "ink>hm</thi", "nk>\nGo", " <3"), ["Go", "Go <3"]), (("hm", "</think>", "Go"), ["hm", "", "Go"])],
)
async def test_reasoning_in_tags_is_kept_out_of_the_text(connect, pieces, shown):
    seen = []
    reply = await connect(text(*pieces))[1].complete(HELLO, on_text=seen.append)
    assert (seen, reply.text, reply.reasoning) == (shown, shown[-1], "hm")


async def test_calls_make_a_valid_trajectory_even_with_broken_arguments(connect):
    model, client = connect(calls(("a", {"city": "罗马"}), ("b", '{"city": '), ("c", "")), "Done")
    reply = await client.complete(HELLO, tools=TOOLS)
    assert [call.arguments for call in reply.calls] == [{"city": "罗马"}, None, {}]
    assert reply.calls[1].raw_arguments == '{"city": '
    assert json.loads(reply.message["tool_calls"][1]["function"]["arguments"]) == {}
    results = [{"role": "tool", "tool_call_id": call.id, "content": "ok"} for call in reply.calls]
    assert (await client.complete([*HELLO, reply.message, *results])).text == "Done"
    assert not model.rejections


async def test_calls_without_index_or_id_and_a_signature_of_its_own(connect):
    signature = {"google": {"thought_signature": "abc"}}
    deltas = [
        {"id": "one", "function": {"name": "a", "arguments": "{}"}},
        {"extra_content": signature},
        {"id": "", "function": {"name": "b", "arguments": {"n": 1}}},
    ]
    _, client = connect(Stream([*(chunk(tool_calls=[delta]) for delta in deltas), {"choices": []}, chunk("stop")]))
    reply = await client.complete(HELLO, tools=TOOLS)
    assert [(call.name, call.arguments) for call in reply.calls] == [("a", {}), ("b", {"n": 1})]
    assert len(reply.calls[1].id) == 9
    assert [call.get("extra_content") for call in reply.message["tool_calls"]] == [signature, None]


async def test_reasoning_fields_go_back_whole(connect):
    def detail(**fields):
        return chunk(reasoning_details=[{"type": "reasoning.text", "index": 0, **fields}])

    parts = [chunk(reasoning_content="h"), chunk(reasoning_content="m"), detail(text="a"), detail(text="b")]
    reply = await connect(Stream([*parts, detail(signature="s"), chunk("stop", content="Go")]))[1].complete(HELLO)
    assert reply.reasoning == reply.message["reasoning_content"] == "hm"
    assert reply.message["reasoning_details"] == [
        {"type": "reasoning.text", "index": 0, "text": "ab", "signature": "s"}
    ]


async def test_a_reply_cut_by_length_runs_no_call(connect):
    call = {"index": 3, "id": "x", "function": {"name": "a", "arguments": "{}"}}
    reply = await connect(Stream([chunk("length", content="Go", tool_calls=[call])]))[1].complete(HELLO)
    assert (reply.text, reply.calls, reply.truncated) == ("Go", (), True)


async def test_a_server_that_ignores_streaming_still_answers(connect):
    whole = {"choices": [{"message": {"role": "assistant", "content": "Go"}, "finish_reason": "stop"}]}
    assert (await connect(Reply(whole))[1].complete(HELLO)).text == "Go"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(401, f"Incorrect API key {KEY}"), "bad_key"),
        (Reply([{"error": {"message": "API key not valid"}}], status=400), "bad_key"),
        (error(402), "no_credit"),
        (error(429, "余额不足"), "no_credit"),
        (error(429), "rate_limited"),
        (error(404), "not_found"),
        (error(400, "the request exceeds the available context size"), "prompt_too_long"),
        (error(500, f"oops {KEY}"), "failed_saying"),
        (Reply("<html>Bad gateway</html>", status=502, content_type="text/html"), "failed"),
        (Reply("<html>Sign in</html>", content_type="text/html"), "not_a_model"),
        (Reply({"error": "no model loaded"}), "failed_saying"),
        (Reply(""), "empty"),
        (Stream([chunk(content="Go"), {"error": {"message": "overloaded"}}]), "failed_saying"),
        (Stream(["data: {broken\n\n"]), "not_a_model"),
        (Stream(["data: 5\n\n", {"choices": "x"}, {"choices": [{"delta": 7}]}, chunk("stop")]), "empty"),
        (Stream([chunk(content="Go")]), "cut_off"),
        (Stream([chunk("stop", refusal="No")]), "declined"),
        (text("<think>hm", finish_reason="length"), "out_of_room"),
        (text(*["x" * 50_000] * 5), "too_long"),
        (Reply(itertools.repeat("x" * 65536)), "too_long"),
        (Reply(itertools.repeat("x" * 65536), status=500), "too_long"),
    ],
)
async def test_a_failure_is_named_without_the_key_and_not_retried(connect, reply, cause):
    model, client = connect(reply)
    with pytest.raises(ModelError) as raised:
        await client.complete(HELLO, tools=TOOLS)
    assert raised.value.message.text_id == f"model.{cause}"
    assert KEY not in str(raised.value) + raised.value.message.render("zh")
    assert (len(model.requests), client.uses_tools) == (1, True)


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "gemma does not support tools"),
        error(500, "tools param requires --jinja flag"),
        error(404, "No endpoints found that support tool use"),
    ],
)
async def test_refused_tools_are_not_sent_again(connect, refusal):
    model, client = connect(refusal, "Go")
    with pytest.raises(ToolsRefusedError):
        await client.complete(HELLO, tools=TOOLS)
    await client.complete(HELLO, tools=TOOLS)
    assert not client.uses_tools
    assert "tools" not in model.requests[1]


async def test_a_demand_that_the_server_names_is_met_and_remembered(connect):
    effort = error(400, "Function tools with reasoning_effort are not supported")
    model, client = connect(effort, error(400, "reasoning_content must be passed back"), "Go", "On")
    messages = [*HELLO, client.assistant_message("Hi"), *HELLO]
    assert [(await client.complete(messages, tools=TOOLS)).text for _ in range(2)] == ["Go", "On"]
    assert model.requests[-1]["reasoning_effort"] == "none"
    assert "reasoning_content" in model.requests[-1]["messages"][1]


@pytest.mark.parametrize("fault", ["result", "call", "empty"])
async def test_the_fake_server_is_strict(connect, fault):
    model, client = connect("Go")
    message = {
        "result": {"role": "tool", "tool_call_id": "x", "content": "ok"},
        "call": client.assistant_message("", [ToolCall("x", "a", {})]),
        "empty": {"role": "assistant", "content": ""},
    }[fault]
    with pytest.raises(ModelError):
        await client.complete([*HELLO, message], tools=TOOLS)
    assert (len(model.rejections), client.uses_tools) == (1, True)


async def test_keep_alive_comments_do_not_extend_the_deadline(connect):
    _, client = connect(Stream([": waiting\n\n", 0.02] * 1000), timeout_seconds=0.2)
    with pytest.raises(ModelError, match=r"within 0\.2 s"):
        await client.complete(HELLO)


async def test_cancelling_stops_a_stalled_stream_and_the_client_lives_on(connect):
    _, client = connect(stall("Go"), "Again")
    started = asyncio.Event()
    task = asyncio.create_task(client.complete(HELLO, on_text=lambda _: started.set()))
    await started.wait()
    began = time.monotonic()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert time.monotonic() - began < 2
    assert (await client.complete(HELLO)).text == "Again"


async def test_a_redirect_is_not_followed(connect, serve):
    other = serve(lambda request: {})
    with pytest.raises(ModelError, match="another address"):
        await connect(Reply(status=307, headers={"Location": other.url}))[1].complete(HELLO)
    assert not other.requests


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks"])
async def test_loopback_never_goes_through_a_proxy(connect, serve, monkeypatch, scheme):
    proxy = serve(lambda request: {})
    for name in "ALL_PROXY", "HTTP_PROXY":
        monkeypatch.setenv(name, proxy.url.replace("http", scheme))
    assert (await connect("Go", key="")[1].complete(HELLO)).text == "Go"
    assert not proxy.requests


async def test_offline_refuses_a_server_that_is_not_loopback(connect, monkeypatch):
    monkeypatch.setattr("travel_agent.common.network.is_loopback", lambda url: False)
    model, client = connect("Go")
    await client.warm_up()
    with pytest.raises(ModelError, match="Offline"):
        await client.complete(HELLO)
    assert not model.requests


async def test_a_stopped_server_and_a_mistyped_key_are_named(connect):
    model, client = connect(key="密钥")
    with pytest.raises(ModelError, match="Copy it again"):
        await client.complete(HELLO)
    model, client = connect()
    await client.warm_up()
    model.server.close()
    with pytest.raises(ModelError, match="could not be reached"):
        await client.complete(HELLO)


def test_limits_and_made_up_messages_follow_the_provider():
    """These clients are only made, never asked."""
    local, deepseek, gemini = (ModelClient(Settings(provider=name), "") for name in ("ollama", "deepseek", "gemini"))
    assert (local.prompt_tokens, local.timeout, deepseek.prompt_tokens, deepseek.timeout) == (4096, 300, 16_000, 60)
    assert ModelClient(Settings(prompt_tokens=900), "").prompt_tokens == 900
    assert local.assistant_message("Hi") == {"role": "assistant", "content": "Hi"}
    assert "reasoning_content" in deepseek.assistant_message("Hi")
    (call,) = gemini.assistant_message("", [ToolCall("x", "a", {})])["tool_calls"]
    assert call["extra_content"]["google"]["thought_signature"] == "skip_thought_signature_validator"


def test_heavy_libraries_load_late(data_dir):
    code = (
        "import sys; from travel_agent.llm.client import ModelClient;"
        "from travel_agent.settings.store import SettingsStore; store = SettingsStore(sys.argv[1]);"
        "ModelClient(store.load(), store.load_keys().model); print({'openai', 'httpx2', 'keyring'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, data_dir], text=True).strip() == "set()"
