"""All that the panel shows, read in the engine's thread and handed over as plain values."""

from dataclasses import dataclass
from datetime import datetime

from travel_agent.memory.activity import History
from travel_agent.memory.portrait import portray
from travel_agent.memory.profile import Profile, Version
from travel_agent.memory.store import Memory

SHARE_FLAG = ("flags", "share_learning")


@dataclass(frozen=True)
class Snapshot:
    profile: Profile
    home_currency: str
    weights: dict[str, float]
    history: History
    shares_learning: bool
    versions: list[Version]
    portrait: str


def take_snapshot(memory: Memory, *, versions: int) -> Snapshot:
    weights = memory.activity.weights(datetime.now().astimezone())
    return Snapshot(
        profile=memory.profile(),
        portrait=portray(memory.profile(), memory.lang, visited=len(memory.activity.visited())),
        home_currency=memory.home_currency,
        weights={category: round(weight, 2) for category, weight in weights.items()},
        history=memory.activity.history(),
        shares_learning=bool((memory.documents.get(*SHARE_FLAG) or {}).get("on")),
        versions=memory.versions(limit=versions),
    )
