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
from travel_agent.common.folding import fold_name
from travel_agent.language.scanner import scan
from travel_agent.llm.literals import read_object
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context

_QUOTE = {"type": "string", "description": "The user's exact words for it"}
_DISPATCHER, _ALWAYS_IN_FULL = "do", ("get_weather", "get_attraction", "update_preference")
_NEEDS_NO_QUOTE = (writes.UpdatePreference, writes.LeaveAlone)  # The first has its own.


@dataclass(frozen=True)
class Parsed:
    command: Command
    quote: str = ""


def parse_call(turn: Turn, name: str, arguments: dict[str, Any] | None) -> Parsed:
    """Raises `ToolError`, worded for the model."""
    name = name.lower().removeprefix("functions.")
    if name == _DISPATCHER and arguments is not None:
        inner = arguments.get("arguments")
        others = {key: value for key, value in arguments.items() if key not in ("action", "arguments")}
        inner = read_object(inner) if isinstance(inner, str) else inner
        name, arguments = str(arguments.get("action")), others | (inner if isinstance(inner, dict) else {})
    kind = offered_commands().get(name)
    if kind is None:
        raise ToolError(f"there is no tool '{name[:60]}'. Use one of: {', '.join(offered_commands())}.")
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
def offered_commands() -> dict[str, type[Command]]:
    return {name: kind for name, kind in all_commands().items() if kind.offered}


@cache
def parameter_names() -> dict[str, list[str]]:
    """In order, for calls written with positional arguments."""
    return {name: list(_schema(kind)["properties"]) for name, kind in offered_commands().items()}


@cache
def tool_schemas(*, in_short: bool = False) -> list[dict[str, Any]]:
    """They never change in a conversation. `in_short`, for a small context, lists most of them inside one."""
    tools = {name: (kind.__doc__, _schema(kind)) for name, kind in offered_commands().items()}
    if in_short:
        listed = tool_signatures(tuple(name for name in tools if name not in _ALWAYS_IN_FULL))
        properties = {
            "action": {"type": "string", "description": "One of those listed"},
            "arguments": {"type": "object", "description": "Its arguments. Dates are ISO, times HH:MM"},
        }
        schema = {"type": "object", "properties": properties, "required": list(properties)}
        tools = {name: tools[name] for name in _ALWAYS_IN_FULL}
        tools[_DISPATCHER] = (f"Run an action. `quote` is the user's exact words for it.\n{listed}", schema)
    return [
        {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}
        for name, (description, parameters) in tools.items()
    ]


@cache
def tool_signatures(names: tuple[str, ...] = ()) -> str:
    """One line each, of all of them unless some are named."""
    lines = []
    for name in names or offered_commands():
        schema = _schema(kind := offered_commands()[name])
        fields = [field if field in schema["required"] else f"{field}?" for field in schema["properties"]]
        lines.append(f"{name}({', '.join(fields)}): {kind.__doc__}")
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
