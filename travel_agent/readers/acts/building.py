"""Any frame as commands, in the conversation as it stands."""

from dataclasses import dataclass

from travel_agent.commands.vocabulary.queries import ShowPlan
from travel_agent.commands.vocabulary.writes import LeaveAlone, OpenTrip, Redo, Undo
from travel_agent.language.lexicon import value_of
from travel_agent.readers.acts import days, shape, stops
from travel_agent.readers.acts.stops import Readings
from travel_agent.readers.context import Context
from travel_agent.readers.frames import Arguments, Frame

EDIT_ACTS = stops.BUILDERS | days.BUILDERS | shape.BUILDERS
CHANGING_ACTS = {*EDIT_ACTS, "undo", "redo", "earlier_trip"}
SHOWING_ACTS = {"show": "show", "total": "total", "bookings": "booking", "export": "export"}
# With the others, the general rules read the message.
PLAN_ACTS = {*CHANGING_ACTS, *SHOWING_ACTS, "keep"}


@dataclass(frozen=True)
class Built:
    readings: Readings  # Empty when the arguments do not make up the act.
    is_assumed: bool = False


def build(frame: Frame, context: Context) -> Built:
    act, trip = frame.act, context.trip
    if act in ("keep", "redo"):
        return Built([(LeaveAlone() if act == "keep" else Redo(),)])
    if act == "undo":
        named = [place.id for mark in frame.marks("what", "stop gone new") for place in mark.places[:1]]
        return Built([(Undo(place=named[0] if named else None),)])
    if act == "earlier_trip":
        cities = [mark.city.name("en") for mark in frame.marks("city", "city town") if mark.city]
        return Built([(OpenTrip(city=cities[0] if cities else None),)])
    if trip is None or not (context.has_plan or _points_at_plan(frame)):
        return Built([])
    found = Arguments(frame, trip, context)
    if act in SHOWING_ACTS:
        dates, places = found.days(), found.places("what", "stop gone new")
        values = {"date": dates[0] if len(dates) == 1 else None, "place": places[0].id if places else None}
        currencies = (value_of("currency", word.text) for word in frame.words)
        values["currency"] = next(filter(None, currencies), None) if act == "total" else None
        return Built([(ShowPlan.model_validate({"topic": SHOWING_ACTS[act], **values}),)])
    return Built(EDIT_ACTS[act](found), found.is_assumed)


def _points_at_plan(frame: Frame) -> bool:
    """Once other cards are on show, "make it 3 days" and "the next one" are about those."""
    names_part = frame.marks(None, "stop") or any(mark.form in ("number", "last") for mark in frame.marks(None, "day"))
    return (
        bool(names_part)
        or frame.act in (*SHOWING_ACTS, "add", "replan")
        or frame.has("arrange")
        or frame.has("journey")
    )
