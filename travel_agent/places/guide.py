"""The bundled guide: one file a city in `resources/guide/`, named by `City.key`."""

import json
from functools import cache
from typing import Any, Literal

from pydantic import Field

from travel_agent.common.bundle import resource_path
from travel_agent.common.preferences import Category
from travel_agent.common.record import Record
from travel_agent.places.cities import city_named
from travel_agent.places.place import City, Located, Named, Place

Ingredient = Literal[
    "pork", "beef", "lamb", "poultry", "fish", "shellfish", "egg", "dairy", "gluten", "nuts", "alcohol", "spicy"
]  # fmt: skip


class Dish(Named):
    contains: tuple[Ingredient, ...] = ()  # As it is usually made.


class Area(Located):
    """Somewhere to eat or to stay."""

    why_en: str = ""
    why_zh: str = ""
    source_url: str | None = None
    bars: bool = False  # Mostly for drinking.


class Gateway(Located):
    """An airport or a main station."""

    kind: Literal["airport", "station"]
    code: str = ""  # IATA.
    minutes: int = Field(gt=0)  # The usual ride to the centre.


class Month(Record):
    low: float
    high: float
    wet_days: int = Field(ge=0, le=31)


class CityGuide(Record):
    city: City
    known_for: tuple[Category, ...]
    best_months: tuple[int, ...]
    climate: tuple[Month, ...] = Field(min_length=12, max_length=12)
    dishes: tuple[Dish, ...]
    food_streets: tuple[Area, ...]
    stay_areas: tuple[Area, ...]
    places: tuple[Place, ...]
    gateways: tuple[Gateway, ...] = ()


@cache
def guide_keys() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in resource_path("guide").glob("*.json")))


def read_guide_file(key: str) -> dict[str, Any]:
    document: dict[str, Any] = json.loads(resource_path("guide", f"{key}.json").read_text(encoding="utf-8"))
    return document


@cache
def load_guide(key: str) -> CityGuide:
    document = read_guide_file(key)
    city = city_named(key)
    places = [{**row, "id": f"{key}.{row['id']}", "city": key, "currency": city.currency} for row in document["places"]]
    return CityGuide.model_validate({**document, "city": city, "places": places})


def find_guide(city: City) -> CityGuide | None:
    """None also for a namesake, such as Paris in Texas."""
    guide = load_guide(city.key) if city.key in guide_keys() else None
    return guide if guide and city.country in (None, guide.city.country) else None
