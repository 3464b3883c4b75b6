"""Which city each row of a list belongs to."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from travel_agent.common.folding import fold_name, fold_text
from travel_agent.places.cities import all_cities, city_named, find_city
from travel_agent.places.guide import guide_keys, read_guide_file
from travel_agent.places.list_file import Row
from travel_agent.places.list_values import read_address, read_position
from travel_agent.places.place import City, Located

_SURE_SHARE = 0.8
_AROUND_KM = 60
_MAX_NAME_LENGTH = 80
_CHINESE_CITY = re.compile(r"(?:中国)?(?:.{2,3}省|.{2,6}自治区)?(.{2,4}?)市")
_COUNTRY_WORDS = frozenset(
    {"china", "中国", "japan", "日本", "uk", "unitedkingdom", "england", "france", "italy", "spain"}
)


def named_city(text: str) -> City | None:
    """Any name is a city, unless it has no letter or is a paragraph."""
    is_name = any(map(str.isalpha, text)) and len(text) <= _MAX_NAME_LENGTH
    name, _, rest = fold_text(text).partition(",")
    in_table = find_city(text) or (find_city(name) if fold_name(rest) in _COUNTRY_WORDS else None)
    return (in_table or _city_in_address(text, chinese_only=True) or city_named(text)) if is_name else None


def stated_city(row: Row, given: City | None) -> City | None:
    """The row's own city comes first, unless that is only a district."""
    own = row.text("city")
    city = named_city(own) if own else None
    return given if city is None or (given and city.country is None and own.endswith("区")) else city


def infer_cities(rows: Sequence[Row]) -> list[City | None]:
    """By an address, a position or a name in the guide. The rest follow only where nearly all of those agree."""
    own = [_city_in_address(read_address(row)) or _city_near(read_position(row)) for row in rows]
    own = own if any(own) else [_guide_cities().get(fold_name(row.name)) for row in rows]
    counts = Counter(filter(None, own)).most_common(1)
    known = sum(map(bool, own))
    usual = counts[0][0] if counts and counts[0][1] >= _SURE_SHARE * known and 2 * known >= len(rows) else None
    return [city or usual for city in own]


def _city_in_address(address: str, *, chinese_only: bool = False) -> City | None:
    """Reads "杭州市…" and "…, Paris". "Cambridge, MA" and "南京东路" name no city of the table."""
    folded = fold_text(address)
    if match := _CHINESE_CITY.match(folded):
        return find_city(match[1])
    parts = [part for part in folded.split(",") if fold_name(part) not in _COUNTRY_WORDS]
    if chinese_only or len(parts) < 2:
        return None
    return find_city(" ".join(word for word in parts[-1].split() if not any(map(str.isdigit, word))))


def _city_near(position: Located | None) -> City | None:
    if position is None:
        return None
    band = (city for city in all_cities() if abs((city.latitude or 0) - (position.latitude or 0)) < 1)
    km, city = min(
        ((position.distance_km(city) or 0, city) for city in band), key=lambda pair: pair[0], default=(0, None)
    )
    return city if km <= _AROUND_KM else None


@cache
def _guide_cities() -> dict[str, City]:
    """By the names of places that only one city has."""
    cities: dict[str, set[str]] = {}
    for key in guide_keys():
        for row in read_guide_file(key)["places"]:
            for name in (row["name_en"], row["name_zh"]):
                cities.setdefault(fold_name(name), set()).add(key)
    return {name: city_named(min(keys)) for name, keys in cities.items() if len(keys) == 1}
