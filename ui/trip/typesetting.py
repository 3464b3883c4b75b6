"""A trip as Qt's rich text, for the PDF and the image."""

from html import escape

from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QGuiApplication,
    QPaintDevice,
    QTextDocument,
)

from travel_agent.common.texts import Lang, RefusalError
from travel_agent.exports.details import booking_lines, closing_notes, stop_details
from travel_agent.places.links import map_url
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips import wording
from travel_agent.trips.routes import leg_url
from travel_agent.trips.trip import Block, Day, Stop, Trip
from travel_agent.trips.wording import SEPARATOR
from travel_agent.weather.wording import describe_conditions

from ..theme import LIGHT

# A fallback font may draw Chinese in Japanese shapes, so the Chinese ones are asked for by name.
_CHINESE_FONTS = ("PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei")
_STYLE = f"""
    body {{ color: {LIGHT.text}; }}
    a {{ color: {LIGHT.text}; text-decoration: none; }}
    p {{ margin: 0 0 4px 0; }}
    .title {{ font-size: 26px; font-weight: 600; }}
    .heading {{ font-size: 16px; font-weight: 600; color: {LIGHT.accent}; }}
    .travel {{ color: {LIGHT.accent}; font-size: 11px; }}
    .muted {{ color: {LIGHT.muted}; font-size: 11px; }}
"""


def trip_sections(lang: Lang, trip: Trip, unit: TemperatureUnit) -> list[tuple[str, Day | None]]:
    return [
        (_paragraph(wording.trip_title(lang, trip), "title") + _paragraph(wording.describe_dates(lang, trip)), None),
        *((_day_html(lang, trip, day, unit), day) for day in trip.days),
        ("".join(map(_paragraph, closing_notes(lang, trip))), None),
    ]


def typeset(html: str, font: QFont, width: float, device: QPaintDevice | None = None) -> QTextDocument:
    document = QTextDocument()
    if device:
        document.documentLayout().setPaintDevice(device)
    document.setDefaultFont(font)
    document.setDefaultStyleSheet(_STYLE)
    document.setDocumentMargin(0)
    document.setHtml(f"<body>{html}</body>")
    document.setTextWidth(width)
    return document


def choose_font(*, chinese: bool) -> QFont:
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
        + "".join(f"<p><b>{escape(line)}</b></p>" for line in booking_lines(lang, trip, day))
        + f'<table width="100%" cellspacing="0" cellpadding="2" style="margin: 6px 0">{cells}</table>'
        + "".join(map(_paragraph, wording.day_notes(lang, day, trip.request)))
    )


def _stop_html(lang: Lang, trip: Trip, day: Day, stop: Stop) -> str:
    name = f"{day.stops.index(stop) + 1}. {stop.place.name(lang)}"
    notes = SEPARATOR.join(wording.stop_notes(lang, trip, day, stop))
    heading = f'<a href="{escape(map_url(stop.place, day.city))}"><b>{escape(name)}</b></a>{SEPARATOR}{escape(notes)}'
    return f"<p>{heading}</p>" + "".join(_paragraph(detail, "muted") for detail in stop_details(lang, stop, trip))


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>'
