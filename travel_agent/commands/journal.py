"""One entry for every write, with the values that it replaced. Undo and redo both turn an entry over."""

from collections.abc import Callable
from typing import Literal

from travel_agent.common.record import Record
from travel_agent.memory.documents import Documents
from travel_agent.task.state import Party
from travel_agent.trips.reminders import Reminder
from travel_agent.trips.trip import Trip

MOST_ENTRIES = 100  # A profile's. Each may hold a whole trip.
_ENTRY, _TRIP = "journal", "journal-trip"


class Entry(Record):
    """Every value is the other one: before the write while it stands, and after it once it is undone."""

    id: str
    order: int = 0  # Of when it was made or last turned over.
    conversation: int | None = None
    undone: bool = False
    trip_id: str | None = None  # The trip that was written. Its other value is stored apart, being large.
    trip_mark: str = ""  # The fingerprint of that trip as this entry left it.
    view: str | Literal[False] | None = False  # The trip in view, or False if that did not change.
    party: Party | None = None
    versions: tuple[int, ...] = ()  # The profile's, which keeps its own values.
    added: tuple[Reminder, ...] = ()
    removed: tuple[Reminder, ...] = ()

    @property
    def is_of_trip_alone(self) -> bool:
        return self.view is False and self.party is None and not self.versions


class _Place(Record):
    """Of an entry, only where it stands."""

    id: str
    order: int


class Journal:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def get(self, entry_id: str) -> Entry | None:
        return self._documents.record(_ENTRY, entry_id, Entry)

    def in_reach(self, conversation: int | None, trip_id: str | None) -> list[Entry]:
        """Newest first: the conversation's own, and what was done elsewhere to nothing but the trip in view.

        With no conversation it is all that was done to the trip, some of which only its own chat can undo.
        """
        pieces = (f'"conversation":{conversation}', f'"trip_id":"{trip_id}"')
        entries = (
            one
            for one in self._documents.records(_ENTRY, Entry, holding=pieces)
            if (conversation and one.conversation == conversation) or (trip_id and one.trip_id == trip_id)
        )
        reached = (one for one in entries if conversation in (None, one.conversation) or one.is_of_trip_alone)
        return sorted(reached, key=lambda entry: -entry.order)

    def other_trip(self, entry: Entry) -> Trip | None:
        return self._documents.record(_TRIP, entry.id, Trip)

    def put(self, entry: Entry) -> None:
        orders = {one.id: one.order for one in self._documents.records(_ENTRY, _Place)}
        entry = entry.replace(order=max(orders.values(), default=0) + 1)
        self._documents.put(_ENTRY, entry.id, entry.model_dump(mode="json", exclude_defaults=True))
        orders[entry.id] = entry.order
        for oldest in sorted(orders, key=orders.__getitem__)[:-MOST_ENTRIES]:
            self.drop(oldest)

    def put_other_trip(self, entry_id: str, trip: Trip | None) -> None:
        if trip:
            self._documents.put(_TRIP, entry_id, trip.model_dump(mode="json", exclude_defaults=True))
        else:
            self._documents.delete(_TRIP, entry_id)

    def drop(self, entry_id: str) -> None:
        self._documents.delete(_ENTRY, entry_id)
        self._documents.delete(_TRIP, entry_id)

    def forget(self, is_gone: Callable[[Entry], bool]) -> None:
        """What is deleted must not live on in here."""
        with self._documents.transaction():
            for entry in self._documents.records(_ENTRY, Entry):
                if is_gone(entry):
                    self.drop(entry.id)
