import io
import json
import zipfile

import pytest

from travel_agent.common.texts import RefusalError
from travel_agent.places.cities import city_named
from travel_agent.places.links import read_map_link
from travel_agent.places.list_import import import_places
from travel_agent.places.own_places import OwnPlaces

POINTS = [("Kite Cafe", 48.86, 2.34), ("Kite Cafe", 48.88, 2.30), ("Fig House", 41.89, 12.48)]
KML = "<kml xmlns='http://www.opengis.net/kml/2.2'><Document>{}</Document></kml>".format(
    "".join(
        f"<Placemark><name>{name}</name><description>Go early</description>"
        f"<Point><coordinates>{east},{north}</coordinates></Point></Placemark>"
        for name, north, east in POINTS
    )
)
GPX = "<gpx>{}</gpx>".format(
    "".join(
        f"<wpt lat='{north}' lon='{east}'><name>{name}</name><desc>Go early</desc></wpt>"
        for name, north, east in POINTS
    )
)
TAKEOUT = json.dumps({"type": "FeatureCollection", "features": [
    {"type": "Feature", "geometry": {"type": "Point", "coordinates": [east, north]},
     "properties": {"location": {"name": name}, "Comment": "Go early", "google_maps_url": "http://127.0.0.1/?cid=1"}}
    for name, north, east in POINTS
]})  # fmt: skip


def zipped(name, data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize(
    "data", [KML.encode(), KML.encode("utf-16"), zipped("doc.kml", KML), GPX.encode(), TAKEOUT.encode()], ids=len
)
def test_saved_places_are_sorted_into_cities_with_their_notes_and_namesakes(tmp_path, data_dir, data):
    (tmp_path / "a").write_bytes(data)
    import_places(tmp_path / "a", data_dir)
    places = [place for city in ("Paris", "Rome") for place in OwnPlaces(data_dir).places(city_named(city))]
    assert [(place.name("en"), place.latitude, place.longitude) for place in places] == POINTS
    assert all("Go early" in place.note + place.why("en") for place in places)


def test_a_plan_uses_the_wish_list_first(tmp_path, data_dir, start_talk):
    (tmp_path / "a.gpx").write_text(GPX)
    import_places(tmp_path / "a.gpx", data_dir)
    plan = start_talk()("Plan 2 days in Rome from 16 June")["plan"]
    assert "Fig House" in [stop["name"] for day in plan for stop in day["stops"]]


@pytest.mark.parametrize(
    "data",
    [
        zipped("doc.kml", b" " * 2**26),
        b"<kml>" + b"<Folder>" * 5000 + b"</Folder>" * 5000 + b"</kml>",
        b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><kml>&b;</kml>',
    ],
    ids=["size", "depth", "entities"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, data_dir, data):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(RefusalError):
        import_places(tmp_path / "a", data_dir)
    assert not data_dir.exists()


def test_a_map_link_gives_the_places_own_position():
    place = read_map_link("https://www.google.com/maps/place/Fig+House/@41.0,12.0,17z/data=!3d41.89!4d12.48")
    assert (place.name_en, place.latitude, place.longitude) == POINTS[2]
