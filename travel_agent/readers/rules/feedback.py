"""What the user makes of the cards."""

from travel_agent.commands.vocabulary.base import Reason
from travel_agent.language.numerals import parse_whole
from travel_agent.readers.context import Context
from travel_agent.readers.rules.clauses import TARGETS, TASTE, Clause
from travel_agent.readers.rules.findings import Findings
from travel_agent.readers.rules.stance import stance_of

_POINTERS = "it these place ordinal"
# Words that bring in no topic beside the offer.
_ABOUT_THE_OFFER = f"{_POINTERS} self also and is sight aux article reason amount count any you search to"
_VERDICTS = f"{TASTE} not refuse no want go praise habit past thanks accept"
_LEANINGS: dict[str, Reason] = {"cheap": "expensive", "near": "far", "quiet": "crowded"}


def read_feedback(clauses: list[Clause], context: Context, findings: Findings) -> None:
    clauses = [clause for clause in clauses if not clause.echoes]
    stated = [clause for clause in clauses if not clause.question or clause.has("replace more")]
    _read_leanings(clauses, findings)
    has_offer = bool(context.offer or findings.places) or context.topic == "destinations"
    if not has_offer and context.topic == "search" and not findings.city and any(map(_browses, clauses)):
        findings.feedback = "more"  # After a search that found nothing.
    if _read_gone(stated, context, findings) or not has_offer or _read_rating(clauses, findings):
        return
    if findings.city and (context.city is None or findings.city.key != context.city.key):
        return
    if findings.trip.bookings and context.has_plan:
        return
    praised = any(clause.has("praise thanks") and not clause.has("not refuse") for clause in clauses)
    refusing = [clause for clause in stated if _rejects(clause, findings, praised=praised)]
    accepting = [clause for clause in clauses if clause not in refusing and _accepts(clause, context)]
    accepting = [clause for clause in accepting if not (findings.count and clause.has("count"))]  # 两个就行
    wants_more = any(map(_browses, clauses))
    chosen = [token["place"] for clause in accepting for token in clause.find("place")]
    is_firm = any(clause.has("accept") for clause in accepting)
    if chosen or (accepting and not refusing and (is_firm or not wants_more)):
        findings.feedback, findings.places = "accepted", chosen or findings.places
        findings.turned_down = [token["place"] for clause in refusing for token in clause.find("place")]
    elif refusing:
        findings.feedback = "rejected"
        reasons = [t["reason"] for c in stated for t in c.find("reason") if t["reason"] == "kind" or not c.negates(t)]
        findings.reason = reasons[0] if reasons else "visited" if any(map(_tells_of_a_visit, stated)) else None
    elif (context.offer or not findings.places) and wants_more and not findings.facts:
        findings.feedback = "more"
    elif (
        praised
        and context.offer
        and not findings.count
        and all(c.only("praise yes like", _ABOUT_THE_OFFER) and not c.question for c in clauses)
    ):
        findings.feedback = "accepted"
    elif context.offer and not (
        findings.has_purpose or findings.city or findings.day or findings.days or findings.people
    ):
        _guess_verdict(clauses, context, findings)


def _tells_of_a_visit(clause: Clause) -> bool:
    """ "We did the first one last year"."""
    has_done = any(clause.follows(token, "self") for token in clause.find("did"))
    return has_done and clause.has(_POINTERS) and not clause.has("not praise guess", TASTE)


def _guess_verdict(clauses: list[Clause], context: Context, findings: Findings) -> None:
    """Words that no list holds, said straight after an offer: their shape still tells a no from a yes."""
    for clause in clauses:
        is_short = len(clauses) <= 2 and len(clause.tokens) <= 6
        if clause.has("more except"):
            findings.feedback = "more"
        elif not clause.is_stated or clause.has(TARGETS, "fact"):
            continue
        elif clause.has("not refuse dislike") and (is_short or clause.has(_POINTERS)):
            findings.feedback, findings.unread = "rejected", []
        elif (
            is_short
            and any(token["place"] in context.offer for token in clause.find("place"))
            and not clause.has("near")
        ):
            findings.feedback = findings.feedback or "accepted"


def _read_gone(stated: list[Clause], context: Context, findings: Findings) -> bool:
    moves_on = findings.city and (context.city is None or findings.city.key != context.city.key)
    if moves_on and not findings.points:  # No tickets for the journey, so another city.
        return False
    for clause in stated:
        if clause.has("slot") and clause.has("used_up") and (context.offer or findings.places):
            clause.find("used_up")[0].tags.setdefault("gone", "sold_out")
        for token in clause.find("gone"):
            denied = clause.follows(token, "not") and not token.text.startswith("any")
            is_idle_talk = clause.has("habit") or (clause.has("guess") and not clause.has("it place ordinal"))
            has_subject = context.offer or findings.points or token["gone"] == "sold_out"
            if has_subject and not denied and not is_idle_talk:
                findings.feedback, findings.closed = "sold_out", token["gone"] == "closed"
                findings.places = [word["place"] for word in clause.find("place")] or findings.places
                return True
    return False


