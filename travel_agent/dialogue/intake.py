"""Takes one message into a turn: reads it in context, remembers, and has the planner decide what to do."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from travel_agent.commands.handlers import memory as remembering
from travel_agent.common.folding import fold_name, fold_text
from travel_agent.common.preferences import Budget
from travel_agent.dialogue import planner
from travel_agent.dialogue.explanation import explain
from travel_agent.language.scanner import scan
from travel_agent.memory.profile import PERSON, RELATION, Edit
from travel_agent.places.place import City, Place
from travel_agent.readers.rules.reader import read_message
from travel_agent.readers.rules.reading import Context, Reading
from travel_agent.readers.rules.references import position_of
from travel_agent.replies.events import Click, UserMessage
from travel_agent.task.state import Question, TaskState
from travel_agent.task.turn import Turn


def take_in(turn: Turn, message: UserMessage) -> None:
    state = turn.state
    _follow_plan(turn)
    context = make_context(turn, message.now, message.text)
    reading = _read_click(state, message.click, context) if message.click else read_message(message.text, context)
    turn.now, turn.lang, state.lang = message.now, reading.lang, reading.lang
    turn.asked.append(message.text)
    turn.unread += reading.unread
    state.last_click = message.click
    question, state.question = state.question, None
    before = turn.limits()
    text, at = message.text, message.now
    if question and not message.click:
        if _settle_offer(turn, question, reading):
            reading = Reading(
                reading.lang, asks={"repeat"} if question.kind == "loosen" and "yes" in reading.asks else set()
            )
        elif completed := _complete(question, reading, context, text):
            reading, text, at = completed, question.text or text, question.at or at
    if state.goal == "destinations" and not reading.legs and reading.feedback != "rejected":
        reading.legs = [(city, None) for city in [_city_by_position(state.cities_on_offer, text)] if city]
    if "undo" in reading.asks:  # First, or "scratch that, I prefer parks" would undo the parks.
        remembering.undo(turn)
    remembering.remember(turn, reading, text, at)
    if "private" in reading.asks:
        remembering.make_private(turn)
    planner.decide(turn, reading, Question(kind="which", text=text, at=at), limits_before=before)
    if any(edit.key == "budget" for edit in (*reading.lasting, *reading.wishes)):
        state.topic = "budget"
    turn.explanation += explain(turn, reading)


def make_context(turn: Turn, now: datetime, text: str = "") -> Context:
    state = turn.state
    return Context(
        now=now,
        lang=state.lang or turn.services.lang,
        home_currency=turn.services.settings.home_currency or ("CNY" if turn.services.lang == "zh" else None),
        profile=turn.profile,
        wishes=state.wishes,
        city=state.city,
        day=turn.day,
        days=state.days,
        offer=tuple(state.offer),
        seen=(*state.seen, *_imported_in(turn, text)),
        own_cities=turn.services.catalog.own_cities(),
        focus=state.focus,
        recent_people=tuple(state.recent_people),
        awaiting=state.question.kind if state.question else None,
        topic=state.topic,
        numbered=tuple(state.numbered),
        plan_days=tuple(state.plan_days) if state.trip_id else (),
        plan_stops=tuple(state.plan_stops),
        has_plan=state.goal == "plan" and state.trip_id is not None,
    )


def _imported_in(turn: Turn, text: str) -> list[Place]:
    """The user's own places that the text may name. A list can hold thousands, so the reader gets only these."""
    catalog, written = turn.services.catalog, f"{text.casefold()} {fold_text(text)}"
    places = (place for city in catalog.own_cities() for place in catalog.local_places(city) if place.source != "guide")
    return [
        p for p in places if any(name and name.casefold() in written for name in (p.name_zh, p.name_en, *p.aliases))
    ]


def _follow_plan(turn: Turn) -> None:
    """The plan may have been edited or deleted in the Trip tab since the last turn."""
    state = turn.state
    trip = turn.trip
    state.plan_days = [day.date for day in trip.days] if trip else []
    state.plan_stops = [tuple(stop.place.id for stop in day.stops) for day in trip.days] if trip else []
    if trip is None:
        state.trip_id = None
    elif state.goal == "plan":
        state.offer = [stop.place for _, stop in trip.stops()]


