import argparse
import io
import json
from contextlib import closing

import pytest
from travel_agent.ui.cli import prefs

from travel_agent.common.texts import RefusalError
from travel_agent.memory.store import Memory


@pytest.fixture
def command(data_dir, capsys):
    parser = argparse.ArgumentParser()
    prefs.add_parser(parser.add_subparsers())

    def run(*words):
        with closing(Memory(data_dir / "user_preferences.json", lang="en")) as memory:
            assert prefs.run(parser.parse_args(["prefs", *map(str, words)]), memory, "en") == 0
        return capsys.readouterr().out

    return run


def shown(command):
    return json.loads(command("show"))["preferences"]


def test_set_export_reset_rollback_and_import(command, tmp_path):
    assert "Transport: Driving" in command("set", "transport_mode", "自驾")
    command("set", "attraction_types", '["art", "zoo"]')
    command("set", "budget", '{"max": 300}')
    assert "already" in command("set", "budget", "300")
    before = shown(command)
    assert before["attraction_types"] == ["Art", "Zoos and aquariums"]
    command("export", tmp_path / "out.json")
    command("reset", "--yes")
    assert shown(command)["budget"]["max"] is None
    command("rollback", 3)
    assert shown(command) == before
    command("set", "budget", "null")
    command("import", tmp_path / "out.json")
    assert shown(command) == before
    assert [held["version"] for held in json.loads(command("history", "--json"))] == [7, 6, 5, 4, 3, 2, 1]
    assert "Rolled back to version 3" in command("history")


def test_broken_json_is_not_stored_as_a_word(command):
    with pytest.raises(RefusalError, match="not valid JSON"):
        command("set", "attraction_types", '["art"')


@pytest.mark.parametrize("action", ["reset", "erase"])
def test_clearing_needs_a_yes(command, monkeypatch, action):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    command("set", "group_size", 2)
    for stdin, cause in ((io.StringIO("y\n"), "--yes"), (Terminal("\n"), "Not confirmed")):
        monkeypatch.setattr("sys.stdin", stdin)
        with pytest.raises(RefusalError, match=cause):
            command(action)
    assert shown(command)["group_size"] == 2
    monkeypatch.setattr("sys.stdin", Terminal("y\n"))
    command(action)
    assert shown(command)["group_size"] is None and ("no versions" in command("history")) == (action == "erase")


def test_a_secret_in_a_note_is_masked_before_it_is_stored(command):
    command("set", "notes", '["my passport number is E12345678"]')
    assert shown(command)["notes"] == ["my passport number is •••"]
