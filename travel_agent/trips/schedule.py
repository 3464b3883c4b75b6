"""Putting one day's visits in order and on the clock."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from travel_agent.places.hours import DAY_MINUTES, Span, open_spans
from travel_agent.places.place import Located, Place
from travel_agent.trips.pace import pace_of
from travel_agent.trips.travel import Hop, estimate_hop
from travel_agent.trips.trip import Block, Day, Stop, Travel, TripRequest

DEFAULT_VISIT_MINUTES = 90
LONG_VISIT_MINUTES = 240  # A longer visit has its lunch on site.
DISTANT_KM = 25
MEAL_MINUTES, REST_MINUTES = 60, 90
_EARLY_LUNCH, _LUNCH, _NOON, _LATE_LUNCH, LAST_LUNCH = 11 * 60, 11 * 60 + 30, 12 * 60, 13 * 60, 13 * 60 + 45
_DINNER, _DUSK, _NIGHT, _LAST_DINNER = 17 * 60, 18 * 60, 19 * 60, 19 * 60 + 30
_USUAL_HOURS, _USUAL_NIGHT_HOURS = (9 * 60, 17 * 60 + 30), (19 * 60, 23 * 60)
_EARLY_START_MINUTES = 60
_FINE_AFTER_DARK = {"nightlife", "food", "shopping", "performance"}


@dataclass(frozen=True, slots=True, eq=False)
class Visit:
    place: Place
    minutes: int
    wanted: bool = False  # The traveller's own choice, not the planner's.
    at: int | None = None  # A start that may not move.
    locked: bool = False
    booked: bool = False


class Slot(NamedTuple):
    visit: Visit
    start: int
    hop: Hop | None
    includes_lunch: bool


class Timing(NamedTuple):
    cost: float  # Minutes of travel, plus a share of waiting and of awkward hours.
    slots: tuple[Slot, ...]
    lunch: int | None


def visit_minutes(place: Place) -> int:
    return place.visit_minutes or DEFAULT_VISIT_MINUTES


def is_night_place(place: Place) -> bool:
    unlisted_show = place.hours is None and place.categories[:1] == ("performance",)
    return unlisted_show or "nightlife" in place.categories[:2]


class Scheduler:
    """Finds the best order and times for a set of visits on one day, by exhaustive search with pruning."""

    def __init__(self, day: Day, request: TripRequest) -> None:
        self._day, self._request, self._pace = day, request, pace_of(request)
        self._pause = MEAL_MINUTES + (REST_MINUTES if request.midday_rest else 0)
        self._needs_lunch = day.earliest <= LAST_LUNCH and day.latest > _LATE_LUNCH
        self._starts_at_base = day.earliest > 0 or day.base == request.stay
        self._head_start = 0 if request.day_start else _EARLY_START_MINUTES
        self._travels_before_lunch = day.earliest < _LUNCH
        self._hops: dict[tuple[int, int], Hop] = {}
        self._windows: dict[Visit, list[Span]] = {}
        self._timings: dict[frozenset[Visit], Timing | None] = {frozenset(): Timing(0, (), None)}
        self._best: Timing | None = None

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
            self._best = None
            if all(map(self._starts, waiting)):
                self._search(waiting, (), self._day.earliest, 0, None, hungry=self._needs_lunch)
            self._timings[key] = self._best
        return self._timings[key]

    def write(self, timing: Timing) -> Day:
        """The day, with these stops and their meals."""
        blocks = [block for block in self._day.blocks if block.kind in ("arrival", "transfer", "departure")]
        stops: list[Stop] = []
        for visit, start, hop, includes_lunch in timing.slots:
            arrives = min(start, timing.lunch) if timing.lunch and not stops and self._travels_before_lunch else start
            stop = Stop(
                place=visit.place,
                start=start,
                end=start + visit.minutes,
                travel=hop and Travel(start=arrives - hop.minutes, **hop._asdict()),
                locked=visit.locked,
                booked=visit.booked,
                check_hours=open_spans(visit.place, self._day.city, self._day.date) is None,
                includes_lunch=includes_lunch,
            )
            stops.append(stop)
        if timing.lunch is not None:
            blocks.append(Block(kind="lunch", start=timing.lunch, end=timing.lunch + MEAL_MINUTES))
            if self._request.midday_rest:
                blocks.append(Block(kind="rest", start=timing.lunch + MEAL_MINUTES, end=timing.lunch + self._pause))
        blocks += _find_dinner(stops, self._day.earliest)
        return self._day.replace(stops=tuple(stops), blocks=tuple(sorted(blocks, key=lambda block: block.start)))

    def _search(
        self,
        waiting: tuple[Visit, ...],
        slots: tuple[Slot, ...],
        clock: int,
        cost: float,
        lunch: int | None,
        *,
        hungry: bool,
    ) -> None:
        if hungry and clock > LAST_LUNCH:
            return
        if not waiting:
            self._finish(slots, clock, cost, lunch, hungry=hungry)
            return
        previous = slots[-1].visit.place if slots else None
        branches = []
        for index, visit in enumerate(waiting):
            hop = self.hop(previous, visit.place) if previous else self._first_hop(visit.place)
            travel = hop.minutes if hop else 0
            leaves = clock
            if previous is None and visit.at is None:
                leaves = max(clock, self._pace.first_stop - min(travel, self._head_start))
            start = self._find_start(visit, leaves, travel, previous)
            if start is None:
                return  # The day only gets later, so no order from here can hold this visit.
            on_site = hungry and _has_lunch_on_site(visit, start)
            # A booked visit gives up its lunch hour only when nothing else works.
            extra = self._price(visit, start, leaves, travel) + (200 if on_site and visit.booked else 0)
            branches.append((extra, index, Slot(visit, start, hop, on_site), lunch, hungry and not on_site))
            before = travel if previous is None and self._travels_before_lunch else 0
            if hungry and (meal := self._find_lunch(visit, leaves + before, travel - before)) is not None:
                start = self._find_start(visit, meal + self._pause, travel - before, previous)
                if start is not None:
                    extra = self._price(visit, start, leaves + self._pause, travel) + _lateness(meal)
                    branches.append((extra, index, Slot(visit, start, hop, False), meal, False))
        branches.sort(key=lambda branch: branch[0])
        for extra, index, slot, meal, still_hungry in branches:
            if self._best and cost + extra >= self._best.cost:
                break
            rest, ends = waiting[:index] + waiting[index + 1 :], slot.start + slot.visit.minutes
            self._search(rest, (*slots, slot), ends, cost + extra, meal, hungry=still_hungry)

    def _finish(self, slots: tuple[Slot, ...], clock: int, cost: float, lunch: int | None, *, hungry: bool) -> None:
        base, latest = self._day.base, self._day.latest
        back = self.hop(slots[-1].visit.place, base).minutes if base else 0
        if hungry:
            lunch = max(clock, _EARLY_LUNCH, min(_NOON, latest - back - self._pause))
            clock, cost = lunch + self._pause, cost + _lateness(lunch)
        if latest < DAY_MINUTES and clock + back > latest:
            return
        cost += back / 4
        if self._best is None or cost < self._best.cost:
            self._best = Timing(cost, slots, lunch)

    def _first_hop(self, place: Place) -> Hop | None:
        """Not knowing where one sleeps, an ordinary morning simply starts at its first stop."""
        base = self._day.base
        return self.hop(base, place) if base and (self._starts_at_base or self.is_distant(place)) else None

    def _find_lunch(self, visit: Visit, free: int, onward: int) -> int | None:
        """When lunch starts, if it comes just before this visit."""
        meal = max(free, _LUNCH)
        if visit.at is not None:
            meal = min(meal, visit.at - self._pause - onward)
        return meal if max(free, _EARLY_LUNCH) <= meal <= LAST_LUNCH else None

    def _find_start(self, visit: Visit, leaves: int, travel: int, previous: Place | None) -> int | None:
        ready = leaves + travel
        for first, last in self._starts(visit):
            start = max(ready, first)
            if start + visit.minutes > _LAST_DINNER and start >= _DINNER and _skips_dinner(visit, leaves, previous):
                start = max(start, max(leaves, _DINNER) + MEAL_MINUTES + travel)
            if start <= last:
                return start
        return None

    def _price(self, visit: Visit, start: int, leaves: int, travel: int) -> float:
        if visit.at is not None or self._starts(visit)[0][0] >= _DINNER:
            return travel
        return travel + (start - leaves - travel) / 4 + (20 if start >= _DUSK else 0)

    def _starts(self, visit: Visit) -> list[Span]:
        """The ranges in which the visit may begin."""
        if visit not in self._windows:
            starts = self._find_starts(visit)
            for begins, ends in () if visit.booked else self._request.free_spans(self._day.date):
                sides = (
                    ((first, min(last, begins - visit.minutes)), (max(first, ends), last)) for first, last in starts
                )
                starts = [(first, last) for pair in sides for first, last in pair if first <= last]
            self._windows[visit] = starts
        return self._windows[visit]

    def _find_starts(self, visit: Visit) -> list[Span]:
        place = visit.place
        spans = open_spans(place, self._day.city, self._day.date)
        if visit.at is not None:
            starts = _clip(((0, DAY_MINUTES),) if spans is None else spans, visit.at, DAY_MINUTES, visit.minutes)
            return [(first, first) for first, _ in starts if first == visit.at]
        if spans is None:
            spans = (_USUAL_NIGHT_HOURS if is_night_place(place) else _USUAL_HOURS,)
        closes = min(self._pace.last_stop_ends, self._day.latest)
        if place.categories[:1] == ("performance",):
            # An evening show is joined at its start.
            starts = _clip(spans, 0, closes, visit.minutes)
            return [(first, first if first >= _DINNER else last) for first, last in starts]
        if is_night_place(place):
            starts = _clip(spans, _NIGHT, closes, visit.minutes)
            if starts or place.categories[0] == "nightlife":
                return starts
        if not _is_fine_after_dark(visit, spans):
            closes = min(closes, _DUSK)
        return _clip(spans, 0, closes, visit.minutes)


def _clip(spans: Sequence[Span], opens: int, closes: int, minutes: int) -> list[Span]:
    starts = ((max(first, opens), min(last, closes) - minutes) for first, last in spans)
    return [(first, last) for first, last in starts if first <= last]


def _is_fine_after_dark(visit: Visit, spans: Sequence[Span]) -> bool:
    place = visit.place
    opens_late = min((first for first, _ in spans), default=math.inf) >= 15 * 60
    lively = not _FINE_AFTER_DARK.isdisjoint(place.categories) or place.categories[:1] == ("theme_park",)
    return opens_late or lively or bool(place.indoor)


def _has_lunch_on_site(visit: Visit, start: int) -> bool:
    may = visit.booked or visit.minutes > LONG_VISIT_MINUTES
    return may and start <= _LATE_LUNCH and start + visit.minutes >= _NOON + 30


def _skips_dinner(visit: Visit, leaves: int, previous: Place | None) -> bool:
    fed = previous is not None and leaves > _DUSK and "food" in previous.categories
    return visit.at is None and leaves <= _LAST_DINNER and not fed and "food" not in visit.place.categories


def _lateness(lunch: int) -> float:
    return max(lunch - _LATE_LUNCH, 0) / 3


def _find_dinner(stops: Sequence[Stop], earliest: int) -> list[Block]:
    """Shown only where an evening stop follows it."""
    free = earliest
    for stop in stops:
        leaves = stop.travel.start if stop.travel else stop.start
        start = min(max(free, _DUSK), leaves - MEAL_MINUTES)
        if max(free, _DINNER) <= start <= _LAST_DINNER and "food" not in stop.place.categories:
            return [Block(kind="dinner", start=start, end=start + MEAL_MINUTES)]
        free = stop.end
    return []
