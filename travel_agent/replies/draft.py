"""A reply while its turn is under way: what has been found, and what is to be said."""

from dataclasses import dataclass, field
from datetime import date

from travel_agent.commands.vocabulary.base import Feedback
from travel_agent.memory.profile import Version
from travel_agent.places.guide import Dish
from travel_agent.places.place import City, Place
from travel_agent.replies.events import Card, Changed, Link, Proposed, Reflection, Step
from travel_agent.weather.forecast import Forecast

PLAN_SHOWN = "(The plan is shown to the user.)"  # A model is sent the current plan once, and no copy of an older one.


@dataclass
class Wording:
    """A result in the planner's words. A model may reword `body`; `facts` are always shown as they are."""

    body: str = ""
    facts: list[str] = field(default_factory=list)


@dataclass
class Draft:
    lead: list[str] = field(default_factory=list)  # Said first, by code, whoever words the rest.
    wishes_told: list[str] = field(default_factory=list)  # Of `lead`: a new plan's summary takes their place.
    wordings: dict[str, Wording] = field(default_factory=dict)  # By tool, so that a second run replaces the first.
    closing: list[str] = field(default_factory=list)
    fallback: str = ""  # For when no tool has run and no model answers.
    model_text: str | None = None
    advice: str = ""  # What a model wrote beside a change.
    unchecked: tuple[str, ...] = ()
    plan_text: str = ""  # The whole plan, where a wording holds it.
    told: frozenset[str] = frozenset()  # The wordings whose body the model has put in its own words.
    is_advice: bool = False  # No tool can answer it, so what a model says is labelled as general knowledge.

    steps: list[Step] = field(default_factory=list)
    forecast: Forecast | None = None
    weather_of: tuple[str, date] | None = None  # The city's key and the day that were last looked up.
    cards: tuple[Card, ...] = ()
    dishes: tuple[Dish, ...] = ()  # All of the city's, for the allergy warning.
    ideas: tuple[str, ...] = ()
    idea_cards: tuple[Card, ...] = ()
    unsourced: City | None = None  # The city searched, if no source knows any place in it.
    links: list[Link] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    offers: list[str] = field(default_factory=list)  # Suggestions that go with the fallback alone.
    notices: list[str] = field(default_factory=list)
    explanation: list[tuple[str, str]] = field(default_factory=list)
    referent: Place | None = None
    feedback: Feedback | None = None
    reflection: Reflection | None = None
    shows_trip: bool = False
    topic: str | None = None  # What the next message may follow up, where that is not the goal.

    versions: list[Version] = field(default_factory=list)
    changes: list[Changed] = field(default_factory=list)
    entry: str | None = None  # The journal's, for the Undo button.
    undid: bool = False
    proposal: Proposed | None = None
    only_remembers: bool = False  # Of the proposal.
    was_refused: bool = False
    unread: list[str] = field(default_factory=list)

    def add_links(self, *links: Link) -> None:
        self.links = list(dict.fromkeys([*self.links, *links]))
