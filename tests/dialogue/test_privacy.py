"""What must reach no service, no log and no file."""

import logging
import threading

import pytest

from tests.support.model_server import calls, chunk, error, text
from tests.support.services import tavily
from tests.support.watching import as_text, files_in, is_on_disk, send, wait_until
from travel_agent.commands.handlers.memory import as_edit
from travel_agent.memory.profile import Edit
from travel_agent.settings.values import Keys

PARIS = "What should I see in Paris tomorrow?"


@pytest.fixture
def watched(with_model, serve):
    """A talk, its model, and a function that gives all that was sent anywhere since it was last called."""
    search = serve(tavily("Paris has much to see."))
    talk, model = with_model(
        lambda _: "OK", origins={"tavily": search.url}, keys=Keys(tavily="tvly-test"), prompt_tokens=16_000
    )

    def sent():
        bodies = [request.json() for server in (model.server, search) for request in server.requests]
        assert model.server.requests
        model.server.requests.clear()
        search.requests.clear()
        return as_text([{**body, "tools": None} for body in bodies]).lower()

    return talk, model, sent


def edit_all(talk, key, **changes):
    edits = [as_edit(entry).replace(**changes) for entry in talk.memory.profile().entries if entry.key == key]
    assert talk.memory.commit(edits, origin="edited", at=talk.now)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("I use a wheelchair, keep that private", ["wheelchair", "无障碍"]),
        ("我坐轮椅，这个请保密", ["轮椅", "无障碍", "wheelchair"]),
        ("我妈有糖尿病，保密", ["糖尿病"]),
        ("My daughter is 6, keep that private", ["is 6", "age: 6", "6岁"]),
        ("I have a rare blood disorder, keep that private", ["blood"]),
        ("Li is my ex-wife, keep it private", ["wife"]),
    ],
)
def test_a_private_fact_is_never_sent(watched, message, words):
    talk, _, sent = watched
    for one in (
        PARIS,
        message,
        "What do you remember about me?",
        "明天北京去哪儿玩",
        "Plan 2 days in Rome",
        "What should I pack?",
    ):
        talk(one)
    everything = sent()
    assert "pack" in everything
    assert [word for word in words if word in everything] == []


def test_a_private_need_still_filters_and_is_blanked_when_said_again(watched):
    talk, _, sent = watched
    out = talk(f"I use a wheelchair, keep that private. {PARIS}")
    assert [card["wheelchair"] for card in out["recommendations"]] == [True] * 3
    talk("Do airlines charge for wheelchairs?")
    assert "wheelchair" not in sent()


@pytest.mark.parametrize("how", ["in words", "in the panel"])
def test_a_fact_marked_later_leaves_the_history_in_whatever_words_it_stood(watched, how):
    talk, model, sent = watched
    lookup = calls(("get_attraction", {"city": "Paris", "preferences": "cannot walk"}))
    script = [lookup, text(chunk(reasoning_content="They are disabled."), "These suit your limited mobility.")]
    model.script = lambda _: script.pop(0) if script else "OK"
    talk(f"I use a wheelchair. {PARIS}")
    assert "wheelchair" in sent()
    if how == "in words":
        talk("keep that private")
    else:
        edit_all(talk, "special_requirements", private=True)
    talk("What should I see in Rome tomorrow?")
    talk("What should I pack?")
    assert "see in Rome" in as_text(model.requests[-1])
    everything = sent()
    assert [word for word in ("wheelchair", "cannot walk", "disabled", "mobility") if word in everything] == []


def test_a_fact_marked_in_mid_turn_leaves_that_turns_calls(watched):
    talk, model, _ = watched
    release = threading.Event()
    script = [calls(("get_weather", {"city": "Rome"}), content="They use a wheelchair.", wait=release)]
    model.script = lambda _: script.pop() if script else "OK"
    send(talk, f"I use a wheelchair. {PARIS}")
    wait_until(talk, lambda: model.requests)
    edit_all(talk, "special_requirements", private=True)
    release.set()
    talk.run(talk.chat.settle())
    assert "wheelchair" not in as_text(model.requests[1]["messages"]).lower()


