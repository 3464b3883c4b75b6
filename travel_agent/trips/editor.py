"""One edit under way: the steps that changes to a plan are made of."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import replace

from travel_agent.common.texts import Message, RefusalError
from travel_agent.places.guide import Area, find_guide
from travel_agent.places.place import Place
from travel_agent.trips.draft import Change, Draft, nearest_miss
from travel_agent.trips.fitting import Fit, explain, find_fit, obstacle
from travel_agent.trips.frames import clock_time
from travel_agent.trips.free_time import give_up
from travel_agent.trips.trip import Booking, LeftOut, Reason, Trip
from travel_agent.trips.visit import Visit, Visits, visit_minutes, without

_TRIED_FOR_THE_GAP = 8
_SAME_TIME_MINUTES = 120
_LASTING_REASONS: tuple[Reason, ...] = ("sold_out", "needs", "slot")  # Such a place comes back only by name.


def place_name(place: Place) -> Message:
    return Message("trips.name", en=place.name("en"), zh=place.name("zh"))


def does_not_fit(place: Place, reason: Reason) -> RefusalError:
    return RefusalError("trips.does_not_fit", place=place_name(place), reason=Message(f"trips.reason_{reason}"))


def is_locked(place: Place) -> RefusalError:
    return RefusalError("trips.locked", place=place_name(place))


def day_index(trip: Trip, date: dt.date) -> int:
    index = (date - trip.days[0].date).days
    if not 0 <= index < len(trip.days):
        raise RefusalError("trips.no_such_day", day=date.isoformat())
    return index


class Editor:
    def __init__(self, trip: Trip) -> None:
        self.trip, self.draft = trip, Draft(trip.request, trip.days)
        self.reserve = list(trip.reserve)
        self._left_out = {entry.place.id: entry for entry in trip.left_out}
        self._set_aside = {place.id: place for place in trip.set_aside}

    def find(self, place_id: str, on: dt.date | None = None, *, even_locked: bool = False) -> tuple[int, Visit]:
        """With no day given, the place's first visit."""
        for index in [day_index(self.trip, on)] if on else range(len(self.trip.days)):
            for visit in self.draft.visits[index]:
                if visit.place.id == place_id:
                    if visit.locked and not even_locked:
                        raise is_locked(visit.place)
                    return index, visit
        raise RefusalError("trips.not_on_that_day" if place_id in self.planned() else "trips.no_such_stop")

    def days_of(self, place_id: str) -> list[int]:
        return [i for i, visits in enumerate(self.draft.visits) if any(each.place.id == place_id for each in visits)]

    def planned(self) -> set[str]:
        return {visit.place.id for visits in self.draft.visits for visit in visits}

    def admit(self, place: Place, *, again: bool = False, booked: bool = False) -> Visit:
        if place.id in self.planned() and not again:
            raise RefusalError("trips.already_planned", place=place_name(place))
        if self.draft.breaks_needs(place) and not booked:
            raise RefusalError("trips.breaks_needs", place=place_name(place))
        return Visit(place, visit_minutes(place)).requested()

    def attempt(self, change: Change, *, may_shift: bool = True) -> bool:
        """For what nobody asked for by name: it displaces nothing, cuts nothing short and leaves lunch its hour."""
        if self.draft.refusal(change):
            return False
        timings = [self.draft.timing(index, visits) for index, visits in change.items()]
        if any(timing.is_strained or (timing.is_retimed and not may_shift) for timing in timings):
            return False
        self.draft.apply(change)
        return True

    def place(self, index: int, *named: Visit) -> Visits:
        """Has the day hold these, in place of any earlier visits to the same places. Returns the visits displaced."""
        draft = self.draft
        for visit in named:
            if index not in draft.days_for(visit.place):
                raise does_not_fit(visit.place, "elsewhere")
            if not visit.booked and (reason := draft.bar(index, visit.place)):
                raise does_not_fit(visit.place, reason)
            self._claim_free_time(index, visit)
        others = without(draft.visits[index], *named)
        fit = find_fit(draft, index, others, named)
        if fit is None:
            visit, reason = explain(draft, index, others, named)
            raise does_not_fit(visit.place, reason)
        return self._settle(index, fit, "made_room")

    def place_on_best(self, visit: Visit, indexes: Sequence[int]) -> None:
        """On the day that it upsets least."""
        draft = self.draft
        indexes = [index for index in indexes if visit.booked or not draft.bar(index, visit.place)] or indexes
        roomy = [index for index in indexes if not draft.refusal({index: (*draft.visits[index], visit)})]
        fits = {i: fit for i in roomy or indexes if (fit := find_fit(draft, i, draft.visits[i], (visit,)))}
        if not fits:
            reasons = {index: explain(draft, index, draft.visits[index], (visit,))[1] for index in indexes}
            kept_free = [index for index in indexes if reasons[index] == "kept_free"]
            if not kept_free or (visit.at is None and visit.part is None):
                raise does_not_fit(visit.place, nearest_miss(set(reasons.values())))
            self.place(kept_free[0], visit)
            return

        def upset(index: int) -> tuple[float, ...]:
            fit = fits[index]
            timing = draft.timing(index, fit.visits)
            is_stormy = draft.badness[index] >= 3 and visit.place.indoor is False
            awkwardness = draft.awkwardness(index, visit, fit.visits)
            return *fit.loss, is_stormy, timing.is_strained, timing.is_retimed, awkwardness

        self.place(min(fits, key=upset), visit)

    def gather(self, target: int, *named: tuple[int, Visit]) -> None:
        """Brings visits from their days to this one. A stop that they displace takes a freed day, if it can."""
        freed = [(index, visit) for index, visit in named if index != target]
        for index, visit in freed:
            if target in self.days_of(visit.place.id):
                raise does_not_fit(visit.place, "repeat")
            self.take_out(index, visit)
        displaced = self.place(target, *(visit for _, visit in named))
        for visit in sorted(displaced, key=lambda visit: (not visit.wanted, -(visit.place.popularity or 3))):
            any(self.rehome(index, visit) for index, _ in freed)

    def rehome(self, index: int, visit: Visit) -> bool:
        """Adds it without displacing any, whatever the planner's taste in neighbourhoods and hours."""
        is_welcome = index in self.draft.days_for(visit.place) and (visit.wanted or self.draft.suits(index, visit))
        return is_welcome and self.attempt({index: (*self.draft.visits[index], replace(visit.uprooted(), asked=True))})

    def mend(self, index: int, reason: Reason) -> Visits:
        """Has the day keep to limits that changed. Returns the visits displaced."""
        # Only a booking excuses a place from the party's needs.
        unfit = [each for each in self.draft.visits[index] if not each.locked and self.draft.breaks_needs(each.place)]
        for visit in unfit:
            self.leave_out(visit.place, "needs")
        visits = without(self.draft.visits[index], *unfit)
        fit = find_fit(self.draft, index, visits)
        if fit is None:
            locked = [visit for visit in visits if visit.locked]
            raise is_locked(next((each for each in locked if obstacle(self.draft, index, each)), locked[0]).place)
        return self._settle(index, fit, reason)

    def take_out(self, index: int, *gone: Visit) -> None:
        others = without(self.draft.visits[index], *gone)
        self.draft.apply({index: others})
        if self.draft.schedulers[index].arrange(others) is None:
            self.mend(index, "no_time")

    def leave_out(self, place: Place, reason: Reason) -> None:
        self._left_out[place.id] = LeftOut(place=place, reason=reason)

    def put_in_reserve(self, place: Place) -> None:
        self.reserve.insert(0, place)

    def set_aside(self, place: Place) -> None:
        self._set_aside[place.id] = place

    def unused(self, city: str) -> list[Place]:
        """What the planner may still choose: the stops that were displaced, then the reserve."""
        displaced = [entry.place for entry in self._left_out.values() if entry.reason not in _LASTING_REASONS]
        places = [place for place in displaced if not self.draft.breaks_needs(place)] + self.reserve
        taken = self.planned() | set(self._set_aside)
        return list({each.id: each for each in places if city in (each.city, "") and each.id not in taken}.values())

    def alike(self, place: Place) -> list[Place]:
        """The reserve, most alike and nearest first."""

        def likeness(ranked: tuple[int, Place]) -> float:
            rank, other = ranked
            shared = len(set(other.categories) & set(place.categories))
            same_kind = bool(place.categories) and other.categories[:1] == place.categories[:1]
            km = other.distance_km(place)
            return 8 * min(shared, 2) + 8 * same_kind - 1.5 * min(8 if km is None else km, 12) - rank / 3

        unused = self.unused(place.city)
        return [other for _, other in sorted(enumerate(unused), key=likeness, reverse=True)]

    def substitute(self, index: int, visit: Visit, places: Sequence[Place], *, may_shift: bool) -> bool:
        """A stand-in at about the same time comes before a likelier one that would leave a hole in the day."""
        others = without(self.draft.visits[index], visit)
        newcomers = [Visit(place, visit_minutes(place)) for place in places]
        fitting = (each for each in newcomers[:_TRIED_FOR_THE_GAP] if self._fills_gap(index, others, each, visit))
        for group in (list(fitting), newcomers):
            for shift in (False, True) if may_shift else (False,):
                if any(self._join(index, others, newcomer, may_shift=shift) for newcomer in group):
                    return True
        return False

    def join(self, index: int, others: Visits, place: Place, *, may_shift: bool = True) -> bool:
        """Adds the place as the planner's own choice."""
        return self._join(index, others, Visit(place, visit_minutes(place)), may_shift=may_shift)

    def top_up(self, index: int) -> None:
        """One short stop is a poor stand-in for a sight that took the day."""
        visits = self.draft.visits[index]
        if len(visits) == 1 and not self.draft.takes_day(index, visits[0]):
            any(self.join(index, visits, place, may_shift=False) for place in self.alike(visits[0].place))

    def finish(self, eateries: Mapping[str, Sequence[Area]] | None = None) -> Trip:
        request, planned = self.draft.request, self.planned()
        days = self.draft.write_days(self._eateries(eateries or {}))
        wanted = {place.id: place for place in request.wanted if place.id not in self._set_aside}
        for visits in self.draft.visits:
            wanted |= {visit.place.id: visit.place for visit in visits if visit.wanted and not visit.locked}
        bookings = tuple(
            Booking(place=stop.place, day=day.date, start=clock_time(stop.start))
            for day in days
            for stop in day.stops
            if stop.booked
        )
        return self.trip.replace(
            request=request.replace(wanted=tuple(wanted.values()), bookings=bookings),
            days=days,
            left_out=tuple(entry for place_id, entry in self._left_out.items() if place_id not in planned),
            reserve=tuple({place.id: place for place in self.reserve if place.id not in planned}.values()),
            set_aside=tuple(place for place_id, place in self._set_aside.items() if place_id not in planned),
            revision=self.trip.revision + 1,
        )

    def _claim_free_time(self, index: int, visit: Visit) -> None:
        """Free time is given up only for a visit that cannot go around it. A booking would merely ignore it."""
        draft = self.draft
        is_blocked = (visit.booked and visit.at is not None) or draft.schedulers[index].arrange((visit,)) is None
        if is_blocked and draft.request.free and (span := draft.span_alone(index, visit)):
            draft.follow(give_up(draft.request, index, span))

    def _settle(self, index: int, fit: Fit, reason: Reason) -> Visits:
        self.draft.apply({index: fit.visits})
        for visit in fit.gone:
            cause = obstacle(self.draft, index, visit)
            self.leave_out(visit.place, cause if cause and cause != "no_time" else reason)
        return fit.gone

    def _fills_gap(self, index: int, others: Visits, newcomer: Visit, gone: Visit) -> bool:
        if gone.held is None or self.draft.refusal({index: (*others, newcomer)}):
            return False
        slots = self.draft.timing(index, (*others, newcomer)).slots
        return any(slot.visit is newcomer and abs(slot.start - gone.held[0]) <= _SAME_TIME_MINUTES for slot in slots)

    def _join(self, index: int, others: Visits, visit: Visit, *, may_shift: bool) -> bool:
        visits = (*others, visit)
        suitable = index in self.draft.days_for(visit.place) and self.draft.belongs(index, visit, visits)
        return suitable and self.attempt({index: visits}, may_shift=may_shift)

    def _eateries(self, given: Mapping[str, Sequence[Area]]) -> dict[str, list[Area]]:
        """A trip keeps only those that it showed; the guide's are always at hand."""
        areas = {key: list(known) for key, known in given.items()}
        for day in self.trip.days:
            guide = find_guide(day.city)
            areas.setdefault(day.city.key, list(guide.food_streets) if guide else []).extend(day.eateries)
        return areas
