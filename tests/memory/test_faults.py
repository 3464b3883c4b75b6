import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.memories import LAKE, NOW, notices, read_copy, save_json, state
from travel_agent.common.texts import RefusalError
from travel_agent.memory import database_file, schema
from travel_agent.memory.backups import KEPT_BACKUPS, Files
from travel_agent.memory.profile import Edit
from travel_agent.memory.store import Memory

ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes, limits or renaming an open file")


@pytest.fixture
def files(memory):
    """A closed memory whose only backup holds group size 2, and is older than all the rest."""
    state(memory, "two of us", group_size=2)
    files = Files(memory.file_path)
    state(memory, owner="Mum", age=70)
    state(memory, budget=300)
    memory.activity.record_feedback(LAKE, "accepted", name="西湖", at=NOW)
    memory.conversations.append(memory.conversations.create(at=NOW), [("user", {"text": "hello"})], at=NOW)
    memory.close()
    for newer in files.backups()[:-1]:
        newer.unlink()
    return files


def spoil_table(database, table):
    with closing(sqlite3.connect(database)) as connection:
        page = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()[0]
    with database.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    "damage", [b"", b'{"preferences": {"gro', b"\x00\xff" * 50, b"[]", b'{"preferences": {"group_size": 0}}']
)
def test_a_damaged_copy_is_set_aside_and_written_again(files, open_memory, damage):
    files.copy.write_bytes(damage)
    memory = open_memory()
    assert read_copy(memory)["preferences"]["budget"]["max"] == 300 and len(memory.versions()) == 3
    [aside] = files.copy.parent.glob("*.damaged-*")
    assert aside.read_bytes() == damage and aside.name in notices(memory)


@pytest.mark.parametrize("with_backup", [True, False])
@pytest.mark.parametrize("damage", ["garbage", "empty", "cut", "missing"])
def test_a_lost_database_is_recovered_from_the_backup_and_the_newer_copy(files, open_memory, damage, with_backup):
    data = files.database.read_bytes()
    files.database.write_bytes({"garbage": b"garbage" * 999, "cut": data[:5000]}.get(damage, b""))
    if damage == "missing":
        files.database.unlink()
    if not with_backup:
        shutil.rmtree(files.backup_folder)
    memory = open_memory()
    assert (memory.preferences().group_size, memory.preferences().budget.max) == (2, 300)
    assert memory.profile().find("age", "Mum")[0].value == 70
    assert memory.activity.verdicts() == {LAKE.id: "accepted"} and memory.activity.weights(NOW)["park"] > 0
    assert memory.profile().find("group_size")[0].quote == ("two of us" if with_backup else "")
    assert [(held.version, held.action) for held in memory.versions(limit=1)] == [(4, "recovered")]
    assert "recovered from the preference file" in notices(memory)
    assert len(list(files.copy.parent.glob("*.damaged-*.sqlite3"))) == (damage != "missing")


def test_with_both_damaged_the_newest_sound_backup_is_used(files, open_memory):
    (files.backup_folder / "000009.sqlite3").write_bytes(b"garbage" * 999)
    files.database.write_bytes(b"garbage" * 999)
    files.copy.write_text("{")
    memory = open_memory()
    assert read_copy(memory)["preferences"]["group_size"] == 2 and "latest backup" in notices(memory)


def test_a_backup_newer_than_the_copy_wins(memory, open_memory):
    state(memory, group_size=2)
    stale = read_copy(memory)
    state(memory, group_size=3)
    memory.close()
    save_json(memory.file_path, stale)
    Files(memory.file_path).database.write_bytes(b"garbage" * 999)
    assert open_memory().preferences().group_size == 3


def test_damage_to_one_table_costs_only_its_group(files, open_memory):
    spoil_table(files.database, "events")
    memory = open_memory()
    assert memory.conversations.events(1) == [] and "damaged" in notices(memory)
    assert [version.action for version in memory.versions()] == ["stated"] * 3


def test_a_write_that_meets_damage_lands_on_the_recovered_profile(files, open_memory):
    spoil_table(files.database, "versions")
    memory = open_memory()
    state(memory, notes="seasick")
    assert (memory.preferences().budget.max, memory.preferences().notes) == (300, ("seasick",))
    assert [conversation.title for conversation in memory.conversations.list()] == ["hello"]


