"""A profile is a flat set of entries, each with where it came from. Pure: no storage here."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import KEYS, LIST_KEYS, Budget, Preferences
from travel_agent.common.record import Record

USER = "user"
# Beside the preference keys. The owner is a companion's label, or for a relation its first end.
PERSON, AGE, RELATION = "person", "age", "relation"
Origin = Literal["stated", "edited", "imported", "model"]
_OPPOSITE = {"attraction_types": "avoided_types", "avoided_types": "attraction_types"}


class Person(Record):
    """The value of a `person` entry. `role` is an id such as `mother`."""

    name: str | None = None
    role: str | None = None
    gender: Literal["female", "male"] | None = None


class Fact(Record):
    """One scalar preference, one item of a list, or one thing known of a person.

    `value` is JSON: an id, a number or text; a `Budget` or `Person` as a dict; for a relation `{"b", "label"}`,
    read as "the owner is b's label".
    """

    owner: str = USER
    key: str
    value: Any = None
    quote: str = ""
    private: bool = False  # Still filters, and is never sent to a service.

    @property
    def slot(self) -> tuple[str, str, str]:
        """Facts with the same slot replace each other."""
        if self.key == RELATION:
            return self.owner, self.key, self.value["b"]
        item = (fold_name(str(self.value)) or str(self.value)) if self.key in LIST_KEYS else ""
        return self.owner, self.key, item


class Entry(Fact):
    origin: Origin
    at: datetime


class Edit(Fact):
    """Removing a list key with no value empties the list. Removing a person removes all that is known of them."""

    remove: bool = False


class Change(Record):
    before: Entry | None = None
    after: Entry | None = None

    @property
    def entry(self) -> Entry:
        entry = self.after or self.before
        assert entry is not None
        return entry


class Version(Record):
    """`action` is an `Origin`, or `undo`, `rollback`, `reset` or `recovered`; `target` is what those went back on."""

    version: int
    at: datetime
    action: str
    quote: str = ""
    target: int | None = None
    changes: tuple[Change, ...] = ()


class Profile(Record):
    entries: tuple[Entry, ...] = ()

    def preferences(self, owner: str = USER, *, home_currency: str = "CNY") -> Preferences:
        values: dict[str, Any] = {"budget": Budget(currency=home_currency)}
        for entry in self.entries:
            if entry.owner != owner or entry.key not in KEYS:
                continue
            if entry.key in LIST_KEYS:
                values.setdefault(entry.key, []).append(entry.value)
            else:
                values[entry.key] = entry.value
        return Preferences.model_validate(values)

    def people(self) -> dict[str, Person]:
        return {entry.owner: Person.model_validate(entry.value) for entry in self.entries if entry.key == PERSON}

    def find(self, key: str, owner: str = USER) -> list[Entry]:
        return [entry for entry in self.entries if entry.key == key and entry.owner == owner]

    def relations(self) -> list[dict[str, str]]:
        return [{"a": entry.owner, **entry.value} for entry in self.entries if entry.key == RELATION]

    def without_private(self) -> "Profile":
        return Profile(entries=tuple(entry for entry in self.entries if not entry.private))

    def apply(self, edits: Iterable[Edit], *, origin: Origin, at: datetime) -> tuple["Profile", tuple[Change, ...]]:
        """The profile after the edits, and their net changes. Saying the same again changes nothing."""
        slots = {entry.slot: entry for entry in self.entries}
        for edit in edits:
            if edit.remove:
                slots = {slot: entry for slot, entry in slots.items() if not _removes(edit, entry)}
                continue
            if edit.key in _OPPOSITE:
                slots.pop((edit.owner, _OPPOSITE[edit.key], edit.slot[2]), None)
            held = slots.get(edit.slot)
            # Only an edit by hand makes a private fact public again.
            private = edit.private or bool(held and held.private and origin != "edited")
            if held is None or (held.value, held.private) != (edit.value, private):
                fact = edit.model_dump(exclude={"remove", "private"})
                slots[edit.slot] = Entry(**fact, private=private, origin=origin, at=at)
        after = Profile(entries=tuple(slots.values()))
        return after, self.changes_to(after)

    def changes_to(self, other: "Profile") -> tuple[Change, ...]:
        old = {entry.slot: entry for entry in self.entries}
        new = {entry.slot: entry for entry in other.entries}
        return tuple(
            Change(before=old.get(slot), after=new.get(slot)) for slot in old | new if old.get(slot) != new.get(slot)
        )


def _removes(edit: Edit, entry: Entry) -> bool:
    if edit.key == PERSON:
        return entry.owner == edit.owner or (entry.key == RELATION and entry.value["b"] == edit.owner)
    if edit.value is None:
        return (entry.owner, entry.key) == (edit.owner, edit.key)
    return entry.slot == edit.slot
