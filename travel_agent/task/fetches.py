"""What one turn has asked of the services."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from travel_agent.places.place import Place

Result = TypeVar("Result")


@dataclass
class Fetches:
    arrived: dict[Hashable, Any] = field(default_factory=dict)  # This outlives an interruption.
    salvaged: dict[Hashable, Any] = field(default_factory=dict)  # From the turn that was interrupted.
    resumes: bool = False  # Only a turn that takes that one up may use them.
    listed: dict[str, asyncio.Future[tuple[Place, ...]]] = field(default_factory=dict)  # By city, before the web's.
    background: list[asyncio.Future[Any]] = field(default_factory=list)
    _started: dict[Hashable, asyncio.Task[Any]] = field(default_factory=dict)

    def start(self, key: Hashable, fetch: Callable[[], Coroutine[Any, Any, Result]]) -> "asyncio.Task[Result]":
        """Each thing is fetched once a turn."""

        async def run() -> Result:
            self.arrived[key] = self.salvaged[key] if self.resumes and key in self.salvaged else await fetch()
            result: Result = self.arrived[key]
            return result

        if key not in self._started:
            self._started[key] = asyncio.create_task(run())
        return self._started[key]

    def cancel(self) -> None:
        for task in (*self._started.values(), *self.background):
            task.cancel()
