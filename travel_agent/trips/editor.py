"""One edit under way: the steps that changes to a plan are made of."""

import datetime as dt
import math
from collections.abc import Sequence
from itertools import combinations

from travel_agent.common.texts import Message, RefusalError
from travel_agent.places.guide import Area, find_guide
from travel_agent.places.place import Place
from travel_agent.trips.draft import Change, Draft, Visits, badness, without
from travel_agent.trips.frames import local_time
from travel_agent.trips.schedule import Visit, visit_minutes
from travel_agent.trips.trip import Day, FreeTime, LeftOut, Reason, Trip

_TRIED_FOR_THE_GAP = 8
_SAME_TIME_MINUTES = 120


def _others(visits: Visits, *gone: Visit) -> Visits:
    """By place, since pinning makes copies."""
    return tuple(other for other in visits if all(other.place.id != visit.place.id for visit in gone))


def place_name(place: Place) -> Message:
    return Message("trips.name", en=place.name("en"), zh=place.name("zh"))


def does_not_fit(place: Place, reason: Reason) -> RefusalError:
    return RefusalError("trips.does_not_fit", place=place_name(place), reason=Message(f"trips.reason_{reason}"))


class Editor:
    def __init__(self, trip: Trip, *, filling: dt.date | None = None) -> None:
        """To ask for a stop on a day that was kept wholly free gives that day up."""
        if filling and (given_up := FreeTime(day=(filling - trip.request.start).days)) in trip.request.free:
            kept = tuple(free for free in trip.request.free if free != given_up)
            trip = trip.replace(request=trip.request.replace(free=kept))
        self.trip, self.request, self.draft = trip, trip.request, Draft(trip.request, trip.days)
        self._left_out = {entry.place.id: entry for entry in trip.left_out}
        self._set_aside = {place.id: place for place in trip.set_aside}
        self._reserve = list(trip.reserve)

    def find(self, place_id: str, *, even_locked: bool = False) -> tuple[int, Visit]:
        for index, visits in enumerate(self.draft.visits):
            for visit in visits:
                if visit.place.id == place_id:
                    if visit.locked and not even_locked:
                        raise RefusalError("trips.locked", place=place_name(visit.place))
                    return index, visit
        raise RefusalError("trips.no_such_stop")

    def day_index(self, date: dt.date) -> int:
        index = (date - self.trip.days[0].date).days
        if not 0 <= index < len(self.trip.days):
            raise RefusalError("trips.no_such_day", day=date.isoformat())
        return index

    def admit(self, place: Place) -> Visit:
        if place.id in self._planned():
            raise RefusalError("trips.already_planned", place=place_name(place))
        if self.draft.breaks_needs(place):
            raise does_not_fit(place, "needs")
        return Visit(place, visit_minutes(place), wanted=True)

    def attempt(self, change: Change) -> bool:
        fits = self.draft.refusal(change) is None
        if fits:
            self.draft.apply(change)
        return fits

    def insert(self, visit: Visit, indexes: Sequence[int]) -> Visits:
        """Returns the visits displaced."""
        draft = self.draft
        reason = draft.insert_wanted(visit, indexes)
        if reason is None:
            return ()
        options = [
            (sum(other.place.popularity or 3 for other in gone) + draft.soaking(index, visit) / 10, index, gone)
            for index in indexes
            for count in range(1, len(draft.visits[index]) + 1)
            for gone in combinations([other for other in draft.visits[index] if not other.wanted], count)
        ]
        for _, index, gone in sorted(options, key=lambda option: option[0]):
            if self.attempt({index: (*without(draft.visits[index], *gone), visit)}):
                for other in gone:
                    self.leave_out(other.place, "made_room")
                return gone
        raise does_not_fit(visit.place, reason)

    def take_out(self, index: int, *gone: Visit) -> None:
        for others in (_others(self.draft.pinned(index), *gone), without(self.draft.visits[index], *gone)):
            if self.draft.schedulers[index].arrange(others):
                self.draft.apply({index: others})
                return
        raise does_not_fit(gone[0].place, "no_time")

    def leave_out(self, place: Place, reason: Reason) -> None:
        self._left_out[place.id] = LeftOut(place=place, reason=reason)

    def put_in_reserve(self, place: Place) -> None:
        self._reserve.insert(0, place)

    def set_aside(self, place: Place) -> None:
        self._set_aside[place.id] = place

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
        choices = [_others(self.draft.pinned(index), visit)]
        if may_shift:
            choices.append(_others(self.draft.loosened(index), visit))
        options = [(others, place) for place in places for others in choices]
        start = self._start_of(index, self.draft.pinned(index), visit.place)
        for others, place in options[: _TRIED_FOR_THE_GAP * len(choices)]:
            new_start = self._start_of(index, (*others, Visit(place, visit_minutes(place))), place)
            if abs(new_start - start) <= _SAME_TIME_MINUTES and self.join(index, others, place):
                return True
        return any(self.join(index, others, place) for others, place in options)

    def top_up(self, index: int) -> None:
        """One short stop is a poor stand-in for a sight that took the day."""
        visits = self.draft.visits[index]
        if len(visits) == 1 and not self.draft.takes_day(index, visits[0]):
            any(self.join(index, visits, place) for place in self.alike(visits[0].place))

    def shelter(self, index: int) -> bool:
        """Get a bad day's outdoor stops out of it: to a fair day where possible, else for indoor ones."""
        draft = self.draft
        outdoors = [visit for visit in draft.visits[index] if visit.place.indoor is False and not visit.locked]
        if draft.badness[index] < 1 or not outdoors:
            return False
        fair = [other for other, day in enumerate(draft.days) if self._is_refuge(draft.days[index], day)]
        moved = False
        for visit in sorted(outdoors, key=lambda visit: -visit.minutes):
            indoors = [place for place in self.alike(visit.place) if place.indoor]
            if any(self._trade(index, visit, other) for other in fair):
                moved = True
            elif not visit.wanted and self.substitute(index, visit, indoors, may_shift=True):
                self.put_in_reserve(visit.place)
                moved = True
        return moved

    def finish(self) -> Trip:
        planned = self._planned()
        days = self.draft.write_days(self._eateries())
        booked = {stop.place.id for day in days for stop in day.stops if stop.booked}
        wanted = {place.id: place for place in self.request.wanted if place.id not in self._set_aside}
        wanted |= {visit.place.id: visit.place for visit in planned.values() if visit.wanted and not visit.locked}
        bookings = [booking for booking in self.request.bookings if booking.place.id in booked]
        return self.trip.replace(
            request=self.request.replace(wanted=tuple(wanted.values()), bookings=tuple(bookings)),
            days=days,
            left_out=tuple(entry for place_id, entry in self._left_out.items() if place_id not in planned),
            reserve=tuple(place for place in self._reserve if place.id not in planned),
            set_aside=tuple(place for place_id, place in self._set_aside.items() if place_id not in planned),
            revision=self.trip.revision + 1,
        )

    def _planned(self) -> dict[str, Visit]:
        return {visit.place.id: visit for visits in self.draft.visits for visit in visits}

    def unused(self, city: str) -> list[Place]:
        planned = self._planned()
        return [place for place in self._reserve if city in (place.city, "") and place.id not in planned]

    def _start_of(self, index: int, visits: Visits, place: Place) -> float:
        timing = self.draft.schedulers[index].arrange(visits)
        return next((slot.start for slot in (timing.slots if timing else ()) if slot.visit.place == place), math.inf)

    def join(self, index: int, others: Visits, place: Place) -> bool:
        visit = Visit(place, visit_minutes(place))
        visits = (*others, visit)
        suitable = index in self.draft.days_for(place) and self.draft.belongs(index, visit, visits)
        return suitable and self.attempt({index: visits})

    def _is_refuge(self, spoiled: Day, day: Day) -> bool:
        fetched_at = spoiled.forecast.fetched_at if spoiled.forecast else None
        is_ahead = fetched_at is None or day.date > local_time(fetched_at, day.city).date()
        return is_ahead and day.city.key == spoiled.city.key and badness(day.forecast) < 1

    def _trade(self, index: int, visit: Visit, other: int) -> bool:
        draft = self.draft
        here = _others(draft.loosened(index), visit)
        partners = [partner for partner in draft.visits[other] if partner.place.indoor and not partner.locked]
        for partner in (*partners, *([None] if visit.wanted else [])):
            change = {
                index: (*here, partner) if partner else here,
                other: (*without(draft.visits[other], partner), visit),
            }
            if draft.belongs(other, visit, change[other]) and self.attempt(change):
                if partner is None:
                    any(self.join(index, here, place) for place in self.alike(visit.place) if place.indoor)
                return True
        return False

    def _eateries(self) -> dict[str, list[Area]]:
        """A trip keeps only those that it showed; the guide's are always at hand."""
        areas: dict[str, list[Area]] = {}
        for day in self.trip.days:
            guide = find_guide(day.city)
            areas.setdefault(day.city.key, list(guide.food_streets) if guide else []).extend(day.eateries)
        return areas
