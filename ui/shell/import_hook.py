"""Takes out the import hook that PySide installs."""

import builtins
from importlib import import_module


def remove_import_hook() -> None:
    """Call it before importing the window. Afterwards PySide's `from __feature__ import …` does not work.

    To serve that statement, the hook reads the source of every module imported after it, and keeps it in memory.
    """
    import_module("PySide6.QtCore")
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
