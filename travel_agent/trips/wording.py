"""A trip in words. A trip, a day, its bookings and a change are Markdown; the rest is plain text."""

import re
from collections import Counter
from datetime import date, timedelta

from travel_agent.common.days import format_day
from travel_agent.common.money import format_money, rates_date
from travel_agent.common.texts import Lang, join_sentences, join_words, say
from travel_agent.common.units import format_distance
from travel_agent.places.calendars import holiday_name
from travel_agent.places.hours import format_minutes, format_spans
from travel_agent.places.place import Place
from travel_agent.settings.values import TemperatureUnit
from travel_agent.trips.booking_wording import bookings_on, describe_booking
from travel_agent.trips.ordering import broken_rules
from travel_agent.trips.pace import pace_of
from travel_agent.trips.schedule import LAST_LUNCH
from travel_agent.trips.term_wording import describe_free, describe_legs, describe_limit
from travel_agent.trips.tickets import budget_share, currency_of, is_covered, party_price, total_tickets
from travel_agent.trips.travel import estimate_transfer
from travel_agent.trips.trip import Block, Day, Stop, Travel, Trip, TripHeading, TripRequest
from travel_agent.trips.visit import is_cut_short
from travel_agent.trips.weather_edits import WeatherOffer
from travel_agent.weather.wording import attribution, describe_conditions

SEPARATOR = " · "
_TO_A_STOP_KM, _STROLL_KMH = 0.4, {True: 0.5, False: 0.9}  # By whether it is indoors.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&!]")


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


def trip_title(lang: Lang, trip: Trip | TripHeading) -> str:
    if trip.request.title:
        return trip.request.title
    cities = join_words(lang, dict.fromkeys(day.city.name(lang) for day in trip.days))
    name = {1: "title_one", 2: "title_two"}.get(len(trip.days), "title")
    return say(lang, f"trips.{name}", cities=cities, days=len(trip.days))


def describe_dates(lang: Lang, trip: Trip | TripHeading) -> str:
    return " – ".join(dict.fromkeys(format_day(lang, day.date) for day in (trip.days[0], trip.days[-1])))


def last_day_to_book(day: Day, stop: Stop) -> date:
    return day.date - timedelta(days=stop.place.book_days_ahead or 0)


def places_to_book(trip: Trip) -> list[tuple[Day, Stop]]:
    """The most urgent first."""
    stops = [
        (day, stop)
        for day, stop in trip.stops()
        if stop.place.book_days_ahead and not (stop.booked or is_covered(stop.place, day))
    ]
    return sorted(stops, key=lambda pair: last_day_to_book(*pair))


def describe_trip(lang: Lang, trip: Trip, unit: TemperatureUnit = "C") -> str:
    paragraphs = [f"**{escape_markdown(trip_title(lang, trip))}**{SEPARATOR}{describe_dates(lang, trip)}"]
    paragraphs += [describe_day(lang, trip, day, unit) for day in trip.days]
    paragraphs += [describe_total(lang, trip)] if trip.stops() else []
    paragraphs += map(escape_markdown, describe_left_out(lang, trip))
    paragraphs.append(join_sentences(lang, trip_notes(lang, trip)))
    return "\n\n".join(paragraphs)


def describe_day(lang: Lang, trip: Trip, day: Day, unit: TemperatureUnit) -> str:
    heading = f"**{escape_markdown(day_heading(lang, trip, day))}**"
    heading += SEPARATOR + describe_conditions(lang, day.forecast, unit) if day.forecast else ""
    lines = [escape_markdown(describe_booking(lang, one)) for one in bookings_on(trip, day)]
    for entry in day.timeline():
        if isinstance(entry, Stop):
            notes = stop_notes(lang, trip, day, entry) + ([describe_travel(lang, entry.travel)] if entry.travel else [])
            name = escape_markdown(entry.place.name(lang))
            lines.append(SEPARATOR.join([f"{format_times(entry)} **{name}**", *map(escape_markdown, notes)]))
        elif isinstance(entry, Block):
            lines.append(f"{format_times(entry)} {escape_markdown(describe_block(lang, day, entry))}")
    lines += map(escape_markdown, day_notes(lang, day, trip.request))
    return heading + "\n\n" + "\n".join(f"- {line}" for line in lines)


