"""Commands for what a trip holds beside its days, and for laying days out as the user has them."""

from datetime import datetime

from pydantic import Field

from travel_agent.commands.vocabulary.base import Date, Name, Time, Write, described
from travel_agent.commands.vocabulary.plan_edits import PlanEdit
from travel_agent.common.record import Record
from travel_agent.trips.records import Kind


class AddBooking(PlanEdit):
    """Record a flight, train, stay or ticket that the user has booked."""

    kind: Kind = described("What it is")
    name: str = described("The flight or train number, hotel or sight", "", max_length=120)
    start: datetime | None = described("Departure, check-in or entry; local ISO time", None)
    end: datetime | None = described("Arrival or check-out; local ISO time", None)
    origin: str = described("Airport code or station", "", max_length=200)
    destination: str = described("Airport code, station or the hotel's address", "", max_length=300)
    reference: str = described("The booking's code", "", max_length=60)
    price: float | None = described("In all", None, ge=0, le=1e12)
    currency: str | None = described("ISO code", None, pattern="^[A-Za-z]{3}$")
    latitude: float | None = Field(default=None, ge=-90, le=90)
    longitude: float | None = Field(default=None, ge=-180, le=180)
    replaces: str | None = None  # The id of the record that a form has corrected.


class AddExpense(PlanEdit):
    """Note money that the user spent or will spend."""

    label: Name = described("On what")
    amount: float = described("How much", ge=0, le=1e12)
    currency: str = described("ISO code", pattern="^[A-Za-z]{3}$")
    date: Date | None = None


class RemoveRecord(PlanEdit):
    """A booking or a cost."""

    offered = False
    id: str


class EditChecklist(PlanEdit):
    """With no key, the item is new."""

    offered = False
    key: str | None = None
    text: str = ""
    done: bool = False
    removed: bool = False


class RenameTrip(PlanEdit):
    offered = False
    title: str = Field(max_length=120)


class CopyTrip(PlanEdit):
    offered = False


class PutStop(PlanEdit):
    """At that position among the day's other stops, or at that time, whatever rule it breaks."""

    offered = False
    place: Name
    date: Date
    position: int = Field(default=0, ge=0)
    time: Time | None = None
    on: Date | None = None


class TidyDay(PlanEdit):
    offered = False
    date: Date


class OutlineStop(Record):
    name: Name
    day: int  # From 1.
    time: Time | None = None
    note: str = ""
    in_evening: bool = False


class FollowOutline(Write):
    """In the trip in view if it is to that city on those days, and else in a new one."""

    offered = False
    stops: tuple[OutlineStop, ...] = Field(min_length=1, max_length=450)
    city: str | None = None
    start: Date | None = None
    avoid: tuple[str, ...] = ()  # What it warns against, in its own words.
    skipped: tuple[str, ...] = ()  # Its lines that are no sights.
