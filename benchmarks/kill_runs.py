"""Kill a writing process at random points. Every change that it acknowledged must be there, and everything must open.

    python benchmarks/kill_runs.py [--runs 200] [--seed 1]

Ten runs in turn share a data folder, so each starts on what the last kill left. A run is aimed at one kind of work:
it is killed a random few milliseconds after that work begins.
"""

import argparse
import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from travel_agent.memory import schema
from travel_agent.memory.backups import Files
from travel_agent.memory.profile import Edit
from travel_agent.memory.store import Memory

# The work that a run is aimed at, and about how long it takes in seconds.
AIMS = {"commit": 0.004, "import": 0.03, "backup": 0.006, "migration": 0.01, "turn": 0.004, "rollback": 0.02}
RUNS_PER_FOLDER = 10
RELEASED_MIGRATIONS = len(schema.MIGRATIONS)


def rebuild_events(connection: sqlite3.Connection) -> None:
    """Stands for a later release's migration. Half of it, or all of it twice, would lose or double events."""
    connection.execute("CREATE TABLE moved AS SELECT * FROM events")
    connection.execute("DELETE FROM events")
    connection.execute("CREATE TABLE filler AS SELECT randomblob(1000000)")
    connection.execute("INSERT INTO events SELECT * FROM moved")
    connection.execute("DROP TABLE moved")
    connection.execute("DROP TABLE filler")


def tell(*words: object) -> None:
    os.write(1, f"{json.dumps(words)}\n".encode())  # In one piece, as two threads tell.


def announced(work: str, function: Callable[..., None]) -> Callable[..., None]:
    def run(*arguments: Any) -> None:
        tell("begin", work)
        function(*arguments)
        tell("end", work)

    return run


def write_until_killed(path: Path, migrations: int, seed: int) -> None:
    schema.MIGRATIONS += [announced("migration", rebuild_events)] * migrations
    Files.back_up = announced("backup", Files.back_up)
    chance, now = random.Random(seed), datetime.now(UTC)
    memory = Memory(path)
    conversation = memory.conversations.create(at=now, name="kept")
    for step in count():
        text, work = (
            f"run {seed} step {step}",
            chance.choice(("commit", "commit", "turn", "turn", "import", "rollback")),
        )
        tell("begin", work)
        if work == "turn":
            memory.conversations.append(conversation, [("user", {"text": text})], at=now, state={"last": text})
            memory.documents.put("turn", text, {})
            tell("turn", text)
        else:
            if work == "import":
                document = {"preferences": {"notes": [text]}, "history": {"searched_cities": [text, "Paris"]}}
                source = path.with_name("incoming.json")
                source.write_text(json.dumps(document))
                version = memory.import_file(source, at=now)
            elif work == "rollback" and (versions := memory.versions(limit=20)):
                version = memory.rollback(chance.choice(versions).version, at=now)
            else:
                version = memory.commit([Edit(key="notes", value=text)], origin="stated", at=now) or sys.exit(1)
            tell("version", version.version, sorted(memory.preferences().notes))
        tell("end", work)


def run_and_kill(path: Path, migrations: int, seed: int, aim: str) -> list[list[Any]]:
    """All that the process said before it died."""
    chance = random.Random(seed)
    passes = 0 if aim in ("backup", "migration") else chance.randrange(8)
    command = [sys.executable, __file__, "--write", str(path), str(migrations), str(seed)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        lines = []
        for line in process.stdout:
            lines.append(line)
            if json.loads(line) == ["begin", aim] and (passes := passes - 1) < 0:
                break
        else:
            raise RuntimeError("the writer ended by itself")
        time.sleep(chance.uniform(0, AIMS[aim]))
        process.kill()
        lines += process.stdout
    return [json.loads(line) for line in lines if line.endswith("\n")]


def find_faults(path: Path, migrations: int, said: list[list[Any]]) -> list[str]:
    schema.MIGRATIONS += [rebuild_events] * migrations
    try:
        if path.exists():
            json.loads(path.read_bytes())  # Whole, even before anything has had the chance to mend it.
        with closing(Memory(path)) as memory:
            faults = _missing_changes(memory, said) + [notice.render("en") for notice in memory.take_notices()]
            if json.loads(path.read_bytes())["preferences"] != memory.document()["preferences"]:
                faults.append("the readable copy differs from the database")
        for database in (Files(path).database, *Files(path).backups()):
            with closing(sqlite3.connect(database)) as connection:
                if connection.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                    faults.append(f"{database.name} fails its check")
        return faults
    finally:
        del schema.MIGRATIONS[RELEASED_MIGRATIONS:]


def _missing_changes(memory: Memory, said: list[list[Any]]) -> list[str]:
    notes: set[str] = set()
    notes_at = {}
    for version in reversed(memory.versions()):
        notes -= {change.before.value for change in version.changes if change.before}
        notes |= {change.after.value for change in version.changes if change.after}
        notes_at[version.version] = sorted(notes)
    faults = [
        f"version {line[1]} is lost" for line in said if line[0] == "version" and notes_at.get(line[1]) != line[2]
    ]
    if notes != set(memory.preferences().notes):
        faults.append("the profile is not what its versions add up to")
    conversation = memory.conversations.find("kept") or 0
    texts = [event.payload["text"] for event in memory.conversations.events(conversation)]
    documents = memory.documents.all("turn")
    faults += [
        f"{line[1]} is lost"
        for line in said
        if line[0] == "turn" and (texts.count(line[1]) != 1 or line[1] not in documents)
    ]
    if texts and memory.conversations.load_state(conversation) != {"last": texts[-1]}:
        faults.append("the task state does not match the last event")
    return faults


def measure(runs: int, seed: int) -> tuple[list[str], Counter[str], int]:
    """The faults, the work that was under way at each kill, and how many changes were acknowledged."""
    faults, killed_in, acknowledged = [], Counter[str](), 0
    for first in range(0, runs, RUNS_PER_FOLDER):
        with tempfile.TemporaryDirectory() as folder:
            path, migrations, said = Path(folder, "user_preferences.json"), 0, []
            for run in range(first, min(runs, first + RUNS_PER_FOLDER)):
                aim = list(AIMS)[run % len(AIMS)]
                migrations += aim == "migration"
                lines = run_and_kill(path, migrations, seed * 100_000 + run, aim)
                under_way = ["nothing"]
                for word, work, *_ in lines:
                    if word in ("begin", "end"):
                        (under_way.append if word == "begin" else under_way.remove)(work)
                killed_in["backup" if "backup" in under_way else under_way[-1]] += 1
                said += lines
                faults += [f"run {run}: {fault}" for fault in find_faults(path, migrations, said)]
            acknowledged += sum(line[0] in ("version", "turn") for line in said)
    return faults, killed_in, acknowledged


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--write", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.write:
        write_until_killed(Path(options.write[0]), int(options.write[1]), int(options.write[2]))
    faults, killed_in, acknowledged = measure(options.runs, options.seed)
    print(f"{options.runs} runs killed, {acknowledged} changes acknowledged, {len(faults)} faults")
    print("Killed during: " + ", ".join(f"{work} {times}" for work, times in killed_in.most_common()))
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
