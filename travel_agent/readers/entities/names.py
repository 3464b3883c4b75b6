"""Finds cities and places in a message: exact names, typos, and cities that no table holds."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from travel_agent.common.folding import fold_name, fold_text, has_chinese
from travel_agent.language.lexicon import Phrases, lexicon
from travel_agent.language.scanner import Token, scan
from travel_agent.places.cities import all_cities, city_named
from travel_agent.places.guide import guide_keys, load_guide, read_guide_file
from travel_agent.places.place import City, Place
from travel_agent.places.regions import all_regions
from travel_agent.readers.context import Context

_CITY_CUES = "weather sight search go days plan category eat"
_STREET = re.compile(
    r"[东西南北中]?(?:路(?!线|上|程|费|况)|桥|橋|街(?!头|道|景|区)|寺(?!庙|院))| "
    r"(?:Street|St|Road|Rd|Avenue|Bridge|Square)\b"
)


def scan_with_names(text: str, context: Context, *, anywhere: bool = False) -> list[Token]:
    """Tokens, with a `city` tag holding a City and a `place` tag a Place.

    A user's place lies in the city that they name. With `anywhere`, as for a model's text, only exact names count, and
    a place may lie in any city of the guide.
    """
    tokens = scan(text, [_bundled_names(), _own_names(context)], mends_typos=not anywhere)
    tokens = tokens if anywhere else _join_typos(text, tokens, context)
    for index, token in enumerate(tokens):
        if token.has("city") and token.has("ordinary") and not _is_written_as_name(tokens, index):
            del token.tags["city"]
            token.tags = {tag: value for tag, value in token.tags.items() if tag != "ordinary"}
        elif token.has("city") and _names_a_street(text, token):
            token.tags = {}
        elif token.has("city"):
            token.tags = {tag: token[tag] for tag in ("city", "region") if token.has(tag)}
    cities = [token["city"] for token in tokens if token.has("city")]
    for token in tokens:
        if token.has("place_ids own_place"):
            _settle_place(token, cities, context, anywhere=anywhere)
    return tokens


def find_place(name: str, city: City | None, seen: Iterable[Place] = ()) -> Place | None:
    tokens = scan_with_names(name, Context(now=None, city=city, seen=tuple(seen)))
    return next((token["place"] for token in tokens if token.has("place")), None)


def unknown_runs(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """The start and end index of each stretch of unknown words in one script."""
    start = None
    for index, token in enumerate([*tokens, Token(0, 0, "", "", {})]):
        if start is not None and not (token.is_unknown and has_chinese(token.text) == has_chinese(tokens[start].text)):
            yield start, index
            start = None
        if start is None and token.is_unknown:
            start = index


@cache
def _bundled_names() -> Phrases:
    names = Phrases()
    for key in guide_keys():
        for row in read_guide_file(key)["places"]:
            for name in (row["name_en"], row["name_zh"], *row.get("aliases", ())):
                for spelling in {} if name.isdigit() else spellings(name):
                    tags = names.tags_for(spelling)
                    tags["place_ids"] = (*tags.get("place_ids", ()), f"{key}.{row['id']}")
    for city in all_cities():
        for name in (city.name_en, city.name_zh, *city.aliases):
            for spelling in spellings(name):
                names.tags_for(spelling).setdefault("city", city)
        names.tags_for(city.name_zh + "市").setdefault("city", city)
    for region in all_regions():
        for name in (region.name_en, region.name_zh, f"{region.name_zh}省", *region.aliases):
            names.tags_for(name)["region"] = region
    return names.share_tags()


def spellings(name: str) -> set[str]:
    if not has_chinese(name):
        bare = name.removeprefix("The ").replace(".", "")
        return {name, bare, bare.replace("'", ""), bare.replace("'", " ")}
    mistakes = lexicon("zh").values["confusable"]
    return {name, *(name.replace(right, wrong) for wrong, right in mistakes.items() if right in name)}


def _own_names(context: Context) -> Phrases:
    names = Phrases()
    for place in (*context.seen, *context.offer):
        for name in filter(None, (place.name_en, place.name_zh, *place.aliases)):
            if not name.isdigit() or place in context.offer:
                names.tags_for(name)["own_place"] = place
    for city in filter(None, (*context.own_cities, context.city)):
        for name in filter(None, (city.name_en, city.name_zh)):
            names.tags_for(name)["city"] = city
    for label, person in (context.wishes.people() | context.profile.people()).items():
        if person.name:
            names.tags_for(person.name)["person"] = label
    return names


def _is_written_as_name(tokens: list[Token], index: int) -> bool:
    token, before = tokens[index], tokens[index - 1] if index else None
    if has_chinese(token.text):
        return len(tokens) == 1 or bool(before and before.has("to")) or any(t.has(_CITY_CUES) for t in tokens)
    if before is None:
        return not token.has("praise") and not any(word.has("like dislike comes role") for word in tokens[1:3])
    return before.has("to from wh and") and (token.typed[0].isupper() or not token.has("praise arrange"))


def _names_a_street(text: str, city: Token) -> bool:
    """洛阳桥 and "Oxford Street" are not in the cities that they are named after."""
    return bool(_STREET.match(text, city.end))


def _settle_place(token: Token, cities: list[City], context: Context, *, anywhere: bool) -> None:
    """Several cities have a Drum Tower: the one meant is in the city named, or else the city under discussion."""
    places = [token["own_place"]] if token.has("own_place") else []
    for place_id in token.tags.get("place_ids", ()):
        places += [place for place in load_guide(place_id.partition(".")[0]).places if place.id == place_id]
    keys = [city.key for city in cities] or ([context.city.key] if context.city else [])
    chosen = next((place for place in places if place.city in keys), None)
    if chosen is None and anywhere and context.city:
        chosen = next((place for place in places if place.city == context.city.key), None)
    if chosen is None and (anywhere or not cities) and len({place.city for place in places}) == 1:
        chosen = places[0]
    plain = {tag: value for tag, value in token.tags.items() if tag not in ("place_ids", "own_place")}
    is_common_word = bool(plain.keys() & {"category", "city", "sight"})
    token.tags = {"place": chosen} if chosen and not is_common_word else plain


def _join_typos(text: str, tokens: list[Token], context: Context) -> list[Token]:
    """Unknown words where a city would stand become a city: the table's if one is close, else a new one."""
    has_city = any(token.has("city") and not token.has("ordinary") for token in tokens)
    has_cue = any(token.has(_CITY_CUES, "arrange repeat") for token in tokens) or context.topic == "weather"
    joined = list(tokens)
    for start, end in reversed(list(unknown_runs(tokens))[:50]):
        typed = text[tokens[start].start : tokens[end - 1].end]
        before, after = tokens[max(0, start - 3) : start], tokens[end : end + 3]
        answers = context.awaiting == "city" and all(t.is_idle or t.has("to go want self") for t in before + after)
        is_landmark = (context.city or context.home) and any(word.has("near") for word in (*before[-1:], *after[:1]))
        stands_as_city = not is_landmark and (answers or (has_cue and _stands_as_city(typed, before, after)))
        tags = _close_name(
            typed,
            context,
            may_be_city=stands_as_city or len(tokens) == end - start or typed.istitle() or has_chinese(typed),
        )
        if not tags and stands_as_city and end - start <= (6 if has_chinese(typed) else 3) and len(typed) > 1:
            follows_city = any(t.has("city") for t in before[-2:]) and before[-1].has("and but")
            tags = (
                {"city": city_named(typed if has_chinese(typed) else typed.title())}
                if not has_city or follows_city
                else {}
            )
        if tags:
            joined[start:end] = [Token(tokens[start].start, tokens[end - 1].end, fold_text(typed), typed, tags)]
    return joined


