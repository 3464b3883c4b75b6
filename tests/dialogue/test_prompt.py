"""What a model is sent, and what goes first when there is no room."""

from itertools import pairwise

import pytest

from tests.support.model_server import calls, chunk, text
from tests.support.watching import as_text
from travel_agent.llm.tokens import estimate_schema_tokens, estimate_tokens
from travel_agent.memory.profile import Edit
from travel_agent.settings.values import Keys

PARIS = "What should I see in Paris tomorrow?"


def size(request):
    words = "".join(message["content"] + as_text(message.get("tool_calls", "")) for message in request["messages"])
    return estimate_tokens(words) + estimate_schema_tokens(request.get("tools", ""))


def system(request):
    assert request["messages"][0]["role"] == "system"
    return request["messages"][0]["content"]


def test_the_summary_is_in_every_call(with_model):
    talk, model = with_model(lambda _: "It is €777." if len(model.requests) == 1 else "Enjoy.")
    talk("I like gardens and my budget is 35 euros")
    for message in (PARIS, "I collect vintage stamps", *["I don't like these"] * 3):
        talk(message)
    prompts = [system(request) for request in model.requests]
    assert all(any(words in prompt for prompt in prompts) for words in ("Find lasting", "turned down the places"))
    assert all("Gardens" in prompt and "€35" in prompt for prompt in prompts)


def test_the_task_holds_resolved_dates_and_this_trips_wishes(with_model):
    talk, model = with_model(lambda _: "Enjoy.")
    talk("Free things to see in Paris the day after tomorrow?")
    talk("What should I pack?", now="2026-06-11T09:00:00+08:00")
    last = model.requests[-1]["messages"][-1]["content"]
    assert all(words in last for words in ("now: Thu 2026-06-11 09:00", "date: Fri 2026-06-12", "budget = free"))


@pytest.mark.parametrize("budget", [4096, 16_000])
def test_the_system_message_and_tools_change_only_with_the_preferences(with_model, budget):
    talk, model = with_model(lambda _: "OK.", prompt_tokens=budget)
    for hour, message in enumerate((PARIS, "去巴黎要带什么衣服？", "Plan 2 days in Rome", "Is a rail pass worth it?")):
        talk(message, now=f"2026-06-10T1{hour}:00:00+08:00")
    assert len(model.requests) == 3 + (budget == 16_000)  # With room, it also advises on the plan.
    assert len({as_text([request["tools"], system(request)]) for request in model.requests}) == 1
    talk("I love gardens")
    talk("What should I pack?")
    assert system(model.requests[-1]) != system(model.requests[0])


def test_a_request_begins_as_the_last_one_did_except_when_the_history_is_cut(with_model):
    talk, model = with_model(lambda _: "Enjoy the day.")
    for number, city in enumerate(("Rome", "London", "Paris", "Tokyo") * 5):
        talk(f"What should I see in {city} tomorrow?", now=f"2026-06-10T10:{number:02}:00+08:00")
    sent = [request["messages"] for request in model.requests]
    kept = [later[: len(earlier)] == earlier for earlier, later in pairwise(sent)]
    assert 0 < kept.count(False) < len(kept) / 2


def test_the_plan_is_sent_once_and_as_it_stands(with_model):
    talk, model = with_model(lambda _: "OK.", prompt_tokens=16_000)
    for message in ("Plan 4 days in Rome from 16 June", "Show me the plan", "Replan", "Remove the Pantheon"):
        talk(message)
    talk("Is a rail pass worth it?")
    assert as_text(model.requests[-1]).count("Vatican Museums") == 1
    assert "Pantheon" not in model.requests[-1]["messages"][-1]["content"].partition("plan:")[2]


def test_old_results_go_first_then_old_turns_then_notes_and_never_a_limit(with_model):
    talk, model = with_model(lambda _: "Enjoy the walk. " * 40)  # Longer than one step of the budget below.
    notes = [*(f"I once kept a diary, volume {number}" for number in range(20)), "I pack snacks", "I get seasick"]
    talk.memory.commit(
        [Edit(key="notes", value=notes), Edit(key="budget", value="35 EUR")], origin="edited", at=talk.now
    )
    for city in ("Rome", "London", "Paris"):
        talk(f"What should I see in {city} tomorrow?")
    stages = []
    for budget in range(4000, 1800, -100):
        model.takes_tools = False
        talk.workspace.configure(model.settings(prompt_tokens=budget), Keys())
        talk("What should I pack?")
        request = model.requests[-1]
        assert size(request) <= budget
        assert all(words in as_text(request) for words in ("€35", "seasick", "city: Paris"))
        assert "I pack snacks" in system(request) or "diary" not in system(request)
        stages.append(
            ("Observation: 2026" in as_text(request), len(request["messages"]) > 2, "volume 0" in system(request))
        )
    assert list(dict.fromkeys(stages)) == [
        (True, True, True),
        (False, True, True),
        (False, False, True),
        (False, False, False),
    ]


def test_a_long_conversation_keeps_to_the_default_budget(with_model):
    talk, model = with_model(lambda _: "好的。")
    for city in ("杭州", "北京", "上海", "西安") * 5:
        assert talk(f"明天{city}去哪儿玩？")["author"] == "model"
    assert max(map(size, model.requests)) <= 4096
    assert "上海去哪儿玩" in as_text(model.requests[-1])


@pytest.mark.parametrize("budget", [2500, 4096])
def test_the_longest_message_is_cut_to_fit(with_model, budget):
    talk, model = with_model(lambda _: "好的。", prompt_tokens=budget)
    assert talk("去日本需要签证吗？" + "啊" * 7900 + "结尾")["author"] == "model"
    assert size(model.requests[0]) <= budget
    assert model.requests[0]["messages"][-1]["content"].partition("\n[App]")[0].endswith("结尾")


def test_reasoning_too_long_for_the_budget_does_not_end_the_turn(with_model):
    thinking = text(chunk(reasoning_content="Let me think. " * 1500), 'Action: get_weather(city="Rome")')
    talk, model = with_model([thinking, "Enjoy."])
    assert talk(PARIS)["author"] == "model"
    assert "characters left out" not in as_text(model.requests[1])


def test_a_budget_too_small_for_the_limits_is_reported(with_model):
    talk, _ = with_model([], prompt_tokens=512)
    out = talk(PARIS)
    assert len(out["recommendations"]) == 3
    assert "prompt budget" in out["notices"][-1]


def test_a_long_result_is_sent_as_head_and_tail_and_kept_whole(with_model):
    talk, model = with_model([calls(("list_reminders", {})), "Enjoy."], prompt_tokens=16_000)
    for hour in range(1, 9):
        talk(f"Remind me tomorrow at {hour}pm to {'pack the blue bag and ' * 20}rest")
    whole = talk("What should I pack?")["steps"][0]["observation"]
    sent = model.requests[1]["messages"][-1]["content"].partition("\n[App]")[0]
    assert len(sent) < 2500 < len(whole)
    assert (sent[:500], sent[-500:]) == (whole[:500], whole[-500:])
    assert talk.chat.history()[-1].payload["steps"][0]["observation"] == whole
