"""Checks a finished trip against the promises of `docs/trips.md`.

It reads the trip's records and the tables of rates and regions, and shares no other code with the planner: hours,
distances, speeds, pace and prices are worked out afresh here.
"""

import math
from collections.abc import Container
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import pairwise
from zoneinfo import ZoneInfo

import holidays
from opening_hours import OpeningHours, State

from travel_agent.common.money import convert
from travel_agent.places.calendars import REGIONS
from travel_agent.places.place import Located
from travel_agent.trips.trip import Day, Stop, Trip, TripRequest

# Straight-line km/h, from door to door, that nobody beats.
TOP_SPEED = {"walking": 4, "cycling": 12, "public_transport": 40, "taxi": 50, "driving": 50}
MOST_A_DAY = {"easy": (4, 450), "moderate": (5, 600), "challenging": (6, 690)}  # Stops, and minutes at them.
NEEDS = {"wheelchair": "wheelchair", "child_friendly": "children", "senior_friendly": "seniors", "pet_friendly": "pets"}


def find_faults(trip: Trip) -> list[str]:
    """Each as `kind: detail`."""
    faults = check_calendar(trip) + check_wishes(trip) + check_budget(trip) + check_free_time(trip)
    faults += check_day_limits(trip) + check_reservations(trip)
    for day in trip.days:
        found = check_clock(trip, day) + check_travel(trip, day) + check_meals(trip, day) + check_pace(trip, day)
        found += check_journeys(trip, day) + check_evening(trip, day)
        for stop in day.stops:
            found += check_place(trip.request, day, stop)
        faults += [f"{fault} on {day.date}" for fault in found]
    return faults


def find_edit_faults(before: Trip, after: Trip, named: Container[date]) -> list[str]:
    """Of an edit that keeps the dates. Days that it did not name stay as they were, and no stop goes unexplained."""
    faults = [f"local: {day.date}" for day in before.days if day.date not in named and day not in after.days]
    known = {stop.place.id for _, stop in after.stops()} | {entry.place.id for entry in after.left_out}
    known |= {place.id for place in (*after.set_aside, *after.reserve)}
    faults += [f"vanished: {stop.place.id}" for _, stop in before.stops() if stop.place.id not in known]
    # The weather binds what the planner chooses, not stops that the traveller kept or brought to another day.
    kept = tuple(f"weather: {stop.place.id} " for _, stop in before.stops())
    return faults + [fault for fault in find_faults(after) if not fault.startswith(kept)]


def crow_km(one: Located, other: Located) -> float | None:
    if one.latitude is None or one.longitude is None or other.latitude is None or other.longitude is None:
        return None
    east = (one.longitude - other.longitude) * math.cos(math.radians((one.latitude + other.latitude) / 2))
    return 111.19 * math.hypot(one.latitude - other.latitude, east)


def minutes(clock: time) -> int:
    return clock.hour * 60 + clock.minute


def check_free_time(trip: Trip) -> list[str]:
    hours = {"morning": (0, 12), "afternoon": (13, 18), "evening": (18, 24), None: (0, 24)}
    return [
        f"free time: {stop.place.id} on {day.date}"
        for free in trip.request.free
        for index, day in enumerate(trip.days)
        for stop in day.stops
        if free.day in (None, index) and index not in free.except_days and not stop.locked
        if stop.start < (free.end or 60 * hours[free.part][1]) and stop.end > (free.start or 60 * hours[free.part][0])
    ]


def check_day_limits(trip: Trip) -> list[str]:
    faults = []
    for limit in trip.request.day_limits:
        day = trip.days[limit.day]
        if limit.indoors and any(stop.place.indoor is False and not stop.locked for stop in day.stops):
            faults.append(f"indoors: {day.date}")
        prices = [(adult_price(day, stop) or 0, stop) for stop in day.stops]
        spent = sum(convert(price, stop.place.currency or "", limit.currency) or 0 for price, stop in prices)
        if limit.most is not None and spent > limit.most + 0.01 and any(p and not stop.booked for p, stop in prices):
            faults.append(f"day budget: {spent:.2f} on {day.date}")
    return faults