def test_spoilt_text_inside_a_sound_page_counts_as_damage(files, open_memory):
    files.database.write_bytes(files.database.read_bytes().replace(b'{"key":"budget"', b'#"key":"budget"'))
    assert open_memory().preferences().budget.max == 300


@pytest.mark.parametrize(
    ("sound", "spoilt"),
    [(b"CREATE TABLE events", b"CREATE \xff\xfeBLE events"), (b"accepted_recommendations\xe8", bytes(25))],
)
def test_a_spoilt_schema_or_row_does_not_spread_to_the_copy(files, open_memory, sound, spoilt):
    files.database.write_bytes(files.database.read_bytes().replace(sound, spoilt))
    memory = open_memory()
    state(memory, notes="seasick")
    assert read_copy(memory)["history"]["accepted_recommendations"] == ["西湖"] and "damaged" in notices(memory)


@posix_only
def test_an_open_window_follows_a_database_that_another_process_replaced(files, open_memory):
    window = open_memory()
    files.database.unlink()
    state(open_memory(), group_size=7)
    assert window.changed_elsewhere() and window.preferences().group_size == 7
    state(window, group_size=8)
    assert open_memory().preferences().group_size == 8


def test_a_locked_database_is_not_a_damaged_one(files, open_memory, monkeypatch):
    monkeypatch.setattr(database_file, "LOCK_WAIT_SECONDS", 0.05)
    with closing(sqlite3.connect(files.database, isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        memory = open_memory()
        with pytest.raises(RefusalError, match="locked by another program"):
            state(memory, group_size=9)
        edited = read_copy(memory)
        edited["preferences"]["notes"] = ["by hand"]
        save_json(files.copy, edited)
        assert memory.preferences().group_size == 2 and "could not be taken in yet" in notices(memory)
    state(memory, group_size=9)
    assert memory.preferences().notes == ("by hand",) and not list(files.copy.parent.glob("*damaged*"))


@pytest.mark.parametrize("newer", ["database", "copy"])
def test_a_newer_release_s_data_is_left_untouched(files, newer):
    if newer == "copy":
        save_json(files.copy, {"format": 2, "tastes": []})
    else:
        with closing(sqlite3.connect(files.database)) as connection:
            connection.execute("PRAGMA user_version = 999")
    before = files.database.read_bytes(), files.copy.read_bytes()
    with pytest.raises(RefusalError, match="newer release"):
        Memory(files.copy)
    assert (files.database.read_bytes(), files.copy.read_bytes()) == before


def run_python(code, *arguments):
    prelude = """
import os, sys
from tests.support.memories import *
from travel_agent.memory.store import Memory
from travel_agent.common.texts import RefusalError
def attempt(act):
    try:
        print(act())
    except RefusalError as refusal:
        print(refusal)
"""
    command = [sys.executable, "-c", prelude + code, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)


@posix_only
def test_a_read_only_folder_can_be_read_and_refuses_writes():
    code = """
memory = Memory(sys.argv[1] + "/warm.json")  # Loads the wording while it is surely within reach.
state(memory, group_size=2), str(RefusalError("files.cut", path="", line=1)), str(RefusalError("memory.erased"))
memory.close(), Memory(sys.argv[1] + "/warm.json").close()
if os.getuid() == 0:  # Modes do not bind root.
    for folder, _, names in os.walk(sys.argv[1]):
        for name in (".", *names):
            os.chown(os.path.join(folder, name), 65534, 65534)
    os.setuid(65534)
os.chmod(sys.argv[1], 0o500)
memory = Memory(sys.argv[1] + "/warm.json")
attempt(lambda: state(memory, group_size=3))
print(memory.preferences().group_size)
attempt(lambda: Memory(sys.argv[1] + "/new.json"))
os.chmod(sys.argv[1], 0o700)
print(state(memory, group_size=3).version)
"""
    with tempfile.TemporaryDirectory() as folder:
        refused, read, not_created, written = run_python(code, folder).communicate()[0].splitlines()
    assert "read-only" in refused and "read-only" in not_created and (read, written) == ("2", "2")


@posix_only
def test_a_full_disk_refuses_and_loses_nothing(files, open_memory):
    code = """
import resource
memory = Memory(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (100, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
attempt(lambda: state(memory, group_size=3))
attempt(lambda: memory.export_file(sys.argv[1] + ".out"))
memory.close()
print(Memory(sys.argv[1]).preferences().group_size)
"""
    commit, export, read = run_python(code, files.copy).communicate()[0].splitlines()
    assert "full" in commit and "disk is full" in export and read == "2"
    assert not [path for path in files.copy.parent.iterdir() if path.suffix in (".out", ".tmp")]
    memory = open_memory()
    assert (memory.preferences().group_size, len(memory.versions()), notices(memory)) == (2, 3, "")


def test_processes_that_start_and_write_together_lose_nothing(data_dir, open_memory):
    code = """
print(flush=True)
while not os.path.exists(sys.argv[3]):
    pass
memory = Memory(sys.argv[1])
for step in range(25):
    state(memory, notes=f"{sys.argv[2]} {step}")
    with memory.documents.transaction():
        memory.documents.put("count", "all", {"n": (memory.documents.get("count", "all") or {"n": 0})["n"] + 1})
print(notices(memory), end="")
"""
    go = data_dir.with_name("go")
    writers = [run_python(code, data_dir / "user_preferences.json", name, go) for name in "ab"]
    for writer in writers:
        writer.stdout.readline()
    go.touch()
    assert [(writer.communicate()[0], writer.returncode) for writer in writers] == [("", 0)] * 2
    assert len(json.loads((data_dir / "user_preferences.json").read_bytes())["preferences"]["notes"]) == 50
    memory = open_memory()
    assert len(memory.versions()) == 50 and memory.documents.get("count", "all") == {"n": 50}


def test_backups_rotate(open_memory):
    for size in range(1, KEPT_BACKUPS + 4):
        memory = open_memory()
        state(memory, group_size=size)
        memory.close()
    assert [int(path.stem) for path in Files(memory.file_path).backups()] == [8, 7, 6, 5, 4]


def test_a_migration_is_backed_up_first_and_is_all_or_nothing(files, open_memory):
    def add_column(connection):
        connection.execute("ALTER TABLE conversations ADD COLUMN pinned INTEGER")

    def fail(connection):
        raise KeyboardInterrupt

    released = len(schema.MIGRATIONS)
    try:
        schema.MIGRATIONS += [add_column, fail]
        with pytest.raises(KeyboardInterrupt):
            open_memory()
        schema.MIGRATIONS.pop()
        assert open_memory().conversations.list()[0].title == "hello"
    finally:
        del schema.MIGRATIONS[released:]
    with closing(sqlite3.connect(files.backups()[0])) as backup:
        assert schema.schema_number(backup) == released


def test_the_first_release_s_folder_opens(data_dir, open_memory):
    shutil.copytree(Path(__file__).with_name("release_0_1"), data_dir)
    memory = open_memory()
    assert memory.preferences().attraction_types == ("museum", "garden", "温泉")
    assert [version.action for version in memory.versions()] == ["stated", "imported"]
    assert [conversation.title for conversation in memory.conversations.list()] == ["明天杭州去哪儿玩？"]
    assert memory.documents.get("flags", "share_learning") == {"on": True} and notices(memory) == ""
    memory.undo(2, at=NOW)
    assert memory.preferences().budget.max == 200


def test_work_and_disk_for_a_change_do_not_grow_with_the_history(memory):
    """Counts SQLite's own steps, which a busy machine does not disturb."""

    def add(count):
        with memory.documents.transaction():
            for step in range(count):
                memory.commit([Edit(key="group_size", value=step % 2 + 1)], origin="edited", at=NOW)
                memory.activity.record_search(f"city {step}", at=NOW)
        memory.close()  # It makes the backup that is due by now.
        state(memory, group_size=8)
        steps = []
        memory._db._connection.set_progress_handler(lambda: steps.append(1), 10)
        state(memory, group_size=9)
        memory.activity.record_feedback(LAKE, "accepted", name="西湖", at=NOW)
        memory.activity.history(), memory.activity.weights(NOW), memory.versions(limit=20)
        count = len(steps)  # Closing makes a backup, which does grow.
        memory.close()
        return count, Files(memory.file_path).database.stat().st_size

    (few_steps, small), (many_steps, large) = add(250), add(2250)
    assert many_steps < 1.1 * few_steps and large < 10 * small


def test_killed_writers_lose_nothing():
    command = [sys.executable, str(ROOT / "benchmarks" / "kill_runs.py"), "--runs", "6"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "6 runs killed" in result.stdout and " 0 faults" in result.stdout, result.stdout + result.stderr
