"""Checks every guide city's default three days for poor routes: `python -m benchmarks.good_days`."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.day_checker import find_flaws
from benchmarks.talking import Talk
from benchmarks.trip_checker import find_faults
from travel_agent.dialogue.workspace import Workspace
from travel_agent.places.guide import guide_keys, load_guide
from travel_agent.settings.values import Keys, Settings


async def main() -> None:
    flawed = 0
    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder), Settings(offline=True), Keys(), lang="en")
        for key in guide_keys():
            talk = Talk(workspace.assistant("default"), None)
            await talk.say(f"Plan 3 days in {load_guide(key).city.name_en} from 13 October")
            if found := find_flaws(talk.trip) + find_faults(talk.trip):
                flawed += 1
                print(key, *found, sep="\n  ")
        await workspace.close()
    print(f"{flawed} of {len(guide_keys())} plans have a flaw ({flawed / len(guide_keys()):.1%})")


if __name__ == "__main__":
    asyncio.run(main())
