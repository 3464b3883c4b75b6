"""Where and when a request is for. An origin, or something taken back, is not it."""

from datetime import date, timedelta

from travel_agent.language.numerals import parse_whole
from travel_agent.language.scanner import Token
from travel_agent.places.hours import DayPart
from travel_agent.readers.context import Context
from travel_agent.readers.entities.when import (
    count_days,
    numbered_day,
    resolve_clock,
    resolve_day,
    resolve_end,
    resolve_month,
)
from travel_agent.readers.rules.briefs import choose_destinations, is_brief
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.findings import Findings

_VAGUE = {"whole_week", "weekend", "holiday"}
_LONGEST_STAY = 90


def read_where(clauses: list[Clause], context: Context, findings: Findings) -> None:
    destinations = _find_destinations(clauses, context, findings)
    cities = list({token["city"].key: token["city"] for _, token in destinations}.values())
    regions = [
        t for c in clauses if not c.past for t in c.find("region") if not (_is_origin(c, t) or _is_dropped(c, t))
    ]
    if regions and all(token.has("region") for _, token in destinations):
        findings.region, destinations, cities = regions[-1]["region"], [], []
    if "plan" in findings.asks and is_brief(clauses) and destinations:
        cities = choose_destinations(destinations)
    lengths = _find_lengths(clauses)
    if len(lengths) == 1 and any(clause.has("each") and clause.has("days") for clause in clauses):
        lengths *= len(cities) or 1
    if len(lengths) == len(cities) + 1 > 2 and sum(lengths) == 2 * max(lengths):
        lengths.remove(max(lengths))  # The total, said beside its parts.
    is_split = len(lengths) == len(cities) > 1
    findings.days = (sum(lengths) if is_split else lengths[-1] if lengths else None) or None
    if (
        findings.days
        and context.days
        and not cities
        and any(c.has("add fewer") or "extra" in t["days"] for c in clauses for t in c.find("days"))
    ):
        fewer = any(clause.has("fewer") for clause in clauses)
        findings.days = max(1, context.days + (-findings.days if fewer else findings.days))
    if not lengths and "plan" in findings.asks and any("day trip" in one.text.lower() for one in clauses):
        findings.days = 1
    if is_split and not findings.asks & {"search", "weather"}:
        findings.asks.add("plan")
    if "plan" in findings.asks:
        findings.legs = [(city, lengths[index] if is_split else None) for index, city in enumerate(cities)]
        return
    forecast_for = [
        t for c in clauses if c.has("weather") for t in c.find("city") if not (_is_dropped(c, t) or t.has("region"))
    ]
    searched = [token for clause, token in destinations if clause.searches and "correct" not in findings.asks]
    chosen = (forecast_for if "weather" in findings.asks else []) or searched or [token for _, token in destinations]
    if chosen:
        findings.legs = [(chosen[-1]["city"], None)]
    elif findings.origin and (
        context.awaiting == "city"
        or (not context.city and findings.asks & {"weather", "search"} and "destinations" not in findings.asks)
    ):
        findings.legs = [(findings.origin, None)]


def read_when(clauses: list[Clause], context: Context, findings: Findings) -> None:
    current = [clause for clause in clauses if clause.question or not clause.past]
    about_trip = [clause for clause in current if not (clause.has("booked") and clause.has("place clock"))]
    dated = [(c, t) for c in about_trip for t in c.find("date") if not _is_dropped(c, t)]
    dated = [
        (clause, token) for clause, token in dated if not _is_recalled(clause, resolve_in_plan(token, context), context)
    ]
    dated = [(c, t) for c, t in dated if c.follows(t, "change move", skip="to it")] or dated
    # A vague day gives way to an exact one, and a day in passing to the day asked about.
    exact = [(clause, token) for clause, token in dated if not token["date"].keys() & _VAGUE] or dated
    asked = [(clause, token) for clause, token in exact if clause.has("weather") or clause.searches] or exact
    if "plan" in findings.asks and any(clause.follows(token, "starts") for clause, token in asked[1:]):
        asked = asked[next(n for n, (clause, token) in enumerate(asked) if clause.follows(token, "starts")) :]
    days = [day for _, token in asked if (day := resolve_in_plan(token, context))]
    findings.needs_clock = bool(asked) and not days
    if days:
        corrects = "correct" in findings.asks
        findings.day = days[-1] if corrects else days[0]
        last = None if corrects else _last_day(days[0], asked, context)
        if last and 0 < (last - days[0]).days < _LONGEST_STAY:
            findings.days = findings.days or (last - days[0]).days + 1
        if "weekend" in asked[0][1]["date"] and "plan" in findings.asks:
            findings.days = findings.days or 7 - days[0].weekday()
        if asked[0][1]["date"].keys() & {"weekend", "whole_week"} and findings.day == days[0]:
            findings.days_covered = 7 - days[0].weekday()
    elif (number := findings.trip.day_number) and (findings.facts or "weather" in findings.asks):
        findings.day = _day_of_trip(number, context)
    elif context.now and any(_wants_it_now(clause, context) for clause in clauses):
        findings.day = context.now.date()
    for token in (token for clause in current for token in clause.find("month")):
        findings.month = resolve_month(token["month"], context.now)
    findings.part = next(filter(None, (_part_of_day(clause, context, findings) for clause in current)), None)


