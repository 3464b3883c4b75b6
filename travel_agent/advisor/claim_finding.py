"""Finds what a sentence claims, and the words of it that no claim accounts for."""

import math
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import CHINESE, fold_text
from travel_agent.language.lexicon import value_of
from travel_agent.language.numerals import parse_number, parse_whole
from travel_agent.language.scanner import Token
from travel_agent.readers.context import Context
from travel_agent.readers.entities.names import scan_with_names
from travel_agent.readers.entities.when import resolve_clock, resolve_day

_NUMBER = r"(?:(?<![\d°c])-|零下)?(?<![\d.])\d{1,3}(?:\.\d)?"
_MEASURED = re.compile(
    rf"(?:(?P<low>{_NUMBER}) ?(?:°c?|℃|度)? ?(?:[-~]|to|and|到|至) ?)?(?P<high>{_NUMBER}) ?"
    r"(?P<unit>° ?f\b|℉|degrees f|°c?|℃|度(?!假)|degrees|%)"
)
_CLOCK = re.compile(r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d)(?! ?[ap]\.?m|\d)")
_DOLLARS = ("USD", "HKD", "SGD", "AUD", "CAD", "TWD")
_ENDINGS = re.compile(r"(?:ing|ed|s)$")
_STEM_LETTERS = 5


@dataclass(frozen=True, eq=False)
class Claim:
    """`kind` is one of `claim_words.toml`, or else has a value:

    place, city: itself. price: its amounts, and the currencies that its sign may mean. time: the minutes that it may
    mean. date: the day, or None if there is no such day. degrees: one or two, in Celsius. percent: the number.
    """

    kind: str
    start: int
    end: int
    value: Any = None

    def is_beside(self, cue: str, folded: str) -> bool:
        before, after = folded[: self.start][-60:], folded[self.end :]
        return bool(cue_pattern(f"before_{cue}").search(before) or cue_pattern(f"after_{cue}").match(after))


@cache
def cue_pattern(name: str) -> re.Pattern[str]:
    """A missing one never matches."""
    source = _words()["cues"].get(name, "(?!)")
    return re.compile(rf"(?<![a-z])(?:{source})\Z" if name.startswith("before_") else source)


def without_markup(text: str) -> str:
    """Of the same length. The plural of "closed on Mondays" and a list's numbering go too."""
    return re.sub(r"[*\\`_#>|]|(?<=[a-z]day)s\b|^\s*(?:\d{1,2}[.、)]|[-•])(?!\d)", lambda one: " " * len(one[0]), text)


def find_claims(text: str, context: Context) -> list[Claim]:
    """In order, and none overlaps another. `text` is without markup."""
    folded, tokens = fold_text(text), scan_with_names(text, context, anywhere=True)
    names = (Claim(tag, one.start, one.end, one[tag]) for one in tokens for tag in ("place", "city") if one.has(tag))
    figures = [claim for token in tokens for claim in _read_token(token, folded, context)]
    clocks = (
        Claim("time", *one.span(), {minutes, minutes + 720 * (minutes < 600 and len(one[1]) == 1)})
        for one in _CLOCK.finditer(folded)
        for minutes in [int(one[1]) * 60 + int(one[2])]
    )
    named = [one for one in names if one.kind == "city" or not _is_plain_words(text[one.start : one.end])]
    sure = [one for one in figures if one.kind != "price" or one.value[1]]
    claims: list[Claim] = []
    for claim in (*named, *_find_measures(folded), *_find_cues(folded), *sure, *clocks, *figures):
        if all(other.end <= claim.start or claim.end <= other.start for other in claims):
            claims.append(claim)
    return sorted(claims, key=lambda claim: claim.start)


def blank(folded: str, claims: Sequence[Claim]) -> str:
    for claim in claims:
        folded = folded[: claim.start] + " " * (claim.end - claim.start) + folded[claim.end :]
    return folded


def has_unaccounted(folded: str, source: str = "") -> bool:
    """Whether any word is neither plain nor one of the folded `source`'s."""
    known = {word[:_STEM_LETTERS] for word in re.findall(r"[a-z]+|\d+", source)} - {"no", "not"}
    for word in re.findall(r"[^\W\d_\u3400-\u9fff]+|\d+", folded):
        if {word, _ENDINGS.sub("", word)}.isdisjoint(_plain_english()) and word[:_STEM_LETTERS] not in known:
            return True
    covered = {index for one in _plain_chinese().finditer(folded) for index in range(*one.span())}
    return any(
        index not in covered and not any(len(pair) == 2 and pair in source for pair in _pairs_at(folded, index))
        for index in (one.start() for one in CHINESE.finditer(folded))
    )


