"""How many are going: as a number ("party of five"), or counted from who is named ("my wife and I")."""

from travel_agent.common.preferences import MAX_GROUP_SIZE
from travel_agent.language.numerals import parse_whole
from travel_agent.language.scanner import Token
from travel_agent.memory.profile import USER
from travel_agent.readers.rules.clauses import TASTE, Clause
from travel_agent.readers.rules.heads import Heads, count_heads, number_before
from travel_agent.readers.rules.roll_call import call_roll
from travel_agent.readers.rules.scope import Recorder
from travel_agent.readers.rules.stance import stance_on

_COUNTED = ("all", "adults", "children", "seniors", "some")


def read_party(recorder: Recorder, clauses: list[Clause]) -> None:
    findings = recorder.findings
    has_losses = any(clause.has("drops_out") for clause in clauses)  # Then the number that was planned still counts.
    spoken = [
        one
        for one in clauses
        if one.is_stated or (recorder.searching and not one.past) or (has_losses and not one.question)
    ]
    found = [
        (clause, token) for clause in spoken for token in clause.find("party alone pair") if _counts(clause, token)
    ]
    heads = count_heads(spoken, findings, ages_listed=len(recorder.people.listed))
    totals = [(clause, token) for clause, token in found if "all" in token.tags.get("party", {"all": 0})]
    if _corrects_size(recorder, clauses):
        return
    is_roll = (
        "plan" in findings.asks
        or heads.is_list
        or any(
            one.has("self") and one.follows(token, "and with listing")
            for one, token in found
            if "some" in token.tags.get("party", {})
        )
        or any(one.has("couple one_of_them spouses pair") and not one.has(TASTE) for one in spoken)
    )
    if is_roll and (size := call_roll(spoken, ages_listed=len(recorder.people.listed))):
        # 我们两口子加上爸妈 counts the pair among the others, while "just us two" is everyone.
        is_told = any(
            _size_of(token) > 1 and not one.follows(token, "my") and (token.has("party") or one.has("only_these"))
            for one, token in totals
        )
        is_alone = any(token.has("alone") for _, token in totals) and not heads.is_list and not findings.coming
        if not (is_told or is_alone) and size <= MAX_GROUP_SIZE:
            heads.size, heads.is_list, totals = size, True, []
            heads.quote = heads.quote or spoken[0].text
    if heads.is_list and heads.size > 1:  # "Just me and my wife" is not one person.
        totals = [(clause, token) for clause, token in totals if not token.has("alone")]
    for clause, token in totals:  # A later number corrects an earlier one.
        _write_size(recorder, clause, token, _size_of(token) - _dropped_out(spoken))
    if found and not totals and heads.size:
        _write_size(recorder, *found[-1], heads.size)
    elif not found and _is_whole_party(recorder, heads):
        recorder.write("group_size", heads.size, heads.quote, lasting=False)
    elif not found and (gone := _dropped_out(spoken)) and (held := recorder.context.wishes.find("group_size")):
        recorder.write("group_size", max(held[0].value - gone, 1), spoken[0].text, lasting=False)
    if found or _is_whole_party(recorder, heads):
        _write_dependants(recorder, heads, found)


def _is_whole_party(recorder: Recorder, heads: Heads) -> bool:
    """ "With my mum" may only add her to the usual party."""
    context = recorder.context
    has_usual_size = bool(context.profile.find("group_size") or context.wishes.find("group_size"))
    is_accompanied = bool(recorder.findings.coming) and (recorder.requesting or context.city) and not has_usual_size
    return 1 < heads.size <= MAX_GROUP_SIZE and bool(heads.is_list or is_accompanied)


def _dropped_out(clauses: list[Clause]) -> int:
    def count(clause: Clause, token: Token) -> int:
        before = clause.before(token)
        is_someone = any(word.has("role person") or (word.is_unknown and word.typed.istitle()) for word in before)
        return number_before(clause, token) or int(is_someone)

    return sum(count(clause, token) for clause in clauses for token in clause.find("drops_out"))


def _corrects_size(recorder: Recorder, clauses: list[Clause]) -> bool:
    """Straight after a party was counted, a bare number is its size, and "one more" adds to it."""
    context = recorder.context
    held = context.wishes.find("group_size") or context.profile.find("group_size")
    numbers = [(one, token) for one in clauses for token in one.find("amount count") if not token.has("party")]
    is_other = any(one.has("sight category place city budget fee days date drops_out party search") for one in clauses)
    if context.topic != "party" or not held or len(numbers) != 1 or is_other:
        return False
    clause, token = numbers[0]
    groups = token.tags.get("count") or token["amount"]
    number = parse_whole(groups.get("count") or groups.get("high"))
    size = (
        held[0].value + number if clause.has("add more") else held[0].value - number if clause.has("fewer") else number
    )
    if groups.keys() & {"currency", "currency_after"} or not 1 <= size <= MAX_GROUP_SIZE:
        return False
    recorder.write("group_size", size, clause.text, lasting=not context.wishes.find("group_size"))
    recorder.findings.count = None
    return True


def _write_dependants(recorder: Recorder, heads: Heads, found: list[tuple[Clause, Token]]) -> None:
    findings, people = recorder.findings, recorder.people
    lasting = any(edit.key == "group_size" for edit in findings.lasting)
    if not (lasting or findings.alone):
        named = [label for label in findings.people if people.known[label].role in heads.roles]
        findings.coming += [
            one for one in (*named, *people.listed) if one not in (*findings.coming, *findings.staying_home)
        ]
        for label in findings.coming if people.listed else ():
            people.keep(label, heads.quote, lasting=people.is_kept(label))
    findings.children = None if people.listed else heads.children or None  # Their ages then say who is a child.
    findings.seniors = heads.seniors or None
    for count, need in ((findings.children, "child_friendly"), (findings.seniors, "senior_friendly")):
        if count and found:
            recorder.write("special_requirements", need, found[-1][0].text, lasting=lasting)


def _counts(clause: Clause, token: Token) -> bool:
    is_per_head = _size_of(token) == 1 and clause.precedes(token, "amount budget under over", skip="fee not")
    is_someone_elses = clause.names_subject and USER not in clause.subjects and not clause.has("self")
    is_someone_elses &= not (token.text.endswith(" us") or clause.has("city include"))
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
