"""Commands that change the memory, the reminders or which trip is in view, and those that take changes back."""

from datetime import datetime
from typing import Any, Literal

from travel_agent.commands.vocabulary.base import Date, Name, Write, described
from travel_agent.common.preferences import KEYS
from travel_agent.memory.profile import Edit, Origin
from travel_agent.places.place import City

MOST_CITIES = 10


class PlanTrip(Write):
    """Plan a new trip, day by day."""

    cities: tuple[Name, ...] = described("In order", (), max_length=MOST_CITIES)
    days: int | None = described("In all", None, ge=1)
    start: Date | None = described("ISO date", None)
    days_in_each: tuple[int, ...] = described("Per city, if the user said", ())
    places: tuple[Name, ...] = described("Places that the user wants in it", ())
    afresh: bool = False


class OpenTrip(Write):
    """Go back to a trip that was planned earlier."""

    city: Name | None = described("One of its cities", None)


class MemoryWrite(Write):
    """Runs before the rest of its message, whose searches and plans must obey it."""

    offered = False


class Remember(MemoryWrite):
    edits: tuple[Edit, ...]
    origin: Origin = "stated"


class SetWishes(MemoryWrite):
    """What holds for this conversation only."""

    edits: tuple[Edit, ...] = ()
    coming: tuple[str, ...] = ()
    staying_home: tuple[str, ...] = ()
    alone: bool = False
    children: int | None = None
    seniors: int | None = None


class DropWish(MemoryWrite):
    edit: Edit


class MoveFacts(MemoryWrite):
    """What was last said of `owner` was about someone else."""

    owner: str
    to: Edit  # That person's own entry.


class MakePrivate(MemoryWrite):
    """What was last remembered in this conversation."""


class UpdatePreference(Write):
    """Store a lasting preference."""

    key: Name = described(f"One of: {' '.join(KEYS)}")
    value: Any = described("An id as in get_attraction's `kind`, a number, or the user's words")
    quote: str = described("The user's exact words", "", max_length=2000)


class SetReminder(Write):
    """Remind the user, if they ask."""

    text: str = described("Of what", min_length=1, max_length=500)
    at: datetime = described("ISO time")
    repeat: Literal["daily", "weekly"] | None = described("If it repeats", None)
    until: Date | None = None
    place: str | None = described("One to phone or visit: it waits until that is open", None)
    checks_weather: bool = False
    until_trip: bool = False
    zone: City | None = None  # Whose clock the time was named on.


class CancelReminders(Write):
    """Cancel reminders, if the user asks."""

    ids: tuple[str, ...] = described("From list_reminders")


class Undo(Write):
    """Take back the last change."""

    entry: str | None = None  # A button undoes its own change.
    place: str | None = None  # "Put the Louvre back" undoes only a change to that place.


class Redo(Write):
    """Bring back the change that was last undone."""

    entry: str | None = None


class LeaveAlone(Write):
    """The message asks for no change, and what was about to be stored is wrong."""
