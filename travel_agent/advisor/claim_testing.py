"""One claim against the sources. True: they back it. False: they say otherwise. None: they do not say."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import combinations

from travel_agent.advisor.claim_finding import Claim, cue_pattern
from travel_agent.common.money import convert
from travel_agent.places.availability import Mark, check_availability
from travel_agent.places.hours import Span, open_spans
from travel_agent.places.place import City, Place
from travel_agent.readers.context import Context
from travel_agent.weather.forecast import Forecast

Truth = bool | None
FLAGS = {
    "indoor": "indoor",
    "outdoor": "indoor",
    "wheelchair": "wheelchair",
    "children": "children",
    "seniors": "seniors",
}
WEATHER = (
    "degrees",
    "percent",
    "downpour",
    "rain",
    "storm",
    "snow",
    "sun",
    "dry",
    "cloud",
    "warm",
    "hot",
    "cold",
    "sky",
)
_WET = ("drizzle", "showers", "rain", "heavy_rain", "thunder")
_SNOWY, _BRIGHT = ("sleet", "snow", "heavy_snow"), ("clear", "partly_cloudy")
_MOST_SUMMED = 6


@dataclass(frozen=True)
class Sources:
    context: Context
    city_of: Callable[[Place], City]
    forecasts: Sequence[Forecast] = ()
    marks: tuple[Mark, ...] = ()
    results: Sequence[str] = ()  # The lines of this conversation's tool results.
    amounts: Collection[float] = ()  # The user's own.
    people: int = 1
    is_unwelcome: Callable[[Place], bool] = lambda _: False

    def day_of(self, place: Place) -> date:
        trip = self.context.trip if self.context.has_plan else None
        planned = (day.date for day, stop in (trip.stops() if trip else ()) if stop.place.id == place.id)
        return next(planned, self.context.day or date.min)


@dataclass
class Clause:
    """A claim's surroundings."""

    folded: str  # The whole sentence.
    start: int
    end: int
    claims: list[Claim]
    days: list[Claim] = field(default_factory=list)  # Its own, or else its sentence's.
    city: City | None = None
    is_negated: bool = False

    @property
    def text(self) -> str:
        return self.folded[self.start : self.end]

    def has(self, *kinds: str) -> bool:
        return any(claim.kind in kinds for claim in self.claims)


def agreed(truths: Collection[Truth]) -> Truth:
    return next(iter(truths)) if len(set(truths)) == 1 else None


def _turned(truth: Truth, is_negated: bool) -> Truth:
    return None if truth is None else truth != is_negated


def holds_of_places(claim: Claim, clause: Clause, places: Sequence[Place], sources: Sources) -> Truth:
    if claim.kind == "price":
        return _price_holds(claim, clause, places, sources)
    return agreed([_holds_of(claim, clause, place, sources) for place in places])


def _holds_of(claim: Claim, clause: Clause, place: Place, sources: Sources) -> Truth:
    day, ahead = sources.day_of(place), place.book_days_ahead
    if claim.kind == "free":
        price = place.price_on(day)
        return None if price is None or clause.has("weekday") else _turned(price == 0, clause.is_negated)
    if claim.kind == "tickets":
        return False if any(mark.place_id == place.id for mark in sources.marks) and "sold" not in clause.text else None
    if claim.kind in ("booking", "walk_in") and ahead is not None:
        is_needless = (claim.kind == "walk_in") != clause.is_negated
        return ahead == 0 if is_needless else (ahead > 0 and claim.value in (0, ahead)) or None
    if claim.kind in FLAGS and not clause.has("price", "free"):
        truth = _turned(getattr(place, FLAGS[claim.kind]), clause.is_negated != (claim.kind == "outdoor"))
        return truth if claim.kind == "wheelchair" else truth or None  # Much is partly indoors, or a matter of taste.
    if claim.kind == "time":
        return _time_holds(claim, clause, place, sources)
    if claim.kind in ("open", "closed"):
        return True if clause.has("time") and not clause.is_negated else _state_holds(claim, clause, place, sources)
    return (clause.has("open", "closed") or None) if claim.kind == "daily" else None


def _price_holds(claim: Claim, clause: Clause, places: Sequence[Place], sources: Sources) -> Truth:
    amounts, currencies = claim.value
    if cue_pattern("budget").search(clause.text):
        return all(amount in sources.amounts for amount in amounts) or None
    if not places or any(place.price is None for place in places) or amounts[1:]:
        return None
    truths: list[Truth] = []
    for currency in currencies or [places[0].currency or ""]:
        prices = [convert(one.price_on(sources.day_of(one)) or 0, one.currency or "", currency) for one in places]
        known, slack = [price or 0 for price in prices], 0.02 if currency == places[0].currency else 0.1

        def is_near(price: float, slack: float = slack) -> bool:
            return bool(abs(price - amounts[0]) <= max(slack * price, 0.5))

        if None in prices:
            truths.append(None)
        elif claim.is_beside("bound", clause.folded):
            truths.append(max(known) <= amounts[0])
        elif cue_pattern("total").search(clause.folded):
            most = known[:_MOST_SUMMED]
            sums = (sum(some) for size in range(1, len(most) + 1) for some in combinations(most, size))
            truths.append(any(is_near(one * people) for one in sums for people in (1, sources.people)) or None)
        elif all(map(is_near, known)):
            truths.append(True)
        else:
            others = [convert(price, one.currency or "", currency) or 0 for one in places for price in _prices(one)]
            truths.append(None if any(is_near(price, slack + 0.15) for price in others) else False)
    return True if True in truths else agreed(truths)


