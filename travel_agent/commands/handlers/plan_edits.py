"""`edit_plan` and `show_plan`: the plan as it stands, changed or told."""

from typing import Literal

from pydantic import Field

from travel_agent.commands.handlers.plans import present_plan
from travel_agent.commands.lookups import Arguments, Day, Tool, ToolError, resolve_place
from travel_agent.common.days import format_day
from travel_agent.common.folding import fold_name
from travel_agent.common.texts import LANGS, RefusalError, join_sentences
from travel_agent.places.hours import DayPart, next_open_day
from travel_agent.places.place import City, Place
from travel_agent.task.state import Itinerary
from travel_agent.task.turn import Turn, Wording
from travel_agent.trips import edits
from travel_agent.trips.trip import FreeTime, Trip
from travel_agent.trips.wording import (
    describe_bookings,
    describe_change,
    describe_day,
    describe_total,
    escape_markdown,
    places_to_book,
)

_TELLING_BYTES = 7  # Seven letters, or three Chinese characters.
_DAY_EDITS = {"weather": edits.apply_weather_swap, "lighten": edits.lighten_day, "fill": edits.fill_day}


class EditArguments(Arguments):
    action: Literal[
        "add", "remove", "swap", "move", "lock", "unlock", "sold_out", "weather", "lighten", "fill", "free", "undo"
    ]  # fmt: skip
    place: str = Field(default="", max_length=120)
    date: Day = None
    replacement: str = Field(default="", max_length=120)
    other_date: Day = None  # To swap two whole days.
    part: DayPart | None = None  # To keep free.
    easier: bool = False


class ShowArguments(Arguments):
    date: Day = None
    topic: Literal["show", "total", "booking"] = "show"


async def edit_plan(turn: Turn, arguments: EditArguments) -> str:
    book, trip_id = turn.traveller.trips, turn.state.trip_id
    if trip_id is None or book.get(trip_id) is None:
        raise ToolError("There is no plan yet. Call plan_trip.")
    before, after = book.update(trip_id, lambda trip: _edit(turn, trip, arguments))
    first = turn.state.last_edit[0] if turn.planned and turn.state.last_edit else before  # One undo for a message.
    turn.state.last_edit = None if arguments.action == "undo" else (first, after)
    turn.state.last_changed = "plan"
    change = describe_change(turn.lang, before, after)
    if arguments.action == "undo":
        turn.state.itinerary = Itinerary.of(after.request)
        turn.state.day, turn.state.days = turn.state.itinerary.start, len(after.days)
        is_same_trip = [day.date for day in before.days] == [day.date for day in after.days]
        change = (change if is_same_trip else "") or turn.say("plan_restored")
    if arguments.action == "sold_out":
        change = join_sentences(turn.lang, [change, _next_chance(turn, before, after)])
    return present_plan(turn, after, change, offers_reminder=False)


async def show_plan(turn: Turn, arguments: ShowArguments) -> str:
    trip = turn.trip
    if trip is None:
        raise ToolError("There is no plan yet.")
    day = next((day for day in trip.days if day.date == arguments.date), None)
    if arguments.date and day is None:
        raise RefusalError("trips.no_such_day", day=arguments.date.isoformat())
    text = present_plan(turn, trip, "", offers_reminder=False)
    if arguments.topic == "booking":
        facts = [describe_bookings(turn.lang, trip, turn.now.date(), day)]
        turn.state.numbered = [stop.place.id for on, stop in places_to_book(trip) if day in (None, on)]
    elif day:
        turn.state.numbered = [stop.place.id for stop in day.stops]
        unit = turn.services.settings.temperature_unit
        facts = [describe_day(turn.lang, trip, day, unit), describe_total(turn.lang, trip, day)]
    elif arguments.topic == "total":
        facts = [describe_total(turn.lang, trip)]
    else:
        return text
    turn.wordings["plan"] = Wording(facts=facts)
    return "\n".join(facts).replace("\\", "")


def _next_chance(turn: Turn, before: Trip, after: Trip) -> str:
    """When the stop that sold out is next open."""
    place_id, _ = after.request.unavailable[-1]
    day, stop = next((day, stop) for day, stop in before.stops() if stop.place.id == place_id)
    gone = {on for other, on in after.request.unavailable if other == place_id}
    following = next_open_day(stop.place, day.city, day.date, skipping=gone)
    name = escape_markdown(stop.place.name(turn.lang))
    return turn.say("stop_next_open", place=name, day=format_day(turn.lang, following)) if following else ""


def _edit(turn: Turn, trip: Trip, arguments: EditArguments) -> Trip:
    action, day = arguments.action, arguments.date
    if action == "undo":
        if turn.state.last_edit is None:
            raise RefusalError("agent.nothing_to_undo")
        return edits.restore(trip, *turn.state.last_edit)
    if action == "free" and (day or arguments.part):
        return edits.keep_free(trip, [FreeTime(day=day and (day - trip.request.start).days, part=arguments.part)])
    if day is None and action in ("move", "free", *_DAY_EDITS):
        raise RefusalError("agent.which_day")
    if day and action in _DAY_EDITS:
        return _DAY_EDITS[action](trip, day)
    if day and arguments.other_date:
        return edits.trade_days(trip, day, arguments.other_date)
    city = next((planned.city for planned in trip.days if planned.date == day), trip.days[0].city)
    place = _stop_named(turn, trip, arguments.place, city)
    if action == "add" or (action == "move" and all(stop.place.id != place.id for _, stop in trip.stops())):
        return edits.add_stop(trip, place, day, today=turn.now.date())
    if action == "move" and day:
        return edits.move_stop(trip, place.id, day)
    if action == "swap":
        replacement = _stop_named(turn, trip, arguments.replacement, city) if arguments.replacement else None
        return edits.swap_stop(trip, place.id, replacement, easier=arguments.easier)
    if action in ("lock", "unlock"):
        return edits.lock_stop(trip, place.id, action == "lock")
    return (edits.remove_stop if action == "remove" else edits.replace_sold_out)(trip, place.id)


def _stop_named(turn: Turn, trip: Trip, name: str, city: City) -> Place:
    """A name that no source lists is still a stop, flagged as unchecked, if the user or an idea gave it."""
    for place in (*(stop.place for _, stop in trip.stops()), *trip.reserve):
        if name == place.id or fold_name(name) == fold_name(place.name(turn.lang)):
            return place
    try:
        return resolve_place(turn, name)
    except ToolError:
        known = (*(stop.place for _, stop in trip.stops()), *edits.spare_places(trip, city))
        short = fold_name(name)
        fuller = [place for place in known if any(short in fold_name(place.name(lang)) for lang in LANGS)]
        if len(fuller) == 1 and len(short.encode()) >= _TELLING_BYTES:  # "Catacombs" for "Paris Catacombs".
            return fuller[0]
        if not fold_name(name) or not any(
            fold_name(name) in fold_name(text) for text in (*turn.asked, *turn.state.ideas)
        ):
            raise
        return edits.named_place(name, city)


TOOLS = [
    Tool("edit_plan", EditArguments, edit_plan, "Change one stop of the plan."),
    Tool("show_plan", ShowArguments, show_plan),
]
