"""Small made-up towns and real guide cities, planned at a fixed moment."""

from datetime import UTC, date, datetime

from travel_agent.common.preferences import Preferences
from travel_agent.places.guide import load_guide
from travel_agent.places.hours import format_minutes
from travel_agent.places.place import City, Place
from travel_agent.trips.draft import Draft
from travel_agent.trips.planner import plan_trip, split_days
from travel_agent.trips.reminders import make_reminder
from travel_agent.trips.trip import TripRequest
from travel_agent.trips.visit import Visit
from travel_agent.weather.forecast import Forecast

NOW = datetime(2026, 6, 10, 2, tzinfo=UTC)
SATURDAY, SUNDAY, MONDAY = date(2026, 6, 13), date(2026, 6, 14), date(2026, 6, 15)
TOWN = City(
    name_en="Town", name_zh="小城", latitude=30, longitude=120, country="CN", timezone="Asia/Shanghai", currency="CNY"
)


def spot(name, north_km=0.0, **fields):
    usual = {"price": 0, "currency": "CNY", "hours": "08:00-22:00", "visit_minutes": 90, "indoor": True}
    position = {"latitude": 30 + north_km / 111.2, "longitude": 120}
    return Place(**{"id": name, "city": "town", "name_en": name, **position, **usual, **fields})


def forecasts(request, skies):
    return {
        day: Forecast(city=city, day=day, source="open-meteo", condition=sky, low=20, high=30)
        for (day, city), sky in zip(request.dated_cities(), skies, strict=False)
    }


def plan(places, days=1, *, start=SATURDAY, skies=(), now=NOW, city=TOWN, limits=None, **fields):
    request = TripRequest(legs=split_days([city], days), start=start, limits=Preferences(**limits or {}), **fields)
    return plan_trip(request, {city.key: places}, forecasts(request, skies), {}, now=now)


def plan_guide(*keys, days, start=SATURDAY, skies=(), now=NOW, **fields):
    guides = [load_guide(key) for key in keys]
    request = TripRequest(legs=split_days([guide.city for guide in guides], days), start=start, **fields)
    ranked = {guide.city.key: sorted(guide.places, key=lambda place: -place.popularity) for guide in guides}
    eateries = {guide.city.key: guide.food_streets for guide in guides}
    return plan_trip(request, ranked, forecasts(request, skies), eateries, now=now)


def plan_days(*days, **fields):
    """A trip with these places on these days, as the planner's own choices."""
    trip = plan([], len(days), **fields)
    draft = Draft(trip.request, trip.days)
    draft.apply({index: tuple(Visit(each, each.visit_minutes) for each in day) for index, day in enumerate(days)})
    return trip.replace(days=draft.write_days({}))


def ids(trip):
    """A set for each day."""
    return [{stop.place.id for stop in day.stops} for day in trip.days]


def times(trip):
    return {stop.place.id: (day.date, stop.start, stop.end) for day, stop in trip.stops()}


def starts(trip, index=0):
    return {stop.place.id: format_minutes(stop.start) for stop in trip.days[index].stops}


def reasons(trip):
    return {entry.place.id: entry.reason for entry in trip.left_out}


def remind(book, text, at, **details):
    reminder = make_reminder(text, at, pending=book.pending(), **details)
    book.put(reminder)
    return reminder


ROME_DAYS = (
    ("Borghese Gallery", "Spanish Steps"),
    ("Vatican Museums", "Piazza Navona", "Pantheon"),
    ("Colosseum", "Trevi Fountain", "Trastevere"),
    ("Capitoline Museums",),
)


def plan_rome(talk):
    """Four days from 16 June with set stops, so that a test of an edit does not depend on the planner's taste."""
    talk("Plan 4 days in Rome from 16 June")
    trip, places = talk.assistant.trips.all()[0], {place.name_en: place for place in load_guide("rome").places}
    draft = Draft(trip.request, trip.days)
    draft.apply(
        {n: tuple(Visit(places[name], places[name].visit_minutes) for name in day) for n, day in enumerate(ROME_DAYS)}
    )
    spare = tuple(place for name, place in places.items() if not any(name in day for day in ROME_DAYS))
    talk.assistant.trips.save(trip.replace(days=draft.write_days({}), reserve=spare))
    return talk("Show me the plan")
