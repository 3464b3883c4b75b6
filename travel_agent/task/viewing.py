"""The conversation as a reader sees it."""

from datetime import datetime

from travel_agent.common.folding import fold_text
from travel_agent.places.place import Place
from travel_agent.readers.context import Context
from travel_agent.task.turn import Turn


def follow_trip(turn: Turn) -> None:
    """The plan may have been edited or deleted in the Trip tab since the last turn."""
    state, trip = turn.state, turn.trip
    if trip is None:
        state.trip_id = None
    elif state.goal == "plan":
        state.offer.places = [stop.place for _, stop in trip.stops()]


def make_context(turn: Turn, now: datetime, text: str = "") -> Context:
    state, services = turn.state, turn.services
    return Context(
        now=now,
        lang=state.lang or services.lang,
        home_currency=services.settings.home_currency or ("CNY" if services.lang == "zh" else None),
        profile=turn.profile,
        wishes=state.party.wishes,
        city=state.search.city,
        home=turn.home,
        day=turn.day,
        stated_day=state.search.day,
        days=state.search.days,
        offer=tuple(state.offer.places),
        numbered=tuple(state.offer.numbered),
        seen=(*state.offer.seen, *_imported_in(turn, text)),
        own_cities=services.catalog.own_cities(),
        focus=state.offer.focus,
        recent_people=tuple(state.recent_people),
        awaiting=state.question.kind if state.question else None,
        goal=state.goal,
        topic=state.topic,
        trip=turn.trip,
        reminders=tuple(turn.traveller.reminders.pending()),
        last_reminder=state.last_reminder,
        has_model=services.model is not None,
        is_interrupted=state.interrupted is not None,
        cities_on_offer=tuple(state.offer.cities),
        brief_cities=tuple(city for city, _ in state.brief.legs),
    )


def _imported_in(turn: Turn, text: str) -> list[Place]:
    """The user's own places that the text may name. A list can hold thousands, so the reader gets only these."""
    catalog, written = turn.services.catalog, f"{text.casefold()} {fold_text(text)}"
    places = (place for city in catalog.own_cities() for place in catalog.local_places(city) if place.source != "guide")
    return [
        p for p in places if any(name and name.casefold() in written for name in (p.name_zh, p.name_en, *p.aliases))
    ]
