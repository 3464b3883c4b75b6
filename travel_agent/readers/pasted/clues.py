"""The dates, times, places and figures in a confirmation, each with the label that stands before it."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cache

from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import fold_text
from travel_agent.language.lexicon import value_of
from travel_agent.language.numerals import parse_number
from travel_agent.language.scanner import Token
from travel_agent.readers.context import Context
from travel_agent.readers.entities.when import daytime, resolve_clock, resolve_day, resolve_end

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_EXACT = {"day", "shift", "weekday"}
_LABELS = ("aside", "start", "end")


@dataclass(frozen=True)
class Clue:
    start: int
    line: int
    label: str  # `start`, `end`, `aside` (a deadline, say) or none.
    day: date | None = None
    clock: time | None = None


@cache
def cue(name: str) -> re.Pattern[str]:
    """Of `resources/words/confirmations.toml`. It matches folded text."""
    return re.compile(_cues()[name], re.VERBOSE | re.MULTILINE)


@cache
def _cues() -> dict[str, str]:
    return tomllib.loads(resource_path("words", "confirmations.toml").read_text(encoding="utf-8"))


def with_plain_dates(text: str, context: Context) -> str:
    """Ticket systems' forms, such as 10MAR27 and 10.03.2027, rewritten as the word lists know them."""

    def numeric(match: re.Match[str]) -> str:
        one, other, year = int(match[1]), int(match[2]), int(match[3]) % 100 + 2000
        readings = [f"{year}-{month:02}-{day:02}" for day, month in ((one, other), (other, one)) if 0 < month <= 12]
        near = {(day + timedelta(days=step)).isoformat() for day in context.plan_days for step in (-1, 0, 1)}
        return next((day for day in readings if day in near), readings[0] if readings else match[0])

    text = re.sub(r"(?<![\d.:/-])(\d\d?)[./](\d\d?)[./]((?:20)?\d\d)(?![\d:]|[./]\d)", numeric, text)
    text = re.sub(
        rf"(?i)\b(\d\d?)-?({_MONTHS})-?((?:20)?\d\d)?\b(?!:)",
        lambda m: f"{m[1]} {m[2]}" + (f" 20{m[3][-2:]}" if m[3] else ""),
        text,
    )
    text = re.sub(
        rf"(?i)(\d ?(?:{_MONTHS})(?: 20\d\d)? ?(?:\(\w{{3}}\))? +)(?!20[2-3]\d\b)([01]\d|2[0-3])([0-5]\d)\b",
        r"\1\2:\3",
        text,
    )
    text = re.sub(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::\d\d)?", r"\1 \2", text)
    text = re.sub(r"(?<![\d-])(0[1-9]|1[0-2])-([0-3]\d)(?![\d:-])", r"\1/\2", text)
    text = re.sub(r"(?<=\d),(?=\d\d(?![\d,]))", ".", text)  # A decimal comma.
    return re.sub(r"(?<![\d:])([01]?\d|2[0-3])h([0-5]\d)\b(?!m)", r"\1:\2", text)


def find_clues(text: str, tokens: list[Token], context: Context) -> list[Clue]:
    folded, clues = fold_text(text), []
    for token in tokens:
        line, groups = text.count("\n", 0, token.start), token.tags.get("date", {})
        if groups.keys() & _EXACT and (day := _day_of(groups, context)):
            if groups.keys() - {"weekday"} or not any(other.has("date") and "day" in other["date"] for other in tokens):
                clues.append(Clue(token.start, line, _label(folded, token), day))
            if "end_day" in groups and (last := resolve_end({"day": groups["end_day"]}, day)):
                clues.append(Clue(token.end, line, "end", last))
        elif "hour" in token.tags.get("clock", {}):
            found = resolve_clock(token, [])
            if clock := (found and found[0]) if ":" in token.text else daytime(token, []):
                clues.append(Clue(token.start, line, _label(folded, token), clock=clock))
    return clues


def find_reference(text: str) -> str:
    for match in cue("reference").finditer(fold_text(text)):
        written = text[match.start("code") : match.end("code")].rstrip(".")
        if any(map(str.isdigit, written)) or (written.isupper() and not cue("ticket").match(written.lower())):
            return written
    return ""


def find_price(text: str, tokens: list[Token]) -> tuple[float | None, str | None]:
    """The total, or else the last price."""
    folded, prices = fold_text(text), []
    for token in (token for token in tokens if token.has("amount")):
        groups, line = token["amount"], folded[folded.rfind("\n", 0, token.start) + 1 : token.start]
        symbol = groups.get("currency_after") or groups.get("currency")
        if symbol and (amount := parse_number(groups["high"])) is not None:
            currency = (
                "JPY" if symbol == "¥" and text.isascii() is False and "jp" in line else value_of("currency", symbol)
            )
            label = re.split(r"[(;。]|\d", line[-40:])[-1]  # Since the last figure, and not across a bracket.
            is_total, is_aside = bool(cue("total").search(label)), line.count("(") > line.count(")")
            prices.append(
                (
                    is_total and not is_aside,
                    bool(cue("total").search(line[-40:])) and not is_aside,
                    token.start,
                    amount,
                    currency,
                )
            )
    return max(prices)[3:] if prices else (None, None)


def _day_of(groups: dict[str, str], context: Context) -> date | None:
    """With no year or month, the trip's own day comes first."""
    day = resolve_day(groups, context.now)
    if day is None or "year" in groups or "shift" in groups:
        return day
    fits = (
        one
        for one in context.plan_days
        if (one.weekday() == day.weekday() if "day" not in groups else one.day == day.day)
        and ("month" not in groups or one.month == day.month)
    )
    return next(fits, day)


def _label(folded: str, token: Token) -> str:
    """Chinese puts it just after (9:00开); else the nearest before, on its line or as a heading above."""
    after = folded[token.end : token.end + 8].strip()
    for name in ("start", "end"):
        if cue(f"{name}_after").match(after):
            return name
    start = folded.rfind("\n", 0, token.start) + 1
    before = re.split(r"[;。|]|(?<=[a-z]{3})\. ", folded[start : token.start])[-1]
    if len(before.strip(" :-")) < len("date: ") and start:
        above = folded[folded.rfind("\n", 0, start - 1) + 1 : start]
        before = above + before if not any(map(str.isdigit, above)) else before
    found = [(match.end(), len(match[0]), name) for name in _LABELS for match in cue(name).finditer(before)]
    return max(found)[2] if found else ""
