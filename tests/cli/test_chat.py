"""`travel-agent chat`, as a real process."""

import json
import os
import subprocess
import sys
import threading

import pytest

from tests.support.model_server import FakeModel, calls, text
from tests.support.watching import as_text, files_in, is_on_disk

NOW = "2026-06-10T10:00:00+08:00"
PARIS = "What should I see in Paris tomorrow?"
# With Qt made unimportable, so that any use of it fails the test.
MAIN = "import sys; sys.modules['PySide6'] = None; from travel_agent.ui.cli.main import main; sys.exit(main())"
COMMAND = [sys.executable, "-c", MAIN, "--offline", "--lang", "en"]
FIELDS = """reply stage request recommendations referent feedback remembered preferences effective companions relations
strategy reflection ideas plan reminders steps notices model_calls trace_id"""
CARD_FIELDS = """id name name_zh name_en categories price currency latitude longitude indoor wheelchair availability
reasons source"""


def line(words, **fields):
    return as_text({"text": words, "now": NOW, **fields})


def run(*lines, arguments=("chat", "--json"), **environment):
    given = b"".join((one if isinstance(one, bytes) else one.encode()) + b"\n" for one in lines)
    return subprocess.run([*COMMAND, *arguments], input=given, capture_output=True, env=os.environ | environment)


def chat(*lines, **options):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    done = run(*lines, **options)
    assert (done.returncode, done.stderr) == (0, b"")
    outputs = [json.loads(output, parse_constant=refuse) for output in done.stdout.decode().splitlines()]
    assert len(outputs) == len(lines)
    return outputs


def start(*arguments, **environment):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *arguments], **pipes, env=os.environ | environment, encoding="utf-8")


def test_a_turn_has_every_field_of_the_contract():
    first, second = chat(line("明天杭州去哪儿玩？我喜欢博物馆"), line("第二个多少钱"), PYTHONIOENCODING="ascii")
    assert first.keys() >= set(FIELDS.split())
    assert first["request"] == {"city": "Hangzhou", "city_zh": "杭州", "date": "2026-06-11", "days": None}
    assert [card.keys() >= set(CARD_FIELDS.split()) for card in first["recommendations"]] == [True] * 3
    assert [(one["key"], one["value"], one["quote"]) for one in first["remembered"]] == [
        ("attraction_types", "museum", "我喜欢博物馆")
    ]
    assert (second["referent"], second["model_calls"]) == (first["recommendations"][1]["id"], 0)


def test_a_bad_line_gets_an_error_and_the_next_is_served(data_dir):
    bad = {
        "": "empty",
        '{"text": ': "not valid JSON",
        '{"text": 3}': "text",
        '["hello"]': "text",
        '{"a":' * 20_000: "not valid JSON",
        line(" ", profile="Ghost"): "empty",
        line("hi", profile=7): "profile",
        line("hi", conversation=""): "conversation",
        line("hi", now="2026-06-10T10:00"): "offset",
        line("hi", now="yesterday"): "offset",
        "a" * 8_001: "too long",
        "a" * 400_000: "too long",
        b"\xff\xfe": "UTF-8",
    }
    *errors, odd, good = chat(*bad, '{"text": "hi \\ud800 \\u0000 \\u2028"}', f"\ufeff{PARIS}\r")
    assert [words for error, words in zip(errors, bad.values(), strict=True) if words not in error["error"]] == []
    assert odd["reply"]
    assert len(good["recommendations"]) == 3
    assert not (data_dir / "profiles").exists()


def test_profiles_and_named_conversations_survive_a_restart_and_stay_apart():
    ann = {"profile": "Ann", "conversation": "spring"}
    offered, _ = chat(line(f"I like gardens. {PARIS}", **ann), line("What should I see in Rome?"))
    resumed, *others = chat(
        line("How much is the second one?", **ann),
        line("hello", profile="Ann"),
        line("hello", conversation="spring"),
        line("hello"),
    )
    assert resumed["referent"] == offered["recommendations"][1]["id"]
    assert [(out["request"]["city"], out["preferences"]["attraction_types"]) for out in (resumed, *others)] == [
        ("Paris", ["garden"]),
        (None, ["garden"]),
        (None, []),
        (None, []),
    ]


