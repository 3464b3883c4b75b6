"""A pasted itinerary or a trip sheet as a trip."""

import secrets
from datetime import timedelta

from travel_agent.commands.holdings import Holdings, Occasion
from travel_agent.commands.vocabulary.records import FollowOutline
from travel_agent.common.texts import Message, RefusalError, join_words
from travel_agent.places.cities import city_named
from travel_agent.places.guide import find_guide
from travel_agent.places.limits import broken_limit
from travel_agent.places.place import City, Place
from travel_agent.readers.context import Context
from travel_agent.readers.entities.names import find_place, scan_with_names
from travel_agent.task.limits import count_dependants, effective_preferences, with_wishes
from travel_agent.trips.edits import named_place
from travel_agent.trips.following import Item, follow_outline
from travel_agent.trips.frames import frame_days
from travel_agent.trips.planner import check_size, worth_keeping
from travel_agent.trips.reshaping import reshape_trip
from travel_agent.trips.trip import Leg, Trip, TripRequest


def follow(command: FollowOutline, held: Holdings, occasion: Occasion) -> Holdings:
    length, lang = max(stop.day for stop in command.stops), occasion.lang
    check_size([length])
    trip = _trip_for(command, held, occasion, length)
    first = command.start or trip.days[0].date
    cities = {day.date: day.city for day in trip.days}
    known = (*occasion.known, *(stop.place for _, stop in trip.stops()), *trip.reserve)
    days = {first + timedelta(days=stop.day - 1): list[Item]() for stop in command.stops}
    for stop in command.stops:
        city = cities[date := first + timedelta(days=stop.day - 1)]
        place = find_place(stop.name, city, known)
        place = place if place and place.city == city.key else named_place(stop.name, city)
        days[date].append(Item(place, stop.time, stop.note, stop.in_evening))
    context = Context(now=None, city=trip.days[0].city, seen=known)
    avoided = [
        token["place"] for text in command.avoid for token in scan_with_names(text, context) if token.has("place")
    ]
    named = {
        "unknown": [item.place.name(lang) for items in days.values() for item in items if item.place.source == "user"],
        "avoided": [place.name(lang) for place in avoided],
        "skipped": list(command.skipped),
    }
    remarks = (
        Message(f"bookings.outline_{kind}", names=join_words(lang, names)) for kind, names in named.items() if names
    )
    return held.replace(
        trip=follow_outline(trip, dict(days), avoided),
        named_days=(*held.named_days, *days),
        remarks=(*held.remarks, *remarks),
    )


def _trip_for(command: FollowOutline, held: Holdings, occasion: Occasion, length: int) -> Trip:
    trip, city = held.trip, city_named(command.city) if command.city else None
    fits = trip and (city is None or any(day.city.key == city.key for day in trip.days))
    if trip and fits and (command.start is None or any(day.date == command.start for day in trip.days)):
        missing = ((command.start or trip.days[0].date) - trip.days[-1].date).days + length - 1
        *legs, last = trip.request.legs
        longer = (*legs, last.replace(days=last.days + missing))
        return reshape_trip(trip, start=trip.request.start, legs=longer, now=occasion.now) if missing > 0 else trip
    if not (city := city or (occasion.outing[0] if occasion.outing else None)):
        raise RefusalError("bookings.outline_no_city")
    stated = command.start or (occasion.outing[1] if occasion.outing else None)
    children, seniors = count_dependants(with_wishes(held.profile, held.party.wishes), held.party)
    request = TripRequest(
        legs=(Leg(city=city, days=length),),
        start=stated or occasion.now.date() + timedelta(days=1),
        assumed=() if stated else ("dates",),
        limits=effective_preferences(held.profile, held.party, [], occasion.traveller.memory.home_currency),
        children=children,
        seniors=seniors,
    )
    days = tuple(frame_days(request, {}, {}, occasion.now))
    return Trip(
        id=secrets.token_hex(4), created_at=occasion.now, request=request, days=days, reserve=_reserve(city, request)
    )


def _reserve(city: City, request: TripRequest) -> tuple[Place, ...]:
    guide, limits = find_guide(city), request.limits.without_budget()
    places = (place for place in (guide.places if guide else ()) if not broken_limit(place, limits, None))
    return tuple(worth_keeping(sorted(places, key=lambda place: -(place.popularity or 0))))
