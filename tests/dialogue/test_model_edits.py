"""A model reads what the rules are not sure of, before anything is changed."""

import json

import pytest

from tests.support.model_server import calls, error
from tests.support.watching import as_text
from travel_agent.advisor.tools import tool_schemas

ROME = "Plan 4 days in Rome from 16 June"
LOOSE = "I think we can happily live without the Pantheon this time round"


@pytest.fixture
def planned(with_model):
    def start(script, *, is_local=False, **settings):
        talk, model = with_model(script, **{"prompt_tokens": 16_000, **settings})
        client = talk.workspace.services.model
        budget, client.prompt_tokens = client.prompt_tokens, 4096  # So that it is not asked for tips on the plan.
        talk.before = talk(ROME)["plan"]
        client.is_local, client.prompt_tokens = is_local, budget
        return talk, model

    return start


def removing(place, quote=LOOSE):
    return calls(("remove_stop", {"place": place, "quote": quote}))


def has(output, place_id):
    return f"'rome.{place_id}'" in str(output["plan"])


def test_every_parameter_of_every_tool_is_described():
    functions = [schema["function"] for schema in tool_schemas()]
    assert {"get_weather", "get_attraction", "update_preference", "move_stop", "set_cities", "undo"} < {
        function["name"] for function in functions
    }
    assert all(one["description"] for one in functions)
    assert all(field["description"] for one in functions for field in one["parameters"]["properties"].values())


def test_what_the_rules_are_sure_of_costs_no_call(planned):
    talk, model = planned([])
    assert not has(talk("Remove the Pantheon"), "pantheon") and model.requests == []


def test_an_edit_costs_one_call_which_sees_the_plan_unchanged(planned):
    talk, model = planned([removing("Pantheon")])
    output = talk(LOOSE)
    assert (has(output, "pantheon"), output["model_calls"], output["proposal"]) == (False, 1, None)
    last = model.requests[0]["messages"][-1]["content"]
    assert "day 2, Wed 2026-06-17, Rome: " in last and " Pantheon, " in last.partition("plan:")[2]
    assert talk("undo")["plan"] == talk.before


def test_a_model_that_only_answers_overrules_the_guess(planned):
    talk, _ = planned(["It is a fine building."])
    output = talk(LOOSE)
    assert (output["plan"], output["proposal"], output["author"]) == (talk.before, None, "model")


def test_the_learned_reader_stands_in_when_the_model_fails(planned):
    talk, _ = planned([error(500)])
    output = talk(LOOSE)
    assert output["notices"] and not has(talk.confirm() if output["proposal"] else output, "pantheon")


@pytest.mark.parametrize("quote", ["", "remove the Pantheon", ROME, "What should I pack?"])
def test_a_question_cannot_remove_a_stop_whatever_is_quoted(planned, quote):
    talk, _ = planned([removing("Pantheon", quote), "Pack light."])
    output = talk("What should I pack?")
    assert (output["plan"], output["proposal"]) == (talk.before, None)
    assert output["steps"][0]["observation"].startswith("Error")


def test_a_large_change_is_confirmed(planned):
    text = "turns out we can only get away a week later than that"
    talk, _ = planned([calls(("set_dates", {"start": "2026-06-23", "quote": text}))])
    assert talk(text)["plan"] == talk.before
    assert talk.confirm()["plan"][0]["date"] == "2026-06-23"


@pytest.mark.parametrize(("place", "is_done"), [("the Pantheon", True), ("Colosseum", False)])
def test_a_local_models_change_is_a_guess_unless_the_learned_reader_agrees(planned, place, is_done):
    talk, _ = planned([removing(place)], is_local=True)
    output = talk(LOOSE)
    assert (output["plan"] != talk.before, output["proposal"] is None) == (is_done, is_done)


