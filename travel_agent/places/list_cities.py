"""Which city each row of a list belongs to."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from travel_agent.common.folding import fold_name, fold_text
from travel_agent.places.cities import all_cities, city_named, find_city
from travel_agent.places.list_file import Row
from travel_agent.places.list_values import read_address, read_position
from travel_agent.places.place import City, Located

_SURE_SHARE = 0.8
_CENTRE_KM = 15
_AROUND_KM = 40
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
    """An address that names its city settles its row. The rest follow only where nearly the whole list agrees."""
    by_address = [_city_in_address(read_address(row)) for row in rows]
    counts = Counter(filter(None, by_address)).most_common(1)
    usual = counts[0][0] if counts and counts[0][1] >= _SURE_SHARE * len(rows) else _city_around(rows)
    return [city or usual for city in by_address]


def _city_in_address(address: str, *, chinese_only: bool = False) -> City | None:
    """Reads "杭州市…" and "…, Paris". "Cambridge, MA" and "南京东路" name no city of the table."""
    folded = fold_text(address)
    if match := _CHINESE_CITY.match(folded):
        return find_city(match[1])
    parts = [part for part in folded.split(",") if fold_name(part) not in _COUNTRY_WORDS]
    if chinese_only or len(parts) < 2:
        return None
    return find_city(" ".join(word for word in parts[-1].split() if not any(map(str.isdigit, word))))


def _city_around(rows: Sequence[Row]) -> City | None:
    positions = list(filter(None, map(read_position, rows)))
    if not positions or len(positions) < _SURE_SHARE * len(rows):
        return None
    middle = Located(
        latitude=median(position.latitude or 0 for position in positions),
        longitude=median(position.longitude or 0 for position in positions),
    )
    distances = sorted((middle.distance_km(city) or 0, number) for number, city in enumerate(all_cities()))
    (nearest_km, number), (next_km, _) = distances[:2]
    city = all_cities()[number]
    around = sum((position.distance_km(city) or 0) <= _AROUND_KM for position in positions)
    is_sure = nearest_km <= _CENTRE_KM and next_km >= 2 * nearest_km and around >= _SURE_SHARE * len(rows)
    return city if is_sure else None
