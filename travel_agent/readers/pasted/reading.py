"""What a message holds that was written by someone else, or is a record and not a request."""

import re

from travel_agent.commands.vocabulary.base import Proposal
from travel_agent.commands.vocabulary.plan_edits import AddStop
from travel_agent.commands.vocabulary.records import AddExpense
from travel_agent.commands.vocabulary.steering import HoldBookings, Pin
from travel_agent.common.texts import say
from travel_agent.language.lexicon import value_of
from travel_agent.language.numerals import parse_number
from travel_agent.language.scanner import Token, scan
from travel_agent.places.cities import all_cities
from travel_agent.places.links import read_map_link
from travel_agent.places.place import Located
from travel_agent.readers.context import Context
from travel_agent.readers.entities.marking import mark_words
from travel_agent.readers.pasted.confirmations import is_confirmation, read_confirmation
from travel_agent.readers.pasted.itineraries import read_itinerary
from travel_agent.trips.edits import MAX_NAME_CHARS, named_place

_NOT_A_COST = "budget under over and_under wh want guess not per_day per_person habit remind days search aux"
_MOST_LABEL_WORDS, _IN_REACH_KM = 8, 150


def read_pasted(text: str, context: Context, tokens: list[Token]) -> Proposal | None:
    """Bookings are always shown before they are saved."""
    if "\n" in text and (outline := read_itinerary(text, context)):
        return Proposal((outline,), "guess" if context.trip else "sure", text, "pasted")
    if (spot := read_map_link(text)) and (pinned := _pin(text, spot, context)):
        return pinned
    is_request = (
        "\n" not in text and any(token.has("remind plan search") for token in tokens) and not text.startswith("【")
    )
    has_wishes = any(token.has("category") for token in tokens) and any(
        token.text in ("budget", "预算") for token in tokens
    )
    if is_confirmation(text) and not (is_request or has_wishes):
        bookings = tuple(read_confirmation(text, context))
        if context.trip and bookings:
            return Proposal(bookings, "guess", text, "pasted")
        if bookings or "\n" in text:
            return Proposal((HoldBookings(bookings=bookings),))
    return Proposal((expense,), "likely", text) if context.trip and (expense := _read_expense(text, tokens)) else None


def _pin(text: str, spot: Located, context: Context) -> Proposal | None:
    cities = [day.city for day in context.trip.days] if context.trip else [*filter(None, [context.city]), *all_cities()]
    city = min(cities, key=lambda one: km if (km := one.distance_km(spot)) is not None else _IN_REACH_KM)
    if (city.distance_km(spot) or 0) > _IN_REACH_KM:
        return None
    words = re.sub(r"(?:https?://|geo:)\S+", " ", text)
    days = [
        day for word in mark_words(words, context) if word.mark and word.mark.kind == "day" for day in word.mark.dates
    ]
    unknown = " ".join(token.typed for token in scan(words) if token.is_unknown and token.typed.istitle())
    place = named_place((spot.name_en or unknown or say(context.lang, "agent.map_pin"))[:MAX_NAME_CHARS], city)
    place = place.replace(id=f"{place.id}.{spot.latitude}", latitude=spot.latitude, longitude=spot.longitude)
    adding = (
        [AddStop(place=place.id, date=days[0] if days else None)]
        if context.trip and len(place.id) <= MAX_NAME_CHARS
        else []
    )
    return Proposal((Pin(place=place), *adding), "guess" if adding and "?" in words else "sure", text, "pasted")


def _read_expense(text: str, tokens: list[Token]) -> AddExpense | None:
    """ "45 euros on dinner", 晚饭花了200元."""
    amounts = [token for token in tokens if token.has("amount")]
    if len(amounts) != 1 or any(token.has(_NOT_A_COST) for token in tokens) or text.rstrip().endswith(("?", "？")):
        return None
    groups, index = amounts[0]["amount"], tokens.index(amounts[0])
    symbol, amount = groups.get("currency_after") or groups.get("currency"), parse_number(groups["high"])
    is_spent = any(token.has("spent") for token in tokens) or (
        index == 0 and any(one.text in ("on", "for") for one in tokens[1:2])
    )
    words = [one for one in tokens if not (one.is_idle or one.has("amount spent self date add") or one.text == "for")]
    if not (symbol and amount and is_spent and 0 < len(words) <= _MOST_LABEL_WORDS) or any(
        one.has("day_number party") for one in words
    ):
        return None
    label = (
        " ".join(one.typed for one in words)
        if text.isascii() or words[0].text.isascii()
        else "".join(one.typed for one in words)
    )
    return AddExpense(label=label[:120], amount=amount, currency=value_of("currency", symbol) or "")
