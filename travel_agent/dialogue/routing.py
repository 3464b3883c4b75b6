"""What to do with a message that arrives in mid-turn."""

from dataclasses import dataclass

from travel_agent.advisor.side_questions import ask_aside
from travel_agent.dialogue.intake import make_context
from travel_agent.readers.rules.reader import read_message
from travel_agent.replies.events import Route, UserMessage
from travel_agent.task.turn import Turn

_QUESTIONS = {"weather", "recall", "eat", "stay", "help", "general"}
_TASKS = {"search", "plan", "destinations", "repeat", "undo", "forget", "private", "resume"}


@dataclass(frozen=True)
class Routing:
    route: Route
    is_sure: bool = True
    only_stops: bool = False  # The message says nothing but "stop".
    waits: bool = False  # It asks about another city, so taking it in would replace the answer under way.


def route_by_rules(turn: Turn, message: UserMessage) -> Routing:
    if message.click:
        return Routing("queue")
    reading = read_message(message.text, make_context(turn, message.now, message.text))
    asks, city = reading.asks, turn.state.city
    # A bare "stop" can also read as turning down the cards.
    feedback = reading.feedback and ("stop" not in asks or reading.places or reading.reason)
    adds = reading.lasting or reading.wishes or reading.coming or feedback or reading.reminder or reading.kinds
    elsewhere = reading.city is not None and city is not None and reading.city.key != city.key
    redirects = reading.city or reading.day or reading.days or asks & _TASKS
    if "stop" in asks and not reading.reminder:
        is_bare = not (adds or redirects or asks & _QUESTIONS)
        return Routing("cancel", only_stops=is_bare) if is_bare or redirects else Routing("queue")
    if "correct" in asks and redirects:
        return Routing("cancel")
    if (asks & _QUESTIONS or reading.facts) and not adds and not asks & _TASKS:
        return Routing("parallel")
    # What a message says of people may be private, and is not marked so until it is taken in.
    is_personal = reading.lasting or reading.wishes or "private" in asks
    is_sure = is_personal or (not elsewhere and (adds or asks or redirects or reading.places))
    return Routing("queue", is_sure=bool(is_sure), waits=elsewhere)


async def route_by_model(turn: Turn, message: UserMessage, task: str) -> Route:
    reply = await ask_aside(turn, "route", message.text, task=task[:300])
    routes: tuple[Route, ...] = ("cancel", "parallel")
    return next((route for route in routes if reply and reply.get("route") == route), "queue")
