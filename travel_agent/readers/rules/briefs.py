"""A trip brief says many things at once. Read as a whole, it settles what its clauses alone leave open."""

from itertools import pairwise

from travel_agent.language.scanner import Token
from travel_agent.memory.profile import USER
from travel_agent.places.place import City
from travel_agent.readers.rules.clauses import TASTE, Clause
from travel_agent.readers.rules.scope import Recorder
from travel_agent.readers.rules.stance import stance_on

_AGAINST = "not refuse no dont remove dislike rules_out_kind"
_PARTS = (
    "city region",
    "days",
    "date",
    "budget whole_trip per_person",
    "party role alone",
    "category",
    "transport_mode",
)


def is_brief(clauses: list[Clause]) -> bool:
    """Who would say where, for how long, for how much and what they want, if not to get a plan?"""
    told = [any(clause.has(tags) and not clause.past for clause in clauses) for tags in _PARTS]
    return len(clauses) >= 4 and told[0] and sum(told) >= 5


def read_wants(recorder: Recorder, clauses: list[Clause]) -> None:
    """Every kind that it names is wanted or unwanted. A plan leans towards a kind, and is not filtered by it."""
    findings = recorder.findings
    own = (edit for edit in (*findings.lasting, *findings.wishes) if edit.owner == USER)
    told = {edit.value for edit in own if edit.key.endswith("_types")}
    for clause in (one for one in clauses if not one.past):
        for token in clause.find("category"):
            sign = _sign_of(clause, token)
            is_part = sign < 0 and token.has("trait") and (token["trait"] == "market" or "shopping" in told)
            if sign and token["category"] not in told and not (is_part or clause.follows(token, "place")):
                told.add(token["category"])
                key = "attraction_types" if sign > 0 else "avoided_types"
                recorder.write(key, token["category"], clause.text, lasting=False)


def _sign_of(clause: Clause, kind: Token) -> int:
    """A refusal may follow its kind in any words: "hiking is out", 寺庙就不用排了."""
    stance, before = stance_on(clause, kind), clause.before(kind)
    start = max((index + 1 for index, word in enumerate(before) if word.has("and but")), default=0)
    lead = (
        before[start:]
        if not (before[start - 1 : start] and before[:start][-2:-1] and before[start - 2].has("category"))
        else before
    )
    if stance.sign <= 0 or any(word.has("want needs", TASTE) for word in lead):
        return stance.sign
    rest = clause.after(kind)
    end = next(
        (
            i
            for i, word in enumerate(rest)
            if word.has("but self")
            or (word.has("not") and rest[i + 1 :][:1] and rest[i + 1].has("category"))
            or (word.has("category") and i and rest[i - 1].has(_AGAINST))
        ),
        len(rest),
    )
    negations = [
        word for word in rest[:end] if word.has(_AGAINST) and not clause.precedes(word, "category transport_mode")
    ]
    is_insisted = any(word.has("must_have") for word in rest[:end])
    is_out = bool(rest) and rest[-1].text == "out" and clause.follows(rest[-1], "is")
    is_none = bool(before) and before[-1].text in ("zero", "0")
    return -1 if (negations and not is_insisted) or is_out or is_none else 1


def choose_destinations(found: list[tuple[Clause, Token]]) -> list[City]:
    """A brief also names where one lives, and what was thought of first. Cities of one trip stand together."""
    cities = list({token["city"].key: token["city"] for _, token in found}.values())
    is_tour = any(
        one is not other and one["city"] != other["city"] and _are_joined(clause, one, later, other)
        for (clause, one), (later, other) in pairwise(found)
    )
    if is_tour or len(cities) < 2:
        return cities
    settled = [
        token for clause, token in found if clause.has("settles") or (clause.joiner and clause.joiner.has("but"))
    ]
    going = [
        token
        for clause, token in found
        if clause.follows(token, "go to departs") and not clause.follows(token, "resides", skip="to")
    ]
    heading = [
        token
        for token in going
        if not any(word.text == "in" for clause, one in found if one is token for word in clause.before(one)[-1:])
    ]
    return [(settled[-1:] or heading or going or [found[-1][1]])[0]["city"]]


def _are_joined(clause: Clause, one: Token, later: Clause, other: Token) -> bool:
    if clause is later:
        return all(
            word.is_idle or word.has("and listing days amount then city to") for word in clause.between(one, other)
        )
    is_next = later.has("then") or bool(later.joiner and later.joiner.has("then")) or later.only("city and")
    return is_next or (clause.has("days") and later.has("days"))
