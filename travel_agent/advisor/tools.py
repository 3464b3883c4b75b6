"""Every tool by name: its schema for a model, and running a call with validated arguments."""

from functools import cache
from typing import Any

from pydantic import ValidationError

from travel_agent.advisor import own_tools as inward
from travel_agent.advisor.lenient_arguments import mend_arguments
from travel_agent.commands.handlers import advice, places, plan_edits, plans, reminders, sights, weather
from travel_agent.commands.lookups import Tool, ToolError
from travel_agent.common.texts import RefusalError
from travel_agent.language.scanner import scan
from travel_agent.task.turn import Turn, Wording
from travel_agent.trips.wording import escape_markdown

TOOLS: dict[str, Tool] = {
    tool.name: tool
    for module in (weather, sights, inward, places, advice, plans, plan_edits, reminders)
    for tool in module.TOOLS
}
ERROR = "Error: "
# Arguments that only the planner has a use for. Leaving them out of the schema saves a small model's context.
_UNLISTED = ("first", "facts", "checks_weather", "until", "other_date")
_REPLACE_THE_OFFER = ("suggest_destinations", "plan_trip", "edit_plan")


async def run_tool(turn: Turn, name: str, arguments: dict[str, Any] | None, *, by_model: bool) -> str:
    """The observation. A bad call gives one too, so that the policy can mend it."""
    tool = TOOLS.get(name.lower().removeprefix("functions."))
    if tool is None or (by_model and not tool.description):
        return f"{ERROR}there is no tool '{name[:60]}'. Use one of: {', '.join(parameter_names())}."
    if arguments is None:
        return f"{ERROR}the arguments are not a JSON object."
    try:
        if by_model:
            _check_wanted(turn, tool.name)
            arguments = mend_arguments(arguments, _schema(tool), turn.state.city)
        return await tool.run(turn, tool.arguments.model_validate(arguments, context={"now": turn.now}))
    except ValidationError as error:
        if error.title != tool.arguments.__name__:
            raise
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        if not by_model:
            turn.wordings[name] = Wording(facts=[turn.say("too_long_to_use")])
        return f"{ERROR}bad arguments. {faults}"
    except ToolError as error:
        return f"{ERROR}{error}"
    except RefusalError as refusal:
        turn.wordings[name] = Wording(facts=[escape_markdown(refusal.message.render(turn.lang))])
        return f"{ERROR}{refusal}"


def _check_wanted(turn: Turn, name: str) -> None:
    """A model may look up anything, but neither it nor a page that it read may act unasked."""
    if name in _REPLACE_THE_OFFER and turn.cards and turn.taken:
        raise ToolError("The user asked for sights, and the cards are on show. Answer about those.")
    # Beside a request that the rules know, a day is that request's.
    cues = ("remind", "clock") if turn.taken else ("remind", "clock", "date")
    if name == "set_reminder" and not any(token.has(*cues) for text in turn.asked for token in scan(text)):
        raise ToolError("The user has not asked for a reminder at any time.")


@cache
def parameter_names() -> dict[str, list[str]]:
    """In order, for calls written with positional arguments."""
    return {name: list(tool.arguments.model_fields) for name, tool in TOOLS.items() if tool.description}


@cache
def tool_schemas() -> list[dict[str, Any]]:
    return [
        {"type": "function", "function": {"name": name, "description": tool.description, "parameters": _schema(tool)}}
        for name, tool in TOOLS.items()
        if tool.description
    ]


@cache
def tool_signatures() -> str:
    """The same, for a server that takes no tools."""
    lines = []
    for schema in tool_schemas():
        function, parameters = schema["function"], schema["function"]["parameters"]
        names = [name if name in parameters["required"] else f"{name}?" for name in parameters["properties"]]
        lines.append(f"{function['name']}({', '.join(names)}): {function['description']}")
    return "\n".join(lines)


@cache
def _schema(tool: Tool) -> dict[str, Any]:
    """Plain types only: some servers refuse `anyOf`, or a property with no type."""
    schema = tool.arguments.model_json_schema()
    properties = {}
    for name, field in schema["properties"].items():
        plain = field.get("anyOf", [field])[0]
        kept = {key: plain[key] for key in ("type", "enum") if key in plain}
        items = {"items": {"type": "string"}} if plain.get("type") == "array" else {}
        properties[name] = {"type": "string", **kept, **items}
    listed = {name: field for name, field in properties.items() if name not in _UNLISTED}
    return {"type": "object", "properties": listed, "required": schema.get("required", [])}
