"""Set the project up and run it. Needs nothing but Python 3.11 or newer.

python scripts/run.py [ARGUMENTS]        open the app, or run one of its commands
python scripts/run.py test [ARGUMENTS]   run the tests
python scripts/run.py check              check style, types and import contracts
python scripts/run.py train              train the learned reader on training/examples
python scripts/run.py desktop            add the app to the applications menu (Linux)
"""

import argparse
import ctypes
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".tools"
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
OLDEST_PYTHON = (3, 11)
CHECKS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))

# What Qt loads, and the Debian package that holds it.
QT_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
}


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def prepare(*command: "str | Path") -> bool:
    """Run a set-up step. It leaves standard input and output alone, since `chat --json` speaks through them."""
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode == 0


def is_debian() -> bool:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return False
    return bool({"debian", "ubuntu"} & {release["ID"], *release.get("ID_LIKE", "").split()})


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages() -> "list[str]":
    missing = [package for library, package in QT_LIBRARIES.items() if not can_load(library)]
    if not shutil.which("fc-list"):
        return [*missing, "fontconfig", "fonts-noto-cjk"]
    chinese_fonts = subprocess.run(["fc-list", ":lang=zh"], capture_output=True, check=False).stdout
    return missing if chinese_fonts else [*missing, "fonts-noto-cjk"]


def install_packages(packages: "list[str]") -> bool:
    """With apt, asking first unless this is root."""
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    tell(f"These system packages are missing: {' '.join(packages)}")
    if sys.platform != "win32" and os.geteuid() != 0:
        agreed = False
        if sys.stdin.isatty() and shutil.which("sudo"):
            tell("Install them with sudo? [y/N]")
            agreed = sys.stdin.readline().strip().lower() in ("y", "yes")
        if not agreed:
            tell(f"Left as it is. To install them: sudo apt-get install {' '.join(packages)}")
            return False
        apt.insert(0, "sudo")
    prepare(*apt, "update")  # One dead source fails this, and the others may still serve.
    return prepare(*apt, "install", "--yes", "--no-install-recommends", *packages)


def find_pip(scratch: Path) -> "list[str]":
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if importlib.util.find_spec("ensurepip") and prepare(sys.executable, "-m", "venv", scratch):
        return [str(scratch / PROGRAMS / "python"), "-m", "pip"]
    # Debian's Python comes with neither.
    if is_debian() and install_packages(["python3-pip"]):
        return ["/usr/bin/python3", "-m", "pip"]
    sys.exit("This Python has no pip. Install pip or uv, then run this again.")


def find_uv() -> str:
    uv = shutil.which("uv")
    # A version manager's shim is on PATH even when the Python in use has no uv.
    if uv and subprocess.run([uv, "--version"], capture_output=True, check=False).returncode == 0:
        return uv
    folders = os.pathsep.join([str(TOOLS / "bin"), str(TOOLS / "Scripts")])
    if not shutil.which("uv", path=folders):
        tell(f"Installing uv into {TOOLS}")
        with tempfile.TemporaryDirectory() as scratch:
            options = ("--quiet", "--disable-pip-version-check", "--upgrade", "--only-binary=:all:")
            prepare(*find_pip(Path(scratch)), "install", *options, "--target", TOOLS, "uv")
    return shutil.which("uv", path=folders) or sys.exit("uv could not be installed. Check the network and try again.")


def sync(*, develop: bool) -> None:
    uv = os.environ["UV"] = find_uv()  # The packaging test builds with the same one.
    os.environ["UV_PROJECT_ENVIRONMENT"] = str(ENVIRONMENT)
    options = ["--quiet"] if ENVIRONMENT.is_dir() else ["--python", sys.executable]
    if not develop:
        options.append("--no-dev")
    if not prepare(uv, "sync", "--frozen", "--inexact", "--project", ROOT, *options):
        sys.exit("The libraries could not be installed. Check the network and try again.")


def opens_window(arguments: "list[str]") -> bool:
    parser = argparse.ArgumentParser(add_help=False)
    for option in ("--data-dir", "--profile", "--lang"):
        parser.add_argument(option, nargs="?")
    parser.add_argument("--offline", action="store_true")
    return not parser.parse_known_args(arguments)[1]


def run(program: str, *arguments: str, folder: "Path | None" = None) -> int:
    process = subprocess.Popen([ENVIRONMENT / PROGRAMS / program, *arguments], cwd=folder)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # The program got it too, and decides what it means.


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Python 3.11 or newer is needed; this is {platform.python_version()}.")
    task = arguments[0] if arguments else ""
    needs_qt = task in ("test", "desktop") or opens_window(arguments)
    if needs_qt and is_debian() and (missing := missing_packages()):
        install_packages(missing)
    sync(develop=task in ("test", "check", "train"))
    if task == "test":
        return run("python", "-m", "pytest", "-n", "auto", *arguments[1:], folder=ROOT)
    if task == "check":
        failures = [check for check in CHECKS if run(*check, folder=ROOT)]
        for check in failures:
            tell(f"Failed: {' '.join(check)}")
        return 1 if failures else 0
    if task == "train":
        return run("python", "-m", "training.train", folder=ROOT)
    if task == "desktop":
        return run("python", "-m", "travel_agent.ui.shell.desktop_entry")
    return run("travel-agent", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
