"""The fixed points of a trip that is to be planned."""

from dataclasses import replace
from datetime import date, time

from travel_agent.common.folding import has_chinese
from travel_agent.language.numerals import parse_whole
from travel_agent.language.scanner import Token
from travel_agent.places.hours import DayPart
from travel_agent.readers.context import Context
from travel_agent.readers.entities.when import daytime
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.findings import Findings
from travel_agent.readers.rules.references import position_of
from travel_agent.readers.rules.whereabouts import resolve_in_plan

_EARLIEST_START, _LATE_START, _LATEST_START = time(6), time(10, 30), time(13)
_PART_STARTS: dict[DayPart, int] = {"morning": 9, "afternoon": 13, "evening": 18}
_ENDS_A_NAME = "day_number date clock plan arrange and add near leave arrive request"


def read_trip_words(clauses: list[Clause], context: Context, findings: Findings) -> None:
    trip = findings.trip
    trip.anew = any(clause.has("anew") for clause in clauses)
    trip.free += [(None, part) for clause in clauses for part in _busy_parts(clause)]
    if not (context.has_plan or findings.asks & {"plan"} or findings.days or context.city):
        return
    is_looking = any(clause.searches or clause.commands("add") for clause in clauses)
    is_planning = context.has_plan or "plan" in findings.asks
    for clause in clauses:
        if is_planning and not is_looking and _read_free_time(clause, context, findings):
            continue
        trip.midday_rest |= clause.has("rest") and not clause.has("not")
        for token in clause.find("day_number"):
            trip.day_number = position_of(token["day_number"], -1) + 1
        trip.unwanted += [token["place"] for token in clause.find("place") if clause.has("not refuse reason")]
        if is_planning and (start := _day_start(clause)):
            trip.day_start = start
        else:
            _read_times(clause, context, findings)
        # With no plan in view, 住在 tells where one lives.
        is_origin = any(not (is_planning and token.has("sleeps")) for token in clause.find("from"))
        if clause.is_stated and not (is_origin or clause.has("search")) and (sleeps := clause.find("sleeps")):
            trip.stay = _name_after(clause, sleeps[0]) or trip.stay
        if is_planning and not clause.has("place it category days party city remind budget amount"):
            names = (_name_after(clause, verb) or _name_before(clause, verb) for verb in clause.commands("add")[:1])
            trip.unlisted += filter(None, names)


def _read_free_time(clause: Clause, context: Context, findings: Findings) -> bool:
    """ "Leave Friday evening free", 第二天晚上不要安排. Before there is a plan, "I have Friday off" is when to go."""
    is_bare = clause.only("not plan arrange kept_free self request")  # 第二天下午孩子要睡觉，别排了
    timed = clause.previous if is_bare and clause.previous else clause
    parts, days = timed.find("day_part"), timed.find("date day_number")
    is_firm = clause.has("nothing kept_free") or (clause.has("not") and clause.has("plan arrange add"))
    is_firm |= clause.has("time_off") and clause.has("keeps")
    if _tells_only_time(clause):
        return bool(findings.trip.free)  # That time is the one to be planned.
    is_asked = is_firm or (context.has_plan and clause.has("time_off") and not clause.has("not"))
    is_of_something = clause.has("place category sight fee weather wh too_full later amount reason before")
    is_of_something |= clause.has("fact") and not clause.has("keeps")
    only_asks = clause.question and (clause.tokens[0].has("is") or not clause.has("self you request not"))
    if not is_asked or only_asks or is_of_something or not (parts or (days and context.has_plan)):
        return False
    whens = [_day_of(token, context) for token in days]
    kept = [token["day_part"] for token in parts]
    findings.trip.free += [(when, part) for when in whens or [None] for part in kept or [None] if when or part]
    clause.spent.update(clause.find("free time_off note"))
    timed.spent.update(timed.find("day_part date"))
    return True


def _tells_only_time(clause: Clause) -> bool:
    """Not "only free museums", nor "we only have one afternoon off"."""
    is_other = clause.searches or clause.has("place sight category fee not want keeps cancel article amount")
    is_ours = clause.has("self") or not clause.text.isascii()
    return clause.has("only") and clause.has("available") and is_ours and not is_other


