"""A trip as a PDF, with or without a window."""

import re
import sys
from collections.abc import Generator
from html import escape

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QGuiApplication,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QRawFont,
    QTextDocument,
)

from travel_agent.common.folding import has_chinese
from travel_agent.common.texts import Lang, RefusalError
from travel_agent.places.links import map_url
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips import wording
from travel_agent.trips.exports import closing_notes, stop_details
from travel_agent.trips.routes import leg_url
from travel_agent.trips.trip import Block, Day, Stop, Trip
from travel_agent.trips.wording import SEPARATOR
from travel_agent.weather.wording import describe_conditions

from ..theme import LIGHT
from .sketch import paint_route

_DOTS_PER_INCH = 96
_SKETCH_SIDE, _SKETCH_TOP, _GAP = 170, 58, 18
# A fallback font may draw Chinese in Japanese shapes, so the Chinese ones are asked for by name.
_CHINESE_FONTS = ("PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei")
_LOOKALIKE = re.compile(rb"<([23][0-9A-F]{3})>")  # Dashes, radicals and Chinese punctuation.
_STYLE = f"""
    body {{ color: {LIGHT.text}; }}
    a {{ color: {LIGHT.text}; text-decoration: none; }}
    p {{ margin: 0 0 4px 0; }}
    .title {{ font-size: 26px; font-weight: 600; }}
    .heading {{ font-size: 16px; font-weight: 600; color: {LIGHT.accent}; }}
    .travel {{ color: {LIGHT.accent}; font-size: 11px; }}
    .muted {{ color: {LIGHT.muted}; font-size: 11px; }}
"""


def to_pdf(lang: Lang, trip: Trip, unit: TemperatureUnit = "C") -> bytes:
    """From the main thread."""
    if QGuiApplication.instance() is None:
        # Windows and macOS need no display, and find their fonts only through their own plugin.
        QGuiApplication(["travel-agent", *([] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"])])
    steps = paint_pdf(lang, trip, unit)
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return bytes(end.value)


def paint_pdf(lang: Lang, trip: Trip, unit: TemperatureUnit) -> Generator[None, None, bytes]:
    """Yields after each day, so that a window can go on meanwhile."""
    title = wording.trip_title(lang, trip)
    sections: list[tuple[str, Day | None]] = [
        (_paragraph(title, "title") + _paragraph(wording.describe_dates(lang, trip)), None),
        *((_day_html(lang, trip, day, unit), day) for day in trip.days),
        ("".join(map(_paragraph, closing_notes(lang, trip))), None),
    ]
    font = _choose_font(chinese=any(has_chinese(html) for html, _ in sections))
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
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(painter.font())
    document.setDefaultStyleSheet(_STYLE)
    document.setDocumentMargin(0)
    document.setHtml(f"<body>{html}</body>")
    document.setTextWidth(width - (_SKETCH_SIDE + _GAP) * sketched)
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


def _choose_font(*, chinese: bool) -> QFont:
    font = QFont(QGuiApplication.font())
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    if chinese:
        installed = QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)
        if not installed:
            raise RefusalError("trips.no_chinese_font")
        font.setFamilies([*(name for name in _CHINESE_FONTS if name in installed), installed[0]])
    return font


def _day_html(lang: Lang, trip: Trip, day: Day, unit: TemperatureUnit) -> str:
    rows = []
    for entry in day.timeline():
        if isinstance(entry, Stop):
            rows.append((wording.format_times(entry), _stop_html(lang, trip, day, entry)))
        elif isinstance(entry, Block):
            rows.append((wording.format_times(entry), _paragraph(wording.describe_block(lang, day, entry))))
        else:
            url = leg_url(day, next(stop for stop in day.stops if stop.travel is entry))
            text = f'<span class="travel">↓ {escape(wording.describe_travel(lang, entry))}</span>'
            rows.append(("", f'<p><a href="{escape(url)}">{text}</a></p>'))
    weather = [describe_conditions(lang, day.forecast, unit)] if day.forecast else []
    cells = "".join(f'<tr><td width="88">{times}</td><td>{html}</td></tr>' for times, html in rows)
    return (
        _paragraph(wording.day_heading(lang, trip, day), "heading")
        + _paragraph(SEPARATOR.join([*weather, wording.describe_total(lang, trip, day)]), "muted")
        + f'<table width="100%" cellspacing="0" cellpadding="2" style="margin: 6px 0">{cells}</table>'
        + "".join(map(_paragraph, wording.day_notes(lang, day, trip.request)))
    )


def _stop_html(lang: Lang, trip: Trip, day: Day, stop: Stop) -> str:
    name = f"{day.stops.index(stop) + 1}. {stop.place.name(lang)}"
    notes = SEPARATOR.join(wording.stop_notes(lang, trip, day, stop))
    heading = f'<a href="{escape(map_url(stop.place, day.city))}"><b>{escape(name)}</b></a>{SEPARATOR}{escape(notes)}'
    return f"<p>{heading}</p>" + "".join(_paragraph(detail, "muted") for detail in stop_details(lang, stop))


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>'
