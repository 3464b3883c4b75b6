"""Reads what a message says of people into edits: lasting ones, and wishes for this conversation."""

from travel_agent.memory.profile import PERSON, USER
from travel_agent.readers.context import Context
from travel_agent.readers.rules.briefs import read_wants
from travel_agent.readers.rules.budgets import read_budget
from travel_agent.readers.rules.clauses import TARGETS, TASTE, Clause
from travel_agent.readers.rules.findings import Findings
from travel_agent.readers.rules.forgetting import is_forgetting, read_forgetting
from travel_agent.readers.rules.habits import read_habits
from travel_agent.readers.rules.home import read_home
from travel_agent.readers.rules.party import read_party
from travel_agent.readers.rules.people import People
from travel_agent.readers.rules.scope import Recorder
from travel_agent.readers.rules.tastes import read_echo, read_notes, read_tastes


def read_statements(clauses: list[Clause], context: Context, findings: Findings) -> None:
    searching = not findings.facts and (
        bool(findings.asks & {"search", "plan", "destinations", "eat"}) or _narrows(clauses)
    )
    if searching and not findings.asks & {"plan", "destinations", "eat"} and any(c.has("sight") for c in clauses):
        findings.asks.add("search")
    requesting = searching or any(clause.scope == "trip" for clause in clauses)
    recorder = Recorder(context, findings, People(context, findings), searching, requesting)
    spoken: list[Clause] = []
    for clause in clauses:
        if _asks_not_to_store(clause, clauses):
            findings.asks.add("unstored")
        elif is_forgetting(clause):
            aside = Findings(findings.lang)
            People(context, aside).read(clause, None)
            read_forgetting(clause, aside.people, context, findings)
        else:
            recorder.people.read(clause, spoken[-1] if spoken else None)
            spoken.append(clause)
    for last, clause in zip([None, *spoken], spoken, strict=False):
        found = len(findings.lasting) + len(findings.wishes) + len(findings.kinds)
        read_notes(recorder, clause)
        read_tastes(recorder, clause)
        read_echo(recorder, clause, last)
        read_habits(recorder, clause)
        if found == len(findings.lasting) + len(findings.wishes) + len(findings.kinds) and _may_say_more(
            recorder, clause
        ):
            findings.unread.append(clause.text)
    if "plan" in findings.asks:
        read_wants(recorder, spoken)
    read_budget(recorder, spoken)
    if requesting:
        _bring_those_spoken_for(clauses, findings)
    read_party(recorder, spoken)
    read_home(spoken, context, findings)
    if "unstored" in findings.asks:
        leave_unstored(findings)
    if any(_asks_for_privacy(clause) for clause in clauses):
        mark_private(findings)


def _narrows(clauses: list[Clause]) -> bool:
    """ "Any free ones?" asks for places without a verb for it."""
    has_price = any(clause.has("fee") and clause.has("amount") for clause in clauses)
    if has_price and any(clause.has("sight want") for clause in clauses):
        return True
    return any(
        c.has("more any repeat") and c.has("free amount need category") and not c.has("budget") and not c.is_report
        for c in clauses
    )


def _may_say_more(recorder: Recorder, clause: Clause) -> bool:
    """Whether a model might find a lasting preference here that the rules did not."""
    if (
        not clause.is_stated
        or clause.subjects != [USER]
        or clause.scope == "trip"
        or clause.has("budget it place party")
    ):
        return False
    is_personal = (
        clause.names_subject or clause.has(TASTE, "habit") or not (recorder.requesting or recorder.context.offer)
    )
    return is_personal and clause.has_unknown


def _bring_those_spoken_for(clauses: list[Clause], findings: Findings) -> None:
    """ "My mother uses a wheelchair. What can we see?" She is coming, though nobody said so."""
    we = any(token["self"] == "many" for clause in clauses for token in clause.find("self"))
    for edit in (*findings.lasting, *findings.wishes):
        matters = we or edit.key in ("special_requirements", "notes", "age")
        if edit.owner not in (USER, *findings.coming, *findings.staying_home) and edit.key != PERSON and matters:
            findings.coming.append(edit.owner)


def _asks_for_privacy(clause: Clause) -> bool:
    """Not "a private room" or "a secret garden"."""
    return any(not clause.follows(token, "article") for token in clause.find("private")) and not clause.has(
        "sight stay city"
    )


def _asks_not_to_store(clause: Clause, clauses: list[Clause]) -> bool:
    """ "Don't remember this", of something beside it. With a topic of its own it asks to forget that."""
    has_topic = clause.has(TARGETS, "budget rules_out diet condition party key role person")
    goes_on = any(token.has("but") or token.text == ":" for token in clause.tokens)
    confesses = any(clause.follows(token, "self") for token in clause.find("unstored"))
    return clause.has("unstored") and not confesses and (goes_on or (len(clauses) > 1 and not has_topic))


def leave_unstored(findings: Findings) -> None:
    """What was said still holds for this conversation."""
    findings.asks -= {"undo", "forget", "forget_all"}
    findings.asks.add("unstored")
    findings.wishes = [edit for edit in (*findings.lasting, *findings.wishes) if not edit.remove]
    findings.lasting, findings.unread = [], []


def mark_private(findings: Findings) -> None:
    findings.lasting = [edit.replace(private=edit.key != PERSON) for edit in findings.lasting]
    findings.wishes = [edit.replace(private=edit.key != PERSON) for edit in findings.wishes]
    findings.asks = findings.asks - {"private"} if findings.lasting else findings.asks | {"private"}