def _stands_as_city(typed: str, before: list[Token], after: list[Token]) -> bool:
    previous = before[-1] if before else None
    ends = not after or not after[0].text.isalnum()
    if has_chinese(typed):
        led = previous is None or previous.has("to date search plan") or not previous.text.isalnum()
        rest = [token for token in after if not token.has("of date")]
        cued = bool(rest) and rest[0].has("weather search go days")
        owns = len(after) > 1 and after[0].has("of") and after[1].has("sight category")
        return (led and (cued or owns)) or bool(previous and previous.has("go") and previous.has("to") and ends)
    if previous is None or not previous.has("to and wh"):
        return typed.istitle() and bool(after) and after[0].has("weather sight plan")
    if previous.has("and"):
        return typed.istitle() and len(before) > 1 and before[-2].has("city")
    return typed[0].isupper() or (previous.text.split()[-1] == "in" and (ends or after[0].has("date")))


def _close_name(typed: str, context: Context, *, may_be_city: bool) -> dict[str, object]:
    folded = fold_name(typed)
    if len(folded) < (4 if has_chinese(folded) else 5):
        return {}
    slips = 1 if len(folded) < 9 else 2
    known = (_all_names() if may_be_city else {}) | {fold_name(place.name_en): place for place in context.offer}
    alike = [name for name in known if name[:1] == folded[0] and abs(len(name) - len(folded)) <= slips]
    if not alike:
        return {}
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if (match := process.extractOne(folded, alike, scorer=OSA.distance, score_cutoff=slips)) is None:
        return {}
    meant = known[match[0]]
    if isinstance(meant, str):
        return {"place_ids": (meant,)}
    return {"city" if isinstance(meant, City) else "own_place": meant}


@cache
def _all_names() -> dict[str, str | City | Place]:
    """A place of the guide stands as its id, so that no city's guide is loaded for it."""
    names: dict[str, str | City | Place] = {}
    for key in guide_keys():
        for row in read_guide_file(key)["places"]:
            for name in (row["name_en"], row["name_zh"], *row.get("aliases", ())):
                names[fold_name(name)] = f"{key}.{row['id']}"
    return names | {fold_name(name): city for city in all_cities() for name in (city.name_en, city.name_zh)}
