"""A profile's saved trips."""

from collections.abc import Callable, Iterator

from travel_agent.common.texts import RefusalError
from travel_agent.memory.documents import Documents
from travel_agent.trips.reminders import ReminderBook
from travel_agent.trips.trip import Trip, TripHeading

_KIND = "trip"


class TripBook:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def save(self, trip: Trip) -> None:
        self._documents.put(_KIND, trip.id, trip.model_dump(mode="json", exclude_none=True))

    def get(self, trip_id: str) -> Trip | None:
        return self._documents.record(_KIND, trip_id, Trip)

    def all(self) -> list[Trip]:
        """Newest first."""
        return list(self.matching(lambda _: True))

    def newest(self) -> Trip | None:
        return next(self.matching(lambda _: True), None)

    def headings(self) -> list[TripHeading]:
        """Newest first."""
        return sorted(self._documents.records(_KIND, TripHeading), key=lambda heading: heading.created_at)[::-1]

    def matching(self, is_wanted: Callable[[TripHeading], bool]) -> Iterator[Trip]:
        """Newest first. Each is read whole only when its turn comes."""
        for heading in filter(is_wanted, self.headings()):
            if trip := self.get(heading.id):
                yield trip

    def update(self, trip_id: str, edit: Callable[[Trip], Trip]) -> tuple[Trip, Trip]:
        """Edit the stored trip with no other writer in between. Returns it before and after."""
        with self._documents.transaction():
            before = self.get(trip_id)
            if before is None:
                raise RefusalError("trips.no_such_trip", id=trip_id)
            after = edit(before)
            self.save(after)
        return before, after

    def discard(self, trip_id: str) -> None:
        """The trip alone, as when its planning is undone."""
        self._documents.delete(_KIND, trip_id)

    def delete(self, trip_id: str) -> None:
        """With its reminders."""
        reminders = ReminderBook(self._documents)
        with self._documents.transaction():
            self.discard(trip_id)
            for reminder in reminders.pending():
                if reminder.trip_id == trip_id:
                    reminders.cancel(reminder.id)
