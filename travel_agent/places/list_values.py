"""A row of a list as a place. A value that is not clear stays unknown, and is reported."""

import re
from collections.abc import Callable
from typing import Any

from travel_agent.common.folding import fold_text, has_chinese
from travel_agent.common.preferences import find_choice
from travel_agent.common.web import web_address
from travel_agent.places.free_text import (
    MAX_CATEGORIES,
    guess_categories,
    guess_indoor,
    parse_price,
    read_price_and_hours,
)
from travel_agent.places.list_columns import Cell, is_word
from travel_agent.places.list_file import Row
from travel_agent.places.merging import place_id
from travel_agent.places.place import City, Located, Place

WHOLE_DAY_MINUTES = 480
_ITEMS = re.compile(r"[,;|/、，；]")
_DEGREES = re.compile(
    r"([-+]?\d{1,3}(?:[.,]\d+)?(?:e[-+]\d\d?)?) ?"
    r"(?:° ?(?:(\d\d?(?:\.\d+)?)['′] ?(?:(\d\d?(?:\.\d+)?)[\"″] ?)?)?)?([nsew])?"
)
_LENGTH = re.compile(r"(\d{1,4}(?:[.,]\d+)?) ?个?(min(?:ute)?s?|m|分钟?|h(?:(?:ou)?rs?)?|小时|days?|天)?")
_MINUTES_IN = {"m": 1, "分": 1, "h": 60, "小": 60, "d": WHOLE_DAY_MINUTES, "天": WHOLE_DAY_MINUTES}
_LENGTH_WORDS = {
    "half a day": "4h", "half day": "4h", "半天": "4h", "full day": "8h", "all day": "8h", "全天": "8h", "一天": "8h",
    "半小时": "30min", "一小时": "1h", "两小时": "2h", "about": "", "约": "", "左右": "",
}  # fmt: skip


def read_place(row: Row, city: City, currency: str | None) -> tuple[Place, list[Cell]]:
    """The place, and the cells that were not understood. `currency` is for a price that names none."""
    unclear: list[Cell] = []
    fields = _read_names(row) | _read_tickets_and_hours(row, currency, unclear)
    for name, read in _READERS.items():
        if cell := row.cells.get(name):
            fields[name] = read(cell)
            if fields[name] is None:
                unclear.append(cell)
    if position := read_position(row, city):
        fields |= {"latitude": position.latitude, "longitude": position.longitude}
    elif any(re.search("[1-9]", row.text(name)) for name in ("latitude", "longitude")):
        unclear += [row.cells[name] for name in ("latitude", "longitude") if name in row.cells]
    names, kind, why = (fields["name_zh"], fields["name_en"]), row.text("categories"), row.text("why")
    if "indoor" not in row.cells:
        fields["indoor"] = guess_indoor(*names, kind)
    place = Place(
        id=place_id(city, fields["name_en"] or fields["name_zh"]),
        city=city.key,
        source="imported",
        categories=_read_categories(kind) or guess_categories(*names),
        address=read_address(row) or None,
        phone=row.text("phone") or None,
        **{"why_zh" if has_chinese(why) else "why_en": why, **fields},
    )
    return place, unclear


def read_address(row: Row) -> str:
    """A "location" is an address unless it is made of numbers."""
    location = row.text("location")
    return row.text("address") or (location if re.search(r"[^\W\dNSEW]", location) else "")


def read_position(row: Row, near: Located | None = None) -> Located | None:
    """Maps disagree on which number comes first, so the reading nearer to `near` is taken."""
    pair = [row.text("latitude"), row.text("longitude")]
    if not any(pair):
        text = fold_text(row.text("location")).strip("()[] ")
        splits = (re.split(separator, text) for separator in (";", ", ", ",", " "))
        pair = next((parts for parts in splits if len(parts) == 2), pair)
    first, second = map(_read_degrees, pair)
    if first is None or second is None or first == second == 0:
        return None
    readings = [
        Located(latitude=north, longitude=east)
        for north, east in ((first, second), (second, first))
        if abs(north) <= 90 and abs(east) <= 180
    ]
    return min(readings, key=lambda reading: (near and reading.distance_km(near)) or 0, default=None)


def stated_currency(row: Row, local: str | None) -> str | None:
    """From the currency column, else from the price's heading."""
    unit = row.text("currency") or (row.cells["price"].unit if "price" in row.cells else "")
    if price := parse_price(f"1 {unit}", local):
        return price[1]
    return unit.upper() if re.fullmatch("[A-Za-z]{3}", unit) else None


def _read_names(row: Row) -> dict[str, Any]:
    names = {"name_zh": row.text("name_zh"), "name_en": row.text("name_en")}
    plain = "name_zh" if has_chinese(row.text("name")) else "name_en"
    names[plain] = names[plain] or row.text("name")
    others = (row.text("name"), *map(str.strip, _ITEMS.split(row.text("aliases"))))
    return {**names, "aliases": tuple(dict.fromkeys(name for name in others if name and name not in names.values()))}


