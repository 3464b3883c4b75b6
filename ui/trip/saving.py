"""The export formats, for the window and the command line. Only the PDF and the image load Qt."""

from pathlib import Path

from travel_agent.common.texts import Lang, RefusalError
from travel_agent.exports.calendar import to_calendar
from travel_agent.exports.details import shown_allergies
from travel_agent.exports.markdown import to_markdown
from travel_agent.exports.page import to_page
from travel_agent.exports.sheet import to_sheet
from travel_agent.exports.tracks import to_gpx, to_kml
from travel_agent.settings.values import TemperatureUnit
from travel_agent.task.services import Traveller
from travel_agent.trips.reminders import local_now
from travel_agent.trips.trip import Trip

PAINTED = ("pdf", "png", "large-png")
_FORMATS = {f".{kind}": kind for kind in ("html", "png", "ics", "pdf", "kml", "gpx", "csv", "md")}
_FORMATS |= {".ical": "ics", ".markdown": "md", ".htm": "html"}


def format_of(path: Path) -> str | None:
    return _FORMATS.get(path.suffix.lower())


def render_trip(kind: str, lang: Lang, trip: Trip, traveller: Traveller, unit: TemperatureUnit) -> bytes:
    """Those that are `PAINTED` must be asked for from the main thread."""
    match kind:
        case "ics":
            return to_calendar(lang, trip, traveller.reminders.pending(), now=local_now())
        case "md":
            return to_markdown(lang, trip, unit).encode("utf-8", "replace")
        case "html":
            allergies = shown_allergies(lang, traveller.memory.guarded_profile(), trip)
            return to_page(lang, trip, unit, allergies).encode("utf-8", "replace")
        case "kml" | "gpx" | "csv":
            return {"kml": to_kml, "gpx": to_gpx, "csv": to_sheet}[kind](lang, trip)
    try:
        from .painted import paint_at_once
    except ImportError as error:
        raise RefusalError("trips.no_pdf", cause=error) from error
    return paint_at_once(kind, lang, trip, unit)
