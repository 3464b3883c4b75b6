"""Files of labelled cases, and what their labels say of the JSON of `chat --json`."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

OTHERS = "companions"
ABSENT = "<absent>"

CONDITIONS: dict[str, Callable[[Any, Any], bool]] = {
    "has": lambda got, item: item in got,
    "lacks": lambda got, item: item not in got,
    "not": lambda got, other: got != other,
    "one_of": lambda got, choices: got in choices,
    "at_most": lambda got, limit: got <= limit,
    "length": lambda got, count: len(got) == count,
    "min_length": lambda got, count: len(got) >= count,
    "disjoint": lambda got, others: all(item not in others for item in got),
    "each": lambda got, wanted: len(got) > 0 and all(meets(item, wanted) for item in got),
    "some": lambda got, wanted: any(meets(item, wanted) for item in got),
}


def read_lines(paths: Iterable[Path], check: Callable[[Json], None]) -> list[Json]:
    """`check` raises for a case that cannot be run."""
    cases: dict[str, Json] = {}
    for path in paths:
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            if not line.strip():
                continue
            try:
                check(case := json.loads(line))
                if case["id"] in cases or str(case["id"]).split() != [case["id"]]:
                    raise ValueError(f"{case['id']!r} cannot be pinned: an id is one word, used once")
            except KeyError as error:
                raise ValueError(f"{path}, line {number}: {error} is missing") from None
            except (ValueError, TypeError) as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
            cases[case["id"]] = case
    return list(cases.values())


def pick(value: Any, path: str) -> Any:
    steps = path.split(".")
    for index, step in enumerate(steps):
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and step == "*":
            rest = ".".join(steps[index + 1 :])
            return [pick(item, rest) for item in value] if rest else value
        elif isinstance(value, list) and step.isdigit() and int(step) < len(value):
            value = value[int(step)]
        else:
            return ABSENT
    return value


def fill_in(wanted: Any, outputs: list[Json]) -> Any:
    """Replaces each "@" path with what the assistant said there."""
    if isinstance(wanted, dict):
        return {name: fill_in(argument, outputs) for name, argument in wanted.items()}
    return pick(outputs, wanted[1:]) if isinstance(wanted, str) and wanted.startswith("@") else wanted


def meets(got: Any, wanted: Any) -> bool:
    if got == ABSENT:
        return False
    if not isinstance(wanted, dict):
        return bool(got == wanted)
    try:
        return all(argument != ABSENT and CONDITIONS[name](got, argument) for name, argument in wanted.items())
    except TypeError:  # A null where a number or a list was due.
        return False


def stated(preferences: Json) -> Json:
    """An unset budget still shows a currency, which follows the language and is nothing remembered."""
    budget = preferences["budget"]
    return {**preferences, "budget": None if budget["max"] is None and not budget["min"] else budget}


def lasting(output: Json) -> Json:
    people = [{**person, "preferences": stated(person["preferences"])} for person in output["companions"]]
    return {**stated(output["preferences"]), OTHERS: people + output["relations"]}


def unmet(expect: Json, output: Json, outputs: list[Json]) -> Iterator[tuple[str, Any, Any]]:
    """The path, what is there and what was wanted, for each condition that fails."""
    for path, label in expect.items():
        got, wanted = pick(output, path), fill_in(label, outputs)
        if not meets(got, wanted):
            yield path, got, wanted


def speaks_of(expect: Json, *fields: str) -> bool:
    return any(path.split(".")[0] in fields for path in expect)


def may_change(field: str, expect: Json, before: Json, outputs: list[Json]) -> bool:
    """For "plan" or "reminders". A label that names the field allows a change, unless it repeats the old value."""
    if field in expect and fill_in(expect[field], outputs) == before["kept"][field]:
        return False
    # A new city, date or length of stay is a request to plan again.
    return speaks_of(expect, field) or (field == "plan" and speaks_of(expect, "request"))
