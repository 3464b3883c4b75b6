"""Names that no table holds: a list of places for a plan, and somewhere to look near."""

import re

from travel_agent.common.folding import has_chinese
from travel_agent.language.scanner import Token
from travel_agent.places.cities import all_cities
from travel_agent.places.guide import guide_keys
from travel_agent.readers.context import Context
from travel_agent.readers.rules.briefs import is_brief
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.findings import Findings

_OPENS_A_LIST = re.compile(
    r"(?i)(?:\b(?:to see|to visit|include|including|must[- ]sees?)\b:?|[:：]|想去|想看|要去|包括|必去)\s*"
)
_BETWEEN = re.compile(r"\s*(?:[,，、;；\n]|\band\b|和|还有)\s*")
_ARTICLE = re.compile(r"(?i)^(?:and |the |a day in |a )+")
_NO_NAME = (
    "self not want like dislike date days clock amount party role budget search plan "
    "arrange request wh transport_mode activity_level need weather"
)
_FEWEST_ALONE, _LONGEST_NAME = 3, 8


def read_place_list(text: str, tokens: list[Token], context: Context, findings: Findings) -> None:
    """Beside a request for a plan, or as a whole message once a city is known."""
    is_planning = "plan" in findings.asks
    if not (is_planning or context.city) or "?" in text or "？" in text:
        return
    if is_brief(findings.clauses):
        return
    for start in dict.fromkeys([*(match.end() for match in _OPENS_A_LIST.finditer(text)), 0]):
        end = re.compile(r"[.。!！](?:\s|$)|。|$").search(text, start)
        names = _names_in(text, (start, end.start() if end else len(text)), tokens, context)
        # Items that tell of dates, days or people are the terms of a trip, and no list of places.
        has_terms = any(word.has("days party couple from") for _, words in names for word in words)
        if (
            not has_terms
            and len(names) >= (2 if is_planning and start else _FEWEST_ALONE)
            and (is_planning or not context.has_plan or start)
        ):
            listed = [token for _, words in names for token in words]
            findings.trip.unlisted += [name for name, words in names if not any(word.has("place") for word in words)]
            findings.legs = [
                leg
                for leg in findings.legs
                if not any(one.tags.get("city") == leg[0] for one in listed)
                or any(one.tags.get("city") == leg[0] and one not in listed for one in tokens)
            ]
            findings.asks = (findings.asks - {"search", "general", "vague", "eat"}) | {"plan"}
            findings.kinds, findings.feedback, findings.facts, findings.unread, findings.day = (
                [],
                None,
                [],
                [],
                findings.day if is_planning else None,
            )
            findings.lists_places = True
            return


def _is_doubtful_city(token: Token, tokens: list[Token], context: Context) -> bool:
    """Only its position made it a city, and it stands among sights, or the city under discussion is short of them."""
    city = token.tags.get("city")
    if not (city and context.city) or city in (context.city, *context.own_cities, *all_cities()):
        return False
    return context.city.key not in guide_keys() or any(one.has("category place") for one in tokens)


def _names_in(text: str, span: tuple[int, int], tokens: list[Token], context: Context) -> list[tuple[str, list[Token]]]:
    """The run of names that the span opens with. Nothing, if it goes on as a sentence."""
    cuts = [span[0], *(at for match in _BETWEEN.finditer(text, *span) for at in match.span()), span[1]]
    names, others = [], 0
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        name = _ARTICLE.sub("", text[start:end].strip())
        words = [one for one in tokens if end - len(name) <= one.start < end]
        is_proper = has_chinese(name) or any(word[:1].isupper() for word in name.split())
        is_doubtful = len(words) == 1 and _is_doubtful_city(words[0], tokens, context)
        is_long = len(words) > 1 or " " in name  # A guide's name that is set in no city is one token, with no tag.
        is_own = any(one.is_unknown or one.has("place") for one in words) or (is_long and is_proper)
        is_sentence = any(one.has(_NO_NAME) and not (one.has("date") and len(words) > 2 and is_proper) for one in words)
        if (
            name
            and is_proper
            and (is_own or is_doubtful)
            and not is_sentence
            and len(words) <= _LONGEST_NAME
            and (is_doubtful or not all(one.has("city region") for one in words))
        ):
            names.append((name, words))
        else:
            others += bool(name)
    return names if others <= 1 else []


def read_near(clauses: list[Clause], findings: Findings) -> None:
    """ "Near Hackney", "near the hotel", 酒店附近."""
    for clause in clauses:
        for token in clause.find("near") if not clause.has("sleeps place") or clause.has("stay") else ():
            is_chinese = has_chinese(token.text)
            side = (
                clause.before(token)[::-1]
                if is_chinese
                else [one for one in clause.after(token) if not (one.text in ("the", "to") or one.has("my"))]
            )
            words = side[
                : next((at for at, one in enumerate(side) if not (one.is_unknown or one.has("stay"))), len(side))
            ]
            if words and (clause.question or findings.asks & {"search", "eat"}):
                findings.near = clause.excerpt(*sorted((words[0], words[-1]), key=lambda one: one.start))
                findings.asks -= {"stay", "general", "vague"}
                findings.asks |= set() if "eat" in findings.asks else {"search"}
                findings.leanings = [one for one in findings.leanings if one != "far"]
