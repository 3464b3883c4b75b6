"""Amap's place search, for mainland China. Its terms forbid keeping results, so nothing is cached."""

import asyncio
from typing import Any
from urllib.parse import urlencode

from travel_agent.common.texts import say
from travel_agent.common.web import Fault, ServiceError, Web, reading_reply
from travel_agent.places.free_text import guess_categories, guess_indoor, read_price_and_hours
from travel_agent.places.guide import Area
from travel_agent.places.links import to_gcj02
from travel_agent.places.merging import place_id
from travel_agent.places.place import City, Located, Place, Source
from travel_agent.places.sources.base import MAX_NAME_LENGTH, Amenities, Found, Question, by_language
from travel_agent.settings.values import Settings

# Type codes: sights; museums, exhibition halls, galleries, science museums and planetariums.
_SIGHTS, _MUSEUMS, _RESTAURANTS, _HOTELS = "110000", "140100|140200|140400|140600|140700", "050000", "100100"
_FAULTS: dict[str, Fault] = {"KEY": "bad_key", "DAILY": "quota", "QPS": "busy", "FREQUENT": "busy"}
_SHUT_MARKS = ("暂停", "停业", "已关闭", "建设中", "装修中", "不对外开放")
_CITY_RADIUS_KM = 200  # A Chinese city takes in its counties.


class Amap:
    name: Source = "amap"

    def __init__(self, settings: Settings, key: str) -> None:
        self._web = Web(settings.origins.amap, offline=settings.offline)
        self._key = key

    async def places(self, question: Question) -> Found:
        points = await self._search(question.city, f"{_SIGHTS}|{_MUSEUMS}")
        with reading_reply():
            # A filled `parent` marks a gate or a hall inside a larger site.
            places = tuple(_place(question.city, point) for point in points if not _text(point, "parent"))
        credit = (say(question.lang, "sources.amap"), "https://www.amap.com/")
        return Found(places, (credit,) if places else ())

    async def amenities(self, question: Question) -> Amenities:
        eat, stay = await asyncio.gather(*(self._search(question.city, types) for types in (_RESTAURANTS, _HOTELS)))
        with reading_reply():
            return Amenities(eat=tuple(map(_area, eat)), stay=tuple(map(_area, stay)), source="amap")

    async def _search(self, city: City, types: str) -> list[dict[str, Any]]:
        if city.country != "CN" or not self._key:
            return []
        reply = await self._web.get_json(
            "/v5/place/text",
            key=self._key,
            types=types,
            region=city.name("zh"),
            city_limit="true",
            show_fields="business",
            page_size=25,
        )
        with reading_reply():
            if str(reply["status"]) != "1":
                info = _text(reply, "info")
                raise ServiceError(next((fault for word, fault in _FAULTS.items() if word in info), "failed"))
            return [point for point in reply.get("pois") or () if _is_usable(city, point)]


def from_gcj02(latitude: float, longitude: float) -> tuple[float, float]:
    """To WGS-84. The shift varies slowly, so subtracting it twice is right to a few centimetres."""
    north, east = latitude, longitude
    for _ in range(2):
        shifted_north, shifted_east = to_gcj02(north, east)
        north, east = north + latitude - shifted_north, east + longitude - shifted_east
    return round(north, 6), round(east, 6)


def _is_usable(city: City, point: dict[str, Any]) -> bool:
    name = _text(point, "name")
    # Given a region that it does not know, Amap answers for the whole country.
    is_near = (city.distance_km(Located(**_position(point))) or 0) <= _CITY_RADIUS_KM
    return 0 < len(name) <= MAX_NAME_LENGTH and is_near and not any(mark in name for mark in _SHUT_MARKS)


def _place(city: City, point: dict[str, Any]) -> Place:
    name, business = _text(point, "name"), point.get("business") or {}
    # `cost` is what visitors spend on average, and zero only says that nobody reported it.
    cost = _text(business, "cost") if _text(business, "cost").strip("0.") else ""
    kind = _text(point, "type").partition("|")[0].rpartition(";")[2]
    return Place(
        id=place_id(city, name),
        city=city.key,
        **by_language("name", name),
        **_position(point),
        **read_price_and_hours(cost, _text(business, "opentime_week"), "CNY"),
        categories=guess_categories(name, kind),
        indoor=guess_indoor(name),
        address=_text(point, "address") or None,
        phone=_text(business, "tel") or None,
        source="amap",
        source_url=_page(point),
    )


def _area(point: dict[str, Any]) -> Area:
    about = (_text(point.get("business") or {}, "keytag"), _text(point, "address"))
    return Area(
        **by_language("name", _text(point, "name")),
        **_position(point),
        why_zh="，".join(filter(None, about)),
        source_url=_page(point),
    )


def _position(point: dict[str, Any]) -> dict[str, Any]:
    if not _text(point, "location"):
        return {}
    longitude, latitude = map(float, _text(point, "location").split(","))
    return dict(zip(("latitude", "longitude"), from_gcj02(latitude, longitude), strict=True))


def _page(point: dict[str, Any]) -> str:
    return "https://uri.amap.com/poidetail?" + urlencode({"poiid": _text(point, "id")})


def _text(entry: dict[str, Any], name: str) -> str:
    """An empty value may be "", [] or absent."""
    value = entry.get(name)
    return value.strip() if isinstance(value, str) else ""
