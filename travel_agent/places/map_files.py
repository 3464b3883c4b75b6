"""Saved places from map apps and spreadsheets: KML, KMZ, GPX and xlsx, as plain records."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

from travel_agent.common.texts import RefusalError

MAX_UNPACKED_BYTES, MAX_MEMBERS, MAX_DEPTH = 50 * 2**20, 2000, 40
_MOST_CELLS = 2_000_000


def unpack(data: bytes, path: Path) -> bytes | list[list[str]]:
    """The KML in a KMZ, or the rows of a workbook's first sheet that has any."""
    try:
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            members = archive.infolist()
            if len(members) > MAX_MEMBERS or sum(one.file_size for one in members) > MAX_UNPACKED_BYTES:
                raise RefusalError(
                    "imports.big_archive", path=path, megabytes=MAX_UNPACKED_BYTES // 2**20, files=MAX_MEMBERS
                )
            if kml := [one for one in members if one.filename.lower().endswith(".kml")]:
                return archive.read(kml[0])
        return _first_sheet(data, path)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise RefusalError("imports.workbook", path=path) from None


def is_map_xml(text: str) -> bool:
    return bool(re.match(r"\s*<", text) and re.search(r"<(?:\w+:)?(?:kml|gpx)\b", text[:5000]))


def read_map_xml(text: str, path: Path) -> list[dict[str, Any]]:
    """Placemarks and waypoints. Lines, areas and tracks are no places."""
    from lxml import etree

    if "<!ENTITY" in text:
        raise RefusalError("imports.bad_xml", path=path, cause="<!ENTITY>")
    records, depth = list[dict[str, Any]](), 0
    source = io.BytesIO(re.sub(r"^\s*<\?xml[^>]*>", "", text).encode())
    try:
        for event, element in etree.iterparse(source, events=("start", "end"), resolve_entities=False):
            depth += 1 if event == "start" else -1
            if depth > MAX_DEPTH:
                raise RefusalError("imports.deep_xml", path=path, depth=MAX_DEPTH)
            if event == "end" and element.tag.rpartition("}")[2] in ("Placemark", "wpt"):
                records += filter(None, [_record(element)])
                element.clear()
    except etree.XMLSyntaxError as error:
        raise RefusalError("imports.bad_xml", path=path, cause=error.msg) from None
    return records


def _record(element: Any) -> dict[str, Any] | None:
    def text_of(*paths: str) -> str:
        return next(filter(None, ((element.findtext(f"{{*}}{one}") or "").strip() for one in paths)), "")

    point = (element.findtext(".//{*}Point/{*}coordinates") or "").strip().split(",")
    latitude, longitude = (point[1], point[0]) if point[1:] else (element.get("lat"), element.get("lon"))
    if latitude is None and element.find(".//{*}coordinates") is not None:
        return None
    return {
        "name": text_of("name"),
        "description": text_of("description", "desc", "cmt"),
        "address": text_of("address"),
        "latitude": latitude,
        "longitude": longitude,
    }


def _first_sheet(data: bytes, path: Path) -> list[list[str]]:
    import python_calamine

    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in map(book.get_sheet_by_name, book.sheet_names):
            if sheet.total_height * sheet.total_width > _MOST_CELLS:
                raise RefusalError("imports.big_sheet", path=path, cells=f"{_MOST_CELLS:,}")
            if rows := sheet.to_python():
                return [
                    [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
                    for row in rows
                ]
    except python_calamine.CalamineError:
        raise RefusalError("imports.workbook", path=path) from None
    return []
