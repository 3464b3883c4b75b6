"""Which numbers in a clause are a budget, and whether each is its floor or its ceiling."""

from typing import NamedTuple

from travel_agent.common.folding import has_chinese
from travel_agent.language.lexicon import value_of
from travel_agent.language.numerals import parse_number, rough_range
from travel_agent.language.scanner import Token
from travel_agent.readers.context import Context
from travel_agent.readers.rules.clauses import Clause

_BOUNDS = "over under and_over and_under"
_OTHER_COSTS = "eat stay general"
_BEFORE_A_BOUND = "budget fee is per_person to aux want needs self go article sight like add"
_TOO_MUCH = "not refuse reason too_full dislike"
_SMALLEST_BARE = 10  # A smaller number with no currency is a count of something.


class Amount(NamedTuple):
    """With neither bound, the budget is lifted."""

    low: float | None
    high: float | None
    currency: str | None = None


def find_amounts(clause: Clause, context: Context, *, searching: bool) -> list[Amount]:
    if clause.has("unlimited") and (clause.has("budget fee") or "budget" in clause.text.lower()):
        return [Amount(None, None)]
    tokens = [token for token in clause.find("amount") if _is_budget(clause, token, context, searching=searching)]
    amounts = [_read_amount(clause, token, context) for token in tokens]
    if not amounts and _wants_free(clause):
        return [Amount(None, 0)]
    return [amount for amount in amounts if amount[:2] != (None, None)]


def _wants_free(clause: Clause) -> bool:
    if (
        clause.has(_OTHER_COSTS, "resides role sleeps")
        and not clause.has("sight category search days self")
        and not clause.only("fee not", _OTHER_COSTS)
    ):
        return False
    if clause.has(_OTHER_COSTS) and not clause.has("sight category search fee days"):
        return False
    if clause.has("is") and clause.has("it place") and not (clause.searches or clause.has("habit")):
        return False  # "It is free" is about a place.
    if any(not (clause.negates(token) or _is_free_time(clause, token)) for token in clause.find("free")):
        return not clause.has("unlimited neutral")
    # "No entry fee" asks for free places, while "no money" and "no tickets" do not.
    refused = [
        fee for fee in clause.find("fee") if clause.follows(fee, "not", skip="want article has to needs budget aux")
    ]
    refused += [
        fee for fee in clause.find("fee") if clause.precedes(fee, "refuse dislike", skip="sight self these habit")
    ]
    refused = [fee for fee in refused if not clause.precedes(fee, "object")]
    return any(not fee.has("thing_held") for fee in refused) and not clause.has("gone over reason")


def _is_free_time(clause: Clause, free: Token) -> bool:
    """ "Free on Friday", "we have the afternoon free"."""
    is_had = clause.has("has keeps") and clause.follows(free, "date clock day_number days")
    return is_had or clause.precedes(free, "date month")


def _is_budget(clause: Clause, token: Token, context: Context, *, searching: bool) -> bool:
    if any(near and near.has("goods") and not near.has("sight fee") for near in (clause, clause.budget_topic)):
        return False
    if _is_other_cost(clause, token) or (
        clause.follows(token, "not than") and not clause.follows(token, "to", _BOUNDS)
    ):
        return False
    groups = token["amount"]
    has_currency = bool(groups.keys() & {"currency", "currency_after"})
    is_large = (parse_number(groups["high"]) or 0) >= _SMALLEST_BARE
    if not (is_large or has_currency or groups["high"].isdigit() or parse_number(groups["high"]) == 0):
        return False
    if clause.has("budget whole_trip") or (clause.budget_topic and (is_large or has_currency)):
        return True
    is_bare = clause.only("amount change instead no to self want habit this_time now", _BOUNDS)
    is_bare = is_bare or (
        is_large and len(clause.tokens) <= 7 and not clause.has("is role date fact stay eat has tells")
    )
    if is_bare and (context.topic == "budget" or (clause.has("change") and is_large)):
        return True
    bounded = clause.follows(token, "over under", skip="not") or clause.precedes(token, "and_over and_under")
    if has_currency and (searching or bounded or clause.has("habit this_time per_person per_group has include")):
        return True
    is_ticket = clause.has("fee per_person") and (searching or clause.has("habit"))
    return is_large and (bounded or is_ticket or clause.has("per_group include"))


def _is_other_cost(clause: Clause, token: Token) -> bool:
    """A hotel's or a meal's price is not the budget for tickets."""
    cues = [word for word in clause.before(token) if word.has("fee budget sight total", _OTHER_COSTS)]
    cues = [word for word in cues if not (word.has("sleeps") and clause.precedes(word, "under"))]  # "Stay within"
    is_ticket = bool(cues) and cues[-1].has("fee") and clause.has("sight")
    is_other = (cues and cues[-1].has(_OTHER_COSTS)) or (
        clause.precedes(token, "stay eat", skip="with to") and not is_ticket
    )
    return bool(is_other) and not clause.has("whole_trip include")


def _read_amount(clause: Clause, token: Token, context: Context) -> Amount:
    groups = token["amount"]
    signs = [groups.get("currency_after"), groups.get("currency")]
    signs = signs[::-1] if signs[0] in ("元", "块") else signs  # Any money is counted in these.
    currency = _currency(signs[0] or signs[1], clause, context)
    if rough := rough_range(groups["high"]):
        return Amount(*rough, currency)
    low, high = parse_number(groups["low"]) if "low" in groups else None, parse_number(groups["high"])
    if low is not None and high is not None:
        if low > high or (clause.has("change") and clause.follows(token, "from")):
            return Amount(None, high, currency)  # "From 500 to 300" is a change, not a range.
        # In 两到三百 and "2-3k" both ends share the unit.
        units = [unit for unit in (10_000, 1000, 100) if low < _SMALLEST_BARE and high % unit == 0]
        return Amount(low * (units[0] if units and not groups["high"].isdigit() else 1), high, currency)
    bound = next((word for word in clause.before(token)[:-4:-1] if word.has("over under")), None)
    if bound and not clause.precedes(token, "and_under"):
        is_floor = bound.has("over") != clause.follows(bound, "not dislike", skip=_BEFORE_A_BOUND + " others")
        is_floor &= not (bound.has("over") and any(word.has(_TOO_MUCH) for word in clause.after(token)))
    else:
        is_floor = clause.precedes(token, "and_over") and not clause.has("not refuse reason")
    return Amount(high, None, currency) if is_floor else Amount(None, high, currency)


def _currency(symbol: str | None, clause: Clause, context: Context) -> str | None:
    """¥ is the yuan, except to someone writing English about Japan."""
    cities = [token["city"] for token in clause.find("city")] or [context.city]
    if symbol == "¥" and not has_chinese(clause.text) and any(city and city.currency == "JPY" for city in cities):
        return "JPY"
    return value_of("currency", symbol) if symbol else None
