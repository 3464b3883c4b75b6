"""Amap's place search, for mainland China. Its terms forbid keeping results, so nothing is cached."""

import asyncio
import re
from typing import Any
from urllib.parse import urlencode

from travel_agent.common.texts import say
from travel_agent.common.web import Fault, ServiceError, Web, reading_reply
from travel_agent.places.free_text import guess_categories, guess_indoor, read_price_and_hours
from travel_agent.places.guide import Area
from travel_agent.places.links import from_gcj02, to_gcj02
from travel_agent.places.merging import place_id
from travel_agent.places.place import City, Located, Place, Source
from travel_agent.places.sources.base import MAX_NAME_LENGTH, Amenities, Found, Question, by_language
from travel_agent.places.usual_visits import with_usual_visit
from travel_agent.settings.values import Settings

# Type codes: sights; museums, exhibition halls, galleries, science museums and planetariums.
_SIGHTS, _MUSEUMS, _RESTAURANTS, _HOTELS = "110000", "140100|140200|140400|140600|140700", "050000", "100100"
_MAJOR_TYPES = ("110201", "110202", "110203")  # World heritage, national and provincial sights.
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
            places = tuple(with_usual_visit(_place(question.city, point)) for point in points if _stands_alone(point))
        credit = (say(question.lang, "sources.amap"), "https://www.amap.com/")
        return Found(places, (credit,) if places else ())

    async def amenities(self, question: Question) -> Amenities:
        eat, stay = await asyncio.gather(*(self._search(question.city, types) for types in (_RESTAURANTS, _HOTELS)))
        with reading_reply():
            return Amenities(eat=tuple(map(_area, eat)), stay=tuple(map(_area, stay)), source="amap")

    async def find(self, name: str, city: City) -> list[Place]:
        points = await self._search(city, "", keywords=name)
        with reading_reply():
            return [_place(city, point) for point in points]

    async def eateries(self, near: Located, city: City) -> list[Area]:
        latitude, longitude = to_gcj02(near.latitude or 0, near.longitude or 0)
        points = await self._search(
            city, _RESTAURANTS, path="around", location=f"{longitude:.6f},{latitude:.6f}", radius="600"
        )
        with reading_reply():
            return list(map(_area, points))

    def serves(self, city: City) -> bool:
        return city.country == "CN" and bool(self._key)

    async def _search(self, city: City, types: str, *, path: str = "text", **query: str) -> list[dict[str, Any]]:
        if not self.serves(city):
            return []
        reply = await self._web.get_json(
            f"/v5/place/{path}",
            key=self._key,
            types=types,
            region=city.name("zh"),
            city_limit="true",
            show_fields="business",
            page_size=25,
            **query,
        )
        with reading_reply():
            if str(reply["status"]) != "1":
                info = _text(reply, "info")
                raise ServiceError(next((fault for word, fault in _FAULTS.items() if word in info), "failed"))
            return [point for point in reply.get("pois") or () if _is_usable(city, point)]


def _stands_alone(point: dict[str, Any]) -> bool:
    """A filled `parent` marks a part of a larger site: a gate or a hall, but also a rated sight of its own."""
    is_major = _text(point, "typecode").startswith(_MAJOR_TYPES) or _text(point, "name").endswith(("景区", "博物馆"))
    return not _text(point, "parent") or (is_major and not re.search("-|[门口处]$", _text(point, "name")))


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