def _wants_it_now(clause: Clause, context: Context) -> bool:
    """In "how does the plan look now?", the word moves no date."""
    return clause.searches and clause.has("at_once") and not (context.plan_days and clause.has("plan arrange"))


def _day_of_trip(number: int, context: Context) -> date | None:
    if planned := context.plan_days:
        return numbered_day(planned[0], number, len(planned)) if number <= len(planned) else None
    return (
        numbered_day(context.day, number, context.days or 0) if context.day and (number > 0 or context.days) else None
    )


def _part_of_day(clause: Clause, context: Context, findings: Findings) -> DayPart | None:
    """When the sights are wanted for. A time of arriving, or one that is ruled out, is not it."""
    follows_up = context.topic == "search" and clause.only("clock date wh to and any")
    is_bare = "search" in findings.asks and clause.only("clock date city to go want self")
    if not (clause.searches or follows_up or is_bare) or clause.has("arrive leave not except"):
        return None
    clocks = clause.find("clock")
    found = resolve_clock(clocks[0] if clocks else None, clause.find("clock date"))
    if found is None or found[1] or len(clocks) > 1:  # "At 8" may be either, and two times are a range.
        return None
    return "morning" if found[0].hour < 12 else "afternoon" if found[0].hour < 18 else "evening"


def _is_recalled(clause: Clause, day: date | None, context: Context) -> bool:
    """ "I walked a lot yesterday", 上周刚去过: the day is told of, not asked for."""
    is_over = bool(day and context.now and day < context.now.date())
    tells = clause.has("self reason place") and not clause.has("want go weather")
    return is_over and tells and not (clause.question or clause.searches)


def resolve_in_plan(token: Token, context: Context) -> date | None:
    if "onward" not in token["date"] and "back" not in token["date"]:
        day = resolve_day(token["date"], context.now)
        if day and context.has_plan and context.plan_days and token["date"].keys() == {"weekday"}:
            # The Saturday of the plan, or else the one nearest to its start.
            first = context.plan_days[0]
            ahead = first + timedelta(days=(day.weekday() - first.weekday()) % 7)
            behind = ahead - timedelta(days=7)
            is_nearer = ahead not in context.plan_days and day <= behind and first - behind < ahead - first
            return behind if is_nearer else ahead
        if day and context.has_plan and token["date"].keys() == {"day"}:
            return next((planned for planned in context.plan_days if planned.day == day.day), day)
        return day
    return context.day + timedelta(days=1 if "onward" in token["date"] else -1) if context.day else None


def _last_day(first: date, dated: list[tuple[Clause, Token]], context: Context) -> date | None:
    """The end of "12-15 May", "from Friday to Sunday" or "out on the 16th, home on the 19th"."""
    clause, token = dated[0]
    if "end_day" in token["date"]:
        groups = token["date"]
        end = {"day": groups["end_day"]} | ({"month": groups["end_month"]} if "end_month" in groups else {})
        return resolve_end(end, first) or resolve_day(end, context.now)
    if len(dated) < 2 or context.now is None:
        return None
    other_clause, other = dated[1]
    is_joined = clause is other_clause and all(
        word.is_idle or word.has("to and until") or not word.text.isalnum() for word in clause.between(token, other)
    )
    is_return = (
        other_clause.has("leave until")
        or clause.has("arrive")
        or other_clause.follows(other, "to")
        or (clause.following is other_clause and other_clause.only("date"))
    )
    return (
        resolve_end(other["date"], first) or resolve_day(other["date"], context.now) if is_joined or is_return else None
    )


