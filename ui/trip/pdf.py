"""A trip as a PDF."""

import re
from collections.abc import Generator

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF
from PySide6.QtGui import (
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QRawFont,
)

from travel_agent.common.folding import has_chinese
from travel_agent.common.texts import Lang
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips import wording
from travel_agent.trips.trip import Day, Trip

from ..theme import LIGHT
from .sketch import paint_route
from .typesetting import choose_font, trip_sections, typeset

_DOTS_PER_INCH = 96
_SKETCH_SIDE, _SKETCH_TOP, _GAP = 170, 58, 18
_LOOKALIKE = re.compile(rb"<([23][0-9A-F]{3})>")  # Dashes, radicals and Chinese punctuation.


def paint_pdf(lang: Lang, trip: Trip, unit: TemperatureUnit) -> Generator[None, None, bytes]:
    """Yields after each day, so that a window can go on meanwhile."""
    title = wording.trip_title(lang, trip)
    sections = trip_sections(lang, trip, unit)
    font = choose_font(chinese=any(has_chinese(html) for html, _ in sections))
    yield
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 16, 18, 16), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        painter.setFont(font)
        top = 0.0
        for html, day in sections:
            top = _paint_section(painter, writer, html, day, top) + _GAP
            yield
    return _mend_text_layer(bytes(buffer.data().data()), font, "".join(html for html, _ in sections))


def _mend_text_layer(pdf: bytes, font: QFont, text: str) -> bytes:
    """Qt names each glyph by its lowest code point, so 日 would be searched and copied as the radical ⽇."""
    raw = QRawFont.fromFont(font)
    used = {raw.glyphIndexesForString(char)[0]: char for char in set(text) if "\u2000" <= char <= "\uffff"}
    used.pop(0, None)  # Those that the font lacks.

    def mend_code(found: re.Match[bytes]) -> bytes:
        char = chr(int(found[1], 16))
        return b"<%04X>" % ord(used.get(raw.glyphIndexesForString(char)[0], char))

    # Every code keeps its length, and so the file's table of offsets holds.
    parts = pdf.split(b"beginbfrange")
    for index, part in enumerate(parts[1:], 1):
        table, end, rest = part.partition(b"endbfrange")
        parts[index] = _LOOKALIKE.sub(mend_code, table) + end + rest
    return b"beginbfrange".join(parts)


def _paint_section(painter: QPainter, writer: QPdfWriter, html: str, day: Day | None, top: float) -> float:
    """A day is kept on one page where it can be. Returns where it ends."""
    width, page = writer.width(), writer.height()
    sketched = day is not None and any(stop.place.latitude is not None for stop in day.stops)
    document = typeset(html, painter.font(), width - (_SKETCH_SIDE + _GAP) * sketched, writer)
    height = max(document.size().height(), (_SKETCH_TOP + _SKETCH_SIDE) * sketched)
    if top and top + height > page:
        writer.newPage()
        top = 0
    if day and sketched:
        painter.save()
        paint_route(painter, QRectF(width - _SKETCH_SIDE, top + _SKETCH_TOP, _SKETCH_SIDE, _SKETCH_SIDE), day, LIGHT)
        painter.restore()
    if height > page:
        document.setPageSize(QRectF(0, 0, document.textWidth(), page).size())
    for number in range(document.pageCount()):
        if number:
            writer.newPage()
        painter.save()
        painter.translate(0, top - number * page)
        document.drawContents(painter, QRectF(0, number * page, width, page))
        painter.restore()
    return top + height if height <= page else page
