"""A trip as one web page for a phone. It loads nothing and runs nothing."""

from collections.abc import Iterable, Sequence
from html import escape
from urllib.parse import urlencode

from travel_agent.common.bundle import resource_path
from travel_agent.common.texts import Lang, say
from travel_agent.exports.details import booking_lines, closing_notes, local_name, stop_details
from travel_agent.places.links import map_url
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips import wording
from travel_agent.trips.checklist import checklist_of
from travel_agent.trips.routes import leg_url
from travel_agent.trips.trip import Block, Day, Stop, Trip
from travel_agent.trips.wording import SEPARATOR
from travel_agent.weather.wording import describe_conditions


def to_page(lang: Lang, trip: Trip, unit: TemperatureUnit, allergies: Sequence[str]) -> str:
    title, style = wording.trip_title(lang, trip), resource_path("page.css").read_text(encoding="utf-8")
    jumps = (_link(say(lang, "trips.day", number=n), f"#day{n}") for n in range(1, len(trip.days) + 1))
    # The allergy item would hint at one that is private.
    todo = (
        item.text for item in checklist_of(lang, trip) if not item.done and (allergies or item.key != "pack allergy")
    )
    body = [
        _tag("h1", title) + _tag("p", wording.describe_dates(lang, trip), "muted"),
        f"<nav>{''.join(jumps)}</nav>",
        _listing(say(lang, "exports.allergies"), allergies, "allergies"),
        *(_day(lang, trip, day, number, unit) for number, day in enumerate(trip.days, 1)),
        _listing(say(lang, "checklist.title"), todo, ""),
        _listing(say(lang, "trips.notes"), closing_notes(lang, trip), "muted"),
    ]
    return (
        f'<!DOCTYPE html>\n<html lang="{lang}"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f"{_tag('title', title)}<style>{style}</style></head><body>\n" + "\n".join(body) + "\n</body></html>\n"
    )


def _day(lang: Lang, trip: Trip, day: Day, number: int, unit: TemperatureUnit) -> str:
    weather = [describe_conditions(lang, day.forecast, unit)] if day.forecast else []
    parts = [
        _tag("h2", wording.day_heading(lang, trip, day)),
        _tag("p", SEPARATOR.join([*weather, wording.describe_total(lang, trip, day)]), "muted"),
        *(_tag("p", line, "booking") for line in booking_lines(lang, trip, day)),
    ]
    for entry in day.timeline():
        if isinstance(entry, Stop):
            parts.append(_stop(lang, trip, day, entry))
        elif isinstance(entry, Block):
            parts.append(
                _tag("p", f"{wording.format_times(entry)} {wording.describe_block(lang, day, entry)}", "between")
            )
        else:
            url = leg_url(day, next(stop for stop in day.stops if stop.travel is entry))
            parts.append(f'<p class="between">↓ {_link(wording.describe_travel(lang, entry), url)}</p>')
    parts += [_tag("p", note, "muted") for note in wording.day_notes(lang, day, trip.request)]
    return f'<section id="day{number}">{"".join(parts)}</section>'


def _stop(lang: Lang, trip: Trip, day: Day, stop: Stop) -> str:
    place, local = stop.place, local_name(stop.place, day.city)
    links = [
        _link(say(lang, "exports.amap" if day.city.country == "CN" else "exports.google"), map_url(place, day.city))
    ]
    if place.latitude is not None and day.city.country != "CN":  # There, map apps use a shifted grid.
        position = f"{place.latitude},{place.longitude}"
        links.append(
            _link(say(lang, "exports.apple"), "https://maps.apple.com/?" + urlencode({"ll": position, "q": local}))
        )
        links.append(_link(say(lang, "exports.other_map"), f"geo:{position}"))
    parts = [
        _tag("p", wording.format_times(stop), "time"),
        _tag("h3", place.name(lang)),
        _tag("p", local, "local") if local != place.name(lang) else "",
        _tag("p", SEPARATOR.join(wording.stop_notes(lang, trip, day, stop))),
        *(_tag("p", detail, "muted") for detail in stop_details(lang, stop, trip)),
        f'<p class="links">{"".join(links)}</p>',
    ]
    return f"<article>{''.join(parts)}</article>"


def _listing(title: str, lines: Iterable[str], style: str) -> str:
    items = "".join(_tag("li", line) for line in lines)
    return items and f'<section class="{style}">{_tag("h2", title)}<ul>{items}</ul></section>'


def _link(text: str, url: str) -> str:
    return f'<a href="{escape(url)}" rel="noreferrer">{escape(text)}</a>'


def _tag(name: str, text: str, style: str = "") -> str:
    return f'<{name} class="{style}">{escape(text)}</{name}>' if style else f"<{name}>{escape(text)}</{name}>"