def _read_rating(clauses: list[Clause], findings: Findings) -> bool:
    stars = [token for clause in clauses for token in clause.find("stars") if not clause.question]
    if stars and not any(clause.searches for clause in clauses):
        findings.rating = parse_whole(stars[0]["stars"]["stars"])
        findings.comment = ", ".join(clause.text for clause in clauses if not clause.has("stars"))
    return bool(findings.rating)


def _read_leanings(clauses: list[Clause], findings: Findings) -> None:
    is_looking = "search" in findings.asks or any(clause.has("needs want") and clause.has("any") for clause in clauses)
    for clause in clauses:
        if clause.has("habit sleeps", TASTE) or findings.facts or clause.is_report:
            continue
        findings.leanings += [reason for tag, reason in _LEANINGS.items() if clause.has(tag)]
        findings.leanings += [t["reason"] for t in clause.find("reason") if clause.negates(t) and t["reason"] != "kind"]
        for token in clause.find("indoor outdoor"):
            findings.indoor = token.has("indoor") != clause.negates(token)
        if findings.indoor is None and is_looking and _takes_rain_as_given(clause):
            findings.indoor = True


def _takes_rain_as_given(clause: Clause) -> bool:
    """ "If it rains" and 外面在下雨 do. "Will it rain?" and "unless it rains" do not."""
    first = clause.tokens[0]
    is_asked = (clause.question and (not clause.searches or first.has("aux"))) or clause.has("whether")
    is_checked = clause.has("request") and not clause.searches
    return not (is_asked or is_checked or clause.past) and any(
        not any(word.has("not except") for word in clause.before(token)[-3:])
        and not any(word.has("particle") or word.text == "吗" for word in clause.after(token)[:1])
        for token in clause.find("rain")
    )


def _rejects(clause: Clause, findings: Findings, *, praised: bool) -> bool:
    if any(token["reason"] != "kind" and not clause.negates(token) for token in clause.find("reason")):
        is_about_self = clause.has("self") and clause.has("is") and not clause.has(_POINTERS)
        return not (clause.question or is_about_self or clause.has("date habit category", TASTE))
    if _tells_of_a_visit(clause) and not findings.facts:
        return True
    if replace := clause.find("replace"):
        # "Nice, something else?" is browsing; 换一个 always turns the offer down.
        return not replace[0].has("browse") or not (praised or clause.question or clause.has(TARGETS))
    points_at_offer = clause.has(_POINTERS) and not clause.has(TARGETS, "date city fee")
    if not (points_at_offer or clause.only(_ABOUT_THE_OFFER, _VERDICTS)):
        return False
    if verbs := clause.find(TASTE):
        ends_a_list = any(near and near.is_fragment for near in (clause.previous, clause.following))
        return stance_of(clause, verbs[-1]).sign < 0 and (clause.has(_POINTERS) or not ends_a_list)
    if clause.has("refuse"):
        # In "no, tomorrow" the no corrects the request.
        return not (clause.only("no") and (findings.day or findings.lasting or findings.facts or findings.count))
    if any(clause.negates(token) for token in clause.find("want go praise accept")):
        return True
    is_denied = any(clause.follows(token, "it these place ordinal", skip="is") for token in clause.find("not"))
    return clause.has("not") and (
        clause.only("not also and self is", _POINTERS) or (is_denied and not clause.has("fact reason gone"))
    )


def _accepts(clause: Clause, context: Context) -> bool:
    if not clause.is_stated or clause.has("not refuse city more replace category remind"):
        return False
    on_offer = any(token["place"] in context.offer for token in clause.find("place"))
    if clause.has("accept"):
        return not clause.searches and (
            (clause.has(_POINTERS) and (on_offer or not clause.has("place")))
            or clause.only("accept self praise yes with thanks")
            or (clause.tokens[0].has("accept") and len(clause.tokens) < 3)
        )
    if clause.has("it") and clause.has("suits") and not clause.has("fact"):
        return True
    if on_offer and not clause.has("fact date near"):
        is_bare = clause.only("place and self is sight any request") and clause.following is None
        return is_bare or clause.has("want go like praise")
    return clause.has("it") and clause.has("like want") and clause.only("it like want go self to sight aux")


def _browses(clause: Clause) -> bool:
    if clause.has("more replace"):
        is_bare = clause.only(_ABOUT_THE_OFFER, "more replace want object praise request")
        return not clause.has("not over recall") and (clause.searches or clause.question or is_bare)
    if clause.has("except") and clause.has("these it"):
        return True
    return clause.question and clause.has("any") and clause.has("article cheap") and not clause.has("city")
