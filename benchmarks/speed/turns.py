"""Whole turns with the built-in planner, stored on disk like any other."""

import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.speed.figures import Effort, Figure, p95
from benchmarks.speed.messages import visits
from benchmarks.speed.servers import Servers
from tests.support.talk import NOW, Talk
from travel_agent.replies.events import UserMessage

WARMING_VISITS = 2  # One in each language.


def time_turn(talk: Talk, text: str) -> float:
    """In milliseconds."""
    started = time.perf_counter()
    loop = talk.run(talk.chat.ask(UserMessage(text=text, now=talk.now)))
    elapsed = 1000 * (time.perf_counter() - started)
    assert not loop.answer.failed, text
    return elapsed


def measure_planner(folder: Path, effort: Effort) -> Iterator[Figure]:
    times = []
    with closing(Servers(NOW.date())) as servers, closing(Talk(folder, servers.settings(with_model=False))) as talk:
        for number, visit in enumerate(islice(visits(), WARMING_VISITS + 2 * effort.planner_rounds)):
            talk.new_chat()
            taken = [time_turn(talk, text) for text in visit]
            times += taken if number >= WARMING_VISITS else []
    detail = f"{len(times)} turns; median {median(times):.1f} ms, longest {max(times):.0f} ms"
    yield Figure("Planner turn, p95", p95(times), "ms", 30, detail)
