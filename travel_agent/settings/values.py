"""What the user has set. Keys are apart from the rest, so that they are never saved or printed with it."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from travel_agent.common.record import Record
from travel_agent.common.texts import Lang

TemperatureUnit = Literal["C", "F"]


class Origins(Record):
    """Scheme, host and port of each service. `{lang}` stands for Wikivoyage's edition."""

    weather: str = "https://api.open-meteo.com"
    geocoding: str = "https://geocoding-api.open-meteo.com"
    wttr: str = "https://wttr.in"
    tavily: str = "https://api.tavily.com"
    wikivoyage: str = "https://{lang}.wikivoyage.org"
    amap: str = "https://restapi.amap.com"
    rates: str = "https://api.frankfurter.dev"
    photon: str = "https://photon.komoot.io"
    wikipedia: str = "https://en.wikipedia.org"
    wikidata: str = "https://www.wikidata.org"
    commons: str = "https://commons.wikimedia.org"
    tiles: str = "https://tile.openstreetmap.org"
    tianditu: str = "https://t0.tianditu.gov.cn"


class Settings(Record):
    """None means "choose for me": by the system, the language or the kind of server."""

    language: Lang | None = None
    home_currency: str | None = Field(default=None, pattern=r"^[A-Z]{3}$")
    temperature_unit: TemperatureUnit = "C"
    units: Literal["metric", "imperial"] = "metric"
    offline: bool = False
    map_tiles: bool = True
    photos: bool = True
    contact: str = Field(default="", pattern=r"^[!-'*-~]{0,200}$")  # An email or web address, for Wikimedia.
    provider: str = "custom"
    base_url: str = ""
    model: str = ""  # A model is used only when one is named.
    timeout_seconds: float | None = Field(default=None, gt=0)
    prompt_tokens: int | None = Field(default=None, ge=512)
    origins: Origins = Field(default_factory=Origins)

    def currency_for(self, lang: Lang) -> str:
        return self.home_currency or ("CNY" if lang == "zh" else "USD")


@dataclass(frozen=True)
class Keys:
    model: str = field(default="", repr=False)
    tavily: str = field(default="", repr=False)
    amap: str = field(default="", repr=False)
    tianditu: str = field(default="", repr=False)
