"""The empty days of a trip: their cities, weather, fixed points and the time these leave."""

import datetime as dt
from collections.abc import Mapping, Sequence
from statistics import median
from zoneinfo import ZoneInfo

from travel_agent.common.texts import RefusalError
from travel_agent.places.hours import DAY_MINUTES
from travel_agent.places.place import City, Located, Place
from travel_agent.trips.pace import pace_of
from travel_agent.trips.travel import estimate_transfer, round_up
from travel_agent.trips.trip import Block, Day, TripRequest
from travel_agent.weather.forecast import Forecast

ARRIVAL_MINUTES, DEPARTURE_MINUTES, GETTING_READY_MINUTES = 60, 120, 15
_SAME_CITY_KM = 50


def frame_days(
    request: TripRequest,
    candidates: Mapping[str, Sequence[Place]],
    forecasts: Mapping[dt.date, Forecast],
    now: dt.datetime,
) -> list[Day]:
    dated = request.dated_cities()
    if dated[-1][0] < local_time(now, dated[-1][1]).date():
        raise RefusalError("trips.passed", day=dated[-1][0].isoformat())
    if len(dated) == 1 and request.arrival and request.departure and request.departure <= request.arrival:
        raise RefusalError("trips.leaves_before_arriving")
    days: list[Day] = []
    for date, city in dated:
        blocks = []
        if not days and request.arrival:
            arrives = minutes_of(request.arrival)
            blocks.append(Block(kind="arrival", start=arrives, end=min(arrives + ARRIVAL_MINUTES, DAY_MINUTES)))
        if days and days[-1].city.key != city.key:
            leaves = pace_of(request).first_stop
            minutes = estimate_transfer(days[-1].city, city, request.limits.transport_mode, date)
            blocks.append(Block(kind="transfer", start=leaves, end=min(leaves + minutes, DAY_MINUTES)))
        earliest = max([_time_gone(date, city, now), *(block.end for block in blocks)])
        latest = DAY_MINUTES
        if date == dated[-1][0] and request.departure:
            latest = max(minutes_of(request.departure) - DEPARTURE_MINUTES, 0)
            blocks.append(Block(kind="departure", start=latest, end=minutes_of(request.departure)))
        day = Day(
            date=date,
            city=city,
            earliest=earliest,
            latest=latest,
            base=_find_base(request.stay, city, candidates.get(city.key, ())),
            forecast=forecast_for(date, city, forecasts),
            blocks=tuple(blocks),
        )
        days.append(day)
    return days


def forecast_for(date: dt.date, city: City, forecasts: Mapping[dt.date, Forecast]) -> Forecast | None:
    """Another city's weather is never shown as this day's."""
    forecast = forecasts.get(date)
    if forecast is None or forecast.city.key == city.key:
        return forecast
    km = forecast.city.distance_km(city)
    return forecast if km is None or km <= _SAME_CITY_KM else None


def local_time(moment: dt.datetime, city: City) -> dt.datetime:
    return moment.astimezone(ZoneInfo(city.timezone)) if city.timezone else moment


def minutes_of(time: dt.time) -> int:
    return time.hour * 60 + time.minute


def _time_gone(date: dt.date, city: City, now: dt.datetime) -> int:
    local = local_time(now, city)
    if date != local.date():
        return 0 if date > local.date() else DAY_MINUTES
    return min(round_up(minutes_of(local.time()) + GETTING_READY_MINUTES, 15), DAY_MINUTES)


def _find_base(stay: Located | None, city: City, places: Sequence[Place]) -> Located | None:
    latitudes = [place.latitude for place in places if place.latitude is not None]
    longitudes = [place.longitude for place in places if place.longitude is not None]
    centre = None
    if city.latitude is not None:
        centre = Located(latitude=city.latitude, longitude=city.longitude)
    elif latitudes and longitudes:
        centre = Located(latitude=median(latitudes), longitude=median(longitudes))
    km = stay.distance_km(centre or stay) if stay else None
    return stay if km is not None and km <= _SAME_CITY_KM else centre
