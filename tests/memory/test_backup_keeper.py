"""Backups of a large database, which run beside the writes."""

import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest

from tests.support.memories import notices, state
from travel_agent.memory import backup_keeper
from travel_agent.memory.backups import Files


@pytest.fixture(autouse=True)
def every_database_is_large(monkeypatch):
    monkeypatch.setattr(backup_keeper, "QUICK_BYTES", 0)
    monkeypatch.setattr(backup_keeper, "_ON_QUITTING_BYTES", 0)


@pytest.fixture
def held_draft(monkeypatch):
    """The first backup stops once it is copied, and sets `copied`. It goes on when `released` is set."""
    copied, released, draft_backup = threading.Event(), threading.Event(), Files.draft_backup

    @contextmanager
    def held(files):
        with draft_backup(files) as draft:
            if not copied.is_set():
                copied.set()
                assert released.wait(10)
            yield draft

    monkeypatch.setattr(Files, "draft_backup", held)
    yield copied, released
    released.set()


def kept(memory):
    return sorted(path.name for path in Files(memory.file_path).backup_folder.glob("*"))


def test_writes_go_on_beside_a_backup_and_closing_finishes_it(memory, open_memory, held_draft):
    copied, released = held_draft
    state(memory, group_size=2)
    assert copied.wait(10)
    state(memory, group_size=3)
    state(open_memory(), budget=300)  # It finds a backup due too.
    released.set()
    memory.close()
    with closing(sqlite3.connect(Files(memory.file_path).backups()[0])) as backup:
        assert backup.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert (memory.preferences().group_size, memory.preferences().budget.max) == (3, 300)


def test_one_backup_is_made_and_a_killed_draft_is_cleared(memory):
    folder = Files(memory.file_path).backup_folder
    folder.mkdir()
    (folder / "draft-0000.tmp").write_bytes(b"half")
    for size in range(1, 9):
        state(memory, group_size=size)
    memory.close()
    assert kept(memory) == ["000001.sqlite3"]


def test_what_another_process_erases_meanwhile_does_not_come_back(memory, open_memory, held_draft):
    copied, released = held_draft
    state(memory, notes="my secret")
    assert copied.wait(10)
    open_memory().erase()
    released.set()
    memory.close()
    assert kept(memory) == []


def test_a_failed_backup_is_told_and_the_write_is_kept(memory):
    Files(memory.file_path).backup_folder.write_text("a file in the folder's place")
    state(memory, group_size=2)
    memory.close()
    assert "backup" in notices(memory) and memory.preferences().group_size == 2
