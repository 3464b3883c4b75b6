"""The formats that Qt paints, with or without a window. From the main thread, which fonts belong to."""

import sys
from collections.abc import Generator

from PySide6.QtGui import QGuiApplication

from travel_agent.common.texts import Lang
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips.trip import Trip

from .long_image import paint_image
from .pdf import paint_pdf


def paint_in_steps(kind: str, lang: Lang, trip: Trip, unit: TemperatureUnit) -> Generator[None, None, bytes]:
    return paint_pdf(lang, trip, unit) if kind == "pdf" else paint_image(lang, trip, unit, large_type=kind != "png")


def paint_at_once(kind: str, lang: Lang, trip: Trip, unit: TemperatureUnit) -> bytes:
    if QGuiApplication.instance() is None:
        # Windows and macOS need no display, and find their fonts only through their own plugin.
        QGuiApplication(["travel-agent", *([] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"])])
    steps = paint_in_steps(kind, lang, trip, unit)
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return bytes(end.value)
