"""A guess is shown with its real effect, and waits."""

import pytest

from tests.support.talk import NOW
from travel_agent.commands.executor import execute
from travel_agent.commands.vocabulary.plan_edits import RemoveStop

JAPAN = "Plan 3 days in Tokyo and 2 days in Kyoto from 16 June"
GUESS = "you know what, I'd love to have one more day in Kyoto"


def cities(output):
    return "".join(day["city"][0] for day in output["plan"])


@pytest.fixture
def proposed(talk):
    before, output = talk(JAPAN), talk(GUESS)
    assert (output["plan"], output["changes"], output["stage"]) == (before["plan"], [], "clarifying")
    return output


@pytest.mark.parametrize("answer", [lambda talk: talk.confirm(), lambda talk: talk("yes please")])
def test_a_yes_does_just_what_was_shown(talk, proposed, answer):
    output = answer(talk)
    assert cities(output) == "TTTKKK"
    assert "; ".join(change["summary"] for change in output["changes"]) == proposed["proposal"]["summary"]


@pytest.mark.parametrize("answer", [lambda talk: talk.confirm(1), lambda talk: talk("1")])
def test_another_reading_is_one_click_away(talk, proposed, answer):
    output = answer(talk)
    assert cities(output) == "TTKKK"
    assert "; ".join(change["summary"] for change in output["changes"]) == proposed["proposal"]["others"][0]


@pytest.mark.parametrize("text", ["no", "不用了", "undo", "What's on day 2?"])
def test_it_lapses_with_a_no_or_when_the_talk_moves_on(talk, proposed, text):
    assert talk(text)["plan"] == proposed["plan"]
    late = talk.confirm()
    assert late["plan"] == proposed["plan"] and late["changes"] == []


def test_it_lapses_when_the_trip_changes(talk, proposed):
    stop = proposed["plan"][0]["stops"][0]["id"]
    execute(talk.chat.traveller, [RemoveStop(place=stop)], now=NOW, lang="en", trip_id=proposed["trip_id"])
    output = talk.confirm()
    assert cities(output) == "TTTKK" and "has changed since" in output["reply"]


def test_it_outlasts_a_restart_and_a_wrong_number(start_talk, talk, proposed):
    assert "no choice 7" in talk.confirm(7)["reply"]
    talk.close()
    again = start_talk()
    again.new_chat(talk.chat.conversation_id)
    assert cities(again.confirm()) == "TTTKKK"


def test_words_that_nothing_used_are_shown(talk):
    talk(JAPAN)
    output = talk("My cousin has just adopted a greyhound, please take Senso-ji out")
    assert output["unread"] == ["My cousin has just adopted a greyhound"]
    assert talk("Remove Meiji Jingu")["unread"] == []


@pytest.mark.parametrize("text", ["My cousin got engaged at Senso-ji last spring", "我表姐去年是在浅草寺求的婚"])
def test_with_no_guess_the_likely_actions_are_offered_and_each_is_understood(talk, text):
    before, output = talk(JAPAN), talk(text)
    assert (output["plan"], output["proposal"], output["recommendations"]) == (before["plan"], None, [])
    assert "model" in output["reply"] or "模型" in output["reply"]
    about, remove, swap, show = talk.answer.suggestions
    assert talk(about)["referent"] == "tokyo.sensoji"
    for action in (remove, swap):
        assert "tokyo.sensoji" not in str(talk(action)["plan"])
        talk("undo")
    assert talk(show)["steps"][0]["tool"] == "show_plan"


def test_a_stop_that_cannot_be_told_is_asked_for(talk):
    talk(JAPAN)
    assert talk("Remove it")["stage"] == "clarifying"
    assert "tokyo.akihabara" not in str(talk("Akihabara")["plan"])
