"""Reads a request to set, list or cancel a reminder."""

from datetime import datetime, time, timedelta, tzinfo
from itertools import pairwise, takewhile
from zoneinfo import ZoneInfo

from travel_agent.language.numerals import parse_whole
from travel_agent.language.scanner import Token
from travel_agent.readers.context import Context
from travel_agent.readers.entities.when import count_days, resolve_clock, resolve_day, resolve_offset
from travel_agent.readers.rules.clauses import TASTE, Clause
from travel_agent.readers.rules.findings import ReminderWords
from travel_agent.readers.rules.references import position_of
from travel_agent.readers.rules.reminder_parts import split_reminder

_USUAL_TIME = time(9)
_TIMES = "date clock repeats"


def reminder_clauses(clauses: list[Clause], context: Context) -> list[Clause]:
    """The part of a message that is about a reminder, if any is."""
    if not any(_is_about_reminder(clause, context) for clause in clauses):
        return []
    return [
        c
        for c in clauses
        if c.has("remind") or not (c.searches or c.has(TASTE, "budget") or (c.has("plan") and c.has("city")))
    ]


def read_reminder(text: str, clauses: list[Clause], context: Context) -> ReminderWords:
    days_ahead, months_ahead, lead = next(filter(None, map(_lead_time, clauses)), (None, 0, []))
    tokens = [token for clause in clauses for token in clause.tokens if token not in lead]
    own = next((clause for clause in clauses if clause.has("remind")), clauses[0])
    verb = next(iter(own.find("remind")), None)
    timed = bool(lead) or any(token.has(_TIMES) for token in tokens)
    cancels = [token for token in own.find("cancel") if not token.has("remind")]
    is_cancel = bool(cancels) and (
        verb is None or cancels[0].start < verb.start or all(token.is_idle for token in own.after(cancels[0]))
    )
    if verb and not timed and _is_unwanted(own, verb):
        named = own.after(verb) if own.precedes(verb, "to self") else []
        return ReminderWords(
            "cancel", _words_of(text, split_reminder([verb, *named]).subject), every=own.has("everything these")
        )
    if is_cancel or (context.awaiting == "reminder" and verb is None):
        index = next((position_of(token["ordinal"], 0) for token in own.find("ordinal")), None)
        named = [token for token in own.tokens if not token.has("cancel it") or token is verb]
        return ReminderWords(
            "cancel", _words_of(text, split_reminder(named).subject), index=index, every=own.has("everything these")
        )
    if verb and not timed and own.has("list wh") and ("reminder" in verb.text or not own.precedes(verb, "self")):
        return ReminderWords("list")
    if context.topic == "reminder" and timed and own.has("change instead move"):
        times = [token for token in tokens if token.has(_TIMES)]
        clock = resolve_clock(next((token for token in times if "hour" in token.tags.get("clock", {})), None), times)
        keeps_day, may_be_either = not any(token.has("date") for token in times), bool(clock and clock[1])
        return ReminderWords("move", at=_instant(tokens, context.now), keeps_day=keeps_day, may_be_either=may_be_either)
    weekly = any("every" in token.tags.get("date", {}) for token in tokens)
    repeats = [token["repeats"] for token in tokens if token.has("repeats")]
    until = next(
        (index for index, token in enumerate(tokens) if token.has("until") and (repeats or weekly)), len(tokens)
    )
    ends = [resolve_day(token["date"], context.now) for token in tokens[until:] if token.has("date")]
    before_end = tokens if verb in tokens[until:] else tokens[:until]
    last_day = [token for token in tokens[until:] if token.has("date")][:1]
    when, subject, zone = split_reminder([token for token in before_end if token not in last_day], is_timed=bool(lead))
    zone = context.city if zone is True else zone
    now = context.now
    at = _instant(when, now, ZoneInfo(zone.timezone) if zone and zone.timezone else None) if when or lead else None
    return ReminderWords(
        "add",
        _words_of(text, subject),
        at=at,
        zone=zone if zone and zone.timezone else None,
        months_ahead=months_ahead,
        weekday_only=any(token.tags.get("date", {}).keys() == {"weekday"} for token in when)
        and not any(token.has("fee booked general") or token.tags.get("fact") == "booking" for token in subject),
        repeat="weekly" if weekly else repeats[0] if repeats else None,
        until=ends[0] if ends else None,
        until_trip=until < len(tokens) and not ends,
        days_ahead=days_ahead,
        checks_weather=any(token.has("weather") for token in tokens),
        needs_opening=any(t.has("contact") for t in tokens)
        and not any(t.has("fee") or t.tags.get("fact") == "booking" for t in tokens),
    )


