import errno
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from travel_agent.common.files import write_atomically
from travel_agent.common.texts import RefusalError


@pytest.mark.parametrize("damage", ["replace(json, '2026', '2O26')", "substr(json, 2)", "json || x'ff'", "'[]'"])
@pytest.mark.parametrize(("kind", "named"), [("reminder", "A reminder"), ("trip", "A saved trip")])
def test_one_damaged_record_is_set_aside_and_the_rest_go_on(start_talk, data_dir, kind, named, damage):
    talk = start_talk()
    for city in ("Rome", "Paris"):
        talk.new_chat()
        talk(f"Plan 1 day in {city}")
        talk(f"Remind me tomorrow at 9am to pack for {city}")
    talk.close()
    with closing(sqlite3.connect(data_dir / "user_preferences.sqlite3")) as database, database:
        database.execute(
            f"UPDATE documents SET json = {damage} WHERE rowid = (SELECT min(rowid) FROM documents WHERE kind = ?)",
            [kind],
        )
    talk = start_talk()
    counts = len(talk.assistant.trips.all()), len(talk.assistant.reminders.pending())
    output = talk("What should I see in London tomorrow?")
    assert counts == ((1, 2) if kind == "trip" else (2, 1)) and len(output["recommendations"]) == 3
    assert any(notice.render("en").startswith(f"{named} was damaged") for notice in talk.memory.take_notices())
    assert len(talk.memory.documents.all(f"damaged {kind}")) == 1


@pytest.mark.parametrize("times_held", [2, 99])
def test_a_file_that_is_held_for_a_moment_is_tried_again(tmp_path, monkeypatch, times_held):
    replace, held = Path.replace, [OSError(errno.EBUSY, "busy")] * times_held

    def replace_when_free(path, target):
        if held:
            raise held.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_when_free)
    if times_held == 2:
        write_atomically(tmp_path / "a", "text")
    else:
        with pytest.raises(RefusalError, match="busy"):
            write_atomically(tmp_path / "a", "text")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["text"] * (times_held == 2)
