"""The bundled table of cities."""

import csv
from functools import cache

from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import fold_name, has_chinese
from travel_agent.places.place import City


@cache
def all_cities() -> tuple[City, ...]:
    with resource_path("cities.csv").open(encoding="utf-8", newline="") as table:
        return tuple(
            City.model_validate({**row, "aliases": tuple(filter(None, row["aliases"].split("|")))})
            for row in csv.DictReader(table)
        )


def find_city(name: str) -> City | None:
    """By either name or an alias, in any case or script, with or without 市."""
    folded = fold_name(name)
    return _cities_by_name().get(folded) or _cities_by_name().get(folded.removesuffix("市"))


def city_named(name: str) -> City:
    """The table's city, or one that is only this name."""
    name = name.strip()
    return find_city(name) or (City(name_zh=name) if has_chinese(name) else City(name_en=name))


@cache
def _cities_by_name() -> dict[str, City]:
    # Reversed, so that of two cities with one name the earlier row wins.
    return {
        fold_name(name): city for city in reversed(all_cities()) for name in (*city.aliases, city.name_zh, city.name_en)
    }