def describe_bookings(lang: Lang, trip: Trip, today: date, only: Day | None = None) -> str:
    lines = []
    for day, stop in places_to_book(trip):
        if only in (None, day):
            last = last_day_to_book(day, stop)
            values = {"place": escape_markdown(stop.place.name(lang)), "day": format_day(lang, day.date)}
            text_id = "trips.book_by" if last > today else "trips.book_now"
            lines.append(say(lang, text_id, by=format_day(lang, last), **values))
    listed = "\n".join(f"- {line}" for line in lines)
    return f"{listed}\n\n{say(lang, 'trips.check_other_bookings')}" if lines else say(lang, "trips.no_bookings_known")


def describe_offer(lang: Lang, offer: WeatherOffer) -> str:
    def names(places: tuple[Place, ...]) -> str:
        return join_words(lang, (place.name(lang) for place in places))

    text_id = "trips.offer_swap" if offer.instead else "trips.offer_move"
    return say(
        lang, text_id, day=format_day(lang, offer.day), spoiled=names(offer.spoiled), instead=names(offer.instead)
    )


def day_heading(lang: Lang, trip: Trip, day: Day) -> str:
    number = say(lang, "trips.day", number=(day.date - trip.days[0].date).days + 1)
    return SEPARATOR.join(filter(None, (number, format_day(lang, day.date), day.city.name(lang), day_title(lang, day))))


def day_title(lang: Lang, day: Day) -> str:
    """The one or two neighbourhoods that take most of it, in the order visited."""
    minutes = Counter[str]()
    for stop in (stop for stop in day.stops if stop.place.area(lang)):
        minutes[stop.place.area(lang)] += stop.end - stop.start
    areas = [area for area in minutes if area in dict(minutes.most_common(2))]
    if len(areas) == 2 and not any(word in area for area in areas for word in (" and ", "与", "和")):
        return say(lang, "trips.and", one=areas[0], other=areas[1])
    return join_words(lang, areas)


def walking_km(day: Day) -> float:
    """Between the stops, and a guess at the stops themselves."""
    between = sum(
        stop.travel.km or 0 if stop.travel.mode == "walking" else _TO_A_STOP_KM for stop in day.stops if stop.travel
    )
    paces = (
        _STROLL_KMH[bool(stop.place.indoor)] * (2 if "long_walk" in stop.place.traits else 1) for stop in day.stops
    )
    return between + sum(pace * (stop.end - stop.start) / 60 for pace, stop in zip(paces, day.stops, strict=True))


def format_times(entry: Stop | Block) -> str:
    return format_spans(((entry.start, entry.end),))


def describe_block(lang: Lang, day: Day, block: Block) -> str:
    name: str = {"free": "free_time"}.get(block.kind, block.kind)
    if block.kind == "transfer" and block.end > LAST_LUNCH:
        name = "long_transfer"
    elif block.by == "flight" or (block.by and block.kind == "transfer"):
        name = f"{block.kind}_{block.by}"
    return say(lang, f"trips.{name}", city=day.city.name(lang), time=format_minutes(block.end))


def describe_travel(lang: Lang, travel: Travel) -> str:
    if travel.km is None:
        return say(lang, "trips.travel_unknown", minutes=travel.minutes)
    return say(lang, f"trips.travel_{travel.mode}", minutes=travel.minutes)


def stop_notes(lang: Lang, trip: Trip, day: Day, stop: Stop) -> list[str]:
    place, size = stop.place, trip.request.party_size
    price = party_price(place, day, trip.request)
    is_blank = price is None and stop.check_hours  # One mark, explained once, instead of three on every line.
    if is_blank:
        notes = ["?"]
    elif is_covered(place, day):
        notes = [say(lang, "trips.same_ticket")]
    elif price:
        amount = format_money(lang, price, currency_of(place, day))
        notes = [say(lang, "trips.price_for", amount=amount, count=size) if size > 1 else amount]
    else:
        notes = [say(lang, "trips.price_unknown" if price is None else "trips.free")]
    ahead = 0 if stop.booked or is_covered(place, day) else place.book_days_ahead or 0
    flags = {
        "idea": place.source == "idea",
        "check_hours": stop.check_hours and not is_blank,
        "booked": stop.booked,
        "cut_short": is_cut_short(stop),
        "book_days": ahead,
        "rest_on_site" if trip.request.midday_rest else "lunch_on_site": stop.includes_lunch,
        "outdoors": place.indoor is False and day.forecast is not None and day.forecast.is_severe,
    }
    notes += [say(lang, f"trips.{name}", count=ahead) for name, holds in flags.items() if holds]
    notes += [say(lang, f"trips.broken_{name}") for name in broken_rules(trip, day, stop)]
    return [*notes, say(lang, "trips.stop_note", note=stop.note)] if stop.note else notes


