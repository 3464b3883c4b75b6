"""How many are going: as a number ("party of five"), or counted from who is named ("my wife and I")."""

from travel_agent.common.preferences import MAX_GROUP_SIZE
from travel_agent.language.numerals import parse_whole
from travel_agent.language.scanner import Token
from travel_agent.memory.profile import USER
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.scope import Recorder
from travel_agent.readers.rules.stance import stance_on

_COUNTED = ("all", "adults", "children", "seniors", "some")
_PAIRS = ("parents", "grandparents")


def read_party(recorder: Recorder, clauses: list[Clause]) -> None:
    spoken = [clause for clause in clauses if clause.is_stated or (recorder.searching and not clause.past)]
    found = [
        (clause, token) for clause in spoken for token in clause.find("party alone pair") if _counts(clause, token)
    ]
    # "28 pupils and 4 teachers" add up; otherwise a later number corrects an earlier one.
    parts = [(clause, token) for clause, token in found if "some" in token.tags.get("party", {})]
    for clause, token in found:
        size = _size_of(token)
        if (clause, token) in parts:
            is_beside_me = (
                clause.follows(token, "with and")
                and clause.has("self with")
                and not (clause.following or clause).has("include")
            )
            size = sum(_size_of(part) for _, part in parts) + (is_beside_me and len(parts) == 1)
        _write_size(recorder, clause, token, size)
    if not found and recorder.requesting:
        for clause in spoken:
            if (size := _count_heads(recorder, clause)) > 1:
                recorder.write("group_size", size, clause.text, lasting=False)


def _counts(clause: Clause, token: Token) -> bool:
    is_per_head = _size_of(token) == 1 and clause.precedes(token, "amount budget under over", skip="fee not")
    is_someone_elses = clause.names_subject and USER not in clause.subjects and not clause.has("self")
    is_in_passing = token.has("pair") and not (clause.has("go city date travel") or clause.scope == "trip")
    return not (is_per_head or is_someone_elses or is_in_passing) and stance_on(clause, token).sign > 0


def _size_of(token: Token) -> int:
    if not token.has("party"):
        return 2 if token.has("pair") else 1
    return sum(parse_whole(token["party"].get(name)) for name in _COUNTED)


def _write_size(recorder: Recorder, clause: Clause, token: Token, size: int) -> None:
    if not 1 <= size <= MAX_GROUP_SIZE:
        return
    groups, findings = token.tags.get("party", {}), recorder.findings
    marked = clause.scope == "lasting" or clause.has("travel key") or groups.keys() & {"family", "size"}
    lasting = recorder.lasts(clause) and bool(marked or recorder.follows_lasting(clause))
    recorder.write("group_size", size, clause.text, lasting=lasting)
    findings.alone = size == 1 and not lasting
    findings.children = parse_whole(groups.get("children")) or findings.children
    findings.seniors = parse_whole(groups.get("seniors")) or findings.seniors
    for name, need in (("children", "child_friendly"), ("seniors", "senior_friendly")):
        if name in groups:
            recorder.write("special_requirements", need, clause.text, lasting=lasting)


def _count_heads(recorder: Recorder, clause: Clause) -> int:
    """0 unless the user lists themselves with others, each of a known number."""
    tokens = [
        *(clause.previous.tokens if clause.previous and clause.previous.only("self role and") else ()),
        *clause.tokens,
    ]
    roles = [(index, token) for index, token in enumerate(tokens) if token.has("role")]
    is_listed = clause.has("and") and any(token.has("self") and not token.has("my") for token in tokens)
    is_accompanied = any(
        clause.follows(token, "with", skip="self article amount count") for token in clause.find("role")
    )
    has_usual_size = bool(recorder.context.profile.find("group_size") or recorder.context.wishes.find("group_size"))
    if (
        not recorder.findings.coming
        or clause.scope == "lasting"
        or not (is_listed or (is_accompanied and not has_usual_size))
    ):
        return 0
    heads = 1
    for index, role in roles:
        numbers = [
            t.tags.get("count", {}).get("count") or t["amount"]["high"]
            for t in tokens[max(0, index - 1) : index]
            if t.has("count amount")
        ]
        is_open_ended = role["role"] in ("child", "family") or (
            role.text.endswith(("s", "们")) and role["role"] not in _PAIRS
        )
        if is_open_ended and not (numbers or role.has("age")):
            return 0
        heads += parse_whole(numbers[0]) if numbers else 2 if role["role"] in _PAIRS else 1
    return heads if heads <= MAX_GROUP_SIZE else 0
