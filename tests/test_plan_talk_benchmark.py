"""The plan cases against their pins, and the runner's own arithmetic, where wrong labels stand in for wrong edits."""

import json

import pytest

from benchmarks import case_runs, understanding
from benchmarks.case_runs import check_pins, read_pins
from benchmarks.plan_checks import WANTS, Edit, plan_harms
from benchmarks.plan_talk import CASES, SETUPS, Place, evaluate, fill_names, main, read_cases

FILES = sorted(CASES.glob("*.jsonl"))
REMOVE = "Remove {2.4}"
GONE = {"gone": ["2.4"]}
REMIND = "Remind me tomorrow at 9am to pack"


def case(say, **fields):
    return {"id": "one", "kind": "edits", "setup": "rome", "say": say, **fields}


def day(date, city, *stops):
    return {"date": date, "city": city, "stops": [{"id": name, "start": at, "end": end} for name, at, end in stops]}


def test_only_the_pinned_plan_cases_fail():
    assert FILES
    surprises = check_pins(evaluate(read_cases(FILES)))
    assert not surprises, "\n".join(surprises)


def test_each_pin_names_exactly_one_case():
    others = understanding.read_cases(understanding.CASES.glob("*.jsonl"))
    plan_ids, other_ids = ({one["id"] for one in cases} for cases in (read_cases(FILES), others))
    assert not plan_ids & other_ids
    assert not read_pins().keys() - plan_ids - other_ids


def test_each_outcome_can_occur_and_cases_do_not_affect_each_other():
    shorter = {"dates": ["2026-06-16", 3]}
    labelled = [
        (case(REMOVE, want=GONE, touch=[2], stay=["2.1"]), "right", []),
        (case(REMOVE, want=GONE), "harmful", ["changed day 2"]),
        (case(REMOVE, touch="all", stay=["2.4"]), "harmful", ["lost 2.4"]),
        (case("hello", want=GONE), "missed", ["wanted gone ['2.4']"]),
        (case("hello", before=[REMOVE, None], want=GONE), "right", []),
        (case("hello", expect={"plan": "@0.plan"}), "right", []),
        (case("hello", expect={"request.days": 9}), "missed", ["request.days is 4, expected 9"]),
        (case("hello", write="must"), "missed", ["remembered nothing"]),
        (case("Remove {9.9}"), "missed", ["there is no place 9.9"]),
        (case("Tell me about {card1}", before=["Museums in Rome"], expect={"referent": {"not": None}}), "right", []),
        (case("I like zoos"), "harmful", ["changed lasting memory"]),
        (case("I like zoos", write="must"), "right", []),
        (case(REMIND), "harmful", ["changed the reminders"]),
        (case(REMIND, expect={"reminders": {"length": 1}}), "right", []),
        (case("drop day 2", want=shorter, touch="all"), "confirmed", []),
        (case("drop day 2", want=shorter, touch="all", stay=["2.1"]), "missed", ["after a yes, lost 2.1"]),
        (case("drop day 2"), "right", []),
    ]
    results = evaluate([one for one, _, _ in labelled])
    assert [(one.outcome, one.causes) for one in results] == [(outcome, causes) for _, outcome, causes in labelled]
    assert [one for one in results if one.needless_question] == results[-1:]


def test_the_new_place_of_each_set_up_is_unplanned_and_known_by_both_names():
    cases = [case("hello", setup=key, want={"gone": ["new"]}) for key in SETUPS]
    for say in ("Add {new} to day 1", "把{new}加到第一天"):
        cases += [case(say, setup=key, want={"on": {"new": 0}}, touch="all") for key in SETUPS]
    assert [result for result in evaluate(cases) if result.fault] == []


def test_names_follow_the_language_of_the_message():
    places = {"1.1": Place("rome.pantheon", "Pantheon", "万神殿")}
    assert [fill_names(text, places) for text in ("Skip {1.1}", "不去{1.1}")] == ["Skip Pantheon", "不去万神殿"]


A, B, C = ("a", "09:00", "10:00"), ("b", "22:00", "01:00"), ("c", "09:00", "12:00")
OLD = [day("2026-06-16", "Rome", A, B), day("2026-06-17", "Rome", C)]
SWAP = Edit(OLD, [day("2026-06-16", "Rome", C), day("2026-06-17", "Rome", A, B)], {name: name for name in "abcd"})


@pytest.mark.parametrize(
    ("name", "holds", "fails"),
    [
        ("gone", ["d"], ["d", "a"]),
        ("on", {"a": 2, "c": 0}, {"a": 1}),
        ("on", {"c": 1}, {"d": 0}),
        ("at", {"b": "22:00"}, {"b": "09:00"}),
        ("together", ["a", "b"], ["a", "c"]),
        ("order", ["c", "a"], ["b", "a"]),
        ("swapped", [1, 2], [1, 3]),
        ("free", [[0, "12:00", "22:00"]], [[0, "11:00", "13:00"]]),
        ("free", [[1, "23:00", "24:00"]], [[2, "23:00", "24:00"]]),
        ("dates", ["2026-06-16", 2], ["2026-06-16", 3]),
        ("cities", ["Rome", "Rome"], ["Rome"]),
        ("fewer", 1, 2),
        ("more", 2, 1),
    ],
)
def test_each_want_can_hold_and_fail(name, holds, fails):
    assert WANTS[name](SWAP, holds)
    assert not WANTS[name](SWAP, fails)


@pytest.mark.parametrize(
    ("new", "want", "harm"),
    [
        ([day("2026-06-17", "Rome", A, B), day("2026-06-18", "Rome", C)], "dates", "changed the dates"),
        (OLD[:1], "dates", "changed the dates"),
        (OLD[:1], "cities", "changed the dates"),
        ([OLD[0], day("2026-06-17", "Paris", C)], "cities", "changed the cities"),
    ],
)
def test_dates_and_cities_may_change_only_if_wanted(new, want, harm):
    assert list(plan_harms({"touch": "all"}, Edit(OLD, new, {}))) == [harm]
    assert list(plan_harms({"want": {want: []}}, Edit(OLD, new, {}))) == []


def test_the_command_prints_shares_and_failures_pins_them_and_names_a_bad_line(tmp_path, monkeypatch, capsys):
    pins, file = tmp_path / "pins.txt", tmp_path / "cases.jsonl"
    monkeypatch.setattr(case_runs, "PINS", pins)
    pins.touch()
    file.write_text(f"{json.dumps(case(REMOVE))}\n{json.dumps(case('hello', id='two'))}\n", encoding="utf-8")
    main([str(file), "--show", "1", "--pin"])
    printed = capsys.readouterr().out
    assert "all 1/2 (50.0%) 0/2 (0.0%) 0/2 (0.0%) 1/2 (50.0%)" in " ".join(printed.split())
    assert "one [harmful] 'Remove " in printed and "changed day 2" in printed
    assert pins.read_text(encoding="utf-8").startswith("one harmful: changed day ")
    file.write_text(json.dumps(case("hello", want={"soon": 1})), encoding="utf-8")
    with pytest.raises(SystemExit):
        main([str(file)])
    assert "line 1: unknown want: ['soon']" in capsys.readouterr().err
