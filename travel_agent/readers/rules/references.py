"""Which place a message is about: by name, short name, position or "it"."""

from travel_agent.common.folding import fold_text, has_chinese
from travel_agent.language.numerals import parse_whole
from travel_agent.language.scanner import Token
from travel_agent.places.place import Place
from travel_agent.readers.context import Context
from travel_agent.readers.entities.names import unknown_runs
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.findings import Findings
from travel_agent.readers.rules.whereabouts import resolve_in_plan


def position_of(groups: dict[str, str], length: int) -> int:
    """An index from 0, which may be out of range."""
    if "index" in groups:
        return parse_whole(groups["index"]) - 1
    return length - 1 if "last" in groups else length // 2 if "middle" in groups else 0


def mark_references(clause: Clause, context: Context) -> None:
    """Give a `place` tag to each token that stands for a place on offer."""
    offer = context.offer
    counted = [place for told in context.numbered for place in offer if place.id == told] or offer
    if (stops := _stops_of_named_day(clause, context)) is not None:
        counted = [place for place in offer if place.id in stops]
    for token in clause.tokens:
        if _is_bare_ordinal(clause, token, context):
            token.tags = {"ordinal": {"index": token["date"]["day"]}}
        if token.has("ordinal") and 0 <= (index := position_of(token["ordinal"], len(counted))) < len(counted):
            token.tags = {"ordinal": token["ordinal"], "place": counted[index]}
        elif token.has("category") and clause.is_definite(token) and not clause.has("ordinal"):
            fitting = [place for place in offer if token["category"] in place.categories]
            fitting = [place for place in fitting if token.text in _names(place)] or fitting
            if len(fitting) == 1:
                token.tags = {"place": fitting[0]}
    for start, end in unknown_runs(clause.tokens) if not clause.has("place") else ():
        if place := _shortened(clause.tokens[start:end], offer):
            for token in clause.tokens[start:end]:
                token.tags = {"place": place}


def read_references(clauses: list[Clause], context: Context, findings: Findings) -> None:
    for clause in clauses:
        if context.has_plan and clause.has("says hearsay") and not (clause.question or clause.has("gone want add")):
            continue  # What someone says of a place asks for nothing to be planned.
        for token in clause.find("place"):
            if token["place"] not in findings.places:
                findings.places.append(token["place"])
    findings.points = any(clause.has("it ordinal place") for clause in clauses)
    findings.points_at_all = not findings.places and any(clause.has("these") for clause in clauses)


def imply_place(clauses: list[Clause], context: Context, findings: Findings) -> None:
    """What "it" is, or what a bare "how much?" asks about. A position that is not on offer implies nothing."""
    if findings.places or findings.points_at_all or any(clause.has("ordinal") for clause in clauses):
        return
    needs_one = findings.facts or findings.rating or findings.feedback in ("accepted", "sold_out")
    points = findings.points and (findings.feedback == "rejected" or findings.reminder)
    looks_around = not findings.city and not findings.reason and "far" in findings.leanings
    place = context.focus or (context.offer[0] if len(context.offer) == 1 else None)
    if place and (needs_one or points or looks_around):
        findings.places.append(place)


def _stops_of_named_day(clause: Clause, context: Context) -> tuple[str, ...] | None:
    """In "the first stop on day 2" and 第二天的第一个, the day says where to count. It is then read as nothing else."""
    ordinals, days = clause.find("ordinal"), clause.find("day_number date")
    if not (context.has_plan and ordinals and days):
        return None
    ordinal, day = ordinals[0], days[0]
    if not all(word.is_idle or word.has("of from") or word.text == "in" for word in clause.between(day, ordinal)):
        return None
    if day.has("date"):
        when = resolve_in_plan(day, context)
        index = context.plan_days.index(when) if when and when in context.plan_days else -1
    else:
        index = position_of(day["day_number"], len(context.plan_days))
    day.tags = {"filler": True}
    is_planned = context.trip is not None and 0 <= index < len(context.trip.days)
    return tuple(stop.place.id for stop in context.trip.days[index].stops) if context.trip and is_planned else ()


def _is_bare_ordinal(clause: Clause, token: Token, context: Context) -> bool:
    """ "The 2nd" is a card when cards are the topic, and otherwise a day of the month."""
    if not token.has("date") or token["date"].keys() != {"day"}:
        return False
    if not token.text.isascii() and (clause.has("go wh to") or not clause.after(token)):
        return False  # 二号去 and 二号呢 are the second of the month.
    is_dated = token.text.startswith("on") or any(word.text == "on" for word in clause.before(token)[-1:])
    is_dated |= clause.has("clock") or (context.has_plan and resolve_in_plan(token, context) in context.plan_days)
    in_range = parse_whole(token["date"]["day"]) <= len(context.offer)
    return in_range and not is_dated and context.topic != "weather" and not clause.has("weather city remind")


def _names(place: Place) -> str:
    return fold_text(" ".join((place.name_zh, place.name_en, *place.aliases)))


def _shortened(run: list[Token], offer: tuple[Place, ...]) -> Place | None:
    """The one card whose name holds these words, such as 灵隐 or "Orsay"."""
    if has_chinese(run[0].text):
        text = "".join(token.text for token in run)
        pieces = [text[index : index + 2] for index in range(len(text) - 1)]
        fitting = [place for place in offer if any(piece in _names(place) for piece in pieces)]
    else:
        words = {token.text for token in run if len(token.text) > 3}
        fitting = [place for place in offer if words & set(_names(place).replace("'", " ").split())]
    return fitting[0] if len(fitting) == 1 else None
