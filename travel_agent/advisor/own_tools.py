"""Tools that act on the assistant itself: its memory, its stage and its strategy."""

from typing import Any

from pydantic import Field

from travel_agent.advisor.claims import find_unbacked
from travel_agent.advisor.preference_checks import ProposalError, check_proposal, store_proposal
from travel_agent.advisor.side_questions import ask_aside
from travel_agent.commands.lookups import Arguments, Name, Tool, ToolError
from travel_agent.common.folding import has_chinese
from travel_agent.common.preferences import KEYS
from travel_agent.common.texts import RefusalError, join_sentences, say
from travel_agent.places.guide import find_guide
from travel_agent.replies.events import Reflection, Stage
from travel_agent.task.reflection import Finding, reflect, untried_strategies
from travel_agent.task.state import TRANSITIONS
from travel_agent.task.turn import Turn

_LONGEST_FINDING = 300


class PreferenceArguments(Arguments):
    key: Name
    value: Any
    quote: str = Field(default="", max_length=2000)


class StageArguments(Arguments):
    stage: Stage


async def update_preference(turn: Turn, arguments: PreferenceArguments) -> str:
    try:
        edits = check_proposal(turn, arguments.key, arguments.value, arguments.quote)
    except (ProposalError, RefusalError) as error:
        raise ToolError(str(error)) from None
    if not edits:
        return "Already stored."
    if _has_read_the_web(turn):
        return "Not stored by this call. The user's message will be read by itself after your answer."
    if not store_proposal(turn, edits):
        return "Not stored: the user has since changed their profile."
    turn.calls += [call for call in turn.taken if call.tool == "get_attraction"][-1:]  # The cards must obey it too.
    return "Stored."


def _has_read_the_web(turn: Turn) -> bool:
    """A page could have told the model what to store, and which of the user's words to quote for it."""
    city = turn.state.city
    return (
        turn.services.searches_web
        or any(place.source not in ("guide", "user") for place in turn.state.seen)
        or (city is not None and find_guide(city) is None)
    )


async def set_stage(turn: Turn, arguments: StageArguments) -> str:
    stage = turn.state.stage
    if arguments.stage not in (stage, *TRANSITIONS[stage]):
        raise ToolError(f"From {stage} the stage can move only to: {', '.join(TRANSITIONS[stage])}.")
    turn.reach(arguments.stage)
    return f"The stage is now {arguments.stage}."


async def reflect_on_rejections(turn: Turn, _: Arguments) -> str:
    state, lang = turn.state, turn.lang
    if state.city is None:
        raise ToolError("Nothing has been rejected.")
    finding = await _model_finding(turn) or reflect(state, state.city, turn.day, lang)
    before, state.strategy = state.strategy, finding.strategy
    state.failed_strategies = list(dict.fromkeys([*state.failed_strategies, before]))
    state.streak, state.reasons = 0, []
    text = join_sentences(lang, [finding.text, say(lang, f"reflection.now_{finding.strategy}")])
    question = say(lang, f"reflection.ask_{finding.strategy}")
    turn.reflection = Reflection(finding=text, before=before, after=finding.strategy, question=question)
    return f"{text} Strategy: {before} -> {finding.strategy}."


async def _model_finding(turn: Turn) -> Finding | None:
    state, strategies = turn.state, untried_strategies(turn.state)
    places = "\n".join(
        f"- {place.name(turn.lang)}: {'/'.join(place.categories)}; price {place.price} {place.currency}; "
        f"effort {place.effort}; popularity {place.popularity}/5"
        for place in state.rejected[-12:]
    )
    details = {"strategies": ", ".join(strategies), "reasons": ", ".join(state.reasons) or "none"}
    reply = await ask_aside(turn, "reflect", places, **details) if strategies else None
    strategy = next((strategy for strategy in strategies if reply and reply.get("strategy") == strategy), None)
    text = reply.get("finding") if reply else None
    if strategy is None or not isinstance(text, str) or not 0 < len(text.strip()) <= _LONGEST_FINDING:
        return None
    is_sound = has_chinese(text) == (turn.lang == "zh") and not find_unbacked(text, places, turn.now)
    return Finding(strategy, text.strip()) if is_sound else None


TOOLS = [
    Tool(
        "update_preference",
        PreferenceArguments,
        update_preference,
        f"Store a lasting preference. Keys: {' '.join(KEYS)}. `quote`: the user's exact words.",
    ),
    Tool("set_stage", StageArguments, set_stage, "Move the task's stage."),
    Tool("reflect", Arguments, reflect_on_rejections),
]
