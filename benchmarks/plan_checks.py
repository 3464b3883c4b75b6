"""Compares the plans before and after a message with what a case of `plan_talk` wants and allows."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from benchmarks.labels import Json


class Edit(NamedTuple):
    """Two values of `plan`, and the id of each place that a case may name. Days count from 1."""

    old: list[Json]
    new: list[Json]
    ids: dict[str, str]

    def find(self, place: str) -> tuple[int, int] | None:
        """Its day and its position in that day, in the new plan."""
        for day in range(1, len(self.new) + 1):
            if self.ids[place] in (ids := _stop_ids(self.new, day)):
                return day, ids.index(self.ids[place])
        return None


def _stops(plan: list[Json], day: int) -> list[Json]:
    return plan[day - 1]["stops"] if day <= len(plan) else []


def _stop_ids(plan: list[Json], day: int) -> list[str]:
    return [stop["id"] for stop in _stops(plan, day)]


def _on(edit: Edit, days: dict[str, int]) -> bool:
    return all((found := edit.find(place)) and day in (0, found[0]) for place, day in days.items())


def _at(edit: Edit, times: dict[str, str]) -> bool:
    starts = {(stop["id"], stop["start"]) for day in edit.new for stop in day["stops"]}
    return all((edit.ids[place], time) in starts for place, time in times.items())


def _together(edit: Edit, places: list[str]) -> bool:
    first, second = map(edit.find, places)
    return bool(first and second and first[0] == second[0])


def _order(edit: Edit, places: list[str]) -> bool:
    first, second = map(edit.find, places)
    return bool(first and second and first < second)


def _swapped(edit: Edit, days: list[int]) -> bool:
    """The order within a day may differ, because opening hours do."""
    return all(set(_stop_ids(edit.new, to)) == set(_stop_ids(edit.old, was)) for was, to in (days, days[::-1]))


def _overlaps(stop: Json, start: str, end: str) -> bool:
    runs_past_midnight = stop["end"] < stop["start"]
    return bool(stop["start"] < end and (runs_past_midnight or start < stop["end"]))


def _free(edit: Edit, spans: list[tuple[int, str, str]]) -> bool:
    return not any(
        _overlaps(stop, start, end)
        for wanted_day, start, end in spans
        for number, day in enumerate(edit.new, 1)
        if wanted_day in (0, number)
        for stop in day["stops"]
    )


WANTS: dict[str, Callable[[Edit, Any], bool]] = {
    "gone": lambda edit, places: not any(map(edit.find, places)),
    "on": _on,
    "at": _at,
    "together": _together,
    "order": _order,
    "swapped": _swapped,
    "free": _free,
    "dates": lambda edit, dates: bool(edit.new) and [edit.new[0]["date"], len(edit.new)] == dates,
    "cities": lambda edit, cities: [day["city"] for day in edit.new] == cities,
    "fewer": lambda edit, day: len(_stops(edit.new, day)) < len(_stops(edit.old, day)),
    "more": lambda edit, day: len(_stops(edit.new, day)) > len(_stops(edit.old, day)),
}


def named_places(case: Json) -> list[str]:
    want = case.get("want", {})
    wanted = [place for name in ("gone", "on", "at", "together", "order") for place in want.get(name, ())]
    return [*wanted, *case.get("stay", ())]


def plan_misses(case: Json, edit: Edit) -> Iterator[str]:
    for name, argument in case.get("want", {}).items():
        if not WANTS[name](edit, argument):
            yield f"wanted {name} {argument}"


def plan_harms(case: Json, edit: Edit) -> Iterator[str]:
    want, touch = case.get("want", {}), case.get("touch", ())
    # Days are paired by number. One that is added or cut off counts as a change of dates.
    pairs = list(zip(edit.old, edit.new, strict=False))
    moved = any(old["date"] != new["date"] for old, new in pairs)
    resized = len(edit.old) != len(edit.new) and "cities" not in want  # A list of cities gives the length too.
    if "dates" not in want and (moved or resized):
        yield "changed the dates"
    if "cities" not in want and any(old["city"] != new["city"] for old, new in pairs):
        yield "changed the cities"
    for number, (old, new) in enumerate(pairs, 1):
        if touch != "all" and number not in touch and old["stops"] != new["stops"]:
            yield f"changed day {number}"
    had = {stop["id"] for day in edit.old for stop in day["stops"]}
    for place in case.get("stay", ()):
        if edit.ids[place] in had and not edit.find(place):
            yield f"lost {place}"
