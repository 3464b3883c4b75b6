"""Puts a turn's findings and wording together as its answer."""

from travel_agent.common.texts import join_sentences
from travel_agent.dialogue.allergies import allergy_warning
from travel_agent.language.scanner import scan
from travel_agent.replies.draft import Wording
from travel_agent.replies.events import Answer, PlanCard, Request
from travel_agent.task.turn import Turn
from travel_agent.trips import wording as plan_wording
from travel_agent.trips.term_wording import describe_terms

_FIRST = ("availability", "get_weather")


def compose_reply(turn: Turn, model_text: str | None, *, draft: bool = False, lead: list[str] | None = None) -> str:
    """What code must say stands around the model's text, with each of the planner's answers that it left out."""
    ordered = sorted(
        turn.reply.wordings,
        key=lambda name: next((i for i, first in enumerate(_FIRST) if name.startswith(first)), len(_FIRST)),
    )
    verdicts = [name for name in ordered if name.startswith("availability")]
    paragraphs = [join_sentences(turn.lang, turn.reply.lead if lead is None else lead)]
    paragraphs += [*(fact for name in verdicts for fact in turn.reply.wordings[name].facts), model_text or ""]
    if draft:
        return _join(paragraphs)
    for name in (name for name in ordered if name not in verdicts):
        wording = turn.reply.wordings[name]
        # Cards and the forecast are on show anyway. Only a fact that was asked for must not go unsaid.
        is_asked = name.startswith("facts") or (name, turn.state.topic) == ("get_weather", "weather")
        is_needless = model_text and (name in turn.reply.told or not is_asked)
        paragraphs += _paragraphs(turn, Wording(facts=wording.facts) if is_needless else wording)
    paragraphs.append(turn.reply.advice)
    if turn.reply.proposal:
        paragraphs.append(turn.say("remember_this" if turn.reply.only_remembers else "shall_i"))
    elif not (model_text or turn.reply.wordings or turn.reply.closing) and (
        turn.reply.is_advice or not turn.reply.lead
    ):
        paragraphs.append(turn.reply.fallback or turn.say("all_right"))
    question = turn.state.question
    has_asked = model_text and model_text.endswith(("?", "？")) and question and question.kind == "city"
    paragraphs += [turn.say("official_sources")] if _is_about_entry_rules(turn) else []
    return _join(paragraphs + ([] if has_asked else turn.reply.closing))


def _is_about_entry_rules(turn: Turn) -> bool:
    return bool(turn.reply.is_advice or turn.reply.model_text) and any(
        token.has("entry_rules") for text in turn.heard.texts for token in scan(text, patterns=False)
    )


def make_answer(turn: Turn, *, stopped: bool) -> Answer:
    state = turn.state
    reply = (
        _join([join_sentences(turn.lang, turn.reply.lead), turn.say("stopped")])
        if stopped
        else _join([compose_reply(turn, turn.reply.model_text), allergy_warning(turn)])
    )
    offers = [] if turn.reply.model_text or turn.reply.wordings or turn.reply.proposal else turn.reply.offers
    return Answer(
        trace_id=turn.trace_id,
        lang=turn.lang,
        reply=reply,
        stage=state.stage,
        request=_request(turn),
        author="model" if turn.reply.model_text else "planner",
        general_knowledge=bool(turn.reply.model_text)
        and turn.reply.is_advice
        and not (turn.reply.cards or turn.reply.shows_trip),
        stopped=stopped,
        failed=turn.agenda.failed,
        forecast=turn.reply.forecast,
        cards=turn.reply.cards,
        ideas=turn.reply.ideas if turn.reply.model_text or turn.reply.plan_text else (),
        idea_cards=turn.reply.idea_cards if turn.reply.model_text else (),
        unchecked=turn.reply.unchecked if turn.reply.model_text or turn.reply.advice else (),
        lacks_model=turn.agenda.failure == "model.not_found",
        links=tuple(turn.reply.links),
        suggestions=(turn.say("resume"),) if stopped else tuple(turn.reply.suggestions or offers),
        referent=turn.reply.referent.id if turn.reply.referent else None,
        feedback=turn.reply.feedback,
        remembered=turn.reply.versions[-1] if turn.reply.versions else None,
        strategy=state.rejections.strategy,
        reflection=turn.reply.reflection,
        trip_id=state.trip_id if turn.reply.shows_trip else None,
        plan_card=_plan_card(turn, reply),
        changes=tuple(turn.reply.changes),
        entry=turn.reply.entry,
        undid=turn.reply.undid,
        proposal=turn.reply.proposal,
        unread=tuple(dict.fromkeys(turn.reply.unread)),
        steps=tuple(turn.reply.steps),
        notices=tuple(turn.reply.notices),
        explanation=tuple(turn.reply.explanation),
        model_calls=turn.agenda.model_calls,
    )


def _plan_card(turn: Turn, reply: str) -> PlanCard | None:
    text, lang = turn.reply.plan_text, turn.lang
    if not (text and text in reply and (trip := turn.trip)):
        return None
    days = (
        (
            plan_wording.day_heading(lang, trip, day),
            " → ".join(stop.place.name(lang) for stop in day.stops)
            or plan_wording.day_notes(lang, day, trip.request)[0],
        )
        for day in trip.days
    )
    return PlanCard(
        title=plan_wording.trip_title(lang, trip) + plan_wording.SEPARATOR + plan_wording.describe_dates(lang, trip),
        terms=describe_terms(lang, trip.request),
        days=tuple(days),
        notes=(
            *plan_wording.assumptions(lang, trip),
            *plan_wording.describe_left_out(lang, trip),
            plan_wording.describe_total(lang, trip),
        ),
        span=(reply.index(text), reply.index(text) + len(text)),
    )


def _request(turn: Turn) -> Request:
    """The trip's own cities and dates while it is the topic, and otherwise the search's."""
    state, search = turn.state, turn.state.search
    if state.goal == "plan" and (trip := turn.trip):
        city, day, days = trip.days[0].city, trip.days[0].date, len(trip.days)
        return Request(city=city.name_en or None, city_zh=city.name_zh or None, day=day, days=days)
    return Request(
        city=(search.city.name_en or None) if search.city else None,
        city_zh=(search.city.name_zh or None) if search.city else None,
        day=search.day or (search.city and (turn.first_free_day if state.goal == "plan" else turn.day)),
        days=search.days,
    )


def _paragraphs(turn: Turn, wording: Wording) -> list[str]:
    parts = [wording.body, *wording.facts]
    return parts if any("\n" in part or part.startswith("- ") for part in parts) else [join_sentences(turn.lang, parts)]


def _join(paragraphs: list[str]) -> str:
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
