"""Which numbers in a clause are an age, whose it is, and whether it is exact."""

from typing import NamedTuple

from travel_agent.language.numerals import parse_whole, rough_range
from travel_agent.language.scanner import Token
from travel_agent.memory.profile import USER
from travel_agent.readers.context import Context
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.mentions import Mention

_GROWN_UP, _OLDEST = 18, 120
_HEDGES_BEFORE, _HEDGES_AFTER = "over under roughly", "and_over and_under roughly"
_BEFORE_AN_AGE = f"now these not {_HEDGES_BEFORE}"


class Age(NamedTuple):
    """A rough one is a bound or a decade: "over 70", 七十多."""

    token: Token
    years: int
    is_rough: bool


def find_ages(clause: Clause, context: Context) -> list[Age]:
    """The clause's subjects must have been read."""
    tokens = clause.find("age") or [token for token in clause.find("amount") if _is_bare_age(clause, token, context)]
    return [age for token in tokens if (age := _read_age(clause, token)).years <= _OLDEST]


def mark_children(clause: Clause) -> None:
    """In "our 6-year-old", the age is all that names the child."""
    for token in clause.find("age"):
        is_noun = clause.follows(token, "my has with", skip="article self") and "decade" not in token["age"]
        is_noun |= any(word.text == "the" for word in clause.before(token)[-1:]) and "decade" not in token["age"]
        is_noun |= (
            token is clause.tokens[0] and clause.precedes(token, "of") and clause.has("fear allergy diet")
        )  # 9岁的…
        is_noun &= not clause.precedes(token, "role person") and not clause.follows(token, "role", skip="has")
        if is_noun and _read_age(clause, token).years < _GROWN_UP:
            token.tags = {**token.tags, "role": "child"}


def owner_of_age(clause: Clause, age: Token, resolved: list[tuple[Mention, list[str]]]) -> list[str]:
    """The person whom it stands just before, as in 五岁的儿子, or else the last one named before it."""
    later = [found for found in resolved if found[0].last.start >= age.start]
    if later and all(word.has("of self") or word.is_idle for word in clause.between(age, later[0][0].last)):
        return later[0][1]
    earlier = [labels for mention, labels in resolved if mention.last.start < age.start]
    return earlier[-1] if earlier else [] if resolved else [label for label in clause.subjects if label != USER]


def is_afterthought(clause: Clause) -> bool:
    """ "…with my parents, both over 70": it says only how old those just named are."""
    follows_people = clause.previous is not None and clause.previous.has("role person")
    is_bare = clause.only("age amount is these everything and to", _HEDGES_BEFORE, _HEDGES_AFTER)
    return follows_people and ((is_bare and clause.has("age these")) or clause.tokens[0].text == "who")


def _is_bare_age(clause: Clause, token: Token, context: Context) -> bool:
    if token["amount"].keys() != {"high"} or clause.has("budget fee") or clause.precedes(token, "role per_person"):
        return False
    verbs = [word for word in clause.before(token) if word.has("is")][-1:]
    is_of_other = any(clause.follows(verb, "pronoun others") for verb in verbs)  # "…and he's 80", "…, who is 7"
    if clause.subjects != [USER] or is_of_other:
        return clause.follows(token, "is role pronoun person", skip=_BEFORE_AN_AGE)
    is_own = clause.names_subject and not (context.topic == "budget" or clause.budget_topic or clause.has("my"))
    return is_afterthought(clause) or (is_own and clause.follows(token, "is", skip=_BEFORE_AN_AGE))


def _read_age(clause: Clause, token: Token) -> Age:
    groups = token.tags.get("age") or {"age": token["amount"]["high"]}
    written = groups.get("age") or groups["decade"]
    before, after = clause.before(token)[-1:], clause.after(token)[:1]
    is_rough = (
        bool(groups.keys() & {"decade", "rough"} or rough_range(written))
        or token.text.endswith(("多", "来"))
        or any(word.has(_HEDGES_BEFORE) for word in before)
        or any(word.has(_HEDGES_AFTER) for word in after)
    )
    years = parse_whole(written.removesuffix("s").replace("tie", "ty").rstrip("'"))
    years *= 10 if years < 10 and "decade" in groups else 1  # 八旬
    years += 7 if "late" in groups else 5 if "mid" in groups else 0
    return Age(token, years - any(word.has("under") for word in before), is_rough)
