"""The empty days of a trip: their cities, weather, fixed points and the time these leave."""

import datetime as dt
from collections.abc import Mapping, Sequence
from statistics import median
from zoneinfo import ZoneInfo

from travel_agent.common.texts import RefusalError
from travel_agent.places.hours import DAY_MINUTES
from travel_agent.places.place import City, Located, Place
from travel_agent.trips.margins import journey_on, minutes_after, minutes_before, stay_on
from travel_agent.trips.pace import first_stop_on
from travel_agent.trips.travel import estimate_transfer, round_up, usual_journey
from travel_agent.trips.trip import Block, Day, TripRequest
from travel_agent.weather.forecast import Forecast

GETTING_READY_MINUTES = 15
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
    days = []
    for date, city in dated:
        day = Day(
            date=date,
            city=city,
            earliest=_time_gone(date, city, now),
            latest=DAY_MINUTES,
            base=stay_on(request, date, city) or _find_base(request.stay, city, candidates.get(city.key, ())),
            forecast=forecast_for(date, city, forecasts),
        )
        days.append(_with_travel(day, request))
    return days


def reframe(day: Day, request: TripRequest, planned_at: dt.datetime) -> Day:
    """The day with the request's arrival, transfer and departure. Its stops may no longer fit."""
    travel_ends = max((block.end for block in day.blocks if block.kind in ("arrival", "transfer")), default=0)
    gone = day.earliest if day.earliest > travel_ends else _time_gone(day.date, day.city, planned_at)
    return _with_travel(day.replace(earliest=gone, latest=DAY_MINUTES), request)


def travel_blocks(day: Day) -> list[Block]:
    return [block for block in day.blocks if block.kind in ("arrival", "transfer", "departure")]


def is_near(stay: Located, centre: Located) -> bool:
    km = stay.distance_km(centre)
    return km is not None and km <= _SAME_CITY_KM


def _with_travel(day: Day, request: TripRequest) -> Day:
    index = (day.date - request.start).days
    times = (request.arrival_times().get(index), request.departure_times().get(index))
    arrives, leaves = (None if time is None else minutes_of(time) for time in times)
    origin = request.dated_cities()[max(index - 1, 0)][1]
    blocks = []
    if origin.key != day.city.key:
        sets_out = None
        # On a day that changes city, a departure is from the city before.
        if leaves is not None and index < request.last_index and (arrives is None or leaves < arrives):
            sets_out, leaves = leaves, None
        if arrives is None:
            start = first_stop_on(request, day.date) if sets_out is None else sets_out
            minutes = estimate_transfer(origin, day.city, request.limits.transport_mode, day.date)
            usual = usual_journey(origin, day.city) if request.limits.transport_mode != "driving" else None
            end = min(start + minutes, DAY_MINUTES)
            blocks.append(Block(kind="transfer", start=start, end=end, by=usual and usual.by))
        elif sets_out is not None:
            blocks.append(Block(kind="transfer", start=sets_out, end=arrives))
    if arrives is not None:
        if leaves is not None and leaves <= arrives:
            raise RefusalError("trips.leaves_before_arriving")
        journey = journey_on(request, day.date, clock_time(arrives), arriving=True)
        end = min(round_up(arrives + minutes_after(journey, day.city, request)), DAY_MINUTES)
        blocks.append(Block(kind="arrival", start=arrives, end=end, by=journey and journey.kind))
    earliest, latest = max([day.earliest, *(block.end for block in blocks)]), DAY_MINUTES
    if leaves is not None:
        journey = journey_on(request, day.date, clock_time(leaves), arriving=False)
        latest = max(leaves - minutes_before(journey, day.city, request), 0)
        blocks.append(Block(kind="departure", start=latest, end=leaves, by=journey and journey.kind))
    meals = [block for block in day.blocks if block not in travel_blocks(day)]
    blocks = sorted(blocks + meals, key=lambda block: block.start)
    return day.replace(earliest=earliest, latest=latest, blocks=tuple(blocks))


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


def clock_time(minutes: int) -> dt.time:
    return dt.time(*divmod(minutes, 60))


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
    return stay if stay and is_near(stay, centre or stay) else centre