def adult_price(day: Day, stop: Stop) -> float | None:
    season = stop.place.off_season
    return season.price if season and day.date.month in season.months else stop.place.price


def check_calendar(trip: Trip) -> list[str]:
    cities = [leg.city.key for leg in trip.request.legs for _ in range(leg.days)]
    expected = [(trip.request.start + timedelta(days=offset), city) for offset, city in enumerate(cities)]
    faults = [] if [(day.date, day.city.key) for day in trip.days] == expected else ["calendar: wrong days or cities"]
    for before, day in pairwise(trip.days):
        spent = sum(block.end - block.start for block in day.blocks if block.kind == "transfer")
        # The traveller's own times outrank an estimate, and a night's journey has no block for its end.
        is_told = any(block.kind == "arrival" or block.end == 24 * 60 for block in day.blocks)
        least = 0 if is_told else min(60 + (crow_km(before.city, day.city) or 0) / 15, 600)
        if before.city.key != day.city.key and spent < least:
            faults.append(f"transfer: too little time to reach {day.city.key}")
    asked = {place.id for place in trip.request.wanted} | {stop.place.id for _, stop in trip.stops() if stop.locked}
    visits = [(stop.place.id, day.date if stop.place.id in asked else None) for day, stop in trip.stops()]
    return faults + [f"repeat: {visit[0]}" for visit in set(visits) if visits.count(visit) > 1]


def check_wishes(trip: Trip) -> list[str]:
    starts = {(stop.place.id, day.date, stop.start) for day, stop in trip.stops()}
    explained = {entry.place.id for entry in trip.left_out}
    known = explained | {place_id for place_id, _, _ in starts}
    faults = [f"wish: {place.id} vanished" for place in trip.request.wanted if place.id not in known]
    for booking in trip.request.bookings:
        if booking.place.id not in explained and (booking.place.id, booking.day, minutes(booking.start)) not in starts:
            faults.append(f"booking: {booking.place.id} is not at its time")
    return faults


def check_budget(trip: Trip) -> list[str]:
    request, budget = trip.request, trip.request.limits.budget
    if budget.max is None:
        return []
    size = max(request.limits.group_size or 1 + request.children, request.children + request.seniors)
    faults = []
    for days in [trip.days] if budget.covers == "trip" else [(day,) for day in trip.days]:
        spent, chosen = 0.0, False
        for day, stop in [(each, stop) for each in days for stop in each.stops]:
            place, adult = stop.place, adult_price(day, stop)
            if adult is None:
                faults += [f"budget: {place.id} may not be free"] if budget.max == 0 and not stop.booked else []
                continue
            reduced = [place.child_price] * request.children + [place.senior_price] * request.seniors
            tickets = [adult if price is None else min(price, adult) for price in reduced]
            price = sum(tickets) + adult * (size - len(tickets)) if budget.per == "group" else adult
            spent += convert(price, place.currency or day.city.currency or "", budget.currency) or 0
            chosen |= price > 0 and not stop.booked
        if chosen and spent > budget.max + 0.01:
            faults.append(f"budget: {spent:.2f} from {days[0].date}")
    return faults


def check_clock(trip: Trip, day: Day) -> list[str]:
    spans = [(stop.start, stop.end) for stop in day.stops] + [(block.start, block.end) for block in day.blocks]
    spans += [(stop.travel.start, stop.travel.start + stop.travel.minutes) for stop in day.stops if stop.travel]
    faults = ["overlap: two things at once" for one, other in pairwise(sorted(spans)) if one[1] > other[0]]
    if not day.stops:
        return []
    first, last = day.stops[0], day.stops[-1]
    if first.start < 0 or last.end > 24 * 60 or any(one.end > other.start for one, other in pairwise(day.stops)):
        faults.append("overlap: stops out of order")
    zone = ZoneInfo(day.city.timezone) if day.city.timezone else trip.created_at.tzinfo
    if datetime.combine(day.date, time(), zone) + timedelta(minutes=first.start) < trip.created_at:
        faults.append("past: a stop before the plan was made")
    return faults


