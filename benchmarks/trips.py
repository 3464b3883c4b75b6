"""Plans seeded random trips across the guide, edits them, and checks each: `python -m benchmarks.trips [COUNT]`."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from datetime import time as clock
from functools import partial
from itertools import pairwise
from random import Random
from statistics import median, quantiles
from typing import Any, NamedTuple

from benchmarks.trip_checker import crow_km, find_edit_faults, find_faults
from travel_agent.commands.handlers.records import add_booking
from travel_agent.commands.holdings import Holdings
from travel_agent.commands.vocabulary.records import AddBooking
from travel_agent.common.money import convert
from travel_agent.common.preferences import CATEGORIES, CHOICES, Budget, Preferences
from travel_agent.common.texts import RefusalError
from travel_agent.places.guide import CityGuide, guide_keys, load_guide
from travel_agent.places.limits import NEED_FIELDS, broken_limit
from travel_agent.places.place import Place
from travel_agent.trips import day_edits, edits, weather_edits
from travel_agent.trips.planner import plan_trip, split_days
from travel_agent.trips.reshaping import reshape_trip
from travel_agent.trips.trip import Booking, FreeTime, Trip, TripRequest
from travel_agent.weather.forecast import Condition, Forecast

NOW = datetime(2026, 6, 10, 2, 0, tzinfo=UTC)
DAY_PARTS = ("morning", "afternoon", "evening", None)
SKIES: tuple[Condition, ...] = ("clear", "clear", "clear", "partly_cloudy", "overcast", "showers", "rain", "heavy_rain")


class Case(NamedTuple):
    request: TripRequest
    candidates: dict[str, list[Place]]
    forecasts: dict[date, Forecast]

    def plan(self) -> Trip:
        eateries = {key: load_guide(key).food_streets for key in self.candidates}
        return plan_trip(self.request, self.candidates, self.forecasts, eateries, now=NOW)


def random_case(seed: int, days: int | None = None) -> Case:
    dice = Random(seed)
    days = days or dice.choice((1, 1, 2, 2, 3, 3, 4, 5, 6, 7))
    guides = [load_guide(dice.choice(guide_keys()))]
    neighbours = [
        guide for guide in map(load_guide, guide_keys()) if 0 < (crow_km(guide.city, guides[0].city) or 0) < 1500
    ]
    if days > 2 and neighbours and dice.random() < 0.3:
        guides.append(dice.choice(neighbours))
    start = NOW.date() + timedelta(days=0 if dice.random() < 0.05 else dice.randrange(1, 365))
    request = TripRequest(legs=split_days([guide.city for guide in guides], days), start=start, **random_party(dice))
    limits = request.limits.replace(budget=Budget())
    candidates = {
        guide.city.key: sorted(
            (place for place in guide.places if not broken_limit(place, limits, start)),
            key=lambda place: -(place.popularity or 3) - 1.5 * dice.random(),
        )
        for guide in guides
    }
    request = request.replace(**random_fixed_points(dice, request, guides))
    forecasts = {
        day: Forecast(city=city, day=day, source="open-meteo", condition=dice.choice(SKIES), low=15, high=25)
        for day, city in request.dated_cities()
    }
    return Case(request, candidates, forecasts)


def random_party(dice: Random) -> dict[str, Any]:
    children, seniors = dice.choice((0, 0, 0, 1, 2)), dice.choice((0, 0, 0, 0, 1))
    size = dice.randint(1, 3) + children + seniors
    currency, per = dice.choice(("CNY", "USD", "EUR")), dice.choice(("person", "group"))
    covers = dice.choice(("outing", "outing", "trip"))
    yuan = dice.choice((0, 60, 150, 300, 600)) * (size if per == "group" else 1) * (3 if covers == "trip" else 1)
    budget = {"max": round(convert(yuan, "CNY", currency) or 0), "currency": currency, "per": per, "covers": covers}
    limits = {
        "budget": budget if dice.random() < 0.5 else {},
        "avoided_types": dice.sample(CATEGORIES, dice.choice((0, 0, 1, 2))),
        "transport_mode": dice.choice((None, *CHOICES["transport_mode"])),
        "activity_level": dice.choice((None, *CHOICES["activity_level"])),
        "group_size": size,
        "special_requirements": dice.sample(sorted(NEED_FIELDS), int(dice.random() < 0.2)),
    }
    youngest = dice.choice((4, 9)) if children else None
    return {
        "limits": Preferences.model_validate(limits),
        "children": children,
        "seniors": seniors,
        "youngest": youngest,
    }


def random_fixed_points(dice: Random, request: TripRequest, guides: list[CityGuide]) -> dict[str, Any]:
    places = [place for guide in guides for place in guide.places]
    day, city = dice.choice(request.dated_cities())
    booked = dice.choice(load_guide(city.key).places)
    booking = Booking(place=booked, day=day, start=clock(dice.choice((10, 11, 14, 15)), dice.choice((0, 30))))
    named = [edits.named_place("A friend's studio", city)] if dice.random() < 0.1 else []
    return {
        "wanted": (*dice.sample(places, dice.choice((0, 0, 1, 2, 3))), *named),
        "bookings": (booking,) if dice.random() < 0.15 else (),
        "arrival": clock(dice.randint(7, 14), 20) if dice.random() < 0.2 else None,
        "departure": clock(dice.randint(15, 22), 40) if dice.random() < 0.2 else None,
        "stay": dice.choice(guides[0].stay_areas) if dice.random() < 0.3 else None,
        "midday_rest": dice.random() < 0.15,
        "unavailable": tuple((place.id, day) for place in dice.sample(places, 2)),
    }


def with_random_bookings(trip: Trip, seed: int) -> Trip:
    """A way in, a way out and a stay, added as a user adds them. One that a fixed stop refuses is left out."""
    dice, (first, last) = Random(seed), (trip.days[0], trip.days[-1])
    kinds = [dice.choice(("flight", "train")) for _ in range(2)]
    arrives = datetime.combine(first.date, clock(dice.randint(7, 13), 25))
    leaves = datetime.combine(last.date, clock(dice.randint(16, 22), 40))
    hours, area = timedelta(hours=2), dice.choice(load_guide(first.city.key).stay_areas)
    home, there, back = "Reykjavik", first.city.name_en, last.city.name_en
    bookings = [
        AddBooking(kind=kinds[0], name="XA1", start=arrives - 6 * hours, end=arrives, origin=home, destination=there),
        AddBooking(kind=kinds[1], name="XA2", start=leaves, end=leaves + 6 * hours, origin=back, destination=home),
        AddBooking(
            kind="stay",
            name="Inn",
            start=arrives,
            end=leaves,
            destination=there,
            latitude=area.latitude,
            longitude=area.longitude,
        ),
    ]
    for booking in dice.sample(bookings, dice.randint(1, 3)):
        with suppress(RefusalError):
            trip = add_booking(booking, Holdings(trip)).trip
    return trip


class Edit(NamedTuple):
    change: partial[Trip]
    days: set[date]  # Those that it may change.

    @property
    def name(self) -> str:
        return self.change.func.__name__


def random_edit(trip: Trip, dice: Random) -> Edit:
    """Of a trip that has a stop."""
    (own, stop), (other_day, other), day = dice.choice(trip.stops()), dice.choice(trip.stops()), dice.choice(trip.days)
    guide, index, on = load_guide(day.city.key), trip.days.index(day), own.date
    place, stop_id, everywhere = dice.choice(guide.places), stop.place.id, [each.date for each in trip.days]
    pair = [each.date for each, visit in trip.stops() if visit.place.id in (stop_id, other.place.id)]
    at, hour = clock(dice.randint(7, 21), dice.choice((0, 30))), 60 * dice.randint(7, 20)
    when = dice.choice(({}, {"at": at}, {"at": at, "booked": True}, {"part": dice.choice(DAY_PARTS)}))
    span: dict[str, Any] = dice.choice(
        ({"part": dice.choice(DAY_PARTS)}, {"start": hour}, {"end": hour}, {"start": hour, "end": hour + 120})
    )

    def edit(days: list[date], change: Callable[..., Trip], *values: Any, **options: Any) -> Edit:
        return Edit(partial(change, trip, *values, **options), set(days))

    return dice.choice(
        (
            edit([day.date], edits.add_stop, place, day.date, again=True, **when),
            edit(everywhere, edits.add_stop, place, **when),
            edit([on], edits.remove_stop, stop_id, on=on),
            edit([on], edits.swap_stop, stop_id, dice.choice((None, place)), on=on),
            edit([on], edits.replace_sold_out, stop_id, on=on),
            edit([on, day.date], edits.move_stop, stop_id, day.date, on=on, **when),
            edit([on], edits.move_stop, stop_id, on=on, **when),
            edit(pair, edits.order_stops, *dice.sample((stop_id, other.place.id, None), 2)),
            edit(pair, edits.join_stops, stop_id, other.place.id),
            edit([on], edits.set_stop_length, stop_id, dice.choice((30, 90, 180, 300)), on=on),
            edit([on], edits.note_stop, stop_id, "Bring water", on=on),
            edit([on], edits.lock_stop, stop_id, not stop.locked, on=on),
            edit(everywhere, weather_edits.apply_weather_swap, day.date),
            edit([day.date], day_edits.lighten_day, day.date),
            edit([day.date], day_edits.fill_day, day.date),
            edit([day.date, other_day.date], day_edits.trade_days, day.date, other_day.date),
            edit([day.date], day_edits.keep_free, [FreeTime(day=index, **span)]),
            edit(everywhere, day_edits.keep_free, [FreeTime(end=60 * dice.randint(7, 11))]),
            edit([day.date], day_edits.set_arrival, at, day.date),
            edit([day.date], day_edits.set_departure, at, day.date),
            edit([day.date], day_edits.limit_day, day.date, most=dice.choice((None, 0, 50)), indoors=hour < 720),
            edit(everywhere, day_edits.set_stay, dice.choice(guide.stay_areas)),
            edit(everywhere, day_edits.set_midday_rest, not trip.request.midday_rest),
            edit(everywhere, reshape_trip, now=NOW, **random_shape(trip, dice)),
        )
    )


def random_shape(trip: Trip, dice: Random) -> dict[str, Any]:
    legs = [leg.replace(days=max(leg.days + dice.choice((-1, 0, 0, 1)), 1)) for leg in trip.request.legs]
    return {
        "start": trip.request.start + timedelta(days=dice.choice((-1, 0, 0, 1, 3))),
        "legs": dice.sample(legs, len(legs)),
        "without": dice.choice((None, None, dice.choice(trip.days).date)),
    }


def random_edits(trip: Trip, seed: int, count: int) -> Iterator[tuple[Edit, Trip, Trip | None]]:
    """Each edit, the trip before it, and the trip after it unless it was refused."""
    dice = Random(seed)
    for _ in range(count):
        if not trip.stops():
            return
        edit = random_edit(trip, dice)
        try:
            edited = edit.change()
        except RefusalError:
            edited = None
        yield edit, trip, edited
        trip = edited or trip


def is_fully_planned(trip: Trip) -> bool:
    """Every wish is in, and every day with three hours to spare has a stop."""
    return not trip.left_out and has_no_idle_day(trip)


def has_no_idle_day(trip: Trip) -> bool:
    return all(day.stops or min(day.latest, 18 * 60) - max(day.earliest, 9 * 60) < 180 for day in trip.days)


def route_km(days: list[list[Place]]) -> float:
    return sum(crow_km(one, other) or 0 for places in days for one, other in pairwise(places))


def best_first(case: Case, trip: Trip, *, same_places: bool) -> list[list[Place]]:
    """As many stops each day as the plan has, taken in order of rank with no regard to hours or distance."""
    planned = {stop.place.id for _, stop in trip.stops()}
    queues = {}
    for key, ranked in case.candidates.items():
        wished = [*(booking.place for booking in case.request.bookings), *case.request.wanted]
        places = {place.id: place for place in (*wished, *ranked) if place.city == key}
        queues[key] = iter([place for place in places.values() if place.id in planned or not same_places])
    return [[next(queues[day.city.key]) for _ in day.stops] for day in trip.days]


def main(count: int) -> int:
    tally: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    km = [0.0, 0.0, 0.0]
    faults = []
    for seed in range(count):
        case = random_case(seed)
        trip = case.plan()
        faults += [f"seed {seed}: {fault}" for fault in find_faults(trip)]
        booked = with_random_bookings(trip, seed)
        faults += [f"seed {seed}, booked: {fault}" for fault in find_faults(booked)]
        tally.update(bookings=len(booked.request.reservations))
        tally.update(
            full=is_fully_planned(trip), busy=has_no_idle_day(trip), stops=len(trip.stops()), days=len(trip.days)
        )
        reasons.update(entry.reason for entry in trip.left_out)
        routes = [[stop.place for stop in day.stops] for day in trip.days]
        for index, route in enumerate((routes, *(best_first(case, trip, same_places=same) for same in (False, True)))):
            km[index] += route_km(route)
        for edit, before, edited in random_edits(trip, seed, 4):
            tally["edits" if edited else "refused"] += 1
            found = find_edit_faults(before, edited, edit.days) if edited else []
            faults += [f"seed {seed}, {edit.name}: {fault}" for fault in found]
    times = []
    for seed in range(100):
        case = random_case(count + seed, days=5)
        began = time.perf_counter()
        case.plan()
        times.append((time.perf_counter() - began) * 1000)
    print(*faults, sep="\n", end="\n" if faults else "")
    print(f"{count} trips in {len(guide_keys())} cities, {tally['edits']} edits ({tally['refused']} more refused)")
    print(f"Each was checked again with bookings, {tally['bookings']} in all")
    print(f"Faults: {len(faults)}")
    print(f"Fully planned: {tally['full'] / count:.1%}; with no idle day: {tally['busy'] / count:.1%}")
    print(f"Wishes left out: {dict(reasons.most_common())}")
    print(f"Stops a day: {tally['stops'] / tally['days']:.2f}")
    print(f"Distance against best-first: {km[0] / km[1]:.2f}x; with the same places: {km[0] / km[2]:.2f}x")
    p95 = quantiles(times, n=20)[-1]
    print(f"Planning 5 days: median {median(times):.0f} ms, p95 {p95:.0f} ms, most {max(times):.0f} ms")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000))
