"""From a name to a city on the map, through Open-Meteo's index of GeoNames."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import Field

from travel_agent.common.disk_cache import DiskCache
from travel_agent.common.folding import fold_name, fold_text, has_chinese
from travel_agent.common.record import Record
from travel_agent.common.texts import Message
from travel_agent.common.web import ServiceError, Web, reading_reply
from travel_agent.places.cities import all_cities, find_city
from travel_agent.places.place import City, Located
from travel_agent.settings.values import Settings

MAX_CHOICES = 5
TIMEOUT_SECONDS = 3.0
_MAX_NAME_LENGTH = 100
_FRESH_FOR = timedelta(days=90)
_SAME_CITY_KM = 30
_CLEAR_LEAD = 10  # A city this many times larger than every namesake is the one meant.
_WELL_KNOWN = 50_000
# The least weight of a seat of government, whose population is often missing.
_SEATS = {"PPLC": 1_000_000, "PPLA": 100_000, "PPLA2": 50_000, "PPLA3": 10_000}
_DESTINATIONS = ("ISL", "ISLS", "PRK", "MT", "MTS", "PK", "LK", "RESN")
_CHINESE_RANK = re.compile(r"(?<=..)[市县镇区省州]$")
_COUNTRY_NICKNAMES = {"usa": "US", "america": "US", "uk": "GB", "unitedkingdom": "GB", "england": "GB"}
_CITY_STATES = ("monaco", "luxembourg", "gibraltar", "vaticancity", "sanmarino", "djibouti")
_EURO_COUNTRIES = "AD AT BE BG CY DE EE ES FI FR GR HR IE IT LT LU LV MC ME MT NL PT SI SK SM VA"


@dataclass(frozen=True)
class Location:
    """The city, or several to ask about, or neither with a notice."""

    city: City | None = None
    choices: tuple[City, ...] = ()
    notices: list[Message] = field(default_factory=list)
    seconds: float = field(default=0, compare=False)  # How long the look-up took.


class _Match(Record):
    id: int
    name: str
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    feature_code: str = "PPL"
    population: int = 0
    country_code: str = ""
    country: str = ""
    admin1: str = ""
    admin2: str = ""
    timezone: str = ""

    @property
    def weight(self) -> int:
        return max(self.population, _SEATS.get(self.feature_code, 1))

    @property
    def spot(self) -> Located:
        return Located(latitude=self.latitude, longitude=self.longitude)


class _Cities(Record):
    cities: tuple[City, ...]


class Geocoder:
    def __init__(self, settings: Settings, cache_dir: Path | None) -> None:
        self._web = Web(settings.origins.geocoding, offline=settings.offline, seconds=TIMEOUT_SECONDS)
        self._cache = DiskCache(cache_dir, "cities", _Cities)

    async def locate(self, city: City, *, now: datetime) -> Location:
        if city.latitude is not None and city.longitude is not None:
            return Location(city)
        asked = city.name("en")[:_MAX_NAME_LENGTH]
        name, *within = (part.strip() for part in re.split("[,，]", asked))
        within = [part for part in (*within, city.region, city.country) if part]
        bundled = find_city(name)
        if bundled and all(_country_code(part) == bundled.country for part in within):
            return Location(bundled)

        if len(name) > 2 and _country_code(name) and not within and fold_name(name) not in _CITY_STATES:
            return Location(notices=[Message("sources.is_a_region", name=asked)])
        key = ",".join(map(fold_name, (name, *within)))
        stored = await self._cache.get(key)
        cities = stored.value.cities if stored else ()
        if not (stored and stored.is_fresh(now, _FRESH_FOR)):
            try:
                cities = await self._look_up(name, within)
                if cities:
                    await self._cache.put(key, _Cities(cities=cities), now)
            except ServiceError as error:
                if not cities:
                    text_id = "sources.locate_offline" if error.fault == "offline" else "sources.locate_failed"
                    return Location(notices=[Message(text_id, name=asked, cause=error.cause)])
        if not cities:
            return Location(notices=[Message("sources.no_such_city", name=asked)])
        return Location(cities[0]) if len(cities) == 1 else Location(choices=cities)

    async def _look_up(self, name: str, within: list[str]) -> tuple[City, ...]:
        # Two characters must match exactly, and many cities are held only with 市.
        bare = name.removesuffix("市")
        spellings = [bare, f"{bare}市"] if has_chinese(name) else [name]
        replies = await asyncio.gather(*(self._search(spelling, bool(within)) for spelling in spellings))
        matches = [match for reply in replies for match in reply if all(_lies_in(match, part) for part in within)]
        likely = _likely(name, matches)
        english = await self._english_name(likely[0]) if len(likely) == 1 and has_chinese(likely[0].name) else ""
        return tuple(_city_from(match, english) for match in likely)

    async def _search(self, name: str, widely: bool) -> list[_Match]:
        language = "zh" if has_chinese(name) else "en"
        reply = await self._web.get_json("/v1/search", name=name, count=100 if widely else 20, language=language)
        with reading_reply():
            return [_Match.model_validate(result) for result in reply.get("results") or ()]

    async def _english_name(self, match: _Match) -> str:
        with suppress(ServiceError, TimeoutError):
            async with asyncio.timeout(1):
                name = (await self._web.get_json("/v1/get", id=match.id, language="en")).get("name")
                return name if isinstance(name, str) and not has_chinese(name) else ""
        return ""


def _likely(name: str, matches: list[_Match]) -> list[_Match]:
    """The largest first, and alone when it dwarfs the rest."""
    towns = [match for match in matches if match.feature_code.startswith("PPL")]
    others = [match for match in matches if match.feature_code in _DESTINATIONS]
    named = [match for match in towns + others if _is_called(match, name)]
    # The index also knows other names, such as Bombay; a mere prefix, as in "Cam" for Cambridge, is none.
    renamed = [
        match
        for match in towns
        if match.weight >= _WELL_KNOWN and not fold_name(match.name).startswith(fold_name(name))
    ]
    if any(match.feature_code.startswith(("PCL", "ADM1")) and _is_called(match, name) for match in matches):
        named = [match for match in named if match.weight >= _WELL_KNOWN]  # No village is meant by a country's name.
    distinct: list[_Match] = []
    for match in sorted(named + renamed, key=lambda match: -match.weight):
        if all((match.spot.distance_km(other.spot) or 0) > _SAME_CITY_KM for other in distinct):
            distinct.append(match)
    return [match for match in distinct if match.weight * _CLEAR_LEAD > distinct[0].weight][:MAX_CHOICES]


def _is_called(match: _Match, name: str) -> bool:
    is_short_form = match.weight >= _WELL_KNOWN and fold_text(match.name).startswith(f"{fold_text(name)} ")
    return is_short_form or bool(_forms(match.name) & _forms(name))


def _lies_in(match: _Match, part: str) -> bool:
    regions = _forms(match.country) | _forms(match.admin1) | _forms(match.admin2)
    if _country_code(part) == match.country_code or _forms(part) & regions:
        return True
    # "TX", "NY", "NC": an abbreviation begins like its state and keeps the order of its letters.
    state, wanted = fold_name(match.admin1), part.lower()
    return match.country_code == "US" and len(part) == 2 and state[:1] == wanted[:1] and wanted[1:] in state[1:]


def _city_from(match: _Match, english: str) -> City:
    name = match.name.removesuffix("市") if len(match.name) > 2 else match.name
    bundled = find_city(name)
    if bundled and (bundled.distance_km(match.spot) or 0) <= _SAME_CITY_KM:
        return bundled.replace(region=match.admin1)
    name_en = english if has_chinese(name) else name
    namesake = find_city(name_en)
    if namesake and namesake.country == match.country_code and match.admin1:
        # Its key would otherwise open the other city's guide.
        name_en = "" if has_chinese(name) else f"{name_en}, {match.admin1}"
    return City(
        name_en=name_en,
        name_zh=name if has_chinese(name) else "",
        latitude=match.latitude,
        longitude=match.longitude,
        region=match.admin1 or match.country,
        country=match.country_code or None,
        timezone=_known_zone(match.timezone),
        currency=_currencies().get(match.country_code),
    )


def _forms(name: str) -> set[str]:
    """With and without a Chinese rank such as 市, which may also be part of the name, as in 景德镇."""
    return {fold_name(name), _CHINESE_RANK.sub("", fold_name(name))}


def _known_zone(name: str) -> str | None:
    with suppress(KeyError, OSError, ValueError):
        return ZoneInfo(name).key
    return None


def _country_code(name: str) -> str | None:
    return _country_codes().get(fold_name(name))


@cache
def _country_codes() -> dict[str, str]:
    table = files("tzdata").joinpath("zoneinfo", "iso3166.tab").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in table.splitlines() if not line.startswith("#")]
    return {fold_name(name): row[0] for row in rows for name in row} | _COUNTRY_NICKNAMES


@cache
def _currencies() -> dict[str | None, str | None]:
    return {city.country: city.currency for city in all_cities()} | dict.fromkeys(_EURO_COUNTRIES.split(), "EUR")
