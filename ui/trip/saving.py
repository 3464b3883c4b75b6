"""The export formats, for the window and the command line. Only the PDF loads Qt."""

from collections.abc import Sequence
from pathlib import Path

from travel_agent.common.texts import Lang, RefusalError
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips.exports import to_calendar, to_markdown
from travel_agent.trips.reminders import Reminder, local_now
from travel_agent.trips.trip import Trip

_FORMATS = {".ics": "ics", ".ical": "ics", ".pdf": "pdf", ".md": "md", ".markdown": "md"}


def format_of(path: Path) -> str | None:
    return _FORMATS.get(path.suffix.lower())


def render_trip(kind: str, lang: Lang, trip: Trip, reminders: Sequence[Reminder], unit: TemperatureUnit) -> bytes:
    """A PDF must be asked for from the main thread."""
    if kind == "ics":
        return to_calendar(lang, trip, reminders, now=local_now())
    if kind == "md":
        return to_markdown(lang, trip, unit).encode("utf-8", "replace")
    try:
        from .pdf import to_pdf
    except ImportError as error:
        raise RefusalError("trips.no_pdf", cause=error) from error
    return to_pdf(lang, trip, unit)
