"""The page, the map files and the sheet, read back by parsers that the project did not write."""

import csv
import io
from datetime import datetime

import gpxpy
import lxml.html
import pytest
from fastkml import KML, Placemark
from fastkml.utils import find_all
from icalendar import Calendar
from travel_agent.ui.trip.saving import render_trip

from travel_agent.commands.vocabulary.plan_edits import NoteStop
from travel_agent.commands.vocabulary.records import AddBooking

NOTE = '=HYPERLINK("x") <script>a</script> & \x01'


@pytest.fixture
def render(talk):
    talk("I am allergic to peanuts")
    talk("I am allergic to shellfish, keep that private")
    first = talk("Plan 2 days in Seoul from 16 June")["plan"][0]["stops"][0]
    talk("note", command=NoteStop(place=first["id"], note=NOTE))
    stay = AddBooking(kind="stay", name="Paper Inn", start=datetime.fromisoformat("2026-06-16"), reference="R77")
    talk("stay", command=stay)
    trip = talk.assistant.trips.all()[0]
    trip = trip.replace(days=(trip.days[0], trip.days[1].replace(stops=tuple(
        stop.replace(place=stop.place.replace(source="osm")) for stop in trip.days[1].stops
    ))))  # fmt: skip

    def as_kind(kind):
        return render_trip(kind, "en", trip, talk.chat.traveller, "C")

    as_kind.places = [stop.place for _, stop in trip.stops()]
    return as_kind


def test_the_page_stands_alone_with_local_names_and_only_the_allergy_that_is_not_private(render):
    page = lxml.html.fromstring(render("html"))
    text = page.text_content()
    assert page.xpath("//script | //link | //img | //*[@src]") == []
    assert all(words in text for words in ("peanuts", "R77", "<script>a</script>", render.places[0].name_local))
    assert "shellfish" not in text and render.places[0].name_local


def test_the_map_files_hold_every_stop_where_it_is(render):
    wanted = [(place.latitude, place.longitude) for place in render.places]
    marks = [mark.geometry for mark in find_all(KML.from_string(render("kml")), of_type=Placemark)]
    assert [(one.y, one.x) for one in marks if one.geom_type == "Point"] == wanted
    gpx = gpxpy.parse(render("gpx").decode())
    assert [(one.latitude, one.longitude) for one in gpx.waypoints] == wanted and len(gpx.routes) == 2


def test_a_note_in_the_sheet_is_no_formula(render):
    rows = list(csv.DictReader(io.StringIO(render("csv").decode("utf-8-sig"))))
    assert [row["Place"] for row in rows] == ["Paper Inn", *(place.name_en for place in render.places)]
    assert rows[1]["Note"].startswith("'=HYPERLINK")


@pytest.mark.parametrize("kind", ["html", "kml", "gpx", "csv", "md", "ics"])
def test_each_format_credits_its_data(render, kind):
    assert "OpenStreetMap" in render(kind).decode().replace("\r\n ", "")


def test_the_calendar_holds_the_booking(render):
    [stay] = (event for event in Calendar.from_ical(render("ics")).events if event["summary"] == "Paper Inn")
    assert "R77" in stay["description"] and stay.start.isoformat() == "2026-06-16"
