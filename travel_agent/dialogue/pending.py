"""What a yes or a no to the assistant's last question comes to, and the questions that it asks unprompted."""

from datetime import timedelta

from travel_agent.commands.handlers.memory import as_edit
from travel_agent.commands.holdings import fingerprint
from travel_agent.commands.vocabulary.base import Command, Proposal
from travel_agent.commands.vocabulary.listing import command_from
from travel_agent.commands.vocabulary.steering import MarkVisited, Search
from travel_agent.commands.vocabulary.writes import Remember, SetWishes
from travel_agent.common.preferences import Budget
from travel_agent.memory.changes import describe_entry
from travel_agent.memory.profile import Edit
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown, trip_title

LONG_DISUSE = timedelta(days=180)


def answer_question(turn: Turn, question: Question | None, choice: bool | int) -> list[Proposal]:
    reply = turn.reply
    reply.fallback = turn.say("all_right")
    if question is None or not (question.options or question.kind in ("loosen", "stale")):
        reply.lead.append(turn.say("nothing_pending"))
    elif question.entry and choice is False:
        return [Proposal((Remember(edits=(as_edit(question.entry).replace(remove=True),)),))]
    elif choice is False:
        reply.fallback = turn.say("left_alone" if question.kind == "proposal" else "all_right")
    elif question.kind == "loosen":
        reply.lead.append(turn.say("loosened"))
        return [Proposal((command,)) for command in _loosening(turn, question.subject)]
    elif question.kind == "proposal" and question.subject != fingerprint(turn.trip):
        reply.lead.append(turn.say("proposal_lapsed"))
    elif question.options:
        index = 0 if choice is True else choice
        if not 0 <= index < len(question.options):
            turn.state.question, turn.state.stage = question, "clarifying"
            reply.lead.append(turn.say("no_such_reading", number=choice))
            return []
        turn.heard.earlier.append(question.text)
        return [Proposal(tuple(map(command_from, question.options[index])), words=question.text)]
    return []


def _loosening(turn: Turn, key: str) -> list[Command]:
    """For this conversation only: the profile keeps the limit."""
    if key in ("kinds", "indoor"):
        return [Search(kinds=()) if key == "kinds" else Search(indoor="either")]
    lifted = Budget(currency=turn.limits().budget.currency).model_dump() if key == "budget" else None
    return [
        SetWishes(edits=(Edit(key=key, value=lifted, remove=lifted is None, quote=turn.heard.texts[-1]),)),
        Search(),
    ]


def ask_unprompted(turn: Turn) -> None:
    """At most one question a day, and only when no other waits."""
    documents, today = turn.traveller.memory.documents, turn.now.date()
    last = (documents.get("flags", "last_used") or {}).get("day")
    if turn.traveller.temporary or (last and last >= today.isoformat()):
        return
    if found := _about_old_entry(turn, last) or _about_ended_trip(turn, last):
        if turn.state.question is not None:
            return  # It keeps until the next turn.
        turn.ask(*found, turn.say("yes"), turn.say("no"), blocking=False)
    documents.put("flags", "last_used", {"day": today.isoformat()})


def _about_old_entry(turn: Turn, last_used: str | None) -> tuple[Question, str] | None:
    """After long disuse, about a budget or a taste. Needs and dislikes are never in doubt."""
    long_ago = turn.now.date() - LONG_DISUSE
    old = [e for key in ("budget", "attraction_types") for e in turn.profile.find(key) if e.at.date() < long_ago]
    if not (old and last_used and last_used < long_ago.isoformat()):
        return None
    text = turn.say("still_true", entry=escape_markdown(describe_entry(turn.lang, old[0])))
    return Question(kind="stale", entry=old[0]), text


def _about_ended_trip(turn: Turn, last_used: str | None) -> tuple[Question, str] | None:
    """One that has ended since the last day of use, which makes it once."""
    today, been = turn.now.date().isoformat(), turn.traveller.memory.activity.visited()
    ended = turn.traveller.trips.matching(lambda trip: str(last_used) <= trip.days[-1].date.isoformat() < today)
    for trip in ended if last_used else ():
        places = tuple(dict.fromkeys(stop.place for _, stop in trip.stops() if stop.place.id not in been))
        if places:
            turn.state.offer.remember(list(places))
            names = {"trip": trip_title(turn.lang, trip), "place": places[0].name(turn.lang)}
            text = turn.say("how_was_trip", **{name: escape_markdown(value) for name, value in names.items()})
            return Question(kind="offer", options=((MarkVisited(places=places).as_call(),),)), text
    return None
