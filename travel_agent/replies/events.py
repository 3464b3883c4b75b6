"""What goes into a turn and what comes out. The window, the terminal and the tests all listen to these."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from travel_agent.commands.vocabulary.base import Call
from travel_agent.commands.vocabulary.base import Feedback as Feedback
from travel_agent.commands.vocabulary.base import Reason as Reason
from travel_agent.commands.vocabulary.base import Stage as Stage
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang
from travel_agent.memory.profile import Version
from travel_agent.trips.trip import Trip
from travel_agent.weather.forecast import Forecast

MAX_MESSAGE_CHARS = 8_000
UNCHECKED_MARK = "†"  # Follows a sentence that no source backs.
Route = Literal["direct", "cancel", "queue", "parallel"]


class Click(Record):
    """A button on a card. The same click twice counts once."""

    action: Literal["accepted", "rejected", "sold_out", "rated"]
    place_id: str
    reason: Reason | None = None
    rating: int | None = None  # 1 to 5
    comment: str = ""


class UserMessage(Record):
    """`text` is what the chat shows, for a click too. `now` is the turn's one reading of the clock."""

    text: str
    now: datetime
    click: Click | None = None
    command: Call | tuple[Call, ...] | None = None  # Of any other button, or of a form.


class Link(Record):
    title: str
    url: str


class Card(Record):
    """A place on offer for one day. The labels, notes and reasons are in the turn's language."""

    id: str
    name: str
    name_zh: str
    name_en: str
    categories: tuple[str, ...]
    price: int | float | None
    currency: str | None
    latitude: float | None
    longitude: float | None
    indoor: bool | None
    wheelchair: bool | None
    availability: Literal["open", "closed", "sold_out", "unknown"]
    reasons: tuple[str, ...]
    source: str
    name_local: str = ""
    address: str | None = None
    wikipedia: str | None = None
    why: str = ""
    price_label: str = ""
    hours_label: str = ""
    source_label: str = ""
    notes: tuple[str, ...] = ()  # Cautions: book ahead, price unknown, access unknown.
    links: tuple[Link, ...] = ()  # Official site, source page, map.


class Step(Record):
    thought: str
    tool: str
    arguments: dict[str, Any]
    observation: str


class Reflection(Record):
    finding: str
    before: str
    after: str
    question: str = ""


class Changed(Record):
    kind: Literal["plan", "memory", "reminder"]
    summary: str


class Proposed(Record):
    """A change that waits for a yes, as lines of its real effect, and the next best readings in short."""

    lines: tuple[str, ...]
    summary: str
    others: tuple[str, ...] = ()
    bookings: tuple[Call, ...] = ()  # As they were read, for a form to correct.


class PlanCard(Record):
    """A whole plan in short, for a window that shows the trip beside the chat."""

    title: str
    terms: str  # What it was planned for.
    days: tuple[tuple[str, str], ...]  # A heading and the stops.
    notes: tuple[str, ...]  # What was assumed or left out.
    span: tuple[int, int]  # The part of the reply that it stands for.


class Request(Record):
    city: str | None = None
    city_zh: str | None = None
    day: date | None = None
    days: int | None = None


class Answer(Record):
    """A finished turn, as it is stored and shown."""

    trace_id: str
    lang: Lang
    reply: str  # Markdown
    stage: Stage
    request: Request
    author: Literal["planner", "model"] = "planner"
    general_knowledge: bool = False  # The model's own advice: nothing has checked it.
    unchecked: tuple[str, ...] = ()  # The sentences of `reply` that carry the mark.
    stopped: bool = False
    failed: bool = False  # The model or the turn failed, so trying again may do better.
    lacks_model: bool = False  # The server has no model of the name that is set.
    forecast: Forecast | None = None
    cards: tuple[Card, ...] = ()
    ideas: tuple[str, ...] = ()  # Names that only the model vouches for.
    idea_cards: tuple[Card, ...] = ()  # The same as cards, where no source has any.
    links: tuple[Link, ...] = ()
    suggestions: tuple[str, ...] = ()  # Replies that the user can send with one click.
    referent: str | None = None
    feedback: Feedback | None = None
    remembered: Version | None = None
    strategy: str = ""
    reflection: Reflection | None = None
    trip_id: str | None = None  # Set when this turn made or changed a plan.
    plan_card: PlanCard | None = None
    changes: tuple[Changed, ...] = ()
    entry: str | None = None  # The journal's, for the Undo button.
    undid: bool = False  # Then the button is Redo.
    proposal: Proposed | None = None
    unread: tuple[str, ...] = ()  # The parts of the message that nothing used.
    steps: tuple[Step, ...] = ()
    notices: tuple[str, ...] = ()
    explanation: tuple[tuple[str, str], ...] = ()  # How the message was read, as rows for the "Why?" view.
    model_calls: int = 0


@dataclass(frozen=True)
class Received:
    """A message was taken in. `text` is masked, as it is stored. A turn's events follow under an id of their own."""

    text: str
    route: Route


@dataclass(frozen=True)
class TurnEvent:
    """Turns can overlap, so each event names its own."""

    trace_id: str


@dataclass(frozen=True)
class StageReached(TurnEvent):
    """Always a turn's first event."""

    stage: Stage


@dataclass(frozen=True)
class StepTaken(TurnEvent):
    step: Step


@dataclass(frozen=True)
class ForecastFound(TurnEvent):
    forecast: Forecast


@dataclass(frozen=True)
class CardsFound(TurnEvent):
    """Replaces the turn's earlier cards."""

    cards: tuple[Card, ...]


@dataclass(frozen=True)
class TripStored(TurnEvent):
    """So that the trip can be shown before a model has had its say."""

    trip_id: str


@dataclass(frozen=True)
class Previewed(TurnEvent):
    """The trip as it would be if the turn's proposal were accepted."""

    trip: Trip


@dataclass(frozen=True)
class Drafted(TurnEvent):
    """All the checked text so far. It replaces the last draft, and may be shorter."""

    text: str


@dataclass(frozen=True)
class Remembered(TurnEvent):
    """May come after `Answered`, when a model reads what the rules could not."""

    version: Version


@dataclass(frozen=True)
class Answered(TurnEvent):
    """Every turn ends with one, a stopped or failed one too."""

    answer: Answer


Event = Received | TurnEvent
