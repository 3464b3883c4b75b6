import os
import tempfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.memories import LAKE, NOW, SILK, notices, read_copy, state
from travel_agent.common.texts import RefusalError
from travel_agent.memory.changes import describe_action, describe_change
from travel_agent.memory.folders import default_data_dir, profile_file, profile_names
from travel_agent.memory.ledger import people_in
from travel_agent.memory.profile import Edit
from travel_agent.memory.store import Memory


def test_a_change_is_a_version_with_its_words_and_survives_a_restart(memory, open_memory):
    version = state(memory, "我喜欢博物馆，预算200", attraction_types="博物馆", budget=200)
    assert state(memory, "again", attraction_types="Museums") is None
    memory.close()
    later = open_memory()
    assert later.versions() == [version]
    assert [(entry.origin, entry.at, entry.quote) for entry in later.profile().find("budget")] == [
        ("stated", NOW, "我喜欢博物馆，预算200")
    ]
    assert (later.preferences().attraction_types, later.preferences().budget.max) == (("museum",), 200)
    assert read_copy(later)["preferences"]["attraction_types"] == ["博物馆"]


@pytest.mark.parametrize(
    "edit",
    [
        Edit(key="colour", value="red"),
        Edit(key="group_size", value=51),
        Edit(key="group_size", value=True),
        Edit(key="transport_mode", value="rocket"),
        Edit(key="budget", value={"min": 5, "max": 1}),
        Edit(key="budget", value=float("nan")),
        Edit(key="notes", value="x" * 2001),
        Edit(key="notes", value={"a": 1}),
        Edit(owner="Mum", key="age", value=-1),
        Edit(owner="Mum", key="relation", value={"b": "Mum", "label": "sister"}),
        Edit(owner="user", key="person", remove=True),
    ],
)
def test_one_bad_edit_refuses_the_whole_commit(memory, edit):
    with pytest.raises(RefusalError):
        memory.commit([Edit(key="activity_level", value="easy"), edit], origin="model", at=NOW)
    assert memory.profile().entries == () and memory.versions() == []


def test_undo_reverses_its_own_changes_and_leaves_later_ones(memory):
    state(memory, group_size=2, attraction_types="art")
    chip = state(memory, group_size=3, budget=100, avoided_types="art")
    state(memory, budget=300, notes="seasick")
    undone = memory.undo(chip.version, at=NOW)
    held = memory.preferences()
    assert (held.group_size, held.budget.max, held.notes) == (2, 300, ("seasick",))
    assert (held.attraction_types, held.avoided_types) == (("art",), ())
    assert memory.undo(chip.version, at=NOW) is None
    memory.undo(undone.version, at=NOW)
    assert memory.preferences().group_size == 3


def test_undo_keeps_a_companion_of_whom_more_is_known(memory):
    first = state(memory, owner="Mum", activity_level="easy")
    state(memory, owner="Mum", age=70)
    memory.undo(first.version, at=NOW)
    assert {entry.key for entry in memory.profile().entries} == {"person", "age"}


@pytest.mark.parametrize("action", ["undo", "rollback", "reset", "erase"])
def test_a_late_write_is_dropped(memory, open_memory, action):
    state(memory, group_size=2)
    epoch = memory.epoch()
    assert memory.commit([Edit(key="group_size", value=3)], origin="model", at=NOW, epoch=epoch)
    arguments = {"undo": (2,), "rollback": (1,)}.get(action, ())
    getattr(open_memory(), action)(*arguments, **({} if action == "erase" else {"at": NOW}))
    assert memory.commit([Edit(key="notes", value="late")], origin="model", at=NOW, epoch=epoch) is None
    assert memory.preferences().notes == ()


def test_history_comes_back_after_a_reset_and_later_searches_stay(memory):
    memory.activity.record_search("北京", at=NOW)
    memory.activity.record_feedback(LAKE, "accepted", name="西湖", at=NOW)
    reset = memory.reset(at=NOW)
    assert (memory.activity.history().items(), memory.activity.weights(NOW)) == ([], {})
    memory.activity.record_search("Paris", at=NOW)
    memory.rollback(reset.version - 1, at=NOW)
    assert memory.activity.history().searched_cities == ("北京", "Paris")
    assert memory.activity.verdicts() == {LAKE.id: "accepted"} and memory.activity.weights(NOW)["nature"] > 0
    memory.rollback(reset.version, at=NOW)
    assert memory.activity.history().items() == [("searched_cities", "Paris")]


def test_undo_reverses_a_reset_but_never_a_search(memory):
    chip = state(memory, group_size=2)
    memory.activity.record_search("北京", at=NOW)
    memory.undo(memory.reset(at=NOW).version, at=NOW)
    assert memory.preferences().group_size == 2
    memory.undo(chip.version, at=NOW)
    assert (memory.preferences().group_size, memory.activity.history().searched_cities) == (None, ("北京",))


@pytest.mark.parametrize("version", [0, -1, 2, 10**30])
def test_an_unknown_version_is_refused(memory, version):
    state(memory, group_size=2)
    with pytest.raises(RefusalError, match=f"no version {version}"):
        memory.rollback(version, at=NOW)


