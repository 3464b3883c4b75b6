"""How far the general rules' writes can be trusted: by the words that they leave over, and the learned reader."""

from collections.abc import Sequence
from dataclasses import dataclass

from travel_agent.commands.vocabulary import plan_edits, steering, writes
from travel_agent.commands.vocabulary.base import Command, Proposal, Trust, Write
from travel_agent.readers.context import Context
from travel_agent.readers.entities.marking import Word
from travel_agent.readers.learned.features import SEVERAL
from travel_agent.readers.learned.guessing import act_odds
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.findings import Findings

_STATING = ("taste", "wish", "forget", "search", "new_trip", "home", "unstored")
# The acts under which the learned reader agrees to each write.
_AGREEING: dict[type[Command], tuple[str, ...]] = {
    writes.Remember: _STATING,
    writes.SetWishes: _STATING,
    writes.Undo: ("undo", "forget"),
    writes.SetReminder: ("remind",),
    writes.CancelReminders: ("unremind", "remind"),
    writes.PlanTrip: ("new_trip", "replan", "wish"),
    plan_edits.Replan: ("new_trip", "replan", "wish"),
    plan_edits.MarkSoldOut: ("sold_out",),
    plan_edits.SwapStop: ("swap", "remove", "reject"),
    plan_edits.SetMiddayRest: ("wish", "free"),
}
_ASKING: dict[type[Command], tuple[str, ...]] = {
    steering.Search: ("search", "more", "reject", "sold_out", "wish", "visited", "new_trip"),
    steering.React: ("accept", "reject", "more", "sold_out", "visited"),
    steering.AskFacts: ("fact",),
    steering.Recall: ("recall",),
    steering.RecallSuggestions: ("history",),
    steering.AskAbout: ("weather", "search"),
}
_AGREES_TO_ASK = 0.4
_TAKING_AWAY = "remove forget undo cancel touch"
_OBJECTS_BELOW, _AGREES_FROM, _MERE_TALK = 0.03, 0.15, 0.75
_BESIDE_A_PLAN = 4  # Times as much support is needed there, since more can be lost.


@dataclass(frozen=True)
class Evidence:
    findings: Findings
    words: Sequence[Word]
    odds: dict[str, float]
    context: Context


def weigh(commands: Sequence[Command], evidence: Evidence) -> list[Proposal]:
    """Writes that the learned reader rules out are dropped, and reminders that move stand or fall together."""
    proposals: list[Proposal] = []
    context = evidence.context
    is_doubtful = context.has_model and _is_doubtful(commands, evidence, _AGREES_TO_ASK)
    if context.has_plan and not context.has_model and _is_doubtful(commands, evidence, _AGREES_FROM):
        # It would answer another question than the one that was asked.
        is_question = any(clause.question for clause in evidence.findings.clauses)
        kept = [one for one in commands if isinstance(one, Write)]
        commands = [*kept, steering.Talk(remark="general" if is_question else "not_understood")]
    for command in commands:
        clauses = _clauses_of(command, evidence.findings)
        trust = _trust(command, clauses, evidence) if isinstance(command, Write) else "sure"
        trust = "guess" if is_doubtful and not isinstance(command, Write | steering.Focus) else trust
        if (
            isinstance(command, writes.SetReminder)
            and proposals
            and isinstance(proposals[-1].commands[0], writes.CancelReminders)
        ):
            proposals[-1] = Proposal((*proposals[-1].commands, command), proposals[-1].trust, proposals[-1].words)
        elif trust:
            proposals.append(Proposal((command,), trust, ", ".join(clause.text for clause in clauses)))
    return proposals


def _is_doubtful(commands: Sequence[Command], evidence: Evidence, least: float) -> bool:
    """A search or a reaction that leaves words over, and that the learned reader takes for something else."""
    acts = {act for command in commands for act in _ASKING.get(type(command), ())}
    is_unclear = any(isinstance(one, steering.Ask) and one.kind == "which" for one in commands)
    clauses = evidence.findings.clauses
    is_plain = any(clause.searches and not clause.has_unknown for clause in clauses)
    if not (acts or is_unclear) or is_plain or not any(clause.has_unknown for clause in clauses):
        return False
    return sum(evidence.odds.get(act, 0) for act in (*acts, SEVERAL)) < least


def _clauses_of(command: Command, findings: Findings) -> list[Clause]:
    if isinstance(command, writes.Remember | writes.SetWishes):
        quoted = [clause for clause in findings.clauses if any(clause.text in edit.quote for edit in command.edits)]
        return quoted or findings.clauses
    return findings.clauses


def _trust(command: Write, clauses: list[Clause], evidence: Evidence) -> Trust | None:
    context, findings = evidence.context, evidence.findings
    is_private = isinstance(command, writes.Remember | writes.SetWishes) and any(edit.private for edit in command.edits)
    is_part_of_search = isinstance(command, writes.SetWishes) and (not context.has_plan or "search" in findings.asks)
    answers = context.awaiting in ("city", "choice", "day", "time", "reminder", "who")
    if type(command) not in _AGREEING or is_private or is_part_of_search or answers:
        return "sure"
    is_reminder = isinstance(command, writes.SetReminder | writes.CancelReminders)  # Its text is any words.
    is_whole = is_reminder or not any(clause.has_unknown for clause in clauses)
    is_first_plan = isinstance(command, writes.PlanTrip) and not context.has_plan
    if isinstance(command, writes.PlanTrip) and findings.lists_places:
        return "likely" if context.has_plan else "sure"
    if is_first_plan or (is_reminder and context.topic == "reminder" and not _forbids(clauses)):
        return "sure" if is_whole else "likely"
    # To ask for the same trip again sounds like setting its days.
    alike = ("split", "length", "start_on") if isinstance(command, writes.PlanTrip) and is_whole else ()
    support = _support((*_AGREEING[type(command)], *alike), clauses, evidence)
    if _forbids(clauses):
        return "guess" if support > 0.5 else None
    support /= _BESIDE_A_PLAN if context.has_plan else 1
    if support < _OBJECTS_BELOW:
        return None if context.has_plan or isinstance(command, writes.Undo) else "guess"
    if (
        isinstance(command, writes.Remember)
        and evidence.odds["remark"] > _MERE_TALK
        and any(one.has_unknown for one in findings.clauses)
    ):
        return "guess"
    return "sure" if is_whole else "likely" if support >= _AGREES_FROM else "guess"


def _forbids(clauses: list[Clause]) -> bool:
    """A "don't" before a verb that takes something away is a word that the rules cannot account for."""
    later = (word for clause in clauses for dont in clause.tokens if dont.has("dont") for word in clause.after(dont))
    is_to_be_told = any(clause.has("remind") and not clause.tokens[0].has("dont") for clause in clauses)
    return any(word.has(_TAKING_AWAY) and not word.has("dont") for word in later) and not is_to_be_told


def _support(acts: tuple[str, ...], clauses: list[Clause], evidence: Evidence) -> float:
    """In the whole message; or in the write's own clauses, as far as the message asks for several things."""
    whole = sum(evidence.odds[act] for act in acts)
    if whole >= _AGREES_FROM * _BESIDE_A_PLAN or len(evidence.findings.clauses) < 2:
        return whole
    spans = [(clause.tokens[0].start, clause.tokens[-1].end) for clause in clauses[:6]]
    parts = [[word for word in evidence.words if start <= word.start < end] for start, end in spans]
    own = max((sum(odds[act] for act in acts) for odds in map(act_odds, filter(None, parts))), default=0)
    return max(whole, own * (evidence.odds[SEVERAL] + whole if evidence.context.has_plan else 1))
