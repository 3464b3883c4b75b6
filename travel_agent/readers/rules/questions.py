"""What is asked about a place: its price, its hours, whether it suits children."""

from travel_agent.language.secrets import MASK
from travel_agent.readers.context import Context
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.findings import Findings

_NEED_FACTS = {
    "wheelchair": "wheelchair",
    "child_friendly": "children",
    "senior_friendly": "seniors",
    "pet_friendly": "pets",
}
_ROLE_FACTS = {"child": "children", "son": "children", "daughter": "children", "grandparents": "seniors"}
# To name one of these is to ask for it.
_ALWAYS_ASKED = ("about", "phone", "address", "website")
_ALSO_OF_CITIES = {"about", "duration", "address", "other"}


def read_facts(clauses: list[Clause], context: Context, findings: Findings) -> None:
    """Fill `facts` when the message asks about a place, and does not ask for places."""
    compared = _compared_facts(clauses) if (context.offer or findings.places) and not findings.city else []
    if findings.asks & {"weather", "recall"} or any(c.searches if compared else _seeks_places(c) for c in clauses):
        return
    if "plan" in findings.asks and not any(clause.has("it") and clause.has("fact") for clause in clauses):
        return
    facts = [fact for clause in clauses if _asks(clause) for fact in _facts_in(clause)]
    if compared:
        findings.facts, findings.points_at_all = list(dict.fromkeys(facts or compared)), not findings.places
        return
    asks_of_it = any(c.question and c.has("it place ordinal") and not c.has("more replace date city") for c in clauses)
    has_subject = context.offer or findings.places or any(clause.has("ordinal") for clause in clauses)
    if not facts and asks_of_it and has_subject and not findings.asks & {"general", "eat", "stay"}:
        facts = ["other"]
    # 杭州怎么样 and "how long in Rome?" are about the city.
    if findings.places or not (
        (findings.city or any(clause.has("date") for clause in clauses)) and set(facts) <= _ALSO_OF_CITIES
    ):
        findings.facts = list(dict.fromkeys(facts))


def _compared_facts(clauses: list[Clause]) -> list[str]:
    """ "Compare them", "Which is cheapest?": the same facts of each place."""
    if any(clause.has("compares") for clause in clauses):
        return ["price", "duration", "indoor"]
    asks_which = any(
        clause.has("ranks") and clause.has("which") and not clause.has("fact search") for clause in clauses
    )
    return ["price"] if asks_which else []


def _asks(clause: Clause) -> bool:
    is_way_from_hotel = clause.has("from") and clause.has("place") and not clause.has("budget general eat")
    if (clause.has("budget general stay eat") and not is_way_from_hotel) or MASK in clause.text:
        return False
    if clause.question or clause.has("object you guess request") or clause.only("fact place ordinal it and"):
        return True
    return any(token["fact"] in _ALWAYS_ASKED and not clause.follows(token, "self") for token in clause.find("fact"))


def _facts_in(clause: Clause) -> list[str]:
    facts = [token["fact"] for token in clause.find("fact")] + ["price"] * clause.has("free")
    if clause.question:
        facts += ["booking" if token["gone"] == "sold_out" else "hours" for token in clause.find("gone")]
        facts += [_NEED_FACTS[token["need"]] for token in clause.find("need")]
        roles = [] if "discount" in facts else [token["role"] for token in clause.find("role")]
        facts += [_ROLE_FACTS.get(role, "other") for role in roles if role in _ROLE_FACTS or clause.has("suitable")]
        facts += ["price" for token in clause.find("reason") if token["reason"] == "expensive"]
        facts += ["indoor"] * clause.has("indoor outdoor")
    return facts


def _seeks_places(clause: Clause) -> bool:
    if clause.has("more replace") and not clause.has("fact"):
        return True
    if clause.has("fee") and any("low" in token["amount"] for token in clause.find("amount")):
        return True
    if clause.has("place ordinal") and clause.has("fact") and not clause.has("near amount sight"):
        return False
    if clause.has("any these want") and not clause.has("it"):
        has_price = clause.has("amount") and clause.has("fee")
        has_condition = (
            clause.has("any")
            and clause.has("free need indoor outdoor cheap article")
            and not clause.has("fact place stay eat general")
        )
        if has_price or has_condition:
            return True
    wants_detail = any(token["fact"] in _ALWAYS_ASKED[1:] for token in clause.find("fact"))
    return clause.searches and not (wants_detail and not clause.has("category"))
