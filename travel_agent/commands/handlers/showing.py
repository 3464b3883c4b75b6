"""The plan as it stands, told."""

from travel_agent.commands.lookups import ToolError
from travel_agent.commands.vocabulary.queries import ShowPlan
from travel_agent.common.texts import RefusalError
from travel_agent.replies.draft import Wording
from travel_agent.task.turn import Turn
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import describe_bookings, describe_day, describe_total, describe_trip, places_to_book


async def show_plan(turn: Turn, query: ShowPlan) -> str:
    trip, lang, unit = turn.trip, turn.lang, turn.services.settings.temperature_unit
    if trip is None:
        raise ToolError("There is no plan yet.")
    day = next((day for day in trip.days if day.date == query.date), None)
    day = day or next((day for day, stop in trip.stops() if stop.place.id == query.place), None)
    if query.date and day is None:
        raise RefusalError("trips.no_such_day", day=query.date.isoformat())
    bring_into_view(turn, trip)
    if query.topic == "export":
        facts = [turn.say("how_to_export")]
    elif query.topic == "booking":
        facts = [describe_bookings(lang, trip, turn.now.date(), day)]
        turn.state.offer.numbered = [stop.place.id for on, stop in places_to_book(trip) if day in (None, on)]
    elif day:
        turn.state.offer.numbered = [stop.place.id for stop in day.stops]
        facts = [describe_day(lang, trip, day, unit), describe_total(lang, trip, day)]
    else:
        facts = [describe_total(lang, trip) if query.topic == "total" else describe_trip(lang, trip, unit)]
    turn.reply.wordings[f"plan {query.topic}"] = Wording(facts=facts)
    return "\n".join(facts).replace("\\", "")


def bring_into_view(turn: Turn, trip: Trip) -> None:
    """The talk is about this trip now, and a search that names no city or day is for its first."""
    state, request = turn.state, trip.request
    if state.search.city is None or all(leg.city.key != state.search.city.key for leg in request.legs):
        state.move_to(request.legs[0].city)
    state.search.day, state.search.days = None if "dates" in request.assumed else request.start, len(trip.days)
    state.trip_id, state.goal, state.topic, state.stage = trip.id, "plan", "plan", "planning"
    state.offer.show([stop.place for _, stop in trip.stops()])
    turn.reply.shows_trip = True
