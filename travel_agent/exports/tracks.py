"""A trip as KML and GPX, for map apps that work offline. A stop of unknown position is named in the description."""

import re
from html import escape
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from travel_agent.common.texts import Lang, join_words, say
from travel_agent.exports.details import local_name, stop_details
from travel_agent.trips import wording
from travel_agent.trips.trip import Day, Trip

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Point(NamedTuple):
    name: str
    description: str
    latitude: float
    longitude: float


def to_kml(lang: Lang, trip: Trip) -> bytes:
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _add(root, "Document", name=wording.trip_title(lang, trip), description=_as_html(_about(lang, trip)))
    for day in trip.days:
        heading, points = wording.day_heading(lang, trip, day), _points(lang, trip, day)
        folder = _add(document, "Folder", name=heading)
        for point in [*points, *_stays(lang, trip, day)]:
            mark = _add(folder, "Placemark", name=point.name, description=_as_html(point.description))
            _add(mark, "Point", coordinates=f"{point.longitude},{point.latitude}")
        if len(points) > 1:
            line = " ".join(f"{point.longitude},{point.latitude}" for point in points)
            _add(_add(folder, "Placemark", name=heading), "LineString", coordinates=line)
    return _as_bytes(root)


def to_gpx(lang: Lang, trip: Trip) -> bytes:
    root = Element("gpx", xmlns="http://www.topografix.com/GPX/1/1", version="1.1", creator="Travel Assistant")
    _add(root, "metadata", name=wording.trip_title(lang, trip), desc=_about(lang, trip))

    def add_point(parent: Element, tag: str, point: _Point) -> None:
        added = _add(parent, tag, name=point.name, desc=point.description)
        added.attrib |= {"lat": f"{point.latitude:.6f}", "lon": f"{point.longitude:.6f}"}

    for day in trip.days:
        for point in [*_points(lang, trip, day), *_stays(lang, trip, day)]:
            add_point(root, "wpt", point)
    for day in trip.days:
        if len(points := _points(lang, trip, day)) > 1:
            route = _add(root, "rte", name=wording.day_heading(lang, trip, day))
            for point in points:
                add_point(route, "rtept", point)
    return _as_bytes(root)


def _points(lang: Lang, trip: Trip, day: Day) -> list[_Point]:
    points = []
    for number, stop in enumerate(day.stops, 1):
        place = stop.place
        if place.latitude is not None and place.longitude is not None:
            facts = [f"{day.date} {wording.format_times(stop)}", *wording.stop_notes(lang, trip, day, stop)]
            lines = [local_name(place, day.city), wording.SEPARATOR.join(facts), *stop_details(lang, stop, trip)]
            name = f"{trip.days.index(day) + 1}.{number} {place.name(lang)}"
            points.append(_Point(name, "\n".join(lines), place.latitude, place.longitude))
    return points


def _stays(lang: Lang, trip: Trip, day: Day) -> list[_Point]:
    stays = [one.destination for one in trip.request.reservations if one.kind == "stay" and one.day == day.date]
    stays_here = [*stays, trip.request.stay if day is trip.days[0] else None]
    return [
        _Point(stay.name(lang), say(lang, "bookings.stay"), stay.latitude, stay.longitude)
        for stay in stays_here
        if stay and stay.latitude is not None and stay.longitude is not None
    ]


def _about(lang: Lang, trip: Trip) -> str:
    unplaced = join_words(lang, (stop.place.name(lang) for _, stop in trip.stops() if stop.place.latitude is None))
    lines = [wording.describe_dates(lang, trip), unplaced and say(lang, "exports.unplaced", names=unplaced)]
    return "\n".join(filter(None, [*lines, *wording.credits(lang, trip)]))


def _as_html(text: str) -> str:
    """Map apps show a KML description as HTML."""
    return escape(text, quote=False).replace("\n", "<br>")


def _add(parent: Element, tag: str, **children: str) -> Element:
    element = SubElement(parent, tag)
    for name, text in children.items():
        SubElement(element, name).text = _NOT_XML.sub("", text)
    return element


def _as_bytes(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))
