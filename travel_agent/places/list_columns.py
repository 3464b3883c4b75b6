"""Which heading of a list means which field, and the text of a cell."""

import html
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import fold_name, fold_text
from travel_agent.places.price_text import names_concession, parse_price

NAME_FIELDS = ("name", "name_zh", "name_en")
PRICE_FIELDS = ("price", "child_price", "senior_price")
MAX_CELL_LENGTH = 2000
_MAX_HEADING_LENGTH = 60
_TIME_UNIT = re.compile(r"min(?:ute)?s?|h(?:(?:ou)?rs?)?|分钟|小时")
_WITH_UNIT = (re.compile(r"(.+?)[(\[/]([^)\]]+)[)\]]?"), re.compile(r"(.+)[ _]([^ _]+)"))
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_MARKUP = re.compile(r"\x1b\[[\d;]{0,20}m|</?(?:a|b|i|u|p|br|em|div|span|strong)(?: [^<>]{0,300})?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{2,8};")
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


@dataclass(frozen=True)
class Column:
    field: str
    rank: int  # Of two columns for one field, the lower is read.
    unit: str = ""


@dataclass(frozen=True)
class Cell:
    heading: str
    text: str
    unit: str = ""


@lru_cache(maxsize=1000)
def find_column(heading: str) -> Column | None:
    """Also for a heading with a unit, such as "门票（元）" or "duration_min"."""
    if len(heading) > _MAX_HEADING_LENGTH:
        return None
    if column := _columns().get(fold_name(heading)):
        return column
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    for pattern in _WITH_UNIT:
        match = pattern.fullmatch(fold_text(spaced).strip())
        if match and (column := _columns().get(fold_name(match[1]))) and _is_unit(column.field, match[2].strip()):
            return Column(column.field, column.rank, match[2].strip())
    return None


def read_cells(values: Iterable[tuple[str, str]]) -> dict[str, Cell]:
    """The known fields among pairs of heading and text, without those that say "unknown"."""
    known = [(column, heading, text) for heading, text in values if (column := find_column(heading))]
    cells: dict[str, Cell] = {}
    for column, heading, text in sorted(known, key=lambda entry: entry[0].rank):
        text = clean_text(text)
        if fold_text(text).strip("-?/ ") and not is_word("unknown", text):
            cells.setdefault(column.field, Cell(clean_text(heading), text, column.unit))
    return cells


def clean_text(text: str) -> str:
    """One plain line, without what a web page, a terminal or a spreadsheet left around it."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub(" ", text[: 2 * MAX_CELL_LENGTH]))
    text = unicodedata.normalize("NFC", text)
    text = " ".join(_UNPRINTABLE.sub(" ", _INVISIBLE.sub("", text)).split())
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    return (text[1:] if re.match(r"'[-+=\d]", text) else text)[:MAX_CELL_LENGTH]


def is_word(meaning: str, text: str) -> bool:
    return fold_text(text) in _words(meaning)


def _is_unit(field: str, unit: str) -> bool:
    if field in PRICE_FIELDS:  # "Price (student)" is not the price.
        return not (unit.isdigit() or names_concession(unit)) and parse_price(f"1 {unit}", None) is not None
    if field == "visit_minutes":
        return _TIME_UNIT.fullmatch(unit) is not None
    return unit in ("y/n", "yes/no", "是/否", "wgs84", "wgs-84", "°", "度", "optional", "required", "选填", "必填")


@cache
def _columns() -> dict[str, Column]:
    headings = tomllib.loads(_word_file())["headings"]
    return {fold_name(name): Column(field, rank) for field in headings for rank, name in enumerate(headings[field])}


@cache
def _words(meaning: str) -> frozenset[str]:
    return frozenset(tomllib.loads(_word_file())[meaning])


def _word_file() -> str:
    return resource_path("list_columns.toml").read_text(encoding="utf-8")
