"""Tavily's web search, through its SDK. Never asked without a key: the SDK would send the query all the same."""

import time
from datetime import date
from importlib import import_module
from typing import Any

from travel_agent.common.days import format_month
from travel_agent.common.texts import Lang, say
from travel_agent.common.web import (
    Fault,
    ServiceError,
    SharedWork,
    Web,
    in_background,
    reading_reply,
    web_address,
)
from travel_agent.places.place import City, Place, Source
from travel_agent.places.sources.base import Found, Question, shorten
from travel_agent.places.sources.closures import Notice, find_closure
from travel_agent.places.sources.excerpts import Excerpt, places_in
from travel_agent.settings.values import Settings

MAX_QUERY_LENGTH = 400
_MAX_RESULTS = 6
_MAX_EXCERPT_LENGTH = 8000
_REUSE_SECONDS = 1800  # Each search costs the user a credit.


class Tavily:
    name: Source = "tavily"

    def __init__(self, settings: Settings, key: str) -> None:
        self._web = Web(settings.origins.tavily, offline=settings.offline)
        self._key = key
        self._searches: SharedWork[list[Excerpt]] = SharedWork()
        self._recent: dict[str, tuple[float, list[Excerpt]]] = {}

    async def places(self, question: Question) -> Found:
        city, lang = question.city, question.lang
        excerpts = await self._search(say(lang, "sources.sights_query", city=_label(city, lang), words=question.words))
        if not excerpts:
            return Found(())
        places = await in_background(lambda: tuple(place for excerpt in excerpts for place in places_in(excerpt, city)))
        return Found(places, tuple((shorten(excerpt.title, 100) or excerpt.url, excerpt.url) for excerpt in excerpts))

    async def closure_notice(self, place: Place, city: City, day: date) -> Notice | None:
        lang: Lang = "zh" if city.country in ("CN", "HK", "MO", "TW") else "en"
        when = {"year": day.year, "month": format_month(lang, day.month), "day": day.day}
        query = say(lang, "sources.closure_query", place=place.name(lang), city=_label(city, lang), **when)
        excerpts = await self._search(query)
        return await in_background(lambda: find_closure(excerpts, place, city, day))

    async def _search(self, query: str) -> list[Excerpt]:
        if not self._key:
            return []
        if not self._web.is_allowed:
            raise ServiceError("offline")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ServiceError("bad_key")
        query = " ".join(query.split())[:MAX_QUERY_LENGTH]
        self._recent = {asked: kept for asked, kept in self._recent.items() if kept[0] > time.monotonic()}
        if query in self._recent:
            return self._recent[query][1]
        return await self._searches.run(query, lambda: self._ask(query))

    async def _ask(self, query: str) -> list[Excerpt]:
        await in_background(lambda: import_module("tavily"))  # Loading it must not count against the server's time.
        reply = await self._web.run(lambda: self._call(query))
        with reading_reply():
            if reply.get("error") or reply.get("detail"):
                raise ServiceError("failed")
            excerpts = [
                Excerpt(str(result.get("title") or ""), url, str(result.get("content") or "")[:_MAX_EXCERPT_LENGTH])
                for result in reply["results"][:_MAX_RESULTS]
                if (url := web_address(result.get("url")))
            ]
        self._recent[query] = time.monotonic() + _REUSE_SECONDS, excerpts
        return excerpts

    def _call(self, query: str) -> Any:
        from tavily import TavilyClient, errors

        client = TavilyClient(self._key, api_base_url=self._web.origin)
        fault: Fault
        try:
            return client.search(query, search_depth="basic", max_results=_MAX_RESULTS, timeout=self._web.seconds)
        except errors.TimeoutError:
            raise TimeoutError from None
        except errors.InvalidAPIKeyError:
            fault = "bad_key"
        except errors.ForbiddenError:
            fault = "quota"
        except errors.UsageLimitExceededError:
            fault = "busy"
        except (ValueError, AttributeError, RecursionError):
            fault = "unreadable"
        except Exception as error:  # Those of `requests`, which quote the request.
            status = getattr(getattr(error, "response", None), "status_code", None)
            fault = "busy" if status == 503 else "failed" if status or not isinstance(error, OSError) else "unreachable"
        finally:
            client.close()
        raise ServiceError(fault)


def _label(city: City, lang: Lang) -> str:
    return city.name(lang) if city.region in city.name(lang) else f"{city.name(lang)} {city.region}"
