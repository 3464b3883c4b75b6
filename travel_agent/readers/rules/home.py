"""Where the user lives."""

from travel_agent.memory.profile import USER, Edit
from travel_agent.places.cities import city_named
from travel_agent.places.place import City
from travel_agent.readers.context import Context
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.findings import Findings


def read_home(clauses: list[Clause], context: Context, findings: Findings) -> None:
    """住在 is also where one sleeps on a trip."""
    visiting = {day.city.key for day in context.trip.days} if context.trip and context.has_plan else set()
    is_travelling = (
        context.has_plan or context.city or findings.asks & {"plan", "stay"} or any(one.has("days") for one in clauses)
    )
    for clause in clauses:
        is_lodging = clause.has("sleeps") and (is_travelling or len(findings.legs) > 1 or not clause.has("self"))
        is_passing = (
            clause.this_time
            or is_lodging
            or clause.has("not want stay days wh")
            or (clause.has("date") and not clause.has("now"))
        )
        # In "I live in Leeds and travel with my wife", the others belong to the rest of the clause.
        says_i = any(clause.follows(token, "self") for token in clause.find("resides"))
        if not clause.is_stated or is_passing or (not says_i and (clause.subjects != [USER] or clause.has("role"))):
            continue
        for token in clause.find("demonym"):
            is_own = clause.follows(token, "self is", skip="article") or token is clause.tokens[0]
            if is_own and not token.text.endswith("s") and not clause.precedes(token, "category sight eat"):
                set_home(findings, city_named(token["demonym"]), clause.text)
        for token in clause.find("city"):
            is_settled = clause.precedes(token, "resides") and not token.text.isascii()
            if (clause.follows(token, "resides", skip="to is now") or is_settled) and token["city"].key not in visiting:
                set_home(findings, token["city"], clause.text)


def set_home(findings: Findings, city: City, quote: str) -> None:
    """Naming one's home asks for no search of it."""
    findings.lasting.append(Edit(key="home_city", value=city.name("en"), quote=quote))
    findings.unread = [text for text in findings.unread if text not in quote]
    findings.origin = city
    if not findings.asks & {"search", "plan", "weather", "eat", "stay"}:
        findings.legs = []
