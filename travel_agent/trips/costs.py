"""What a trip costs in one currency: its bookings, its tickets and the user's own lines."""

from typing import NamedTuple

from travel_agent.common.money import convert, format_money, rates_date
from travel_agent.common.texts import Lang, join_words, say
from travel_agent.trips.booking_wording import booking_name
from travel_agent.trips.tickets import currency_of, is_covered, party_price
from travel_agent.trips.trip import Trip


class Line(NamedTuple):
    group: str  # `bookings`, `tickets` or `own`.
    label: str
    amount: float | None
    currency: str
    id: str = ""


class Costs(NamedTuple):
    lines: list[Line]
    currency: str
    by_group: dict[str, float]
    budget: float | None  # For the whole party and trip.
    uncounted: list[str]

    @property
    def total(self) -> float:
        return sum(self.by_group.values())


def trip_costs(lang: Lang, trip: Trip, currency: str) -> Costs:
    request = trip.request
    paid = {one.destination.place_id for one in request.reservations if one.destination and one.price is not None}
    lines = [
        Line("bookings", booking_name(lang, one), one.price, one.currency or "", one.id)
        for one in request.reservations
        if one.kind != "ticket" or one.price is not None
    ]
    lines += [
        Line("tickets", stop.place.name(lang), price, currency_of(stop.place, day))
        for day, stop in trip.stops()
        if stop.place.id not in paid
        and not is_covered(stop.place, day)
        and (price := party_price(stop.place, day, request)) != 0
    ]
    lines += [Line("own", one.label, one.amount, one.currency, one.id) for one in request.expenses]
    by_group: dict[str, float] = {}
    uncounted = []
    for line in lines:
        if line.amount is None or (amount := convert(line.amount, line.currency, currency)) is None:
            uncounted.append(line.label)
        else:
            by_group[line.group] = by_group.get(line.group, 0) + amount
    kinds = {one.kind for one in request.reservations}
    absent = {
        "travel": not kinds & {"flight", "train"},
        "lodging": "stay" not in kinds and len(trip.days) > 1,
        "meals": True,
    }
    uncounted += [say(lang, f"bookings.uncounted_{name}") for name, is_absent in absent.items() if is_absent]
    budget, heads = request.limits.budget, request.party_size if request.limits.budget.per == "person" else 1
    whole = convert(budget.max * heads, budget.currency, currency) if budget.max and budget.covers == "trip" else None
    return Costs(lines, currency, by_group, whole, uncounted)


def describe_costs(lang: Lang, costs: Costs) -> list[str]:
    """Sentences of plain text."""

    def money(amount: float) -> str:
        return format_money(lang, round(amount), costs.currency)

    parts = [say(lang, f"bookings.cost_{group}", amount=money(amount)) for group, amount in costs.by_group.items()]
    sentences = [
        say(
            lang,
            "bookings.cost_total" if parts else "bookings.cost_nothing",
            amount=money(costs.total),
            parts=join_words(lang, parts),
        )
    ]
    if costs.budget is not None:
        left = costs.budget - costs.total
        text_id = "bookings.budget_left" if left >= 0 else "bookings.budget_over"
        sentences.append(say(lang, text_id, amount=money(abs(left)), budget=money(costs.budget)))
    sentences.append(say(lang, "trips.not_counted", unknown=join_words(lang, costs.uncounted)))
    if any(line.amount and line.currency != costs.currency for line in costs.lines):
        sentences.append(say(lang, "bookings.rates", day=rates_date().isoformat()))
    return sentences
