"""Where settings and keys come from: the saved file, the keyring, the environment and the command line."""

import os
import secrets
import threading
from itertools import count
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from travel_agent.common.files import decode_text, make_private_dir, read_bytes, write_atomically, write_refusal
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang, Message, RefusalError
from travel_agent.settings.cleaning import clean_address, clean_key
from travel_agent.settings.language import SETTINGS_FILE, system_language
from travel_agent.settings.providers import model_address
from travel_agent.settings.values import Keys, Origins, Settings
from travel_agent.settings.variables import read_variables
from travel_agent.settings.vault import Vault

__all__ = ["KEY_VARIABLES", "KeyPlace", "SettingsStore", "system_language"]

KEY_VARIABLES = {
    "model": "OPENAI_API_KEY",
    "tavily": "TAVILY_API_KEY",
    "amap": "AMAP_API_KEY",
    "tianditu": "TIANDITU_API_KEY",
}
KeyPlace = Literal["environment", "keyring", "this_run", "nowhere"]
_FORMAT = 1


class _SettingsFile(Record):
    format: int = Field(default=_FORMAT, le=_FORMAT)
    settings: Settings = Field(default_factory=Settings)
    # Keeps the keyring entries of two data folders apart.
    keyring_id: str = ""
    # "<service> <address>" of each key in the keyring. The address is part of the entry's name there,
    # so no change of settings or of this file can send a key elsewhere.
    keyring_entries: tuple[str, ...] = ()


