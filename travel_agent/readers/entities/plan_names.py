"""The places and cities that a message about a plan names: in full, in short, or with a slip of the finger."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from travel_agent.common.folding import CHINESE, fold_text, has_chinese
from travel_agent.language.lexicon import UNIT, Phrases, all_words, unit_key
from travel_agent.language.scanner import Token
from travel_agent.places.guide import find_guide
from travel_agent.places.place import City, Place
from travel_agent.readers.context import Context
from travel_agent.readers.entities.mark import Kind, Mark
from travel_agent.readers.entities.names import spellings
from travel_agent.readers.entities.plan_times import is_word
from travel_agent.trips.trip import Trip

_WORD = re.compile(r"[a-z][a-z']{2,}")
_SHORTEST_TYPO = 6


def mark_names(folded: str, tokens: Sequence[Token], trip: Trip, context: Context) -> list[Mark]:
    """`tokens` are the scanner's, which knows every city and the places of other cities."""
    planned = list({stop.place.id: stop.place for _, stop in trip.stops()}.values())
    cities = {day.city.key: day.city for day in trip.days}
    listed = (place for city in cities.values() if (guide := find_guide(city)) for place in guide.places)
    gone = (*trip.set_aside, *(entry.place for entry in trip.left_out))
    known = {place.id: place for place in (*listed, *trip.reserve, *context.seen, *gone, *planned)}
    kinds: dict[str, Kind] = {place.id: "gone" for place in gone}
    kinds.update((place.id, "stop") for place in planned)
    marks: list[Mark] = []

    def add(start: int, end: int, places: Sequence[Place], form: str = "") -> None:
        if places and _is_free(marks, start, end):
            # Of namesakes, the one in the plan is meant.
            places = [place for place in places if kinds.get(place.id) == "stop"] or places
            marks.append(Mark(kinds.get(places[0].id, "new"), start, end, form, places=tuple(places)))

    names = tuple((place.id, place.name_en, place.name_zh, *place.aliases) for place in known.values())
    for start, end, ids in _whole_names(folded, names):
        add(start, end, [known[place_id] for place_id in ids])
    for token in tokens:
        if token.has("city") and _is_free(marks, token.start, token.end) and _is_city(token, cities):
            city = cities.get(token["city"].key, token["city"])
            marks.append(Mark("city" if city.key in cities else "town", token.start, token.end, city=city))
        elif token.has("place") and not _is_namesake(token, known, cities):
            add(token.start, token.end, [known.get(token["place"].id, token["place"])])
    for places, is_near in (([*planned, *trip.set_aside, *context.offer], True), (list(known.values()), False)):
        places = list({place.id: place for place in places}.values())
        for start, end, fitting in _short_names(folded, places, marks, is_near=is_near):
            add(start, end, fitting, "short")
    return _with_articles(folded, _without_repeats(folded, sorted(marks, key=lambda mark: mark.start)))


def _is_free(marks: Sequence[Mark], start: int, end: int) -> bool:
    return all(mark.end <= start or end <= mark.start for mark in marks)


def _is_namesake(token: Token, known: dict[str, Place], cities: dict[str, City]) -> bool:
    """In Osaka, 环球影城 is short for Osaka's, though it is the whole name of Beijing's."""
    names = (fold_text(f"{place.name_en}|{place.name_zh}") for place in known.values())
    return token["place"].city not in cities and any(token.text in name for name in names)


def _is_city(token: Token, cities: dict[str, City]) -> bool:
    """The scanner takes any odd word after "in" for a city, which suits a search but not talk about a plan."""
    city: City = token["city"]
    return city.key in cities or city.latitude is not None or token.typed.istitle()


@lru_cache(maxsize=8)
def _table(names: tuple[tuple[str, ...], ...]) -> Phrases:
    table = Phrases()
    for place_id, *written in names:
        for spelling in (spelling for name in written if name and not name.isdigit() for spelling in spellings(name)):
            table.tags_for(spelling).setdefault("ids", {})[place_id] = None
    return table


def _whole_names(folded: str, names: tuple[tuple[str, ...], ...]) -> Iterator[tuple[int, int, list[str]]]:
    spans = [match.span() for match in UNIT.finditer(folded)]
    units, table = [unit_key(folded[start:end]) for start, end in spans], _table(names)
    for index, (start, _) in enumerate(spans):
        length, tags = table.longest(units, index)
        if length:
            yield start, spans[index + length - 1][1], list(tags["ids"])


