"""What to do with a message that arrives in mid-turn."""

from dataclasses import dataclass

from travel_agent.advisor.side_questions import ask_side_question
from travel_agent.commands.vocabulary.plan_edits import PlanEdit
from travel_agent.readers.reader import read_message
from travel_agent.readers.rules.finding import find_in_message
from travel_agent.replies.events import Route, UserMessage
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context

_QUESTIONS = {"weather", "recall", "eat", "stay", "help", "general"}
_TASKS = {"search", "plan", "destinations", "repeat", "undo", "forget", "private", "resume"}


@dataclass(frozen=True)
class Routing:
    route: Route
    is_sure: bool = True
    only_stops: bool = False  # The message says nothing but "stop".
    waits: bool = False  # It asks about another city, so taking it in would replace the answer under way.


def route_by_rules(turn: Turn, message: UserMessage) -> Routing:
    if message.click or message.command:
        return Routing("queue")
    context = make_context(turn, message.now, message.text)
    if context.trip and any(isinstance(one, PlanEdit) for one in read_message(message.text, context).commands):
        return Routing("queue")
    findings = find_in_message(message.text, context)
    asks, city = findings.asks, turn.state.search.city
    # A bare "stop" can also read as turning down the cards.
    feedback = findings.feedback and ("stop" not in asks or findings.places or findings.reason)
    adds = findings.lasting or findings.wishes or findings.coming or feedback or findings.reminder or findings.kinds
    elsewhere = findings.city is not None and city is not None and findings.city.key != city.key
    redirects = findings.city or findings.day or findings.days or asks & _TASKS
    if "stop" in asks and not findings.reminder:
        is_bare = not (adds or redirects or asks & _QUESTIONS)
        return Routing("cancel", only_stops=is_bare) if is_bare or redirects else Routing("queue")
    if "correct" in asks and redirects:
        return Routing("cancel")
    if (asks & _QUESTIONS or findings.facts) and not adds and not asks & _TASKS:
        return Routing("parallel")
    # What a message says of people may be private, and is not marked so until it is taken in.
    is_personal = findings.lasting or findings.wishes or "private" in asks
    is_sure = is_personal or (not elsewhere and (adds or asks or redirects or findings.places))
    return Routing("queue", is_sure=bool(is_sure), waits=elsewhere)


async def route_by_model(turn: Turn, message: UserMessage, task: str) -> Route:
    reply = await ask_side_question(turn, "route", message.text, task=task[:300])
    routes: tuple[Route, ...] = ("cancel", "parallel")
    return next((route for route in routes if reply and reply.get("route") == route), "queue")
