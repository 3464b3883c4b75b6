"""Simulated travellers talk to the real assistant until a card suits them: `python -m benchmarks.reflection [COUNT]`.

Each hides a taste or a price limit. The assistant runs offline with its built-in planner, so the weather is unknown.
"""

import asyncio
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Literal

from travel_agent.dialogue.workspace import Workspace
from travel_agent.memory.profile import Edit
from travel_agent.places.availability import check_availability
from travel_agent.places.guide import guide_keys, load_guide
from travel_agent.places.place import City
from travel_agent.replies.events import UserMessage
from travel_agent.settings.values import Keys, Settings

NOW = datetime.fromisoformat("2026-06-10T10:00:00+08:00")
MOST_ROUNDS = 7
Hidden = Literal["taste", "price"]
_COMPLAINTS = {"taste": "不喜欢这类", "price": "都太贵了"}


@dataclass(frozen=True)
class Traveller:
    city: City
    kind: str | None  # The hidden taste.
    ceiling: float | None  # The hidden price limit, in the city's currency.
    stale_likings: tuple[str, ...]

    def accepts(self, categories: Sequence[str], price: float | None) -> bool:
        if self.ceiling is None:
            return self.kind in categories
        return price is not None and price <= self.ceiling


def make_traveller(seed: int, hidden: Hidden) -> Traveller:
    """Every kind that the city has open that day is as likely a taste, even one with a single place."""
    random = Random(seed)
    guide = load_guide(random.choice(guide_keys()))
    day = NOW.date().replace(day=NOW.day + 1)
    places = [place for place in guide.places if check_availability(place, guide.city, day).state != "closed"]
    kinds = sorted({kind for place in places for kind in place.categories})
    kind, *stale = random.sample(kinds, 3)
    if hidden == "taste":
        return Traveller(guide.city, kind, None, tuple(stale))
    paid = [price for place in places if (price := place.price_on(day))]
    return Traveller(guide.city, None, random.choice((0, median(paid) / 4)), tuple(stale))


async def count_rounds(traveller: Traveller, *, stale: bool, complaint: str, reflects: bool) -> int | None:
    """The round in which a card is accepted, or None."""
    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder), Settings(offline=True), Keys(), lang="zh")
        try:
            assistant = workspace.assistant("default")
            if stale:
                likings = [Edit(key="attraction_types", value=kind) for kind in traveller.stale_likings]
                assistant.memory.commit(likings, origin="edited", at=NOW)
            # Of three cards one is nearly always free, so a price limit is tested with one card a round.
            request = "明天{}有什么好玩的？" if traveller.kind else "推荐一个{}明天的景点"
            chat, text = assistant.open_chat(), request.format(traveller.city.name_zh)
            for number in range(1, MOST_ROUNDS + 1):
                answer = (await chat.ask(UserMessage(text=text, now=NOW))).answer
                if answer and any(traveller.accepts(card.categories, card.price) for card in answer.cards):
                    return number
                text = complaint
                if not reflects:
                    chat.state.rejections.streak = 0  # The third rejection in a row never comes.
            return None
        finally:
            await workspace.close()


def measure(count: int, hidden: Hidden, *, stale: bool, reasons: bool, reflects: bool) -> list[int | None]:
    complaint = _COMPLAINTS[hidden] if reasons else "都不喜欢"
    travellers = (make_traveller(seed, hidden) for seed in range(count))
    return [asyncio.run(count_rounds(one, stale=stale, complaint=complaint, reflects=reflects)) for one in travellers]


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 100
    print(f"{count} travellers a row. The mean counts one who never accepts as {MOST_ROUNDS + 1} rounds.\n")
    print(f"| Hidden | Profile | Reasons | Reflection | Within {MOST_ROUNDS} rounds | Mean rounds |")
    print("|---|---|---|---|---|---|")
    hiddens: tuple[Hidden, ...] = ("taste", "price")
    for hidden, stale, reasons, reflects in product(hiddens, (True, False), (False, True), (True, False)):
        rounds = measure(count, hidden, stale=stale, reasons=reasons, reflects=reflects)
        cells = (
            hidden,
            "stale" if stale else "empty",
            "given" if reasons else "none",
            "on" if reflects else "off",
            f"{sum(map(bool, rounds)) / count:.0%}",
            f"{mean(number or MOST_ROUNDS + 1 for number in rounds):.2f}",
        )
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
