"""Photon, a search of OpenStreetMap: where a named place is, and what there is to eat near one."""

from typing import Any

from travel_agent.common.web import Web, reading_reply
from travel_agent.places.free_text import guess_categories, guess_indoor
from travel_agent.places.guide import Area
from travel_agent.places.merging import place_id
from travel_agent.places.place import City, Located, Place, Source
from travel_agent.places.sources.base import MAX_NAME_LENGTH, by_language
from travel_agent.settings.values import Settings

_OSM_TYPES = {"N": "node", "W": "way", "R": "relation"}


class Photon:
    name: Source = "osm"

    def __init__(self, settings: Settings) -> None:
        self._web = Web(settings.origins.photon, offline=settings.offline, seconds=3)

    async def find(self, name: str, city: City) -> list[Place]:
        """It forgives typing errors, so the caller checks the names. It refuses `lang=zh`."""
        where = {"lat": city.latitude, "lon": city.longitude, "lang": "en" if name.isascii() else "default"}
        reply = await self._web.get_json("/api", q=name, limit=8, **where)
        with reading_reply():
            return [_place(city, feature) for feature in _named(reply)]

    async def eateries(self, near: Located, city: City) -> list[Area]:
        where = {"lat": near.latitude, "lon": near.longitude, "radius": 0.6}
        reply = await self._web.get_json("/reverse", osm_tag="amenity:restaurant", limit=12, **where)
        with reading_reply():
            places = [_place(city, feature) for feature in _named(reply)]
        return [Area(**one.model_dump(include=set(Area.model_fields))) for one in places]


def _named(reply: dict[str, Any]) -> list[dict[str, Any]]:
    return [one for one in reply["features"] if 0 < len(one["properties"].get("name", "")) <= MAX_NAME_LENGTH]


def _place(city: City, feature: dict[str, Any]) -> Place:
    about, (longitude, latitude) = feature["properties"], feature["geometry"]["coordinates"]
    kind = _OSM_TYPES.get(about.get("osm_type"))
    return Place(
        id=place_id(city, about["name"]),
        city=city.key,
        **by_language("name", about["name"]),
        latitude=latitude,
        longitude=longitude,
        categories=guess_categories(about["name"], about.get("osm_value", "")),
        indoor=guess_indoor(about["name"]),
        address=" ".join(filter(None, (about.get("housenumber"), about.get("street")))) or None,
        source="osm",
        source_url=kind and f"https://www.openstreetmap.org/{kind}/{int(about['osm_id'])}",
    )
