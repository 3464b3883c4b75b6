"""The window as a real process: how soon it is usable, what it holds, and how long it ever stalls."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from statistics import median

from benchmarks.speed.figures import Effort, Figure, compare
from benchmarks.speed.history import LONG_CHAT, History
from benchmarks.speed.servers import ASK_ADVICE, KEYS, Servers
from travel_agent.common.texts import Lang
from travel_agent.memory.folders import DEFAULT_PROFILE, profile_file
from travel_agent.memory.store import Memory
from travel_agent.settings.store import SettingsStore
from travel_agent.settings.values import Settings

_REQUESTS = {"en": "What should I see in London tomorrow?", "zh": "明天去北京玩，有什么推荐？"}
_PLANS = {"en": "Plan 3 days in Tokyo", "zh": "帮我规划杭州三天的行程"}
_WAYS = ("planner", "model", "tavily")
_STALL_MS, _MEMORY_MIB = 50, 300


def time_start(folder: Path | None) -> list[float]:
    """Milliseconds to a usable window, then to an open profile. With no folder, to an empty window."""
    arguments = ["--offline", "--data-dir", folder] if folder else []
    started = time.perf_counter()
    with subprocess.Popen(_command("first_frame", *arguments), stdout=subprocess.PIPE) as process:
        times = [1000 * (time.perf_counter() - started) for _ in process.stdout]
    assert process.returncode == 0 and len(times) == (2 if folder else 1)
    return times


def measure_start(folder: Path, effort: Effort) -> Iterator[Figure]:
    for lang in effort.langs:
        SettingsStore(folder).save(Settings(language=lang))
        time_start(folder)  # Untimed: it creates the profile and fills the caches of bytecode and fonts.
        laps = [(*time_start(None), *time_start(folder)) for _ in range(effort.starts)]
        empty, usable, opened = map(median, zip(*laps, strict=True))
        yield compare(f"Start to a usable window beside an empty one, {lang}", usable, empty, "ms", 2.5)
        yield Figure(f"Start to an open profile, {lang}", opened, "ms")


def measure_sessions(history: History, folder: Path, effort: Effort) -> Iterator[Figure]:
    today = datetime.now().astimezone().date()
    runs: dict[tuple[Lang, str], list[dict]] = {(lang, way): [] for lang in effort.langs for way in _WAYS}
    with closing(Servers(today, model_seconds=effort.model_seconds, tool_seconds=effort.tool_seconds)) as servers:
        for number in range(effort.sessions):
            for (lang, way), results in runs.items():
                copy = history.copy(folder / f"{lang}-{way}-{number}").folder
                SettingsStore(copy).save(servers.settings(with_model=way != "planner").replace(language=lang))
                messages = [_REQUESTS[lang], (_PLANS if way == "planner" else ASK_ADVICE)[lang]]
                key = KEYS.tavily if way == "tavily" else ""
                results.append(
                    _run_session(copy, messages, effort.idle_seconds, effort.idle_seconds / 3, tavily_key=key)
                )

    def typical(name: str, kind: str, key: str, limit: float | None, ways: tuple[str, ...] = _WAYS) -> Figure:
        values = [run[kind][key] for (_, way), each in runs.items() if way in ways for run in each if key in run[kind]]
        detail = f"median of {len(values)} runs; worst {max(values):.0f}"
        return Figure(name, median(values), "ms" if kind == "stalls" else "MiB", limit, detail)

    yield typical("Idle memory after the start", "memory", "idle", None)
    yield typical("Peak memory with a model, map and photos", "memory", "peak", _MEMORY_MIB, _WAYS[1:])
    yield typical("Longest stall while a model streams", "stalls", "answering", _STALL_MS, _WAYS[1:])
    yield typical("Longest stall while the planner answers", "stalls", "answering", _STALL_MS, ("planner",))
    yield typical(f"Longest stall opening {history.turns:,} messages", "stalls", "opening", _STALL_MS)
    yield typical("Longest stall scrolling back", "stalls", "scrolling", _STALL_MS)
    for action in ("scroll", "pan", "drag"):
        yield typical(f"Longest frame of a {action} in a 30-day trip", "stalls", action, _STALL_MS)
    yield typical("Longest stall planning and first showing that trip", "stalls", "trip", _STALL_MS)
    yield typical("Longest stall exporting it as a PDF", "stalls", "pdf", _STALL_MS)
    yield typical("Longest stall while the core loads", "stalls", "loading", None)


def measure_long_chat(folder: Path, effort: Effort) -> Iterator[Figure]:
    turns = effort.chat_turns
    memory = _run_session(folder, [str(turns), ""], 0, 0)["memory"]
    late, early = memory[f"turn {turns}"], memory[f"turn {turns // 10}"]
    yield compare(f"Memory at {turns:,} turns in one chat, against {turns // 10}", late, early, "MiB", 1.2)


def _run_session(folder: Path, messages: list[str], *seconds: float, tavily_key: str = "") -> dict:
    with closing(Memory(profile_file(folder, DEFAULT_PROFILE))) as memory:
        long_chat = memory.conversations.find(LONG_CHAT) or 0
    command = _command("session", *seconds, long_chat, *messages, "--offline", "--data-dir", folder)
    environment = {**os.environ, "TAVILY_API_KEY": tavily_key}
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def _command(script: str, *arguments: object) -> list[str]:
    return [sys.executable, "-P", str(Path(__file__).with_name(f"{script}.py")), *map(str, arguments)]
