"""Where a booking begins and ends: an airport by its code, a station or a hotel by the names in it."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from travel_agent.common.folding import fold_name, fold_text
from travel_agent.places.cities import all_cities, find_city
from travel_agent.places.guide import Gateway, find_guide
from travel_agent.places.place import City, Located
from travel_agent.trips.records import Kind, Terminal

_SERVES_KM = 70
_PLAIN_WORDS = re.compile(
    r"\b(?:international|intl|airport|station|railway|central|gare|de|du|of)\b|国际|机场|火车站|站"
)


def find_terminal(name: str, kind: Kind, cities: Sequence[City]) -> Terminal:
    """`cities` are the trip's, whose airports and stations are known by a part of their names."""
    name, city = " ".join(name.split()), city_in(name)
    codes = [code for code in re.findall(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])", name) if is_airport(code)]
    if codes and (kind == "flight" or city is None):
        return _airport(codes[-1], name, cities)
    for near in [city] if city else cities:
        if gateway := _gateway(name, kind, near):
            return Terminal(**gateway.model_dump(exclude={"kind"}), city=near, timezone=near.timezone)
    return Terminal(name_en=name, name_zh=name, city=city, timezone=city and city.timezone)


def find_lodging(name: str, address: str, cities: Sequence[City], night_in: City | None) -> Terminal:
    """With no position of its own, it stands at the neighbourhood or sight that it is named after."""
    city = city_in(address) or city_in(name) or night_in
    city = next((one for one in cities if city and one.key == city.key), city)
    guide, words = city and find_guide(city), fold_name(f"{name} {address}")
    spots: list[tuple[str, Located]] = []
    for spot in (*guide.stay_areas, *guide.places, *guide.food_streets) if guide else ():
        names = (
            spot.name_en,
            spot.name_zh,
            *getattr(spot, "aliases", ()),
            getattr(spot, "area_en", ""),
            getattr(spot, "area_zh", ""),
        )
        spots += [(fold_name(part), spot) for one in names for part in re.split(" and |[、与和]", one)]
    found = [(known, spot) for known, spot in spots if len(known) > (3 if known.isascii() else 1) and known in words]
    at = max(found, key=lambda pair: len(pair[0]))[1] if found else Located()
    return Terminal(
        name_en=name,
        name_zh=name,
        latitude=at.latitude,
        longitude=at.longitude,
        city=city,
        timezone=city and city.timezone,
    )


def is_airport(code: str) -> bool:
    return code in _airports()


def city_in(text: str) -> City | None:
    """An English address ends with its city, and a Chinese one begins with it."""
    folded, found = fold_text(text), []
    for name, city in _city_names():
        if name in folded and (match := re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z]|[东西南北中]?路)", folded)):
            found.append((match.start() if name.isascii() else -match.start(), len(name), city))
    return max(found, key=lambda one: one[:2])[2] if found else None


def gateway_words(gateway: Gateway, city: City) -> set[str]:
    """What tells it from the city's others: "Haneda", "Gare de Lyon", 西安北."""
    names = {fold_name(_PLAIN_WORDS.sub(" ", fold_text(name))) for name in (gateway.name_en, gateway.name_zh)}
    own = {fold_name(city.name_en), fold_name(city.name_zh)}
    short = {name.removeprefix(prefix) for name in names for prefix in own}
    return {name for name in names | short if len(name) > (3 if name.isascii() else 1)} - own


def _gateway(name: str, kind: Kind, city: City) -> Gateway | None:
    guide, wanted = find_guide(city), "airport" if kind == "flight" else "station"
    gateways = (one for one in (guide.gateways if guide else ()) if one.kind == wanted)
    written = fold_name(_PLAIN_WORDS.sub(" ", fold_text(name)))
    return next((one for one in gateways if any(word in written for word in gateway_words(one, city))), None)


def _airport(code: str, name: str, cities: Sequence[City]) -> Terminal:
    row = _airports()[code]
    at = Located(latitude=row["lat"], longitude=row["lon"])
    named = find_city(row["city"]) or city_in(name)
    near = sorted(
        (km, index) for index, one in enumerate(all_cities()) if (km := one.distance_km(at) or 0) <= _SERVES_KM
    )
    served = [one for one in cities if (guide := find_guide(one)) and any(way.code == code for way in guide.gateways)]
    city = served[-1] if served else named if named and named.country == row["country"] else None
    city = city or (all_cities()[near[0][1]] if near else City(name_en=row["city"] or code, country=row["country"]))
    guide = find_guide(city)
    gateway = next((one for one in (guide.gateways if guide else ()) if one.code == code), None)
    return Terminal(
        name_en=gateway.name_en if gateway else row["name"],
        name_zh=gateway.name_zh if gateway else "",
        latitude=at.latitude,
        longitude=at.longitude,
        code=code,
        city=city,
        timezone=row["tz"],
        minutes=gateway and gateway.minutes,
    )


@cache
def _city_names() -> list[tuple[str, City]]:
    names = ((name, city) for city in all_cities() for name in (city.name_en, city.name_zh, *city.aliases))
    return [(fold_text(name), city) for name, city in names if len(name) > (2 if name.isascii() else 1)]


@cache
def _airports() -> dict[str, Any]:
    import airportsdata

    return dict(airportsdata.load("IATA"))