def _prices(place: Place) -> list[float]:
    tickets = (place.price, place.child_price, place.senior_price, place.off_season.price if place.off_season else None)
    return [price for price in tickets if price is not None]


def _time_holds(claim: Claim, clause: Clause, place: Place, sources: Sources) -> Truth:
    trip, city, first = sources.context.trip, sources.city_of(place), sources.day_of(place)
    stops = [stop for _, stop in (trip.stops() if trip else ()) if stop.place.id == place.id]
    is_of_hours = clause.has("open", "closed")
    if not is_of_hours and any(claim.value & {stop.start, stop.end} for stop in stops):
        return True
    cue = next((one.kind for one in reversed(clause.claims) if one.kind in ("open", "closed")), "")
    is_alone = sum(one.kind == "time" for one in clause.claims) == 1
    sides = (
        (0, 1)
        if not (cue and is_alone)
        else (1,)
        if cue == "closed" or cue_pattern("until").search(clause.text)
        else (0,)
    )

    def fits(spans: tuple[Span, ...] | None) -> Truth:
        if spans is None or any(end - start >= 24 * 60 for start, end in spans):
            return None
        return any(span[side] in claim.value for span in spans for side in sides)

    days = [one.value for one in clause.days if one.value] or [first]
    if all(fits(open_spans(place, city, day)) for day in days):
        return True
    around = (first + timedelta(days=step) for step in (*range(7), 91, 182, 273))
    return False if is_of_hours and all(fits(open_spans(place, city, day)) is False for day in around) else None


def _state_holds(claim: Claim, clause: Clause, place: Place, sources: Sources) -> Truth:
    city, first = sources.city_of(place), sources.day_of(place)

    def is_open(day: date, weeks: int) -> Truth:
        """A weekday goes by most of three weeks, since one may be a holiday."""
        states = [check_availability(place, city, day + timedelta(weeks=n), sources.marks).state for n in range(weeks)]
        return None if "unknown" in states else 2 * states.count("open") > weeks

    days = [(one.value, 3 if one.kind == "weekday" else 1) for one in clause.days if one.value]
    days = [(first + timedelta(days=step), 3) for step in range(7)] if clause.has("daily") else days
    truths = [_turned(is_open(*day), clause.is_negated != (claim.kind == "closed")) for day in days or [(first, 1)]]
    return False if days and False in truths and not (clause.has("daily") and clause.days) else all(truths) or None


def holds_of_weather(claim: Claim, clause: Clause, sources: Sources) -> Truth:
    days = [one.value for one in clause.days] or [sources.context.day]
    city = clause.city or sources.context.city
    found = [one for one in sources.forecasts if one.day in days and (city is None or one.city.key == city.key)]
    if claim.kind == "sky":
        return bool(found) or None
    if not found or {one.day for one in found} != set(days):
        return None
    truth = agreed([_holds_on(claim, clause, forecast) for forecast in found])
    return truth or None if any(one.source == "typical" for one in found) else truth


def _holds_on(claim: Claim, clause: Clause, forecast: Forecast) -> Truth:
    low, high, chance, sky = forecast.low, forecast.high, forecast.rain_chance, forecast.condition
    if claim.kind == "percent":
        return None if chance is None or not clause.has("rain") else _within(abs(claim.value - chance), 2, 15)
    if claim.kind == "rain" and clause.has("percent"):
        return True
    if claim.kind in ("degrees", "warm", "hot", "cold"):
        if low is None or high is None:
            return None
        if claim.kind != "degrees":
            return (
                _turned({"warm": high >= 20, "hot": high >= 28, "cold": low <= 7}[claim.kind], clause.is_negated)
                or None
            )
        is_high, is_low = (claim.is_beside(cue, clause.folded) for cue in ("high", "low"))
        first, last = claim.value[0], claim.value[-1]
        if claim.value[1:] or is_high or is_low:
            gaps = [abs(first - low)] * (not is_high or first != last) + [abs(last - high)] * (
                not is_low or first != last
            )
            return _within(max(gaps), 1, 3)
        return _within(min(max(low - first, first - high), abs(first - (forecast.now_temperature or 999))), 1, 3)
    is_wet = sky in _WET or (chance or 0) >= 50
    is_dry = sky in (*_BRIGHT, "overcast") and (chance or 0) < 30
    backs, contradicts = {
        "rain": (is_wet, is_dry),
        "downpour": (forecast.is_severe, is_dry),
        "storm": (sky == "thunder", is_dry),
        "snow": (sky in _SNOWY, sky is not None and (low or 0) > 5),
        "sun": (sky in _BRIGHT and not is_wet, sky in (*_WET, *_SNOWY)),
        "dry": (is_dry, sky in (*_WET, *_SNOWY)),
        "cloud": (sky not in (None, "clear"), False),
    }[claim.kind]
    return _turned(True if backs else False if contradicts else None, clause.is_negated)


def _within(gap: float, right: float, wrong: float) -> Truth:
    return True if gap <= right else False if gap > wrong else None
