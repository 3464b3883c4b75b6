"""All that a write can change, as one value. Handlers turn one such value into another, and store nothing."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, Self

from travel_agent.common.texts import Lang, Message, RefusalError
from travel_agent.memory.profile import Edit, Origin, Profile
from travel_agent.places.place import City, Place
from travel_agent.task.services import Traveller
from travel_agent.task.state import Party
from travel_agent.trips.reminders import Reminder
from travel_agent.trips.trip import Trip


@dataclass(frozen=True)
class Holdings:
    trip: Trip | None = None  # The one in view.
    profile: Profile = field(default_factory=Profile)
    party: Party = field(default_factory=Party)
    reminders: tuple[Reminder, ...] = ()

    # How it came about.
    edits: tuple[Edit, ...] = ()  # Of the profile, still to be stored.
    origin: Origin = "stated"
    turned: str | None = None  # The journal entry that was undone or redone.
    named_places: tuple[Place, ...] = ()
    named_days: tuple[date, ...] = ()
    remarks: tuple[Message, ...] = ()  # What the user should know or be asked about it.
    is_doubtful: bool = False

    @classmethod
    def of(cls, traveller: Traveller, trip_id: str | None, party: Party | None = None) -> Self:
        trip = traveller.trips.get(trip_id) if trip_id else None
        return cls(trip, traveller.memory.profile(), party or Party(), tuple(traveller.reminders.pending()))

    @property
    def trip_id(self) -> str | None:
        return self.trip.id if self.trip else None

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)


@dataclass(frozen=True)
class Occasion:
    """What a handler may know beside the holdings."""

    traveller: Traveller  # To read from.
    now: datetime
    lang: Lang
    conversation: int | None = None  # None for the Trip tab and the command line.
    said: tuple[str, ...] = ()  # A name that no source lists can be a stop only if it is in here.
    known: tuple[Place, ...] = ()  # Places that can be named, beside the trip's and the guide's.
    outing: tuple[City, date | None] | None = None  # What is being searched, when there is no trip.
    last_version: int | None = None


def fingerprint(trip: Trip | None) -> str:
    """Equal for two plans that differ only in their forecasts or their count of revisions."""
    if trip is None:
        return ""
    days = [
        (day.date, [(one.place.id, one.start, one.end, one.locked, one.note) for one in day.stops]) for day in trip.days
    ]
    return hashlib.sha256(f"{trip.id}{days}{trip.request.model_dump_json()}".encode()).hexdigest()[:16]


def trip_in_view(held: Holdings) -> Trip:
    if held.trip is None:
        raise RefusalError("commands.no_trip")
    return held.trip