def test_days_and_times_are_taken_as_models_write_them_and_in_text_form(planned):
    text = "the Pantheon would suit us better on Friday, around four"
    action = f'Action: move_stop(place="Pantheon", date="day 4", time="4pm", quote="{text}")'
    talk, model = planned([action], prompt_tokens=2800)
    stops = talk(text)["plan"][3]["stops"]
    assert ("rome.pantheon", "16:00") in [(stop["id"], stop["start"]) for stop in stops]
    assert "tools" not in model.requests[0]


@pytest.mark.parametrize("as_written", [dict, json.dumps])
def test_a_small_context_gets_the_edits_inside_one_tool(planned, as_written):
    call = ("do", {"action": "remove_stop", "arguments": as_written({"place": "Pantheon", "quote": LOOSE})})
    talk, model = planned([calls(call)], prompt_tokens=4096)
    assert not has(talk(LOOSE), "pantheon")
    names = [tool["function"]["name"] for tool in model.requests[0]["tools"]]
    assert names == ["get_weather", "get_attraction", "update_preference", "do"]


def test_advice_beside_an_edit_follows_what_changed_at_no_further_call(planned):
    advice = "That leaves time for a gelato at Giolitti."
    talk, _ = planned([calls(("remove_stop", {"place": "Pantheon", "quote": LOOSE}), content=advice)])
    output = talk(LOOSE)
    assert (output["model_calls"], output["unchecked"]) == (1, [advice])
    assert output["reply"].index("− Pantheon") < output["reply"].index(advice)


def test_no_write_of_a_step_runs_beside_a_faulty_one(planned):
    both = calls(("remove_stop", {"place": "Pantheon", "quote": LOOSE}), ("move_stop", {"quote": LOOSE}))
    talk, _ = planned([both, "Sorry."])
    assert talk(LOOSE)["plan"] == talk.before


def test_a_model_cannot_add_a_place_of_its_own_making(planned):
    text = "could you slip something unusual into Friday for us"
    talk, _ = planned([calls(("add_stop", {"place": "Marmalade Palace", "quote": text})), "I know of none."])
    output = talk(text)
    assert output["plan"] == talk.before and "No source lists" in output["steps"][0]["observation"]


def test_a_name_that_fits_two_stops_gets_a_question(planned):
    text = "we could do without the Borghese, I suppose"
    talk, _ = planned([removing("Borghese", text)])
    output = talk(text)
    assert output["plan"] == talk.before and len(output["proposal"]["others"]) == 1


def test_a_taste_that_the_rules_only_guess_is_stored_after_the_model_has_read_it(with_model):
    text, seen = "I simply adore pottering round gardens", []

    def answer(_):
        seen.append(talk.memory.preferences().attraction_types)
        return "Lovely."

    talk, _ = with_model([answer, calls(("leave_alone", {})), "As you wish."])
    assert (talk(text)["preferences"]["attraction_types"], seen) == (["garden"], [()])
    assert talk("I simply adore pottering round zoos")["preferences"]["attraction_types"] == ["garden"]


def test_a_message_that_asks_for_privacy_is_not_sent(planned):
    talk, model = planned(lambda _: "Fine.")
    talk("Keep this private: my zygomatic surgery means we should skip the Pantheon")
    talk("What should I pack?")
    assert model.requests and "zygomatic" not in as_text(model.requests)


def test_a_small_model_that_only_talks_of_a_change_leaves_a_proposal_and_no_false_words(with_model):
    talk, _ = with_model(lambda _: "Done, it is gone.")
    before = talk("Plan 4 days in Rome from 16 June")
    output = talk("Please get rid of the Pantheon, we really can't be bothered")
    assert output["plan"] == before["plan"] and "gone" not in output["reply"]
    assert not has(talk.confirm(), "pantheon")


def test_a_model_with_room_adds_its_tips_to_a_new_plan(with_model):
    talk, _ = with_model(lambda _: "Start early and carry water.", prompt_tokens=16_000)
    output = talk("Plan 2 days in Rome from 16 June")
    assert output["model_calls"] == 1 and "carry water" in output["reply"] and "Colosseum" in output["reply"]
