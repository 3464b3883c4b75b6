"""What a request says of its cities and days, as plain text."""

from datetime import timedelta

from travel_agent.common.days import format_day
from travel_agent.common.money import format_money
from travel_agent.common.preferences import describe_value, label
from travel_agent.common.texts import Lang, join_sentences, join_words, say
from travel_agent.places.hours import format_minutes
from travel_agent.trips.trip import DayLimit, FreeTime, TripRequest


def describe_legs(lang: Lang, request: TripRequest) -> str:
    return join_words(lang, (say(lang, "trips.leg", city=leg.city.name(lang), days=leg.days) for leg in request.legs))


def describe_free(lang: Lang, request: TripRequest, free: FreeTime) -> str:
    if free.day is not None:
        day = _day_name(lang, request, free.day)
    else:
        exceptions = join_words(lang, (_day_name(lang, request, index) for index in free.except_days))
        day = say(lang, "trips.every_day_but" if exceptions else "trips.every_day", days=exceptions)
    start, end = map(format_minutes, free.span)
    return say(lang, f"trips.free_{free.part if free.kind == 'part' else free.kind}", day=day, start=start, end=end)


def describe_limit(lang: Lang, request: TripRequest, limit: DayLimit) -> str:
    day = _day_name(lang, request, limit.day)
    sentences = [say(lang, "trips.limit_indoors", day=day)] if limit.indoors else []
    if limit.most is not None:
        amount = format_money(lang, limit.most, limit.currency)
        sentences.append(say(lang, "trips.limit_tickets" if limit.most else "trips.limit_free", day=day, amount=amount))
    return join_sentences(lang, sentences)


def _day_name(lang: Lang, request: TripRequest, index: int) -> str:
    return format_day(lang, request.start + timedelta(days=index))


def describe_terms(lang: Lang, request: TripRequest) -> str:
    """All that was understood of the party and its wishes. It may hold private facts, so no export has it."""
    people = describe_value(lang, "group_size", request.party_size)
    for name, count in (("children", request.children), ("seniors", request.seniors)):
        people = say(lang, f"agent.term_{name}", people=people, count=count) if count else people
    terms = [people] * bool(request.limits.group_size or request.party_size > 1)
    terms += [say(lang, "agent.term_from", city=request.origin.name(lang))] if request.origin else []
    terms += [
        say(lang, "agent.labelled", label=label(lang, key), value=describe_value(lang, key, value))
        for key, value in request.limits
        if key not in ("group_size", "home_city") and (value.is_set if key == "budget" else value)
    ]
    return " · ".join(terms)
