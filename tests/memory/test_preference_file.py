import json
from pathlib import Path

import pytest

from tests.support.memories import LAKE, NOW, SILK, notices, read_copy, save_json, state
from travel_agent.common.texts import RefusalError
from travel_agent.memory.profile import Edit

EXAMPLE = Path(__file__).parents[2] / "user_data" / "example_preferences.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-be"])
def test_the_example_imports_in_any_encoding(memory, tmp_path, encoding):
    (tmp_path / "a.json").write_bytes(EXAMPLE.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    memory.import_file(tmp_path / "a.json", at=NOW)
    example = json.loads(EXAMPLE.read_bytes())
    example["preferences"].setdefault("home_city", None)  # The file is as the first release wrote it.
    assert {key: memory.document()[key] for key in example} == example and notices(memory) == ""


def test_the_shared_sample_is_adopted(shared, data_dir, open_memory):
    data_dir.mkdir()
    (data_dir / "user_preferences.json").write_bytes((shared / "samples" / "user_preferences.json").read_bytes())
    memory = open_memory()
    assert memory.preferences().attraction_types == ("history", "nature")
    assert memory.activity.history().rejected_recommendations == ("南锣鼓巷",)


def test_an_export_carries_everything_to_another_language(memory, open_memory, tmp_path):
    state(
        memory, attraction_types=["zoo", "温泉 & <b>Spa</b>"], budget={"max": 50.5, "currency": "EUR", "per": "group"}
    )
    state(memory, age=40)
    state(memory, owner="妈妈", person={"role": "mother", "gender": "female"}, age=70, activity_level="easy")
    private = [
        Edit(owner="妈妈", key="special_requirements", value="wheelchair", private=True),
        Edit(owner="Ann", key="relation", value={"b": "妈妈", "label": "sister"}, private=True),
    ]
    memory.commit(private, origin="stated", at=NOW)
    memory.activity.record_feedback(LAKE, "rated", name="西湖", rating=5, at=NOW)
    memory.activity.record_feedback(SILK, "rejected", name="Silk Museum", at=NOW)
    memory.export_file(tmp_path / "out.json")
    other = open_memory("other.json", lang="en", home_currency="USD")
    other.import_file(tmp_path / "out.json", at=NOW)
    facts = [{entry.slot: (entry.value, entry.private) for entry in each.profile().entries} for each in (memory, other)]
    assert facts[0] == facts[1] and len(facts[0]) == 10
    assert other.document()["preferences"]["attraction_types"] == ["Zoos and aquariums", "温泉 & <b>Spa</b>"]
    assert other.activity.verdicts() == {LAKE.id: "visited", SILK.id: "rejected"}
    assert other.activity.weights(NOW) == pytest.approx(memory.activity.weights(NOW))


@pytest.mark.parametrize(
    ("written", "key", "expected"),
    [
        ({" Group Size ": " ３ "}, "group_size", 3),
        ({"出行人数": "4人"}, "group_size", 4),
        ({"group_size": 2.0}, "group_size", 2),
        ({"TransportMode": " PUBLIC TRANSPORT "}, "transport_mode", "public_transport"),
        ({"attraction_types": "博物館、Nature; hot springs,"}, "attraction_types", ("museum", "nature", "hot springs")),
        ({"notes": "no boats, please"}, "notes", ("no boats, please",)),
        ({"budget": {"MIN": "80", "max": "1,200"}}, "budget", (80, 1200, "CNY")),
        ({"budget": {"max": "1.200,50", "currency": "eur"}}, "budget", (0, 1200.5, "EUR")),
        ({"budget": {"max": "¥3000", "currency": "JPY"}}, "budget", (0, 3000, "JPY")),
        ({"budget": "100-300元"}, "budget", (100, 300, "CNY")),
        ({"budget": "$50"}, "budget", (0, 50, "USD")),
        ({"budget": "免费"}, "budget", (0, 0, "CNY")),
        ({"budget": {"min": 0, "max": None}}, "budget", (0, None, "CNY")),
    ],
)
def test_values_are_read_as_people_write_them(memory, tmp_path, written, key, expected):
    memory.import_file(save_json(tmp_path / "a.json", {"preferences": written}), at=NOW)
    value = getattr(memory.preferences(), key)
    assert ((value.min, value.max, value.currency) if key == "budget" else value) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ('{\n"preferences": {\n"notes": ["a', "line 3.*breaks off"),
        ('{"preferences": {\n"group_size": 2,\n}}', "line 2.*remove the comma"),
        ('// mine\n{"preferences": {}}', "line 1.*comment"),
        ('{"preferences"：{}}', "half-width"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("[" + "[]," * 300_000, "too many items", id="wide"),
        pytest.param(" " * 9_000_000, "too large", id="large"),
        ("[1, 2]", "not a preference file"),
        ('{"name": "package"}', "not a preference file"),
        ('{"preferences": []}', "preferences cannot be"),
        ('{"preferences": {"group_size": "many"}}', r"preferences\.group_size .* 1 to 50"),
        pytest.param('{"preferences": {"group_size": ' + "9" * 5000 + "}}", "group_size", id="long number"),
        ('{"preferences": {"group_size": 2, "group_size": 3}}', "group_size appears twice"),
        ('{"preferences": {"budgett": 5}}', "Did you mean budget"),
        ('{"preferences": {"budget": {"max": NaN}}}', r"budget\.max cannot be NaN"),
        ('{"preferences": {"budget": {"max": -5}}}', "negative"),
        ('{"preferences": {"budget": "-5"}}', "negative"),
        ('{"preferences": {"budget": {"max": "1.200"}}}', "thousands or decimals"),
        ('{"preferences": {"budget": {"max": "5k"}}}', "plain number"),
        ('{"preferences": {"budget": {"max": "€5", "currency": "USD"}}}', "more than one currency"),
        ('{"preferences": {"attraction_types": ["art"], "avoided_types": ["艺术"]}}', "in both"),
        ('{"preferences": {}, "history": {"searched_cities": 5}}', r"history\.searched_cities"),
        ('{"preferences": {}, "companions": [{"label": "Mum", "age": "old"}]}', r"companions\[0\]\.age"),
        ('{"preferences": {}, "relations": [{"a": "X", "b": "user", "label": "son"}]}', "names X"),
        ('{"preferences": {}, "format": 2}', "newer release"),
    ],
)
def test_a_wrong_file_names_its_fault_and_changes_nothing(memory, tmp_path, text, cause):
    state(memory, group_size=2)
    before = memory.file_path.read_bytes()
    (tmp_path / "a.json").write_text(text, encoding="utf-8")
    with pytest.raises(RefusalError, match=cause) as refusal:
        memory.import_file(tmp_path / "a.json", at=NOW)
    assert refusal.value.message.render("zh") != str(refusal.value)
    assert len(memory.versions()) == 1 and memory.file_path.read_bytes() == before


