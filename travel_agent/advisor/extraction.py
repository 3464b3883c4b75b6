"""Lets a model read what the rules could not, after the answer has been given."""

from contextlib import suppress

from travel_agent.advisor.preference_checks import ProposalError, check_proposal, store_proposal
from travel_agent.advisor.side_questions import ask_side_question
from travel_agent.common.preferences import CHOICES
from travel_agent.common.texts import RefusalError
from travel_agent.memory.profile import Edit
from travel_agent.task.turn import Turn

_MOST_PROPOSALS = 8


async def extract_with_model(turn: Turn) -> None:
    keys = "\n".join(f"{key}: {' | '.join(choices)}" for key, choices in CHOICES.items())
    before = turn.profile
    reply = await ask_side_question(turn, "extract", "\n".join(turn.heard.unplaced), keys=keys)
    proposals = reply.get("preferences") if reply else None
    edits: list[Edit] = []
    for proposal in proposals[:_MOST_PROPOSALS] if isinstance(proposals, list) else ():
        if isinstance(proposal, dict) and isinstance(proposal.get("quote"), str):
            with suppress(ProposalError, RefusalError):
                edits += check_proposal(turn, str(proposal.get("key")), proposal.get("value"), proposal["quote"])
    # What the user has said or edited in the meantime is newer. A like and a dislike of one kind are one point.
    settled = {change.entry.slot[2] or change.entry.key for change in before.changes_to(turn.profile)}
    if edits := [edit for edit in edits if (edit.slot[2] or edit.key) not in settled]:
        with suppress(RefusalError):  # Nothing was promised, and the next write reports a full disk.
            store_proposal(turn, edits)