def _find_destinations(clauses: list[Clause], context: Context, findings: Findings) -> list[tuple[Clause, Token]]:
    found: list[tuple[Clause, Token]] = []
    is_request = any(clause.searches or clause.has("want") for clause in clauses)
    for clause in clauses:
        # "I have never been to Rome, any ideas?"
        is_untried = is_request and any(clause.negates(token) for token in clause.find("reason"))
        is_remark = clause.is_stated and clause.has("habit reason") and not clause.has("date days")
        is_only_talk = clause.past or (is_remark and not (clause.searches or is_untried))
        for token in clause.find("city"):
            if _is_origin(clause, token):
                findings.origin = token["city"]
            elif _is_home(clause, token) and (context.has_plan or found):
                continue
            elif not is_only_talk and not _is_dropped(clause, token):
                found.append((clause, token))
    # "I'm in Beijing and want to go to Xi'an."
    return [
        (c, t) for c, t in found if c.has("days") or not any(word.has("being_in") for word in c.before(t)[-1:])
    ] or found


def _find_lengths(clauses: list[Clause]) -> list[int]:
    lengths, in_nights = [], []
    for clause in (clause for clause in clauses if not clause.past):
        for token in clause.find("days amount"):
            if token.has("days") and "tour" in token["days"] and clause.negates(token):
                continue  # 不跟一日游的团
            if token.has("days") and not (token.has("per_day") and clause.has("amount budget")):
                lengths.append(count_days(token["days"]))
                in_nights.append("nights" in token["days"])
            elif (
                lengths
                and token.has("amount")
                and (
                    clause.precedes(token, "city", skip="to more")
                    or (clause.follows(token, "city") and not clause.after(token))
                )
            ):
                # "2 days in Kyoto, then 3 in Osaka"
                lengths.append(parse_whole(token["amount"]["high"]) + in_nights[-1])
                in_nights.append(in_nights[-1])
    # The morning after a city's last night belongs to the next city.
    return [
        length - (nights and any(in_nights[i + 1 :]))
        for i, (length, nights) in enumerate(zip(lengths, in_nights, strict=True))
    ]


def _is_origin(clause: Clause, city: Token) -> bool:
    rest = clause.after(city)
    leads_on = len(rest) > 1 and rest[0].has("to departs") and any(token.has("city") for token in rest[1:3])
    sets_out = clause.precedes(city, "departs") and not clause.precedes(city, "to") and not clause.follows(city, "go")
    sets_out |= clause.precedes(city, "departs", skip="general transport_mode") and clause.precedes(
        city, "general transport_mode"
    )
    sets_out |= (
        clause.follows(city, "journey leave") and len(rest) > 1 and rest[0].text == "for" and rest[1].has("city")
    )
    sets_out |= (
        bool(clause.before(city))
        and clause.before(city)[-1].text in ("leave", "leaving")
        and not any(word.has("clock") for word in rest)
    )
    sets_out |= [word.text for word in clause.before(city)[-2:]] == ["out", "of"]
    return clause.follows(city, "from") or sets_out or (leads_on and rest[0].text != "for")


def _is_home(clause: Clause, city: Token) -> bool:
    """ "I fly back to London", 飞回上海. With a stay there, it is one more stop of the trip."""
    is_return = clause.follows(city, "returns", skip="to")
    return is_return and not (clause.searches or clause.has("days plan weather sight category"))


def _is_dropped(clause: Clause, token: Token) -> bool:
    """ "Not Beijing after all", 北京不去了, "instead of Friday"."""
    passed_over = any(word.has("than") and not word.has("to") for word in clause.before(token)[-1:])
    # "Over Easter" is during it, unless another day is preferred to it.
    passed_over &= not (token.has("date") and clause.follows(token, "over") and len(clause.find("date")) == 1)
    refused = clause.negates(token) or clause.follows(token, "refuse forget except")
    return passed_over or refused or (clause.precedes(token, "refuse") and not clause.question)
