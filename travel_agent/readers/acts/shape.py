"""Acts on a trip's dates and cities."""

from collections.abc import Callable
from datetime import timedelta

from travel_agent.commands.vocabulary.plan_edits import Replan, SetCities, SetDates, SetStay
from travel_agent.places.place import City
from travel_agent.readers.acts.stops import Readings
from travel_agent.readers.frames import Arguments

Legs = list[tuple[City, int]]
_USUAL_DAYS_A_CITY = 2


def _legs(found: Arguments) -> Legs:
    return [(leg.city, leg.days) for leg in found.trip.request.legs]


def _as_readings(found: Arguments, *options: Legs) -> Readings:
    """Without those that leave the trip as it is, or that no trip could be."""
    kept = ([(city, days) for city, days in legs if days] for legs in options if all(days >= 0 for _, days in legs))
    return [
        (SetCities(cities=tuple(city.name("en") for city, _ in legs), days=tuple(days for _, days in legs)),)
        for legs in kept
        if legs and legs != _legs(found) and len(legs) <= 10
    ]


def _with_days(legs: Legs, changes: dict[City, int]) -> Legs:
    return [(city, days + changes.get(city, 0)) for city, days in legs]


def _other_city(found: Arguments, city: City) -> City | None:
    others = [other for other, _ in _legs(found) if other != city]
    return others[0] if len(others) == 1 else None


def _dates(**values: object) -> Readings:
    days = values.get("days")
    return [] if isinstance(days, int) and days < 1 else [(SetDates.model_validate(values),)]


def start_on(found: Arguments) -> Readings:
    starts, lasts, lengths = found.days(), found.days("last"), found.counts("length")
    lasts += [mark.dates[1] for mark in found.frame.marks(None, "day") if mark.form == "range"]
    if not starts:
        return []
    start = starts[-1]
    if any(mark.form == "week" for mark in found.frame.marks("day", "day")):  # On the same day of that week.
        start += timedelta(days=found.dates[0].weekday() - start.weekday())
    length = lengths[0] if lengths else (lasts[0] - start).days % 7 + 1 if lasts and lasts[0] < start else None
    return _dates(start=start, days=length or ((lasts[0] - start).days + 1 if lasts else None))


def shift(found: Arguments, way: int) -> Readings:
    if counts := found.counts("by"):
        return _dates(start=found.dates[0] + timedelta(days=way * counts[0]))
    named = [mark.dates[0] for mark in found.frame.marks(None, "day") if mark.dates and mark.dates[0] != found.dates[0]]
    return _dates(start=named[-1]) if named else []


def length(found: Arguments) -> Readings:
    counts, lasts = found.counts("length"), found.days("last")
    if counts and found.cities(None, "town"):  # So many days somewhere else is another trip.
        return []
    return _dates(days=counts[-1]) if counts else _dates(days=(lasts[-1] - found.dates[0]).days + 1) if lasts else []


def resize(found: Arguments, way: int) -> Readings:
    counts, cities, days = found.counts("by"), found.cities("city"), found.days()
    step = way * (counts[0] if counts else len(days) or 1)
    if way < 0 and len(days) == 1 and days[0] in found.dates and step == -1:
        return _dates(without=days[0])
    if way > 0 and days and days[-1] > found.dates[-1] and not counts:
        return _dates(days=(days[-1] - found.dates[0]).days + 1)
    if not cities or not (other := _other_city(found, cities[0])):
        legs = _with_days(_legs(found), {cities[0]: step}) if cities and _legs(found)[1:] else None
        return _as_readings(found, legs) if legs else _dates(days=len(found.dates) + step)
    return _as_readings(found, *(_with_days(_legs(found), {cities[0]: step, other: -step * kept}) for kept in (0, 1)))


def split(found: Arguments) -> Readings:
    legs, cities, counts = _legs(found), found.cities("city", "city town"), found.counts("length")
    cities = cities or [city for city, _ in legs]
    counts *= len(cities) if len(counts) == 1 else 1
    if len(counts) != len(cities) or not any(city in dict(legs) for city in cities):
        return []
    wanted = dict(zip(cities, counts, strict=True))
    named = [
        *((city, wanted.get(city, days)) for city, days in legs),
        *(leg for leg in wanted.items() if leg[0] not in dict(legs)),
    ]
    other = _other_city(found, cities[0]) if len(cities) == 1 else None
    same_length = [_with_days(named, {other: len(found.dates) - sum(days for _, days in named)})] if other else []
    # The cities may be listed in a new order, which is all that is asked when their days stay the same.
    in_order_said = [list(wanted.items())] if len(wanted) == len(named) else []
    return _as_readings(found, named, *same_length, *in_order_said)


def give(found: Arguments) -> Readings:
    sources, targets, counts = found.cities("from"), found.cities("to"), found.counts("by")
    source = sources[0] if sources else _other_city(found, targets[0]) if targets else None
    target = targets[0] if targets else _other_city(found, sources[0]) if sources else None
    if source is None or target is None or source == target:
        return []
    step = counts[0] if counts else 1
    return _as_readings(found, *(_with_days(_legs(found), {source: -one, target: one}) for one in (step, -step)))


def reorder(found: Arguments) -> Readings:
    legs, first, then = _legs(found), found.cities("first"), found.cities("then")
    ordered = sorted(legs, key=lambda leg: (leg[0] in then) - (leg[0] in first))
    return _as_readings(found, ordered if legs[2:] and ordered != legs else legs[::-1])


def go_on(found: Arguments) -> Readings:
    legs = _legs(found)
    for city, day in zip(found.cities("city"), found.days(), strict=False):
        index = next(index for index, leg in enumerate(legs) if leg[0] == city)
        step = (day - found.dates[0]).days - sum(days for _, days in legs[:index])
        legs = _with_days(legs, {legs[index - 1][0]: step, city: -step}) if index else legs
    is_so_already = legs == _legs(found) and found.cities("city") and found.days()
    return [(SetDates(),)] if is_so_already else _as_readings(found, legs)


def add_city(found: Arguments) -> Readings:
    towns, counts, legs = found.cities(None, "town"), found.counts("length"), _legs(found)
    if not towns:
        return []
    days, longest = counts[0] if counts else _USUAL_DAYS_A_CITY, max(legs, key=lambda leg: leg[1])[0]
    return _as_readings(found, [*legs, (towns[0], days)], [*_with_days(legs, {longest: -days}), (towns[0], days)])


def drop_city(found: Arguments) -> Readings:
    """Its days go to the city that stays, or else go with it."""
    legs, dropped, only = _legs(found), found.cities("city"), found.cities("only")
    kept = [(city, days) for city, days in legs if (city in only if only else city not in dropped)]
    if not kept or kept == legs:
        return []
    return _as_readings(found, _with_days(kept, {kept[0][0]: len(found.dates) - sum(days for _, days in kept)}), kept)


def stay(found: Arguments) -> Readings:
    name = found.frame.typed("name").strip()
    return [(SetStay(name=name),)] if 1 < len(name) <= 120 else []


BUILDERS: dict[str, Callable[[Arguments], Readings]] = {
    "start_on": start_on,
    "later": lambda found: shift(found, 1),
    "earlier": lambda found: shift(found, -1),
    "length": length,
    "longer": lambda found: resize(found, 1),
    "shorter": lambda found: resize(found, -1),
    "split": split,
    "give": give,
    "reorder": reorder,
    "go_on": go_on,
    "add_city": add_city,
    "drop_city": drop_city,
    "stay": stay,
    "replan": lambda _: [(Replan(),)],
}
