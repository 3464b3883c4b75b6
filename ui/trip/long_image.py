"""A trip as one tall image, to send in a messenger."""

from collections.abc import Generator

from PySide6.QtCore import QBuffer, QIODevice, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter

from travel_agent.common.folding import has_chinese
from travel_agent.common.texts import Lang, RefusalError
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips.trip import Trip

from ..theme import LIGHT
from .typesetting import choose_font, trip_sections, typeset

MOST_HEIGHT = 30_000
_WIDEST, _NARROWEST = 1080, 540
_MARGIN, _PADDING = 10, 12


def paint_image(lang: Lang, trip: Trip, unit: TemperatureUnit, *, large_type: bool) -> Generator[None, None, bytes]:
    """Yields after each day, so that a window can go on meanwhile."""
    width, sections = 290 if large_type else 400, trip_sections(lang, trip, unit)
    font, documents = choose_font(chinese=any(has_chinese(html) for html, _ in sections)), []
    for html, _ in sections:
        documents.append(typeset(html, font, width - 2 * (_MARGIN + _PADDING)))
        documents[-1].size()  # Lays it out.
        yield
    height = _MARGIN + sum(document.size().height() + 2 * _PADDING + _MARGIN for document in documents)
    scale = min(_WIDEST / width, MOST_HEIGHT / height)
    if width * scale < _NARROWEST:
        raise RefusalError("exports.too_long", most=f"{MOST_HEIGHT:,}")
    image = QImage(round(width * scale), int(height * scale), QImage.Format.Format_RGB16)
    image.fill(QColor(LIGHT.accent_soft))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        painter.translate(_MARGIN + _PADDING, _MARGIN + _PADDING)
        for document in documents:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(LIGHT.surface))
            text = QRectF(0, 0, document.textWidth(), document.size().height())
            painter.drawRoundedRect(text.adjusted(-_PADDING, -_PADDING, _PADDING, _PADDING), 8, 8)
            document.drawContents(painter)
            painter.translate(0, text.height() + 2 * _PADDING + _MARGIN)
            yield
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
