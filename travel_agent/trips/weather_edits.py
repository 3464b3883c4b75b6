"""Getting a day's outdoor stops out of bad weather."""

import datetime as dt
from collections.abc import Mapping

from travel_agent.common.record import Record
from travel_agent.common.texts import RefusalError
from travel_agent.places.place import Place
from travel_agent.trips.draft import badness
from travel_agent.trips.editor import Editor, day_index
from travel_agent.trips.frames import forecast_for, local_time
from travel_agent.trips.trip import Day, Trip
from travel_agent.trips.visit import Visit, without
from travel_agent.weather.forecast import Forecast


class WeatherOffer(Record):
    day: dt.date
    spoiled: tuple[Place, ...]  # The outdoor stops that would leave the day.
    instead: tuple[Place, ...]


def refresh_weather(trip: Trip, forecasts: Mapping[dt.date, Forecast]) -> tuple[Trip, WeatherOffer | None]:
    """The stops stay. The offer is for the first day that got worse and can be mended."""
    days = tuple(day.replace(forecast=forecast_for(day.date, day.city, forecasts) or day.forecast) for day in trip.days)
    fresh = trip.replace(days=days)
    for old, new in zip(trip.days, days, strict=True):
        if int(badness(new.forecast)) > int(badness(old.forecast)) and (offer := find_weather_offer(fresh, new.date)):
            return fresh, offer
    return fresh, None


def find_weather_offer(trip: Trip, day: dt.date) -> WeatherOffer | None:
    edit = Editor(trip)
    index = day_index(trip, day)
    if not _shelter(edit, index):
        return None
    before, after = [stop.place for stop in trip.days[index].stops], [visit.place for visit in edit.draft.visits[index]]
    return WeatherOffer(
        day=day,
        spoiled=tuple(place for place in before if place not in after),
        instead=tuple(place for place in after if place not in before),
    )


def apply_weather_swap(trip: Trip, day: dt.date) -> Trip:
    edit = Editor(trip)
    if not _shelter(edit, day_index(trip, day)):
        raise RefusalError("trips.no_shelter")
    return edit.finish()


def _shelter(edit: Editor, index: int) -> bool:
    """To a fair day where possible, else for indoor ones."""
    draft = edit.draft
    outdoors = [visit for visit in draft.visits[index] if visit.place.indoor is False and not visit.locked]
    if draft.badness[index] < 1 or not outdoors:
        return False
    fair = [other for other, day in enumerate(draft.days) if _is_refuge(draft.days[index], day)]
    moved = False
    for visit in sorted(outdoors, key=lambda visit: -visit.minutes):
        indoors = [place for place in edit.alike(visit.place) if place.indoor]
        if any(_trade(edit, index, visit, other) for other in fair):
            moved = True
        elif not visit.wanted and edit.substitute(index, visit, indoors, may_shift=True):
            edit.put_in_reserve(visit.place)
            moved = True
    return moved


def _is_refuge(spoiled: Day, day: Day) -> bool:
    fetched_at = spoiled.forecast.fetched_at if spoiled.forecast else None
    is_ahead = fetched_at is None or day.date > local_time(fetched_at, day.city).date()
    return is_ahead and day.city.key == spoiled.city.key and badness(day.forecast) < 1


def _trade(edit: Editor, index: int, visit: Visit, other: int) -> bool:
    draft, leaving = edit.draft, visit.uprooted()
    here = without(draft.visits[index], visit)
    partners = [partner for partner in draft.visits[other] if partner.place.indoor and partner.at is None]
    for partner in (*partners, *([None] if visit.wanted else [])):
        change = {
            index: (*here, partner.uprooted()) if partner else here,
            other: (*without(draft.visits[other], partner), leaving),
        }
        if draft.belongs(other, leaving, change[other]) and edit.attempt(change):
            if partner is None:
                any(edit.join(index, here, place) for place in edit.alike(visit.place) if place.indoor)
            return True
    return False
