"""The places that the user imported, by city, in a small SQLite file that all profiles share."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from travel_agent.common.files import make_private_dir
from travel_agent.common.folding import fold_name
from travel_agent.common.record import Record
from travel_agent.common.texts import RefusalError
from travel_agent.places.merging import place_id
from travel_agent.places.place import City, Named, Place

FILE_NAME = "own_places.sqlite3"
FORMAT_VERSION = 1
_LOCK_WAIT_SECONDS = 5
_SAME_CITY_KM, _SAME_PLACE_KM = 50, 0.5
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class _Places(Record):
    places: tuple[Place, ...]


class OwnPlaces:
    """Any thread or process may call. A damaged or newer file raises `RefusalError` and is left alone."""

    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / FILE_NAME

    def cities(self) -> tuple[City, ...]:
        if self._is_absent():
            return ()
        with self._open(create=False) as database:
            return tuple(_cities(database).values())

    def places(self, city: City) -> tuple[Place, ...]:
        if self._is_absent():
            return ()
        with self._open(create=False) as database:
            return _places(database, _row_of(database, city))

    def add(self, city: City, places: Iterable[Place]) -> None:
        """A place that is already there under either of its names, and at that spot, is replaced, and keeps its id."""
        with self._open(create=True) as database:
            row = _row_of(database, city)
            kept = {place.id: place for place in _places(database, row)}
            ids: dict[str, list[str]] = {}
            for held in kept.values():
                _index(ids, held)
            for place in places:
                namesakes = (kept[one] for name in _names(place) for one in ids.get(name, ()))
                spot = f"{place.name('en')} {place.latitude} {place.longitude}"
                unused_id = place_id(city, spot) if place.id in kept else place.id
                known_id = next((other.id for other in namesakes if not are_apart(place, other)), unused_id)
                kept[known_id] = place.replace(id=known_id, city=city.key, source="imported")
                _index(ids, kept[known_id])
            if kept:
                document = _Places(places=tuple(kept.values())).model_dump_json(exclude_defaults=True)
                database.execute("REPLACE INTO lists VALUES (?, ?, ?)", (row, city.model_dump_json(), document))

    def remove(self, city: City) -> int:
        """How many places were removed."""
        if not self.places(city):
            return 0
        with self._open(create=True) as database:
            row = _row_of(database, city)
            count = len(_places(database, row))
            database.execute("DELETE FROM lists WHERE id = ?", (row,))
        return count

    def _is_absent(self) -> bool:
        """Most users import nothing, and a turn asks many times. Any other fault is for `_open` to name."""
        try:
            self.path.stat()
        except OSError as error:
            return isinstance(error, FileNotFoundError)
        return False

    @contextmanager
    def _open(self, *, create: bool) -> Iterator[sqlite3.Connection]:
        """One transaction. Reading makes no file: until there is one, an empty database in memory stands in."""
        try:
            if create:
                make_private_dir(self.path.parent)
                self.path.touch(mode=0o600)
            source = self.path if self.path.exists() and (create or self.path.stat().st_size) else ":memory:"
            with closing(sqlite3.connect(source, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)) as database:
                database.execute("BEGIN IMMEDIATE" if create else "BEGIN")
                self._prepare(database)
                yield database
                database.execute("COMMIT" if create else "ROLLBACK")
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise RefusalError("sources.own_locked") from error
            text_id = "sources.own_damaged" if code in _DAMAGE_CODES else "sources.own_unavailable"
            raise RefusalError(text_id, path=self.path, reason=error) from error
        except ValidationError as error:
            raise RefusalError("sources.own_damaged", path=self.path) from error
        except OSError as error:
            raise RefusalError("sources.own_unavailable", path=self.path, reason=error.strerror) from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise RefusalError("sources.own_newer", path=self.path)
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.execute("CREATE TABLE lists (id INTEGER PRIMARY KEY, city TEXT NOT NULL, places TEXT NOT NULL)")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def are_apart(place: Place, namesake: Place) -> bool:
    return (place.distance_km(namesake) or 0) > _SAME_PLACE_KM


def _index(ids: dict[str, list[str]], place: Place) -> None:
    for name in _names(place):
        ids.setdefault(name, []).append(place.id)


def _cities(database: sqlite3.Connection) -> dict[int, City]:
    return {row: City.model_validate_json(city) for row, city in database.execute("SELECT id, city FROM lists")}


def _row_of(database: sqlite3.Connection, city: City) -> int | None:
    """A list imported for a bare name still belongs to that city once it has been located."""
    for row, stored in _cities(database).items():
        if _city_names(stored) & _city_names(city) and (stored.distance_km(city) or 0) <= _SAME_CITY_KM:
            return row
    return None


def _places(database: sqlite3.Connection, row: int | None) -> tuple[Place, ...]:
    found = database.execute("SELECT places FROM lists WHERE id = ?", (row,)).fetchone()
    return _read_places(found[0]) if found else ()


@lru_cache(maxsize=8)
def _read_places(document: str) -> tuple[Place, ...]:
    return _Places.model_validate_json(document).places


def _names(named: Named) -> list[str]:
    return [fold_name(name) or name for name in (named.name_en, named.name_zh) if name]


def _city_names(city: City) -> set[str]:
    return {name.removesuffix("市") for name in _names(city)}
