"""Countries, provinces and islands, each with the cities that a first trip there usually takes in."""

import csv
from functools import cache

from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import fold_name
from travel_agent.places.cities import city_named
from travel_agent.places.place import City, Named

_DAYS_A_CITY = 2


class Region(Named):
    aliases: tuple[str, ...] = ()
    cities: tuple[str, ...]

    def cities_for(self, days: int | None) -> list[City]:
        """As many as those days allow."""
        return [city_named(name) for name in self.cities[: max(days // _DAYS_A_CITY, 1) if days else None]]


@cache
def all_regions() -> tuple[Region, ...]:
    with resource_path("regions.csv").open(encoding="utf-8", newline="") as table:
        lists = ("aliases", "cities")
        rows = (
            {**row, **{name: tuple(filter(None, row[name].split("|"))) for name in lists}}
            for row in csv.DictReader(table)
        )
        return tuple(map(Region.model_validate, rows))


def find_region(name: str) -> Region | None:
    return _by_name().get(fold_name(name).removesuffix("省"))


@cache
def _by_name() -> dict[str, Region]:
    return {fold_name(name): one for one in all_regions() for name in (one.name_en, one.name_zh, *one.aliases)}
