"""Every command by the name of its tool."""

from functools import cache

from travel_agent.commands.vocabulary import plan_edits, queries, records, steering, writes
from travel_agent.commands.vocabulary.base import Call, Command


@cache
def all_commands() -> dict[str, type[Command]]:
    kinds = (kind for module in (queries, writes, plan_edits, records, steering) for kind in vars(module).values())
    return {
        kind.tool(): kind
        for kind in kinds
        if isinstance(kind, type) and issubclass(kind, Command) and not kind.__subclasses__()
    }


def command_from(call: Call) -> Command:
    return all_commands()[call.tool].model_validate(call.arguments)
