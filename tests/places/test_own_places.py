import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from travel_agent.common.texts import RefusalError
from travel_agent.places.cities import city_named
from travel_agent.places.own_places import OwnPlaces
from travel_agent.places.place import City, Place

PARIS = city_named("Paris")


def place(place_id, **fields):
    return Place(id=place_id, city="paris", source="imported", **fields)


def test_importing_again_updates_and_keeps_the_id(data_dir):
    OwnPlaces(data_dir).add(PARIS, [place("a", name_en="Café Museum", price=5), place("b", name_zh="小花园")])
    OwnPlaces(data_dir).add(PARIS, [place("z", name_en="cafe museum", price=7), place("b", name_en="New")])
    kept = OwnPlaces(data_dir).places(PARIS)
    assert [(each.name("en"), each.price) for each in kept] == [("cafe museum", 7), ("小花园", None), ("New", None)]
    assert kept[0].id == "a"
    assert os.name == "nt" or OwnPlaces(data_dir).path.stat().st_mode & 0o077 == 0


def test_namesakes_are_apart_and_a_bare_name_follows_its_city(data_dir):
    own = OwnPlaces(data_dir)
    own.add(PARIS, [place("a", name_en="One")])
    own.add(City(name_zh="建水"), [place("b", name_zh="朱家花园")])
    assert own.places(City(name_en="Paris", latitude=33.66, longitude=-95.56)) == ()
    assert len(own.places(City(name_en="Jianshui", name_zh="建水", latitude=23.6, longitude=102.8))) == 1
    assert (own.remove(PARIS), own.remove(PARIS), own.cities()) == (1, 0, (City(name_zh="建水"),))


def test_reading_makes_no_file(data_dir):
    own = OwnPlaces(data_dir)
    assert (own.places(PARIS), own.cities(), own.remove(PARIS), data_dir.exists()) == ((), (), 0, False)


@pytest.mark.parametrize(
    ("statement", "words"),
    [("PRAGMA user_version = 99", "newer release"), ("UPDATE lists SET places = '{'", "damaged"), (None, "damaged")],
)
def test_a_damaged_or_newer_file_is_left_alone(data_dir, statement, words):
    own = OwnPlaces(data_dir)
    own.add(PARIS, [place("a", name_en="One")])
    if statement:
        with closing(sqlite3.connect(own.path, isolation_level=None)) as database:
            database.execute(statement)
    else:
        own.path.write_bytes(b"not a database" * 100)
    before = own.path.read_bytes()
    for action in (own.places, own.remove, lambda city: own.add(city, [place("b", name_en="Two")])):
        with pytest.raises(RefusalError, match=words):
            action(PARIS)
    assert own.path.read_bytes() == before


def test_two_processes_lose_nothing(data_dir):
    script = """
import pathlib, sys
from travel_agent.places.own_places import OwnPlaces
from travel_agent.places.place import City, Place
for number in range(15):
    name = f"{sys.argv[2]}{number}"
    OwnPlaces(pathlib.Path(sys.argv[1])).add(City(name_en="Paris"), [Place(id=name, city="paris", name_en=name)])
"""
    writers = [subprocess.Popen([sys.executable, "-c", script, str(data_dir), name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(OwnPlaces(data_dir).places(PARIS)) == 30
