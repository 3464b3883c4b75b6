"""Finds what a text claims: prices, dates, times, temperatures, places, links and tickets."""

import math
import re
import tomllib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import fold_name, fold_text
from travel_agent.common.money import known_currencies
from travel_agent.common.texts import Lang
from travel_agent.language.lexicon import lexicon, value_of
from travel_agent.language.numerals import parse_number
from travel_agent.language.scanner import Token
from travel_agent.places.cities import find_city
from travel_agent.places.place import Place
from travel_agent.readers.context import Context
from travel_agent.readers.entities.names import scan_with_names
from travel_agent.readers.entities.when import resolve_clock, resolve_day

Kind = Literal["price", "time", "date", "degrees", "percent", "place", "quoted", "tickets"]
# A tool's figures also back what follows from them, and any number of the user's may be a price.
Speaker = Literal["model", "tool", "user"]
FREE = (0.0, "")
_NUMBER = r"(?:(?<![\d°c])-|零下)?(?<![\d.])\d{1,3}(?:\.\d)?"
_MEASURED = re.compile(
    rf"(?:(?P<low>{_NUMBER}) ?(?:°c?|℃|度)? ?(?:[-~]|to|到|至) ?)?(?P<high>{_NUMBER}) ?"
    r"(?P<unit>° ?f\b|℉|degrees f|°|℃|度(?!假)|degrees|%)"
)
_QUOTED = re.compile(r"(?:https?://|www\.)[!#-'*-;=?-z~]{1,300}|(?<![\d-])(?!\d{4}-\d\d-)\d(?:[ -]?\d){7,14}")
_NUMBERED_ITEM = re.compile(r"\s{0,8}\d{1,2}[.、)] ?([^:：,，(（\n]{2,40}?) ?(?:[:：(（]| [-–—] )")
_IN_A_NAME = "category sight_name filler note trait ingredient"
_DOLLARS = ("USD", "HKD", "SGD", "AUD", "CAD", "TWD")
_HOTTEST = 130
_NEARBY_CHARS = 60


@dataclass(frozen=True)
class Claim:
    """It holds if a source gives any one of its `readings`: "at 5" is 05:00 or 17:00."""

    kind: Kind
    readings: frozenset[Hashable]
    written: str
    before: str = ""  # The folded text on either side.
    after: str = ""
    place: Place | None = None

    def is_beside(self, cue: str) -> bool:
        return _is_beside(cue, self.before, self.after)


@cache
def cue_pattern(name: str) -> re.Pattern[str]:
    """One of `claim_words.toml`. A missing one never matches."""
    source = _cues().get(name, "(?!)")
    return re.compile(rf"(?:(?<![a-z])|(?=\w-))(?:{source})\Z" if name.startswith("before_") else source)


def find_claims(text: str, context: Context, speaker: Speaker = "model") -> list[Claim]:
    """Those that stand in the text's own words come in order."""
    text = re.sub(r"[*\\`]|(?<=[a-z]day)s\b", "", text)  # Markdown, and the plural of "closed on Mondays".
    # The reader looks for a place only in the cities that a text names, and this one is always meant.
    tokens = scan_with_names(f"{text}\n{context.city.name('en')}" if context.city else text, context)
    folded, tokens, claims = fold_text(text), [token for token in tokens if token.end <= len(text)], []
    for token in tokens:
        before = folded[max(0, token.start - _NEARBY_CHARS) : token.start]
        after = folded[token.start + len(token.text) :][:_NEARBY_CHARS]
        for kind, readings in _read_token(token, before, after, context, speaker):
            claims.append(Claim(kind, frozenset(readings), token.typed, before, after, token.tags.get("place")))
    claims += _find_measures(folded, speaker)
    if speaker == "model":
        quoted = [*_find_unlisted_names(text, tokens), *(found.rstrip(".,;:") for found in _QUOTED.findall(text))]
        quoted += _find_listed_name(text, tokens)
        claims += [Claim("quoted", frozenset([fold_name(words)]), words) for words in quoted]
    return claims


@cache
def _cues() -> dict[str, str]:
    return tomllib.loads(resource_path("claim_words.toml").read_text(encoding="utf-8"))


def _is_beside(cue: str, before: str, after: str) -> bool:
    return bool(cue_pattern(f"before_{cue}").search(before) or cue_pattern(f"after_{cue}").match(after))


def _read_token(
    token: Token, before: str, after: str, context: Context, speaker: Speaker
) -> Iterator[tuple[Kind, set[Hashable]]]:
    if token.has("place"):
        is_plain_words = (token.typed.isascii() and token.typed.islower()) or _is_beside("plural", before, after)
        if speaker != "model" or not is_plain_words:
            yield "place", {token["place"].id}
    elif token.has("amount"):
        yield from (("price", readings) for readings in _read_prices(token, before, after, speaker))
    elif token.has("free") and not _is_beside("idle_free", before, after):
        yield "price", {FREE}
    elif token.has("date"):
        yield from (("date", readings) for readings in _read_dates(token, after, context, speaker))
    elif token.has("clock") and "hour" in token["clock"] and (resolved := resolve_clock(token, [])):
        clock, unsure = resolved
        if not (cue_pattern("no_time").fullmatch(token.text) or _is_beside("no_time", before, after)):
            hours = [clock.hour, clock.hour + 12] if unsure and speaker != "tool" else [clock.hour]
            yield "time", {(hour, clock.minute) for hour in hours}
    elif token.has("tickets_left") and speaker == "model" and not _is_beside("no_tickets", before, after):
        yield "tickets", set()


