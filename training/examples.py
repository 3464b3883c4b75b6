"""Reads the examples, and marks them as a real message would be marked."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import cycle
from pathlib import Path

from travel_agent.places.place import City, Place
from travel_agent.readers.context import Context
from travel_agent.readers.entities.marking import Word, mark_words
from travel_agent.trips.trip import Day, Leg, Stop, Trip, TripRequest

FOLDER = Path(__file__).parent / "examples"
_PIECE = re.compile(r"\[(?P<role>[a-z]+) |(?P<closes>\])|(?P<name>STOP|NEW|GONE|CITY|TOWN)|.")
# Made up, so that no change to the guide changes the weights.
_NAMES = {
    "STOP": ("Qavo", "Qemu", "Qiro", "Qolu"),
    "NEW": ("Xavo", "Xemu", "Xiro"),
    "GONE": ("Zavo", "Zemu"),
    "CITY": ("Vaqo", "Vequ"),
    "TOWN": ("Waqo", "Wequ", "Wiqo"),
}


@dataclass(frozen=True)
class Part:
    act: str
    words: list[Word]
    roles: dict[Word, str]
    topics: tuple[str, ...] = ()  # Each ends in + or -.


@dataclass(frozen=True)
class Example:
    file: str
    text: str
    words: list[Word]
    parts: list[Part]


def read_examples(files: list[Path] | None = None) -> list[Example]:
    lines = {
        line.strip(): file.stem
        for file in files or sorted(FOLDER.glob("*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
        if line.strip() and not line.startswith("#")
    }
    return [parse_example(line, file) for line, file in lines.items()]


def parse_example(line: str, file: str = "") -> Example:
    names = {mark: cycle(choices) for mark, choices in _NAMES.items()}
    text, acts, spans = "", [], []
    for written in line.split("||"):
        head, colon, said = written.strip().partition(":")
        if not (colon and re.fullmatch("[a-z_]+( [a-z_]+[+-])*", head) and said.strip()):
            raise ValueError(f"{file}: not an example: {line}")
        text += " " if text and (text[-1].isascii() or said.strip()[0].isascii()) else ""
        acts.append((head.split(), len(text)))
        role, opened = "", 0
        for piece in _PIECE.finditer(said.strip()):
            if piece["role"]:
                role, opened = piece["role"], len(text)
            elif piece["closes"]:
                spans.append((role, opened, len(text)))
            else:
                text += " " * text[-1:].isascii() * text[-1:].isalnum() * bool(piece["name"])
                text += next(names[piece["name"]]) if piece["name"] else piece[0]
    words = mark_words(text, scene())
    roles = {word: role for word in words for role, start, end in spans if word.start < end and start < word.end}
    ends = [*(start for _, start in acts[1:]), len(text)]
    parts = [
        Part(act, [word for word in words if start <= word.start < end], roles, tuple(topics))
        for ((act, *topics), start), end in zip(acts, ends, strict=True)
    ]
    return Example(file, text, words, [part for part in parts if part.words])


@cache
def scene() -> Context:
    """A week in two cities, so that every weekday and position names something."""
    cities, towns = (
        [City(name_en=name, latitude=0, longitude=0) for name in _NAMES[mark]] for mark in ("CITY", "TOWN")
    )
    stops, new, gone = (
        tuple(Place(id=name, city=cities[0].key, name_en=name) for name in _NAMES[mark])
        for mark in ("STOP", "NEW", "GONE")
    )
    now, start = datetime(2026, 6, 10, tzinfo=UTC), date(2026, 6, 16)
    visits = tuple(Stop(place=place, start=0, end=0) for place in stops)
    days = tuple(
        Day(date=start + timedelta(days=index), city=cities[index > 3], earliest=0, latest=0, stops=visits)
        for index in range(7)
    )
    request = TripRequest(legs=(Leg(city=cities[0], days=4), Leg(city=cities[1], days=3)), start=start)
    trip = Trip(id="scene", created_at=now, request=request, days=days, reserve=new, set_aside=gone)
    return Context(now=now, trip=trip, goal="plan", offer=stops, own_cities=(*cities, *towns))
