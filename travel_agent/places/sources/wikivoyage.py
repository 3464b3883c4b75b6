"""Wikivoyage: finding a city's page and its districts in one edition, and keeping what they list."""

import re
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import quote

from travel_agent.common.days import format_day
from travel_agent.common.disk_cache import DiskCache
from travel_agent.common.folding import fold_name
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang, Message, say
from travel_agent.common.web import ServiceError, SharedWork, Web, in_background, reading_reply, web_address
from travel_agent.places.cities import find_city
from travel_agent.places.place import City, Located, Place, Source
from travel_agent.places.sources.base import Amenities, Found, Link, Question
from travel_agent.places.sources.fame import count_sitelinks, rank_by_fame, wikidata_id
from travel_agent.places.sources.wikitext import Listings, Page, read_listings
from travel_agent.places.usual_visits import with_usual_visit
from travel_agent.settings.values import Settings

FRESH_FOR = timedelta(days=14)
MAX_DISTRICTS = 30
_RETRY_AFTER = timedelta(minutes=10)  # When no page was found, or its districts failed.
_MAX_PAGE_LENGTH = 1_000_000
_SAME_CITY_KM, _DAY_TRIP_KM = 40, 150
_LICENCE = ("CC BY-SA 4.0", "https://creativecommons.org/licenses/by-sa/4.0/")
_API = "/w/api.php"
_QUERY = {"action": "query", "format": "json", "formatversion": 2}


class _Article(Record):
    pages: tuple[Listings, ...] = ()
    ranked: tuple[Place, ...] = ()
    lacks_districts: bool = False


class Wikivoyage:
    name: Source = "wikivoyage"

    def __init__(self, settings: Settings, cache_dir: Path | None, edition: Lang) -> None:
        self._edition = edition
        self._web = Web(settings.origins.wikivoyage.replace("{lang}", edition), offline=settings.offline, seconds=8)
        self._wikidata = Web(settings.origins.wikidata, offline=settings.offline, seconds=1.5)
        self._cache = DiskCache(cache_dir, "wikivoyage", _Article)
        self._fetches: SharedWork[_Article] = SharedWork()

    async def places(self, question: Question) -> Found:
        article, notices = await self._article(question)
        places = article.ranked or tuple(place for page in article.pages for place in page.places)
        return Found(places, _credits(question.lang, article.pages[0]) if places else (), notices)

    async def amenities(self, question: Question) -> Amenities:
        article, notices = await self._article(question)
        return Amenities(
            eat=tuple(area for page in article.pages for area in page.eat if _is_near(question.city, area)),
            stay=tuple(area for page in article.pages for area in page.stay if _is_near(question.city, area)),
            source="wikivoyage",
            notices=notices,
        )

    async def _article(self, question: Question) -> tuple[_Article, list[Message]]:
        city = question.city
        key = f"{self._edition} {city.key} {city.latitude} {city.longitude}"
        stored = await self._cache.get(key)
        is_whole = stored is not None and bool(stored.value.pages) and not stored.value.lacks_districts
        if stored and stored.is_fresh(question.now, FRESH_FOR if is_whole else _RETRY_AFTER):
            article = stored.value
        else:
            try:
                article = await self._fetches.run(key, lambda: self._fetch(key, question, may_lack=not is_whole))
            except ServiceError as error:
                if not (stored and stored.value.pages):
                    raise
                return stored.value, [_stale_notice(error, format_day(question.lang, stored.fetched_at.date()))]
        return article, [Message("sources.districts_missing")] if article.lacks_districts else []

    async def _fetch(self, key: str, question: Question, *, may_lack: bool) -> _Article:
        page = await self._find_page(question.city)
        pages, lacks_districts = [page] if page else [], False
        if page and (districts := page.districts()[:MAX_DISTRICTS]):
            try:
                pages += [district for district in await self._pages(districts) if district.title != page.title]
            except ServiceError:
                if not may_lack:
                    raise
                lacks_districts = True
        listings = await in_background(lambda: self._read(pages, question.city))
        places = [place for one in listings for place in one.places if _is_near(question.city, place)]
        scores = _scores(listings)
        items = [item for place in sorted(places, key=lambda place: -scores[place.id]) if (item := wikidata_id(place))]
        sitelinks = {}
        with suppress(ServiceError):  # The page's own signs then serve alone.
            sitelinks = await count_sitelinks(self._wikidata, list(dict.fromkeys(items)))
        ranked = await in_background(lambda: rank_by_fame(places, scores, sitelinks, question.city))
        article = _Article(
            pages=[one.replace(places=(), scores={}) for one in listings],
            ranked=tuple(map(with_usual_visit, ranked)),
            lacks_districts=lacks_districts,
        )
        await self._cache.put(key, article, question.now)
        return article

    def _read(self, pages: list[Page], city: City) -> list[Listings]:
        with reading_reply():
            return [read_listings(page, city, self._edition) for page in pages if _is_near(city, page.centre)]

    async def _find_page(self, city: City) -> Page | None:
        """By name; failing that, or if the name is also an island's or a region's, by position."""
        name = (city.name_zh if self._edition == "zh" else city.name_en).partition(",")[0].replace("|", " ")
        suffixes = ("市",) if self._edition == "zh" else (" (city)", f" ({city.region})" if city.region else "")
        titles = list(dict.fromkeys(name + suffix for suffix in ("", *suffixes)))
        pages = [page for page in (await self._pages(titles) if name else []) if _fits(city, page)]
        if city.latitude is not None and not any(page.is_city for page in pages):
            nearby = await self._pages(await self._titles_near(city))
            pages += [page for page in nearby if _names_city(page, city) and _fits(city, page)]
        return min(pages, key=lambda page: not page.is_city, default=None)

    async def _titles_near(self, city: City) -> list[str]:
        position = f"{city.latitude}|{city.longitude}"
        reply = await self._web.get_json(
            _API, **_QUERY, list="geosearch", gscoord=position, gsradius=10_000, gslimit=10
        )
        with reading_reply():
            titles = (hit["title"].partition("/")[0] for hit in reply.get("query", {}).get("geosearch", ()))
            return list(dict.fromkeys(titles))[:4]

    async def _pages(self, titles: list[str]) -> list[Page]:
        """Those that exist, in the order asked for as far as titles were not redirected."""
        if not titles:
            return []
        reply = await self._web.get_json(
            _API,
            **_QUERY,
            prop="revisions|info",
            rvprop="ids|timestamp|content",
            rvslots="main",
            inprop="url",
            redirects=1,
            converttitles=1,
            titles="|".join(titles),
        )
        with reading_reply():
            pages = [
                Page(
                    title=page["title"],
                    url=web_address(page.get("fullurl")) or f"{self._web.origin}/wiki/{quote(page['title'])}",
                    text=page["revisions"][0]["slots"]["main"]["content"][:_MAX_PAGE_LENGTH] + "\n",
                )
                for page in reply["query"].get("pages", ())
                if page.get("revisions")
            ]
        return sorted(pages, key=lambda page: titles.index(page.title) if page.title in titles else len(titles))


