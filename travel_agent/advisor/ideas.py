"""Places that only the model vouches for. They never get a price, hours or a position of its making."""

import re
from collections.abc import Sequence

from travel_agent.advisor.claims import has_figures
from travel_agent.advisor.side_questions import ask_side_question
from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import find_choice
from travel_agent.language.scanner import scan
from travel_agent.places.limits import broken_limit
from travel_agent.places.place import City, Place
from travel_agent.readers.entities.names import find_place
from travel_agent.replies.cards import make_card
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context

_HEADING = re.compile(
    r"[ \t>*_#`-]{0,8}(?:ideas?[,，]? ?\(?not checked\)?"
    r"|未经?核实的(?:想法|建议|灵感)|(?:想法|灵感)[,，（(]未经?核实[)）]?)"
    r"[*_`]{0,2}[ \t]?[:：\n]",
    re.IGNORECASE,
)
_MOST_IDEAS, _MOST_FOR_A_PLAN, _LONGEST_NAME = 5, 40, 60


def split_ideas(text: str) -> tuple[str, list[str]]:
    """An answer, and the names on its last line."""
    match = _HEADING.search(text)
    if match is None:
        return text.strip(), []
    listed = re.sub(r"[(（][^()（）]{0,200}[)）]", "", text[match.end() : match.end() + 1000])
    names = (re.split(r"[:：]| [-–—] ", piece)[0].strip(" \t*_`-•.。") for piece in re.split(r"[;；、，,\n]", listed))
    return text[: match.start()].strip(), [name for name in names if 1 < len(name) <= _LONGEST_NAME]


def allowed_ideas(turn: Turn, names: Sequence[str]) -> tuple[str, ...]:
    """Bare names only, and none that is known to break a limit, was turned down or is a card."""
    offer, city = turn.state.offer, turn.state.search.city
    shown = {*offer.refused, *(place.id for place in offer.places if place.source != "idea")}
    allowed = []
    for name in dict.fromkeys(names):
        place = find_place(name, city) or _as_place(name, city or City())
        limits = turn.limits() if place.source != "idea" else turn.limits().without_budget()
        if not (_states_figures(turn, name) or place.id in shown or broken_limit(place, limits, turn.day)):
            allowed.append(name)
    return tuple(allowed)[:_MOST_IDEAS]


def show_as_cards(turn: Turn, city: City) -> None:
    """In a city that no source knows, the answer's ideas stand in for its cards."""
    reply, places = turn.reply, [_as_place(name, city) for name in turn.reply.ideas]
    reply.idea_cards = tuple(make_card(place, city, day=None, lang=turn.lang) for place in places)
    turn.state.offer.show(places)
    turn.state.stage = "awaiting_feedback"


async def ideas_for_plan(turn: Turn, city: City, days: int) -> tuple[Place, ...]:
    """In the order that the model would visit them."""
    wishes = turn.limits(public=True).model_dump_json(exclude_defaults=True)
    asked = f"{days} days in {city.name(turn.lang)}. For this trip: {wishes}"
    reply = await ask_side_question(turn, "ideas", asked, count=min(4 * days + 2, _MOST_FOR_A_PLAN))
    rows = reply.get("places") if reply else None
    places = {}
    for row in rows[:_MOST_FOR_A_PLAN] if isinstance(rows, list) else ():
        name = row.get("name") if isinstance(row, dict) else None
        if isinstance(name, str) and 1 < len(fold_name(name)) <= _LONGEST_NAME and not _states_figures(turn, name):
            minutes, kind = row.get("minutes"), find_choice("attraction_types", str(row.get("kind")))
            place = _as_place(" ".join(name.split()), city)
            places[place.id] = place.replace(
                categories=(kind,) if kind else place.categories,
                visit_minutes=minutes if type(minutes) is int and 15 <= minutes <= 480 else None,
            )
    return tuple(places.values())


def _as_place(name: str, city: City) -> Place:
    kinds = tuple(token["category"] for token in scan(name) if token.has("category"))[-1:]
    place_id = f"idea.{city.key}.{fold_name(name)}"
    return Place(id=place_id, city=city.key, name_en=name, name_zh=name, categories=kinds, source="idea")


def _states_figures(turn: Turn, name: str) -> bool:
    return has_figures(name, make_context(turn, turn.now)) or any(token.has("free") for token in scan(name))
