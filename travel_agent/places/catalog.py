"""Every place that is known for a city: the guide, the user's lists and the online sources."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlencode

from travel_agent.common.disk_cache import cache_dir
from travel_agent.common.folding import fold_name
from travel_agent.common.texts import LANGS, Lang, Message, RefusalError
from travel_agent.common.web import ServiceError, in_background
from travel_agent.places.geocoding import Geocoder, Location
from travel_agent.places.guide import Area, find_guide
from travel_agent.places.merging import is_same_name, merge_places
from travel_agent.places.own_places import OwnPlaces
from travel_agent.places.place import City, Located, Place
from travel_agent.places.sources.amap import Amap
from travel_agent.places.sources.base import Amenities, AmenitySource, Found, Question
from travel_agent.places.sources.closures import Notice
from travel_agent.places.sources.photon import Photon
from travel_agent.places.sources.tavily import Tavily
from travel_agent.places.sources.wikivoyage import Wikivoyage
from travel_agent.places.usual_visits import with_usual_visit
from travel_agent.settings.values import Keys, Settings

__all__ = ["Amenities", "Catalog", "Found", "Location", "Notice"]

Answer = TypeVar("Answer", Found, Amenities)
DEADLINE_SECONDS = 4.5
PATIENCE_SECONDS = 2.5  # The deadline once there is enough to show.
_ENOUGH, _IN_REACH_KM = 3, 80
_MAX_AMENITIES = 12


class Catalog:
    """Use it from one event loop. No method raises for a service's fault."""

    def __init__(self, settings: Settings, keys: Keys, data_dir: Path, *, keeps_cache: bool = True) -> None:
        self.cache_dir = cache_dir(data_dir) if keeps_cache else None
        self.own = OwnPlaces(data_dir)
        self._geocoder = Geocoder(settings, self.cache_dir)
        self._tavily = Tavily(settings, keys.tavily.strip())
        self._amap, self._photon = Amap(settings, keys.amap.strip()), Photon(settings)
        # Most trusted first. The order ignores the user's language, so that a place keeps its id in both.
        self._directories: list[AmenitySource] = [
            *(Wikivoyage(settings, self.cache_dir, edition) for edition in sorted(LANGS)),
            self._amap,
        ]
        self._merged: dict[City, tuple[tuple[Place, ...], tuple[Place, ...]]] = {}

    def local_places(self, city: City) -> tuple[Place, ...]:
        """The guide's and the user's. An unreadable file of imports counts as empty; `search` reports it."""
        return self._local(city).places

    def own_cities(self) -> tuple[City, ...]:
        with suppress(RefusalError):
            return self.own.cities()
        return ()

    async def locate(self, city: City) -> Location:
        started = time.monotonic()
        location = await self._geocoder.locate(city, now=datetime.now(UTC))
        return replace(location, seconds=time.monotonic() - started)

    async def search(
        self,
        city: City,
        *,
        lang: Lang,
        query: str | Callable[[], Awaitable[str]] = "",
        now: datetime,
        seconds: float = math.inf,
        on_listed: Callable[[tuple[Place, ...]], None] = lambda places: None,
    ) -> Found:
        """Only the web search waits for a `query` that is still to come.

        `on_listed` gets the other sources' places if they have all answered before it.
        """
        local, question = self._local(city), Question(city, lang, now)
        sources = () if find_guide(city) else self._directories
        listings = [(source.name, asyncio.create_task(source.places(question))) for source in sources]

        async def merged(answers: list[Found]) -> tuple[Place, ...]:
            online = [place for answer in answers for place in answer.places]
            return await in_background(lambda: merge_places(city, [*local.places, *online])) if online else local.places

        async def search_web() -> Found:
            return await self._tavily.places(
                replace(question, words=query if isinstance(query, str) else await query())
            )

        async def announce() -> None:
            results = await asyncio.gather(*(task for _, task in listings), return_exceptions=True)
            if not web.done():
                on_listed(await merged([result for result in results if isinstance(result, Found)]))

        web, announcing = asyncio.create_task(search_web()), asyncio.create_task(announce())
        try:
            answers, notices = await _side_by_side(
                [*listings, (self._tavily.name, web)],
                has_enough=lambda so_far: sum(len(answer.places) for answer in (local, *so_far)) >= _ENOUGH,
                seconds=seconds,
            )
        finally:
            announcing.cancel()
        places = await merged(answers)
        if places:
            notices = [notice for notice in notices if notice.text_id != "sources.search_offline"]
        links = {url: (title, url) for answer in answers for title, url in answer.links}
        return Found(places, tuple(links.values()), local.notices + notices)

    async def amenities(self, city: City, *, lang: Lang, now: datetime, seconds: float = math.inf) -> Amenities:
        if guide := find_guide(city):
            return Amenities(guide.dishes, guide.food_streets, guide.stay_areas, "guide")
        answers, notices = await _side_by_side(
            [(source.name, source.amenities(Question(city, lang, now))) for source in self._directories],
            has_enough=lambda so_far: any(answer.eat and answer.stay for answer in so_far),
            seconds=seconds,
        )
        return Amenities(
            eat=_best_areas([area for answer in answers for area in answer.eat], lang),
            stay=_best_areas([area for answer in answers for area in answer.stay], lang),
            source=next((answer.source for answer in answers if answer.eat or answer.stay), None),
            notices=notices,
        )

    async def fetch_ahead(self, city: City, *, lang: Lang, now: datetime) -> list[Message]:
        """With no deadline, into the cache. Amap's terms allow none."""
        notices = []
        for source in (one for one in self._directories if one is not self._amap and not find_guide(city)):
            try:
                notices += (await source.places(Question(city, lang, now))).notices
            except ServiceError as error:
                notices += _failure(source.name, error) or [Message("sources.search_offline")]
        return notices

    async def find_place(self, name: str, city: City) -> Found:
        """One at most, whose name and position bear the search out. It keeps the name that it was asked by."""
        source = self._amap if self._amap.serves(city) else self._photon
        try:
            found = await source.find(name, city) if city.latitude is not None else []
        except ServiceError as error:
            return Found(notices=_failure(source.name, error))
        fitting = [
            one
            for one in found
            if (one.distance_km(city) or 0) <= _IN_REACH_KM and is_same_name(name, one.name("en"), city)
        ]
        best = min(
            fitting,
            key=lambda one: (fold_name(one.name("en")) != fold_name(name), (one.distance_km(city) or 0) > 15),
            default=None,
        )
        return Found((with_usual_visit(best.replace(aliases=(name,))),) if best else ())

    async def eateries_near(self, spot: Located, city: City) -> Amenities:
        source = self._amap if self._amap.serves(city) else self._photon
        try:
            return Amenities(eat=tuple(await source.eateries(spot, city)), source=source.name)
        except ServiceError as error:
            return Amenities(notices=_failure(source.name, error))

    async def closure_notice(self, place: Place, city: City, day: date) -> Notice | None:
        """None means that no notice was found, not that the place is open."""
        with suppress(ServiceError):
            return await self._tavily.closure_notice(place, city, day)
        return None

    @staticmethod
    def hotel_search_url(city: City, lang: Lang) -> str:
        if city.country == "CN":
            return "https://uri.amap.com/search?" + urlencode({"keyword": "酒店", "city": city.name("zh")})
        where = ", ".join(filter(None, (city.name("en"), city.region)))
        query = {"ss": where, "lang": "zh-cn" if lang == "zh" else "en-us"}
        return "https://www.booking.com/searchresults.html?" + urlencode(query)

    def _local(self, city: City) -> Found:
        guide = find_guide(city)
        bundled = guide.places if guide else ()
        try:
            own = self.own.places(city)
        except RefusalError as refusal:
            return Found(bundled, notices=[refusal.message])
        if not own or not bundled:
            return Found(own or bundled)
        if city not in self._merged or self._merged[city][0] is not own:
            self._merged[city] = own, merge_places(city, bundled + own)
        return Found(self._merged[city][1])


