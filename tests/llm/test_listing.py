"""Listing a server's models, and naming why a request failed."""

import json

import pytest
import yaml

from tests.support.loopback import Reply
from tests.support.model_server import FakeModel
from travel_agent.llm import probe
from travel_agent.llm.client import ModelClient, ModelError, can_chat
from travel_agent.settings.providers import Provider
from travel_agent.settings.values import Settings

pytestmark = pytest.mark.anyio
UNSIGNED = {"error": {"code": 400, "message": "Function call is missing a thought_signature in messages[2]"}}


def routed(raw, status=400):
    return Reply(
        {"error": {"message": "Provider returned error", "code": status, "metadata": {"raw": raw}}}, status=status
    )


async def listed(server, key=""):
    return await probe.list_models(Settings(base_url=f"{server.url}/v1", offline=True), key)


async def test_chat_models_come_first_and_odd_rows_are_left_out(serve):
    rows = [
        {"id": "text-embedding-3"},
        {"id": "Zeta"},
        {"id": "alpha"},
        {"id": "alpha"},
        {"id": 3},
        "x",
        {"id": "a\nb"},
    ]
    server = serve(lambda _: {"data": rows})
    assert await listed(server) == ["alpha", "Zeta", "text-embedding-3"]
    assert [(request.method, request.path) for request in server.requests] == [("GET", "/v1/models")]
    assert await listed(serve(lambda _: {"data": None})) == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply({"error": {"message": "Incorrect API key provided: sk-secret"}}, status=401), "model.bad_key"),
        (Reply("Not found", status=404), "model.no_list"),
        (Reply("<html>Sign in</html>"), "model.not_a_model"),
        (Reply({"status": "ok"}), "model.not_a_model"),
    ],
)
async def test_a_list_that_fails_says_why(serve, reply, cause):
    with pytest.raises(ModelError) as failure:
        await listed(serve(lambda _: reply), "sk-secret")
    assert failure.value.message.text_id == cause and "sk-secret" not in str(failure.value)


@pytest.mark.parametrize("name", ["openai", "deepseek", "llamacpp"])
async def test_recorded_lists(serve, shared, name):
    recording = yaml.safe_load((shared / "recordings" / "openai-compatible" / f"{name}-models.yaml").read_text("utf-8"))
    body = json.loads(recording["then"]["body"])
    names = await listed(serve(lambda _: body))
    assert set(names) == {row["id"] for row in body["data"]}
    assert can_chat(names[0]) and sorted(map(can_chat, names), reverse=True) == list(map(can_chat, names))


async def test_local_servers_are_found_and_sent_no_key(serve, monkeypatch):
    running, other = serve(lambda _: {"data": [{"id": "small"}]}), serve(lambda _: "Some other program")
    known = [Provider("ollama", f"{other.url}/v1"), Provider("llama_cpp", f"{running.url}/v1")]
    monkeypatch.setattr(probe, "local_providers", lambda: known)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    assert await probe.find_local_servers() == [(known[1], ["small"])]
    assert "sk-secret" not in str([dict(request.headers) for request in (*running.requests, *other.requests)])


@pytest.mark.parametrize(
    ("reply", "cause", "words"),
    [
        (Reply({"error": {"message": "Check your plan", "code": "insufficient_quota"}}, status=429), "no_credit", ""),
        (Reply({"error": {"message": "Slow down", "code": "rate_limit_exceeded"}}, status=429), "rate_limited", ""),
        (Reply({"error": {"message": "Model Not Exist"}}, status=400), "not_found", "fake"),
        (Reply({"error": {"message": "Gone", "code": "model_not_found"}}, status=400), "not_found", "fake"),
        (routed(json.dumps({"error": {"message": "Region not served"}})), "failed_saying", "Region not served"),
        (routed("Upstream is down", 502), "failed_saying", "Upstream is down"),
        (routed(json.dumps(UNSIGNED)), "no_tools", ""),
    ],
)
async def test_each_failure_is_named(serve, reply, cause, words):
    client = ModelClient(FakeModel(serve, [reply]).settings(), "")
    tools = [{"type": "function", "function": {"name": "get_weather"}}]
    with pytest.raises(ModelError) as failure:
        await client.complete([{"role": "user", "content": "Hi"}], tools=tools)
    await client.close()
    assert failure.value.message.text_id == f"model.{cause}" and words in str(failure.value)
