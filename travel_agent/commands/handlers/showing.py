"""The plan as it stands, told."""

from travel_agent.commands.lookups import ToolError
from travel_agent.commands.vocabulary.queries import ShowPlan
from travel_agent.common.texts import RefusalError, join_sentences, say
from travel_agent.places.place import Place
from travel_agent.replies.draft import PLAN_SHOWN, Wording
from travel_agent.task.turn import Turn
from travel_agent.trips.checklist import checklist_of
from travel_agent.trips.costs import describe_costs, trip_costs
from travel_agent.trips.edits import spare_places
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import (
    describe_bookings,
    describe_day,
    describe_total,
    describe_trip,
    escape_markdown,
    places_to_book,
)


async def show_plan(turn: Turn, query: ShowPlan) -> str:
    trip, lang, unit = turn.trip, turn.lang, turn.services.settings.temperature_unit
    if trip is None:
        raise ToolError("There is no plan yet.")
    day = next((day for day in trip.days if day.date == query.date), None)
    day = day or next((day for day, stop in trip.stops() if stop.place.id == query.place), None)
    if query.date and day is None:
        raise RefusalError("trips.no_such_day", day=query.date.isoformat())
    bring_into_view(turn, trip)
    if query.topic == "show" and day is None and (absent := _find_absent(trip, query.place)):
        facts = [_tell_absence(turn, trip, absent)]
    elif query.topic == "export":
        facts = [turn.say("how_to_export")]
    elif query.topic == "checklist":
        lines = (f"- {'✓ ' * item.done}{escape_markdown(item.text)}" for item in checklist_of(lang, trip))
        turn.reply.wordings["plan checklist"] = Wording(facts=[f"**{say(lang, 'checklist.title')}**", "\n".join(lines)])
        return "The checklist is shown to the user."  # It may hint at a private need.
    elif query.topic == "booking":
        facts = [describe_bookings(lang, trip, turn.now.date(), day)]
        turn.state.offer.numbered = [stop.place.id for on, stop in places_to_book(trip) if day in (None, on)]
    elif day:
        turn.state.offer.numbered = [stop.place.id for stop in day.stops]
        facts = [describe_day(lang, trip, day, unit), describe_total(lang, trip, day)]
    elif query.topic == "total":
        currency = query.currency or turn.services.settings.home_currency or _budget_currency(trip)
        facts = [describe_total(lang, trip)]
        if currency or trip.request.reservations or trip.request.expenses:
            turn.notify(*await turn.services.rates.refresh(turn.now))
            costs = trip_costs(lang, trip, currency or turn.home_currency)
            facts.append(escape_markdown(join_sentences(lang, describe_costs(lang, costs))))
    else:
        turn.reply.plan_text = describe_trip(lang, trip, unit)
        turn.reply.wordings["plan show"] = Wording(facts=[turn.reply.plan_text])
        return PLAN_SHOWN
    turn.reply.wordings[f"plan {query.topic}"] = Wording(facts=facts)
    return "\n".join(facts).replace("\\", "")


def _budget_currency(trip: Trip) -> str | None:
    budget = trip.request.limits.budget
    return budget.currency if budget.max and budget.covers == "trip" else None


def _find_absent(trip: Trip, place_id: str | None) -> Place | None:
    spare = (place for leg in trip.request.legs for place in spare_places(trip, leg.city))
    return next((place for place in spare if place.id == place_id), None) if place_id else None


def _tell_absence(turn: Turn, trip: Trip, place: Place) -> str:
    lang, name = turn.lang, place.name(turn.lang)
    turn.reply.referent = turn.state.offer.focus = place
    turn.state.offer.remember([place])
    turn.reply.suggestions.append(turn.say("action_add", place=name))
    reason = next((entry.reason for entry in trip.left_out if entry.place.id == place.id), None)
    if reason:
        return say(lang, "trips.left_out", place=escape_markdown(name), reason=say(lang, f"trips.reason_{reason}"))
    return say(lang, "commands.not_in_plan", name=escape_markdown(name))


def bring_into_view(turn: Turn, trip: Trip) -> None:
    """The talk is about this trip now, and a search that names no city or day is for its first."""
    state, request = turn.state, trip.request
    if state.search.city is None or all(leg.city.key != state.search.city.key for leg in request.legs):
        state.move_to(request.legs[0].city)
    state.search.day, state.search.days = None if "dates" in request.assumed else request.start, len(trip.days)
    state.trip_id, state.goal, state.topic, state.stage = trip.id, "plan", "plan", "planning"
    state.offer.show([stop.place for _, stop in trip.stops()])
    turn.reply.shows_trip = True
