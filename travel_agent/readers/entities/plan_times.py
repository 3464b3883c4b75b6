"""The days, times and lengths in a message about a plan, by the patterns of `resources/words/marks.toml`."""

import re
import tomllib
from collections.abc import Iterator
from datetime import date, time, timedelta
from functools import cache
from typing import Any

from travel_agent.common.bundle import resource_path
from travel_agent.language.lexicon import UNIT
from travel_agent.language.numerals import parse_number, parse_whole
from travel_agent.readers.entities.mark import Kind, Mark

Groups = dict[str, str]
_FRACTIONS = {"half": 30, "quarter": 15, "twenty": 20, "ten": 10, "半": 30, "一刻": 15, "三刻": 45}
_HALF_DAY_MINUTES = 240
_PLACEHOLDER = re.compile(r"\{([a-z]+)\}")


def mark_times(text: str, days: tuple[date, ...]) -> Iterator[Mark]:
    """`text` is folded, with what is marked already blanked out. `days` are the trip's."""
    reached = 0
    for unit in UNIT.finditer(text):
        if unit.start() < reached:
            continue
        matches = ((kind, match) for kind, pattern in _patterns() if (match := pattern.match(text, unit.start())))
        if (longest := max(matches, key=lambda found: found[1].end(), default=None)) is None:
            continue
        kind, match = longest
        groups = {name.removesuffix("_too"): value for name, value in match.groupdict().items() if value}
        if (fields := _READERS[kind](groups, days)) is not None:
            reached = match.end()
            yield Mark(kind, *match.span(), **fields)


def is_word(name: str, text: str) -> bool:
    return word_pattern("words", name).fullmatch(text) is not None


@cache
def word_pattern(table: str, name: str) -> re.Pattern[str]:
    return re.compile(_data()[table][name])


def nearest_weekday(weekday: int, days: tuple[date, ...]) -> date:
    """The trip's own, or else the one nearest to it."""
    ahead = days[0] + timedelta(days=(weekday - days[0].weekday()) % 7)
    behind = ahead - timedelta(days=7)
    return behind if ahead not in days and days[0] - behind < ahead - days[-1] else ahead


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(resource_path("words", "marks.toml").read_text(encoding="utf-8"))


@cache
def _patterns() -> list[tuple[Kind, re.Pattern[str]]]:
    def expand(match: re.Match[str]) -> str:
        if match[1] in _data()["parts"]:
            return str(_data()["parts"][match[1]])
        words = (word for words in _data()["values"][match[1]].values() for word in words.split("|"))
        return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"

    return [
        (kind, re.compile(rf"(?:{_PLACEHOLDER.sub(expand, source)})(?!(?<=[a-z])(?!s\b)[a-z]|(?<=\d)\d)"))
        for kind, sources in _data()["patterns"].items()
        for source in sources
    ]


def _value_of(table: str, word: str) -> str | None:
    tables = _data()["values"][table].items()
    return next((value for value, words in tables if word in re.sub(r"\(.*?\)", "", words).split("|")), None)


def _read_day(groups: Groups, days: tuple[date, ...]) -> dict[str, Any] | None:
    if "of_month" in groups:
        number = parse_whole(groups["of_month"])
        # The nearest such day of a month, and of two as near, the later.
        around = (days[0] + timedelta(days=step * way) for step in range(45) for way in (1, -1) if way > 0 or step < 8)
        found = next((day for day in (*days, *around) if day.day == number), None)
        return {"form": "date", "dates": (found,), "count": number} if found else None
    for table in ("weekday", "zweekday"):
        if table in groups:
            return {"form": "weekday", "dates": (nearest_weekday(int(_value_of(table, groups[table]) or 0), days),)}
    if "run" in groups:
        run = parse_whole(groups["run"])
        return {"form": "several", "dates": days[:run] if "leading" in groups else days[-run:]}
    if "both" in groups:
        return {"form": "several"}
    if groups.keys() & {"in_city", "last_in_city"}:
        return {"form": "number", "count": parse_whole(groups.get("in_city")) or -1}
    if groups.keys() & {"last", "next_to_last"}:
        back = 1 if "last" in groups else 2
        return {"form": "last", "dates": days[-back:][:1], "count": -back}
    first = parse_whole(groups.get("index")) or 1
    numbers = [first, parse_whole(groups["other"])] if "other" in groups else [first]
    numbers += range(first + 1, parse_whole(groups.get("through")) + 1)
    dates = tuple(days[0] + timedelta(days=number - 1) for number in numbers)
    return {"form": "several" if dates[1:] else "number", "dates": dates, "count": first}


def _read_position(groups: Groups, _: tuple[date, ...]) -> dict[str, Any]:
    form = "mentioned" if groups.keys() & {"former", "latter"} else ""
    return {"form": form, "count": -1 if groups.keys() & {"last", "latter"} else parse_whole(groups.get("index")) or 1}


def _read_time(groups: Groups, _: tuple[date, ...]) -> dict[str, Any] | None:
    if "noon" in groups:
        return {"clock": time(12)}
    hour = parse_whole(groups["hour"])
    minute = parse_whole(groups.get("minute")) or _FRACTIONS.get(groups.get("fraction", ""), 0)
    hour, minute = (hour - 1, 60 - minute) if "to" in groups else (hour, minute)
    part = _value_of("part", groups.get("part", "")) or {"a": "morning", "p": "afternoon"}.get(
        groups.get("half", " ")[0]
    )
    if not (0 <= hour <= 24 and minute < 60):
        return None
    if hour < 12 and (part in ("afternoon", "evening") or (part == "midday" and hour < 4)):
        hour += 12
    is_bare = not (part or "part" in groups) and hour < 12 and not groups["hour"].startswith("0")
    # 一点 is also "a little", which the words around it tell.
    form = "or_a_little" if groups == {"hour": "一"} else "bare" if is_bare else ""
    return {"form": form, "clock": time(hour % 24, minute)}


def _read_length(groups: Groups, _: tuple[date, ...]) -> dict[str, Any]:
    hours = (parse_number(groups["hours"]) or 0) if "hours" in groups else 0
    hours += 0.5 * bool(groups.keys() & {"and_half", "half_hour"})
    return {"count": hours * 60 + parse_whole(groups.get("minutes")) + _HALF_DAY_MINUTES * ("half_day" in groups)}


def _read_span(groups: Groups, _: tuple[date, ...]) -> dict[str, Any]:
    if groups.keys() & {"onward", "back"}:
        return {"form": "onward" if "onward" in groups else "back", "count": 1}
    count = parse_whole(groups["count"]) or 1
    size = 7 if "weeks" in groups else 30 if "month" in groups else 1
    form = "more" if "more" in groups or groups["count"] == "another" else "less" if "less" in groups else ""
    return {"form": form or ("weeks" if size > 1 else "one" if count == 1 else ""), "count": count * size}


def _read_part(groups: Groups, _: tuple[date, ...]) -> dict[str, Any]:
    return {"unit": _value_of("part", groups["part"]) or "evening"}


def _read_number(groups: Groups, _: tuple[date, ...]) -> dict[str, Any]:
    count = parse_whole(groups["count"])
    return {"form": "bare", "count": count, "clock": time(count) if count < 24 else None}


_READERS = {
    "day": _read_day,
    "position": _read_position,
    "time": _read_time,
    "length": _read_length,
    "span": _read_span,
    "part": _read_part,
    "number": _read_number,
}
