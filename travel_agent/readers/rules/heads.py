"""Adds up the people that a message lists: "me, the wife and our 3 boys", "four adults, a child and a senior"."""

from dataclasses import dataclass, field

from travel_agent.common.roles import CHILDREN, MEMBERS
from travel_agent.language.numerals import parse_whole
from travel_agent.language.scanner import Token
from travel_agent.readers.rules.clauses import TASTE, Clause
from travel_agent.readers.rules.findings import Findings

_PAIRS = ("parents", "grandparents")
_BEFORE_A_HEAD = "my article count amount age of ordinary"
_JOINING = "and with listing"


@dataclass
class Heads:
    size: int = 0  # 0 also when a part has no number, as "some friends".
    children: int = 0
    seniors: int = 0
    is_list: bool = False  # The speaker lists themselves with the others, so nobody is missing.
    roles: set[str] = field(default_factory=set)
    quote: str = ""


def count_heads(clauses: list[Clause], findings: Findings, *, ages_listed: int) -> Heads:
    counts: dict[str, int | None] = {}  # By role, so that someone who is named twice counts once.
    heads, has_speaker = Heads(), False
    for clause in clauses:
        is_habit = clause.scope == "lasting" and not clause.has("party")
        for token in clause.tokens:
            groups = token.tags.get("party", {})
            counts |= {name: parse_whole(groups[name]) for name in ("adults", "children", "seniors") if name in groups}
            if "some" in groups:
                counts[token.text] = parse_whole(groups["some"])
                has_speaker |= clause.follows(token, _JOINING, skip="my") and not (clause.following or clause).has(
                    "include"
                )
            elif not is_habit and (name := _kind_of_head(clause, token)) and _is_listed(clause, token, findings):
                number = how_many(clause, token, ages_listed)
                if (
                    token.has("age")
                    and "child" in counts
                    and number == 1
                    and not clause.follows(token, _JOINING, skip=_BEFORE_A_HEAD)
                ):
                    continue
                counts[name] = max(number or 0, counts.get(name) or 0) or None
                heads.quote, has_speaker = heads.quote or clause.text, True
                heads.is_list |= _lists_speaker(clause)
    for wide, members in MEMBERS.items():  # "My parents", and then "my mum".
        counts = {
            name: count
            for name, count in counts.items()
            if not (counts.get(wide) and name in members and wide != "family")
        }
    if "adults" in counts:  # They hold the speaker and every grown-up who is named.
        counts = {name: count for name, count in counts.items() if name in (*CHILDREN, "adults", "children", "seniors")}
    if "children" in counts:
        counts = {name: count for name, count in counts.items() if name not in CHILDREN}
    heads.children = sum(count or 0 for name, count in counts.items() if name in ("child", "children"))
    heads.seniors, heads.roles = counts.get("seniors") or 0, set(counts)
    if counts and all(counts.values()):
        heads.size = sum(filter(None, counts.values())) + (has_speaker and "adults" not in counts)
    return heads


def number_before(clause: Clause, token: Token) -> int | None:
    for word in clause.before(token)[:-5:-1]:
        if word.has("count") or word.tags.get("amount", {}).keys() == {"high"}:
            return parse_whole(word.tags.get("count", {}).get("count") or word["amount"]["high"]) or None
        if "all" in word.tags.get("party", {}) and token.has("drops_out"):
            return parse_whole(word["party"]["all"])
        if not (word.is_idle or word.is_unknown or word.has("age has another")):
            break
    return None


def _kind_of_head(clause: Clause, token: Token) -> str | None:
    if token.has("role") and not token.has("senior"):
        is_owner = clause.precedes(token, "of") and clause.precedes(token, "role", skip="of")
        return None if is_owner else str(token["role"])
    is_counted = number_before(clause, token) or clause.follows(token, "article")
    return "couple" if token.has("couple") else "seniors" if token.has("senior") and is_counted else None


def how_many(clause: Clause, token: Token, ages_listed: int) -> int | None:
    role, number = token.tags.get("role"), number_before(clause, token)
    if token.has("couple") or role in _PAIRS or token.has("in_laws"):
        return 2 * (number or 1) if token.has("couple") else 2
    if role in CHILDREN and ages_listed:
        return number or ages_listed
    is_plural = token.text.endswith(("s", "们", "children")) and token.text not in ("missus", "sis", "boss")
    return number or (None if is_plural or role == "family" else 1)


def _is_listed(clause: Clause, token: Token, findings: Findings) -> bool:
    """As one of those who go, and not as someone who is only spoken of."""
    if (
        clause.has("absent drops_out")
        or clause.follows(token, "not", skip="with self want")
        or clause.precedes(token, "says hearsay not refuse")
    ):
        return False
    skipped = [
        word
        for word in clause.before(token)
        if word.has("with") or not (word.is_idle or word.is_unknown or word.has(_BEFORE_A_HEAD))
    ]
    while skipped and skipped[-1].has("self") and not skipped[-1].text.isascii() and skipped[:-1]:
        skipped.pop()  # 我跟我妈
    if skipped and skipped[-1].has(_JOINING, "party role"):
        return not clause.has(TASTE) or bool(findings.coming)
    opens = all(word.has("self is it") for word in skipped)
    continues = (
        clause.previous is not None and clause.previous.has("role party self") and not clause.has(TASTE, "fear needs")
    )
    is_item = clause.only("role self age amount count article senior couple to", _JOINING) or clause.precedes(
        token, _JOINING
    )
    return opens and ((is_item and (continues or _lists_speaker(clause))) or clause.has("comes"))


def _lists_speaker(clause: Clause) -> bool:
    """ "My wife and I", "me, my wife…", 我和我妈."""
    earlier = clause.previous
    if earlier and earlier.has("self alone") and earlier.tokens[-1].has("self alone") and not earlier.has("with to"):
        return True
    speakers = [token for token in clause.tokens if token.has("self alone") and not token.has("my")]
    is_joined = any(clause.precedes(token, "and listing") or clause.follows(token, "and") for token in speakers)
    is_of_outing = not clause.has(TASTE, "fear habit diet rules_out condition allergy")
    return (is_joined and is_of_outing) or (earlier is not None and earlier.has("role") and _lists_speaker(earlier))
