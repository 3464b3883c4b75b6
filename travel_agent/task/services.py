"""What a turn can call on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from travel_agent.common.texts import Lang
from travel_agent.llm.client import ModelClient
from travel_agent.memory.conversations import Conversations
from travel_agent.memory.documents import Documents
from travel_agent.memory.store import Memory
from travel_agent.pictures.photos import Photos
from travel_agent.pictures.tiles import Tiles
from travel_agent.places.catalog import Catalog
from travel_agent.settings.values import Keys, Settings
from travel_agent.trips.book import TripBook
from travel_agent.trips.rates import RateService
from travel_agent.trips.reminders import ReminderBook
from travel_agent.weather.service import WeatherService


class Services:
    """The outside world under one set of settings. A turn keeps the one that it began with."""

    def __init__(
        self,
        settings: Settings,
        keys: Keys,
        data_dir: Path,
        lang: Lang,
        *,
        keeps_cache: bool,
        model: ModelClient | None,
    ) -> None:
        self.settings = settings
        self.lang = lang
        self.data_dir = data_dir
        self.searches_web = bool(keys.tavily.strip())
        self.catalog = Catalog(settings, keys, data_dir, keeps_cache=keeps_cache)
        self.weather = WeatherService(settings, self.catalog.cache_dir)
        self.rates = RateService(settings, self.catalog.cache_dir)
        self.tiles = Tiles(settings, keys.tianditu, self.catalog.cache_dir)
        self.photos = Photos(settings, self.catalog.cache_dir)
        self.model = model


@dataclass(frozen=True)
class Traveller:
    """Whose conversation it is. A temporary one reads the memory, and writes only to stores that vanish with it."""

    memory: Memory
    conversations: Conversations
    documents: Documents  # The trips, the reminders and the journal.
    peers: Callable[[], Mapping[str, float]] = dict
    temporary: bool = False

    @classmethod
    def of(cls, memory: Memory) -> "Traveller":
        return cls(memory, memory.conversations, memory.documents)

    @property
    def trips(self) -> TripBook:
        return TripBook(self.documents)

    @property
    def reminders(self) -> ReminderBook:
        return ReminderBook(self.documents)
