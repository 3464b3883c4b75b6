"""What the party's tickets cost, and how much of the budget they use."""

from collections.abc import Iterable
from typing import NamedTuple

from travel_agent.common.money import convert
from travel_agent.places.place import Place
from travel_agent.trips.trip import Day, TripRequest


class Total(NamedTuple):
    amounts: dict[str, float]  # By currency.
    unknown: int  # How many stops have no known price.
    at_most: bool  # A child or senior is counted at the adult price.


def party_price(place: Place, day: Day, request: TripRequest) -> float | None:
    adult = place.price_on(day.date)
    if adult is None or (adult and not currency_of(place, day)):
        return None
    # Reduced prices are the high season's, so an off-season adult ticket can be the cheaper.
    child, senior = (adult if price is None else min(price, adult) for price in (place.child_price, place.senior_price))
    adults = request.party_size - request.children - request.seniors
    return adults * adult + request.children * child + request.seniors * senior


def is_covered(place: Place, day: Day) -> bool:
    """By the ticket of an earlier stop that day."""
    sharing = [stop.place.id for stop in day.stops if stop.place.one_ticket and stop.place.site == place.site]
    return place.id in sharing[1:]


def currency_of(place: Place, day: Day) -> str:
    return place.currency or day.city.currency or ""


def budget_share(place: Place, day: Day, request: TripRequest) -> float | None:
    """What counts against `budget.max`, in its currency. A budget per person must hold for an adult."""
    budget = request.limits.budget
    price = party_price(place, day, request) if budget.per == "group" else place.price_on(day.date)
    return None if price is None else convert(price, currency_of(place, day), budget.currency)


def total_tickets(days: Iterable[Day], request: TripRequest) -> Total:
    amounts: dict[str, float] = {}
    unknown, at_most = 0, False
    for day in days:
        for place in (stop.place for stop in day.stops if not is_covered(stop.place, day)):
            price = party_price(place, day, request)
            if price is None:
                unknown += 1
            elif price:
                currency = currency_of(place, day)
                amounts[currency] = amounts.get(currency, 0) + price
                at_most |= bool(request.children) and place.child_price is None
                at_most |= bool(request.seniors) and place.senior_price is None
    return Total(amounts, unknown, at_most)
