"""Clauses that ask for something to be left alone: "don't remove the Louvre", 第一天不变."""

from travel_agent.language.scanner import Token
from travel_agent.readers.rules.clauses import Clause

_CHANGES = "remove cancel forget swap replace move add unlock undo anew change touch"
_BEFORE = "want needs to you self with repeat"


def is_prohibition(clause: Clause) -> bool:
    """The other rules would find its verb and do just that, so they never see such a clause."""
    if clause.has("unchanged") and clause.has("day_number date") and not clause.has("city search amount"):
        return True
    if clause.has("lock") and clause.has("day_number date") and not clause.has("place ordinal it category"):
        return not clause.has("day_part time_off lighter activity_level")  # "Keep day 1"
    return any(_forbids(clause, token) for token in clause.find("dont")) and not clause.has("wh")


def _forbids(clause: Clause, dont: Token) -> bool:
    """不要 is a verb of its own too: 不要故宫了换一个 forbids nothing, and 别把故宫删了 does."""
    if any(token.has("remind") and clause.precedes(token, "self") for token in clause.before(dont)):
        return False  # It is what to be reminded of.
    rest = clause.after(dont)
    if rest and rest[0].text in ("把", "将"):
        return any(token.has(_CHANGES) for token in rest)
    verb = next((token for token in rest if token.has(_CHANGES) or not (token.is_idle or token.has(_BEFORE))), None)
    # "Don't add any temples" and "don't add anything over 20 euros" state a limit.
    is_limit = clause.has("category need trait ingredient amount day_part") and not clause.has("like dislike stored")
    return verb is not None and verb.has(_CHANGES) and not (verb.has("add") and is_limit)
