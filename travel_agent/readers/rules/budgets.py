"""Turns a message's amounts into a budget: who and what it is for, and how long it holds."""

from travel_agent.common.preferences import Budget
from travel_agent.language.numerals import parse_whole
from travel_agent.memory.profile import USER
from travel_agent.readers.rules.amounts import Amount, find_amounts
from travel_agent.readers.rules.clauses import TASTE, Clause
from travel_agent.readers.rules.scope import Recorder

_RIDER = "per_person per_group whole_trip per_day with party general stay and self comes these"


def read_budget(recorder: Recorder, clauses: list[Clause]) -> None:
    context = recorder.context
    wished = context.wishes.find("budget")
    held = next((Budget.model_validate(entry.value) for entry in wished or context.profile.find("budget")), None)
    for clause, amount in _gather(recorder, clauses):
        topic = clause.budget_topic
        spoken = topic if topic and topic.has("budget") and not clause.has("budget") else clause
        if clause.names_subject and clause.subjects != spoken.subjects:
            spoken = clause  # "Her budget is 500, mine is 60"
        if spoken.names_subject and USER not in spoken.subjects and not recorder.searching:
            continue
        budget = held = _make_budget(recorder, clause, amount, held)
        lasting = _lasts(recorder, clause, spoken, budget)
        lifts = lasting and not budget.is_set
        recorder.write(
            "budget",
            None if lifts else budget.model_dump(),
            clause.with_previous(spoken),
            lasting=lasting,
            remove=lifts,
        )


def _gather(recorder: Recorder, clauses: list[Clause]) -> list[tuple[Clause, Amount]]:
    """One for each person and scope spoken of: "usually 500, but 100 this time" gives two."""
    found: list[tuple[Clause, Amount]] = []
    for clause in clauses:
        if clause.past or not (clause.is_stated or recorder.searching):
            continue
        for amount in find_amounts(clause, recorder.context, searching=recorder.searching):
            if found and _is_same_budget(found[-1][0], clause):
                found[-1] = found[-1][0], _merge(found[-1][1], amount)
            else:
                found.append((clause, amount))
    return found


def _is_same_budget(first: Clause, second: Clause) -> bool:
    is_other_scope = first.scope != second.scope and (second.this_time or second.has("habit date"))
    return not is_other_scope and not (second.names_subject and first.subjects != second.subjects)


def _merge(first: Amount, second: Amount) -> Amount:
    """A floor and a ceiling make a range. Otherwise the later amount corrects the earlier."""
    currency = second.currency or first.currency
    if first.high is None and second.low is None and second.high is not None:
        return Amount(first.low, second.high, currency)
    if first.low is None and second.high is None and second.low is not None:
        return Amount(second.low, first.high, currency)
    return second._replace(currency=currency)


def _make_budget(recorder: Recorder, clause: Clause, amount: Amount, held: Budget | None) -> Budget:
    """`held` is the budget so far. Its currency carries over, and on a change so does its reach."""
    sentence = filter(None, (clause.previous, clause.following, clause.budget_topic))
    near = [
        clause,
        *(other for other in sentence if other.has("budget whole_trip include") or other.only(_RIDER, "it is not")),
    ]

    is_brief = "plan" in recorder.findings.asks
    if is_brief:  # The rest of its sentence says what it covers.
        near += [one for one in recorder.findings.clauses if one.sentence == clause.sentence and one.has("include")]

    def says(tags: str) -> bool:
        return any(not other.follows(token, "not") for other in near for token in other.tokens if token.has(tags))

    base = held if held and not amount.currency and (says("change") or not says("budget fee")) else Budget()
    sizes = [
        parse_whole(token["party"].get("all"))
        for other in near[::-1]
        if not other.has("go")
        for token in other.find("party")
    ]
    is_each = says("per_person") or sizes[-1:] == [1]
    is_all_in = says("whole_trip") or (says("include") and says("stay eat general"))
    is_whole = is_all_in or ((recorder.findings.days or 0) > 1 and not says("fee per_day"))
    days = recorder.findings.days or len(recorder.context.plan_days) * recorder.context.has_plan
    is_whole |= days > 1 and says("total") and not says("per_day habit")
    is_whole |= is_brief and days != 1 and not says("fee per_day") and bool(days or says("include total"))
    is_for_tickets = clause.has("fee") and clause.has("per_day")
    is_ours = is_whole and any(token["self"] == "many" for one in near for token in one.find("self"))
    home = recorder.context.home_currency or ("CNY" if recorder.findings.lang == "zh" else "USD")
    low = amount.low or 0
    return Budget(
        min=low if amount.high is None else min(low, amount.high),
        max=amount.high,
        currency=amount.currency or (held.currency if held and held.max != 0 else home),
        per="person" if is_each else "group" if sizes or is_ours or says("per_group") else base.per,
        covers="outing"
        if amount.high == 0 or is_for_tickets or (says("per_day") and not is_all_in)
        else "trip"
        if is_whole
        else base.covers,
    )


def _lasts(recorder: Recorder, clause: Clause, spoken: Clause, budget: Budget) -> bool:
    """`spoken` is the clause that names the budget, which may be the one before its amount."""
    context = recorder.context
    if not clause.is_stated or USER not in spoken.subjects or clause.this_time or clause.scope == "trip":
        return False
    if clause.has("habit") or spoken.has("habit") or (clause.scope == "lasting" and clause.has("fee")):
        return True
    if budget.covers == "trip" and (recorder.requesting or context.city):
        return False
    is_mine = spoken.has("budget") and any(token["self"] == "one" for token in spoken.find("self"))
    if is_mine and spoken.scope != "trip":
        return True
    if not recorder.requesting and (clause.has("change instead") or context.topic == "budget"):
        # A change goes to whichever budget is in force.
        return not context.wishes.find("budget") and (bool(context.profile.find("budget")) or not context.city)
    return recorder.lasts(spoken) and (
        spoken.has("budget", TASTE) or spoken.names_subject or recorder.follows_lasting(spoken)
    )
