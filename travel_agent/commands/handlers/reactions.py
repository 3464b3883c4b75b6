"""What follows from accepting, rejecting, rating or browsing, or from a place being sold out."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, Literal

from travel_agent.commands.vocabulary.queries import CheckAvailability, Reflect
from travel_agent.commands.vocabulary.steering import MarkVisited, Rate, React
from travel_agent.common.texts import join_words
from travel_agent.places.availability import Mark
from travel_agent.places.place import Place
from travel_agent.task.reflection import REJECTIONS_TO_REFLECT
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown

_LONGEST_WORDS = 200


def react(turn: Turn, command: React) -> None:
    turn.reply.feedback = command.feedback
    if command.places:
        turn.reply.referent = turn.state.offer.focus = command.places[0]
    {"accepted": _accept, "rejected": _reject, "more": _pass_over, "sold_out": _mark_gone}[command.feedback](
        turn, command
    )


def rate(turn: Turn, command: Rate) -> None:
    turn.reply.referent = turn.state.offer.focus = command.place
    _record(turn, command.place, "rated", rating=command.rating, comment=command.comment)
    turn.reply.lead.append(turn.say("rated", names=_names(turn, [command.place]), rating=command.rating))


def mark_visited(turn: Turn, command: MarkVisited) -> None:
    turn.reply.referent = command.places[0]
    turn.state.offer.refused += [place.id for place in command.places]
    _record_all(turn, command.places, "visited")
    turn.reply.lead.append(turn.say("marked_visited", names=_names(turn, command.places)))


def _accept(turn: Turn, command: React) -> None:
    state, offer = turn.state, turn.state.offer
    state.stage = "done"
    if state.goal == "plan" and not command.places:
        turn.reply.lead.append(turn.say("thanks"))
        return
    places = command.places or tuple(offer.places)
    state.rejections.clear()
    state.rejections.failed_strategies = []
    offer.refused += [place.id for place in command.turned_down]
    for place in places:
        if place not in offer.accepted:
            offer.accepted.append(place)
            _record(turn, place, "accepted")
        offer.refused = [refused for refused in offer.refused if refused != place.id]
    turn.reply.lead.append(turn.say("accepted", names=_names(turn, places)))
    turn.agenda.look_up(CheckAvailability(place=places[0].id, date=turn.day))
    turn.reply.suggestions = [turn.say("plan_a_day"), turn.say("what_else")]


def _reject(turn: Turn, command: React) -> None:
    """One message counts once, however many cards it turns down."""
    offer, rejections = turn.state.offer, turn.state.rejections
    places = command.places or tuple(offer.places)
    _record_all(turn, places, command.reason)
    offer.accepted = [place for place in offer.accepted if place not in places]
    offer.refused += [place.id for place in places]
    rejections.places = [*rejections.places, *places][-60:]
    rejections.streak += 1
    rejections.words += [] if turn.heard.is_private else [turn.heard.texts[-1][:_LONGEST_WORDS]]
    if command.reason:
        rejections.reasons.append(command.reason)
        rejections.aversions = list(dict.fromkeys([*rejections.aversions, command.reason]))
    _pass_over(turn, command)
    if rejections.streak >= REJECTIONS_TO_REFLECT:
        turn.agenda.look_up(Reflect())
    else:
        turn.reply.lead.append(turn.say(f"rejected_{command.reason or 'plain'}"))


def _pass_over(turn: Turn, _: React) -> None:
    offer = turn.state.offer
    offer.passed += [place.id for place in offer.places if place.id not in offer.passed]


def _mark_gone(turn: Turn, command: React) -> None:
    """For that day only, and it teaches no dislike."""
    offer = turn.state.offer
    places = command.places or tuple(offer.places)
    offer.marks += [
        Mark(place_id=one.id, day=turn.day, state="closed" if command.closed else "sold_out") for one in places
    ]
    offer.accepted = [place for place in offer.accepted if place not in places]
    turn.agenda.look_up(CheckAvailability(place=places[0].id, date=turn.day))
    _pass_over(turn, command)


def _record_all(turn: Turn, places: Sequence[Place], reason: str | None) -> None:
    """As one write, or each card would cost a commit and a new readable copy."""
    with nullcontext() if turn.traveller.temporary else turn.traveller.documents.transaction():
        for place in places:
            _record(turn, place, "rejected", reason=reason)


def _record(turn: Turn, place: Place, verdict: Literal["accepted", "rejected", "rated"], **details: Any) -> None:
    if not turn.traveller.temporary:
        memory = turn.traveller.memory
        memory.activity.record_feedback(place, verdict, name=place.name(memory.lang), at=turn.now, **details)


def _names(turn: Turn, places: Sequence[Place]) -> str:
    return join_words(turn.lang, (f"**{escape_markdown(place.name(turn.lang))}**" for place in places))
