"""From a request and ranked candidates to a day-by-day plan. No model takes part."""

import datetime as dt
import secrets
from collections.abc import Iterable, Mapping, Sequence

from travel_agent.common.texts import RefusalError
from travel_agent.places.guide import Area, find_guide
from travel_agent.places.hours import DAY_MINUTES, open_spans
from travel_agent.places.place import City, Place
from travel_agent.trips.city_planner import CityPlanner
from travel_agent.trips.draft import Draft
from travel_agent.trips.frames import frame_days, minutes_of
from travel_agent.trips.trip import MAX_DAYS, Booking, LeftOut, Leg, Reason, Trip, TripRequest
from travel_agent.trips.visit import Visit, visit_minutes
from travel_agent.weather.forecast import Forecast

MAX_CANDIDATES, MAX_RESERVE = 200, 60  # For each city.


def split_days(cities: Sequence[City], total_days: int) -> tuple[Leg, ...]:
    """Evenly, in the order given. Days left over go to the cities with most to see."""
    check_size([1] * len(cities))
    check_size([total_days])
    if total_days < len(cities):
        raise RefusalError("trips.too_many_cities", cities=len(cities), days=total_days)
    share, extra = divmod(total_days, len(cities))
    sights = [len(guide.places) if (guide := find_guide(city)) else 0 for city in cities]
    longer = sorted(range(len(cities)), key=lambda index: -sights[index])[:extra]
    return tuple(Leg(city=city, days=share + (index in longer)) for index, city in enumerate(cities))


def plan_trip(
    request: TripRequest,
    candidates: Mapping[str, Sequence[Place]],
    forecasts: Mapping[dt.date, Forecast],
    eateries: Mapping[str, Sequence[Area]],
    *,
    now: dt.datetime,
) -> Trip:
    """`candidates` and `eateries` go by `City.key`. Candidates come best first and already pass dislikes and needs."""
    check_size([leg.days for leg in request.legs])
    draft = Draft(request, frame_days(request, candidates, forecasts, now))
    left_out = _place_wishes(draft)
    wished = {place.id for place in request.wanted} | {booking.place.id for booking in request.bookings}
    reserve: list[Place] = []
    for key in dict.fromkeys(leg.city.key for leg in request.legs):
        ranked = {place.id: place.replace(city=key) for place in candidates.get(key, ())[:MAX_CANDIDATES]}
        days = [index for index, day in enumerate(draft.days) if day.city.key == key]
        reserve += worth_keeping(fill_days(draft, days, [place for place in ranked.values() if place.id not in wished]))
        wished.update(ranked)
    return Trip(
        id=secrets.token_hex(4),
        created_at=now,
        request=request,
        days=draft.write_days(eateries),
        left_out=tuple(left_out),
        reserve=tuple(reserve),
    )


def fill_days(draft: Draft, days: Sequence[int], ranked: Sequence[Place]) -> list[Place]:
    """Plans these days of one city, and returns the places not used."""
    return CityPlanner(draft, days, ranked).plan()


def worth_keeping(unused: Iterable[Place]) -> list[Place]:
    """A city's reserve. Amap's terms allow keeping only what was shown."""
    return [place for place in unused if place.source != "amap"][:MAX_RESERVE]


def check_size(days: Sequence[int]) -> None:
    if not days:
        raise RefusalError("trips.no_city")
    if min(days) < 1 or sum(days) > MAX_DAYS:
        raise RefusalError("trips.length", most=MAX_DAYS)


def _place_wishes(draft: Draft) -> list[LeftOut]:
    outcomes: dict[str, tuple[Place, Reason | None]] = {}
    for booking in draft.request.bookings:
        if booking.place.id not in outcomes:
            outcomes[booking.place.id] = booking.place, _place_booking(draft, booking)
    for lock in draft.request.locks:  # One that cannot hold is still among the wanted places.
        if lock.place.id not in outcomes and _place_booking(draft, lock, booked=False) is None:
            outcomes[lock.place.id] = lock.place, None

    def open_days(place: Place) -> int:
        return sum(not draft.bar(index, place) for index in draft.days_for(place))

    # A place with one possible day must not find it taken by a place that had several.
    for place in sorted(draft.request.wanted, key=open_days):
        if place.id not in outcomes:
            visit = Visit(place, visit_minutes(place), wanted=True)
            reason = "needs" if draft.breaks_needs(place) else draft.insert_wanted(visit, draft.days_for(place))
            outcomes[place.id] = place, reason
    return [LeftOut(place=place, reason=reason) for place, reason in outcomes.values() if reason]


def _place_booking(draft: Draft, booking: Booking, *, booked: bool = True) -> Reason | None:
    place, start = booking.place, minutes_of(booking.start)
    index = next((index for index in draft.days_for(place) if draft.days[index].date == booking.day), None)
    if index is None:
        return "slot"
    if not booked and (reason := "needs" if draft.breaks_needs(place) else draft.bar(index, place)):
        return reason
    spans = open_spans(place, draft.days[index].city, booking.day)
    closes = DAY_MINUTES if spans is None else next((last for first, last in spans if first <= start < last), None)
    if closes is None:
        return "closed"
    visit = Visit(place, min(visit_minutes(place), closes - start), wanted=True, at=start, locked=True, booked=booked)
    change = {index: (*draft.visits[index], visit)}
    if draft.refusal(change):
        return "slot"
    draft.apply(change)
    return None
