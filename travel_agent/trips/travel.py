"""Travel times, from straight-line distance and a table of usual journeys. No timetable or traffic is known."""

import csv
import datetime as dt
import math
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from travel_agent.common.bundle import resource_path
from travel_agent.common.preferences import Transport
from travel_agent.places.place import City, Located

UNKNOWN_HOP_MINUTES, UNKNOWN_TRANSFER_MINUTES = 30, 240
# Past this distance in km, a walker or cyclist takes public transport.
REACH_KM: dict[Transport | None, float] = {"walking": 3.5, "cycling": 12}
_AT_BOTH_ENDS = {"train": 80, "flight": 230}
_DETOUR = 1.3
_STROLL_KM, _EASY_STROLL_KM = 1.0, 0.6
_EASY_WALK_KMH = 3.5
_TOWN_KM = 12
# Minutes of waiting or parking, then km/h in town and beyond it.
_SPEEDS: dict[Transport, tuple[int, float, float]] = {
    "walking": (0, 4.5, 4.5),
    "cycling": (3, 13, 13),
    "public_transport": (12, 20, 50),
    "taxi": (6, 25, 60),
    "driving": (12, 25, 60),
}


class Hop(NamedTuple):
    minutes: int
    km: float | None
    mode: Transport


def estimate_hop(origin: Located, target: Located, mode: Transport | None, *, easy: bool) -> Hop:
    km = origin.distance_km(target)
    mode = mode or "public_transport"
    if km is None:
        return Hop(UNKNOWN_HOP_MINUTES, None, mode)
    if km <= (_EASY_STROLL_KM if easy else _STROLL_KM) and mode != "cycling":
        mode = "walking"
    elif km > REACH_KM.get(mode, math.inf):
        mode = "public_transport"
    wait, in_town, beyond = _SPEEDS[mode]
    if easy and mode == "walking":
        in_town = _EASY_WALK_KMH
    road_km = km * _DETOUR
    hours = min(road_km, _TOWN_KM) / in_town + max(road_km - _TOWN_KM, 0) / beyond
    return Hop(max(round_up(wait + hours * 60), 5), round(road_km, 1), mode)


class Journey(NamedTuple):
    by: str
    minutes: int  # On board.


def usual_journey(origin: City, target: City) -> Journey | None:
    return _journeys().get(frozenset((origin.key, target.key)))


@cache
def _journeys() -> dict[frozenset[str], Journey]:
    with resource_path("journeys.csv").open(encoding="utf-8", newline="") as table:
        rows = csv.DictReader(table)
        return {frozenset((row["one"], row["other"])): Journey(row["by"], int(row["minutes"])) for row in rows}


def estimate_transfer(origin: City, target: City, mode: Transport | None, day: dt.date) -> int:
    """Minutes from door to door, by car, or else by the quicker of rail and air, plus any hours lost to the clock."""
    km = origin.distance_km(target)
    if km is None:
        return UNKNOWN_TRANSFER_MINUTES
    by_car, by_rail, by_air = 60 + km * _DETOUR / 85 * 60, 75 + km / 130 * 60, 240 + km / 750 * 60
    minutes = by_car if mode == "driving" else min(by_rail, by_air)
    if mode != "driving" and (usual := usual_journey(origin, target)):
        minutes = usual.minutes + _AT_BOTH_ENDS[usual.by]
    if origin.timezone and target.timezone:
        noon = dt.datetime.combine(day, dt.time(12))
        ahead = noon.replace(tzinfo=ZoneInfo(origin.timezone)) - noon.replace(tzinfo=ZoneInfo(target.timezone))
        minutes += max(ahead.total_seconds() / 60, 0)
    return round_up(minutes, 15)


def round_up(minutes: float, step: int = 5) -> int:
    return math.ceil(minutes / step) * step