def day_notes(lang: Lang, day: Day, request: TripRequest | None = None) -> list[str]:
    if not day.stops and request and request.free_spans(day.date):
        return [say(lang, "trips.rest_day")]
    if not day.stops:
        return [say(lang, "trips.free_day" if day.latest - day.earliest >= 12 * 60 else "trips.short_day")]
    areas = join_words(lang, (area.name(lang) for area in day.eateries))
    holiday = holiday_name(day.city, day.date, lang)
    notes = [
        areas and say(lang, "trips.eat", areas=areas),
        say(lang, "trips.walking", distance=format_distance(lang, walking_km(day), digits=0)),
    ]
    return [SEPARATOR.join(filter(None, notes)), *([say(lang, "trips.holiday", holiday=holiday)] if holiday else [])]


def describe_total(lang: Lang, trip: Trip, day: Day | None = None) -> str:
    """Of the whole trip, or in short of one day."""
    total = total_tickets([day] if day else trip.days, trip.request)
    amount = " + ".join(format_money(lang, value, currency) for currency, value in total.amounts.items())
    if total.at_most:
        amount = say(lang, "trips.at_most" if day else "trips.at_most_explained", amount=amount)
    unknown = say(lang, "trips.unknown_prices", count=total.unknown) if total.unknown else ""
    if day:
        return say(
            lang, "trips.day_total", amount=" + ".join(filter(None, (amount, unknown))) or say(lang, "trips.free")
        )
    size = trip.request.party_size
    text_id = "trips.total" if size > 1 else "trips.total_one"
    sentence = say(lang, text_id, amount=amount or unknown or say(lang, "trips.free"), count=size)
    return join_sentences(
        lang, (sentence, say(lang, "trips.not_counted", unknown=unknown) if amount and unknown else "")
    )


def describe_left_out(lang: Lang, trip: Trip) -> list[str]:
    return [
        say(lang, "trips.left_out", place=entry.place.name(lang), reason=say(lang, f"trips.reason_{entry.reason}"))
        for entry in trip.left_out
    ]


def assumptions(lang: Lang, trip: Trip) -> list[str]:
    request = trip.request
    values = {"day": format_day(lang, request.start), "days": len(trip.days), "split": describe_legs(lang, request)}
    return [say(lang, f"trips.assumed_{name}", **values) for name in request.assumed]


def trip_notes(lang: Lang, trip: Trip) -> list[str]:
    """The assumptions and estimates behind the plan."""
    request, budget = trip.request, trip.request.limits.budget
    notes = assumptions(lang, trip)
    notes += [describe_free(lang, request, free) for free in request.free]
    notes += [describe_limit(lang, request, limit) for limit in request.day_limits]
    if pace_of(request).name == "easy":
        notes.append(say(lang, "trips.easy_pace"))
    if budget.max:
        shares = [(day.date, budget_share(stop.place, day, request) or 0) for day, stop in trip.stops()]
        purses = [[share for on, share in shares if budget.covers == "trip" or on == day.date] for day in trip.days]
        if round(max(map(sum, purses)), 2) > budget.max:
            notes.append(say(lang, "trips.booked_over_budget"))
        elif round(sum(share for _, share in shares), 2) > budget.max:
            notes.append(say(lang, "trips.budget_is_daily"))
        if any(currency != budget.currency for currency in total_tickets(trip.days, request).amounts):
            notes.append(say(lang, "trips.converted", day=rates_date().isoformat()))
    if request.origin and request.origin.latitude is not None and request.arrival is None:
        minutes = estimate_transfer(request.origin, trip.days[0].city, request.limits.transport_mode, request.start)
        notes.append(say(lang, "trips.from_origin", city=request.origin.name(lang), hours=round(minutes / 60)))
    notes.append(say(lang, "trips.estimated"))
    if any(stop.check_hours and stop.place.price is None for _, stop in trip.stops()):
        notes.append(say(lang, "trips.unknown_details"))
    if any(stop.place.source == "idea" for _, stop in trip.stops()):
        notes.append(say(lang, "trips.has_ideas"))
    return notes + credits(lang, trip)


def credits(lang: Lang, trip: Trip) -> list[str]:
    """What the licences of its data ask for, wherever the trip is shown or sent."""
    sources = {stop.place.source for _, stop in trip.stops()}
    weather = dict.fromkeys(credit for day in trip.days if day.forecast and (credit := attribution(day.forecast)))
    return [
        *(say(lang, f"trips.credit_{source}") for source in ("wikivoyage", "osm", "amap") if source in sources),
        *(say(lang, "trips.credit_weather", source=f"{title} ({url})") for title, url in weather),
    ]