def _read_tickets_and_hours(row: Row, local: str | None, unclear: list[Cell]) -> dict[str, Any]:
    hours, closed = row.text("hours"), row.text("closed")
    if closed and not is_word("no", closed):
        said = re.search("闭|休|closed", closed, re.IGNORECASE)
        closed = closed if said else f"{closed}闭馆" if has_chinese(closed) else f"closed {closed}"
        hours = f"{hours}; {closed}" if hours else closed
    currency = stated_currency(row, local)
    fields = read_price_and_hours(_plain_amount(row.text("price")), hours, currency)
    unclear += [row.cells[name] for name in ("price", "hours") if name in row.cells and fields[name] is None]
    for name in ("child_price", "senior_price"):
        price = parse_price(_plain_amount(row.text(name)), fields["currency"])
        if price and (price[0] == 0 or price[1] == fields["currency"]):
            fields[name] = price[0]
        elif name in row.cells:
            unclear.append(row.cells[name])
    return fields


def _plain_amount(text: str) -> str:
    """Undoes a spreadsheet's number formats where they can mean only one thing."""
    if re.fullmatch(r"\d(?:\.\d+)?[eE][-+]?0?\d", text):
        return f"{float(text):.2f}"
    text = re.sub(r"(?<=\d)[ '’](?=\d{3}(?!\d))", "", text)
    return re.sub(r"(?<![\d.,])(\d{1,3})\.(\d{3}),(\d\d?)(?!\d)", r"\1\2.\3", text)


def _read_categories(text: str) -> tuple[Any, ...]:
    found: list[str] = []
    for item in _ITEMS.split(text):
        choice = find_choice("attraction_types", item)
        found += [choice] if choice else guess_categories(item)
    return tuple(dict.fromkeys(found))[:MAX_CATEGORIES]


def _read_degrees(text: str) -> float | None:
    if not (match := _DEGREES.fullmatch(fold_text(text).strip())):
        return None
    size = abs(float(match[1].replace(",", "."))) + float(match[2] or 0) / 60 + float(match[3] or 0) / 3600
    return -size if match[1].startswith("-") or match[4] in ("s", "w") else size


def _read_length(cell: Cell) -> int | None:
    """The middle of a range, and at most a whole day."""
    text = fold_text(cell.text)
    for words, plain in _LENGTH_WORDS.items():
        text = text.replace(words, plain)
    text = re.sub(r"\A(\d\d?):(\d\d)(?::00)?\Z", r"\1h\2min", text)
    ends = re.split(r"[-~至到]| to ", text)
    if len(ends) > 2 or any(_LENGTH.sub("", end).strip() or not end.strip() for end in ends):
        return None
    unit = _LENGTH.findall(ends[-1])[0][1] or cell.unit
    lengths = []
    for end in ends:
        minutes = 0.0
        for number, own_unit in _LENGTH.findall(end):
            amount = float(number.replace(",", "."))
            # With no unit anywhere: nobody plans 8 minutes, or 30 hours, for a sight.
            guessed = "m" if minutes else unit or ("h" if amount < 10 else "m")
            minutes += amount * _MINUTES_IN[(own_unit or guessed)[0]]
        lengths.append(minutes)
    return min(round(sum(lengths) / len(lengths)), WHOLE_DAY_MINUTES) or None


def _read_flag(cell: Cell) -> bool | None:
    return True if is_word("yes", cell.text) else False if is_word("no", cell.text) else None


def _read_indoor(cell: Cell) -> bool | None:
    return True if is_word("indoor", cell.text) else False if is_word("outdoor", cell.text) else _read_flag(cell)


def _read_website(cell: Cell) -> str | None:
    is_bare = re.fullmatch(r"[\w-]++(?:\.[\w-]++)++(?:/\S*)?", cell.text, re.ASCII)
    return web_address(f"https://{cell.text}" if is_bare else cell.text)


def _whole_number(least: int, most: int) -> Callable[[Cell], int | None]:
    def read(cell: Cell) -> int | None:
        match = re.fullmatch(r"(\d{1,3})(?:[.,]0+)?", cell.text)
        return int(match[1]) if match and least <= int(match[1]) <= most else None

    return read


_READERS: dict[str, Callable[[Cell], object]] = {
    "visit_minutes": _read_length,
    "indoor": _read_indoor,
    **dict.fromkeys(("wheelchair", "children", "seniors", "pets"), _read_flag),
    "effort": lambda cell: find_choice("activity_level", cell.text),
    "popularity": _whole_number(1, 5),
    "book_days_ahead": _whole_number(0, 365),
    "website": _read_website,
}
