"""A place's photo from Wikimedia, with its author and licence. Its article must lie where the place does."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from travel_agent.common.web import ServiceError, Web, in_background, reading_reply
from travel_agent.pictures.shelf import Label, Shelf, as_picture
from travel_agent.places.place import Located
from travel_agent.settings.values import Settings

MOST_BYTES = 50 * 2**20
_TITLES_A_CALL, _WIDTH = 50, 330  # One of the few widths that Wikimedia serves.
_CALLS_A_MINUTE = {False: 8, True: 150}  # By whether there is a contact. The rest is left for place searches.
_KEPT_SECONDS = 90 * 24 * 3600
_PUBLIC_SOURCES = ("guide", "wikivoyage", "osm", "amap")
_WIDE_KINDS = {"nature", "hiking", "beach", "park"}


class Subject(NamedTuple):
    title: str
    latitude: float
    longitude: float
    within_km: float

    @classmethod
    def of(cls, place: Any) -> "Subject | None":
        """Of a `Place` or a `Card`. The names on a user's own lists stay on this computer."""
        title = place.wikipedia or place.name_en
        if place.source not in _PUBLIC_SOURCES or None in (place.latitude, place.longitude) or not title:
            return None
        km = 8 if _WIDE_KINDS & set(place.categories) else 1.5
        return cls(title.replace("|", " "), place.latitude, place.longitude, km)


class Photo(NamedTuple):
    picture: bytes
    label: Label


class Photos:
    def __init__(self, settings: Settings, cache_dir: Path | None) -> None:
        web = partial(Web, offline=settings.offline, seconds=10, contact=settings.contact)
        self._wikipedia, self._commons = web(settings.origins.wikipedia), web(settings.origins.commons)
        self._is_on = settings.photos
        self._shelf = Shelf(cache_dir, "photos", MOST_BYTES)
        self._calls: deque[float] = deque(maxlen=_CALLS_A_MINUTE[bool(settings.contact)])
        self._one_batch = asyncio.Lock()

    async def fetch(self, subjects: Sequence[Subject], found: Callable[[Subject, Photo], object]) -> None:
        """Those on disk come first. Raises `ServiceError`."""
        missing = []
        for subject in dict.fromkeys(subjects if self._is_on else ()):
            label, picture = await in_background(partial(self._shelf.get, repr(subject))) or (None, b"")
            if label and picture:
                found(subject, Photo(picture, label))
            elif label is None or label.fresh_until < time.time():
                missing.append(subject)
        for start in range(0, len(missing) if self._wikipedia.is_allowed else 0, _TITLES_A_CALL):
            async with self._one_batch:
                await self._fetch_batch(missing[start : start + _TITLES_A_CALL], found)

    async def _fetch_batch(self, subjects: list[Subject], found: Callable[[Subject, Photo], object]) -> None:
        articles = await self._pages(
            self._wikipedia, [one.title for one in subjects], prop="coordinates|pageimages", redirects=1, colimit="max",
            piprop="thumbnail|name", pithumbsize=_WIDTH, pilicense="free", pilimit="max",
        )  # fmt: skip
        with reading_reply():
            near = {one: page for one in subjects if _shows(page := articles.get(one.title, {}), one)}
            names = {one: f"File:{page['pageimage']}" for one, page in near.items()}
        files = await self._pages(
            self._commons, list(names.values()), prop="imageinfo", iiprop="extmetadata",
            iiextmetadatafilter="Artist|LicenseShortName",
        )  # fmt: skip
        for subject in subjects:
            label, picture = Label(fresh_until=time.time() + _KEPT_SECONDS), b""
            if subject in near:
                with reading_reply():
                    label = self._credit(label, names[subject], files.get(names[subject], {}))
                    url = near[subject]["thumbnail"]["source"]
                    is_ours = self._is_wikimedia(url)
                if label.licence and is_ours:
                    picture = await self._download(url)
            await in_background(partial(self._shelf.put, repr(subject), label, picture))
            if picture:
                found(subject, Photo(picture, label))

    async def _download(self, url: str) -> bytes:
        try:
            return as_picture(await self._commons.get(url))
        except ServiceError as error:
            if error.fault == "too_large":  # It would fail again, and hold up the rest each time.
                return b""
            raise

    async def _pages(self, web: Web, titles: list[str], **query: object) -> dict[str, dict[str, Any]]:
        """By the titles as they were asked for."""
        if not titles:
            return {}
        if len(self._calls) == self._calls.maxlen:
            await asyncio.sleep(self._calls[0] + 60 - time.monotonic())
        self._calls.append(time.monotonic())
        reply = await web.get_json(
            "/w/api.php", action="query", format="json", formatversion=2, titles="|".join(titles), **query
        )
        with reading_reply():
            pages = {page["title"]: page for page in reply["query"]["pages"]}
            for step in (*reply["query"].get("redirects", ()), *reply["query"].get("normalized", ())):
                pages[step["from"]] = pages.get(step["to"], {})
        return pages

    def _credit(self, label: Label, name: str, page: dict[str, Any]) -> Label:
        from html_text import extract_text

        facts = page.get("imageinfo", [{}])[0].get("extmetadata", {})
        author, licence = (
            " ".join(extract_text(str(facts.get(key, {}).get("value", ""))).split())[:80]
            for key in ("Artist", "LicenseShortName")
        )
        return label.replace(
            author=author, licence=licence, page=f"{self._commons.origin}/wiki/{quote(name, safe=':')}"
        )

    def _is_wikimedia(self, url: str) -> bool:
        host = urlsplit(url).netloc
        return host.endswith(".wikimedia.org") or host in (
            urlsplit(w.origin).netloc for w in (self._commons, self._wikipedia)
        )


def _shows(page: dict[str, Any], subject: Subject) -> bool:
    here = Located(latitude=subject.latitude, longitude=subject.longitude)
    spots = (Located(latitude=one["lat"], longitude=one["lon"]) for one in page.get("coordinates", ()))
    is_there = any((here.distance_km(spot) or 0) <= subject.within_km for spot in spots)
    return is_there and "thumbnail" in page and "pageimage" in page
