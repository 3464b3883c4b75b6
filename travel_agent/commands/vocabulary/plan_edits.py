"""Commands that change the trip in view. A place is its id or its name."""

from typing import Any, Literal

from travel_agent.commands.vocabulary.base import Date, Name, Time, Write, described
from travel_agent.common.preferences import Category
from travel_agent.places.hours import DayPart


def _stop() -> Any:
    return described("The stop's name")


def _day() -> Any:
    return described("ISO date")


def _which_visit() -> Any:
    return described("ISO date, if it is visited twice", None)


class PlanEdit(Write):
    """Needs a trip in view."""


class AddStop(PlanEdit):
    """Add a place or activity to the plan."""

    place: Name = described("Its name")
    date: Date | None = described("ISO date, if the user chose one", None)
    time: Time | None = described("HH:MM, if the user chose one", None)
    part: DayPart | None = described("Part of the day", None)
    booked: bool = described("They hold a ticket for that time", False)
    again: bool = described("A second visit to a planned place", False)


class RemoveStop(PlanEdit):
    """Take a stop out, with no replacement."""

    place: Name = _stop()
    on: Date | None = _which_visit()


class SwapStop(PlanEdit):
    """Put another place in a stop's stead."""

    place: Name = _stop()
    replacement: Name | None = described("The new place; leave out for a similar one", None)
    on: Date | None = None
    easier: bool = False


class MoveStop(PlanEdit):
    """Give a stop another day or time."""

    place: Name = _stop()
    date: Date | None = described("New ISO date", None)
    time: Time | None = described("New start, HH:MM", None)
    part: DayPart | None = described("New part of the day", None)
    booked: bool = described("They hold a ticket for that time", False)
    on: Date | None = None


class OrderStops(PlanEdit):
    """Put one stop before another."""

    first: Name | None = described("The earlier stop; alone, it opens its day", None)
    then: Name | None = described("The later stop; alone, it ends its day", None)


class JoinStops(PlanEdit):
    """Put two stops on the same day."""

    place: Name = described("The stop that moves")
    other: Name = described("The stop that it joins")
    date: Date | None = described("ISO date, if the user chose one", None)


class SetStopLength(PlanEdit):
    """Set how long a visit lasts."""

    place: Name = _stop()
    minutes: int = described("Its length", ge=5, le=960)


class NoteStop(PlanEdit):
    """Attach the user's note to a stop."""

    place: Name = _stop()
    note: str = described("In their words")


class LockStop(PlanEdit):
    """Pin a stop's day and time, or release it. Not for merely keeping a stop."""

    place: Name = _stop()
    locked: bool = described("False releases it", True)
    on: Date | None = None


class MarkSoldOut(PlanEdit):
    """A stop is sold out or shut: replace it."""

    place: Name = _stop()
    on: Date | None = None


class TradeDays(PlanEdit):
    """Exchange two whole days."""

    date: Date = _day()
    other_date: Date = _day()


class LightenDay(PlanEdit):
    """Drop a stop from a day that is too full."""

    date: Date = _day()


class FillDay(PlanEdit):
    """Add a suitable place to a day."""

    date: Date = _day()
    kind: Category | None = None


class KeepFree(PlanEdit):
    """Plan nothing in a span of time. Also for an earliest start or a latest end."""

    date: Date | None = described("ISO date; leave out for every day", None)
    part: DayPart | None = described("Part of the day; or give times; or neither for all day", None)
    start: Time | None = described("Free from HH:MM; alone, to the day's end", None)
    end: Time | None = described("Free until HH:MM; alone, from the day's start", None)


class LimitDay(PlanEdit):
    """A limit for one day only."""

    date: Date = _day()
    most: float | None = described("Ticket budget a person", None, ge=0)
    currency: str | None = described("ISO code", None)
    indoors: bool = described("Indoor places only", False)


class ShelterDay(PlanEdit):
    offered = False
    date: Date


class SetArrival(PlanEdit):
    """When the user's flight or train gets in."""

    time: Time = described("HH:MM")
    date: Date | None = described("ISO date; by default the first day", None)
    by: Literal["flight", "train"] | None = described("If the user says", None)


class SetDeparture(PlanEdit):
    """When the user's flight or train leaves."""

    time: Time = described("HH:MM")
    date: Date | None = described("ISO date; by default the last day", None)
    by: Literal["flight", "train"] | None = described("If the user says", None)


class SetMiddayRest(PlanEdit):
    """Rest after lunch every day."""

    rest: bool = described("False gives it up", True)


class SetStay(PlanEdit):
    """Where the user sleeps."""

    name: Name = described("The hotel, area or a place near it")


class SetDates(PlanEdit):
    """Shift, lengthen or shorten the trip, keeping its days."""

    start: Date | None = described("New first day, ISO", None)
    days: int | None = described("New length", None, ge=1)
    without: Date | None = described("A day to cut out, ISO", None)


class SetCities(PlanEdit):
    """Set the trip's cities, their order and the days in each."""

    cities: tuple[Name, ...] = described("All of them, in order", min_length=1, max_length=10)
    days: tuple[int, ...] = described("Days in each, in that order", min_length=1, max_length=10)


class Replan(PlanEdit):
    """Plan the same trip afresh, dropping the user's edits."""


class FitTrip(PlanEdit):
    """Bring the plan within limits that have changed."""

    offered = False
