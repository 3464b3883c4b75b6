"""What follows from accepting, rejecting, rating or browsing, or from a place being sold out."""

from contextlib import nullcontext
from typing import Literal

from travel_agent.common.texts import join_words
from travel_agent.places.availability import Mark
from travel_agent.places.place import Place
from travel_agent.readers.rules.reading import Reading
from travel_agent.task.reflection import REJECTIONS_TO_REFLECT
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown


def accept(turn: Turn, places: list[Place]) -> None:
    state = turn.state
    state.clear_rejections()
    state.failed_strategies = []
    for place in places:
        if place not in state.accepted:
            state.accepted.append(place)
            _record(turn, place, "accepted")
        state.refused = [refused for refused in state.refused if refused != place.id]
    if places:
        state.stage = "done"
        turn.lead.append(turn.say("accepted", names=_names(turn, places)))
        turn.plan("check_availability", place=places[0].id, date=turn.day.isoformat())
        turn.suggestions = [turn.say("plan_a_day"), turn.say("what_else")]


def reject(turn: Turn, reading: Reading) -> None:
    """One message counts once, however many cards it turns down."""
    state = turn.state
    places = reading.places or list(state.offer)
    # As one write, or each card would cost a commit and a new readable copy.
    with nullcontext() if turn.traveller.temporary else turn.traveller.memory.documents.transaction():
        for place in places:
            _record(turn, place, "rejected", reason=reading.reason)
    state.accepted = [place for place in state.accepted if place not in places]
    state.refused += [place.id for place in places]
    state.rejected = [*state.rejected, *places][-60:]
    state.streak += 1
    if reading.reason:
        state.reasons.append(reading.reason)
        state.aversions = list(dict.fromkeys([*state.aversions, reading.reason]))
    pass_over(turn)
    if state.streak >= REJECTIONS_TO_REFLECT:
        turn.plan("reflect")
    else:
        turn.lead.append(turn.say(f"rejected_{reading.reason or 'plain'}"))


def pass_over(turn: Turn) -> None:
    turn.state.passed += [place.id for place in turn.state.offer if place.id not in turn.state.passed]


def mark_gone(turn: Turn, places: list[Place], *, closed: bool) -> None:
    """For that day only, and it teaches no dislike."""
    state = turn.state
    state.marks += [Mark(place_id=place.id, day=turn.day, state="closed" if closed else "sold_out") for place in places]
    state.accepted = [place for place in state.accepted if place not in places]
    turn.plan("check_availability", place=places[0].id, date=turn.day.isoformat())
    pass_over(turn)


def rate(turn: Turn, place: Place, rating: int, comment: str) -> None:
    _record(turn, place, "rated", rating=rating, comment=comment)
    turn.lead.append(turn.say("rated", names=_names(turn, [place]), rating=rating))


def _record(
    turn: Turn,
    place: Place,
    verdict: Literal["accepted", "rejected", "rated"],
    *,
    reason: str | None = None,
    rating: int | None = None,
    comment: str = "",
) -> None:
    if not turn.traveller.temporary:
        memory = turn.traveller.memory
        name = place.name(memory.lang)
        memory.activity.record_feedback(
            place, verdict, name=name, at=turn.now, reason=reason, rating=rating, comment=comment
        )


def _names(turn: Turn, places: list[Place]) -> str:
    return join_words(turn.lang, (f"**{escape_markdown(place.name(turn.lang))}**" for place in places))
