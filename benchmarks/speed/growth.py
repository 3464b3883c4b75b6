"""What ten times the history costs. The two folders are measured by turns, so that noise falls on both."""

import json
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import mean, median

from benchmarks.speed.figures import Effort, Figure, compare, p95
from benchmarks.speed.history import LONG_CHAT, History
from benchmarks.speed.messages import visits
from benchmarks.speed.servers import Servers
from benchmarks.speed.turns import WARMING_VISITS, time_turn
from benchmarks.speed.windows import time_start
from tests.support.talk import NOW, Talk
from travel_agent.places.cities import city_named
from travel_agent.places.own_places import OwnPlaces
from travel_agent.places.place import Place

_LIMIT = 1.3


def measure_growth(large: History, small: History, effort: Effort) -> Iterator[Figure]:
    name = f"{large.turns:,} turns against {small.turns:,}"
    sizes = [history.disk_bytes() / history.turns / 1024 for history in (large, small)]
    yield compare(f"{name}: disk a turn, with backups", *sizes, "KiB", 1)
    starts = [[time_start(history.folder) for history in (large, small)] for _ in range(effort.starts)]
    for index, moment in enumerate(("a usable window", "an open profile")):
        times = [median(start[index] for start in side) for side in zip(*starts, strict=True)]
        yield compare(f"{name}: start to {moment}", *times, "ms", _LIMIT)
    for history in (large, small):
        history.make_backup_due()
    times = [time_start(history.folder)[1] for history in (large, small)]
    yield compare(f"{name}: the same, when the daily backup is due", *times, "ms", _LIMIT)
    with closing(Servers(NOW.date())) as servers:
        with (
            closing(_resume(large, servers, with_model=False)) as first,
            closing(_resume(small, servers, with_model=False)) as second,
        ):
            laps = [
                [(time_turn(first, text), time_turn(second, text)) for text in visit]
                for visit in islice(visits(), WARMING_VISITS + effort.planner_rounds)
            ]
        sides = list(zip(*(lap for visit in laps[WARMING_VISITS:] for lap in visit), strict=True))
        yield compare(f"{name}: median turn", *map(median, sides), "ms", _LIMIT)
        yield compare(f"{name}: p95 turn", *map(p95, sides), "ms", _LIMIT)
        prompts = [_prompt_size(history, servers) for history in (large, small)]
        yield compare(f"{name}: mean prompt", *prompts, "characters", _LIMIT)


def _resume(history: History, servers: Servers, *, with_model: bool) -> Talk:
    talk = Talk(history.folder, servers.settings(with_model=with_model))
    talk.chat = talk.assistant.open_named_chat(LONG_CHAT, at=NOW)
    return talk


def _prompt_size(history: History, servers: Servers) -> float:
    servers.model.requests.clear()
    with closing(_resume(history, servers, with_model=True)) as talk:
        for text in next(visits()):
            talk(text)
    return mean(len(json.dumps(request, ensure_ascii=False)) for request in servers.model.requests)


def measure_saved_places(folder: Path, effort: Effort) -> Iterator[Figure]:
    city, counts, times = city_named("London"), (effort.chat_turns * 2, effort.chat_turns // 5), []
    for count in counts:
        places = (
            Place(
                id=f"london.own{n}", city=city.key, name_en=f"Saved spot {n}", source="imported", saved=True,
                latitude=51.45 + n % 97 / 1000, longitude=-0.2 + n % 89 / 500, categories=("park",),
            )
            for n in range(count)
        )  # fmt: skip
        OwnPlaces(folder / str(count)).add(city, places)
        with closing(Talk(folder / str(count))) as talk:
            laps = []
            for _ in range(effort.starts + 1):
                talk.new_chat()
                laps.append(
                    sum(time_turn(talk, text) for text in ("What should I see in London?", "Anything else?")) / 2
                )
        times.append(median(laps[1:]))
    yield compare(f"{counts[0]:,} saved places against {counts[1]:,}: a search", *times, "ms", 3)
