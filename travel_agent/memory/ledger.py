"""The profile's entries and their versions. A version stores only what it changed."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import ValidationError

from travel_agent.common.texts import RefusalError
from travel_agent.memory.database import DamageError, Database, from_json, from_time, to_json
from travel_agent.memory.profile import PERSON, RELATION, USER, Change, Entry, Profile, Version

MAX_ENTRIES = 2_000
_LARGEST_NUMBER = 2**63 - 1
_OPPOSITE = {"attraction_types": "avoided_types", "avoided_types": "attraction_types"}


class Placed(NamedTuple):
    """The position keeps the order of a list through undo and rollback."""

    position: int
    entry: Entry


Slots = dict[str, Placed]


class Step(NamedTuple):
    slot: str
    before: Placed | None
    after: Placed | None


class Ledger:
    """Every method runs inside the caller's read or write."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._cached: tuple[object, Slots, Profile] = (None, {}, Profile())
        self._public_until: tuple[object, int] = (None, 0)
        self._withheld: tuple[object, tuple[Entry, ...]] = (None, ())

    def profile(self) -> Profile:
        return self._current()[1]

    def profile_at(self, version: int) -> Profile:
        return _as_profile(self.slots_at(version))

    def slots_at(self, version: int) -> Slots:
        earliest: dict[str, Any] = {}
        for (text,) in self._db.rows("SELECT json FROM versions WHERE version > ? ORDER BY version DESC", version):
            earliest |= {slot: before for slot, before, _ in from_json(text)}
        slots = {**self._current()[0], **{slot: _load(before) for slot, before in earliest.items()}}
        return {slot: placed for slot, placed in slots.items() if placed}

    def slots_of(self, profile: Profile) -> Slots:
        """Entries keep their positions for as long as those give the profile's order."""
        held, slots, last = self._current()[0], {}, 0
        known = {id(placed.entry): slot for slot, placed in held.items()}
        for entry in profile.entries:
            slot = known.get(id(entry)) or _slot_name(*entry.slot)
            last = max(last + 1, held[slot].position if slot in held else 0)
            slots[slot] = Placed(last, entry)
        return slots

    def slots_without(self, version: int) -> Slots:
        """The present, less what that version did and nothing has changed since."""
        held = self._current()[0]
        steps = [
            step for step in self._steps(self._row(version)[-1]) if _entry(held.get(step.slot)) == _entry(step.after)
        ]
        slots = {slot: placed for slot, placed in held.items() if all(slot != step.slot for step in steps)}
        # People come back before what is known of them.
        for slot, before, _ in sorted(steps, key=lambda step: not step.before or step.before.entry.key != PERSON):
            if before and _fits(before.entry, slots):
                slots[slot] = before
        # Someone stays for as long as anything is known of them.
        for person in {name for placed in slots.values() for name in people_in(placed.entry)}:
            slot = _slot_name(person, PERSON, "")
            if slot not in slots and slot in held:
                slots[slot] = held[slot]
        return slots

    def differs(self, slots: Slots) -> bool:
        return slots != self._current()[0]

    def store(self, slots: Slots, *, action: str, at: datetime, quote: str = "", target: int | None = None) -> Version:
        held = self._current()[0]
        if len(slots) > max(MAX_ENTRIES, len(held)):
            raise RefusalError("memory.too_many_entries", limit=MAX_ENTRIES)
        steps = [
            Step(slot, held.get(slot), slots.get(slot)) for slot in held | slots if held.get(slot) != slots.get(slot)
        ]
        for slot, _, after in steps:
            if after:
                row = (slot, after.position, after.entry.model_dump_json(exclude_defaults=True))
                self._db.rows("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", *row)
            else:
                self._db.rows("DELETE FROM entries WHERE slot = ?", slot)
        self._db.rows("UPDATE state SET version = version + 1, revision = revision + 1, updated = ?", at.isoformat())
        state = self._db.state()
        self._db.rows(
            "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(state.version, at.isoformat(), action, quote, target, state.era),
            to_json([(slot, _dump(before), _dump(after)) for slot, before, after in steps]),
        )
        self._cached = (self._db.generation, state.version), slots, _as_profile(slots)
        return Version(version=state.version, at=at, action=action, quote=quote, target=target, changes=_changes(steps))

    def versions(self, *, limit: int | None, before: int | None) -> list[Version]:
        rows = self._db.rows(
            "SELECT version, at, action, quote, target, json FROM versions WHERE version < ? ORDER BY 1 DESC LIMIT ?",
            *(_LARGEST_NUMBER if before is None else before, -1 if limit is None else limit),
        )
        return [
            Version(
                version=number,
                at=from_time(at),
                action=action,
                quote=quote,
                target=target,
                changes=_changes(self._steps(text)),
            )
            for number, at, action, quote, target, text in rows
        ]

    def withheld(self) -> tuple[Entry, ...]:
        """What is or was private. Only a new edit or statement makes it public, and no undo or import does."""
        key = (self._db.generation, self._db.state().version)
        if self._withheld[0] != key:
            found: dict[str, Entry] = {}
            statement = """SELECT action, json FROM versions WHERE version >=
                           (SELECT min(version) FROM versions WHERE version > ? AND instr(json, '"private"'))
                           ORDER BY version"""
            # Versions that have been seen to hold nothing private are not searched again.
            searched = (
                self._public_until[1] if self._public_until[0] == key[0] and self._public_until[1] <= key[1] else 0
            )
            rows = self._db.rows(statement, searched)
            self._public_until = self._public_until if rows else key
            for action, text in rows:
                for slot, before, after in self._steps(text) if '"private"' in text or found else ():
                    found.update((slot, one.entry) for one in (before, after) if one and one.entry.private)
                    if after and not after.entry.private and action in ("edited", "stated"):
                        found.pop(slot, None)
            found |= {slot: placed.entry for slot, placed in self._current()[0].items() if placed.entry.private}
            self._withheld = key, tuple(found.values())
        return self._withheld[1]

    def era_of(self, version: int) -> int:
        """Refuses a version that does not exist."""
        return int(self._row(version)[0])

    def era_before(self, version: int) -> int | None:
        rows = self._db.rows("SELECT era FROM versions WHERE version < ? ORDER BY version DESC LIMIT 1", version)
        return rows[0][0] if rows else None

    def last_time(self) -> datetime | None:
        rows = self._db.rows("SELECT at FROM versions ORDER BY version DESC LIMIT 1")
        return from_time(rows[0][0]) if rows else None

    def _row(self, version: int) -> Any:
        statement = "SELECT era, json FROM versions WHERE version = ?"
        if not 0 < version <= _LARGEST_NUMBER or not (rows := self._db.rows(statement, version)):
            raise RefusalError("memory.no_such_version", version=version)
        return rows[0]

    def _steps(self, text: str) -> list[Step]:
        return [Step(slot, _load(before), _load(after)) for slot, before, after in from_json(text)]

    def _current(self) -> tuple[Slots, Profile]:
        key = (self._db.generation, self._db.state().version)
        if self._cached[0] != key:
            rows = self._db.rows("SELECT slot, position, json FROM entries")
            slots = {slot: Placed(position, _parse(from_json(text))) for slot, position, text in rows}
            self._cached = key, slots, _as_profile(slots)
        return self._cached[1:]


