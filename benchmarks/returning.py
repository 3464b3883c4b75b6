"""Simulated travellers come back five times, with memory and without: `python -m benchmarks.returning [COUNT]`.

Each hides a home, two tastes and an aversion. On every visit they ask what to do, take the first card that suits them,
and rate it afterwards. After a miss they give away one hidden fact. Without memory, every visit has a new profile.
"""

import asyncio
import sys
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.talking import Talk
from travel_agent.common.preferences import label
from travel_agent.dialogue.workspace import Workspace
from travel_agent.places.guide import CityGuide, guide_keys, load_guide
from travel_agent.places.place import Place
from travel_agent.settings.values import Keys, Settings

VISITS = 5
_FIRST = datetime.fromisoformat("2026-09-04T10:00:00+08:00")  # A Friday.
_AVERSIONS = {
    "crowded": "I can't stand crowds",
    "touristy": "I hate tourist traps",
    "stairs": "I struggle with stairs",
    "long_walk": "I hate long walks",
}


@dataclass(frozen=True)
class Traveller:
    guide: CityGuide
    tastes: tuple[str, ...]
    aversion: str

    def likes(self, place: Place) -> bool:
        return not set(self.tastes).isdisjoint(place.categories) and self.aversion not in place.traits


@dataclass
class Outcome:
    hits: list[bool]
    returned: int = 0  # Cards that had been visited, or were ruled out by what was said.


def make_traveller(seed: int) -> Traveller:
    """One whose city has enough for them on every visit."""
    dice = Random(seed)
    while True:
        guide = load_guide(dice.choice(guide_keys()))
        kinds = sorted({kind for place in guide.places for kind in place.categories})
        traveller = Traveller(guide, tuple(dice.sample(kinds, 2)), dice.choice(sorted(_AVERSIONS)))
        if sum(map(traveller.likes, guide.places)) > VISITS:
            return traveller


async def play(traveller: Traveller, folder: Path, *, remembers: bool) -> Outcome:
    workspace = Workspace(folder, Settings(offline=True), Keys(), lang="en")
    places, city = {place.id: place for place in traveller.guide.places}, traveller.guide.city.name_en
    untold = [*(f"I love {label('en', kind).lower()}" for kind in traveller.tastes), _AVERSIONS[traveller.aversion]]
    untold.insert(1, untold.pop())
    outcome, been = Outcome([]), set()
    for visit in range(VISITS):
        talk = Talk(workspace.assistant("default" if remembers else f"visit {visit}"), None)
        clock = (_FIRST + timedelta(weeks=visit)).isoformat()
        output = await talk.say("What should I do tomorrow?", clock)
        if output["stage"] == "clarifying" and not output["request"]["city"]:
            output = await talk.say(f"I live in {city}. What should I do tomorrow?", clock)
        cards = [places[card["id"]] for card in output["recommendations"]]
        is_told = _AVERSIONS[traveller.aversion] not in untold
        outcome.returned += sum(card.id in been or (is_told and traveller.aversion in card.traits) for card in cards)
        chosen = next((card for card in cards if traveller.likes(card) and card.id not in been), None)
        outcome.hits.append(chosen is not None)
        if chosen:
            been.add(chosen.id)
            await talk.say(f"{chosen.name_en}, 5 stars", clock)
        elif untold:
            await talk.say(untold.pop(0), clock)
    await workspace.close()
    return outcome


async def main(count: int) -> None:
    for remembers in (False, True):
        outcomes = []
        for seed in range(count):
            with TemporaryDirectory() as folder:
                outcomes.append(await play(make_traveller(seed), Path(folder), remembers=remembers))
        hits = ", ".join(f"{sum(one.hits[visit] for one in outcomes) / count:.0%}" for visit in range(VISITS))
        returned = sum(one.returned for one in outcomes)
        print(f"{'With' if remembers else 'Without'} memory, hits by visit: {hits}; {returned} cards came back")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if len(sys.argv) > 1 else 200))
