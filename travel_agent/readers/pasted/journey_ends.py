"""Where a flight or a train in a confirmation leaves from and goes to."""

import re

from travel_agent.common.folding import fold_text
from travel_agent.common.money import known_currencies
from travel_agent.language.scanner import Token
from travel_agent.places.guide import find_guide
from travel_agent.readers.context import Context
from travel_agent.readers.pasted.clues import cue
from travel_agent.trips.records import Kind
from travel_agent.trips.terminals import gateway_words, is_airport

_NO_AIRPORTS = {"MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN", "JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG"}
_NO_AIRPORTS |= {
    "SEP",
    "OCT",
    "NOV",
    "DEC",
    "PNR",
    "REF",
    "ANA",
    "JAL",
    "KLM",
    "TAP",
    "SAS",
    "ITA",
    "MRS",
    "ADT",
    "DEP",
}
_NO_AIRPORTS |= {
    "ARR",
    "GMT",
    "CET",
    "JST",
    "BST",
    "EST",
    "PST",
    "VAT",
    "TAX",
    "THE",
    "AND",
    "AIR",
    "ETA",
    "RMB",
    "TSA",
}
_STATION_TAIL = re.compile(r"[东西南北]?(?:[一-鿿]{2}(?=站|国际|机场))?(?:国际)?(?:机场|站)?|", re.ASCII)
_WORDS_TAIL = re.compile(r"(?:[ -](?:[A-Z][\w.']*|d[eu]|St\.?)){0,4}")


def find_ends(text: str, span: tuple[int, int], kind: Kind, tokens: list[Token], context: Context) -> tuple[str, str]:
    """As written. By airport codes where there are two, and else by the cities and stations named."""
    begin, finish = span
    codes = [
        (match.start(), match[0])
        for match in re.finditer(r"(?<![A-Za-z0-9])[A-Z]{3}(?![A-Za-z0-9])", text[:finish])
        if match.start() >= begin
    ]
    codes = [
        (at, code)
        for at, code in codes
        if code not in (*_NO_AIRPORTS, *known_currencies()) and kind == "flight" and is_airport(code)
    ]
    named = _distinct(codes)
    if len(named) < 2:
        cities = [
            token
            for token in tokens
            if token.has("city") and begin <= token.start < finish and not _is_a_seller(text, token)
        ]
        found = [(token.start, token["city"].key, _with_station(text, token)) for token in cities]
        found += _gateways(text, span, kind, context)
        latest = {key: name for _, key, name in sorted(found, key=lambda one: len(one[2]))}
        named = _distinct([(at, latest[key]) for at, key, _ in found]) or named
    if len(named) == 1:
        before = fold_text(text[max(0, named[0][0] - 20) : named[0][0]])
        is_goal = re.search(r"(?:\bto|into|到|往|抵达)\W*$", before) or (
            cue("end").search(before) and not re.search(r"from\W*$", before)
        )
        return ("", named[0][1]) if is_goal else (named[0][1], "")
    if (
        len(named) > 1
        and re.search(r"\bfrom\W*$", fold_text(text[: named[1][0]]))
        and re.search(r"\bto\W*$", fold_text(text[: named[0][0]]))
    ):
        named = named[1::-1]
    return (named[0][1], named[1][1]) if named else ("", "")


def _distinct(found: list[tuple[int, str]]) -> list[tuple[int, str]]:
    first: dict[str, int] = {}
    for at, name in sorted(found):
        first.setdefault(name, at)
    return [(at, name) for name, at in first.items()]


def _is_a_seller(text: str, city: Token) -> bool:
    """As in "Singapore Airlines" and 厦门航空."""
    return bool(re.match(r"(?i) ?(?:air(?!port)|航空|铁路)", text[city.end :]))


def _with_station(text: str, city: Token) -> str:
    tail = (_WORDS_TAIL if city.text.isascii() else _STATION_TAIL).match(text, city.end)
    return text[city.start : tail.end() if tail else city.end]


def _gateways(text: str, span: tuple[int, int], kind: Kind, context: Context) -> list[tuple[int, str, str]]:
    """Of the trip's cities, which may be named without the city: "from Kansai"."""
    folded, found = fold_text(text), dict[str, tuple[int, str, str]]()
    for city in dict.fromkeys(day.city for day in context.trip.days) if context.trip else ():
        guide = find_guide(city)
        for gateway in (
            one for one in (guide.gateways if guide else ()) if (one.kind == "airport") == (kind == "flight")
        ):
            name = (
                f"{gateway.name('en')} ({gateway.code})" if gateway.code else f"{city.name('en')} {gateway.name('en')}"
            )
            is_city_named = any(folded.find(fold_text(one), *span) >= 0 for one in (city.name("en"), city.name("zh")))
            places = [at for word in gateway_words(gateway, city) if (at := folded.find(word, *span)) >= 0]
            if places and (is_city_named or name not in found):  # Two cities may share an airport.
                found[name] = min(places), city.key, name
    return list(found.values())