def test_each_line_is_flushed_after_its_turn_is_stored():
    with start("chat", "--json") as process:
        print(line(f"I like gardens. {PARIS}", conversation="x"), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["remembered"]
        process.kill()
    (out,) = chat(line("hello", conversation="x"))
    assert (out["request"]["city"], out["preferences"]["attraction_types"]) == ("Paris", ["garden"])


def test_a_loopback_model_works_beside_a_socks_proxy(serve):
    proxy = serve(lambda _: "")
    model = FakeModel(serve, [calls(("get_weather", '{"city": NaN, "days": 1e999}')), "Enjoy."])
    proxies = dict.fromkeys(("ALL_PROXY", "HTTP_PROXY", "all_proxy"), proxy.url.replace("http", "socks5"))
    (out,) = chat(line(PARIS), **model.environment(), **proxies)
    assert (out["author"], out["model_calls"], proxy.requests, model.rejections) == ("model", 2, [], [])


def test_a_person_gets_the_answer_before_the_model_has_read_the_message(serve):
    release, said = threading.Event(), "I collect vintage stamps"
    found = as_text({"preferences": [{"key": "notes", "value": said, "quote": said}]})
    model = FakeModel(serve, ["How \x1b**nice**.", text(found, wait=release)])
    with start("chat", **model.environment()) as process:
        print(said, file=process.stdin, flush=True)
        first = process.stdout.readline()
        release.set()
        rest, errors = process.communicate()
    assert (first, errors) == ("How nice.\n", "")
    assert f"Remembered: Notes: {said}" in rest


def test_a_temporary_chat_stores_nothing_and_leaves_reminders_due(data_dir):
    chat(line("Remind me tomorrow at 9 to book"))
    later = "2026-06-12T10:00:00+08:00"
    _, out = chat(line("I like zoos", now=later), line(PARIS, now=later), arguments=("chat", "--json", "--temporary"))
    assert out["effective"]["attraction_types"] == ["zoo"]
    assert not is_on_disk(data_dir, "zoo")
    assert "book" in chat(line("hello", now=later))[0]["notices"][-1]


def test_a_data_folder_that_cannot_be_used_is_named_without_a_traceback(tmp_path):
    (blocked := tmp_path / "a file").write_text("mine")
    done = run(PARIS, arguments=("--data-dir", str(blocked), "chat"))
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"a file" in done.stderr
    assert b"Traceback" not in done.stderr
    assert files_in(tmp_path) == {blocked: b"mine"}


@pytest.mark.parametrize("arguments", [("chat", "--jsn"), ("--lang", "fr", "chat"), ("--profile", " ", "chat")])
def test_bad_arguments_are_refused(arguments, data_dir):
    done = run(PARIS, arguments=arguments)
    assert done.returncode != 0
    assert done.stderr
    assert b"Traceback" not in done.stderr
    assert not (data_dir / "profiles").exists()


def test_a_reader_that_goes_away_ends_it_quietly():
    with start("chat", "--json") as process:
        process.stdout.close()
        process.stdin.write("hello\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)


def test_a_proposal_is_answered_after_a_restart_and_a_bad_answer_is_an_error():
    talk, shorter = {"conversation": "rome"}, "honestly I think we need one day less"
    _, asked = chat(line("Plan 4 days in Rome from 16 June", **talk), line(shorter, **talk))
    assert (len(asked["plan"]), asked["changes"], asked["stage"]) == (4, [], "clarifying")
    assert "Thu 18 June" in asked["proposal"]["summary"]
    bad, done, again = chat(*(as_text({"confirm": choice, "now": NOW, **talk}) for choice in ("sure", True, True)))
    assert "confirm" in bad["error"]
    assert (len(done["plan"]), done["proposal"], done["changes"][0]["kind"]) == (3, None, "plan")
    assert (again["plan"], again["changes"]) == (done["plan"], [])
