"""Facts from the free text of lists and web pages. Whatever is not clear stays unknown."""

import re
import tomllib
from functools import cache
from typing import Any

from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import fold_text
from travel_agent.common.preferences import CATEGORIES, Category
from travel_agent.places.hours_text import parse_hours
from travel_agent.places.price_text import parse_price

__all__ = ["guess_categories", "guess_indoor", "parse_hours", "parse_price", "place_words", "read_price_and_hours"]

MAX_CATEGORIES = 3


def guess_categories(*texts: str) -> tuple[Category, ...]:
    """At most three. Give the most telling text first."""
    found = (meaning for text in texts for meaning in _meanings(text, "categories"))
    return tuple(dict.fromkeys(_CATEGORY_NAMED[meaning] for meaning in found))[:MAX_CATEGORIES]


def guess_indoor(*names: str) -> bool | None:
    """None also where the words disagree, as in "Open Air Museum"."""
    settings = {meaning for name in names for meaning in _meanings(name, "setting")}
    return settings == {"indoor"} if len(settings) == 1 else None


def read_price_and_hours(price_text: str, hours_text: str, currency: str | None) -> dict[str, Any]:
    """The fields of a `Place`, with the source's own words wherever they say more than was understood."""
    price, hours = parse_price(price_text, currency), parse_hours(hours_text)
    return {
        "price": price[0] if price else None,
        "currency": price[1] if price else currency,
        "price_text": None if price else price_text or None,
        "hours": hours,
        "hours_text": None if hours and "unknown" not in hours else hours_text or None,
    }


@cache
def place_words() -> dict[str, Any]:
    return tomllib.loads(resource_path("place_words.toml").read_text(encoding="utf-8"))


_CATEGORY_NAMED: dict[str, Category] = {category: category for category in CATEGORIES}


def _meanings(text: str, table: str) -> list[str]:
    pattern, meanings = _matcher(table)
    words = pattern.findall(re.sub(r"[-_]", " ", fold_text(text).strip()))
    return [meaning for word in words for meaning in meanings.get(word, meanings.get(word[:-1], []))]


@cache
def _matcher(table: str) -> tuple[re.Pattern[str], dict[str, list[str]]]:
    words = place_words()
    lists = words["categories"] if table == "categories" else {name: words[name] for name in ("indoor", "outdoor")}
    meanings: dict[str, list[str]] = {word: [] for word in words["neutral"]}
    for meaning, listed in lists.items():
        for word in listed:
            meanings.setdefault(word, []).append(meaning)
    pattern = "|".join(_word_pattern(word) for word in sorted(meanings, key=len, reverse=True))
    return re.compile(pattern), {word.removesuffix("$"): found for word, found in meanings.items()}


def _word_pattern(word: str) -> str:
    stem = re.escape(word.removesuffix("$"))
    pattern = f"{stem}(?<![a-z]{stem})s?(?![a-z])" if word.isascii() else stem
    return pattern + (r"(?=$| ?[(,;/|、]|景区|风景)" if word.endswith("$") else "")