def _lead_time(clause: Clause) -> tuple[int | None, int, list[Token]] | None:
    """ "A week before the trip", 出发前三天: the days, the months, and the words that say so."""
    for token in clause.find("eve days months"):
        earlier, later = clause.before(token)[-1:], clause.after(token)
        cues = [word for word in (*earlier, *later[:1]) if word.has("ahead")]
        if token.has("eve") or cues:
            after = clause.after(max([token, *cues], key=lambda word: word.start))
            event = list(takewhile(lambda word: word.text in ("the", "my", "our") or word.has("journey"), after))
            article = [word for word in earlier if word.text == "the"]
            days = 1 if token.has("eve") else count_days(token["days"]) if token.has("days") else None
            return days, 0 if days else parse_whole(token["months"]["count"]), [token, *cues, *article, *event]
    return None


def _is_about_reminder(clause: Clause, context: Context) -> bool:
    if verbs := clause.find("remind"):
        # "Remind me what my budget is" is a question, and "it reminds me of home" a remark.
        is_question = clause.precedes(verbs[0], "wh", skip="self") and not clause.has(_TIMES)
        return not is_question and verbs[0].text != "reminds"
    if context.awaiting == "time" and _lead_time(clause):
        return True
    if context.awaiting == "time" and clause.has(_TIMES):
        return clause.only(_TIMES, "to praise yes request")
    if context.topic == "reminder" and clause.has("change instead move") and clause.has("clock date"):
        return clause.only(_TIMES, "change instead move it to")
    if context.awaiting == "reminder" and clause.has("ordinal everything"):
        return True
    if (
        context.topic == "reminder"
        and clause.has("cancel")
        and clause.only("cancel it ordinal these")
        and not clause.has("not")
    ):
        return True
    return (
        clause.has("weather")
        and clause.has("repeats")
        and clause.has("request until clock want")
        and not clause.has("wh")
    )


def _is_unwanted(clause: Clause, reminder: Token) -> bool:
    """ "I don't need that reminder", 不想要提醒了."""
    return any(
        (token.has("needs want") and clause.negates(token)) or (token.has("no refuse") and "要" in token.text)
        for token in clause.before(reminder)
    )


def _instant(tokens: list[Token], now: datetime | None, zone: tzinfo | None = None) -> datetime | None:
    if now is None:
        return None
    # In "remind me tomorrow to book for Friday", the first day is the reminder's.
    day_token = next((token for token in tokens if token.has("date")), None)
    clocks = [token for token in tokens if token.has("clock")]
    clock_token = next((token for token in clocks if "hour" in token["clock"]), clocks[0] if clocks else None)
    offset = resolve_offset(day_token["date"]) if day_token else None
    if offset is not None and abs(offset) < timedelta(days=1):
        return (now + offset).replace(microsecond=0)
    clock, unsure = resolve_clock(clock_token, [token for token in tokens if token.has(_TIMES)]) or (_USUAL_TIME, False)
    day = resolve_day(day_token["date"], now) if day_token else now.date()
    if day is None:
        return None
    at = datetime.combine(day, clock, zone or now.tzinfo)
    is_still_to_come = at <= now < at + timedelta(hours=12) and not any(token.has("repeats") for token in tokens)
    if unsure and (clock.hour < 7 or is_still_to_come):
        at += timedelta(hours=12)
    if at > now or day_token is None:
        return at if at > now else at + timedelta(days=1)
    return at + timedelta(days=7) if day_token["date"].keys() <= {"weekday", "every"} else at


def _words_of(text: str, tokens: list[Token]) -> str:
    """As typed. Where the asking or the time was taken out of the middle, the two sides are joined."""
    pieces = [token.typed for token in tokens[:1]]
    for last, token in pairwise(tokens):
        gap = text[last.start + len(text[last.start : last.end].rstrip()) : token.start]
        is_cut = any(map(str.isalnum, gap))
        pieces.append((" " * token.text.isascii() if is_cut else gap) + token.typed)
    words = "".join(pieces)
    return words + ")" * (words.count("(") > words.count(")")) + "）" * (words.count("（") > words.count("）"))
