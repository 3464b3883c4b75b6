"""A model's writes take the same road as any reader's, once its quotes have been checked."""

import re
from collections.abc import Sequence
from dataclasses import replace

from travel_agent.advisor.preference_checks import update_preference
from travel_agent.advisor.tools import Parsed
from travel_agent.advisor.trajectory import ERROR
from travel_agent.commands.lookups import ToolError
from travel_agent.commands.vocabulary.base import Proposal
from travel_agent.commands.vocabulary.plan_edits import PlanEdit
from travel_agent.commands.vocabulary.writes import (
    LeaveAlone,
    MemoryWrite,
    PlanTrip,
    Redo,
    Remember,
    Undo,
    UpdatePreference,
)
from travel_agent.common.folding import fold_name
from travel_agent.dialogue.intake import carry_out
from travel_agent.dialogue.writing import write
from travel_agent.readers.second_opinion import trust_in
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context

_QUESTION = re.compile(r"[^.!?。！？\n]+[?？]")
_FULL_ANSWER_CHARS = 300


async def write_for_model(turn: Turn, calls: Sequence[Parsed]) -> list[str]:
    """One observation for each call. The writes of one step stand or fall together."""
    stored = [
        update_preference(turn, one.command) if isinstance(one.command, UpdatePreference) else "" for one in calls
    ]
    others = [call for call, observation in zip(calls, stored, strict=True) if not observation]
    observations = iter([await _write(turn, others)] if others else [])
    return [observation or next(observations, "See above.") for observation in stored]


async def _write(turn: Turn, calls: Sequence[Parsed]) -> str:
    commands, text = tuple(call.command for call in calls), "\n".join(turn.heard.texts)
    changes = tuple(command for command in commands if not isinstance(command, LeaveAlone))
    if not changes:
        turn.agenda.held = []
        return "Nothing has changed. Answer the user."
    if turn.agenda.has_written:
        return f"{ERROR}this message has been acted on already. Answer the user."
    is_local = turn.services.model is not None and turn.services.model.is_local
    trust = trust_in(changes, text, make_context(turn, turn.now, text), is_local=is_local)
    if trust is None:
        return f"{ERROR}the user's message asks for no such change. Answer it."
    try:
        result = await write(turn, Proposal(changes, trust, calls[0].quote, "model"))
    except ToolError as error:
        return f"{ERROR}{error}"
    held = turn.agenda.held
    turn.agenda.held = [one for one in held if isinstance(one.commands[0], MemoryWrite) and not turn.reply.proposal]
    turn.agenda.has_written, turn.reply.unread = True, []
    # Code words a change, so the model is asked again only for a question beside it.
    quotes = [fold_name(call.quote) for call in calls]
    questions = map(fold_name, _QUESTION.findall(text))
    is_covered = all(any(quote in question or question in quote for quote in quotes) for question in questions)
    is_new = turn.advises_on_plans and any(isinstance(command, PlanTrip) for command in changes)
    turn.agenda.wants_model = (is_new or not is_covered) and result.verdict == "do"
    return result.observation


def release_held(turn: Turn) -> None:
    """The model has answered, failed or been stopped. One that answered has mostly read any edit as no edit."""
    held, turn.agenda.held = turn.agenda.held, []
    is_local = turn.services.model is not None and turn.services.model.is_local
    edits = [one for one in held if any(isinstance(command, PlanEdit | Undo | Redo) for command in one.commands)]
    is_curt = turn.reply.model_text is not None and len(turn.reply.model_text) < _FULL_ANSWER_CHARS
    if is_local and not turn.agenda.has_written and is_curt and any(one.trust == "likely" for one in edits):
        # A small model often talks of a change and calls no tool. Its words would be false, so the guess is offered.
        turn.reply.model_text, held = None, [replace(one, trust="guess") if one in edits else one for one in held]
    elif turn.reply.model_text is not None or turn.agenda.has_written:
        turn.reply.unread = []
        held = [one for one in held if _stands(one)]
    if any(isinstance(command, PlanTrip) for proposal in held for command in proposal.commands):
        turn.reply.model_text = None  # It was written without the plan.
    wants_model, taken = turn.agenda.wants_model, list(turn.agenda.taken)
    carry_out(turn, held)
    # What was looked up obeyed it already, and new cards would not be what the model's answer speaks of.
    is_answered = turn.reply.model_text is not None
    turn.agenda.queries = [query for query in turn.agenda.queries if query not in taken and not is_answered]
    turn.agenda.wants_model = wants_model and turn.reply.model_text is not None


def _stands(proposal: Proposal) -> bool:
    first = proposal.commands[0]
    # Whether loose words make a note is for the model's own reading, which follows the answer.
    is_note = isinstance(first, Remember) and all(edit.key == "notes" for edit in first.edits)
    is_guessed = proposal.reader == "learned" and (is_note or not isinstance(first, MemoryWrite))
    is_edit = is_guessed or any(isinstance(one, PlanEdit | Undo | Redo) for one in proposal.commands)
    return not is_edit and proposal.trust == "likely"