def _scores(listings: list[Listings]) -> dict[str, float]:
    """What a city's own page names is known beyond its district."""
    scores: dict[str, float] = {}
    for index, page in enumerate(listings):
        for place_id, score in page.scores.items():
            scores[place_id] = max(scores.get(place_id, -9), score + 2 * (index == 0 < len(listings) - 1))
    return scores


def _fits(city: City, page: Page) -> bool:
    if page.is_disambiguation:
        return False
    distance = city.distance_km(page.centre)
    if distance is not None:
        return distance <= (_SAME_CITY_KM if page.is_city else _DAY_TRIP_KM)
    # Without coordinates to compare, a bare title is the best-known bearer of the name.
    return (city.latitude is None and "," not in city.name("en")) or find_city(page.title) == city.replace(region="")


def _names_city(page: Page, city: City) -> bool:
    """A page that is merely near may be the next town's. Its first brackets give the name in other languages."""
    title = fold_name(page.title.partition("(")[0]).removesuffix("市")
    brackets = re.search(r"''' ?[(（]([^)）]{1,200})", page.introduction)
    other_names = fold_name(brackets[1]) if brackets else ""
    names = [fold_name(name.partition(",")[0]) for name in (city.name_en, city.name_zh) if name]
    return any(name == title or name in other_names for name in names)


def _is_near(city: City, other: Located) -> bool:
    return (city.distance_km(other) or 0) <= _DAY_TRIP_KM


def _credits(lang: Lang, page: Listings) -> tuple[Link, ...]:
    return (say(lang, "sources.wikivoyage_credit", page=page.title), page.url), _LICENCE


def _stale_notice(error: ServiceError, day: str) -> Message:
    return Message("sources.source_stale", source=Message("sources.wikivoyage"), cause=error.cause, day=day)
