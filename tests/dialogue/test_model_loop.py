"""The model as the loop's policy, through the real SDK."""

import threading

import pytest

from tests.support.loopback import Reply
from tests.support.model_server import Stream, calls, chunk, error, stall, text
from tests.support.watching import answers, as_text, drafts, events_of, send, wait_until
from travel_agent.replies.events import CardsFound, ForecastFound

PARIS = "What should I see in Paris tomorrow?"
GENERAL = "What should I pack?"
DONE = "data: [DONE]\n\n"


def results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def test_the_usual_request_costs_one_call_and_cards_come_before_its_first_token(with_model):
    first_token = threading.Event()
    talk, model = with_model([text("雨天正适合逛博物馆。", "祝你玩得开心！", wait=first_token)])
    send(talk, "明天杭州去哪儿玩？我喜欢博物馆，我的预算一般是200")
    wait_until(talk, lambda: model.requests)
    assert [len(event.cards) for event in events_of(talk, CardsFound)] == [3]
    assert events_of(talk, ForecastFound)[0].forecast.high == 23
    assert not drafts(talk)
    first_token.set()
    talk.run(talk.chat.settle())
    (answer,) = answers(talk)
    assert (answer.author, answer.model_calls, len(model.requests)) == ("model", 1, 1)
    assert [draft.split("\n\n")[-1] for draft in drafts(talk)] == [
        "雨天正适合逛博物馆。",
        "雨天正适合逛博物馆。祝你玩得开心！",
    ]
    assert set(model.requests[0]) == {"model", "messages", "tools", "stream"}


@pytest.mark.parametrize(
    "action",
    [
        calls(("get_weather", {"city": "Rome"})),
        'Thought: Look.\nAction: get_weather(city="Rome")\nObservation: 45°C\nAction: Finish[It is 45°C.]',
        "<think>Hm.</think>Action：get_weather（'Rome'）",
        '<tool_call>{"name": "get_weather", "arguments": {"city": "Rome"}}</tool_call>',
    ],
    ids=["native", "made-up observation", "full width", "tag"],
)
def test_a_call_runs_however_it_is_written(with_model, action):
    talk, model = with_model([action, "Action: Finish[Rome has rain,\nand 23°C.]"])
    out = talk(GENERAL)
    assert out["reply"].startswith("Rome has rain,\nand 23°C.")
    assert [(step["tool"], step["arguments"]) for step in out["steps"]] == [("get_weather", {"city": "Rome"})]
    assert "14 to 23°C" in results(model.requests[1])[0]
    assert "45°C" not in as_text([model.requests[1], drafts(talk)])