def test_deleting_a_private_fact_does_not_bring_its_words_back(watched):
    talk, _, sent = watched
    talk("I'm pregnant, keep that private")
    talk("What do you remember about me?")
    edit_all(talk, "notes", remove=True)
    talk(PARIS)
    assert "pregnant" not in sent()


def test_a_private_taste_is_not_sent_and_does_not_garble_the_places(watched):
    talk, _, sent = watched
    talk.memory.commit([Edit(key="attraction_types", value="museum", private=True)], origin="edited", at=talk.now)
    names = [card["name"].lower() for card in talk("What should I see in London tomorrow?")["recommendations"]]
    everything = sent()
    assert all(name in everything for name in names)
    assert "likes" not in everything


@pytest.mark.parametrize(
    ("message", "secret"),
    [
        (f"My passport number is E12345678. {PARIS}", "E12345678"),
        ("我的身份证号是110101199003074518，明天北京去哪儿玩", "110101199003074518"),
        ("Remind me tomorrow at 9 to pay with card 4111 1111 1111 1111", "4111 1111"),
        ("I collect vintage stamps and my password is hunter2!x", "hunter2"),
    ],
)
def test_a_secret_reaches_no_request_log_or_file(watched, data_dir, caplog, message, secret):
    talk, _, sent = watched
    caplog.set_level(logging.DEBUG)
    out = talk(message)
    talk("What should I pack?")
    assert any("•••" in event.payload.get("text", "") for event in talk.chat.history())
    assert out["notices"]
    assert secret.lower() not in (sent() + as_text(out) + caplog.text + repr(talk.events)).lower()
    assert not is_on_disk(data_dir, secret)


def test_a_secret_in_a_note_edited_by_hand_is_not_sent(watched):
    talk, _, sent = watched
    talk.memory.commit([Edit(key="notes", value="Passport E12345678")], origin="edited", at=talk.now)
    talk(PARIS)
    assert "e12345678" not in sent()


def test_a_key_that_the_server_echoes_is_not_kept(with_model, data_dir):
    key = "sk-test-1234567890"
    talk, _ = with_model([error(500, f"Rejected {key}")], keys=Keys(model=key))
    assert "Rejected ***" in talk(PARIS)["notices"][-1]
    assert not is_on_disk(data_dir, key)


def test_a_temporary_conversation_writes_nothing(watched, data_dir):
    talk, model, _ = watched
    found = as_text({"preferences": [{"key": "notes", "value": "x", "quote": "I collect vintage stamps"}]})
    model.script = lambda body: "OK" if "tools" in body else found
    talk("I like gardens")
    before = files_in(data_dir)
    talk.new_chat(temporary=True)
    out = talk(f"I like museums. {PARIS}")
    assert out["effective"]["attraction_types"] == ["garden", "museum"]
    assert talk("I collect vintage stamps")["effective"]["notes"] == ["I collect vintage stamps"]
    for message in (
        "I'll take the first one",
        "not these",
        "Plan 2 days in Rome",
        "Remind me tomorrow at 9 to pack",
        "undo",
        "undo",
    ):
        talk(message)
    assert files_in(data_dir) == before


def test_profiles_never_cross_even_in_mid_answer(with_model):
    release = threading.Event()
    talk, model = with_model([text("For you.", wait=release), "For Ann."])
    first = talk.chat
    send(talk, f"I like gardens. {PARIS}")
    wait_until(talk, lambda: model.requests)
    talk.assistant = ann = talk.workspace.assistant("Ann")
    talk.new_chat()
    assert talk("I like zoos. What should I see in Rome tomorrow?")["preferences"]["attraction_types"] == ["zoo"]
    release.set()
    talk.run(first.settle())
    assert not any(word in as_text(model.requests[1]["messages"]) for word in ("Gardens", "Paris"))
    assert "For you." in first.history()[-1].payload["reply"]
    assert "For you." not in repr(talk.chat.history())
    assert (talk.memory.preferences().attraction_types, len(ann.memory.conversations.list())) == (("garden",), 1)