def check_journeys(trip: Trip, day: Day) -> list[str]:
    if not day.stops:
        return []
    request, index, first, last = trip.request, trip.days.index(day), day.stops[0], day.stops[-1]
    arrivals = [request.arrival if index == 0 else None, *(each.at for each in request.arrivals if each.day == index)]
    departures = [request.departure if day is trip.days[-1] else None]
    departures += [each.at for each in request.departures if each.day == index]
    transfers = [block for block in day.blocks if block.kind == "transfer"]
    faults = ["arrival: a stop before it" for at in arrivals if at and first.start < minutes(at) + 30]
    for at in filter(None, departures):
        if last.end > minutes(at) - 90 and all(block.start != minutes(at) for block in transfers):
            faults.append("departure: a stop too near it")
    return faults + ["transfer: a stop before it" for block in transfers if block.end > first.start]


def check_travel(trip: Trip, day: Day) -> list[str]:
    faults = []
    mode = trip.request.limits.transport_mode or "public_transport"
    for before, stop in pairwise(day.stops):
        km, travel = crow_km(before.place, stop.place), stop.travel
        if travel is None or travel.start < before.end or travel.start + travel.minutes > stop.start:
            faults.append(f"travel: no time to reach {stop.place.id}")
        elif km is not None:
            stroll = travel.mode == "walking" and km <= 1.1
            too_far = travel.mode == "public_transport" and km >= {"walking": 3, "cycling": 10}.get(mode, math.inf)
            if travel.minutes < km / TOP_SPEED[travel.mode] * 60 or not (travel.mode == mode or stroll or too_far):
                faults.append(f"travel: {km:.1f} km to {stop.place.id} in {travel.minutes} min by {travel.mode}")
    return faults


def check_meals(trip: Trip, day: Day) -> list[str]:
    """A day that is out over midday has an hour for lunch, or a visit that includes it. Edits may bend lunch."""
    if not day.stops or day.stops[0].start > 13 * 60 or day.stops[-1].end < 13 * 60 + 45:
        return []
    least, latest = (60, 14 * 60 + 30) if trip.revision else (240, 14 * 60)
    if any(stop.includes_lunch and (stop.booked or stop.end - stop.start >= least) for stop in day.stops):
        return []
    blocks = {block.kind: block for block in day.blocks}
    lunch, rest = blocks.get("lunch"), blocks.get("rest")
    faults = []
    if lunch is None or lunch.end - lunch.start < 60 or not 11 * 60 <= lunch.start <= latest:
        faults.append("lunch: no time for it")
    if trip.request.midday_rest and (rest is None or rest.end - rest.start < 60):
        faults.append("rest: no time for it")
    return faults


def check_evening(trip: Trip, day: Day) -> list[str]:
    """Dinner has a time, and the planner's own stops end early for children. Edits may bend both."""
    if not day.stops or trip.revision > len(trip.request.reservations):
        return []
    request, faults = trip.request, []
    own = [stop for stop in day.stops if stop.place not in request.wanted and not stop.locked]
    bedtime = 18 * 60 + 30 if request.youngest is not None and request.youngest < 7 else 20 * 60 + 30
    if request.children and any(stop.end > bedtime for stop in own):
        faults.append("late: children are out past their bedtime")
    eats_there = any(
        stop.end >= 19 * 60 and ("food" in stop.place.categories or stop.start < 17 * 60) for stop in day.stops
    )
    has_dinner = eats_there or any(block.kind in ("dinner", "departure") for block in day.blocks)
    return faults + ["dinner: no time for it"] * (not has_dinner and day.stops[-1] in own)


