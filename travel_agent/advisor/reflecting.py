"""The assistant thinks again: a new strategy after three rejections."""

from travel_agent.advisor.claims import has_figures
from travel_agent.advisor.side_questions import ask_side_question
from travel_agent.commands.lookups import ToolError
from travel_agent.commands.vocabulary.queries import Reflect
from travel_agent.common.folding import has_chinese
from travel_agent.common.texts import join_sentences, say
from travel_agent.replies.events import Reflection
from travel_agent.task.reflection import Finding, reflect, untried_strategies
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context

_LONGEST_FINDING = 300


async def reflect_on_rejections(turn: Turn, _: Reflect) -> str:
    state, lang = turn.state, turn.lang
    if state.search.city is None:
        raise ToolError("Nothing has been rejected.")
    finding = await _model_finding(turn) or reflect(state, state.search.city, turn.day, lang)
    before, state.rejections.strategy = state.rejections.strategy, finding.strategy
    state.rejections.failed_strategies = list(dict.fromkeys([*state.rejections.failed_strategies, before]))
    state.rejections.streak, state.rejections.reasons, state.rejections.words = 0, [], []
    text = join_sentences(lang, [finding.text, say(lang, f"reflection.now_{finding.strategy}")])
    question = say(lang, f"reflection.ask_{finding.strategy}")
    turn.reply.reflection = Reflection(finding=text, before=before, after=finding.strategy, question=question)
    return f"{text} Strategy: {before} -> {finding.strategy}."


async def _model_finding(turn: Turn) -> Finding | None:
    state, strategies = turn.state, untried_strategies(turn.state)
    places = "\n".join(
        f"- {place.name(turn.lang)}: {'/'.join(place.categories)}; price {place.price} {place.currency}; "
        f"effort {place.effort}; popularity {place.popularity}/5"
        for place in state.rejections.places[-12:]
    )
    details = {"strategies": ", ".join(strategies), "reasons": ", ".join(state.rejections.reasons) or "none"}
    said = "\n".join([places, *(f"They said: {words}" for words in state.rejections.words)])
    reply = await ask_side_question(turn, "reflect", said, **details) if strategies else None
    strategy = next((strategy for strategy in strategies if reply and reply.get("strategy") == strategy), None)
    text = reply.get("finding") if reply else None
    if strategy is None or not isinstance(text, str) or not 0 < len(text.strip()) <= _LONGEST_FINDING:
        return None
    is_sound = has_chinese(text) == (turn.lang == "zh") and not has_figures(text, make_context(turn, turn.now))
    return Finding(strategy, text.strip()) if is_sound else None
