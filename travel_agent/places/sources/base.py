"""What every online source of places offers."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

from travel_agent.common.folding import has_chinese
from travel_agent.common.texts import Lang, Message
from travel_agent.places.guide import Area, Dish
from travel_agent.places.place import City, Place, Source

Link = tuple[str, str]  # A title and its address.
MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class Question:
    city: City
    lang: Lang
    now: datetime
    words: str = ""  # Weather and preferences, for a source that searches by text.


@dataclass(frozen=True)
class Found:
    places: tuple[Place, ...] = ()
    links: tuple[Link, ...] = ()  # The web pages that were read.
    notices: list[Message] = field(default_factory=list)


@dataclass(frozen=True)
class Amenities:
    dishes: tuple[Dish, ...] = ()
    eat: tuple[Area, ...] = ()
    stay: tuple[Area, ...] = ()
    source: Source | None = None  # The first that gave something.
    notices: list[Message] = field(default_factory=list)


class PlaceSource(Protocol):
    """Its methods may raise `ServiceError`."""

    @property
    def name(self) -> Source: ...

    async def places(self, question: Question) -> Found: ...


class AmenitySource(PlaceSource, Protocol):
    async def amenities(self, question: Question) -> Amenities: ...


def by_language(field_name: str, text: str) -> dict[str, Any]:
    """`text` as the `_zh` or `_en` field, by its script."""
    return {f"{field_name}_{'zh' if has_chinese(text) else 'en'}": text}


def shorten(text: str, limit: int = 200) -> str:
    """At the end of a sentence where there is one."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    end = max(text.rfind(mark, 0, limit) for mark in (". ", "! ", "。", "！"))
    return text[: end + 1] if end > limit // 4 else text[: limit - 1].rstrip() + "…"
