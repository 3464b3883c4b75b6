"""Typing while it works: each route at each point of a turn. The model's server is strict about every trajectory."""

import threading
import time
from itertools import pairwise

import pytest

from tests.support.model_server import calls, stall, text
from tests.support.watching import answers, as_text, drafts, events_of, is_on_disk, send, wait_until
from travel_agent.advisor.trajectory import INTERRUPTED
from travel_agent.replies.events import Received, StepTaken, UserMessage
from travel_agent.settings.values import Keys, Origins

PARIS = "What should I see in Paris tomorrow?"
HALF = "Half-made thought."
POINTS = ["at once", "during a tool", "before the first token", "mid-stream", "between steps"]


class Paused:
    """A turn held at one point until `go_on`."""

    def __init__(self, with_model, point, request=PARIS):
        self._release = threading.Event()
        self.route = "queue"
        self._first = {
            "before the first token": [text(HALF, wait=self._release)],
            "mid-stream": [text(f"{HALF} And", self._release, " more.")],
            "between steps": [calls(("describe_place", {"place": "Louvre"})), text(HALF, wait=self._release)],
        }.get(point, [])
        waited_for = len(self._first)
        self.talk, self.model = talk, model = with_model(self._reply, prompt_tokens=16_000)
        if not waited_for:
            talk.weather_may_answer.clear()
        self._early = request if point == "at once" else None
        if not self._early:
            send(talk, request)
            wait_until(talk, lambda: drafts(talk) if point == "mid-stream" else len(model.requests) == waited_for)
            wait_until(talk, lambda: talk.weather.requests or request != PARIS)

    def _reply(self, body):
        if "tools" not in body:
            return as_text({"route": self.route}) if isinstance(self.route, str) else self.route
        return self._first.pop(0) if self._first else "Done."

    def type(self, *messages):
        """All in one go, so that nothing runs in between."""
        send(self.talk, *filter(None, [self._early]), *messages)
        self._early = None

    def go_on(self):
        self._release.set()
        self.talk.weather_may_answer.set()
        self.talk.run(self.talk.chat.settle())
        return answers(self.talk)

    @property
    def routes(self):
        return [event.route for event in events_of(self.talk, Received)][1:]

    def next_prompt(self):
        assert self.talk("thanks")["author"] == "model"
        messages = self.model.requests[-1]["messages"]
        assert not {("user", "user"), ("tool", "user")} & set(pairwise(message["role"] for message in messages))
        return as_text(messages)


async def close(chat):
    chat.close()


def cities(answer):
    return [card.id.split(".")[0] for card in answer.cards]


@pytest.mark.parametrize("point", POINTS)
def test_stop_ends_the_turn_at_once_and_continue_resumes_it(with_model, data_dir, point):
    turn = Paused(with_model, point)
    began = time.monotonic()
    turn.type("停")
    assert point == "at once" or time.monotonic() - began < 0.2
    assert [answer.stopped for answer in answers(turn.talk)] == [True]
    assert (turn.routes, turn.talk.chat.busy, len(turn.go_on())) == (["cancel"], False, 1)
    out = turn.talk("继续")
    assert (out["request"]["city"], out["request"]["date"], out["author"]) == ("Paris", "2026-06-11", "model")
    assert len(out["recommendations"]) == 3
    assert (INTERRUPTED in turn.next_prompt()) == (point == "during a tool")
    assert not is_on_disk(data_dir, HALF)


@pytest.mark.parametrize("point", POINTS)
def test_a_correction_cancels_and_is_answered(with_model, point):
    turn = Paused(with_model, point)
    turn.type("no, Shanghai instead")
    stopped, corrected = turn.go_on()
    assert (turn.routes, stopped.stopped, cities(corrected)) == (["cancel"], True, ["shanghai"] * 3)
    assert str(corrected.request.day) == "2026-06-11"
    assert HALF not in turn.next_prompt()


@pytest.mark.parametrize("point", POINTS)
def test_additions_are_queued_and_handled_together(with_model, point):
    turn = Paused(with_model, point)
    turn.type("and we have a child with us", "free ones only")
    (answer,) = turn.go_on()
    assert (turn.routes, [card.price for card in answer.cards]) == (["queue", "queue"], [0, 0, 0])
    assert "Done." in answer.reply
    assert HALF not in answer.reply
    prompt = turn.next_prompt()
    assert all(words in prompt for words in (PARIS, "a child with us", "free ones only", "Child"))


@pytest.mark.parametrize("point", POINTS)
def test_a_side_question_is_answered_while_the_task_goes_on(with_model, point):
    turn = Paused(with_model, point)
    turn.type("Do I need a visa for Japan?")
    wait_until(turn.talk, lambda: answers(turn.talk))
    assert (turn.routes, turn.talk.chat.busy) == (["parallel"], True)
    aside, main = turn.go_on()
    assert (aside.general_knowledge, aside.cards, cities(main)) == (True, (), ["paris"] * 3)
    assert all(words in turn.next_prompt() for words in (PARIS, "visa for Japan"))


def test_the_weather_elsewhere_leaves_the_task_alone(with_model):
    turn = Paused(with_model, "mid-stream")
    turn.type("what's the weather in Rome today?")
    wait_until(turn.talk, lambda: answers(turn.talk))
    aside, main = turn.go_on()
    assert (aside.forecast.city.name_en, main.forecast.city.name_en) == ("Rome", "Paris")
    assert (turn.talk.chat.state.search.city.name_en, str(turn.talk.chat.state.search.day)) == ("Paris", "2026-06-11")


