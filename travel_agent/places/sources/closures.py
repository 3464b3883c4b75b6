"""Whether a web page says that one place is closed or sold out on one date."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal

from travel_agent.common.folding import fold_text
from travel_agent.places.place import City, Place
from travel_agent.places.sources.base import shorten
from travel_agent.places.sources.excerpts import Excerpt, mentions_a_sight, sentences_of

Kind = Literal["closed", "sold_out"]
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"\b(?:january|february|march|april|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)\b"
)
_DAY = r"(?<![\d:])\d\d?(?:st|nd|rd|th)?\b(?!:)"
_DATE = re.compile(
    rf"(?P<iso>\d{{4}}[-/.]\d\d?[-/.]\d\d?)|(?:\d{{4}}年)?(?:\d\d?月)?\d\d?[日号]"
    rf"|(?:{_MONTH} {_DAY}|{_DAY} (?:of )?{_MONTH}|{_DAY})(?:,? \d{{4}})?"
)
_RANGE = re.compile(r"(?:\([^()]{1,8}\))?起? ?(?:-|~|至|到|to|through) ?(?:\w+day,? )?")
_SOLD_OUT = re.compile(r"sold out|fully booked|售罄|约满|售完")
_CLOSED = re.compile(r"\bclosed\b|\bwill close\b|闭馆|闭园|暂停开放|暂停对外开放|临时关闭|停止开放")
# Denials, questions, conditions, parts of a day and parts of a site.
_DOUBT = re.compile(
    r"\b(?:not|never|no longer|if|may be|might|could|except|open|opens|reopens?|early|partly|partially|almost|nearly"
    r"|until|before|after|wing|room|galleries|cafe|shop|parking|road|entrance|some|am|pm|updated|posted)\b"
    r"|n't|\?|\d:\d\d|\d[ap]m"
    r"|不闭|不再|取消|是否|可能|如遇|除|恢复|正常开放|照常|提前|部分|即将售|展厅|停车场|索道|夜场|下午|上午|\d[时点]"
)
_CLAUSE_END = re.compile(r"[:;]| but | - |(?<=[\u3400-\u9fff])(?<![日号]),")
_LONGER_NAME = re.compile(
    r"(?:\b(?!The\b)[A-Z]\w+ |\b(?:at|near|in|beside) (?:the )?|[A-Za-z]|(?![日号起])[\u3400-\u9fff])$"
)
_JOINING = re.compile(r"(?:'s)?[ ,:()]*(?:is|are|will|has|have|tickets?|closed|sold|remains?|to be|for|on|$)\b|$")
_CHINESE_JOINING = re.compile(r"景区|[将于自定因在从已的门暂临闭决公关,: \d]|$")


@dataclass(frozen=True)
class Notice:
    text: str
    url: str
    kind: Kind


def find_closure(excerpts: Iterable[Excerpt], place: Place, city: City, day: date) -> Notice | None:
    """One sentence must name the place, say closed or sold out, and cover the date, year included."""
    names = sorted({fold_text(name) for name in (place.name_en, place.name_zh, *place.aliases) if name}, key=len)
    for excerpt in excerpts:
        years = set(re.findall(r"(?<!\d)20\d\d(?!\d)", f"{excerpt.title} {excerpt.text}"))
        page_year = int(years.pop()) if len(years) == 1 else None
        is_own_page = _without_name(excerpt.title, names, city) is not None
        for sentence in (part for line in excerpt.text.splitlines() for part in sentences_of(line)):
            speaks_of_itself = is_own_page and re.search("本馆|我馆|本园", sentence)
            rest = sentence if speaks_of_itself else _without_name(sentence, names, city)
            if rest and not mentions_a_sight(rest) and (kind := _verdict(fold_text(rest), day, page_year)):
                return Notice(shorten(sentence, 300), excerpt.url, kind)
    return None


def _verdict(sentence: str, day: date, page_year: int | None) -> Kind | None:
    # Between two dates "until" only joins them; elsewhere it leaves the last day in doubt.
    sentence = re.sub(r"(\bfrom [^.]{1,30}) until ", r"\1 to ", sentence)
    if _DOUBT.search(sentence):
        return None
    for clause in _CLAUSE_END.split(sentence):
        if any(first <= day <= last for first, last in _periods(clause, page_year)):
            if _SOLD_OUT.search(clause):
                return "sold_out"
            if _CLOSED.search(clause):
                return "closed"
    return None


def _without_name(sentence: str, names: list[str], city: City) -> str | None:
    """None unless the place itself is named, and not a longer name that begins or ends alike."""
    folded = fold_text(sentence)
    for name in reversed(names):
        start = folded.find(name)
        end, before = start + len(name), sentence[:start].removesuffix(city.name_zh).removesuffix(f"{city.name_en} ")
        joining = _JOINING if name.isascii() else _CHINESE_JOINING
        if start >= 0 and not _LONGER_NAME.search(before[-30:]) and joining.match(folded, end):
            return f"{before} {sentence[end:]}"
    return None


def _periods(text: str, page_year: int | None) -> Iterator[tuple[date, date]]:
    """Single days and ranges. A date borrows the month and year that it lacks from its neighbours."""
    matches = list(_DATE.finditer(text))
    parts = [_parts(match[0]) for match in matches]
    gaps = [text[left.end() : right.start()] for left, right in pairwise(matches)]
    joined = [bool(_RANGE.fullmatch(gap) or re.fullmatch(r" ?(?:,|、|and|和) ?", gap)) for gap in gaps]
    pairs = [(index, index + 1) for index, is_joined in enumerate(joined) if is_joined]
    for source, target in pairs + [(right, left) for left, right in reversed(pairs)]:
        parts[target] = [own or other for own, other in zip(parts[target], parts[source], strict=True)]
    days: list[date | None] = []
    for year, month, day in parts:
        days.append(None)
        with suppress(ValueError):
            days[-1] = date(year or page_year or 0, month, day)
    for index, first in enumerate(days):
        is_range = index < len(gaps) and _RANGE.fullmatch(gaps[index])
        last = days[index + 1] if is_range else first
        if first and last and first <= last:
            yield first, last


def _parts(text: str) -> list[int]:
    """Year, month and day, with 0 for what is not said."""
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if month := re.search(_MONTH, text):
        return [numbers[1] if len(numbers) > 1 else 0, _MONTHS.index(month[0][:3]) + 1, numbers[0]]
    if len(numbers) == 2 and numbers[1] > 31:
        return [numbers[1], 0, numbers[0]]
    return [0] * (3 - len(numbers)) + numbers
