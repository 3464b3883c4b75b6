"""Which guide city suits a month and a traveller."""

from collections.abc import Collection
from dataclasses import dataclass

from travel_agent.common.preferences import Preferences
from travel_agent.places.guide import CityGuide, guide_keys, load_guide
from travel_agent.places.limits import broken_limit
from travel_agent.places.place import City

_PLEASANT_HIGH_C = 23


@dataclass(frozen=True)
class Destination:
    guide: CityGuide
    score: float
    matches: tuple[str, ...]  # The traveller's kinds that the city is known for.
    in_season: bool
    is_new: bool


def suggest_destinations(
    month: int,
    limits: Preferences,
    *,
    visited: Collection[str],
    leave_out: Collection[str],
    near: City | None,
    count: int = 3,
) -> list[Destination]:
    """`visited` and `leave_out` hold city keys."""
    rated = [_rate(load_guide(key), month, limits, visited, near) for key in guide_keys() if key not in leave_out]
    return sorted(rated, key=lambda destination: -destination.score)[:count]


def _rate(
    guide: CityGuide, month: int, limits: Preferences, visited: Collection[str], near: City | None
) -> Destination:
    climate = guide.climate[month - 1]
    allowed = [place for place in guide.places if not broken_limit(place, limits, None)]
    liked = [place for place in allowed if set(place.categories) & set(limits.attraction_types)]
    matches = tuple(kind for kind in guide.known_for if kind in limits.attraction_types)
    in_season, is_new = month in guide.best_months, guide.city.key not in visited
    score = (
        1.5 * len(matches)
        + min(len(liked), 6) / 4
        - len(set(guide.known_for) & set(limits.avoided_types))
        + 3 * len(allowed) / len(guide.places)
        + 2 * in_season
        - abs(climate.high - _PLEASANT_HIGH_C) / 8
        - climate.wet_days / 12
        + 2.5 * is_new
        - min(((near and near.distance_km(guide.city)) or 0) / 3000, 1.5)
    )
    return Destination(guide, score, matches, in_season, is_new)