def test_a_message_sent_as_a_step_ends_is_taken_in(with_model):
    talk, _ = with_model(lambda _: "Done.")
    waiting = [UserMessage(text="free ones only", now=talk.now)]
    talk.chat.listen(lambda event: isinstance(event, StepTaken) and waiting and talk.chat.submit(waiting.pop()))
    assert [card["price"] for card in talk(PARIS)["recommendations"]] == [0, 0, 0]


@pytest.mark.parametrize("point", POINTS)
def test_what_waited_at_a_stop_is_remembered_and_done_on_continue(with_model, point):
    turn = Paused(with_model, point)
    turn.type("I like gardens", "remind me tomorrow at 9 to book", "stop")
    turn.go_on()
    assert turn.talk.memory.preferences().attraction_types == ("garden",)
    out = turn.talk("continue")
    assert (len(out["recommendations"]), [one["at"] for one in out["reminders"]]) == (3, ["2026-06-11T09:00:00+08:00"])
    assert "I like gardens" in turn.next_prompt()


@pytest.mark.parametrize(("now", "fetches"), [("2026-06-10T10:05:00+08:00", 1), ("2026-06-10T15:00:00+08:00", 2)])
def test_continue_uses_what_was_fetched_while_it_is_fresh(with_model, now, fetches):
    release = threading.Event()
    talk, model = with_model([text(HALF, wait=release), "Welcome.", "Done."])
    talk.new_chat(temporary=True)
    send(talk, PARIS)
    wait_until(talk, lambda: model.requests)
    send(talk, "stop")
    talk("thanks")
    talk.workspace.configure(model.settings(origins=Origins(weather=talk.weather.url)), Keys())  # Empties the caches.
    assert len(talk("继续", now=now)["recommendations"]) == 3
    assert (talk.answer.forecast.high, len(talk.weather.requests)) == (23, fetches)


def test_continue_works_after_a_restart(with_model, start_talk):
    turn = Paused(with_model, "mid-stream")
    conversation = turn.talk.chat.conversation_id
    turn.talk.close()
    again = start_talk(turn.model.settings())
    again.new_chat(conversation)
    assert [card["id"].split(".")[0] for card in again("继续")["recommendations"]] == ["paris"] * 3


def test_resumed_advice_is_still_labelled(with_model):
    turn = Paused(with_model, "mid-stream", "What should I pack?")
    turn.type("stop")
    assert "General knowledge" in turn.talk("continue")["reply"]
    assert "What should I pack?" in turn.model.requests[-1]["messages"][-1]["content"]


def test_a_placeholder_is_never_a_fact(with_model):
    turn = Paused(with_model, "during a tool")
    turn.type("stop")
    (stopped,) = turn.go_on()
    assert {step.observation for step in stopped.steps} == {INTERRUPTED}
    assert (stopped.forecast, stopped.cards, turn.talk.chat.state.offer.places) == (None, (), [])


@pytest.mark.parametrize("route", ["cancel", "parallel", "queue", "nonsense"])
def test_the_model_routes_what_the_rules_are_unsure_of(with_model, route):
    turn = Paused(with_model, "mid-stream")
    turn.route = route
    turn.type("zzz qqq")
    wait_until(turn.talk, lambda: turn.routes)
    turn.go_on()
    assert turn.routes == [route.replace("nonsense", "queue")]
    assert "zzz qqq" in turn.next_prompt()


def test_a_request_about_another_city_gets_an_answer_of_its_own(with_model):
    turn = Paused(with_model, "mid-stream")
    turn.type("What should I see in Rome?", "free ones only")
    first, second = turn.go_on()
    assert (cities(first), cities(second)) == (["paris"] * 3, ["rome"] * 3)
    assert {card.price for card in second.cards} == {0}


@pytest.mark.parametrize("then", ["another message", "the turn ends", "the app closes"])
def test_a_message_waiting_to_be_routed_keeps_its_place(with_model, then):
    turn = Paused(with_model, "mid-stream")
    turn.route = stall()
    turn.type("zzz qqq", *["free ones only"] * (then == "another message"))
    if then == "the app closes":
        turn.talk.run(close(turn.talk.chat))
    turn.go_on()
    said = [event.payload["text"] for event in turn.talk.chat.history() if event.kind == "user"]
    assert said[:2] == [PARIS, "zzz qqq"]
    assert "zzz qqq" in turn.next_prompt()


def test_naming_the_city_in_mid_turn_withdraws_the_question(with_model):
    turn = Paused(with_model, "mid-stream", "What should I see tomorrow?")
    turn.type("Paris")
    (answer,) = turn.go_on()
    assert (cities(answer), answer.stage) == (["paris"] * 3, "awaiting_feedback")
    assert "Which city" not in answer.reply


def test_stop_reaches_a_side_branch_that_outlives_the_task(with_model):
    release = threading.Event()
    talk, model = with_model([text("Done.", wait=release), stall()])
    send(talk, PARIS)
    wait_until(talk, lambda: model.requests)
    send(talk, "What should I pack?")
    wait_until(talk, lambda: len(model.requests) == 2)
    release.set()
    wait_until(talk, lambda: answers(talk))
    send(talk, "stop")
    assert ([answer.stopped for answer in answers(talk)], talk.chat.busy) == ([False, True], False)
