"""Whether a set of visits keeps to the trip's budget and to the days' own."""

from collections.abc import Mapping, Sequence

from travel_agent.common.money import convert
from travel_agent.places.place import Place
from travel_agent.trips.tickets import budget_share, currency_of
from travel_agent.trips.trip import Day, Reason, TripRequest
from travel_agent.trips.visit import Visit, Visits

_ROUNDING = 1e-6


class Purse:
    def __init__(self, request: TripRequest, days: Sequence[Day]) -> None:
        self._request, self._days = request, days
        self._limits = {limit.day: limit for limit in request.day_limits}
        self._shares: dict[tuple[int, str], float | None] = {}

    def bar(self, index: int, place: Place) -> Reason | None:
        """A price that cannot be compared is out only where everything must be free."""
        limit = self._limits.get(index)
        if (self._request.limits.budget.max == 0 and self._share(index, place) is None) or (
            limit and limit.most == 0 and self._ticket(index, place) is None
        ):
            return "budget" if place.price_on(self._days[index].date) else "unknown_price"
        return None

    def affords(self, planned: Sequence[Visits], change: Mapping[int, Visits]) -> bool:
        for index, visits in change.items():
            most = self._limits[index].most if index in self._limits else None
            if most is not None and _exceeds([(self._ticket(index, each.place), each) for each in visits], most):
                return False
        budget = self._request.limits.budget
        if budget.max is None or not any(visit.place.price for visits in change.values() for visit in visits):
            return True
        everything = {**dict(enumerate(planned)), **change}
        groups = [list(everything)] if budget.covers == "trip" else [[index] for index in change]
        spending = (
            [(self._share(index, visit.place), visit) for index in group for visit in everything[index]]
            for group in groups
        )
        return not any(_exceeds(shares, budget.max) for shares in spending)

    def _share(self, index: int, place: Place) -> float | None:
        if (index, place.id) not in self._shares:
            self._shares[index, place.id] = budget_share(place, self._days[index], self._request)
        return self._shares[index, place.id]

    def _ticket(self, index: int, place: Place) -> float | None:
        """An adult's, in the currency of the day's limit."""
        day = self._days[index]
        price = place.price_on(day.date)
        return None if price is None else convert(price, currency_of(place, day), self._limits[index].currency)


def _exceeds(shares: Sequence[tuple[float | None, Visit]], most: float) -> bool:
    # Booked tickets are bought already: past the budget, they only rule out further spending.
    spends = any(visit.place.price and not visit.booked for _, visit in shares)
    return spends and sum(share or 0 for share, _ in shares) > most + _ROUNDING
