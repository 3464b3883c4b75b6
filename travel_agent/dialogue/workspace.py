"""A data folder: its profiles, and the services that they share."""

import asyncio
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

from travel_agent.common.texts import Lang, RefusalError
from travel_agent.common.units import use_imperial
from travel_agent.dialogue.assistant import Assistant
from travel_agent.llm.client import ModelClient
from travel_agent.memory.folders import profile_file, profile_names
from travel_agent.memory.store import Memory
from travel_agent.settings.values import Keys, Settings
from travel_agent.task.services import Services

__all__ = ["Assistant", "Workspace"]

_MOST_OPEN_PROFILES = 16


class Workspace:
    """Use it from one event loop."""

    def __init__(self, data_dir: Path, settings: Settings, keys: Keys, *, lang: Lang) -> None:
        self.data_dir = data_dir
        self.lang = lang
        self._assistants: dict[Path, Assistant] = {}
        self._models: list[ModelClient] = []
        self.configure(settings, keys)

    def configure(self, settings: Settings, keys: Keys) -> None:
        """Turns under way keep the settings that they began with."""
        model = ModelClient(settings, keys.model) if settings.model else None
        self._models += filter(None, [model])
        self._settings = settings
        use_imperial(settings.units == "imperial")
        self._services = {
            temporary: Services(settings, keys, self.data_dir, self.lang, keeps_cache=not temporary, model=model)
            for temporary in (False, True)
        }
        for assistant in self._assistants.values():
            assistant.memory.home_currency = settings.currency_for(self.lang)

    @property
    def services(self) -> Services:
        return self._services[False]

    def profile_names(self) -> list[str]:
        return profile_names(self.data_dir)

    def assistant(self, name: str) -> Assistant:
        """The profile is created on first use."""
        path = profile_file(self.data_dir, name)
        assistant = self._assistants.pop(path, None) or Assistant(
            name, self._open_memory(name), lambda temporary: self._services[temporary], partial(self._peer_scores, path)
        )
        for idle in [key for key, other in self._assistants.items() if not other.busy][:-_MOST_OPEN_PROFILES]:
            self._assistants.pop(idle).memory.close()
        self._assistants[path] = assistant
        return assistant

    async def close(self) -> None:
        for assistant in self._assistants.values():
            assistant.close_chats()
        await asyncio.sleep(0)  # Lets what was cancelled unwind while its database is still open.
        for assistant in self._assistants.values():
            assistant.close_chats()
            assistant.memory.close()
        self._assistants = {}
        for model in self._models:
            await model.close()

    def _open_memory(self, name: str) -> Memory:
        currency = self._settings.currency_for(self.lang)
        return Memory(profile_file(self.data_dir, name), lang=self.lang, home_currency=currency, name=name)

    def _peer_scores(self, own_path: Path) -> dict[str, float]:
        """Among profiles that have opted in: the more two agree, the more one's choices count for the other."""
        own = _shared_choices(self._assistants[own_path].memory) if own_path in self._assistants else None
        if own is None:
            return {}
        scores: Counter[str] = Counter()
        for name in self.profile_names():
            if profile_file(self.data_dir, name) == own_path:
                continue
            with suppress(RefusalError):
                memory = self._open_memory(name)
                theirs = _shared_choices(memory) or set()
                memory.close()
                scores.update(dict.fromkeys(theirs - own, 1 + len(own & theirs)))
        return {place_id: score / max(scores.values()) for place_id, score in scores.items()}


def _shared_choices(memory: Memory) -> set[str] | None:
    if not (memory.documents.get("flags", "share_learning") or {}).get("on"):
        return None
    return {place_id for place_id, verdict in memory.activity.verdicts().items() if verdict == "accepted"}
