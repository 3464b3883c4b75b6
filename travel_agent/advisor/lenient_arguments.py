"""Takes a model's arguments as they were meant, where only one thing can have been."""

from contextlib import suppress
from datetime import date
from typing import Any

from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import find_choice
from travel_agent.language.scanner import scan
from travel_agent.readers.context import Context
from travel_agent.readers.entities.marking import mark_words
from travel_agent.readers.entities.when import resolve_day, resolve_month

_NOTHING = ("", "null", "none", "n/a", "any", "无")
_LONGEST_WORDS = 120


def mend_arguments(arguments: dict[str, Any], schema: dict[str, Any], context: Context) -> dict[str, Any]:
    """Whatever is still wrong is left for validation to report."""
    mended = {}
    for name, value in arguments.items():
        name = "cities" if name == "city" and "cities" in schema["properties"] else name
        field = schema["properties"].get(name, {})
        is_nothing = (not value and value is not False and (value != 0 or name != "most")) or (
            isinstance(value, str) and value.strip().lower() in _NOTHING
        )
        if is_nothing and name not in schema["required"]:
            continue
        if field.get("type") == "array" and isinstance(value, str):
            value = [value]
        elif "enum" in field and isinstance(value, list) and len(value) == 1:
            value = value[0]
        elif field.get("type") == "string" and type(value) is int and "ISO" in field["description"]:
            value = str(value)
        if isinstance(value, str) and len(value) <= _LONGEST_WORDS:
            value = _mend_words(name, value, field, context)
        mended[name] = value
    return mended


def _mend_words(name: str, words: str, field: dict[str, Any], context: Context) -> object:
    city = context.city
    if "ISO" in field.get("description", "") and name not in ("at", "currency"):
        return _mend_day(words, context)
    if "HH:MM" in field.get("description", ""):
        clocks = (word.mark.clock for word in mark_words(words, context) if word.mark and word.mark.clock)
        return next(clocks, words)
    if name == "kind":
        kinds = [token["category"] for token in scan(words) if token.has("category")]
        return find_choice("attraction_types", words) or (kinds[0] if len(kinds) == 1 else words)
    if name == "topic":
        return next((topic for topic in field["enum"] for token in scan(words) if token.has(topic)), words)
    if name == "month":
        months = (token["month"] for token in scan(f"in {words}") if token.has("month"))
        return next((resolve_month(groups, None) for groups in months), words)
    if name == "city" and city:
        # 浙江省杭州市 and "杭州 (Hangzhou)". After a comma comes a region, which the geocoder weighs.
        is_named = city.name_zh and fold_name(city.name_zh) in fold_name(words) and not {*words} & {",", "，"}
        return city.name_zh if is_named else words
    return next((choice for choice in field.get("enum", ()) if fold_name(choice) == fold_name(words)), words)


def _mend_day(words: str, context: Context) -> object:
    """Models write "tomorrow" or "day 2" as often as an ISO date."""
    with suppress(ValueError):
        return date.fromisoformat(words)
    if context.trip is None:
        days = [resolve_day(token["date"], context.now) for token in scan(words) if token.has("date")]
        return days[0] if days and days[0] else words
    marks = (word.mark for word in mark_words(f"day {words}" if words.isdecimal() else words, context))
    return next((mark.dates[0] for mark in marks if mark and mark.kind == "day" and mark.dates), words)