def _busy_parts(clause: Clause) -> list[DayPart]:
    """ "I'm only free after 5", 只有晚上有空: the other parts of every day."""
    if not _tells_only_time(clause) or clause.has("date day_number habit"):
        return []
    open_parts = {token["day_part"] for token in clause.find("day_part")}
    for token in clause.find("clock"):
        if clause.follows(token, "after_time") or clause.precedes(token, "after"):
            start = daytime(token, clause.find("clock"))
            open_parts |= {part for part, hour in _PART_STARTS.items() if start and start.hour <= hour}
    if open_parts:
        clause.spent.update(clause.find("free note"))
    return [part for part in _PART_STARTS if open_parts and part not in open_parts]


def _day_of(token: Token, context: Context) -> date | int | None:
    return position_of(token["day_number"], -1) + 1 if token.has("day_number") else resolve_in_plan(token, context)


def _day_start(clause: Clause) -> time | None:
    """ "Start at 10 each day", 晚点出门. With a day or a city, a start is the journey's."""
    if not clause.has("place city general date day_number") and (earliest := _not_before(clause)):
        return earliest
    if not clause.has("sets_off") or clause.has("place city general date day_number past habit"):
        return None
    clocks = clause.find("clock")
    for token in (token for token in clocks if "hour" in token["clock"]):
        clock = daytime(token, [word for word in clocks if word is not token])
        return clock if clock and clock <= _LATEST_START else None
    return _LATE_START if any(not clause.negates(token) for token in clause.find("later")) else None


def _not_before(clause: Clause) -> time | None:
    """ "Nothing before 11", 十点之前别安排."""
    for token in clause.find("clock amount") if clause.has("not") else ():
        if clause.follows(token, "before") or (has_chinese(clause.text) and clause.precedes(token, "before")):
            hour = parse_whole(token["amount"]["high"]) if token.has("amount") else 0
            clock = daytime(token, clause.find("clock")) if token.has("clock") else time(hour) if hour < 24 else None
            return clock if clock and _EARLIEST_START <= clock <= _LATEST_START else None
    return None


def _read_times(clause: Clause, context: Context, findings: Findings) -> None:
    earlier = clause.previous
    if earlier and earlier.has("booked") and earlier.has("place") and clause.only("date day_number clock is it with"):
        clause = replace(clause, tokens=[*earlier.find("booked place"), *clause.tokens])  # 票买好了，9号上午10点
    for token in clause.find("clock"):
        beside = clause.find("date clock")
        clock = daytime(token, [word for word in beside if word.has("date") or "hour" not in word["clock"]])
        cues = clause.find("arrive leave booked place")
        if (
            clock is None
            or not cues
            or ("hour" not in token["clock"] and any("hour" in t["clock"] for t in clause.find("clock")))
        ):
            continue
        places = clause.find("place")
        if places and "hour" in token["clock"] and not clause.has("sleeps") and not clause.question:
            days = [_day_of(word, context) for word in clause.find("date day_number")]
            findings.trip.bookings.append((places[0]["place"], days[0] if days else None, clock))
            continue
        # The verb comes before the time in English, and after it in Chinese.
        side = [cue for cue in cues if (cue.start > token.start) == has_chinese(token.text)] or cues
        cue = min(side, key=lambda word: abs(word.start - token.start))
        if cue.has("leave"):
            findings.trip.departure = clock
        elif cue.has("arrive"):
            findings.trip.arrival = clock


def _name_after(clause: Clause, verb: Token) -> str | None:
    words = clause.after(verb)
    while words and (words[0].has("to near article self") or words[0].text == "the"):
        words = words[1:]
    ends = (
        index for index, word in enumerate(words) if word.has(_ENDS_A_NAME) or word.text in ("to", "on", "到", "吧")
    )
    return _typed(clause, words[: next(ends, len(words))])


def _name_before(clause: Clause, verb: Token) -> str | None:
    """把外婆家加到第二天."""
    words = clause.before(verb)
    start = max((index + 1 for index, word in enumerate(words) if word.text == "把"), default=len(words))
    return _typed(clause, words[start:])


def _typed(clause: Clause, words: list[Token]) -> str | None:
    if not any(word.is_unknown or word.has("place role") for word in words):
        return None
    return clause.excerpt(words[0], words[-1])
