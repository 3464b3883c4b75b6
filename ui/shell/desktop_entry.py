"""Puts the app in a Linux desktop's applications menu."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from travel_agent.common.bundle import resource_path

APP_ID = "travel-agent"


def launcher() -> str:
    """The program that opens the window with no console."""
    name = "travel-agent-window"
    return shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name) or name


def install_entry(data_dir: Path | None = None) -> Path:
    """Raises `OSError` when the entry cannot be written."""
    share = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    entry = share / "applications" / f"{APP_ID}.desktop"
    icon = share / "icons" / "hicolor" / "scalable" / "apps" / f"{APP_ID}.svg"
    command = [launcher(), *(("--data-dir", str(data_dir.resolve())) if data_dir else ())]
    fields = {
        "Type": "Application",
        "Name": "Travel Assistant",
        "Name[zh_CN]": "旅行助手",
        "Comment": "Sights and day plans that fit you, the weather and the day",
        "Comment[zh_CN]": "按你的喜好、天气和日期推荐景点、规划行程",
        "Exec": " ".join(map(_quote, command)),
        "Icon": APP_ID,
        "Terminal": "false",
        "Categories": "Utility;Maps;",
        "StartupWMClass": APP_ID,
    }
    for path in (entry, icon):
        path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(resource_path("icons", "app.svg"), icon)
    entry.write_text("[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in fields.items()), "utf-8")
    return entry


def _quote(argument: str) -> str:
    """The format escapes twice: once for the command line, and once for the file."""
    quoted = re.sub(r'(["`$\\])', r"\\\1", argument).replace("%", "%%")
    return '"' + quoted.replace("\\", "\\\\").replace("\n", "\\n") + '"'


if __name__ == "__main__":
    if sys.platform != "linux":
        sys.exit(f"Desktop entries are for Linux. Here, make a shortcut to {launcher()}")
    try:
        print(f"Added {install_entry()}")
    except OSError as error:
        sys.exit(f"The desktop entry could not be written: {error}")
