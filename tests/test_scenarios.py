"""Whole conversations: the project's own cases, and the shared scenarios where they are present."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.case_runs import check_pins
from benchmarks.understanding import evaluate, read_cases, total

CASES = sorted((Path(__file__).parents[1] / "benchmarks" / "cases").glob("*.jsonl"))
COMMAND = f'"{Path(sys.executable).with_name("travel-agent")}"'


def test_only_the_pinned_cases_fail_and_wrong_lasting_writes_stay_under_one_in_a_hundred():
    results = evaluate(read_cases(CASES))
    counts = total(results)
    surprises = check_pins(results)
    assert not surprises, "\n".join(surprises)
    assert counts.wrong_writes / counts.labelled_turns < 0.01


@pytest.mark.parametrize(
    ("pattern", "least"), [("core.jsonl", 1.0), ("memory.jsonl", 1.0), ("trips.jsonl", 1.0), ("public/*.jsonl", 0.99)]
)
def test_the_shared_scenarios_hold(shared, pattern, least):
    files = sorted((shared / "scenarios").glob(pattern))
    run = subprocess.run(
        [sys.executable, shared / "tools" / "score.py", "--command", COMMAND, *files],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    scores = [line.split()[1].split("/") for line in run.stdout.splitlines() if not line.startswith(" ")]
    assert len(scores) == len(files) > 0
    assert min(int(held) / int(of) for held, of in scores) >= least, run.stdout


def test_the_shared_messages_about_plans_are_done_or_asked_about(shared):
    counts = talk_counts(shared, "talk_plans.jsonl")
    assert counts["right"] + counts["confirmed"] >= 0.8 * counts["of"]
    assert counts["right"] >= 0.55 * counts["of"] and counts["harmful"] <= 0.01 * counts["of"]


def talk_counts(shared, name):
    command = [sys.executable, shared / "tools" / "talk.py", "--command", COMMAND, shared / "scenarios" / name]
    first = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.splitlines()[0]
    counts = {ending: int(count) for count, ending in re.findall(r"(\d+) (\w+)", first.rpartition(": ")[2])}
    return counts | {"of": int(first.split()[-1])}
