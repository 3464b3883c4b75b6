"""From a request and ranked candidates to a day-by-day plan. No model takes part."""

import datetime as dt
import heapq
import math
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice

from travel_agent.common.texts import RefusalError
from travel_agent.places.guide import Area, find_guide
from travel_agent.places.hours import DAY_MINUTES, open_spans
from travel_agent.places.place import City, Place
from travel_agent.trips.draft import Change, Draft, exposure
from travel_agent.trips.frames import frame_days, minutes_of
from travel_agent.trips.trip import MAX_DAYS, Booking, LeftOut, Leg, Reason, Trip, TripRequest
from travel_agent.trips.visit import Visit, visit_minutes, without
from travel_agent.weather.forecast import Forecast

MAX_CANDIDATES, MAX_RESERVE = 200, 60  # For each city.
_DAYS_PER_OUTING = 3  # One day in three may go to a distant or day-long sight.
_TIDYING_ROUNDS = 3
_FAME = {1: 12, 2: 24, 3: 36, 4: 48, 5: 80}
_WORTH_A_DAY = 85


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
    return _CityPlanner(draft, days, ranked).plan()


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


def _worth(place: Place, rank: int) -> float:
    """In minutes of travel that the place justifies."""
    return 60 / (1 + rank / 8) + _FAME[place.popularity or 3]


