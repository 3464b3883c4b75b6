import subprocess
import sys
from pathlib import Path

from benchmarks.speed.figures import Figure, compare


def test_a_figure_is_judged_by_its_target():
    assert compare("Start", 300, 100, "ms", 2.5).as_row() == "| Start | 3.00× | 2.5× | misses | 300 against 100 ms |"
    assert Figure("Turn", 30, "ms", 30).as_row() == "| Turn | 30.0 ms | 30 ms | holds |  |"
    assert Figure("Memory", float("nan"), "MiB", 150).misses


def test_the_benchmark_prints_every_target():
    command = [sys.executable, "-m", "benchmarks.speed", "--quick"]
    printed = subprocess.run(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, check=True).stdout
    rows = [line.split(" | ") for line in printed.decode().splitlines() if " | " in line][1:]
    assert {row[2] for row in rows} == {
        "2.5×",
        "300 MiB",
        "30 ms",
        "0.15×",
        "0.45×",
        "1.2×",
        "1.3×",
        "3×",
        "1×",
        "50 ms",
        "",
    }
