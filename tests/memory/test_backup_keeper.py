from tests.support.memories import notices, state
from travel_agent.memory.backups import Files


def kept(memory):
    return sorted(path.name for path in Files(memory.file_path).backup_folder.glob("*"))


def test_backups_are_made_at_the_first_write_and_at_closing_and_a_killed_draft_is_cleared(memory):
    folder = Files(memory.file_path).backup_folder
    folder.mkdir()
    (folder / "draft-0000.tmp").write_bytes(b"half")
    for size in range(1, 9):
        state(memory, group_size=size)
    memory.close()
    assert kept(memory) == ["000001.sqlite3", "000002.sqlite3"]


def test_a_failed_backup_is_told_and_the_write_is_kept(memory):
    Files(memory.file_path).backup_folder.write_text("a file in the folder's place")
    state(memory, group_size=2)
    memory.close()
    assert "backup" in notices(memory) and memory.preferences().group_size == 2