async def _side_by_side(
    calls: Sequence[tuple[str, Awaitable[Answer]]],
    *,
    has_enough: Callable[[list[Answer]], bool],
    seconds: float,
) -> tuple[list[Answer], list[Message]]:
    """The answers that came in time, in the order asked, and a notice for each source that gave none."""
    tasks = [asyncio.ensure_future(call) for _, call in calls]
    clock = asyncio.get_running_loop().time
    started, pending = clock(), set(tasks)
    answers: list[Answer] = []
    try:
        while pending:
            left = started + min(seconds, PATIENCE_SECONDS if has_enough(answers) else DEADLINE_SECONDS) - clock()
            done, pending = await asyncio.wait(pending, timeout=max(left, 0), return_when=asyncio.FIRST_COMPLETED)
            answers = [task.result() for task in tasks if task not in pending and not _fault(task)]
            if not done:
                break
    finally:
        for task in pending:
            task.cancel()
    notices = [notice for answer in answers for notice in answer.notices]
    for (name, _), task in zip(calls, tasks, strict=True):
        if error := ServiceError("timeout") if task in pending else _fault(task):
            failed = Message("sources.source_failed", source=Message(f"sources.{name}"), cause=error.cause)
            notices.append(Message("sources.search_offline") if error.fault == "offline" else failed)
    return answers, list({repr(notice): notice for notice in notices}.values())


def _failure(source: str, error: ServiceError) -> list[Message]:
    failed = Message("sources.source_failed", source=Message(f"sources.{source}"), cause=error.cause)
    return [] if error.fault == "offline" else [failed]


def _fault(task: asyncio.Future[Answer]) -> ServiceError | None:
    error = task.exception()
    return error if isinstance(error, ServiceError) else None


def _best_areas(areas: list[Area], lang: Lang) -> tuple[Area, ...]:
    """Without repeats, those described in the user's language first."""
    best, seen = [], set[str]()
    for area in sorted(
        areas, key=lambda area: (not (area.why_zh if lang == "zh" else area.why_en), not (area.why_zh or area.why_en))
    ):
        names = {fold_name(name) for name in (area.name_en, area.name_zh) if name}
        if not names & seen:
            best.append(area)
        seen |= names
    return tuple(best[:_MAX_AMENITIES])
