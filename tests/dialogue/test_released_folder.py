"""`format_1/` was written by the release of format 1, with each conversation left in the middle of something."""

import shutil
from pathlib import Path

import pytest

from tests.support.talk import NOW
from travel_agent.task.state import TaskState


@pytest.fixture
def resume(data_dir, start_talk):
    shutil.copytree(Path(__file__).parent / "format_1", data_dir)
    talk = start_talk()

    def open_named(name):
        talk.new_chat(talk.assistant.open_named_chat(name, at=NOW).conversation_id)
        return talk

    return open_named


def test_a_waiting_offer_is_taken_up_and_the_trip_edited_and_undone(resume):
    talk = resume("rome")
    output = talk("yes")
    assert (output["notices"], output["preferences"]["attraction_types"]) == ([], ["garden"])
    assert [one["text"][:4] for one in output["reminders"]] == ["Book"]
    assert [day["date"] for day in output["plan"]] == ["2026-06-27", "2026-06-28"]
    assert talk("Remove the first stop on day 2")["plan"][1]["stops"] == output["plan"][1]["stops"][1:]
    assert talk("undo")["plan"] == output["plan"]
    assert [event.kind for event in talk.chat.history()][:4] == ["user", "answer"] * 2


def test_cards_wishes_party_and_rejections_carry_on(resume):
    talk = resume("cards")
    second = talk.chat.state.offer.places[1].id
    assert talk("How much is the second one?")["referent"] == second
    talk("I don't like these")
    output = talk("I don't like these")
    assert output["reflection"] and output["effective"]["budget"]["max"] == 0
    assert (output["request"]["city"], output["request"]["date"]) == ("Paris", "2026-06-11")
    assert talk.chat.state.party.members


def test_questions_that_were_open_can_be_answered(resume):
    plan = resume("brief")("Rome")["plan"]
    assert len(plan) == 2 and plan[0]["stops"][0]["start"] >= "15:00"
    assert [one["text"] for one in resume("remind")("tomorrow at 8pm")["reminders"]] == ["pack"]


def test_an_edit_that_was_interrupted_becomes_its_command():
    call = {"tool": "edit_plan", "arguments": {"action": "unlock", "place": "rome.pantheon"}, "thought": "…"}
    state = TaskState.load({"interrupted": {"asked": "unlock it", "calls": [call]}})
    assert [(one.tool, one.arguments) for one in state.interrupted.calls] == [
        ("lock_stop", {"place": "rome.pantheon", "locked": False})
    ]
    assert TaskState.load(state.dump()) == state


@pytest.mark.parametrize("stored", [{"version": 99}, {"itinerary": 3}, {"question": {"call": 1}}, {"count": "x"}])
def test_a_state_that_cannot_be_read_is_refused(stored):
    with pytest.raises(ValueError):
        TaskState.load(stored)
