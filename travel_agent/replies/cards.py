"""A place as a card: its price and hours on the day, its cautions, and the reasons that it ranked."""

from collections.abc import Sequence
from datetime import date, datetime

from travel_agent.common.money import format_money, plain_number
from travel_agent.common.preferences import Preferences, label
from travel_agent.common.texts import Lang, join_words, say
from travel_agent.common.units import format_distance
from travel_agent.places.availability import Availability, check_availability
from travel_agent.places.calendars import holiday_name
from travel_agent.places.hours import DAY_MINUTES, format_spans
from travel_agent.places.limits import meets_need, price_in
from travel_agent.places.links import map_url
from travel_agent.places.place import City, Place
from travel_agent.places.ranking import Ranked, Situation, liked_kinds
from travel_agent.replies.events import Card, Link
from travel_agent.trips.schedule import DISTANT_KM

_MOST_REASONS = 3
_WORTH_SAYING = 0.25


def make_card(place: Place, city: City, *, day: date | None, lang: Lang, now: datetime | None = None) -> Card:
    availability = check_availability(place, city, day, now=now) if day else Availability("unknown")
    price = place.price_on(day)
    links = [
        (say(lang, "cards.official_site"), place.website),
        (say(lang, "cards.source_page"), place.source_url),
        (say(lang, "cards.map"), map_url(place, city)),
    ]
    notes = [
        booking_note(lang, place, day, now),
        say(lang, "cards.over_for_today") if availability.over_for_today else "",
    ]
    if day and (holiday := holiday_name(city, day, lang)) and availability.spans != ((0, DAY_MINUTES),):
        notes.append(say(lang, "cards.holiday", holiday=holiday))
    return Card(
        **place.model_dump(
            include={
                "id",
                "name_local",
                "address",
                "wikipedia",
                "categories",
                "currency",
                "latitude",
                "longitude",
                "indoor",
                "wheelchair",
                "source",
            }
        ),
        name=place.name(lang),
        name_zh=place.name("zh"),
        name_en=place.name("en"),
        price=None if price is None else plain_number(price),
        availability=availability.state,
        reasons=(),
        why=place.why(lang),
        price_label=describe_price(lang, place, day),
        hours_label=describe_hours(lang, place, availability)
        if day
        else place.hours or place.hours_text or say(lang, "cards.hours_unknown"),
        source_label=say(lang, f"cards.source_{place.source}"),
        notes=tuple(filter(None, notes)),
        links=tuple(Link(title=title, url=url) for title, url in links if url),
    )


def make_ranked_card(ranked: Ranked, situation: Situation, *, lang: Lang, now: datetime) -> Card:
    place, limits = ranked.place, situation.limits
    card = make_card(place, situation.city, day=situation.day, lang=lang, now=now)
    notes = [
        say(lang, "cards.need_unknown", need=label(lang, need))
        for need in limits.special_requirements
        if meets_need(place, need) is None
    ]
    converted = price_in(place, limits.budget.currency, situation.day)
    price_label = card.price_label
    if limits.budget.max is not None and converted is None:
        notes.append(say(lang, "cards.budget_unchecked"))
    elif limits.budget.is_set and converted and place.currency != limits.budget.currency:
        price_label += f" ≈ {format_money(lang, max(round(converted), 1), limits.budget.currency)}"
    scored = sorted(((score, term) for term, score in ranked.terms.items() if score >= _WORTH_SAYING), reverse=True)
    reasons = list(dict.fromkeys(_reason(lang, term, place, situation) for _, term in scored))[:_MOST_REASONS]
    if limits.budget.max and converted:
        size = (limits.budget.per == "group" and limits.group_size) or 1
        reasons.append(say(lang, "cards.reason_group_budget" if size > 1 else "cards.reason_budget", count=size))
    elif limits.budget.max is not None and converted == 0:
        reasons.append(say(lang, "cards.reason_free"))
    if (distance := place.distance_km(situation.city) or 0) > DISTANT_KM:
        notes.append(say(lang, "cards.distant", distance=format_distance(lang, distance, digits=0)))
    plainest = "open" if card.availability == "open" else "listed"
    fallback = say(lang, f"cards.reason_{plainest}", city=situation.city.name(lang))
    return card.replace(
        reasons=tuple(dict.fromkeys(reasons)) or (fallback,), notes=(*notes, *card.notes), price_label=price_label
    )


def make_trip_card(place: Place, city: City, day: date | None, limits: Preferences, lang: Lang) -> Card:
    """Of a stop or a spare place, whose ranking is no longer at hand."""
    named: dict[str, Sequence[str]] = {
        "taste": [kind for kind in place.categories if kind in limits.attraction_types],
        "needs": [need for need in limits.special_requirements if meets_need(place, need)],
    }
    reasons = [
        say(lang, f"cards.reason_{term}", kinds=join_words(lang, (label(lang, kind).lower() for kind in kinds)))
        for term, kinds in named.items()
        if kinds
    ]
    reasons += [say(lang, "cards.reason_best_known", city=city.name(lang))] * ((place.popularity or 0) >= 4)
    card = make_card(place, city, day=day, lang=lang)
    return card.replace(reasons=tuple(reasons), notes=tuple(filter(None, (place.note, *card.notes))))


def describe_price(lang: Lang, place: Place, day: date | None) -> str:
    price = place.price_on(day)
    if price is None:
        return place.price_text or say(lang, "cards.price_unknown")
    text = format_money(lang, price, place.currency or "").strip() if price else say(lang, "cards.free")
    return say(lang, "cards.about" if price else "cards.usually", value=text) if place.source == "guide" else text


def describe_hours(lang: Lang, place: Place, availability: Availability) -> str:
    if availability.spans is None:
        return place.hours_text or say(lang, "cards.hours_unknown")
    if not availability.spans:
        return say(lang, "cards.closed")
    text = say(lang, "cards.all_day") if availability.spans == ((0, DAY_MINUTES),) else format_spans(availability.spans)
    return say(lang, "cards.approximate", value=text) if place.source == "guide" else text


def booking_note(lang: Lang, place: Place, day: date | None, now: datetime | None) -> str:
    if not place.book_days_ahead:
        return ""
    note = say(lang, "cards.book", count=place.book_days_ahead)
    is_late = day and now and (day - now.date()).days < place.book_days_ahead
    return say(lang, "cards.book_late", note=note) if is_late else note


def _reason(lang: Lang, term: str, place: Place, situation: Situation) -> str:
    if term == "timing" and situation.part == "evening":  # Which need not be today's.
        return say(lang, "cards.reason_evening")
    limits, other = situation.limits, situation.like
    if term == "weather":
        term = f"weather_{(situation.forecast and situation.forecast.hazard) or 'fine'}"
    elif term == "quiet" and "crowded" not in situation.shunned_traits:
        term = "untouristy"
    elif term == "not_far" and other:
        term = "near"
    elif term == "not_expensive" and place.price_on(situation.day) == 0:
        term = "free"
    named: dict[str, Sequence[str]] = {
        "taste": liked_kinds(place, situation),
        "variety": [kind for kind in place.categories if not situation.turned_down[kind]],
        "alike": [kind for kind in place.categories if other and kind in other.categories],
        "needs": [need for need in limits.special_requirements if meets_need(place, need)],
        "effort": [place.effort or ""],
    }
    kinds = named.get(term, place.categories)
    return say(
        lang,
        f"cards.reason_{term}",
        kinds=join_words(lang, (label(lang, kind).lower() for kind in kinds)),
        other=other.name(lang) if other else "",
        distance=format_distance(lang, place.distance_km(other or situation.city) or 0),
    )