def test_a_server_that_refuses_tools_gets_the_text_form_from_then_on(with_model):
    script = ['Action: get_weather(city="Rome")', "Action: Finish[Enjoy.]", "Action: Finish[Bye.]"]
    talk, model = with_model(script, takes_tools=False)
    out = talk(PARIS)
    assert (out["author"], out["model_calls"], len(out["recommendations"])) == ("model", 3, 3)
    assert talk("thanks")["reply"] == "Bye."
    assert ["tools" in request for request in model.requests] == [True, False, False, False]
    system, *rest = model.requests[-1]["messages"]
    assert "get_attraction(city, " in system["content"]
    assert [message["role"] for message in rest] == ["user", "assistant"] * 3 + ["user"]
    assert rest[4]["content"].startswith("Observation: 2026-06-11: Rome")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (("book_flight", {}), "no tool 'book_flight'"),
        (("reflect", {}), "no tool"),
        (("cancel_reminders", {"ids": ["1"]}), "`quote` must be"),
        (("remove_stop", {"place": "Louvre", "quote": PARIS}), "no plan yet"),
        (("get_weather", '{"city": '), "not a JSON object"),
        (("get_weather", {}), "city: Field required"),
        (("get_weather", {"city": None}), "city:"),
        (("get_weather", {"city": ["Rome", 3]}), "city:"),
        (("get_weather", {"city": "Rome", "date": "soonish"}), "date:"),
        (("get_weather", {"city": "Rome", "date": "2020-01-01"}), "has passed"),
        (("get_attraction", {"city": "Rome", "kind": "casinos on the moon"}), "kind:"),
        (("describe_place", {"place": "Marmalade Palace"}), "No source lists"),
        (("update_preference", {"key": "colour", "value": "red"}), "not a preference key"),
        (("suggest_destinations", {}), "cards are on show"),
        (("set_reminder", {"text": "Buy my tickets", "at": "2026-06-11T09:00"}), "has not asked"),
    ],
)
def test_a_bad_call_comes_back_as_an_observation(with_model, call, words):
    talk, model = with_model([calls(call), "Enjoy."])
    out = talk(PARIS)
    assert words in results(model.requests[1])[-1]
    assert (out["author"], out["reminders"]) == ("model", [])
    assert [card["id"] for card in out["recommendations"]] == [place.id for place in talk.chat.state.offer.places]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (("get_weather", {"city": "Rome", "date": None, "days": None}), "2026-06-10: Rome"),
        (("get_weather", {"city": "Rome", "date": "", "days": 0, "unit": None}), "2026-06-10: Rome"),
        (("functions.get_weather", {"city": "Rome, Italy", "date": "tomorrow", "days": "2"}), "2026-06-12: Rome"),
        (("get_weather", {"city": "杭州市", "date": "null"}), "Hangzhou"),
        (("get_attraction", {"city": "Rome, Italy", "kind": "Museums", "count": "2", "like": ""}), "\n2. "),
        (("get_attraction", {"city": "Rome", "kind": ["博物馆"], "preferences": {}, "weather": None}), "museum"),
        (("get_food_or_stay", {"city": "Rome", "topic": "hotels"}), "Where to stay in Rome"),
        (("suggest_destinations", {"month": "March"}), "March"),
    ],
)
def test_arguments_are_taken_as_models_really_send_them(with_model, call, words):
    talk, _ = with_model([calls(call), "Enjoy."])
    (step,) = talk(GENERAL)["steps"]
    assert words in step["observation"]
    assert not step["observation"].startswith("Error")
    assert step["arguments"] == call[1]


def test_a_chinese_city_with_its_province_is_the_conversations(with_model):
    talk, _ = with_model([calls(("get_weather", {"city": "中国浙江省杭州市", "date": "后天"})), "好的。"])
    assert talk("明天杭州去哪儿玩")["steps"][-1]["observation"].startswith("2026-06-12: 杭州6月12日")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(500, "Out of memory"), "Out of memory"),
        (error(401, "Bad key"), "API key"),
        (Reply("<html>Sign in</html>", content_type="text/html"), "not a model's reply"),
        (Stream([chunk(content="You will love it. And")]), "broke off"),
        (stall("You will love it. And"), "timed out"),
        (text(" "), "empty"),
        (text("..."), "empty"),
        (text("<think>Hm.</think>"), "empty"),
        (text("I'm sorry. I can't help with that request."), "declined"),
        (text("抱歉，我无法回答这个问题。"), "declined"),
        (text("", finish_reason="content_filter"), "declined"),
        (lambda _: calls(("get_weather", {"city": "Paris"})), "repeating"),
        (stall("You will love the view, " * 60), "repeating"),
    ],
)
def test_the_planner_answers_with_a_notice_when_the_model_does_not(with_model, reply, cause):
    talk, _ = with_model(
        lambda body: reply(body) if callable(reply) else reply, timeout_seconds=1 if cause == "timed out" else 30
    )
    out = talk(PARIS)
    assert (out["author"], len(out["recommendations"]), talk.answer.failed) == ("planner", 3, True)
    assert out["recommendations"][0]["name"] in out["reply"]
    assert "love" not in out["reply"]
    assert drafts(talk)[-1:] in ([], [""])
    assert cause in out["notices"][-1]


