"""The party of a trip brief. There, whoever is named comes along, unless the brief says otherwise."""

from collections.abc import Iterator

from travel_agent.common.roles import CHILDREN, MEMBERS
from travel_agent.language.numerals import parse_whole
from travel_agent.language.scanner import Token
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.heads import how_many, number_before

_GROWN = ("adults", "couple", "parents counted")
_NOT_COMING = "absent drops_out visits says hearsay search you"


def call_roll(clauses: list[Clause], *, ages_listed: int) -> int:
    """0 when nobody is named, or some are named without a number."""
    counts: dict[str, int | None] = {}
    holds_speaker = False
    for clause in (one for one in clauses if not one.has(_NOT_COMING)):
        for token in clause.tokens:
            for name, count in _heads_in(clause, token, ages_listed):
                counts[name] = max(count or 0, counts.get(name) or 0) or None
                holds_speaker |= _holds_speaker(clause, token, name, count)
    counts = _without_repeats(counts)
    if not counts or not all(counts.values()):
        return 0
    size = sum(filter(None, counts.values()))
    families = [number_before(one, token) for one in clauses for token in one.find("households")]
    if any(one.has("each") and one.has("households party") for one in clauses):
        size *= next(filter(None, families), 1)
    is_counted_in = any(
        one.has("include one_of_them") and one.has("self") and not one.has("amount stay general") for one in clauses
    )
    return size + (not (holds_speaker or is_counted_in or any(one.has("one_of_them") for one in clauses)))


def _heads_in(clause: Clause, token: Token, ages_listed: int) -> Iterator[tuple[str, int | None]]:
    groups, number = token.tags.get("party", {}), number_before(clause, token)
    yield from ((name, parse_whole(groups[name])) for name in ("adults", "children", "seniors") if name in groups)
    if "all" in groups and clause.follows(token, "my"):  # "Our two lads"
        yield "children", parse_whole(groups["all"])
    elif "some" in groups:
        yield token.text, parse_whole(groups["some"])
    elif token.has("twins"):
        yield "twins", 2
    elif token.has("couple") or (token.has("pair spouses") and not clause.has("role") and token.text != "honeymoon"):
        yield "couple", 2 * (number or 1)
    elif token.has("spouses"):
        yield "partner", 1
    elif token.has("in_laws"):
        yield "in-laws", 2
    elif token.has("role") and not _only_describes(clause, token):
        role = str(token["role"])
        if token.has("senior") and (number or clause.follows(token, "article")):
            yield "seniors", number or 1
        elif role == "parents" and number:
            yield "parents counted", number
        elif role != "family":
            # "A teen and a child" are two, while "our kid" after either is one of them.
            is_new = role == "child" and (number or clause.follows(token, "article"))
            count = number or (1 if is_new else how_many(clause, token, ages_listed))
            yield (f"child {token.text}" if is_new else role), count
    elif (
        token.has("age")
        and token.text.endswith("old")
        and clause.follows(token, "my it pronoun article")
        and not clause.precedes(token, "role twins")
    ):
        yield f"child {token.text}", 1


def _only_describes(clause: Clause, token: Token) -> bool:
    """ "My sister's boy" is one person, and "child tickets" nobody."""
    is_owner = clause.precedes(token, "of") or any(word.text in ("'s", "的") for word in clause.after(token)[:1])
    later = [word for word in clause.after(token)[:3] if word.has("role fee")]
    return (is_owner and bool(later)) or clause.precedes(token, "fee") or clause.follows(token, "not")


def _holds_speaker(clause: Clause, token: Token, name: str, count: int | None) -> bool:
    """ "Two couples", "three sisters here" and 我们五个同学 do; "me and two couples" does not."""
    before = [
        word for word in clause.before(token) if not (word.is_idle or word.is_unknown or word.has("count amount"))
    ]
    is_beside = any(word.has("self") for word in before) and before[-1].has("and with listing")
    if name in _GROWN:
        return name == "adults" or token.has("pair") or not (is_beside or clause.follows(token, "another"))
    is_us = all(
        word.has("self is") and word.tags.get("self", "many") == "many" and not word.has("my") for word in before
    )
    opens = bool(before) or clause.previous is None
    return (
        (count or 0) > 1
        and is_us
        and opens
        and not name.startswith("child")
        and name not in (*CHILDREN, "parents", "twins")
    )


def _without_repeats(counts: dict[str, int | None]) -> dict[str, int | None]:
    def is_child(name: str) -> bool:
        return name.startswith("child") or name in (*CHILDREN, "twins")

    young = {name: count for name, count in counts.items() if is_child(name)}
    grown = {name: count for name, count in counts.items() if not is_child(name)}
    # The children may be told in several ways. Each way is a count of them all, and the largest stands.
    ways = [
        young.get("children") or 0,
        young.get("child") or 0,
        sum(count or 0 for name, count in young.items() if name.startswith("child ")),
        sum(count or 0 for name, count in young.items() if name in (*CHILDREN[1:], "twins")),
    ]
    for wide, members in MEMBERS.items():
        grown = {name: count for name, count in grown.items() if not (grown.get(wide) and name in members)}
    if "adults" in grown or "couple" in grown:
        grown = {name: count for name, count in grown.items() if name not in ("wife", "husband", "partner")}
    return grown | ({"children": max(ways) or None} if young else {})