class _CityPlanner:
    """Fills one city's days greedily, best place on its best day, then trades stops between days."""

    def __init__(self, draft: Draft, days: Sequence[int], ranked: Sequence[Place]) -> None:
        self._draft, self._days = draft, days
        self._unused = {Visit(place, visit_minutes(place)): _worth(place, rank) for rank, place in enumerate(ranked)}
        self._outings = [visit for visit in self._unused if draft.takes_day(self._days[0], visit)]

    def plan(self) -> list[Place]:
        """Returns the places not used."""
        draft, days = self._draft, len(self._days)
        ordinary = [visit for visit in self._unused if visit not in self._outings and self._is_possible(visit)]
        taken = sum(any(draft.takes_day(index, visit) for visit in draft.visits[index]) for index in self._days)
        famous = self._famous_outings()
        if days == 2:
            famous = filter(self._earns_half_the_stay, famous)
        taken += self._add_outings(famous, max(days // _DAYS_PER_OUTING, days == 2) - taken)
        # With few places for many days, lesser outings are welcome, and the rest is spread thinly.
        taken += self._add_outings(self._outings, days - taken - math.ceil(len(ordinary) / 2.5))
        self._fill(max(2, math.ceil(len(ordinary) / max(days - taken, 1))))
        self._tidy()
        self._add_outings(self._outings, days)
        self._fill(draft.pace.stops)
        return [visit.place for visit in self._unused]

    def _is_possible(self, visit: Visit) -> bool:
        return any(self._draft.suits(index, visit) and not self._draft.bar(index, visit.place) for index in self._days)

    def _famous_outings(self) -> Iterator[Visit]:
        """The best of each kind that is tried: nobody wants two stretches of one wall."""
        request = self._draft.request
        for_fun = request.children or "child_friendly" in request.limits.special_requirements
        for_fun = for_fun or "theme_park" in request.limits.attraction_types or len(self._days) >= 5
        kinds = set()
        for visit in sorted(self._outings, key=lambda visit: -self._unused[visit]):
            kind = visit.place.categories[:1]
            if self._unused[visit] >= _WORTH_A_DAY and kind not in kinds and (for_fun or kind != ("theme_park",)):
                yield visit
                if visit not in self._unused:
                    kinds.add(kind)

    def _earns_half_the_stay(self, visit: Visit) -> bool:
        """A top sight, such as the Terracotta Army, that leaves time for a second stop."""
        pairs = ({self._days[-1]: (visit, other)} for other in self._unused if other is not visit)
        return visit.place.popularity == 5 and any(map(self._draft.accepts, pairs))

    def _add_outings(self, outings: Iterable[Visit], most: int) -> int:
        draft, added = self._draft, 0
        for visit in outings:
            if added >= most:
                break
            free = [index for index in self._days if not draft.visits[index] and visit in self._unused]
            free.sort(key=lambda index: draft.soaking(index, visit) + self._use_in_town(index))
            added += any(self._try_adding(index, visit) for index in free)
        return added

    def _use_in_town(self, index: int) -> int:
        """The first day is for the city itself, and the day its museums close is the one to leave it."""
        best = islice(self._unused, 10)
        return 10 * (index == self._days[0]) - 5 * sum(bool(self._draft.bar(index, visit.place)) for visit in best)

    def _try_adding(self, index: int, visit: Visit) -> bool:
        change = {index: (*self._draft.visits[index], visit)}
        if not self._draft.accepts(change):
            return False
        self._draft.apply(change)
        del self._unused[visit]
        return True

    def _fill(self, most: int) -> None:
        queues = {index: self._queue(index, most) for index in self._days}
        while ready := [index for index in self._days if queues[index]]:
            index = min(ready, key=lambda index: queues[index][0][0])
            _, _, visit = heapq.heappop(queues[index])
            if visit in self._unused and self._try_adding(index, visit):
                queues[index] = self._queue(index, most)

    def _queue(self, index: int, most: int) -> list[tuple[float, int, Visit]]:
        """The unused places as a heap, the one that adds most to this day first."""
        draft, visits = self._draft, self._draft.visits[index]
        if len(visits) >= min(most, draft.pace.stops):
            return []
        out_of_town = any(draft.schedulers[index].is_distant(visit.place) for visit in visits)
        today = Counter(visit.place.categories[:1] for visit in visits)
        in_all = Counter(visit.place.categories[:1] for day in self._days for visit in draft.visits[day])
        base = draft.days[index].base
        queue = []
        for rank, (visit, worth) in enumerate(self._unused.items()):
            if visit in self._outings and not (out_of_town and draft.schedulers[index].is_distant(visit.place)):
                continue
            kind = visit.place.categories[:1]
            nearest = draft.nearest(index, visit, visits)
            from_base = draft.schedulers[index].hop(base, visit.place).minutes if base and not visits else 0
            score = worth - (20 + from_base / 5 if nearest is None else nearest * 0.9)
            score -= 12 * today[kind] + 3 * in_all[kind] if kind else 0
            score += draft.badness[index] * (10 - 45 * exposure(visit.place))
            queue.append((-score, rank, visit))
        heapq.heapify(queue)
        return queue

    def _tidy(self) -> None:
        for _ in range(_TIDYING_ROUNDS):
            improved = False
            for one, other in combinations(self._days, 2):
                while self._improve(one, other):
                    improved = True
            if not improved:
                return

    def _improve(self, one: int, other: int) -> bool:
        draft = self._draft
        before = draft.cost(one, draft.visits[one]) + draft.cost(other, draft.visits[other])
        for change in self._trades(one, other):
            if draft.accepts(change) and sum(draft.cost(*day) for day in change.items()) < before - 1:
                draft.apply(change)
                return True
        return False

    def _trades(self, one: int, other: int) -> Iterator[Change]:
        """Exchanges between two days that look worth scheduling."""
        draft = self._draft
        first, second = draft.visits[one], draft.visits[other]
        leaving, coming = self._movable(one, other), self._movable(other, one)
        if draft.badness[one] != draft.badness[other] and len(leaving + coming) == len(first + second):
            yield {one: second, other: first}
        for source, target, movers in ((one, other, leaving), (other, one, coming)):
            for visit in movers:
                if len(draft.visits[target]) < 2 or self._gain(visit, source, target, None) > 0:
                    yield {source: without(draft.visits[source], visit), target: (*draft.visits[target], visit)}
        for visit in leaving:
            for partner in coming:
                if self._gain(visit, one, other, partner) + self._gain(partner, other, one, visit) > 0:
                    yield {one: (*without(first, visit), partner), other: (*without(second, partner), visit)}

    def _movable(self, source: int, target: int) -> list[Visit]:
        """An outdoor place that was asked for keeps its dry day."""
        wetter = int(self._draft.badness[target]) > int(self._draft.badness[source])
        free = (visit for visit in self._draft.visits[source] if visit.at is None)
        return [visit for visit in free if not (visit.wanted and wetter and not visit.place.indoor)]

    def _gain(self, visit: Visit, source: int, target: int, partner: Visit | None) -> float:
        draft = self._draft
        here = draft.nearest(source, visit, draft.visits[source]) or 0
        there = draft.nearest(target, visit, without(draft.visits[target], partner)) or 0
        return here - there + draft.soaking(source, visit) - draft.soaking(target, visit)