def _pairs_at(text: str, index: int) -> tuple[str, str]:
    return text[max(index - 1, 0) : index + 1].strip(), text[index : index + 2].strip()


@cache
def _words() -> dict[str, dict[str, str]]:
    return tomllib.loads(resource_path("claim_words.toml").read_text(encoding="utf-8"))


@cache
def _plain_english() -> frozenset[str]:
    return frozenset(_words()["plain"]["en"].split())


@cache
def _plain_chinese() -> re.Pattern[str]:
    return re.compile("|".join(sorted(_words()["plain"]["zh"].split(), key=len, reverse=True)))


@cache
def _claim_patterns() -> dict[str, re.Pattern[str]]:
    edge = r"(?<![a-z-])(?:{})(?![a-z])"
    return {kind: re.compile(edge.format(source)) for kind, source in _words()["claims"].items()}


def _is_plain_words(typed: str) -> bool:
    """ "The science museum" may be any."""
    return typed.isascii() and typed.islower()


def _find_cues(folded: str) -> Iterator[Claim]:
    """A booking's value is the days of notice that it names, or 0."""
    for kind, pattern in _claim_patterns().items():
        for match in pattern.finditer(folded):
            groups = {name.removesuffix("_zh"): value for name, value in match.groupdict().items() if value}
            days = (parse_whole(groups["days"]) or 1) * (7 if groups["unit"] in ("week", "周") else 1) if groups else 0
            yield Claim(kind, *match.span(), days)


def _read_token(token: Token, folded: str, context: Context) -> Iterator[Claim]:
    def claim(kind: str, value: object = None) -> Claim:
        return Claim(kind, token.start, token.start + len(token.text), value)

    if token.has("amount") and not cue_pattern("no_price").fullmatch(token.text):
        groups, before = token["amount"], folded[: token.start]
        currencies = _currencies_of(groups.get("currency_after") or groups.get("currency") or "", before)
        is_bare = cue_pattern("before_price").search(before) and cue_pattern("after_bare_price").match(
            folded, token.end
        )
        amounts = [parse_number(groups[end]) for end in ("low", "high") if end in groups]
        if (currencies or is_bare) and all(amount is not None and math.isfinite(amount) for amount in amounts):
            start = token.start - 2 * before.endswith(("cn", "jp", "us"))
            yield Claim("price", start, token.start + len(token.text), (amounts, currencies))
    elif token.has("date") and not _is_no_date(token, claim("date"), folded):
        groups, day = token["date"], resolve_day(token["date"], context.now)
        weekday = value_of("weekday", token.text.split()[0].rstrip(","))
        is_miscalled = day and "day" in groups and weekday not in (None, str(day.weekday()))
        yield claim("weekday" if groups.keys() <= {"weekday", "every"} else "date", None if is_miscalled else day)
    elif token.has("clock") and "hour" in token["clock"] and (resolved := resolve_clock(token, [])):
        clock, unsure = resolved
        if not (cue_pattern("no_time").fullmatch(token.text) or claim("time").is_beside("no_time", folded)):
            minutes = clock.hour * 60 + clock.minute
            yield claim("time", {minutes, minutes + 720 * unsure})


def _is_no_date(token: Token, claim: Claim, folded: str) -> bool:
    groups = token["date"]
    is_figure_of_speech = cue_pattern("no_date").fullmatch(token.typed) or (
        "month" not in groups and claim.is_beside("no_date", folded)
    )
    return bool(is_figure_of_speech or groups.keys() & {"unit", "weekend", "whole_week", "holiday"})


def _currencies_of(sign: str, before: str) -> tuple[str, ...]:
    if sign == "¥":
        return {"cn": ("CNY",), "jp": ("JPY",)}.get(before[-2:], ("CNY", "JPY"))
    return _DOLLARS if sign in ("$", "dollar", "dollars") else tuple(filter(None, [value_of("currency", sign)]))


def _find_measures(folded: str) -> Iterator[Claim]:
    for match in _MEASURED.finditer(folded):
        ends = [float(end.replace("零下", "-")) for end in (match["low"], match["high"]) if end]
        if match["unit"] == "%":
            yield Claim("percent", *match.span(), ends[-1])
        else:
            is_fahrenheit = match["unit"].endswith(("f", "℉"))
            yield Claim("degrees", *match.span(), [(end - 32) / 1.8 if is_fahrenheit else end for end in ends])
