"""Prints each figure beside its target, as a Markdown table. Exits with 1 when any misses."""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.figures import FULL, QUICK, Effort, Figure
from benchmarks.speed.growth import measure_growth, measure_saved_places
from benchmarks.speed.history import History
from benchmarks.speed.race import measure_race
from benchmarks.speed.turns import measure_planner
from benchmarks.speed.windows import measure_long_chat, measure_sessions, measure_start

PARTS = ("start", "planner", "react", "window", "chat", "growth", "places")


def measure(parts: list[str], scratch: Path, effort: Effort) -> Iterator[Figure]:
    if "start" in parts:
        yield from measure_start(scratch / "start", effort)
    if "planner" in parts:
        yield from measure_planner(scratch / "planner", effort)
    if "react" in parts:
        yield from measure_race(scratch / "react", effort)
    small = History(scratch / "small")
    if "window" in parts or "growth" in parts:
        small.grow(effort.history_turns // 10)
    if "window" in parts:
        yield from measure_sessions(small, scratch / "sessions", effort)
    if "chat" in parts:
        yield from measure_long_chat(scratch / "chat", effort)
    if "places" in parts:
        yield from measure_saved_places(scratch / "places", effort)
    if "growth" in parts:
        large = small.copy(scratch / "large")
        large.grow(effort.history_turns)
        yield from measure_growth(large, small, effort)


def isolate(scratch: Path) -> None:
    """From the user's keys, services and keyring. Started processes get cached bytecode, as an installed app has."""
    for name in list(os.environ):
        if name.startswith(("TRAVEL_AGENT_", "OPENAI_", "TAVILY_", "AMAP_")):
            del os.environ[name]
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(scratch / "bytecode"))
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="measure just these parts")
    parser.add_argument("--quick", action="store_true", help="only show that it runs; the figures mean nothing")
    options = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    missed = False
    with tempfile.TemporaryDirectory(prefix="travel-agent-speed-") as scratch:
        isolate(Path(scratch))
        print(
            f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()},",
            f"Qt {version('pyside6-essentials')} ({os.environ.get('QT_QPA_PLATFORM', 'on the display')})\n",
        )
        print("| What | Measured | Target, at most | | Detail |\n|---|---|---|---|---|")
        for figure in measure(options.only, Path(scratch), QUICK if options.quick else FULL):
            print(figure.as_row())
            missed |= figure.misses
    return int(missed and not options.quick)


if __name__ == "__main__":
    sys.exit(main())
