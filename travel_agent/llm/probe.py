"""Trying a model's settings with one short request that holds nothing of the user's."""

import time

from travel_agent.common.texts import Message
from travel_agent.llm.client import ModelClient, ToolsRefusedError
from travel_agent.settings.values import Settings

_MESSAGES = ({"role": "user", "content": "Reply with the one word OK."},)
_PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
_TOOLS = ({"type": "function", "function": {"name": "get_weather", "parameters": _PARAMETERS}},)


async def probe_model(settings: Settings, api_key: str, *, side_process: bool = False) -> Message:
    """How it went, or a `ModelError`."""
    client = ModelClient(settings, api_key, side_process=side_process)
    try:
        await client.warm_up()
        began = time.monotonic()
        try:
            await client.complete(_MESSAGES, tools=_TOOLS)
        except ToolsRefusedError:
            await client.complete(_MESSAGES)
    finally:
        await client.close()
    text_id = "model.works" if client.uses_tools else "model.works_in_text"
    return Message(text_id, seconds=f"{time.monotonic() - began:.1f}")
