"""A city and a place, whatever their source. None always means unknown."""

import math
from datetime import date
from typing import Literal

from pydantic import Field

from travel_agent.common.preferences import Category, Effort
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang

Source = Literal["guide", "imported", "wikivoyage", "amap", "osm", "tavily", "user", "idea"]
# What a visit cannot avoid, so that a note such as "I get seasick" can filter, and kinds finer than a category.
Trait = Literal[
    "boat", "heights", "stairs", "long_walk", "crowded", "quiet", "touristy", "enclosed", "altitude", "animals",
    "alcohol", "loud", "market", "department_store", "for_children",
]  # fmt: skip
BestTime = Literal["morning", "afternoon", "sunset", "evening"]
EARTH_RADIUS_KM = 6371.0


class Named(Record):
    name_en: str = ""
    name_zh: str = ""

    def name(self, lang: Lang) -> str:
        return (self.name_zh or self.name_en) if lang == "zh" else (self.name_en or self.name_zh)


class Located(Named):
    """Coordinates are WGS-84."""

    latitude: float | None = Field(default=None, ge=-90, le=90)
    longitude: float | None = Field(default=None, ge=-180, le=180)

    def distance_km(self, other: "Located") -> float | None:
        if self.latitude is None or self.longitude is None or other.latitude is None or other.longitude is None:
            return None
        north, other_north = math.radians(self.latitude), math.radians(other.latitude)
        east = math.radians(other.longitude - self.longitude)
        chord = math.sin((other_north - north) / 2) ** 2
        chord += math.cos(north) * math.cos(other_north) * math.sin(east / 2) ** 2
        return 2 * EARTH_RADIUS_KM * math.asin(min(1.0, math.sqrt(chord)))


class City(Located):
    """A city that is only a name so far has no coordinates, country, time zone or currency."""

    aliases: tuple[str, ...] = ()
    region: str = ""
    country: str | None = None
    timezone: str | None = None
    currency: str | None = None

    @property
    def key(self) -> str:
        return "".join(char for char in self.name("en").casefold() if char.isalnum())


class OffSeason(Record):
    months: tuple[int, ...]
    price: float = Field(ge=0)


class Place(Located):
    id: str
    city: str  # `City.key`
    aliases: tuple[str, ...] = ()
    name_local: str = ""  # As its signs have it, where that is neither of the other names.
    area_en: str = ""  # Its neighbourhood.
    area_zh: str = ""
    site: str | None = None  # Places of one site are seen together.
    one_ticket: bool = False  # Paid once for all the places of its site that say so.
    categories: tuple[Category, ...] = Field(default=(), max_length=3)
    price: float | None = Field(default=None, ge=0)  # An adult's ticket in high season.
    off_season: OffSeason | None = None
    child_price: float | None = Field(default=None, ge=0)
    senior_price: float | None = Field(default=None, ge=0)
    currency: str | None = None
    hours: str | None = None  # OSM `opening_hours` syntax, in the city's time zone.
    price_text: str | None = None  # The source's own words, shown where they did not parse.
    hours_text: str | None = None
    visit_minutes: int | None = Field(default=None, gt=0)
    best_time: BestTime | None = None
    season: tuple[int, ...] = ()  # The only months in which it is worth going.
    indoor: bool | None = None
    effort: Effort | None = None
    popularity: int | None = Field(default=None, ge=1, le=5)
    wheelchair: bool | None = None
    children: bool | None = None
    seniors: bool | None = None
    pets: bool | None = None
    traits: tuple[Trait, ...] = ()
    book_days_ahead: int | None = Field(default=None, ge=0)  # The least notice advised; 0 means just walk in.
    website: str | None = None
    wikipedia: str | None = None  # The title of its English article.
    address: str | None = None
    phone: str | None = None
    why_en: str = ""
    why_zh: str = ""
    image: str | None = None  # A file on Wikimedia Commons.
    saved: bool = False  # On the user's own list.
    note: str = ""  # The user's, from that list.
    source: Source = "guide"
    source_url: str | None = None

    def price_on(self, day: date | None) -> float | None:
        if day and self.off_season and day.month in self.off_season.months:
            return self.off_season.price
        return self.price

    def area(self, lang: Lang) -> str:
        return (self.area_zh or self.area_en) if lang == "zh" else (self.area_en or self.area_zh)

    def why(self, lang: Lang) -> str:
        return (self.why_zh or self.why_en) if lang == "zh" else (self.why_en or self.why_zh)
