"""The rows of a list of places, from a table or from JSON, however it was saved."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus

from travel_agent.common.files import decode_text, read_bytes
from travel_agent.common.folding import fold_name
from travel_agent.common.json_text import parse_json
from travel_agent.common.texts import Message, RefusalError
from travel_agent.places.cities import find_city
from travel_agent.places.links import read_map_link
from travel_agent.places.list_columns import NAME_FIELDS, Cell, clean_text, find_column, read_cells
from travel_agent.places.map_files import is_map_xml, read_map_xml, unpack

MAX_ROWS = 20_000
_MAX_TITLE_LINES = 50
_SEPARATORS = ",;\t|，；"
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LAST_LINE = "\0"  # Decoded text never holds it.
_REMARK = re.compile(r"#|//|(?:notes?|source|注|备注|说明|来源)[:：]|exported |generated |\(?\d+ rows?\b|导出", re.I)
_NAMELESS = "(?i)dropped pin|已放置的图钉|放置的图钉|"
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "合计", "总计", "小计")


@dataclass(frozen=True)
class Row:
    where: Message
    cells: dict[str, Cell] = field(default_factory=dict)
    unread: tuple[str, ...] = ()  # Headings that mean nothing to us.
    fault: Message | None = None

    def text(self, name: str) -> str:
        return self.cells[name].text if name in self.cells else ""

    @property
    def name(self) -> str:
        return next(filter(None, map(self.text, NAME_FIELDS)), "")


def read_rows(path: Path) -> list[Row]:
    """Empty rows, titles and repeated headers are left out. A file that is cut or has no header is refused."""
    text = read_list_text(path)
    rows = list(islice(_read(text, path) if text.strip() else (), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise RefusalError("imports.too_many", path=path, limit=f"{MAX_ROWS:,}")
    if not rows:
        raise RefusalError("imports.no_rows", path=path)
    return rows


def read_list_text(path: Path) -> str:
    """A workbook becomes CSV, and a KMZ its KML."""
    data = read_bytes(path)
    inside = unpack(data, path) if data.startswith(_WORKBOOK_MARKS) else data
    if isinstance(inside, bytes):
        return decode_text(inside, path)
    csv.writer(table := io.StringIO(), lineterminator="\n").writerows(inside)
    return table.getvalue()


def _read(text: str, path: Path) -> Iterator[Row]:
    if is_map_xml(text):
        records = enumerate(read_map_xml(text, path), 1)
        return (_read_record(Message("imports.entry", number=number), record) for number, record in records)
    if not re.match(r"""\s*+(?:\{|\[\s*+[\[\]{"'])""", text) and path.suffix.lower() not in (".json", ".geojson"):
        return _read_csv(text, path)
    try:
        document = parse_json(text, path)
    except RefusalError:
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        if len(lines) < 2 or not all(line.startswith("{") and line.endswith("}") for line in lines):
            raise
        try:
            document = [parse_json(line, path) for line in lines[: MAX_ROWS + 1]]
        except RefusalError:
            document = parse_json(text, path)  # Refuses again, with the line in the file.
    if isinstance(document, list) and (header := _find_header(_as_table(document))):
        return _read_table(_as_table(document), header[1], "")
    return (
        _read_record(Message("imports.entry", number=number), record)
        for number, record in enumerate(_find_records(document, {}), 1)
        if record not in (None, {}, [], "")
    )


def _read_csv(text: str, path: Path) -> Iterator[Row]:
    headers = {}
    for separator in _SEPARATORS:
        with suppress(RefusalError):
            if header := _find_header(_split(text, separator, path)):
                headers[separator] = header
    if not headers:
        raise RefusalError("imports.no_header", path=path)
    separator = max(headers, key=lambda separator: headers[separator][0])
    return _read_table(_split(text, separator, path, to_the_end=True), headers[separator][1], separator)


def _split(text: str, separator: str, path: Path, *, to_the_end: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it begins."""
    reader = csv.reader(io.StringIO(f"{text}\n{_LAST_LINE}"), delimiter=separator, skipinitialspace=True)
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            if cells and cells[-1].endswith(_LAST_LINE):
                if cells == [_LAST_LINE]:
                    return
                break
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    if to_the_end:
        raise RefusalError("imports.open_quote", path=path, line=line)


def _as_table(document: list[Any]) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(document, 1):
        if isinstance(row, list) and not any(isinstance(cell, dict) for cell in row):
            yield number, [_as_text(cell) for cell in row]


def _find_header(rows: Iterable[tuple[int, list[str]]]) -> tuple[int, int] | None:
    """How many fields the best header names, and its line. A title may name one by chance."""
    best = None
    for line, cells in islice(rows, _MAX_TITLE_LINES):
        fields = {column.field for cell in cells if (column := find_column(cell))}
        if fields.intersection(NAME_FIELDS) and (best is None or len(fields) > best[0]):
            best = len(fields), line
    return best


def _read_table(rows: Iterable[tuple[int, list[str]]], header_line: int, separator: str) -> Iterator[Row]:
    header: list[str] = []
    for line, cells in rows:
        if line == header_line:
            header = cells
            known = [fold_name(heading) for heading in header if find_column(heading)]
            if twice := next((name for name in dict.fromkeys(known) if known.count(name) > 1), None):
                raise RefusalError("imports.repeated_column", heading=twice)
        elif line > header_line and cells != header and not all(re.fullmatch(r"[-:=+\s]*", cell) for cell in cells):
            where = Message("imports.line" if separator else "imports.entry", number=line)
            cells = [separator.join(cells)] if len(header) == 1 else cells
            row = _make_row(where, list(zip(header, cells, strict=False)))
            yield Row(where, row.cells, row.unread, _find_fault(row, header, cells, separator))


def _find_fault(row: Row, header: list[str], cells: list[str], separator: str) -> Message | None:
    filled = [clean_text(cell) for cell in cells if cell.strip()]
    if fold_name(filled[0]) in _TOTALS or (_REMARK.match(filled[0]) and (len(filled) == 1 or filled[0][:2] == "# ")):
        return Message("imports.remark")
    if any(cell.strip() for cell in cells[len(header) :]):
        return Message("imports.extra_cells", found=len(cells), expected=len(header))
    for cell in cells:
        # Whole rows inside one cell.
        if separator and "\n" in cell and cell.count(separator) >= len(header) - 1 and len(cells) != len(header):
            return Message("imports.stray_quote")
    if separator and any("\n" in cell and separator in cell and clean_text(cell) == row.name for cell in cells):
        return Message("imports.stray_quote")
    return None


def _find_records(value: Any, given: dict[str, Any]) -> Iterator[Any]:
    """`given` is what the enclosing objects say of each record: its city, its currency, or its name as a key."""
    if isinstance(value, list):
        for item in value:
            match item:
                case [str(name), dict(record)]:
                    yield _with_defaults(record, {**given, "name": name})
                case str(name):
                    yield _with_defaults({"name": name}, given) if name.strip() else None
                case dict() if _fields(item) & {"city"} and not _fields(item) & set(NAME_FIELDS) and _lists_in(item):
                    yield from _find_records(item, given)
                case dict() if item:
                    yield _with_defaults(item, given)
                case _:
                    yield item
    elif isinstance(value, dict):
        shared = {key: item for key, item in value.items() if _fields([key]) & {"city", "currency"}}
        objects = {key: item for key, item in value.items() if isinstance(item, dict)}
        if lists := _lists_in(value):
            by_city = len(lists) == len(value) and any(map(find_city, lists))
            for key, items in lists.items():
                yield from _find_records(items, {**given, **shared, **({"city": key} if by_city else {})})
        elif _fields(value.keys() - objects.keys()) & set(NAME_FIELDS) and not any(map(_lists_in, objects.values())):
            yield _with_defaults(value, given)
        else:
            for key, item in objects.items():
                if _fields(item) and not _lists_in(item):
                    yield _with_defaults(item, {**given, **shared, "name": key})
                else:
                    yield from _find_records(item, {**given, **shared})


def _lists_in(record: dict[str, Any]) -> dict[str, list[Any]]:
    """Its lists of places, as against a place's own lists of words or numbers."""

    def holds_places(key: str, items: list[Any]) -> bool:
        last = [item[-1] if isinstance(item, list) and item else item for item in items]
        records = [_unwrapped(item) for item in last if isinstance(item, dict)]
        if records:
            return any(_fields(item) & set(NAME_FIELDS) for item in records) or any(
                isinstance(item, list) for item in items
            )
        return find_city(key) is not None or fold_name(key) in ("places", "attractions", "景点")

    return {key: items for key, items in record.items() if isinstance(items, list) and holds_places(key, items)}


def _unwrapped(record: dict[str, Any]) -> dict[str, Any]:
    """A GeoJSON feature as a plain record."""
    match record:
        case {"properties": dict(properties), "geometry": {"type": "Point", "coordinates": [east, north, *_]}}:
            return {**_without_takeout_nesting(properties), "latitude": north, "longitude": east}
        case {"properties": dict(properties), "geometry": _}:
            return dict(properties)
    return record


def _without_takeout_nesting(properties: dict[str, Any]) -> dict[str, Any]:
    """Google Takeout keeps the name and the address under `location`, or in its older layout under `Location`."""
    inner = properties.get("location") or properties.get("Location")
    link = properties.get("google_maps_url") or properties.get("Google Maps URL")
    if not link:
        return properties
    inner = inner if isinstance(inner, dict) else {}
    comment = str(properties.get("Comment", ""))
    return {
        "name": inner.get("name") or inner.get("Business Name") or properties.get("Title"),
        "address": inner.get("address") or inner.get("Address"),
        "url": link,
        "note": "" if comment.startswith("No location information") else comment,
    }


def _with_defaults(record: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    record = _unwrapped(record)
    stated = _fields(key for key, value in record.items() if value)
    stated |= {"name"} if stated & set(NAME_FIELDS) else set()
    return {**record, **{key: value for key, value in given.items() if not _fields([key]) & stated}}


def _fields(headings: Iterable[str]) -> set[str]:
    return {column.field for heading in headings if (column := find_column(heading))}


def _read_record(where: Message, record: Any) -> Row:
    if not isinstance(record, dict):
        return Row(where, fault=Message("imports.not_a_record"))
    values = []
    for key, value in record.items():
        for inner, item in value.items() if isinstance(value, dict) else [("", value)]:
            is_position = _fields([key]) & {"location", "address"} and _fields([inner]) & {
                "latitude",
                "longitude",
                "city",
            }
            values.append((inner if is_position else f"{key} {inner}".strip(), _as_text(item)))
    return _make_row(where, values)


def _make_row(where: Message, values: list[tuple[str, str]]) -> Row:
    unread = tuple(heading for heading, text in values if heading.strip() and text.strip() and not find_column(heading))
    return Row(where, _with_pin(read_cells(values)), unread)


def _with_pin(cells: dict[str, Cell]) -> dict[str, Cell]:
    """A map's link or a WKT point gives the position. A pin with no name of its own is told by its note."""
    texts = {name: cell.text for name, cell in cells.items()}
    wkt = re.fullmatch(r"(?i)point ?z? ?\((\S+) (\S+)(?: \S+)?\)", texts.get("location", ""))
    link = read_map_link(texts.get("website", ""))
    has_position = re.search("[1-9]", texts.get("latitude", "") + texts.get("longitude", ""))
    found = {"latitude": wkt[2], "longitude": wkt[1], "location": ""} if wkt else {}
    found |= {"latitude": str(link.latitude), "longitude": str(link.longitude)} if link and not has_position else {}
    name, both = next(filter(None, map(texts.get, NAME_FIELDS)), ""), texts | found
    query = re.search(r"[?&]q=([^&]*[^\W\d][^&]*)", texts.get("website", ""))
    if re.fullmatch(_NAMELESS, name) and (link or name):
        told = texts.get("why") or f"{both.get('latitude', '')[:8]}, {both.get('longitude', '')[:8]}"
        found["name"] = f"{name or 'Pin'} ({told[:60]})"
    elif not name and query:
        found["name"] = unquote_plus(query[1])
    found |= {"website": ""} if re.search(r"google\.[a-z.]+/maps|maps\.google", texts.get("website", "")) else {}
    return {
        name: cell
        for name, cell in (cells | {name: Cell(name, text) for name, text in found.items()}).items()
        if cell.text
    }


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(_as_text, value))
    return "" if value is None else str(value)
