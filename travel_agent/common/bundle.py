"""Where the bundled data lies."""

from functools import cache
from importlib import import_module
from pathlib import Path


def resource_path(*parts: str) -> Path:
    return _folder().joinpath(*parts)


@cache
def _folder() -> Path:
    return Path(import_module("travel_agent.resources").__path__[0])