class SettingsStore:
    """Callable from any thread. Only `load_keys` and `save_keys` can wait, and for a few seconds at most."""

    system_language = staticmethod(system_language)

    def __init__(self, data_dir: Path, *, offline: bool = False, language: Lang | None = None) -> None:
        self.path = Path(data_dir) / SETTINGS_FILE
        self._flags: dict[str, tuple[str, Any]] = {}
        if offline:
            self._flags["offline"] = ("--offline", True)
        if language:
            self._flags["language"] = ("--lang", language)
        self._vault = Vault()
        self._run_keys: dict[str, str] = {}
        self._notices: list[Message] = []
        self._noticed: set[str] = set()
        self._file_lock = threading.RLock()

    def load(self) -> Settings:
        return self.with_overrides(self.saved())

    def saved(self) -> Settings:
        return self._read_or_default().settings

    def with_overrides(self, settings: Settings) -> Settings:
        values = {name: value for name, (_, value) in self._overrides().items()}
        origins = {name: values.pop(name) for name in Origins.model_fields if name in values}
        return settings.replace(**values, origins=settings.origins.replace(**origins))

    def overridden(self) -> dict[str, str]:
        """The variable or flag that overrides each field of `Settings` or `Origins`."""
        return {name: source for name, (source, _) in self._overrides().items()}

    def save(self, settings: Settings) -> None:
        """A value that is only there because of a variable or flag is not saved."""
        with self._file_lock:
            file = self._read()
            values, before = settings.model_dump(), file.settings.model_dump()
            for name, (_, override) in self._overrides().items():
                new, old = (values, before) if name in values else (values["origins"], before["origins"])
                if new[name] == override:
                    new[name] = old[name]
            values["base_url"] = values["base_url"].strip() and clean_address(values["base_url"])
            values["model"] = values["model"].strip()
            try:
                checked = Settings.model_validate(values)
            except ValidationError as error:
                raise RefusalError("settings.bad_value", field=error.errors()[0]["loc"][-1]) from None
            self._write(file.replace(settings=checked))

    def load_keys(self, settings: Settings | None = None) -> Keys:
        """The keys for the addresses in `settings`, by default those in force."""
        file = self._read_or_default()
        keys, kept = {}, {}
        for name, entry in _entries(settings or self.with_overrides(file.settings)).items():
            keys[name] = self._environment_key(name) or self._run_keys.get(entry, "")
            if not keys[name] and entry in file.keyring_entries:
                kept[name] = f"{entry} {file.keyring_id}"
        found = self._vault.read(list(kept.values()))
        if len(found) < len(kept):
            self._notice(Message("settings.keyring_unread"))
        return Keys(**keys | {name: found.get(entry, "") for name, entry in kept.items()})

    def save_keys(self, keys: Keys) -> bool:
        """For the addresses in force, so save the settings first. False: no keyring, so they last for this run.

        An empty key removes one that was loaded, but never one that a locked keyring kept from being seen.
        """
        cleaned = {name: clean_key(getattr(keys, name)) for name in KEY_VARIABLES}
        file = self._read()
        keyring_id = file.keyring_id or secrets.token_hex(4)
        changes = {}
        for name, entry in _entries(self.load()).items():
            known = self._run_keys.get(entry) or self._vault.last_read(f"{entry} {keyring_id}")
            is_settled = cleaned[name] == known and (not known or entry in file.keyring_entries)
            if not is_settled and not self._environment_key(name):
                changes[entry] = cleaned[name]
        if not changes:
            return True
        self._run_keys.update(changes)
        stored = self._vault.write({f"{entry} {keyring_id}": key for entry, key in changes.items()})
        with self._file_lock:
            file = self._read()
            entries = [entry for entry in file.keyring_entries if entry not in changes]
            entries += [entry for entry, key in changes.items() if key and stored]
            if tuple(entries) != file.keyring_entries:
                self._write(file.replace(keyring_id=keyring_id, keyring_entries=tuple(entries)))
        return stored or not any(changes.values())

    def key_places(self, settings: Settings | None = None) -> dict[str, KeyPlace]:
        """Where each key is, without asking the keyring."""
        file = self._read_or_default()
        places: dict[str, KeyPlace] = {}
        for name, entry in _entries(settings or self.with_overrides(file.settings)).items():
            if self._environment_key(name):
                places[name] = "environment"
            elif entry in file.keyring_entries:
                places[name] = "keyring"
            else:
                places[name] = "this_run" if self._run_keys.get(entry) else "nowhere"
        return places

    def take_notices(self) -> list[Message]:
        """What went wrong since the last call; each thing is told once."""
        notices, self._notices = self._notices, []
        return notices

    def _notice(self, message: Message) -> None:
        if repr(message) not in self._noticed:
            self._noticed.add(repr(message))
            self._notices.append(message)

    def _overrides(self) -> dict[str, tuple[str, Any]]:
        return {**self._flags, **read_variables()}

    def _environment_key(self, name: str) -> str:
        try:
            return clean_key(os.environ.get(KEY_VARIABLES[name], ""))
        except RefusalError as error:
            self._notice(Message("settings.bad_variable", variable=KEY_VARIABLES[name], cause=error.message))
            return ""

    def _read_or_default(self) -> _SettingsFile:
        try:
            return self._read()
        except RefusalError as error:
            self._notice(Message("settings.defaults", cause=error.message))
            return _SettingsFile()

    def _read(self) -> _SettingsFile:
        with self._file_lock:
            try:
                data = read_bytes(self.path)
            except RefusalError as error:
                if error.message.text_id == "files.missing":
                    return _SettingsFile()
                raise
            try:
                return _SettingsFile.model_validate_json(decode_text(data, self.path))
            except ValidationError as error:
                if any((fault["loc"], fault["type"]) == (("format",), "less_than_equal") for fault in error.errors()):
                    raise RefusalError("settings.newer", path=self.path) from None
                self._set_aside()
            except RefusalError:
                self._set_aside()
            return _SettingsFile()

    def _set_aside(self) -> None:
        names = (self.path.with_name(f"settings.damaged-{number}.json") for number in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            self.path.rename(aside)
        except OSError as error:
            raise write_refusal(error, self.path) from None
        self._notice(Message("settings.damaged", path=aside))

    def _write(self, file: _SettingsFile) -> None:
        make_private_dir(self.path.parent)
        # Defaults stay out, so that a later release can change a service's address.
        write_atomically(self.path, file.model_dump_json(indent=2, exclude_defaults=True) + "\n")


def _entries(settings: Settings) -> dict[str, str]:
    addresses = {
        "model": model_address(settings),
        "tavily": settings.origins.tavily,
        "amap": settings.origins.amap,
        "tianditu": settings.origins.tianditu,
    }
    return {name: f"{name} {address}" for name, address in addresses.items()}
