"""Putting one day's visits in order and on the clock."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from travel_agent.places.hours import DAY_MINUTES, Span, open_spans
from travel_agent.places.place import Located, Place
from travel_agent.trips.evenings import LAST_DINNER, MEAL_MINUTES, end_day
from travel_agent.trips.frames import travel_blocks
from travel_agent.trips.pace import first_stop_on, pace_of
from travel_agent.trips.travel import Hop, estimate_hop
from travel_agent.trips.trip import Block, Day, Stop, Travel, TripRequest
from travel_agent.trips.visit import LONG_VISIT_MINUTES, Visit, Visits
from travel_agent.trips.windows import DINNER, DUSK, Bounds, Choice, find_choices, is_in_part

DISTANT_KM = 25
_EARLY_LUNCH, _LUNCH, _NOON, _LATE_LUNCH, LAST_LUNCH = 11 * 60, 11 * 60 + 30, 12 * 60, 13 * 60, 13 * 60 + 45
_LAST_SHIFTED_LUNCH = 14 * 60 + 30
_EARLY_START_MINUTES, _SHORTEST_WITH_LUNCH = 60, 90
# In minutes of travel. No saving in travel is worth retiming a stop, and retiming several is worth a lunch hour.
_RETIMING_COST, _BOOKED_LUNCH_COST, _SNACK_COST = 400, 200, 2500
_OFF_HOUR_COST, _DETOUR_COST = 15, 45
_DETOUR_SHARE, _STROLL_KM = 2, 1.0
_SHOPS_WAKE = 10 * 60 + 30
_BEST_STARTS = {"morning": (0, 10 * 60), "afternoon": (_LATE_LUNCH, DINNER), "sunset": (15 * 60, DAY_MINUTES)}


class Slot(NamedTuple):
    visit: Visit
    start: int
    end: int
    hop: Hop | None
    includes_lunch: bool

    @property
    def is_retimed(self) -> bool:
        return self.visit.held is not None and self.start != self.visit.held[0]

    @property
    def is_strained(self) -> bool:
        """Newly cut short, or newly made to include lunch."""
        visit = self.visit
        is_cut = self.end - self.start < visit.minutes and (self.start, self.end) != visit.held
        return is_cut or (self.includes_lunch and not (visit.had_lunch or _is_lunch_place(visit)))


class Timing(NamedTuple):
    cost: float  # Minutes of travel, plus a share of waiting and of awkward hours.
    slots: tuple[Slot, ...]
    lunch: int | None

    @property
    def is_retimed(self) -> bool:
        return any(slot.is_retimed for slot in self.slots)

    @property
    def is_strained(self) -> bool:
        return any(slot.is_strained for slot in self.slots)


_Branch = tuple[float, Slot, int | None]  # Its cost, the next slot, and the start of a lunch just before it.


class Scheduler:
    """Finds the best order and times for a set of visits on one day, by exhaustive search with pruning."""

    def __init__(self, day: Day, request: TripRequest) -> None:
        self._day, self._request, self._pace = day, request, pace_of(request)
        self._pause = MEAL_MINUTES + self._pace.rest_minutes
        self._needs_lunch = day.earliest <= LAST_LUNCH and day.latest > _LATE_LUNCH
        self._starts_at_base = day.earliest > 0 or day.base == request.stay or bool(day.base and day.base.name("en"))
        last_stop_ends = min(self._pace.last_stop_ends, day.latest)
        self._bounds = Bounds(first_stop_on(request, day.date), last_stop_ends, request.free_spans(day.date))
        self._head_start = 0 if request.day_start else _EARLY_START_MINUTES
        self._travels_before_lunch = day.earliest < _LUNCH
        self._hops: dict[tuple[int, int], Hop] = {}
        self._choices: dict[Visit, list[Choice]] = {}
        self._timings: dict[frozenset[Visit], Timing | None] = {frozenset(): Timing(0, (), None)}
        self._best: Timing | None = None
        self._reached: dict[tuple[Visits, Visit, bool], list[tuple[int, float]]] = {}
        self._is_edit, self._last_lunch = False, LAST_LUNCH

    def hop(self, origin: Located, target: Located) -> Hop:
        # Hashing a record reads every field. The draft keeps its places alive, so their identities are safe keys.
        key = (id(origin), id(target))
        if key not in self._hops:
            mode = self._request.limits.transport_mode
            self._hops[key] = estimate_hop(origin, target, mode, easy=self._pace.name == "easy")
        return self._hops[key]

    def is_distant(self, place: Place) -> bool:
        base = self._day.base
        return base is not None and (base.distance_km(place) or 0) > DISTANT_KM

    def arrange(self, visits: Iterable[Visit]) -> Timing | None:
        """None when they cannot all be made."""
        waiting = tuple(visits)
        key = frozenset(waiting)
        if key not in self._timings:
            self._best, self._reached = None, {}
            # Lunch gives way to an edit, but never to the planner.
            self._is_edit = any(visit.asked or visit.held for visit in waiting)
            self._last_lunch = _LAST_SHIFTED_LUNCH if self._is_edit else LAST_LUNCH
            if all(map(self._choices_of, waiting)):
                self._search(waiting, (), self._day.earliest, 0, None, hungry=self._needs_lunch)
            self._timings[key] = self._best
        return self._timings[key]

    def impose(self, visits: Visits, timing: Timing) -> None:
        """For the user's own order, where no search finds one that keeps every rule."""
        self._timings[frozenset(visits)] = timing

    def write(self, timing: Timing) -> Day:
        """The day, with these stops and their meals."""
        blocks = travel_blocks(self._day)
        stops: list[Stop] = []
        for slot in timing.slots:
            visit, start, end, hop, includes_lunch = slot
            arrives = min(start, timing.lunch) if timing.lunch and not stops and self._travels_before_lunch else start
            stop = Stop(
                place=visit.place,
                start=start,
                end=end,
                travel=hop and Travel(start=arrives - hop.minutes, **hop._asdict()),
                locked=visit.locked,
                booked=visit.booked,
                check_hours=open_spans(visit.place, self._day.city, self._day.date) is None,
                includes_lunch=includes_lunch,
                timed=visit.timed and not slot.is_retimed,
                part=visit.part if is_in_part(start, visit.part) else None,
                length=visit.length,
                note=visit.note,
            )
            stops.append(stop)
        if timing.lunch is not None:
            blocks.append(Block(kind="lunch", start=timing.lunch, end=timing.lunch + MEAL_MINUTES))
            if self._pace.rest_minutes:
                blocks.append(Block(kind="rest", start=timing.lunch + MEAL_MINUTES, end=timing.lunch + self._pause))
        return end_day(self._day.replace(stops=tuple(stops), blocks=tuple(blocks)), self._request)

    def _search(
        self, waiting: Visits, slots: tuple[Slot, ...], clock: int, cost: float, lunch: int | None, *, hungry: bool
    ) -> None:
        if hungry and clock > self._last_lunch:
            return
        if not waiting:
            self._finish(slots, clock, cost, lunch, hungry=hungry)
            return
        if self._is_edit and slots:
            # An edit has several starts to try for each visit, which would multiply without this.
            reached = self._reached.setdefault((waiting, slots[-1].visit, hungry), [])
            if any(earlier <= clock and cheaper <= cost for earlier, cheaper in reached):
                return
            reached.append((clock, cost))
        previous = slots[-1].visit.place if slots else None
        branches: list[_Branch] = []
        for visit in waiting:
            ways = list(self._branches(visit, previous, clock, hungry=hungry))
            if not ways:
                return  # The day only gets later, so no order from here can hold this visit.
            if not self._is_edit or _may_be_next(visit, waiting):
                branches += ways
        branches.sort(key=lambda branch: branch[0])
        for extra, slot, meal in branches:
            if self._best and cost + extra >= self._best.cost:
                break
            rest = tuple(visit for visit in waiting if visit is not slot.visit)
            still_hungry = hungry and meal is None and not slot.includes_lunch
            self._search(rest, (*slots, slot), slot.end, cost + extra, meal or lunch, hungry=still_hungry)

    def _branches(self, visit: Visit, previous: Place | None, clock: int, *, hungry: bool) -> Iterator[_Branch]:
        """The ways in which the visit can come next."""
        hop = self.hop(previous, visit.place) if previous else self._first_hop(visit.place)
        travel = hop.minutes if hop else 0
        before = travel if previous is None and self._travels_before_lunch else 0
        for choice in self._choices_of(visit):
            leaves = clock
            if previous is None and not choice.is_exact:
                leaves = max(clock, self._bounds.first_stop - min(travel, self._head_start))
            span = _find_span(visit, choice, leaves, travel, previous)
            if span is None:
                continue
            price = self._price(visit, choice, span, leaves, travel)
            at_midday = hungry and span[0] <= _LATE_LUNCH and span[1] >= _NOON + 30
            on_site = at_midday and _is_lunch_place(visit)
            yield price + _BOOKED_LUNCH_COST * (on_site and visit.booked), Slot(visit, *span, hop, on_site), None
            if at_midday and not on_site and self._allows_snack(visit, span):
                yield (
                    price + (_BOOKED_LUNCH_COST if visit.had_lunch else _SNACK_COST),
                    Slot(visit, *span, hop, True),
                    None,
                )
            meal = self._find_lunch(choice, leaves + before, travel - before) if hungry else None
            if meal and (span := _find_span(visit, choice, meal + self._pause, travel - before, previous)):
                price = self._price(visit, choice, span, leaves + self._pause, travel) + _lateness(meal)
                yield price, Slot(visit, *span, hop, False), meal

    def _allows_snack(self, visit: Visit, span: Span) -> bool:
        """Lunch during an ordinary visit. A midday rest gives way only to a time that the traveller set."""
        may_skip_rest = not self._request.midday_rest or visit.at is not None
        least = MEAL_MINUTES if visit.at is not None or visit.had_lunch else _SHORTEST_WITH_LUNCH
        return self._is_edit and may_skip_rest and span[1] - span[0] >= least

    def _finish(self, slots: tuple[Slot, ...], clock: int, cost: float, lunch: int | None, *, hungry: bool) -> None:
        base, latest = self._day.base, self._day.latest
        back = self.hop(slots[-1].visit.place, base).minutes if base else 0
        if hungry:
            lunch = max(clock, _EARLY_LUNCH, min(_NOON, latest - back - self._pause))
            if self._is_edit and clock < LAST_LUNCH and lunch + self._pause + back > latest:
                lunch, cost = None, cost + _BOOKED_LUNCH_COST  # It is eaten at the station or airport.
            else:
                clock, cost = lunch + self._pause, cost + _lateness(lunch)
        if latest < DAY_MINUTES and clock + back > latest:
            return
        cost += back / 4 + _detour_cost(slots)
        if self._best is None or cost < self._best.cost:
            self._best = Timing(cost, slots, lunch)

    def _first_hop(self, place: Place) -> Hop | None:
        """Not knowing where one sleeps, an ordinary morning simply starts at its first stop."""
        base = self._day.base
        return self.hop(base, place) if base and (self._starts_at_base or self.is_distant(place)) else None

    def _find_lunch(self, choice: Choice, free: int, onward: int) -> int | None:
        """When lunch starts, if it comes just before the visit."""
        meal = max(free, _LUNCH)
        if choice.is_exact:
            meal = min(meal, choice.windows[0].first - self._pause - onward)
        return meal if max(free, _EARLY_LUNCH) <= meal <= self._last_lunch else None

    def _price(self, visit: Visit, choice: Choice, span: Span, leaves: int, travel: int) -> float:
        start, end = span
        price: float = travel + choice.cost
        if visit.held and start != visit.held[0]:
            price += _RETIMING_COST * (1 + visit.timed) + abs(start - visit.held[0]) / 4
        if choice.is_exact:
            return price
        price += 5 * (visit.minutes - (end - start))
        wakes_late = visit.place.categories[:1] in (("beach",), ("shopping",)) and "market" not in visit.place.traits
        first, last = _BEST_STARTS.get(visit.place.best_time or "", (_SHOPS_WAKE * wakes_late, DAY_MINUTES))
        price += _OFF_HOUR_COST * (not first <= start <= last)
        if choice.windows[0].first >= DINNER:
            return price
        return price + (start - leaves - travel) / 4 + (20 if start >= DUSK else 0)

    def _choices_of(self, visit: Visit) -> list[Choice]:
        if visit not in self._choices:
            self._choices[visit] = find_choices(visit, self._day, self._bounds)
        return self._choices[visit]


