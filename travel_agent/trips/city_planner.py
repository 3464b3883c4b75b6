"""Fills one city's days: outings, then the must-sees by neighbourhood, then what lies near them."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

from travel_agent.places.place import Place
from travel_agent.places.ranking import is_home
from travel_agent.trips import taste
from travel_agent.trips.draft import Change, Draft, exposure
from travel_agent.trips.evenings import FAR_KM
from travel_agent.trips.visit import Visit, Visits, is_night_place, visit_minutes, without

_DAYS_PER_OUTING = 3  # One day in three may go to a distant or day-long sight.
_TIDYING_ROUNDS = 3
_FAME = {1: 12, 2: 24, 3: 36, 4: 52, 5: 80}
_WORTH_A_DAY = 85
_MOST_AREAS, _NEAR_MINUTES = 2, 25
_FULL_ENOUGH_MINUTES = 200


def _worth(place: Place, rank: int, *, is_local: bool) -> float:
    """In minutes of travel that the place justifies."""
    return 60 / (1 + rank / 8) + _FAME[3 if is_local else place.popularity or 3]


class CityPlanner:
    def __init__(self, draft: Draft, days: Sequence[int], ranked: Sequence[Place]) -> None:
        self._draft, self._days = draft, days
        self._is_local = is_home(draft.days[days[0]].city, draft.request.limits)
        self._unused = {
            Visit(place, visit_minutes(place)): _worth(place, rank, is_local=self._is_local)
            for rank, place in enumerate(ranked)
        }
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
        saved = [visit for visit in ordinary if visit.place.saved or visit.place.source == "imported"]
        self._add_must_sees(saved[: days * draft.pace.stops])
        self._add_must_sees([visit for visit in ordinary if visit.place.popularity == 5 and not self._is_local])
        self._tidy()
        self._fill(max(2, math.ceil(len(ordinary) / max(days - taken, 1))), is_strict=True)
        self._add_outings(self._outings, days)
        self._fill(draft.pace.stops + 1, is_strict=True)
        self._fill(draft.pace.stops, is_strict=False)
        self._tidy()
        return [visit.place for visit in self._unused]

    def _add_must_sees(self, visits: Sequence[Visit]) -> None:
        """Those that lie farthest apart each open a day, and the others join the nearest."""
        draft, waiting = self._draft, list(visits)

        def minutes_from(index: int, visit: Visit) -> float:
            return draft.nearest(index, visit, draft.visits[index]) or math.inf

        def from_any(visit: Visit) -> float:
            return min(minutes_from(index, visit) for index in self._days)

        while waiting := [visit for visit in waiting if visit in self._unused]:
            empty = [index for index in self._days if not draft.visits[index]]
            visit = (max if empty else min)(
                waiting, key=lambda visit: min(from_any(visit), 60) if empty else from_any(visit)
            )
            waiting.remove(visit)
            is_beside = any(
                taste.are_in_one_area(visit.place, one.place) for i in self._days for one in draft.visits[i]
            )
            costs = {
                i: min(minutes_from(i, visit), 200 if draft.visits[i] else _NEAR_MINUTES * is_beside)
                for i in self._days
            }
            days = sorted(self._days, key=lambda index: costs[index] + draft.soaking(index, visit))
            _ = any(self._try_adding(i, visit, whole_site=True) for i in days) or any(
                self._try_adding(i, visit) for i in days
            )

    def _is_possible(self, visit: Visit) -> bool:
        return any(self._draft.suits(index, visit) and not self._draft.bar(index, visit.place) for index in self._days)

    def _famous_outings(self) -> Iterator[Visit]:
        """The best of each kind that is tried: nobody wants two stretches of one wall."""
        request = self._draft.request
        for_fun = request.has_children or "theme_park" in request.limits.attraction_types
        kinds = set()
        for visit in sorted(self._outings, key=lambda visit: -self._unused[visit]):
            kind = visit.place.categories[:1]
            if (
                self._unused.get(visit, 0) >= _WORTH_A_DAY
                and kind not in kinds
                and (for_fun or kind != ("theme_park",))
            ):
                yield visit
                if visit not in self._unused:
                    kinds.add(kind)

    def _earns_half_the_stay(self, visit: Visit) -> bool:
        """A top sight, such as the Terracotta Army, that leaves time for a second stop."""
        pairs = ({self._days[-1]: (visit, other)} for other in list(self._unused) if other is not visit)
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

    def _try_adding(self, index: int, visit: Visit, *, whole_site: bool = False) -> bool:
        """With the well-known rest of its site where that fits, and never apart from a part that is planned."""
        draft, place = self._draft, visit.place
        elsewhere = [one.place for day, visits in enumerate(draft.visits) if day != index for one in visits]
        planned = [*elsewhere, *(one.place for one in draft.visits[index])]
        if any(taste.share_a_site(place, one) for one in elsewhere) or taste.is_one_too_many(
            place, planned, len(draft.days)
        ):
            return False
        mates = (one for one in self._unused if one is not visit and taste.share_a_site(place, one.place))
        site = (visit, *(one for one in mates if one.place.one_ticket or (one.place.popularity or 0) >= 4))
        for group in dict.fromkeys((site,) if whole_site else (site, (visit,))):
            if draft.accepts(change := {index: (*draft.visits[index], *group)}):
                draft.apply(change)
                self._unused = {one: worth for one, worth in self._unused.items() if one not in group}
                return True
        return False

    def _belongs_elsewhere(self, index: int, place: Place) -> bool:
        """Its neighbours or its far district have another day."""
        draft, base = self._draft, self._draft.days[index].base
        others = [one.place for day in self._days if day != index for one in draft.visits[day]]
        is_far = base is not None and (base.distance_km(place) or 0) > FAR_KM
        if is_far and any(taste.are_in_one_area(place, other) for other in others):
            return True
        is_near_today = any(taste.are_in_one_area(place, one.place) for one in draft.visits[index])
        return not is_near_today and any(taste.are_neighbours(place, other) for other in others)

    def _keeps_to_its_areas(self, visits: Visits, place: Place) -> bool:
        by_day = [one.place for one in visits if not is_night_place(one.place)]
        areas = taste.count_areas([*by_day, place])
        return areas <= max(_MOST_AREAS + is_night_place(place), taste.count_areas(by_day))

    def _fill(self, most: int, *, is_strict: bool) -> None:
        """Unless `is_strict`, only days that are still thin, with whatever fits."""
        queues = {index: self._queue(index, most, is_strict=is_strict) for index in self._days}
        while ready := [index for index in self._days if queues[index]]:
            index = min(ready, key=lambda index: queues[index][0][0])
            _, _, visit = heapq.heappop(queues[index])
            visits = self._draft.visits[index]
            is_welcome = visit in self._unused and not (
                (is_strict or visits[1:]) and self._belongs_elsewhere(index, visit.place)
            )
            if (
                is_welcome
                and (not is_strict or self._keeps_to_its_areas(visits, visit.place))
                and self._try_adding(index, visit)
            ):
                queues[index] = self._queue(index, most, is_strict=is_strict)

    def _queue(self, index: int, most: int, *, is_strict: bool) -> list[tuple[float, int, Visit]]:
        """The unused places as a heap, the one that adds most to this day first."""
        draft, visits = self._draft, self._draft.visits[index]
        is_full = len(visits) > 1 and sum(visit.minutes for visit in visits) >= _FULL_ENOUGH_MINUTES
        if len(visits) >= most or (is_full and not is_strict):
            return []
        needs_fun = draft.request.has_children and not any(taste.is_fun_for_children(one.place) for one in visits)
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
            score = worth - (20 + from_base / 5 if nearest is None else nearest * 1.2)
            score += 30 * (needs_fun and taste.is_fun_for_children(visit.place))
            score += 12 * any(taste.are_in_one_area(visit.place, one.place) for one in visits)
            if len(visits) >= 3 and score < 15:  # A full day is not crossed for a minor place.
                continue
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
        return here - there + 5 + draft.soaking(source, visit) - draft.soaking(target, visit)
