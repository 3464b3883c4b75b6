"""A trip as Markdown."""

from urllib.parse import quote

from travel_agent.common.texts import Lang, say
from travel_agent.exports.details import booking_lines, closing_notes, stop_details
from travel_agent.places.links import map_url
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips import wording
from travel_agent.trips.routes import leg_url
from travel_agent.trips.trip import Block, Day, Stop, Trip
from travel_agent.trips.wording import SEPARATOR, escape_markdown
from travel_agent.weather.wording import describe_conditions


def to_markdown(lang: Lang, trip: Trip, unit: TemperatureUnit = "C") -> str:
    parts = [f"# {escape_markdown(wording.trip_title(lang, trip))}", wording.describe_dates(lang, trip)]
    for day in trip.days:
        parts.append(f"## {escape_markdown(wording.day_heading(lang, trip, day))}")
        weather = [describe_conditions(lang, day.forecast, unit)] if day.forecast else []
        parts.append(SEPARATOR.join([*weather, wording.describe_total(lang, trip, day)]))
        lines = [f"- {escape_markdown(line)}" for line in booking_lines(lang, trip, day)]
        for entry in day.timeline():
            if isinstance(entry, Stop):
                lines += _stop_lines(lang, trip, day, entry)
            elif isinstance(entry, Block):
                lines.append(
                    f"- {wording.format_times(entry)} {escape_markdown(wording.describe_block(lang, day, entry))}"
                )
        parts += ["\n".join(lines), *map(escape_markdown, wording.day_notes(lang, day, trip.request))]
    parts += [
        f"## {say(lang, 'trips.notes')}",
        "\n".join(f"- {escape_markdown(note)}" for note in closing_notes(lang, trip)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _stop_lines(lang: Lang, trip: Trip, day: Day, stop: Stop) -> list[str]:
    name = _link(stop.place.name(lang), map_url(stop.place, day.city))
    notes = map(escape_markdown, wording.stop_notes(lang, trip, day, stop))
    lines = [SEPARATOR.join([f"- {wording.format_times(stop)} **{name}**", *notes])]
    if stop.travel:
        lines.append(f"  - {_link(wording.describe_travel(lang, stop.travel), leg_url(day, stop))}")
    return lines + [f"  - {escape_markdown(detail)}" for detail in stop_details(lang, stop, trip)]


def _link(text: str, url: str) -> str:
    return f"[{escape_markdown(text)}]({quote(url, safe=':/?&=%,+')})"