def _read_click(state: TaskState, click: Click, context: Context) -> Reading:
    places = [place for place in (*state.offer, *state.seen) if place.id == click.place_id][:1]
    feedback = None if click.action == "rated" else click.action
    return Reading(
        context.lang,
        places=places,
        points=True,
        feedback=feedback,
        reason=click.reason,
        rating=click.rating,
        comment=click.comment,
    )


def _settle_offer(turn: Turn, question: Question, reading: Reading) -> bool:
    """Whether the message is a plain yes or no to something that was offered."""
    is_plain = not (
        reading.asks - {"yes", "no", "thanks", "stop", "correct"}
        or reading.lasting
        or reading.wishes
        or reading.places[1:]
        or reading.legs
        or reading.reminder
    )
    if question.kind not in ("loosen", "stale", "remind", "swap") or not is_plain or not reading.asks & {"yes", "no"}:
        return False
    agreed = "no" not in reading.asks
    turn.fallback = turn.say("all_right")
    if question.entry and not agreed:
        remembering.forget_entry(turn, question.entry)
    elif question.call and agreed:
        turn.calls.append(question.call)
    elif question.kind == "loosen" and agreed:
        _loosen(turn, question.subject)
    return True


def _loosen(turn: Turn, key: str) -> None:
    """For this conversation only: the profile keeps the limit."""
    state = turn.state
    if key == "budget":
        lifted = Edit(
            key="budget", value=Budget(currency=turn.limits().budget.currency).model_dump(), quote=turn.asked[-1]
        )
        state.wishes, _ = state.wishes.apply([lifted], origin="stated", at=turn.now)
    elif key == "kinds":
        state.kinds = []
    elif key == "indoor":
        state.indoor = None
    else:
        state.waived.append((key, ""))
    turn.lead.append(turn.say("loosened"))


def _complete(question: Question, answer: Reading, context: Context, text: str) -> Reading | None:
    """The waiting message, read again with the answer. It keeps its own clock."""
    if question.kind == "choice":
        city = _choose_city(question.choices, text)
        return Reading(answer.lang, legs=[(city, None)]) if city else None
    if question.kind == "time" and answer.reminder and answer.reminder.action == "add":
        waiting = read_message(question.text, replace(context, now=question.at, awaiting=None))
        both = read_message(f"{text}, {question.text}", replace(context, awaiting=None)).reminder
        if waiting.reminder and both:
            waiting.reminder = replace(both, text=waiting.reminder.text or answer.reminder.text)
            return waiting
    says_more = (
        answer.asks - {"yes", "correct"}
        or answer.facts
        or any(edit.key not in (PERSON, RELATION) for edit in (*answer.lasting, *answer.wishes))
    )
    if says_more:
        return None
    earlier = replace(context, now=question.at, awaiting=None)
    if question.kind == "which" and (answer.places or answer.points_at_all) and answer.feedback in (None, "accepted"):
        reading = read_message(question.text, earlier)
        reading.places = answer.places or list(context.offer)
        return reading
    if question.kind == "who" and len(answer.people) == 1:
        wishes, _ = context.wishes.apply(answer.wishes, origin="stated", at=question.at or datetime.now().astimezone())
        return read_message(question.text, replace(earlier, wishes=wishes, recent_people=tuple(answer.people)))
    return None


def _city_by_position(choices: Sequence[City], text: str) -> City | None:
    tokens = scan(text)
    for token in tokens:
        number = token.tags.get("ordinal") or ({"index": token.text} if len(tokens) == 1 else None)
        if number and 0 <= (index := position_of(number, len(choices))) < len(choices):
            return choices[index]
    return None


def _choose_city(choices: Sequence[City], text: str) -> City | None:
    by_region = [city for city in choices if city.region and fold_name(city.region) in fold_name(text)]
    fitting = by_region or [city for city in choices if city.country in text.replace(",", " ").split()]
    return fitting[0] if fitting else _city_by_position(choices, text)
