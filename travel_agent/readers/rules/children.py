"""Children who are listed with their ages: "our two kids (4 and 9)", 两个孩子，一个4岁一个9岁."""

from travel_agent.common.roles import CHILDREN
from travel_agent.language.numerals import parse_whole
from travel_agent.language.scanner import Token
from travel_agent.readers.rules.clauses import Clause

_GROWN_UP = 18
_AMONG_AGES = "and is these pronoun article of has"
_AGE_WORDS = (
    "ages",
    "aged",
    "age",
    "分别",
    "分",
    "别",
    "大",
    "小",
    "老",
    "years",
    "yrs",
    "one",
    "other",
    "youngest",
    "eldest",
)


def listed_ages(clause: Clause) -> tuple[Token, list[Token]] | None:
    """The word for the children, and the words for their ages. One child's age is read as anyone's is."""
    for token in clause.tokens:
        counted = "children" in token.tags.get("party", {})
        if not (counted or (token.tags.get("role") in CHILDREN and not token.has("age"))):
            continue
        rest, later = clause.after(token), clause.following
        while later:
            rest, later = [*rest, *later.tokens], later.following
        ages = []
        for word in rest:
            if word.has("amount") and rest[rest.index(word) + 1 :][:1] and rest[rest.index(word) + 1].has("role"):
                break  # It counts the next ones.
            if years_in(word) is not None:
                ages.append(word)
            elif not (word.is_idle or word.has(_AMONG_AGES) or word.text in _AGE_WORDS or word.text == "一个"):
                break
        is_bracketed = (
            not clause.after(token)
            and len(ages) == 1
            and ages[0].has("amount")
            and clause.following is not None
            and clause.following.tokens == ages
        )
        if len(ages) > 1 or (ages and (counted or is_bracketed)):
            return token, ages
    return None


def years_in(token: Token) -> int | None:
    groups = token.tags.get("age") or token.tags.get("amount") or {}
    if groups.keys() not in ({"age"}, {"high"}) or token.text in ("one", "一"):
        return None
    years = parse_whole(groups.get("age") or groups["high"])
    return years if years < _GROWN_UP else None