def _may_be_next(visit: Visit, waiting: Visits) -> bool:
    others = (other for other in waiting if other is not visit)
    return not any(visit.edge == "last" or other.edge == "first" or other.place.id == visit.after for other in others)


def _find_span(visit: Visit, choice: Choice, leaves: int, travel: int, previous: Place | None) -> Span | None:
    for first, last, closes in choice.windows:
        start = max(leaves + travel, first)
        is_over_dinner = start + visit.minutes > LAST_DINNER and start >= DINNER and not choice.is_exact
        if is_over_dinner and _skips_dinner(visit, leaves, previous):
            after_dinner = max(start, max(leaves, DINNER) + MEAL_MINUTES + travel)
            # Dinner waits for a request that would otherwise be cut short or missed.
            if not choice.cost or after_dinner <= min(last, closes - visit.minutes):
                start = after_dinner
        if start <= last:
            return start, min(start + visit.minutes, closes)
    return None


def _is_lunch_place(visit: Visit) -> bool:
    return visit.booked or visit.minutes > LONG_VISIT_MINUTES


def _skips_dinner(visit: Visit, leaves: int, previous: Place | None) -> bool:
    fed = previous is not None and leaves > DUSK and "food" in previous.categories
    return leaves <= LAST_DINNER and not fed and "food" not in visit.place.categories


def _lateness(lunch: int) -> float:
    return max(lunch - _LATE_LUNCH, 0) / 3 + (100 if lunch > LAST_LUNCH else 0)


def _detour_cost(slots: Sequence[Slot]) -> float:
    """Leaving a neighbourhood and coming back to it feels worse than its minutes."""
    places = [slot.visit.place for slot in slots]
    returns = (
        (one.distance_km(later) or math.inf) * _DETOUR_SHARE < (one.distance_km(between) or 0) > _STROLL_KM
        for index, (one, between) in enumerate(pairwise(places))
        for later in places[index + 2 :]
    )
    sites = [site for site, _ in groupby(place.site for place in places) if site]
    return _DETOUR_COST * (sum(returns) + len(sites) - len(set(sites)))
