"""Puts a turn's findings and wording together as its answer."""

from travel_agent.common.texts import join_sentences
from travel_agent.language.scanner import scan
from travel_agent.replies.events import Answer, Request
from travel_agent.task.turn import Turn, Wording

_FIRST = ("availability", "get_weather")


def compose_reply(turn: Turn, model_text: str | None, *, draft: bool = False, lead: list[str] | None = None) -> str:
    """What code must say stands around the model's text, with each of the planner's answers that it left out."""
    ordered = sorted(
        turn.wordings,
        key=lambda name: next((i for i, first in enumerate(_FIRST) if name.startswith(first)), len(_FIRST)),
    )
    verdicts = [name for name in ordered if name.startswith("availability")]
    paragraphs = [join_sentences(turn.lang, turn.lead if lead is None else lead)]
    paragraphs += [*(fact for name in verdicts for fact in turn.wordings[name].facts), model_text or ""]
    if draft:
        return _join(paragraphs)
    for name in (name for name in ordered if name not in verdicts):
        wording = turn.wordings[name]
        paragraphs += _paragraphs(turn, Wording(facts=wording.facts) if model_text and name in turn.told else wording)
    if not (model_text or turn.wordings or turn.closing) and (turn.is_advice or not turn.lead):
        paragraphs.append(turn.fallback or turn.say("all_right"))
    question = turn.state.question
    has_asked = model_text and model_text.endswith(("?", "？")) and question and question.kind == "city"
    paragraphs += [turn.say("official_sources")] if _is_about_entry_rules(turn) else []
    return _join(paragraphs + ([] if has_asked else turn.closing))


def _is_about_entry_rules(turn: Turn) -> bool:
    return bool(turn.is_advice or turn.model_text) and any(
        token.has("entry_rules") for text in turn.asked for token in scan(text, patterns=False)
    )


def make_answer(turn: Turn, *, stopped: bool) -> Answer:
    state, city = turn.state, turn.state.city
    reply = (
        _join([join_sentences(turn.lang, turn.lead), turn.say("stopped")])
        if stopped
        else compose_reply(turn, turn.model_text)
    )
    return Answer(
        trace_id=turn.trace_id,
        lang=turn.lang,
        reply=reply,
        stage=state.stage,
        request=Request(
            city=(city.name_en or None) if city else None,
            city_zh=(city.name_zh or None) if city else None,
            day=(turn.first_free_day if state.goal == "plan" and not state.day else turn.day)
            if city or state.day
            else None,
            days=state.days,
        ),
        author="model" if turn.model_text else "planner",
        general_knowledge=bool(turn.model_text) and turn.is_advice and not (turn.cards or turn.planned),
        stopped=stopped,
        failed=turn.failed,
        forecast=turn.forecast,
        cards=turn.cards,
        ideas=turn.ideas if turn.model_text else (),
        links=tuple(turn.links),
        suggestions=(turn.say("resume"),) if stopped else tuple(turn.suggestions),
        referent=turn.referent.id if turn.referent else None,
        feedback=turn.feedback,
        remembered=turn.versions[-1] if turn.versions else None,
        strategy=state.strategy,
        reflection=turn.reflection,
        trip_id=state.trip_id if turn.planned and not turn.traveller.temporary else None,
        steps=tuple(turn.steps),
        notices=tuple(turn.notices),
        explanation=tuple(turn.explanation),
        model_calls=turn.model_calls,
    )


def _paragraphs(turn: Turn, wording: Wording) -> list[str]:
    parts = [wording.body, *wording.facts]
    return parts if any("\n" in part for part in parts) else [join_sentences(turn.lang, parts)]


def _join(paragraphs: list[str]) -> str:
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
