"""What a message asks for."""

from travel_agent.commands.vocabulary.queries import MOST_CARDS
from travel_agent.language.numerals import parse_whole
from travel_agent.readers.rules.briefs import is_brief
from travel_agent.readers.rules.clauses import TASTE, Clause
from travel_agent.readers.rules.findings import Ask, Findings

_TOPICS: tuple[Ask, ...] = ("eat", "stay", "general")
_SMALL_TALK: tuple[Ask, ...] = ("yes", "no", "thanks", "greeting", "stop", "resume")
_BESIDE_SMALL_TALK = "praise self you it thanks request arrange plan"


def read_asks(clauses: list[Clause], findings: Findings) -> None:
    asks = findings.asks
    for clause in clauses:
        asking = clause.question or clause.searches
        about_sights = clause.has("sight category") or any("see" in token.text for token in clause.find("search"))
        found: dict[Ask, bool] = {
            "search": clause.searches,
            "weather": _asks_weather(clause),
            "plan": _plans(clause),
            "destinations": asking and clause.has("destinations") and not clause.has("city it"),
            "recall": _asks_about_self(clause),
            "undo": bool(clause.commands("undo")),
            "repeat": (clause.has("repeat") or _is_same_elsewhere(clause)) and not clause.has("replace not", TASTE),
            "correct": clause.has("instead")
            or (clause.has("no") and clause.only("no") and clause.following is not None),
            "help": clause.has("help"),
            "cities": clause.has("destinations") and clause.has("you covers") and clause.has("covers"),
        }
        for topic in _TOPICS:
            is_asked = asking or clause.has("request") or clause.only(topic, "city to")
            found[topic] = clause.has(topic) and is_asked and not about_sights
        found["stay"] &= not (clause.has("from") and clause.has("place") and clause.has("fact"))  # The way from it.
        found |= {ask: clause.has(ask) and clause.only(ask, _BESIDE_SMALL_TALK) for ask in _SMALL_TALK}
        asks.update(ask for ask, holds in found.items() if holds)
    if is_brief(clauses) and not asks & {"weather", "recall"}:
        asks.difference_update(_TOPICS, ("search", "destinations", "correct"))
        asks.add("plan")
    if "resume" in asks:
        asks.discard("plan")
    if asks & {*_TOPICS, "recall", "help"} and not any(c.searches and c.has("sight category") for c in clauses):
        asks.discard("search")


def read_count(clauses: list[Clause], findings: Findings) -> None:
    for clause in clauses:
        for token in clause.find("count"):
            asked = clause.only("count praise request want enough object") or clause.follows(
                token, "search any want more request go", skip="self you"
            )
            asked |= clause.searches and clause.follows(token, "with", skip="self") and not clause.has("object")
            asked |= clause.precedes(token, "enough") and not clause.has("role fact")
            counts_things = clause.searches and any(
                word.has("sight category search") for word in clause.after(token)[:6]
            )
            counts_cards = (
                asked or counts_things or clause.precedes(token, "sight category more") or "lead" in token["count"]
            )
            counts_others = clause.follows(token, "it these") or clause.precedes(token, "role")
            if counts_cards and not counts_others and (clause.searches or not clause.has("it")):
                findings.count = min(parse_whole(token["count"]["count"]), MOST_CARDS) or None


def _is_same_elsewhere(clause: Clause) -> bool:
    """再找找广州的: a city, and no new thing to look for in it."""
    return clause.has("city") and clause.tokens[-1].has("of") and not clause.has("sight category wh weather")


def _asks_weather(clause: Clause) -> bool:
    if not clause.has("weather") or clause.question:
        return clause.has("weather")
    is_asked = clause.searches or clause.has("request want needs") or not clause.names_subject
    return is_asked and not clause.has(TASTE, "habit fear guess remind")


def _plans(clause: Clause) -> bool:
    if clause.has(TASTE, "habit") and not clause.question:
        return False
    if clause.has("plan"):
        return not clause.has("activity_level") or clause.has("city days request search")
    if clause.has("sight"):
        return False
    if any(token["days"].keys() & {"tour", "tour_too"} for token in clause.find("days")):
        return True
    if clause.has("days") and clause.has("city") and clause.only("days city to and date") and clause.previous is None:
        return True  # "6 days in Lisbon and Porto"
    verbs = clause.find("arrange")
    has_days = any(near and near.has("days") for near in (clause.previous, clause, clause.following))
    commands = any(
        not verb.has("search seeks") and (clause.has("request") or not clause.follows(verb, "self")) for verb in verbs
    )
    return bool(verbs) and (has_days or (commands and not clause.has("want category")))


def _asks_about_self(clause: Clause) -> bool:
    """ "What do you know about me?", "What is my budget?", 我喜欢博物馆吗."""
    if clause.has("recall"):
        return clause.question or clause.has("request") or clause.only("recall")
    is_own = clause.has("self") and clause.has("budget", TASTE) and not clause.searches
    is_asked = clause.question or (clause.has("remind") and clause.has("wh"))
    return (
        is_asked and is_own and not clause.has("it guess place city") and (clause.has("is") or not clause.has("amount"))
    )
