"""Do, confirm, ask or refuse. Pure."""

from typing import Literal

from travel_agent.commands.holdings import Holdings
from travel_agent.commands.resolving import UnclearError
from travel_agent.commands.vocabulary.base import Trust
from travel_agent.common.texts import RefusalError
from travel_agent.memory.profile import PERSON, RELATION
from travel_agent.trips.changes import compare_trips

Verdict = Literal["do", "confirm", "ask", "refuse"]
Size = Literal["none", "small", "large"]


def decide(trust: Trust, before: Holdings, outcome: Holdings | UnclearError | RefusalError) -> Verdict:
    """`outcome` is what the whole list of commands came to on a copy."""
    if isinstance(outcome, UnclearError):
        return "ask"
    if isinstance(outcome, RefusalError):
        return "refuse"
    if outcome.is_doubtful and trust != "sure":
        return "confirm"
    if trust == "sure":
        return "do"
    size = size_of(before, outcome)
    return "do" if size == "none" or (size, trust) == ("small", "likely") else "confirm"


def size_of(before: Holdings, after: Holdings) -> Size:
    if (before.trip, before.profile, before.party, before.reminders) == (
        after.trip, after.profile, after.party, after.reminders,
    ):  # fmt: skip
        return "none"
    if after.turned and not (after.named_days or after.named_places):
        return "small"  # One more click takes it back.
    slots = {entry.slot for entry in after.profile.entries}
    forgotten = [one for one in before.profile.entries if one.slot not in slots and one.key not in (PERSON, RELATION)]
    cancelled = len(before.reminders) - len(after.reminders)
    return "large" if len(forgotten) > 1 or cancelled > 1 or _upsets_trip(before, after) else "small"


def _upsets_trip(before: Holdings, after: Holdings) -> bool:
    old, new = before.trip, after.trip
    if old is None or new is None or old.id != new.id:
        return old is not None
    change, places = compare_trips(old, new), {place.id for place in after.named_places}
    named = {day.date for trip in (old, new) for day, stop in trip.stops() if stop.place.id in places}
    unnamed = set(change.days) - named - set(after.named_days)
    loses_a_choice = any(place.id not in places for place in change.lost_choices)
    return change.reshaped or bool(unnamed) or loses_a_choice
