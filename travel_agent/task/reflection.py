"""After three rejections in a row: what did the places share, and which strategy would change that?"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from travel_agent.common.preferences import label
from travel_agent.common.texts import Lang, join_words, say
from travel_agent.memory.profile import Version
from travel_agent.places.place import City, Place
from travel_agent.places.ranking import AVERSIONS, Strategy
from travel_agent.task.state import TaskState

REJECTIONS_TO_REFLECT = 3
_MOST = 0.5
_FAR_KM = 12
_STRATEGIES: tuple[Strategy, ...] = ("opposite", "spread", "less_touristy", "cheaper", "nearer", "easier")


@dataclass(frozen=True)
class Finding:
    strategy: Strategy
    text: str


def untried_strategies(state: TaskState) -> list[Strategy]:
    tried = {state.rejections.strategy, *state.rejections.failed_strategies}
    # With a kind asked for by name there are no other kinds to turn to.
    pointless = ("opposite", "spread") if state.search.kinds else ()
    return [strategy for strategy in _STRATEGIES if strategy not in tried and strategy not in pointless]


def reflect(state: TaskState, city: City, day: date, lang: Lang) -> Finding:
    """The user's reasons come first, then what the places share. No strategy touches a hard limit."""
    open_to_us = untried_strategies(state)
    by_reason: dict[str, Strategy] = {"kind": "opposite", "visited": "less_touristy"}
    by_reason |= {AVERSIONS[strategy]: strategy for strategy in _STRATEGIES if strategy in AVERSIONS}
    for reason, _ in Counter(reversed(state.rejections.reasons)).most_common():  # Of equals, the latest.
        if by_reason[reason] in open_to_us:
            return Finding(by_reason[reason], say(lang, f"reflection.said_{reason}"))
    shared = shared_traits(state.rejections.places, city, day, lang)
    for strategy in open_to_us:
        if strategy in shared:
            return Finding(strategy, shared[strategy])
        if strategy == "spread":
            return Finding(strategy, shared.get("opposite") or say(lang, "reflection.no_kind_shared"))
    return Finding(open_to_us[0] if open_to_us else "your_call", say(lang, "reflection.nothing_shared"))


def forgive_new_likings(state: TaskState, versions: Iterable[Version]) -> None:
    """A liking stated just now, often in answer to the reflection's question, outweighs the rejections of its kind."""
    added = [change.after for version in versions for change in version.changes if change.after]
    liked = [entry.value for entry in added if entry.key == "attraction_types"]
    state.rejections.places = [
        place for place in state.rejections.places if not any(kind in liked for kind in place.categories)
    ]


def shared_traits(places: list[Place], city: City, day: date, lang: Lang) -> dict[Strategy, str]:
    """What most of the places have in common, by the strategy that would answer it."""

    def most(matching: int) -> bool:
        return bool(places) and matching / len(places) > _MOST

    kinds = [
        kind for kind, size in Counter(k for place in places for k in place.categories).most_common(2) if most(size)
    ]
    tests: dict[Strategy, bool] = {
        "opposite": bool(kinds),
        "less_touristy": most(sum((place.popularity or 0) >= 4 for place in places)),
        "cheaper": most(sum(bool(place.price_on(day)) for place in places)),
        "nearer": most(sum((place.distance_km(city) or 0) > _FAR_KM for place in places)),
        "easier": most(sum(place.effort in ("moderate", "challenging") for place in places)),
    }
    names = join_words(lang, (label(lang, kind).lower() for kind in kinds))
    return {
        strategy: say(lang, f"reflection.shared_{strategy}", kinds=names) for strategy, holds in tests.items() if holds
    }