def check_reservations(trip: Trip) -> list[str]:
    """No stop is so near a flight or a train that it would be missed, and a day starts where its night was booked."""
    faults = []
    for one in trip.request.reservations:
        for day in trip.days:
            if one.kind == "stay" and one.start.date() <= day.date < one.end.date():
                is_there = one.destination.city.key == day.city.key and one.destination.latitude is not None
                faults += [f"stay: not the base on {day.date}"] * bool(
                    is_there and crow_km(day.base, one.destination) > 0.01
                )
            if one.kind not in ("flight", "train") or not day.stops:
                continue
            before, after = (150, 60) if one.kind == "flight" else (60, 30)
            leaves = one.start and one.start.date() == day.date and one.origin and one.origin.city.key == day.city.key
            arrives = (
                one.end and one.end.date() == day.date and one.destination and one.destination.city.key == day.city.key
            )
            if leaves and day.stops[-1].end > minutes(one.start.time()) - before:
                faults.append(f"missed: the {one.kind} on {day.date}")
            if arrives and day.stops[0].start < minutes(one.end.time()) + after:
                faults.append(f"missed: a stop before the {one.kind} is in on {day.date}")
    return faults


def check_pace(trip: Trip, day: Day) -> list[str]:
    request, needs = trip.request, set(trip.request.limits.special_requirements)
    levels = [request.limits.activity_level or "moderate"]
    levels += ["easy"] if request.seniors or needs & {"wheelchair", "senior_friendly"} else []
    levels += ["moderate"] if request.children or "child_friendly" in needs else []
    most_stops, most_minutes = min(MOST_A_DAY[level] for level in levels)
    if len(day.stops) < 2 or all(stop.booked for stop in day.stops):
        return []
    short = sum(stop.end - stop.start <= 45 for stop in day.stops) >= 2  # Two of them count as one.
    too_full = len(day.stops) - short > most_stops or sum(stop.end - stop.start for stop in day.stops) > most_minutes
    return ["pace: too much"] if too_full else []


def check_place(request: TripRequest, day: Day, stop: Stop) -> list[str]:
    place, faults = stop.place, []
    state = opening_state(day, stop)
    if state == State.CLOSED or (state == State.UNKNOWN and not stop.check_hours):
        faults.append(f"closed: {place.id}")
    if place.city not in (day.city.key, ""):
        faults.append(f"city: {place.id}")
    if stop.booked:
        return faults
    if not stop.locked and 2 * (stop.end - stop.start) < (stop.length or place.visit_minutes or 0):
        faults.append(f"rushed: {place.id} has less than half its time")
    if stop.end - stop.start < (place.visit_minutes or 30) and not (stop.locked or place in request.wanted):
        faults.append(f"rushed: {place.id}")
    if (place.id, day.date) in request.unavailable:
        faults.append(f"sold out: {place.id}")
    if any(getattr(place, NEEDS[need]) is False for need in request.limits.special_requirements if need in NEEDS):
        faults.append(f"needs: {place.id}")
    if place not in request.wanted and not stop.locked:
        if set(place.categories) & set(request.limits.avoided_types):
            faults.append(f"dislike: {place.id}")
        if place.indoor is False and day.forecast and day.forecast.is_severe:
            faults.append(f"weather: {place.id} is outdoors")
    return faults


def opening_state(day: Day, stop: Stop) -> State:
    """The worst state at any fifth minute of the visit."""
    hours = stop.place.hours
    if hours is None:
        return State.UNKNOWN
    if day.city.country and day.date in public_holidays(day.city.country, day.date.year, day.city.key):
        hours = hours.replace("PH", "Mo-Su")
    midnight, rules = datetime.combine(day.date, time()), OpeningHours(hours)
    moments = [midnight + timedelta(minutes=minute) for minute in (*range(stop.start, stop.end, 5), stop.end - 1)]
    if any(map(rules.is_closed, moments)):
        return State.CLOSED
    return State.UNKNOWN if any(map(rules.is_unknown, moments)) else State.OPEN


@cache
def public_holidays(country: str, year: int, city: str) -> set[date]:
    return set(holidays.country_holidays(country, REGIONS.get(city), years=year))
