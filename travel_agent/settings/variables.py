"""Settings that the environment overrides. The window checks them before it shows, so this loads no pydantic."""

import os

from travel_agent.common.texts import RefusalError
from travel_agent.settings.cleaning import clean_address

SERVICES = (
    "weather",
    "geocoding",
    "wttr",
    "tavily",
    "wikivoyage",
    "amap",
    "rates",
    "photon",
    "wikipedia",
    "wikidata",
    "commons",
    "tiles",
    "tianditu",
)
_VARIABLES = {"model": "TRAVEL_AGENT_MODEL", "base_url": "OPENAI_BASE_URL"}


def read_variables() -> dict[str, tuple[str, str]]:
    """For each field of `Settings` or `Origins` that is overridden, the variable and its value."""
    overrides = {}
    for name, variable in _VARIABLES.items():
        if value := os.environ.get(variable, "").strip():
            overrides[name] = (variable, value)
    for name in SERVICES:
        variable = f"TRAVEL_AGENT_{name.upper()}_URL"
        if value := os.environ.get(variable, "").strip():
            try:
                overrides[name] = (variable, clean_address(value))
            except RefusalError as error:
                # Falling back would send requests to a service that the user meant to replace.
                raise RefusalError("settings.bad_variable", variable=variable, cause=error.message) from None
    return overrides
