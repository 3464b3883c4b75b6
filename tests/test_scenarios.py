"""Whole conversations: the project's own cases, and the shared scenarios where they are present."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.case_runs import check_pins
from benchmarks.understanding import evaluate, read_cases, total

CASES = sorted((Path(__file__).parents[1] / "benchmarks" / "cases").glob("*.jsonl"))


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
    command = f'"{Path(sys.executable).with_name("travel-agent")}"'
    run = subprocess.run(
        [sys.executable, shared / "tools" / "score.py", "--command", command, *files],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    scores = [line.split()[1].split("/") for line in run.stdout.splitlines() if not line.startswith(" ")]
    assert len(scores) == len(files) > 0
    assert min(int(held) / int(of) for held, of in scores) >= least, run.stdout
