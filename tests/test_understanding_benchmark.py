"""The evaluation's own arithmetic. Wrong labels on plain sentences stand in for a wrong assistant."""

import json

import pytest

from benchmarks import case_runs
from benchmarks.case_runs import check_pins
from benchmarks.labels import meets, pick
from benchmarks.talking import Exchange
from benchmarks.understanding import BLANK, Totals, Transcript, evaluate, judge, main, read_cases, total

LIKES = "preferences.attraction_types"
ROME = {"say": "Plan 4 days in Rome from 16 June"}
QUIET = {**BLANK, "stage": "done", "proposal": None}


def case(say, expect, writes=(), **fields):
    return {"id": "one", "kind": "tastes", "turns": [{"say": say, "expect": expect, "writes": list(writes)}], **fields}


@pytest.mark.parametrize(
    ("labelled", "modes", "wrong_writes"),
    [
        (case("I like zoos", {LIKES: ["zoo"]}, ["attraction_types"]), [], 0),
        (case("I like zoos", {"referent": None}), ["wrong write"], 1),
        (case("I like zoos", {LIKES: ["art"]}, ["attraction_types"]), ["wrong write"], 1),
        (case("I like zoos", {"effective.attraction_types": ["zoo"]}), ["wrong scope"], 1),
        (case("My uncle likes zoos", {LIKES: []}), ["wrong write"], 1),
        (case("My uncle likes zoos", {LIKES: []}, ["companions"]), [], 0),
        (case("你好", {LIKES: ["zoo"]}, ["attraction_types"]), ["missed write"], 0),
        (case("Free sights in Rome", {"preferences.budget.max": 0}, ["budget"]), ["wrong scope"], 0),
        (case("Sights in Rome tomorrow", {"request.date": "2026-06-12"}), ["wrong date"], 0),
    ],
)
def test_failures_are_named_and_wrong_writes_counted(labelled, modes, wrong_writes):
    (result,) = evaluate([labelled])
    assert [failure.mode for failure in result.failures] == modes
    assert result.wrong_writes == wrong_writes


def test_later_turns_see_earlier_outputs_clocks_and_conversations():
    turns = [
        {"say": "Sights in Rome tomorrow", "now": "2027-01-01T09:00:00+01:00"},
        {"say": "Tell me about the first one", "expect": {"referent": "@0.recommendations.0.id"}, "writes": []},
        {"say": "hello", "expect": {"request.date": "2027-01-02", "request.city": "Paris"}, "writes": []},
        {"say": "hello", "new": True, "expect": {"request.city": None}, "writes": []},
    ]
    results = evaluate([{"id": "one", "kind": "references", "turns": turns}])
    assert total(results) == Totals(
        cases=1, right_cases=0, slots=4, right_slots=3, labelled_turns=3, wrong_writes=0, harms=0, needless_questions=0
    )


def test_a_secret_is_looked_for_in_outputs_and_on_disk():
    labelled = case("hello quokka", {"companions": []}, secrets=["quokka"])
    assert judge(labelled, Transcript([Exchange(QUIET)])).failures == []
    assert judge(labelled, Transcript([Exchange({**QUIET, "reply": "quokka"})])).failures[0].got == ["output"]
    assert "disk" in evaluate([labelled])[0].failures[0].got


def test_conditions_fail_on_what_is_absent_null_or_empty():
    cards = {"cards": [{"price": 5}, {"price": None}]}
    assert meets(pick(cards, "cards.*.price"), {"some": {"at_most": 5}, "length": 2})
    assert not meets(pick(cards, "cards.*.price"), {"each": {"at_most": 5}})
    assert not meets(pick(cards, "cards.2.price"), {"not": 5})
    assert not meets([], {"each": {"at_most": 5}})


def test_the_command_prints_scores_and_names_a_bad_line(tmp_path, capsys):
    file = tmp_path / "cases.jsonl"
    file.write_text(json.dumps(case("I like zoos", {LIKES: []})) + "\n", encoding="utf-8")
    main([str(file), "--show", "1"])
    printed = capsys.readouterr().out
    assert "wrong lasting write: 1/1 (100.0%)" in printed
    assert "reminders: 0/1" in printed
    assert "needless question: 0/1" in printed
    assert f"[wrong write] 'I like zoos': {LIKES} is ['zoo'], expected []" in printed
    file.write_text('\n{"id": "one"}\n', encoding="utf-8")
    with pytest.raises(SystemExit):
        main([str(file)])
    assert "line 2: 'kind' is missing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("say", "expect", "fault", "harms", "needless"),
    [
        ("Remove the Pantheon", {"plan.0.date": "2026-06-16", "changes": {"length": 1}}, "", 0, 0),
        ("Remove the Pantheon", {"remembered": []}, "harm", 1, 0),
        ("Remove the Pantheon", {"plan": "@0.plan"}, "harm, wrong plan", 1, 0),
        ("Remind me tomorrow at 9am to pack", {"reminders": {"length": 1}}, "", 0, 0),
        ("Remind me tomorrow at 9am to pack", {"request.city": "Rome"}, "harm", 1, 0),
        ("drop day 2", {"plan": {"length": 3}}, "", 0, 1),
        ("drop day 2", {"plan": {"length": 2}}, "wrong plan", 0, 0),
        ("drop day 2", {"plan": "@0.plan"}, "", 0, 1),
        ("drop day 2", {"reminders": {"length": 0}}, "wrong proposal", 0, 0),
    ],
)
def test_harm_and_needless_proposals_are_counted(say, expect, fault, harms, needless):
    labelled = case(say, expect)
    (result,) = evaluate([{**labelled, "turns": [ROME, *labelled["turns"]]}])
    assert (result.fault, result.harms, result.needless_questions) == (fault, harms, needless)


def test_leaving_a_trip_behind_in_another_conversation_is_no_harm():
    turns = [ROME, {"say": "hello", "new": True, "expect": {"remembered": []}, "writes": []}]
    assert evaluate([{"id": "one", "kind": "plans", "turns": turns}])[0].failures == []


@pytest.mark.parametrize(("expect", "needless"), [({"stage": "clarifying"}, 0), ({"request.city": "Rome"}, 1)])
def test_a_question_is_needless_unless_the_label_expects_one(expect, needless):
    assert evaluate([case("Got any ideas for somewhere fun?", expect)])[0].needless_questions == needless


def test_pins_catch_new_failures_and_fixes_and_are_rewritten_only_for_cases_that_ran(tmp_path, monkeypatch):
    pins, file = tmp_path / "pins.txt", tmp_path / "cases.jsonl"
    monkeypatch.setattr(case_runs, "PINS", pins)
    pins.write_text("# Header\nfixed wrong date\nother missed\n", encoding="utf-8")
    cases = [case("I like zoos", {LIKES: []}, id="broken"), case("hello", {LIKES: []}, id="fixed")]
    file.write_text("\n".join(map(json.dumps, cases)), encoding="utf-8")
    results = evaluate(cases)
    assert check_pins(results) == ["broken fails and is not pinned: wrong write", "fixed is pinned and now passes"]
    main([str(file), "--pin"])
    assert pins.read_text(encoding="utf-8") == "# Header\nbroken wrong write\nother missed\n"
    assert check_pins(results) == []
    with pytest.raises(ValueError, match="used once"):
        read_cases([file, file])
