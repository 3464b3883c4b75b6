"""Where the data lies: one folder, and in it one readable copy for each profile."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from travel_agent.common.files import write_atomically, write_refusal

DEFAULT_PROFILE = "default"
ERROR_LOG = "errors.log"
_COPY, _PROFILES, _NAME = "user_preferences.json", "profiles", "name"


def default_data_dir() -> Path:
    if chosen := os.environ.get("TRAVEL_AGENT_DATA_DIR"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("travel-agent", appauthor=False)


def profile_file(data_dir: Path, name: str) -> Path:
    """The profile's readable copy. Creates nothing."""
    return data_dir / _COPY if name == DEFAULT_PROFILE else data_dir / _PROFILES / _folder_name(name) / _COPY


def profile_names(data_dir: Path) -> list[str]:
    """The default profile, then every other that has been opened."""
    names = []
    for label in data_dir.glob(f"{_PROFILES}/*/{_NAME}"):
        with suppress(OSError, ValueError):
            name = json.loads(label.read_bytes())
            if isinstance(name, str) and _folder_name(name) == label.parent.name:
                names.append(name)
    return [DEFAULT_PROFILE, *sorted(names, key=lambda name: (name.casefold(), name))]


def label_folder(file_path: Path, name: str) -> None:
    """A folder's name cannot be read back as the profile's, so the name is kept inside it."""
    label = file_path.with_name(_NAME)
    if file_path.parent.name == _folder_name(name) and not label.exists():
        write_atomically(label, json.dumps(name))


def remove_error_logs(data_dir: Path) -> None:
    """With the older ones that it has rotated into."""
    for log in (data_dir / ERROR_LOG, *data_dir.glob(f"{ERROR_LOG}.[0-9]")):
        try:
            log.unlink(missing_ok=True)
        except OSError as error:
            raise write_refusal(error, log) from error


def _folder_name(name: str) -> str:
    """The digest keeps "Ann" from "ann" on any disk, and "../x" or "CON" from meaning anything to it."""
    import hashlib

    hint = re.sub(r"[^a-z0-9]", "", name.lower())[:20] or "profile"
    return f"{hint}-{hashlib.sha256(name.encode('utf-8', 'surrogatepass')).hexdigest()[:16]}"
