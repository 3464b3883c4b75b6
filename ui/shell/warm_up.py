"""Loads what a first answer needs while its message is being typed. A window left alone does not hold it."""

import asyncio

from travel_agent.advisor.tools import tool_schemas
from travel_agent.places.calendars import holidays_of
from travel_agent.readers.context import Context
from travel_agent.readers.reader import read_message
from travel_agent.task.services import Services
from travel_agent.trips.reminders import local_now

_SAMPLES = {"en": "What is there in London tomorrow for 20 pounds?", "zh": "明天去北京玩，预算两百元"}


async def warm_up(services: Services) -> None:
    """In the engine thread. Nothing is sent or stored, and a message that arrives waits for one step at most."""
    now = local_now()
    read_message(_SAMPLES[services.lang], Context(now, services.lang))
    await asyncio.sleep(0)
    holidays_of("CN" if services.lang == "zh" else "GB", now.year)
    if services.model:
        tool_schemas()
        services.model.warm_up()
