"""From a city's places to the cards: hard limits first, then the ranking."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from travel_agent.common.preferences import FINER_KINDS
from travel_agent.places.availability import Mark, check_availability
from travel_agent.places.hours import is_open_during
from travel_agent.places.limits import broken_limits
from travel_agent.places.place import Place
from travel_agent.places.ranking import Ranked, Situation, rank_places


@dataclass(frozen=True)
class Filters:
    """What this request adds to the traveller's limits. With `now`, a place about to close counts as closed."""

    kinds: Collection[str] = ()
    indoor: bool | None = None
    passed: Collection[str] = ()
    marks: tuple[Mark, ...] = ()
    now: datetime | None = None


@dataclass(frozen=True)
class Selection:
    """`binding` is what alone keeps the most places out: a preference key, `kinds`, `indoor`, `closed` or `passed`."""

    picks: list[Ranked] = field(default_factory=list)
    binding: str | None = None


def select_places(places: Sequence[Place], situation: Situation, filters: Filters, count: int) -> Selection:
    obstacles = [(place, find_obstacles(place, situation, filters)) for place in places]
    fitting = [place for place, found in obstacles if not found]
    sheltered = [place for place in fitting if place.indoor]
    if situation.forecast and situation.forecast.is_severe and filters.indoor is None:
        picks = rank_places(sheltered, situation, count)
        picks += rank_places([place for place in fitting if not place.indoor], situation, count - len(picks))
    else:
        picks = rank_places(fitting, situation, count)
    if len(picks) >= count:
        return Selection(picks)
    return Selection(picks, _binding([found for _, found in obstacles], has_picks=bool(picks)))


def _binding(obstacles: list[list[str]], *, has_picks: bool) -> str | None:
    """The kind that was asked for is the point of the request, so it binds only when nothing else does."""
    alone = Counter(found[0] for found in obstacles if len(found) == 1)
    limits = Counter({name: size for name, size in alone.items() if name not in ("kinds", "passed")})
    # Where every place of that kind has two obstacles, loosening one is still the way to it.
    jointly = Counter(name for found in obstacles if not {"kinds", "passed"} & set(found) for name in found)
    blame = (
        limits or (None if has_picks else jointly) or alone or Counter(name for found in obstacles for name in found)
    )
    return blame.most_common(1)[0][0] if blame else None


def find_obstacles(place: Place, situation: Situation, filters: Filters) -> list[str]:
    availability = check_availability(place, situation.city, situation.day, filters.marks, filters.now)
    is_shut = bool(availability.spans and situation.part and not is_open_during(availability.spans, situation.part))
    kinds = set(filters.kinds) - ({"shopping"} if set(filters.kinds) & set(FINER_KINDS) else set())
    found = [
        *broken_limits(place, situation.limits, situation.day),
        "closed" if availability.state in ("closed", "sold_out") or availability.over_for_today or is_shut else None,
        "kinds" if kinds and kinds.isdisjoint((*place.categories, *place.traits)) else None,
        "indoor" if filters.indoor is not None and place.indoor is not filters.indoor else None,
        "passed" if place.id in filters.passed else None,
    ]
    return [name for name in found if name]
