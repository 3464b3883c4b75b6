"""The memory for scripts: a dictionary to read and change."""

from copy import deepcopy
from datetime import datetime
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from travel_agent.common.texts import Lang, RefusalError
from travel_agent.memory.folders import DEFAULT_PROFILE, default_data_dir, profile_file
from travel_agent.memory.store import Memory
from travel_agent.memory.summary import summarize
from travel_agent.memory.values import edits_to_set


class MemoryManager:
    """`preferences` is shaped like the preference file, with labels in `lang`. Values go in as ids or as labels.

    A method that returns False leaves the cause in `last_error`. `memory` has the versions, import and export.
    """

    def __init__(self, file_path: Path | str | None = None, *, lang: Lang = "zh", home_currency: str = "CNY") -> None:
        path = Path(file_path).expanduser() if file_path else profile_file(default_data_dir(), DEFAULT_PROFILE)
        self.memory = Memory(path, lang=lang, home_currency=home_currency)
        self.file_path = self.memory.file_path
        self.last_error: str | None = None
        self.preferences: dict[str, Any] = {}
        self.load_preferences()

    def load_preferences(self) -> dict[str, Any]:
        """Read what is stored now. Unsaved changes to `preferences` are dropped."""
        self._loaded = self.memory.document()
        self.preferences = deepcopy(self._loaded)
        return self.preferences

    def save_preferences(self) -> bool:
        """Validate and store the changes made to `preferences`. What others have written meanwhile stays."""
        try:
            self.memory.save_edited(self._loaded, self.preferences, at=datetime.now().astimezone())
        except RefusalError as refusal:
            return self._refuse(refusal)
        self._loaded = self.memory.document()
        _update_in_place(self.preferences, self._loaded)
        self.last_error = None
        return True

    def update_preference(self, key: str, value: Any) -> bool:
        """Store one key's whole value; None clears it. Unsaved changes to other keys stay unsaved."""
        try:
            edits = edits_to_set(key, value, home_currency=self.memory.home_currency)
            self.memory.commit(edits, origin="edited", at=datetime.now().astimezone())
        except RefusalError as refusal:
            return self._refuse(refusal)
        stored, key = self.memory.document(), edits[0].key
        for document in (self._loaded, self.preferences):
            document.setdefault("preferences", {})[key] = deepcopy(stored["preferences"][key])
            document["last_updated"] = stored["last_updated"]
        self.last_error = None
        return True

    def get_preferences_summary(self) -> str:
        """The stored preferences as text for a system prompt, without the private ones."""
        return summarize(self.memory.guarded_profile(), self.memory.lang)

    def extract_preferences_from_dialog(self, dialog_text: str) -> dict[str, Any]:
        """The lasting preferences found, by key, ready for `update_preference`. Writes nothing."""
        from travel_agent.readers.dialog import extract_preferences  # Late: it loads the word lists.

        return extract_preferences(dialog_text, home_currency=self.memory.home_currency)

    def close(self) -> None:
        self.memory.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _refuse(self, refusal: RefusalError) -> bool:
        self.last_error = refusal.message.render(self.memory.lang)
        return False


def _update_in_place(held: dict[str, Any], stored: dict[str, Any]) -> None:
    """A caller may still hold `preferences["history"]` or a list in it, to change and save again."""
    for key in held.keys() - stored.keys():
        del held[key]
    for key, value in stored.items():
        if isinstance(value, dict) and isinstance(held.get(key), dict):
            _update_in_place(held[key], value)
        elif isinstance(value, list) and isinstance(held.get(key), list):
            held[key][:] = deepcopy(value)
        else:
            held[key] = deepcopy(value)