def _short_names(
    folded: str, places: list[Place], marks: list[Mark], *, is_near: bool
) -> Iterator[tuple[int, int, list[Place]]]:
    """ "Trevi", "the zoo", 陕历博. A place that the talk is not near needs a more telling piece of its name."""
    rest = list(folded)
    for mark in marks:
        rest[mark.start : mark.end] = " " * (mark.end - mark.start)
    text = "".join(rest)
    names = [(place, fold_text("|".join((place.name_en, place.name_zh, *place.aliases)))) for place in places]
    yield from _short_english(text, names, is_near=is_near)
    if has_chinese(text):
        yield from _short_chinese(text, names, is_near=is_near)


def _short_english(
    text: str, names: list[tuple[Place, str]], *, is_near: bool
) -> Iterator[tuple[int, int, list[Place]]]:
    by_word: dict[str, list[Place]] = {}
    for place, name in names:
        for word in set(_WORD.findall(name.replace("'s", "").replace("'", " "))):
            by_word.setdefault(word, []).append(place)
    for match in _WORD.finditer(text):
        word, before = match[0].removesuffix("'s"), text[: match.start()]
        is_definite = before.endswith(("the ", "that "))
        tags = all_words().longest([word], 0, plurals=True)[1]
        if tags.keys() & {"category", "sight_name"}:
            is_name = is_near and is_definite
        else:
            is_name = not tags and (is_definite or len(word) > 4) and not is_word("plain_in_names", word)
        fitting = by_word.get(word) or by_word.get(word.removesuffix("s")) or by_word.get(f"{word}s")
        fitting = fitting or (_mistyped(word, by_word) if is_name and is_near and not tags else None)
        if is_name and fitting and (is_near or len(fitting) == 1):
            yield match.start(), match.start() + len(word), fitting


def _mistyped(word: str, by_word: dict[str, list[Place]]) -> list[Place] | None:
    alike = [name for name in by_word if name[0] == word[0] and len(name) >= _SHORTEST_TYPO]
    if len(word) < _SHORTEST_TYPO or not alike:
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    match = process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=1 if len(word) < 9 else 2)
    return by_word[match[0]] if match and not is_word("plain_in_names", match[0]) else None


def _short_chinese(
    text: str, names: list[tuple[Place, str]], *, is_near: bool
) -> Iterator[tuple[int, int, list[Place]]]:
    everything = "|".join(name for _, name in names)
    for start in range(len(text)):
        end = start
        while end < len(text) and CHINESE.match(text[end]) and text[start : end + 1] in everything:
            end += 1
        piece = text[start:end]
        if len(piece) < (2 if is_near else 3) or is_word("plain_in_names", piece):
            continue
        length, tags = all_words().longest(list(piece), 0)
        is_kind = length == len(piece) and bool(tags.keys() & {"category", "sight_name"})
        fitting = [place for place, name in names if piece in name]
        if (is_near and is_kind) or (length < len(piece) and (is_near or len(fitting) == 1)):
            yield start, end, fitting


def _without_repeats(folded: str, marks: list[Mark]) -> list[Mark]:
    """Two pieces of one name, side by side, are one mention: "Borghese park", 西安的城墙."""
    joined: list[Mark] = []
    for mark in marks:
        last = joined[-1] if joined else None
        shared = tuple(place for place in mark.places if last and place in last.places)
        if last and shared and not folded[last.end : mark.start].strip(" -·的"):
            joined[-1] = Mark(last.kind, last.start, mark.end, last.form, places=shared)
        else:
            joined.append(mark)
    return joined


def _with_articles(folded: str, marks: list[Mark]) -> list[Mark]:
    """ "The Louvre" and 《长恨歌》 are one mark, as "Trevi" is."""
    widened: list[Mark] = []
    for mark in marks:
        start, end = mark.start, mark.end
        if mark.places:
            start -= next((len(lead) for lead in ("the ", "《", "「") if folded.endswith(lead, 0, start)), 0)
            end += folded.startswith(("》", "」"), end)
        is_apart = not widened or widened[-1].end <= start
        widened.append(replace(mark, start=start if is_apart else mark.start, end=end))
    return widened
