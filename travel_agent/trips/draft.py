"""A trip while it is being planned or edited: which visits share a day, and whether one more may join them."""

from collections.abc import Container, Iterable, Mapping, Sequence

from travel_agent.common.preferences import Budget
from travel_agent.places.guide import Area
from travel_agent.places.hours import Span, open_spans
from travel_agent.places.limits import broken_limit
from travel_agent.places.place import Place
from travel_agent.trips.pace import SPARE_MINUTES, SPARE_STOPS, pace_of
from travel_agent.trips.purse import Purse
from travel_agent.trips.schedule import Scheduler, Timing
from travel_agent.trips.taste import closeness, suits_party
from travel_agent.trips.travel import REACH_KM
from travel_agent.trips.trip import Day, Reason, TripRequest
from travel_agent.trips.visit import (
    LONG_VISIT_MINUTES,
    SHORT_VISIT_MINUTES,
    WHOLE_DAY_MINUTES,
    Visit,
    Visits,
    is_night_place,
    without,
)
from travel_agent.weather.forecast import Forecast

Change = Mapping[int, Visits]  # The new visits of some days, by their index.

_DAY_TRIP_KM = 15
_EATERY_KM, _EATERIES_A_DAY = 2.5, 2
# Of a place's reasons on different days, the one that came nearest to fitting says most.
_NEAREST_MISS: tuple[Reason, ...] = (
    "pace", "fixed", "no_time", "travelling", "kept_free", "budget", "unknown_price", "indoors", "closes_soon",
    "sold_out", "closed", "repeat", "needs",
)  # fmt: skip


def nearest_miss(reasons: Container[Reason]) -> Reason:
    return next((reason for reason in _NEAREST_MISS if reason in reasons), "elsewhere")


def badness(forecast: Forecast | None) -> float:
    """How much the weather spoils a day outdoors: under 1 when fair, 1 and up with a hazard, 3 and up when severe."""
    if forecast is None:
        return 0
    level = 3 if forecast.is_severe else 1 if forecast.hazard else 0
    return level + min(forecast.rain_chance or 0, 100) / 250 + min(forecast.rain_mm or 0, 20) / 50


def exposure(place: Place) -> float:
    return 0.5 if place.indoor is None else float(not place.indoor)


