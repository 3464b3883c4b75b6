"""A finished turn as the JSON of `chat --json`."""

from typing import Any

from travel_agent.common.texts import say
from travel_agent.memory.profile import AGE, USER, Change
from travel_agent.replies.events import Answer
from travel_agent.task.turn import Turn
from travel_agent.trips.booking_wording import report_bookings
from travel_agent.trips.wording import escape_markdown


def shown_text(answer: Answer) -> str:
    """The reply, with the notes that the window draws around it."""
    reflection = answer.reflection
    paragraphs = [
        reflection and reflection.finding,
        answer.reply,
        answer.proposal and "\n".join(f"- {escape_markdown(line)}" for line in answer.proposal.lines),
        reflection and reflection.question,
        caution_of(answer),
    ]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def caution_of(answer: Answer) -> str:
    if answer.general_knowledge:
        return say(answer.lang, "agent.general_and_marked" if answer.unchecked else "agent.general_knowledge")
    return say(answer.lang, "agent.marked") if answer.unchecked else ""


def report_turn(turn: Turn, answer: Answer) -> dict[str, Any]:
    profile, request, reflection = turn.profile, answer.request, answer.reflection
    trip = turn.trip
    return {
        "reply": shown_text(answer),
        "stage": answer.stage,
        "request": {
            "city": request.city,
            "city_zh": request.city_zh,
            "date": request.day and request.day.isoformat(),
            "days": request.days,
        },
        "recommendations": [card.model_dump(mode="json") for card in answer.cards],
        "referent": answer.referent,
        "feedback": answer.feedback,
        "remembered": [_report_change(change) for version in turn.reply.versions for change in version.changes],
        "preferences": profile.preferences(home_currency=turn.home_currency).model_dump(mode="json"),
        "effective": turn.limits().model_dump(mode="json"),
        "companions": [
            {
                "label": label,
                "preferences": profile.preferences(label, home_currency=turn.home_currency).model_dump(mode="json"),
                "name": person.name,
                "age": next((entry.value for entry in profile.find(AGE, label)), None),
            }
            for label, person in profile.people().items()
        ],
        "relations": profile.relations(),
        "strategy": answer.strategy,
        "reflection": reflection and {"finding": reflection.finding, "from": reflection.before, "to": reflection.after},
        "ideas": list(answer.ideas),
        "plan": trip.outline(turn.services.lang) if trip else None,
        "bookings": report_bookings(turn.services.lang, trip) if trip else [],
        "proposal": answer.proposal and {"summary": answer.proposal.summary, "others": list(answer.proposal.others)},
        "changes": [change.model_dump() for change in turn.reply.changes],
        "unread": list(answer.unread),
        "unchecked": list(answer.unchecked),
        "visited": turn.traveller.memory.activity.visited(),
        "reminders": [
            {"at": one.time_for(turn.now).isoformat(), "text": one.text, "id": one.id, "repeat": one.repeat}
            for one in turn.traveller.reminders.pending()
        ],
        "steps": [step.model_dump(mode="json") for step in answer.steps],
        "notices": list(answer.notices),
        "model_calls": turn.agenda.model_calls,
        "trace_id": answer.trace_id,
        "author": answer.author,
        "links": [link.model_dump() for link in answer.links],
        "trip_id": trip.id if trip else None,
    }


def _report_change(change: Change) -> dict[str, Any]:
    """Something removed has a null `value`, and what it was in `previous`."""
    entry = change.entry
    return {
        "key": entry.key,
        "value": change.after.value if change.after else None,
        "quote": entry.quote,
        "previous": change.before.value if change.before else None,
        "companion": None if entry.owner == USER else entry.owner,
    }
