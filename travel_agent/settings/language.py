"""The language that was saved or that the system is set to, found without Qt or pydantic."""

import json
import os
import sys
from pathlib import Path

from travel_agent.common.files import read_text
from travel_agent.common.texts import LANGS, Lang, RefusalError

SETTINGS_FILE = "settings.json"
_WINDOWS_CHINESE = 0x04


def saved_language(data_dir: Path) -> Lang | None:
    """None too for a file that cannot be read. `SettingsStore` says what is wrong with it."""
    try:
        saved = json.loads(read_text(data_dir / SETTINGS_FILE))["settings"]["language"]
    except (RefusalError, ValueError, LookupError, TypeError, RecursionError):
        return None
    return next((lang for lang in LANGS if lang == saved), None)


def system_language() -> Lang:
    names = (os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or _desktop_language()
    return "zh" if name.lower().startswith("zh") else "en"


def _desktop_language() -> str:
    """Windows and macOS start a desktop program without the locale variables."""
    if sys.platform == "win32":
        import ctypes

        return "zh" if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _WINDOWS_CHINESE else "en"
    import plistlib

    try:
        preferences = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
        return str(plistlib.loads(preferences.read_bytes())["AppleLanguages"][0])
    except (OSError, ValueError, LookupError, RuntimeError):
        return "en"
