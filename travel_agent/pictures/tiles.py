"""Map tiles by OpenStreetMap's policy: only those in view, two at a time, kept as long as the server says."""

import asyncio
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from travel_agent.common.web import ServiceError, Web, in_background
from travel_agent.pictures.shelf import Label, Shelf, as_picture
from travel_agent.settings.values import Settings

MOST_BYTES = 100 * 2**20
_USUAL_SECONDS = 7 * 24 * 3600
_TIANDITU_LAYERS = ("vec", "cva")  # The map, and its labels.


class Tile(NamedTuple):
    zoom: int
    x: int
    y: int
    in_china: bool = False


class Tiles:
    def __init__(self, settings: Settings, tianditu_key: str, cache_dir: Path | None) -> None:
        self.is_on = settings.map_tiles
        self.has_tianditu = bool(tianditu_key)
        self._key = tianditu_key
        self._osm = Web(settings.origins.tiles, offline=settings.offline, seconds=10, contact=settings.contact)
        self._tianditu = Web(settings.origins.tianditu, offline=settings.offline, seconds=10)
        self._shelf = Shelf(cache_dir, "tiles", MOST_BYTES)
        self._turns = asyncio.Semaphore(2)

    async def get(self, tile: Tile, is_wanted: Callable[[], bool] = lambda: True) -> list[bytes]:
        """Its layers, lowest first; none if it left the view while it waited. Raises `ServiceError`."""
        if not self.is_on:
            raise ServiceError("offline")
        if not (tile.in_china and self._key):
            layers = [await self._layer(self._osm, f"/{tile.zoom}/{tile.x}/{tile.y}.png", "", is_wanted)]
        else:
            key = "&" + urlencode({"tk": self._key})
            layers = [await self._layer(self._tianditu, _wmts(tile, name), key, is_wanted) for name in _TIANDITU_LAYERS]
        return layers if all(layers) else []

    async def _layer(self, web: Web, path: str, key: str, is_wanted: Callable[[], bool]) -> bytes:
        url = web.origin + path
        stored = await in_background(lambda: self._shelf.get(url))
        label, kept = stored or (Label(fresh_until=0), b"")
        if time.time() < label.fresh_until:
            return kept
        async with self._turns:
            if not is_wanted():
                return kept
            try:
                reply = await web.fetch(url + key, etag=label.etag)
                picture = kept if reply.body is None else as_picture(reply.body)
            except ServiceError:
                if kept:
                    return kept
                raise
        age = re.search(r"max-age=(\d{1,9})", reply.headers.get("cache-control", ""))
        fresh_until = time.time() + (int(age[1]) if age else _USUAL_SECONDS)
        renewed = Label(fresh_until=fresh_until, etag=reply.headers.get("etag", label.etag))
        await in_background(lambda: self._shelf.put(url, renewed, picture))
        return picture


def _wmts(tile: Tile, layer: str) -> str:
    return (
        f"/{layer}_w/wmts?SERVICE=WMTS&REQUEST=GetTile&VERSION=1.0.0&LAYER={layer}&STYLE=default&TILEMATRIXSET=w"
        f"&FORMAT=tiles&TILEMATRIX={tile.zoom}&TILEROW={tile.y}&TILECOL={tile.x}"
    )