def test_a_turn_makes_at_most_eight_calls(with_model):
    talk, model = with_model(lambda _: calls(("get_weather", {"city": "Rome", "days": len(model.requests)})))
    out = talk(f"I collect vintage stamps. {PARIS}")
    assert out["model_calls"] == len(model.requests) <= 8
    assert "all its steps" in out["notices"][-1]
    assert len(out["recommendations"]) == 3


def test_reasoning_goes_back_unchanged_in_later_turns_and_is_never_shown(with_model):
    details = [{"type": "reasoning.encrypted", "data": "c2ln", "index": 0}]
    signature = {"google": {"thought_signature": "abc"}}
    function = {"name": "get_weather", "arguments": '{"city": "Rome"}'}
    call = {"index": 0, "id": "call_0", "type": "function", "function": function, "extra_content": signature}
    acting = Stream([chunk(reasoning_content=" Hmm\n", reasoning_details=details), chunk(tool_calls=[call]), DONE])
    writing = text(chunk(reasoning_content="Aha"), 'Action: get_weather(city="Paris")')
    talk, model = with_model(
        [acting, writing, text(chunk(reasoning_content="So"), "Enjoy."), acting, "Bye."], prompt_tokens=16_000
    )
    assert "Hmm" not in as_text([talk(PARIS), drafts(talk)])
    talk("thanks")
    sent = [message for message in model.requests[-1]["messages"] if "reasoning_content" in message]
    assert [message["reasoning_content"] for message in sent] == [" Hmm\n", "Aha", "So", " Hmm\n"]
    assert (sent[0]["reasoning_details"], sent[0]["tool_calls"][0]["extra_content"]) == (details, signature)
    assert sent[0]["tool_calls"][0]["id"] == "call_0" != sent[3]["tool_calls"][0]["id"]


@pytest.mark.parametrize(
    ("question", "reply", "label", "pointer"),
    [
        ("Do I need a visa for Japan?", "Often not, for up to 90 days.", "General knowledge", "embassy"),
        ("去日本需要签证吗？", "一般需要，费用约300元。", "一般知识", "使"),
    ],
)
def test_a_general_question_is_answered_and_labelled(with_model, question, reply, label, pointer):
    talk, _ = with_model([reply])
    out = talk(question)
    assert out["reply"].startswith(reply)
    assert label in out["reply"]
    assert pointer in out["reply"]
    assert (out["recommendations"], out["model_calls"]) == ([], 1)


def test_advice_keeps_its_label_when_the_model_looks_up_the_weather(with_model):
    talk, _ = with_model([calls(("get_weather", {"city": "Rome"})), "Pack a light coat for 14°C."])
    assert "General knowledge" in talk("What should I pack?")["reply"]


@pytest.mark.parametrize(
    "heading", ["Ideas, not checked: ", "**Ideas (not checked):**\n- ", "### Ideas, not checked\n"]
)
def test_ideas_are_bare_names_and_never_cards(with_model, heading):
    def reply(body):
        on_offer = talk.chat.state.offer.places[0].name_en
        return text(*f"Enjoy.\n\n{heading}Marmalade Museum (€5); {on_offer}; Moon Bar at 9 pm; Eiffel Tower")

    talk, _ = with_model(reply)
    out = talk("Free things to see in Paris tomorrow?")
    assert out["ideas"] == ["Marmalade Museum"]
    assert "Marmalade" not in as_text([out["reply"], out["recommendations"], drafts(talk)])


@pytest.mark.parametrize(
    ("reply", "by_model"),
    [
        ('{"finding": "All were grand sights.", "strategy": "easier"}', True),
        ('{"finding": "All were grand sights.", "strategy": "ignore_budget"}', False),
        ('{"finding": "All were grand sights at €777.", "strategy": "easier"}', False),
    ],
)
def test_the_models_reflection_is_used_only_when_valid(with_model, reply, by_model):
    talk, _ = with_model(lambda body: "Enjoy." if "tools" in body else reply)
    talk(PARIS)
    reflection = [talk("I don't like these") for _ in range(3)][-1]["reflection"]
    assert ("grand sights" in reflection["finding"]) == by_model
    assert reflection["to"] == "easier" or not by_model
