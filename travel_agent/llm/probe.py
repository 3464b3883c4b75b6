"""Trying a model's settings, and looking for a model on this computer. Nothing of the user's is sent."""

import asyncio
import time
from contextlib import suppress

from travel_agent.common.texts import Message
from travel_agent.llm.client import ModelClient, ModelError, ToolsRefusedError
from travel_agent.settings.providers import Provider, local_providers
from travel_agent.settings.values import Settings

_LOCAL_SECONDS = 3.0
_MESSAGES = ({"role": "user", "content": "Reply with the one word OK."},)
_PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
_TOOLS = ({"type": "function", "function": {"name": "get_weather", "parameters": _PARAMETERS}},)


async def probe_model(settings: Settings, api_key: str) -> Message:
    """How it went, or a `ModelError`."""
    client = ModelClient(settings, api_key)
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


async def list_models(settings: Settings, api_key: str) -> list[str]:
    client = ModelClient(settings, api_key)
    try:
        return await client.list_models()
    finally:
        await client.close()


async def find_local_servers() -> list[tuple[Provider, list[str]]]:
    """Those that answer at their usual loopback ports, with their models. They are sent no key."""

    async def look(provider: Provider) -> list[tuple[Provider, list[str]]]:
        client = ModelClient(Settings(base_url=provider.address, offline=True), "")
        try:
            with suppress(ModelError):
                return [(provider, await client.list_models(_LOCAL_SECONDS))]
        finally:
            await client.close()
        return []

    return [one for found in await asyncio.gather(*map(look, local_providers())) for one in found]