def _read_prices(token: Token, before: str, after: str, speaker: Speaker) -> Iterator[set[Hashable]]:
    groups = token["amount"]
    sign = groups.get("currency_after") or groups.get("currency") or ""
    currencies = _currencies_of(sign, before)
    is_price = currencies or (
        cue_pattern("before_price").search(before) and cue_pattern("after_bare_price").match(after)
    )
    if not (is_price or speaker == "user") or (cue_pattern("no_price").fullmatch(token.text)):
        return
    for end in ("low", "high"):
        number = parse_number(groups[end]) if end in groups else None
        if number == 0:
            yield {FREE}
        elif number is not None and math.isfinite(number):
            amounts = {number} if speaker == "model" else {number, math.floor(number), math.ceil(number)}
            yield {(amount, currency) for amount in amounts for currency in currencies or known_currencies()}


def _currencies_of(sign: str, before: str) -> tuple[str, ...]:
    if sign == "¥":
        return {"cn": ("CNY",), "jp": ("JPY",)}.get(before[-2:], ("CNY", "JPY"))
    return _DOLLARS if sign in ("$", "dollar", "dollars") else tuple(filter(None, [value_of("currency", sign)]))


def _read_dates(token: Token, after: str, context: Context, speaker: Speaker) -> Iterator[set[Hashable]]:
    groups = token["date"]
    is_figure_of_speech = cue_pattern("no_date").fullmatch(token.typed) or (
        "month" not in groups and cue_pattern("after_no_date").match(after)
    )
    if is_figure_of_speech or groups.keys() & {"unit", "weekend", "whole_week", "holiday"}:
        return
    day = resolve_day(groups, context.now)
    if day is None:
        yield set()
    elif groups.keys() == {"weekday"}:
        yield {day.weekday()}
    elif speaker != "model":
        yield {(day.month, day.day), day.weekday()}
    else:
        weekday = value_of("weekday", token.text.split()[0].rstrip(","))
        is_miscalled = "day" in groups and weekday not in (None, str(day.weekday()))
        yield set() if is_miscalled else {(day.month, day.day)}


def _find_measures(folded: str, speaker: Speaker) -> Iterator[Claim]:
    for match in _MEASURED.finditer(folded):
        ends = [round(float(end.replace("零下", "-"))) for end in (match["low"], match["high"]) if end]
        if match["unit"] == "%":
            if ends != [100] or _is_beside("rain", folded[: match.start()][-_NEARBY_CHARS:], folded[match.end() :]):
                yield from (Claim("percent", frozenset([end]), match[0]) for end in ends)
        elif max(ends) <= _HOTTEST:
            unit = "F" if match["unit"].endswith(("f", "℉")) else ""
            if speaker == "model":
                yield from (Claim("degrees", frozenset([(end, unit)]), match[0]) for end in ends)
            else:
                yield Claim("degrees", frozenset(_temperatures_between(min(ends), max(ends), unit)), match[0])


def _temperatures_between(low: int, high: int, unit: str) -> Iterator[tuple[int, str]]:
    """A day of 14 to 23°C backs "around 20°", and "73°F"."""
    yield from ((degrees, shown) for degrees in range(low, high + 1) for shown in ("", unit))
    if not unit:
        yield from ((degrees, "F") for degrees in range(math.floor(low * 1.8 + 32), math.ceil(high * 1.8 + 32) + 1))


def _find_unlisted_names(text: str, tokens: list[Token]) -> Iterator[str]:
    """Words shaped like the name of a sight, such as "Jade Dragon Museum" or 去玉龙博物馆."""
    for token in tokens:
        if token.has("place"):
            text = text[: token.start] + "|" * (token.end - token.start) + text[token.end :]
    word = r"[A-Z][\w'’-]{1,30}"
    nouns = "|".join(map(str.title, _sight_nouns("en")))
    for match in re.finditer(rf"\b(?:({word}) (?:{nouns})|(?:{nouns}) of (?:the )?{word})\b", text):
        opener = next((token for token in tokens if token.start == match.start()), None)
        if not (match[1] and opener and opener.tags and not opener.has("city", "category") and opener is tokens[0]):
            yield match[0]
    for match in re.finditer(rf"([\u3400-\u9fff]{{2,24}}?)({'|'.join(_sight_nouns('zh'))})", text):
        lead_in = cue_pattern("name_break").match(fold_text(match[1]))
        name = match[1][lead_in.end() if lead_in else 0 :]
        # 杭州博物馆很多 speaks of a city's museums.
        if 2 <= len(name) <= 6 and not cue_pattern("generic").match(fold_text(name)) and not find_city(name):
            yield name + match[2]


def _find_listed_name(text: str, tokens: list[Token]) -> list[str]:
    """The heading of "4. Moon Wharf: lovely at dusk" is offered as a place, whatever its shape."""
    item = _NUMBERED_ITEM.match(text)
    heading = [token for token in tokens if item and item.start(1) <= token.start < item.end(1)]
    is_name = any(token.is_unknown for token in heading) and all(t.is_unknown or t.has(_IN_A_NAME) for t in heading)
    return [item[1]] if item and is_name and not cue_pattern("heading").search(fold_text(item[1])) else []


@cache
def _sight_nouns(lang: Lang) -> list[str]:
    return [phrase for phrase, tag, _ in lexicon(lang).words() if tag == "sight_name"]
