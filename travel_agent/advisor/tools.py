"""The commands as a model's tools: their schemas, and a call as a validated command."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import ValidationError

from travel_agent.advisor.lenient_arguments import mend_arguments
from travel_agent.commands.lookups import ToolError
from travel_agent.commands.vocabulary import queries, writes
from travel_agent.commands.vocabulary.base import Command, Write
from travel_agent.commands.vocabulary.listing import all_commands
from travel_agent.commands.vocabulary.plan_edits import PlanEdit
from travel_agent.common.folding import fold_name
from travel_agent.language.scanner import scan
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context

_QUOTE = {"type": "string", "description": "The user's words for it"}
_NEEDS_NO_QUOTE = (writes.UpdatePreference, writes.LeaveAlone)  # The first has its own.


@dataclass(frozen=True)
class Parsed:
    command: Command
    quote: str = ""


def parse_call(turn: Turn, name: str, arguments: dict[str, Any] | None) -> Parsed:
    """Raises `ToolError`, worded for the model."""
    offered = offered_commands(has_trip=turn.state.trip_id is not None)
    kind = offered.get(name.lower().removeprefix("functions."))
    if kind is None:
        raise ToolError(f"there is no tool '{name[:60]}'. Use one of: {', '.join(offered)}.")
    if arguments is None:
        raise ToolError("the arguments are not a JSON object.")
    _check_wanted(turn, kind)
    arguments, schema = dict(arguments), _schema(kind)
    quote = str(arguments.pop("quote", "") or "") if kind is not writes.UpdatePreference else ""
    if issubclass(kind, Write) and kind not in _NEEDS_NO_QUOTE and not _is_quoted(turn, quote):
        raise ToolError("`quote` must be the user's exact words from their latest message that ask for this change.")
    arguments = mend_arguments(arguments, schema, make_context(turn, turn.now))
    if unknown := arguments.keys() - schema["properties"].keys():
        raise ToolError(f"bad arguments. There is no {', '.join(sorted(unknown))[:100]}.")
    try:
        return Parsed(kind.model_validate(arguments), quote)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        raise ToolError(f"bad arguments. {faults}") from None


def _is_quoted(turn: Turn, quote: str) -> bool:
    return len(fold_name(quote)) > 1 and any(fold_name(quote) in fold_name(text) for text in turn.heard.texts)


def _check_wanted(turn: Turn, kind: type[Command]) -> None:
    """A model may look up anything, but neither it nor a page that it read may act unasked."""
    if kind in (queries.SuggestDestinations, writes.PlanTrip) and turn.reply.cards and turn.agenda.taken:
        raise ToolError("The user asked for sights, and the cards are on show. Answer about those.")
    # Beside a request that the rules know, a day is that request's.
    cues = ("remind", "clock") if turn.agenda.taken else ("remind", "clock", "date")
    if kind is writes.SetReminder and not any(token.has(*cues) for text in turn.heard.texts for token in scan(text)):
        raise ToolError("The user has not asked for a reminder at any time.")


@cache
def offered_commands(*, has_trip: bool) -> dict[str, type[Command]]:
    """The edits of a plan wait until there is one, which leaves a small model room for the rest."""
    return {
        name: kind
        for name, kind in all_commands().items()
        if kind.offered and (has_trip or not (issubclass(kind, PlanEdit) or kind is queries.ShowPlan))
    }


@cache
def parameter_names() -> dict[str, list[str]]:
    """In order, for calls written with positional arguments."""
    return {name: list(_schema(kind)["properties"]) for name, kind in offered_commands(has_trip=True).items()}


@cache
def tool_schemas(*, has_trip: bool) -> list[dict[str, Any]]:
    return [
        {"type": "function", "function": {"name": name, "description": kind.__doc__, "parameters": _schema(kind)}}
        for name, kind in offered_commands(has_trip=has_trip).items()
    ]


@cache
def tool_signatures(*, has_trip: bool) -> str:
    """The same in short, for a server that takes no tools or has little room."""
    lines = []
    for schema in tool_schemas(has_trip=has_trip):
        function, parameters = schema["function"], schema["function"]["parameters"]
        names = [name if name in parameters["required"] else f"{name}?" for name in parameters["properties"]]
        lines.append(f"{function['name']}({', '.join(names)}): {function['description']}")
    return "\n".join(lines)


@cache
def _schema(kind: type[Command]) -> dict[str, Any]:
    """Plain types only: some servers refuse `anyOf`, or a property with no type."""
    schema = kind.model_json_schema()
    properties = {}
    for name, field in schema["properties"].items():
        plain = field.get("anyOf", [field])[0]
        kept = {key: plain[key] for key in ("type", "enum") if key in plain}
        items = {"items": {"type": plain["items"]["type"]}} if plain.get("type") == "array" else {}
        if "description" in field:
            properties[name] = {"type": "string", **kept, **items, "description": field["description"]}
    required = schema.get("required", [])
    if issubclass(kind, Write) and kind not in _NEEDS_NO_QUOTE:
        properties, required = {**properties, "quote": _QUOTE}, [*required, "quote"]
    return {"type": "object", "properties": properties, "required": required}
