"""The least that a day must give up to hold its visits, and why a visit cannot be held at all."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from travel_agent.places.hours import DAY_MINUTES, open_spans
from travel_agent.trips.draft import Draft
from travel_agent.trips.trip import Reason
from travel_agent.trips.visit import Visit, Visits, without
from travel_agent.trips.windows import PART_STARTS


class Fit(NamedTuple):
    visits: Visits
    gone: Visits

    @property
    def loss(self) -> tuple[int, int]:
        return _loss(self.gone)


def find_fit(draft: Draft, index: int, others: Visits, named: Visits = ()) -> Fit | None:
    """Named and locked visits stay. The planner's go first, then the traveller's set times, then their choices."""
    if draft.refusal({index: (*others, *named)}) is None:
        return Fit((*others, *named), ())
    kept = (*(visit for visit in others if visit.locked), *named)
    if draft.refusal({index: kept}):
        return None
    # A stop at an hour that the planner would not have chosen is better than none.
    loose = [replace(visit, asked=True) for visit in others if not visit.locked]

    def can_stay(visit: Visit) -> bool:
        return draft.refusal({index: (*kept, visit)}) is None

    loose = [visit if can_stay(visit) else visit.released() for visit in loose]
    hopeless = tuple(visit for visit in loose if not can_stay(visit))
    firm = without(tuple(loose), *hopeless)
    released = tuple(visit.released() for visit in firm)
    # Of two that are equally known, the later goes.
    losses = sorted((gone for count in range(len(firm) + 1) for gone in combinations(firm[::-1], count)), key=_loss)
    options = [(firm, gone) for gone in losses if not any(visit.wanted for visit in gone)]
    for visits, gone in options + [(released, gone) for gone in losses]:
        staying = (*without(visits, *gone), *kept)
        if draft.refusal({index: staying}) is None:
            return Fit(staying, (*hopeless, *gone))
    return None


def obstacle(draft: Draft, index: int, visit: Visit) -> Reason | None:
    """Why even an empty day cannot hold it."""
    reason = draft.refusal({index: (visit,)})
    if reason != "no_time":
        return reason
    day = draft.days[index]
    first, last = PART_STARTS[visit.part] if visit.part and visit.keeps_part else (0, DAY_MINUTES)
    if visit.at is not None:
        first = last = visit.at
    spans = open_spans(visit.place, day.city, day.date)
    spans = ((0, DAY_MINUTES),) if spans is None else spans
    left = [closes - max(opens, first) for opens, closes in spans if opens <= last and first < closes]
    if not left:
        return "closed"
    if max(left) < (visit.shortest or visit.minutes):
        return "closes_soon"
    if draft.span_alone(index, visit):
        return "kept_free"
    return "travelling" if day.earliest or day.latest < DAY_MINUTES else "no_time"


def explain(draft: Draft, index: int, others: Visits, named: Visits) -> tuple[Visit, Reason]:
    """Why `find_fit` found none."""
    for visit in named:
        if reason := obstacle(draft, index, visit):
            return visit, reason
    locked = tuple(visit for visit in others if visit.locked)
    reason = draft.refusal({index: named})
    if reason is None:
        reason = draft.refusal({index: (*locked, *named)})
        reason = "fixed" if reason == "no_time" else reason
    return named[0], reason or "no_time"


def _loss(gone: Visits) -> tuple[int, int]:
    """Two minor sights are a smaller loss than one famous one."""
    return sum(visit.wanted for visit in gone), sum(4 + (visit.place.popularity or 3) ** 2 for visit in gone)
