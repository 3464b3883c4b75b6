"""A correction of who someone is: "not my mum, my mother-in-law"."""

from travel_agent.common.preferences import label
from travel_agent.common.roles import gender_of
from travel_agent.memory.profile import PERSON, Edit, Person
from travel_agent.readers.context import Context
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.findings import Findings

_BESIDE = "role self is not no refuse it instead but pronoun past says hearsay of change"


def read_mistaken_person(clauses: list[Clause], context: Context, findings: Findings) -> bool:
    roles = [(clause, token) for clause in clauses for token in clause.find("role")]
    denied = [token for clause, token in roles if clause.follows(token, "not", skip="self is of")]
    naming = [clause for clause, _ in roles]
    if len(roles) != 2 or len(denied) != 1 or not all(clause.is_stated or clause.past for clause in naming):
        return False
    if sum(not (token.is_idle or token.has(_BESIDE)) for clause in set(naming) for token in clause.tokens) > 1:
        return False
    people = context.wishes.people() | context.profile.people()
    role = next(token["role"] for _, token in roles if token not in denied)
    wrong, right = ([name for name, one in people.items() if one.role == each] for each in (denied[0]["role"], role))
    if len(wrong) != 1 or len(right) > 1 or wrong == right:
        return False
    person = people[right[0]] if right else Person(role=role, gender=gender_of(role))
    owner = right[0] if right else label(findings.lang, role)
    findings.mistaken = wrong[0], Edit(owner=owner, key=PERSON, value=person.model_dump(), quote=naming[0].text)
    findings.people = [owner]
    return True
