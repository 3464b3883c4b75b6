"""Searches and feedback: an append-only log, and the history and category weights that it adds up to.

The log is divided into eras. A reset or an import begins one that counts no earlier era, so rolling it back only
has to count them again. What an import brought is filed under the negative of its era.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from travel_agent.common.folding import fold_name
from travel_agent.common.texts import RefusalError
from travel_agent.memory.database import Database, from_json, to_json
from travel_agent.places.cities import find_city
from travel_agent.places.place import Place

HALF_LIFE_DAYS = 90
RECENT_ITEMS = 200
SEARCHED, ACCEPTED, REJECTED = LISTS = ("searched_cities", "accepted_recommendations", "rejected_recommendations")
REASONS = ("expensive", "far", "tiring", "crowded", "visited", "kind")
VERDICTS = ("accepted", "rejected", "visited")
# The share of the way to 1 or -1 that one piece of feedback moves a weight.
_ACCEPTED_STEP, _REJECTED_STEP, _KIND_STEP, _STAR_STEP = 0.3, -0.15, -0.35, 0.2
_FADED = 0.01
_DOUBLE_CLICK_SECONDS = 10


@dataclass(frozen=True)
class History:
    """Names, oldest first."""

    searched_cities: tuple[str, ...] = ()
    accepted_recommendations: tuple[str, ...] = ()
    rejected_recommendations: tuple[str, ...] = ()

    def items(self) -> list[tuple[str, str]]:
        return [(key, name) for key in LISTS for name in getattr(self, key)]


@dataclass(frozen=True)
class Learned:
    """What a preference file carries of the log: `places` maps a name to its id and verdict, `weights` are dated."""

    history: History = field(default_factory=History)
    places: dict[str, tuple[str, str]] = field(default_factory=dict)
    weights: dict[str, tuple[float, float]] = field(default_factory=dict)


class Activity:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._verdicts: tuple[object, dict[str, str]] = (None, {})

    def record_search(self, city_name: str, *, at: datetime) -> None:
        if city_name.strip():
            self._db.write(lambda: self._log("item", {"list": SEARCHED, "name": city_name.strip()}, at))

    def record_feedback(
        self,
        place: Place,
        verdict: Literal["accepted", "rejected", "rated"],
        *,
        name: str,
        at: datetime,
        reason: str | None = None,
        rating: int | None = None,
        comment: str = "",
    ) -> None:
        """A rated place counts as visited; with one or two stars it is listed as rejected."""
        if reason not in (None, *REASONS):
            raise ValueError(f"unknown reason {reason!r}")
        if (verdict == "rated" or rating is not None) and rating not in range(1, 6):
            raise RefusalError("memory.bad_rating")
        if rating is not None:
            step = (rating - 3) * _STAR_STEP
        elif verdict == "accepted":
            step = _ACCEPTED_STEP
        else:
            step = {None: _REJECTED_STEP, "kind": _KIND_STEP}.get(reason, 0.0)
        details = {
            "list": REJECTED if verdict == "rejected" or step < 0 else ACCEPTED,
            "name": name,
            "also": [other for other in (place.name_zh, place.name_en) if other and other != name],
            "place": place.id,
            "verdict": "visited"
            if verdict == "rated" or reason == "visited" or place.id in self.visited()
            else verdict,
            "categories": list(place.categories),
            "step": step,
            "reason": reason,
            "rating": rating,
            "comment": comment,
        }

        def record() -> None:
            last = self._db.rows("SELECT era, at, json FROM activity ORDER BY id DESC LIMIT 1")
            repeated = last and last[0][0] == self._db.state().era and last[0][2] == to_json(details)
            if not (repeated and abs(at.timestamp() - last[0][1]) < _DOUBLE_CLICK_SECONDS):
                self._log("item", details, at)

        self._db.write(record)

    def history(self, *, limit: int | None = RECENT_ITEMS) -> History:
        """The latest `limit` names of each list."""
        return self.learned(limit=limit).history

    def verdicts(self) -> dict[str, str]:
        """By place id: `accepted`, `rejected` or `visited`."""

        def load() -> dict[str, str]:
            key = (self._db.generation, self._db.state().revision)
            if self._verdicts[0] != key:
                # Worded so that SQLite walks the index of places, and not every search ever made.
                rows = self._db.rows("SELECT place, verdict FROM history WHERE place >= '' ORDER BY +position")
                self._verdicts = key, dict(rows)
            return dict(self._verdicts[1])

        return self._db.read(load)

    def visited(self) -> list[str]:
        return [place for place, verdict in self.verdicts().items() if verdict == "visited"]

    def weights(self, now: datetime) -> dict[str, float]:
        """By category, from -1 to 1. Those that have faded away are left out."""
        rows = self._db.read(lambda: self._db.rows("SELECT category, weight, at FROM weights"))
        faded = {category: _fade(weight, now.timestamp() - at) for category, weight, at in rows}
        return {category: weight for category, weight in faded.items() if abs(weight) >= _FADED}

    def forget_weight(self, category: str) -> None:
        self._db.write(lambda: self._log("weight", {"category": category, "weight": 0}, _now()))

    def forget_item(self, key: str, name: str) -> None:
        """Take a name off one of the `LISTS`. The place's verdict goes with it."""
        self._db.write(lambda: self._log("forget", {"list": key, "name": name}, _now()))

    def learned(self, *, limit: int | None = None) -> Learned:
        def load() -> Learned:
            lists = {}
            places: dict[str, tuple[str, str]] = {}
            for key in LISTS:
                statement = "SELECT name, place, verdict FROM history WHERE list = ? ORDER BY position DESC LIMIT ?"
                rows = self._db.rows(statement, key, -1 if limit is None else limit)[::-1]
                lists[key] = tuple(dict.fromkeys(row[0] for row in rows))
                places |= {name: (place, verdict) for name, place, verdict in rows if place}
            weights = {row[0]: row[1:] for row in self._db.rows("SELECT category, weight, at FROM weights")}
            return Learned(History(**lists), places, weights)

        return self._db.read(load)

    # The rest is for `Memory`, inside its write.

    def amend(self, before: History, after: History, *, at: datetime) -> None:
        """Apply the difference between two lists that were edited by hand."""
        old, new = set(before.items()), set(after.items())
        for key, name in old - new:
            self._log("forget", {"list": key, "name": name}, at)
        for key, name in after.items():
            if (key, name) not in old:
                self._log("item", {"list": key, "name": name}, at)

    def replace(self, learned: Learned, *, at: datetime) -> None:
        """Begin an era that holds only this."""
        era = self._begin_era(lambda era: [-era])
        for key, name in learned.history.items():
            place, verdict = learned.places.get(name, (None, None)) if key != SEARCHED else (None, None)
            self._log("item", {"list": key, "name": name, "place": place, "verdict": verdict}, at, era=-era)
        for category, (weight, since) in learned.weights.items():
            self._log("weight", {"category": category, "weight": weight, "since": since}, at, era=-era)

    def restore(self, era: int) -> None:
        """Bring back the history of `era`. Searches and feedback made since then stay."""
        current = self._db.state().era
        if era != current:
            counted = {*self._counted(era), *(later for later in self._counted(current) if later > era)}
            has_rows = "SELECT 1 FROM activity WHERE era = ? LIMIT 1"
            self._begin_era(lambda _: [part for part in counted if self._db.rows(has_rows, part)])

    def _counted(self, era: int) -> list[int]:
        rows = self._db.rows("SELECT json FROM eras WHERE era = ?", era)
        return [era, *(from_json(rows[0][0]) if rows else ())]

    def _begin_era(self, counted: Callable[[int], Iterable[int]]) -> int:
        era: int = self._db.rows("SELECT coalesce(max(era), 0) + 1 FROM eras")[0][0]
        parts = sorted(counted(era))
        self._db.rows("INSERT INTO eras VALUES (?, ?)", era, to_json(parts))
        self._db.rows("UPDATE state SET era = ?, revision = revision + 1", era)
        self._db.rows("DELETE FROM history")
        self._db.rows("DELETE FROM weights")
        statement = f"SELECT kind, json, at FROM activity WHERE era IN ({', '.join(map(str, parts))}) ORDER BY id"
        for kind, details, at in self._db.rows(statement):
            self._add_up(kind, from_json(details), at)
        return era

    def _log(self, kind: str, details: dict[str, Any], at: datetime, *, era: int | None = None) -> None:
        self._db.rows(
            "INSERT INTO activity (era, at, kind, json) SELECT coalesce(?, era), ?, ?, ? FROM state",
            *(era, at.timestamp(), kind, to_json(details)),
        )
        if self._add_up(kind, details, at.timestamp()):
            self._db.rows("UPDATE state SET revision = revision + 1, updated = ?", at.isoformat())

    def _add_up(self, kind: str, details: dict[str, Any], at: float) -> bool:
        """False when nothing came of it, so that the readable copy need not be written."""
        if kind == "weight":
            self._set_weight(details["category"], details["weight"], details.get("since", at))
        elif kind == "forget":
            self._db.rows("DELETE FROM history WHERE folded = ? AND list = ?", _fold(details), details["list"])
        elif details["list"] == SEARCHED:
            latest = self._db.rows("SELECT name FROM history WHERE list = ? ORDER BY position DESC LIMIT 1", SEARCHED)
            if latest == [(details["name"],)]:
                return False
            self._add_item(details)
        else:
            self._add_item(details)
            for category in details["categories"] if details.get("step") else ():
                rows = self._db.rows("SELECT weight, at FROM weights WHERE category = ?", category)
                weight = _fade(rows[0][0], at - rows[0][1]) if rows else 0.0
                self._set_weight(category, weight + details["step"] - abs(details["step"]) * weight, at)
        return True

    def _add_item(self, details: dict[str, Any]) -> None:
        key, place = details["list"], details.get("place")
        for name in (details["name"], *details.get("also", ())):
            # Two places may share a name. A name with no id, as from an import, stands for either.
            self._db.rows(
                "DELETE FROM history WHERE folded = ? AND (place IS NULL OR ? IS NULL)",
                *(_fold({"list": key, "name": name}), place),
            )
        self._db.rows("DELETE FROM history WHERE place = ?", place)
        self._db.rows(
            "INSERT INTO history (list, name, folded, place, verdict) VALUES (?, ?, ?, ?, ?)",
            *(key, details["name"], _fold(details), place, details.get("verdict")),
        )

    def _set_weight(self, category: str, weight: float, at: float) -> None:
        if weight:
            self._db.rows("INSERT OR REPLACE INTO weights VALUES (?, ?, ?)", category, weight, at)
        else:
            self._db.rows("DELETE FROM weights WHERE category = ?", category)


def _fold(item: dict[str, Any]) -> str:
    """北京 and Beijing are one city, and no city is the same item as a place."""
    name: str = item["name"]
    if item["list"] != SEARCHED:
        return fold_name(name) or name
    city = find_city(name)
    return f"city:{city.key if city else fold_name(name) or name}"


def _fade(weight: float, seconds: float) -> float:
    # A clock that was set back must not make a weight grow.
    return float(weight * 0.5 ** (max(0.0, seconds) / (HALF_LIFE_DAYS * 86_400)))


def _now() -> datetime:
    return datetime.now(UTC).astimezone()
