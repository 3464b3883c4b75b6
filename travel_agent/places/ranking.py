"""One small ranking: a sum of named terms over the places that pass every hard limit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from statistics import median
from typing import Literal, Protocol

from travel_agent.common.preferences import EFFORTS, FINER_KINDS, Preferences
from travel_agent.language.notes import liked_in, ruled_out
from travel_agent.places.availability import check_availability, minutes_into
from travel_agent.places.cities import city_named
from travel_agent.places.hours import DayPart
from travel_agent.places.limits import meets_need, price_in
from travel_agent.places.place import City, Place

Strategy = Literal["best_fit", "cheaper", "nearer", "easier", "less_touristy", "opposite", "spread", "your_call"]
# What each strategy leans away from. A reason given with a rejection leans the same way, less hard.
AVERSIONS = {"cheaper": "expensive", "nearer": "far", "easier": "tiring", "less_touristy": "crowded"}
_EXPLORING = ("opposite", "spread", "your_call")
_REACH_KM = {"walking": 3, "cycling": 7, "public_transport": 20, "taxi": 20, "driving": 80}
_IN_TOWN_KM = 10
_FUN_FOR_CHILDREN = {"zoo", "science", "theme_park"}
_EVENING = 16 * 60 + 30
_DRAWBACK = -1.5  # A term this low costs a liked place its right to the first card.


class Weather(Protocol):
    """What the ranking asks of a forecast."""

    @property
    def hazard(self) -> str | None: ...
    @property
    def is_severe(self) -> bool: ...
    @property
    def is_fine(self) -> bool: ...


@dataclass(frozen=True)
class Situation:
    city: City
    day: date
    limits: Preferences
    forecast: Weather | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    verdicts: Mapping[str, str] = field(default_factory=dict)
    peers: Mapping[str, float] = field(default_factory=dict)  # By place id, from 0 to 1.
    part: DayPart | None = None  # Of the day, if one was asked for.
    strategy: Strategy = "best_fit"
    aversions: Sequence[str] = ()  # The latest last.
    rejected: Sequence[Place] = ()  # Since the last acceptance.
    like: Place | None = None  # The place to stand in for, or to be near.
    only_near: bool = False  # Being near `like` is all that counts.
    asked_price: bool = False  # The budget's lower end was asked for just now.
    now: datetime | None = None  # Without it, as in a plan, the time of day plays no part.

    @cached_property
    def turned_down(self) -> Counter[str]:
        return Counter(kind for place in self.rejected for kind in place.categories)

    @cached_property
    def liked_traits(self) -> frozenset[str]:
        return liked_in(self.limits.notes)

    @cached_property
    def shunned_traits(self) -> frozenset[str]:
        return ruled_out(self.limits.notes)

    @cached_property
    def is_local(self) -> bool:
        return is_home(self.city, self.limits)

    @cached_property
    def complaints(self) -> list[str]:
        """What to lean away from, the most pressing last."""
        named = (AVERSIONS.get(self.strategy, ""), *self.aversions)
        return [aversion for aversion in named if aversion in AVERSIONS.values()]


@dataclass(frozen=True)
class Ranked:
    place: Place
    terms: dict[str, float]


def is_home(city: City, limits: Preferences) -> bool:
    return limits.home_city is not None and city_named(limits.home_city).key == city.key


def rank_places(places: Sequence[Place], situation: Situation, count: int) -> list[Ranked]:
    """The best `count`. Each pick makes places like it a little less welcome."""
    prices = [price for place in places if (price := place.price_on(situation.day))]
    usual_price = median(prices) if prices else 1
    left = [Ranked(place, _terms(place, situation, usual_price)) for place in places]
    picked: list[Ranked] = []
    while left and len(picked) < count:
        shown = Counter[str](kind for ranked in picked for kind in ranked.place.categories)
        for ranked in left:
            ranked.terms["variety"] = _variety(ranked.place, situation, shown)
        picked.append(max(left, key=lambda ranked: _standing(ranked, situation, is_first=not picked)))
        left = [ranked for ranked in left if ranked is not picked[-1]]
    return picked


def _standing(ranked: Ranked, situation: Situation, *, is_first: bool) -> tuple[bool, bool, bool, bool, float]:
    """Four promises come before the sum, so that no pile of small terms can break them."""
    place, terms, budget = ranked.place, ranked.terms, situation.limits.budget
    is_priced = budget.max is None or price_in(place, budget.currency, situation.day) is not None
    answers_complaint = not situation.complaints or terms[f"not_{situation.complaints[-1]}"] > 0
    leads = is_first and terms["taste"] >= 3 and min(terms.values()) > _DRAWBACK
    is_near = situation.like is None or (place.distance_km(situation.like) or 0) <= _IN_TOWN_KM
    return is_priced, is_near, answers_complaint, leads, sum(terms.values())


def _terms(place: Place, situation: Situation, usual_price: float) -> dict[str, float]:
    limits = situation.limits
    learned = [situation.weights.get(kind, 0) for kind in place.categories] or [0]
    price = price_in(place, limits.budget.currency, situation.day) or 0
    terms = {
        "taste": _taste(place, situation),
        "learned": 0 if situation.strategy in _EXPLORING else 1.5 * sum(learned) / len(learned),
        "weather": _weather(place, situation.forecast),
        "season": -3.0 * bool(place.season and situation.day.month not in place.season),
        "effort": _effort(place, limits.activity_level),
        "needs": _needs(place, limits.special_requirements),
        "transport": _transport(place.distance_km(situation.city) or 0, limits.transport_mode),
        "timing": _timing(place, situation),
        "price": (2.5 if situation.asked_price else 0.3) if 0 < limits.budget.min <= price else 0,
        "popularity": 0
        if situation.is_local
        else (0.4 if place.source == "guide" else 0.7) * ((place.popularity or 2) - 3),
        "local": _for_a_local(place) if situation.is_local else 0,
        "quiet": 1.2 * ("quiet" in place.traits and not situation.shunned_traits.isdisjoint(("crowded", "touristy"))),
        "trait": 1.5 * bool(situation.liked_traits.difference(FINER_KINDS).intersection(place.traits)),
        "novelty": {"visited": -4.0, "rejected": -3.0}.get(situation.verdicts.get(place.id, ""), 0),
        "own": 0.8 * (place.saved or place.source == "imported"),
        "peers": 0.5 * situation.peers.get(place.id, 0),
    }
    for aversion in situation.complaints:
        strength = 5 if AVERSIONS.get(situation.strategy) == aversion else 3
        terms[f"not_{aversion}"] = strength * _escapes(place, aversion, situation, usual_price)
    if other := situation.like:
        shared = set(place.categories) & set(other.categories)
        same_main = bool(shared) and place.categories[0] == other.categories[0]
        distance = place.distance_km(other)
        likeness = 2 * bool(shared) + 2 * len(shared) / max(len(other.categories), 1) + same_main
        terms["alike"] = 0 if situation.only_near else likeness
        terms["near"] = 0 if distance is None else max(-1.5, 3 - distance / 2.5) * (1 + situation.only_near)
    return terms


def _taste(place: Place, situation: Situation) -> float:
    """A liking fades as its kind is turned down, since the profile may be out of date."""
    patience = 2 if situation.strategy in _EXPLORING else 10
    scores = (
        (3.4 if kind in (*place.categories[:1], *FINER_KINDS) else 3)
        * max(0, 1 - situation.turned_down[kind] / patience)
        for kind in liked_kinds(place, situation)
    )
    return max(scores, default=0) / (3 if situation.like and not situation.only_near else 1)


def liked_kinds(place: Place, situation: Situation) -> list[str]:
    """A liking for markets is one for no other shopping."""
    finer = situation.liked_traits.intersection(FINER_KINDS)
    kinds = [
        kind
        for kind in place.categories
        if kind in situation.limits.attraction_types and not (finer and kind == "shopping")
    ]
    return [*kinds, *(trait for trait in place.traits if trait in finer)]


def _for_a_local(place: Place) -> float:
    return -2 if "touristy" in place.traits or place.popularity == 5 else 0.5 * ((place.popularity or 3) <= 3)


def _weather(place: Place, forecast: Weather | None) -> float:
    if forecast is None or place.indoor is None:
        return 0
    if forecast.hazard:
        return 2 if place.indoor else _DRAWBACK
    return 0.6 if forecast.is_fine and not place.indoor else 0


def _effort(place: Place, pace: str | None) -> float:
    if pace is None or place.effort is None:
        return 0
    excess = EFFORTS.index(place.effort) - EFFORTS.index(pace)
    return 0.8 if excess == 0 else -1.2 * excess if excess > 0 else 0


def _needs(place: Place, needs: Sequence[str]) -> float:
    met = [need for need in needs if meets_need(place, need)]
    return 1.2 * len(met) + ("child_friendly" in met and not _FUN_FOR_CHILDREN.isdisjoint(place.categories))


def _transport(from_centre: float, mode: str | None) -> float:
    if mode is None:  # A day trip is for those who want its kind, not the default.
        return -min(1.4, max(0, from_centre - _IN_TOWN_KM) / 12)
    reach = _REACH_KM[mode]
    if from_centre > reach:
        return -min(2.5, 0.8 * from_centre / reach)
    return 0.5 if mode in ("walking", "cycling") and from_centre else 0


def _timing(place: Place, situation: Situation) -> float:
    """Places for the evening wait until it is evening, and then lead those that have shut."""
    if situation.now is None:
        return 0
    availability = check_availability(place, situation.city, situation.day, now=situation.now)
    if situation.part == "evening" and availability.spans is None:
        return -0.9  # Most places shut by then.
    if availability.over_for_today:
        return -1.4
    opens_late = availability.spans and availability.spans[0][0] >= _EVENING
    if not (opens_late or place.categories[:1] == ("nightlife",)):
        return 0
    is_evening = (minutes_into(situation.day, situation.city, situation.now) or 0) >= _EVENING
    return 0.5 if is_evening or situation.part == "evening" else -0.9


def _escapes(place: Place, aversion: str, situation: Situation, usual_price: float) -> float:
    """From 1, when the place is free of what was complained about, down to -1."""
    if aversion == "expensive":
        price = place.price_on(situation.day)
        refused = [cost for other in situation.rejected if (cost := other.price_on(situation.day))]
        return -0.5 if price is None else max(-1, 1 - 1.2 * price / min(refused, default=usual_price))
    if aversion == "far":
        anchor = situation.like or situation.city
        distance = place.distance_km(anchor)
        farthest = max((other.distance_km(anchor) or 0 for other in situation.rejected[-3:]), default=0)
        return -0.5 if distance is None else max(-1, 1 - distance / min(farthest or 6, 6))
    if aversion == "tiring":
        return {"easy": 1, "moderate": -0.3, "challenging": -1, None: 0}[place.effort]
    return -1 if {"crowded", "touristy"} & set(place.traits) else (3.4 - (place.popularity or 3.4)) / 2.4


def _variety(place: Place, situation: Situation, shown: Counter[str]) -> float:
    kinds, turned_down = place.categories, situation.turned_down
    refusals = max((turned_down[kind] for kind in kinds), default=0)
    repeats = sum(shown[kind] for kind in kinds[:1]) + 0.5 * sum(shown[kind] for kind in kinds[1:])
    if situation.like and not situation.only_near:
        return 0
    if situation.strategy in _EXPLORING:
        fresh = sum(not shown[kind] and not turned_down[kind] for kind in kinds)
        worn = refusals / max(len(situation.rejected), 1)
        return 2.5 * fresh - 0.5 * repeats - (6 if situation.strategy == "opposite" else 1) * worn
    worn = 5 * bool(refusals) if "kind" in situation.aversions else min(0.3 * refusals, 1.2)
    return -(0.9 if situation.rejected else 0.6) * repeats - worn