def people_in(entry: Entry) -> set[str]:
    """The companions whom an entry says something about."""
    if entry.key == PERSON:
        return set()
    return ({entry.owner, entry.value["b"]} if entry.key == RELATION else {entry.owner}) - {USER}


def _fits(entry: Entry, slots: Slots) -> bool:
    """Not so for a fact about someone who is gone, or a like that has since become a dislike."""
    if entry.key in _OPPOSITE and _slot_name(entry.owner, _OPPOSITE[entry.key], entry.slot[2]) in slots:
        return False
    return all(_slot_name(person, PERSON, "") in slots for person in people_in(entry))


def _slot_name(owner: str, key: str, item: str) -> str:
    return to_json((owner, key, item))


def _as_profile(slots: Slots) -> Profile:
    ordered = sorted(slots, key=lambda slot: (slots[slot].position, slot))
    return Profile(entries=tuple(slots[slot].entry for slot in ordered))


def _changes(steps: Iterable[Step]) -> tuple[Change, ...]:
    pairs = ((_entry(before), _entry(after)) for _, before, after in steps)
    return tuple(Change(before=before, after=after) for before, after in pairs if before != after)


def _entry(placed: Placed | None) -> Entry | None:
    return placed.entry if placed else None


def _dump(placed: Placed | None) -> object:
    return (placed.position, placed.entry.model_dump(mode="json", exclude_defaults=True)) if placed else None


def _load(stored: Any) -> Placed | None:
    return Placed(stored[0], _parse(stored[1])) if stored else None


def _parse(stored: Any) -> Entry:
    try:
        return Entry.model_validate(stored)
    except ValidationError as error:
        raise DamageError(str(error)) from error
