from datetime import timedelta

import pytest

from tests.support.memories import LAKE, NOW, SILK, read_copy, save_json
from travel_agent.common.texts import RefusalError
from travel_agent.memory.activity import HALF_LIFE_DAYS, RECENT_ITEMS
from travel_agent.memory.conversations import temporary_conversations
from travel_agent.memory.documents import temporary_documents


def test_history_lists_each_thing_once_and_makes_no_version(memory):
    activity = memory.activity
    for city in ("北京", "Paris", "beijing"):
        activity.record_search(city, at=NOW)
    activity.record_feedback(LAKE, "accepted", name="西湖", at=NOW)
    activity.record_feedback(LAKE, "rejected", name="West Lake", at=NOW, reason="visited")
    activity.record_feedback(SILK, "accepted", name="丝绸博物馆", at=NOW)
    assert read_copy(memory)["history"] == {
        "searched_cities": ["Paris", "beijing"],
        "accepted_recommendations": ["丝绸博物馆"],
        "rejected_recommendations": ["West Lake"],
    }
    assert activity.verdicts() == {LAKE.id: "visited", SILK.id: "accepted"} and memory.versions() == []
    activity.forget_item("rejected_recommendations", "West Lake")
    activity.forget_item("searched_cities", "北京")
    assert activity.verdicts() == {SILK.id: "accepted"} and activity.history().searched_cities == ("Paris",)


def test_a_verdict_replaces_an_imported_name_but_not_a_namesake(memory, tmp_path):
    document = {"preferences": {}, "history": {"rejected_recommendations": ["West Lake"]}}
    memory.import_file(save_json(tmp_path / "a.json", document), at=NOW)
    memory.activity.record_feedback(LAKE, "accepted", name="西湖", at=NOW)
    assert memory.activity.history().items() == [("accepted_recommendations", "西湖")]
    memory.activity.record_feedback(LAKE.replace(id="huizhou/lake"), "rejected", name="西湖", at=NOW)
    assert memory.activity.verdicts() == {LAKE.id: "accepted", "huizhou/lake": "rejected"}


@pytest.mark.parametrize(
    ("verdict", "details", "sign"),
    [
        ("accepted", {}, 1),
        ("rejected", {}, -1),
        ("rejected", {"reason": "kind"}, -1),
        *(("rejected", {"reason": reason}, 0) for reason in ("expensive", "far", "tiring", "crowded", "visited")),
        *(("rated", {"rating": stars}, sign) for stars, sign in ((1, -1), (3, 0), (5, 1))),
    ],
)
def test_feedback_moves_weights_only_when_it_is_about_taste(memory, verdict, details, sign):
    memory.activity.record_feedback(SILK, verdict, name="Silk Museum", at=NOW, **details)
    weight = memory.activity.weights(NOW).get("museum", 0)
    assert (weight > 0) - (weight < 0) == sign


def test_weights_are_bounded_fade_and_can_be_forgotten(memory):
    activity = memory.activity
    for _ in range(2):
        activity.record_feedback(LAKE, "accepted", name="西湖", at=NOW)
    assert activity.weights(NOW) == {"nature": 0.3, "park": 0.3}
    assert activity.weights(NOW + timedelta(days=HALF_LIFE_DAYS))["park"] == pytest.approx(0.15)
    assert activity.weights(NOW - timedelta(days=999))["park"] == 0.3
    for number in range(20):
        activity.record_feedback(LAKE.replace(id=str(number)), "accepted", name=str(number), at=NOW)
    activity.forget_weight("nature")
    assert activity.weights(NOW) == {"park": pytest.approx(0.999, abs=0.001)}


def test_the_copy_shows_recent_history_and_an_export_all_of_it(memory, tmp_path):
    cities = [f"town {number}" for number in range(RECENT_ITEMS + 50)]
    memory.import_file(
        save_json(tmp_path / "a.json", {"preferences": {}, "history": {"searched_cities": cities}}), at=NOW
    )
    edited = read_copy(memory)
    assert edited["history"]["searched_cities"] == cities[50:]
    edited["history"]["searched_cities"].pop()
    save_json(memory.file_path, edited)
    assert memory.document()["history"]["searched_cities"] == cities[:-1]


@pytest.fixture(params=["stored", "temporary"])
def conversations(request):
    return request.getfixturevalue("memory").conversations if request.param == "stored" else temporary_conversations()


def test_conversations_are_listed_searched_renamed_and_deleted(conversations):
    first, second, _ = (conversations.create(at=NOW, name=name) for name in ("trip", None, None))
    conversations.append(first, [("user", {"text": "杭州\n去哪儿"}), ("answer", {"reply": "试试博物館 100%"})], at=NOW)
    conversations.append(second, [("user", {"text": "Paris \ud800"})], at=NOW - timedelta(days=1))
    assert [held.title for held in conversations.list()] == ["Paris ?", "杭州 去哪儿"]
    conversations.rename(second, "Café days")
    for search, expected in (("博物馆 杭州", [first]), ("CAFE", [second]), ("%", [first]), ("_", []), ("text", [])):
        assert [held.id for held in conversations.list(search)] == expected
    assert conversations.find("trip") == conversations.create(at=NOW, name="trip") == first
    conversations.delete(first)
    assert conversations.find("trip") is None and conversations.events(first) == []
    with pytest.raises(RefusalError, match="was deleted"):
        conversations.append(first, [("user", {"text": "late"})], at=NOW)


def test_events_page_backwards_and_commit_with_their_state(conversations):
    id = conversations.create(at=NOW)
    assert conversations.load_state(id) is None
    conversations.append(id, [("user" if n % 2 else "answer", {"n": n}) for n in range(6)], at=NOW, state={"turn": 3})
    with pytest.raises(TypeError):
        conversations.append(id, [("user", {"n": 6})], at=NOW, state={"not json": object()})
    page = conversations.events(id, limit=2)
    assert [(event.payload["n"], event.at) for event in page] == [(4, NOW), (5, NOW)]
    assert [event.payload["n"] for event in conversations.events(id, kinds=["user"], before=page[0].id)] == [1, 3]
    assert conversations.load_state(id) == {"turn": 3}


def test_documents_keep_their_order_and_a_failed_transaction_changes_nothing():
    documents = temporary_documents()
    for id, days in (("b", 1), ("a", 2), ("b", 3)):
        documents.put("trips", id, {"days": days})
    with pytest.raises(KeyError), documents.transaction():
        documents.delete("trips", "a")
        raise KeyError
    assert list(documents.all("trips").items()) == [("b", {"days": 3}), ("a", {"days": 2})]
    assert (documents.delete("trips", "a"), documents.delete("trips", "a"), documents.get("flags", "b")) == (
        True,
        False,
        None,
    )
