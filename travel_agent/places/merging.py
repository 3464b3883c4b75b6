"""One place, one record, however many sources and languages name it."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from travel_agent.common.folding import fold_name, fold_text
from travel_agent.places.free_text import MAX_CATEGORIES, guess_categories
from travel_agent.places.place import City, Place

_NAMESAKE_KM = 3.0  # Farther apart, two places of one name are two places.
_SAME_SPOT_KM = 0.06
_SMALL_WORDS = frozenset({"the", "of", "and", "s", "de", "du", "la", "le"})
_SITE_ENDING = re.compile(r"(?<=..)(?:国家级?)?(?:风景名胜区|旅游景区|旅游区|风景区|景区)$")
# A group is taken whole from one source, so that a price never gets another source's currency.
_PRICE = ("price", "currency", "off_season", "child_price", "senior_price", "price_text")
_HOURS = ("hours", "hours_text")
_GROUPS = (_PRICE, _HOURS, ("latitude", "longitude"))
_SINGLES = (
    "name_en", "name_zh", "visit_minutes", "indoor", "effort", "popularity", "wheelchair", "children", "seniors",
    "pets", "book_days_ahead", "website", "address", "phone", "why_en", "why_zh", "best_time", "wikipedia", "image",
)  # fmt: skip


def place_id(city: City, name: str) -> str:
    """The same in every run, and for every source that uses this name."""
    return f"{city.key}.{hashlib.sha256((fold_name(name) or name).encode(errors='replace')).hexdigest()[:10]}"


def merge_places(city: City, places: Iterable[Place]) -> tuple[Place, ...]:
    """Give the most trusted first: it keeps its id and facts, and later ones fill its blanks."""
    merged: list[Place] = []
    by_key: dict[str, list[int]] = {}
    by_id: dict[str, int] = {}
    by_spot: dict[tuple[int, int], list[int]] = {}
    for place in places:
        keys = _name_keys(city, place)
        named = (index for key in keys for index in by_key.get(key, ()) if _may_be_one(merged[index], place))
        beside = (index for cell in _cells(place) for index in by_spot.get(cell, ()) if _is_twin(merged[index], place))
        index = next(named, by_id.get(place.id))
        index = next(beside, None) if index is None else index
        if index is None and place.source == "tavily" and _echoes_another(city, place, merged):
            continue
        if index is None:
            index = len(merged)
            merged.append(place)
            if (cell := next(_cells(place), None)) and place.source in ("wikivoyage", "amap"):
                by_spot.setdefault(cell, []).append(index)
        else:
            merged[index] = _combine(merged[index], place)
        by_id.setdefault(place.id, index)
        for key in keys:
            by_key.setdefault(key, []).append(index)
    return tuple(merged)


def is_same_name(asked: str, found: str, city: City) -> bool:
    """All the telling parts of the one are in the other: "Lello" is "Livraria Lello", and "Cello Bar" is not."""
    own = _name_parts(city.name_en) | _name_parts(city.name_zh)
    one, other = (_name_parts(name) - own for name in (asked, found))
    shared = one & other
    is_only_a_kind = all(guess_categories(part) for part in shared)
    return not is_only_a_kind and (one <= other or (other <= one and 2 * len(other) >= len(one)))


def _name_keys(city: City, place: Place) -> list[str]:
    """Its names without word order, articles and the city's name; aliases last."""
    names = (name for name in (place.name_en, place.name_zh, *place.aliases) if name)
    return list(dict.fromkeys(key for name in names if (key := _name_key(city, name))))


def _name_key(city: City, name: str) -> str:
    words = [word for word in re.findall(r"[^\W_]+", fold_text(name).replace("'", "")) if word not in _SMALL_WORDS]
    if not all(word.isascii() for word in words):
        whole = _SITE_ENDING.sub("", "".join(words))
        rest = whole.removeprefix(fold_name(city.name_zh)).removeprefix("市")
        return rest if len(rest) > 1 else whole
    rest_words = [word for word in words if word != city.key]
    # "London Zoo" is not every "Zoo".
    return "".join(sorted(rest_words if len(rest_words) > 1 else words))


def _echoes_another(city: City, place: Place, known: list[Place]) -> bool:
    """Pages lengthen and shorten names. "Louvre Museum" must not slip past the Louvre's price and closing day."""
    own = _name_parts(place.name("en"))
    names = (
        name for other in known if other.source != "tavily" for name in (other.name_en, other.name_zh, *other.aliases)
    )
    city_parts = _name_parts(city.name_en) | _name_parts(city.name_zh)
    return any(
        (parts <= own and parts - city_parts) or (own <= parts and own - city_parts)
        for parts in map(_name_parts, names)
    )


@lru_cache(maxsize=4096)
def _name_parts(name: str) -> frozenset[str]:
    """Words, or pairs of Chinese characters."""
    folded = fold_text(name).replace("'", "")
    return frozenset(re.findall(r"[a-z\d]+", folded) + re.findall(r"(?=([\u3400-\u9fff]{2}))", folded)) - _SMALL_WORDS


def _may_be_one(kept: Place, other: Place) -> bool:
    if kept.source == other.source and kept.source in ("guide", "imported"):
        return False
    # The guide marks a lake or a mountain by one point, and a list may choose another.
    return kept.source == "guide" or (kept.distance_km(other) or 0) <= _NAMESAKE_KM


def _is_twin(kept: Place, other: Place) -> bool:
    """Names in different languages, for the same kind of place on the same spot."""
    if (kept.name_en and other.name_en) or (kept.name_zh and other.name_zh):
        return False
    distance = kept.distance_km(other)
    same_kind = bool(kept.categories) and set(kept.categories) == set(other.categories)
    return same_kind and distance is not None and distance <= _SAME_SPOT_KM


def _cells(place: Place) -> Iterator[tuple[int, int]]:
    """The place's cell of about 200 m, then those around it."""
    if place.latitude is not None and place.longitude is not None:
        row, column = round(place.latitude * 500), round(place.longitude * 500)
        yield from ((row + down, column + across) for down in (0, -1, 1) for across in (0, -1, 1))


def _combine(kept: Place, other: Place) -> Place:
    if other.source == "tavily" and kept.source != "tavily":
        return kept  # An excerpt's facts only stand on a card that links to its page.
    changes: dict[str, Any] = {name: getattr(other, name) for name in _SINGLES if getattr(kept, name) in (None, "")}
    for group in _GROUPS:
        overrules = other.source == "imported" and group in (_PRICE, _HOURS)
        confirms = group is _PRICE and (other.price, other.currency) == (kept.price, kept.currency)
        if getattr(other, group[0]) is not None and (getattr(kept, group[0]) is None or (overrules and not confirms)):
            changes |= {name: getattr(other, name) for name in group}
    for name in ("price", "hours"):
        if changes.get(name, getattr(kept, name)) is None:
            changes[f"{name}_text"] = getattr(kept, f"{name}_text") or getattr(other, f"{name}_text")
    if other.source == "imported":
        changes |= {"saved": True, "note": other.why("en")}
    if kept.source != "guide":
        changes["categories"] = tuple(dict.fromkeys(kept.categories + other.categories))[:MAX_CATEGORIES]
    combined = kept.replace(**changes)
    names = dict.fromkeys((*kept.aliases, other.name_en, other.name_zh, *other.aliases))
    return combined.replace(
        aliases=tuple(name for name in names if name not in ("", combined.name_en, combined.name_zh))
    )
