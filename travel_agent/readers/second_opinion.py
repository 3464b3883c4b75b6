"""How far a model's writes can be trusted, and whether the user's words can carry them at all."""

from collections.abc import Sequence

from travel_agent.commands.vocabulary.base import Command, Trust
from travel_agent.commands.vocabulary.plan_edits import PlanEdit
from travel_agent.commands.vocabulary.records import AddBooking
from travel_agent.commands.vocabulary.writes import CancelReminders, LeaveAlone, PlanTrip, Redo, SetReminder, Undo
from travel_agent.readers.acts.building import CHANGING_ACTS
from travel_agent.readers.context import Context
from travel_agent.readers.entities.marking import mark_words
from travel_agent.readers.learned.guessing import act_odds, guess_message

_ACTS: dict[type[Command], tuple[str, ...]] = {
    PlanTrip: ("new_trip",),
    SetReminder: ("remind",),
    CancelReminders: ("unremind",),
}
_RULED_OUT, _DOUBTED, _AGREED = 0.03, 0.02, 0.3
_NAMES = ("place", "other", "first", "then", "replacement")
_DETAILS = ("by", "booked", "on", "easier", "again")


def trust_in(commands: Sequence[Command], text: str, context: Context, *, is_local: bool) -> Trust | None:
    """None when the message names nothing of the plan and asks for no change, as "What should I pack?" does."""
    writes = [command for command in commands if not isinstance(command, LeaveAlone)]
    words = mark_words(text, context)
    odds = act_odds(words)
    acts = {act for command in writes for act in _ACTS.get(type(command), (*CHANGING_ACTS, "wish", "reject"))}
    support = sum(odds.get(act, 0) for act in (*acts, "several"))
    if not writes:
        return "sure"
    if any(isinstance(command, AddBooking) for command in writes):
        return "guess"  # What was read is shown before it is saved.
    if support < _RULED_OUT and not any(word.mark or "it" in word.tags for word in words):
        return None
    if not is_local or (isinstance(writes[0], PlanTrip) and context.trip is None):  # A first plan replaces nothing.
        return "likely" if support >= _DOUBTED else "guess"
    if not any(isinstance(command, PlanEdit | Undo | Redo) for command in writes):
        return "likely" if support >= _AGREED else "guess"
    wanted = {_gist(command, context) for command in writes}
    guesses = guess_message(text, words, context, odds)
    agreed = sum(guess.odds for guess in guesses if {_gist(one, context) for one in guess.commands} == wanted)
    return "likely" if agreed >= _AGREED else "guess"


def _gist(command: Command, context: Context) -> tuple[object, ...]:
    """Equal for two commands that differ only in how they name things."""
    values = {name: value for name, value in command if value is not None and name not in _DETAILS}
    for name in values.keys() & _NAMES:
        marks = (word.mark for word in mark_words(values[name], context) if word.mark and word.mark.places)
        is_id = "." in values[name] and " " not in values[name]
        values[name] = values[name] if is_id else next((mark.places[0].id for mark in marks), values[name].casefold())
    tool = "add_stop" if command.tool() == "move_stop" else command.tool()
    if tool == "undo":
        return (tool,)
    if tool in ("trade_days", "join_stops"):
        return tool, frozenset(values.values())
    if tool in ("set_arrival", "set_departure"):
        return tool, values["time"]
    return tool, frozenset(values.items())