class Draft:
    def __init__(self, request: TripRequest, days: Sequence[Day]) -> None:
        wanted = {place.id for place in request.wanted}
        self.visits = [tuple(Visit.of(stop, wanted=stop.place.id in wanted) for stop in day.stops) for day in days]
        self.days, self.badness = days, [badness(day.forecast) for day in days]
        self._changed: set[int] = set()
        self.follow(request)

    def follow(self, request: TripRequest) -> None:
        """Judge the visits by this request from now on."""
        self.request, self.pace = request, pace_of(request)
        self.schedulers = [Scheduler(day, request) for day in self.days]
        self._purse = Purse(request, self.days)
        self._unavailable = set(request.unavailable)
        self._indoors = {limit.day for limit in request.day_limits if limit.indoors}

    def days_for(self, place: Place) -> list[int]:
        return [index for index, day in enumerate(self.days) if place.city in (day.city.key, "")]

    def apply(self, change: Change) -> None:
        for index, visits in change.items():
            self.visits[index] = visits
        self._changed.update(change)

    def timing(self, index: int, visits: Visits) -> Timing:
        """Of visits that are known to fit."""
        timing = self.schedulers[index].arrange(visits)
        assert timing is not None
        return timing

    def span_alone(self, index: int, visit: Visit) -> Span | None:
        """When it would be, on a day with no other stop and no time kept free."""
        timing = Scheduler(self.days[index], self.request.replace(free=())).arrange((visit,))
        return (timing.slots[0].start, timing.slots[0].end) if timing else None

    def bar(self, index: int, place: Place) -> Reason | None:
        """Why the place is out on that day, whatever else is planned."""
        day = self.days[index]
        if (place.id, day.date) in self._unavailable:
            return "sold_out"
        if open_spans(place, day.city, day.date) == ():
            return "closed"
        if index in self._indoors and place.indoor is False:
            return "indoors"
        return self._purse.bar(index, place)

    def breaks_needs(self, place: Place) -> bool:
        """Asking for a place by name outweighs a dislike of its kind, but not a companion's need."""
        needs = self.request.limits.replace(budget=Budget(), avoided_types=())
        return broken_limit(place, needs, self.request.start) is not None

    def refusal(self, change: Change) -> Reason | None:
        """The limit that the change would break."""
        for index, visits in change.items():
            if len({visit.place.id for visit in visits}) < len(visits):
                return "repeat"
            for visit in visits:
                if not visit.locked and (reason := self.bar(index, visit.place)):
                    return reason
        if not self._purse.affords(self.visits, change):
            return "budget"
        if not all(self._keeps_pace(visits, spare=True) for visits in change.values()):
            return "pace"
        if not all(self.schedulers[index].arrange(visits) for index, visits in change.items()):
            return "no_time"
        return None

    def is_pleasant(self, index: int, visits: Visits) -> bool:
        """What the planner asks of its own choices, beyond the limits."""
        chosen = [visit for visit in visits if not visit.wanted]
        if chosen and not self._keeps_pace(visits, spare=len(visits) <= 2):
            return False
        return all(self.belongs(index, visit, visits) for visit in chosen)

    def belongs(self, index: int, visit: Visit, visits: Visits) -> bool:
        """Whether the planner would choose the visit for that day, among these."""
        if is_night_place(visit.place) and any(is_night_place(other.place) for other in without(visits, visit)):
            return False
        by_day = [one for one in visits if not is_night_place(one.place) or self.pace.rest_minutes]
        if visit in by_day and by_day[1:] and any(one.minutes >= WHOLE_DAY_MINUTES for one in by_day):
            return False
        return self.suits(index, visit) and self._is_near(index, visit, visits)

    def suits(self, index: int, visit: Visit) -> bool:
        place = visit.place
        return not (
            (place.season and self.days[index].date.month not in place.season)
            or not suits_party(place, self.request)
            or (self.badness[index] >= 3 and visit.place.indoor is False)
            or (index in self._indoors and not visit.place.indoor)
            or (self.pace.name == "easy" and visit.place.effort == "challenging")
            or (self.request.midday_rest and visit.minutes > LONG_VISIT_MINUTES)
        )

    def accepts(self, change: Change) -> bool:
        if not all(self.is_pleasant(index, visits) for index, visits in change.items()) or self.refusal(change):
            return False
        return not any(self.timing(index, visits).is_strained for index, visits in change.items())

    def takes_day(self, index: int, visit: Visit) -> bool:
        return visit.minutes > LONG_VISIT_MINUTES or self.schedulers[index].is_distant(visit.place)

    def cost(self, index: int, visits: Visits) -> float:
        """In minutes of travel: what makes a workable day worse than another."""
        timing = self.timing(index, visits)
        minutes = sum(visit.minutes for visit in visits)
        thin = 0 if len(visits) > 1 or (visits and self.takes_day(index, visits[0])) else 150 if visits else 450
        kinds = [visit.place.categories[0] for visit in visits if visit.place.categories]
        sameness = 5 * (len(kinds) - len(set(kinds)))
        soaked = sum(self.soaking(index, visit) for visit in visits)
        return timing.cost + soaked + thin + sameness + minutes**2 / 2500 - closeness(visit.place for visit in visits)

    def soaking(self, index: int, visit: Visit) -> float:
        return self.badness[index] * exposure(visit.place) * (30 + visit.minutes / 3)

    def nearest(self, index: int, visit: Visit, visits: Visits) -> int | None:
        """Minutes to the nearest of the others."""
        hop = self.schedulers[index].hop
        return min((hop(other.place, visit.place).minutes for other in visits if other is not visit), default=None)

    def awkwardness(self, index: int, visit: Visit, visits: Visits) -> float:
        """How poor a home these visits are for one of them: wet, crowded or far."""
        nearest = self.nearest(index, visit, visits)
        crowding = 0 if self._keeps_pace(visits, spare=False) else 60
        return 10 * self.soaking(index, visit) + crowding + (25 if nearest is None else nearest)

    def insert_wanted(self, visit: Visit, indexes: Iterable[int]) -> Reason | None:
        """Put it on the driest of these days that can hold it, near the other stops, or say why none can."""
        options, reasons = [], set()
        for index in indexes:
            visits = (*self.visits[index], visit)
            if reason := self.refusal({index: visits}):
                reasons.add(reason)
                continue
            options.append((self.awkwardness(index, visit, visits), index, visits))
        if not options:
            return nearest_miss(reasons)
        _, index, visits = min(options, key=lambda option: option[:2])
        self.apply({index: visits})
        return None

    def write_days(self, eateries: Mapping[str, Sequence[Area]]) -> tuple[Day, ...]:
        days = list(self.days)
        for index in self._changed:
            day = self.schedulers[index].write(self.timing(index, self.visits[index]))
            areas = [area for area in eateries.get(day.city.key, ()) if not (area.bars and self.request.has_children)]
            days[index] = day.replace(eateries=_find_eateries(day, areas))
        return tuple(days)

    def _keeps_pace(self, visits: Visits, *, spare: bool) -> bool:
        if len(visits) == 1 or all(visit.booked for visit in visits):
            return True
        stops, minutes = self.pace.stops + spare * SPARE_STOPS, self.pace.visit_minutes + spare * SPARE_MINUTES
        if self.pace.name != "easy":  # Two short stops, such as a square and a fountain, count as one.
            stops += sum(one.minutes <= SHORT_VISIT_MINUTES for one in visits) >= 2
        return len(visits) <= stops and sum(visit.minutes for visit in visits) <= minutes

    def _is_near(self, index: int, visit: Visit, visits: Visits) -> bool:
        """A distant sight shares its day only with neighbours or an evening in town. A walker's stops are near."""
        is_distant = self.schedulers[index].is_distant
        distances = []
        for other in without(visits, visit):
            km, pair = other.place.distance_km(visit.place), (visit.place, other.place)
            if (km is None or km > _DAY_TRIP_KM) and any(map(is_distant, pair)):
                evening_in_town = any(is_night_place(place) and not is_distant(place) for place in pair)
                if self.pace.name == "easy" or not evening_in_town:
                    return False
            distances.append(km or 0)
        reach = REACH_KM.get(self.request.limits.transport_mode)
        return reach is None or min(distances, default=0) <= reach


def _find_eateries(day: Day, areas: Sequence[Area]) -> tuple[Area, ...]:
    """Those nearest to where lunch finds the traveller, then to where the day ends."""
    lunch = next((block.start for block in day.blocks if block.kind == "lunch"), 0)
    morning = [stop for stop in day.stops if stop.start < lunch]
    found: list[Area] = []
    for stop in (*morning[-1:], *reversed(day.stops)):
        distances = ((area.distance_km(stop.place), area) for area in areas if area not in found)
        near = [(km, area) for km, area in distances if km is not None and km <= _EATERY_KM]
        if near and len(found) < _EATERIES_A_DAY:
            found.append(min(near, key=lambda pair: pair[0])[1])
    return tuple(found)