def test_an_import_replaces_only_its_own_sections_and_can_be_rolled_back(memory, tmp_path):
    state(memory, owner="Mum", age=70)
    before = memory.commit(
        [Edit(key="notes", value="asthma", private=True), Edit(key="group_size", value=2)], origin="stated", at=NOW
    )
    memory.activity.record_search("北京", at=NOW)
    document = {"preferences": {"notes": ["asthma"], "seat": "window"}, "history": {"searched_cities": ["Rome"]}}
    memory.import_file(save_json(tmp_path / "a.json", document), at=NOW)
    assert memory.preferences().group_size is None and list(memory.profile().people()) == ["Mum"]
    assert [(entry.origin, entry.private) for entry in memory.profile().find("notes")] == [("stated", True)]
    assert memory.activity.history().searched_cities == ("Rome",) and "preferences.seat" in notices(memory)
    memory.rollback(before.version, at=NOW)
    assert (memory.preferences().group_size, memory.activity.history().searched_cities) == (2, ("北京",))


def test_a_stale_copy_is_written_again_and_makes_no_version(memory, open_memory):
    state(memory, group_size=2)
    stale = read_copy(memory)
    state(memory, group_size=3)
    memory.close()
    save_json(memory.file_path, stale)
    later = open_memory()
    assert (read_copy(later)["preferences"]["group_size"], len(later.versions()), notices(later)) == (3, 2, "")


def test_an_edit_by_hand_becomes_a_version_while_the_app_runs(memory):
    state(memory, "two of us", group_size=2, budget=400)
    memory.activity.record_search("北京", at=NOW)
    assert not memory.changed_elsewhere()
    memory.file_path.write_bytes(
        memory.file_path.read_bytes().replace(b": 400", b": 500").replace("北京".encode(), "南京".encode())
    )
    assert memory.changed_elsewhere() and not memory.changed_elsewhere()
    latest = memory.versions()[0]
    assert (latest.action, [change.after.value["max"] for change in latest.changes]) == ("edited", [500])
    assert memory.activity.history().searched_cities == ("南京",) and read_copy(memory)["stamp"]["version"] == 2


def test_an_edit_of_an_older_copy_keeps_what_was_said_meanwhile(memory):
    state(memory, group_size=2, attraction_types="art")
    in_editor = read_copy(memory)
    state(memory, group_size=5, notes="seasick")
    memory.activity.record_search("北京", at=NOW)
    in_editor["preferences"]["attraction_types"] = ["zoo"]
    in_editor["history"]["searched_cities"] = ["Rome"]
    save_json(memory.file_path, in_editor)
    held = memory.preferences()
    assert (held.attraction_types, held.group_size, held.notes) == (("zoo",), 5, ("seasick",))
    assert memory.activity.history().searched_cities == ("北京", "Rome")


def test_an_export_cannot_overwrite_the_database(memory, data_dir):
    with pytest.raises(RefusalError, match="another name"):
        memory.export_file(data_dir / "user_preferences.sqlite3")
