"""Hard limits: what keeps a place off the cards, whatever its rank."""

from datetime import date
from typing import Literal

from travel_agent.common.money import convert
from travel_agent.common.preferences import Preferences
from travel_agent.language.notes import liked_in, ruled_out
from travel_agent.places.place import Place

Limit = Literal["budget", "avoided_types", "special_requirements", "notes"]
# Each need, and the field of a place that answers it.
NEED_FIELDS = {
    "wheelchair": "wheelchair",
    "child_friendly": "children",
    "senior_friendly": "seniors",
    "pet_friendly": "pets",
}


def broken_limit(place: Place, limits: Preferences, day: date | None) -> Limit | None:
    return next(iter(broken_limits(place, limits, day)), None)


def broken_limits(place: Place, limits: Preferences, day: date | None) -> list[Limit]:
    """The keys of the limits that the place is known to break. What is unknown passes, and cards flag it."""
    ceiling, price = ticket_ceiling(limits), price_in(place, limits.budget.currency, day)
    # One can love markets and hate shopping.
    spared = {"shopping"} if "market" in place.traits and "market" in liked_in(limits.notes) else set()
    breaks: dict[Limit, bool] = {
        "avoided_types": not (set(place.categories) - spared).isdisjoint(limits.avoided_types),
        "special_requirements": any(meets_need(place, need) is False for need in limits.special_requirements),
        "notes": not ruled_out(limits.notes).isdisjoint(place.traits),
        "budget": ceiling is not None and (ceiling == 0 if price is None else price > ceiling),
    }
    return [limit for limit, is_broken in breaks.items() if is_broken]


def meets_need(place: Place, need: str) -> bool | None:
    suits: bool | None = getattr(place, NEED_FIELDS[need]) if need in NEED_FIELDS else None
    return suits


def ticket_ceiling(limits: Preferences) -> float | None:
    """The most that one adult's ticket may cost, in the budget's currency."""
    budget = limits.budget
    if budget.max is None:
        return None
    return budget.max / (limits.group_size or 1) if budget.per == "group" else budget.max


def price_in(place: Place, currency: str, day: date | None) -> float | None:
    price = place.price_on(day)
    return None if price is None else convert(price, place.currency or "", currency)