def test_erase_leaves_no_trace_and_spares_a_neighbour(memory, open_memory, data_dir):
    neighbour = open_memory("other.json")
    state(neighbour, notes="neighbour")
    state(memory, "SECRET words", notes="SECRET note")
    memory.activity.record_feedback(SILK, "rated", name="SECRET place", rating=5, comment="SECRET", at=NOW)
    conversation = memory.conversations.create(at=NOW)
    memory.conversations.append(conversation, [("user", {"text": "SECRET chat"})], at=NOW)
    memory.documents.put("trips", "a", {"name": "SECRET"})
    memory.file_path.write_text('{"SECRET')
    (data_dir / ".user_preferences.json.k1lled.tmp").write_text("SECRET")
    memory.profile()
    memory.erase()
    assert [path for path in data_dir.rglob("*") if path.is_file() and b"secret" in path.read_bytes().lower()] == []
    assert (memory.versions(), memory.conversations.list(), memory.documents.all("trips")) == ([], [], {})
    assert read_copy(memory)["preferences"]["notes"] == [] and state(memory, group_size=2).version > 1
    assert neighbour.preferences().notes == ("neighbour",) and (data_dir / "other.backups").is_dir()


def test_a_clock_set_back_is_reported_and_keeps_the_order(memory):
    state(memory, group_size=2)
    memory.commit([Edit(key="group_size", value=3)], origin="edited", at=NOW - timedelta(days=400))
    assert [version.version for version in memory.versions()] == [2, 1] and read_copy(memory)["preferences"][
        "group_size"
    ] == 3
    assert "clock is earlier" in notices(memory)


def test_versions_read_as_diffs(memory):
    state(memory, budget=200, attraction_types="museum")
    version = state(memory, budget=300, avoided_types="museum")
    assert describe_action("zh", version) == "你说的"
    lines = [describe_change("zh", change) for change in version.changes]
    assert lines == ["预算：每人200元以内 → 每人300元以内", "已删除 喜欢的类型：博物馆", "不喜欢的类型：博物馆"]
    version = state(memory, owner="Ann", relation={"b": "Bea", "label": "godchild"})
    lines = [describe_change("en", change) for change in version.changes]
    assert lines == ["Ann is Bea's godchild", "Companion: Ann", "Companion: Bea"]
    assert [held.version for held in memory.versions(limit=1, before=3)] == [2]


def test_any_profile_name_gets_a_folder_of_its_own(data_dir):
    names = ["Ann", "ann", "ANN ", "../x", "CON", "妈妈", "Default", "a/b", "\ud800", "长" * 300, "", "."]
    paths = [profile_file(data_dir, name) for name in names]
    assert len({str(path).casefold() for path in paths}) == len(names)
    assert {path.resolve().parent.parent for path in paths} == {data_dir.resolve() / "profiles"}
    for name, path in zip(names, paths, strict=True):
        Memory(path, name=name).close()
    assert sorted(profile_names(data_dir)) == sorted(["default", *names])
    assert profile_file(default_data_dir(), "default") == data_dir / "user_preferences.json"


@pytest.mark.skipif(os.name == "nt", reason="POSIX modes")
def test_every_file_is_private(memory, data_dir):
    state(memory, group_size=2)
    assert {path.stat().st_mode & 0o077 for path in (data_dir, *data_dir.rglob("*"))} == {0}


OWNERS = st.sampled_from(["user", "user", "Mum", "小明"])
FACTS = st.one_of(
    st.tuples(st.sampled_from(["attraction_types", "avoided_types"]), st.sampled_from(["art", "zoo", "温泉"])),
    st.tuples(st.just("notes"), st.text(min_size=1, max_size=5).filter(str.strip)),
    st.tuples(st.sampled_from(["group_size", "budget", "age"]), st.integers(1, 3)),
    st.tuples(st.just("relation"), st.just({"b": "Dad", "label": "friend"})),
)
EDITS = st.one_of(
    st.builds(
        lambda owner, fact, remove, private: Edit(
            owner=owner, key=fact[0], value=fact[1], remove=remove, private=private
        ),
        *(OWNERS, FACTS, st.sampled_from([False, False, True]), st.booleans()),
    ),
    st.builds(lambda owner: Edit(owner=owner, key="person", remove=True), st.sampled_from(["Mum", "Dad"])),
    st.builds(lambda owner: Edit(owner=owner, key="attraction_types", remove=True), OWNERS),
)
ACTIONS = st.one_of(
    st.lists(EDITS, min_size=1, max_size=4),
    st.tuples(st.sampled_from(["rollback", "undo", "undo", "reset", "import"]), st.integers(0, 100)),
)


@settings(max_examples=40, deadline=None)
@given(st.lists(ACTIONS, min_size=3, max_size=16))
def test_every_version_can_be_restored_after_any_sequence(actions):
    with tempfile.TemporaryDirectory() as folder, closing(Memory(Path(folder, "a.json"))) as memory:
        profiles, exports = {}, {}
        for action in actions:
            if isinstance(action, list):
                version = memory.commit(action, origin="edited", at=NOW)
            elif action[0] == "reset" or not profiles:
                version = memory.reset(at=NOW)
            else:
                target = list(profiles)[action[1] % len(profiles)]
                if action[0] == "import":
                    version = memory.import_file(exports[target], at=NOW)
                    facts = [
                        {(entry.slot, repr(entry.value), entry.private) for entry in profile.entries}
                        for profile in (memory.profile(), profiles[target])
                    ]
                    assert facts[0] == facts[1]
                else:
                    version = getattr(memory, action[0])(target, at=NOW)
            profile = memory.profile()
            assert all(people_in(entry) <= profile.people().keys() for entry in profile.entries)
            assert not set(profile.preferences().attraction_types) & set(profile.preferences().avoided_types)
            if version:
                profiles[version.version], exports[version.version] = profile, Path(folder, f"{version.version}.txt")
                memory.export_file(exports[version.version])
        with closing(Memory(memory.file_path)) as later:
            for number, profile in profiles.items():
                later.rollback(number, at=NOW)
                assert memory.profile() == profile
