"""Answers a question about one place from its facts, and says so when a fact is unknown."""

from datetime import date, datetime

from travel_agent.commands.vocabulary.queries import OVERVIEW
from travel_agent.common.days import format_day
from travel_agent.common.money import format_money
from travel_agent.common.texts import Lang, join_sentences, say
from travel_agent.common.units import format_distance
from travel_agent.places.availability import Availability
from travel_agent.places.place import City, Place
from travel_agent.replies.cards import booking_note, describe_hours, describe_price
from travel_agent.trips.wording import escape_markdown

_YES_OR_NO = ("wheelchair", "children", "seniors", "pets", "indoor")


def describe_facts(
    lang: Lang, place: Place, city: City, facts: list[str], *, day: date, now: datetime, availability: Availability
) -> str:
    """One paragraph of Markdown."""
    wanted = [shown for fact in facts for shown in (OVERVIEW if fact in ("about", "other") else (fact,))]
    sentences = [_sentence(lang, place, city, fact, day, now, availability) for fact in dict.fromkeys(wanted)]
    if "other" in facts:
        sentences.append(say(lang, "facts.nothing_more"))
    name = f"**{escape_markdown(place.name(lang))}**"
    return say(lang, "agent.labelled", label=name, value=escape_markdown(join_sentences(lang, sentences)))


def describe_party_price(lang: Lang, place: Place, day: date, size: int) -> str:
    """Empty for one person, and for a price that is unknown or nothing."""
    if size < 2 or not (price := place.price_on(day)) or not place.currency:
        return ""
    return say(lang, "facts.party_price", count=size, value=format_money(lang, price * size, place.currency))


def _sentence(
    lang: Lang, place: Place, city: City, fact: str, day: date, now: datetime, availability: Availability
) -> str:
    value: object
    if fact in _YES_OR_NO:
        return say(lang, f"facts.{fact}_{ {True: 'yes', False: 'no', None: 'unknown'}[getattr(place, fact)] }")
    if fact == "about":
        why = place.why(lang)
        return why if not why or why[-1] in ".。!！…" else say(lang, "facts.sentence", value=why)
    if fact == "price":
        if (price := place.price_on(day)) == 0:
            return say(lang, "facts.usually_free" if place.source == "guide" else "facts.free")
        if price is None and place.price_text:
            return say(lang, "facts.price_as_written", value=place.price_text)
        value = describe_price(lang, place, day) if price else None
    elif fact == "hours":
        value = (
            describe_hours(lang, place, availability) if availability.spans is not None or place.hours_text else None
        )
        fact = "closed" if availability.spans == () else fact
    elif fact == "duration":
        value = place.visit_minutes and f"{round(place.visit_minutes / 30) / 2 or 0.5:g}"
    elif fact == "booking":
        value = booking_note(lang, place, day, now) or (
            say(lang, "facts.walk_in") if place.book_days_ahead == 0 else None
        )
    elif fact == "address" and not place.address and (distance := place.distance_km(city)) is not None:
        fact, value = "distance", format_distance(lang, distance, digits=0)
    else:
        value = getattr(place, fact, None)
    if not value:
        return say(lang, f"facts.{fact}_unknown")
    return say(lang, f"facts.{fact}", value=value, day=format_day(lang, day), city=city.name(lang))
