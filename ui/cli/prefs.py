"""`travel-agent prefs`: show, change, move and roll back the preferences."""

from __future__ import annotations

import argparse
import json
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from travel_agent.common.texts import Lang, RefusalError, say

if TYPE_CHECKING:
    from travel_agent.memory.profile import Edit, Version
    from travel_agent.memory.store import Memory


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser("prefs", help="show, change, export, import or roll back the preferences")
    actions = parser.add_subparsers(dest="prefs_action", required=True, metavar="ACTION")
    actions.add_parser("show", help="print the preference JSON")
    setter = actions.add_parser("set", help="give one key a new value")
    setter.add_argument("key", metavar="KEY", help="such as budget or attraction_types")
    setter.add_argument("value", metavar="VALUE", help="JSON or a plain word; null clears the key")
    actions.add_parser("export", help="write the preferences to a file").add_argument("file", metavar="FILE", type=Path)
    actions.add_parser("import", help="replace them with a file's").add_argument("file", metavar="FILE", type=Path)
    for name, purpose in (
        ("reset", "clear preferences and history; can be rolled back"),
        ("erase", "remove everything for good, with versions, conversations and backups"),
    ):
        actions.add_parser(name, help=purpose).add_argument("--yes", action="store_true", help="do not ask first")
    history = actions.add_parser("history", help="list the versions, newest first")
    history.add_argument("--json", action="store_true", help="as a JSON list")
    rollback = actions.add_parser("rollback", help="restore a version, as a new one")
    rollback.add_argument("version", metavar="VERSION", type=int)


def run(options: argparse.Namespace, memory: Memory, lang: Lang) -> int:
    """The caller prints a `RefusalError` and the memory's notices."""
    # Late, here and below: every start of the app builds the parser.
    from travel_agent.memory.preference_file import format_document
    from travel_agent.memory.values import edits_to_set

    from ..masking import mask_edits

    now = datetime.now().astimezone()
    match options.prefs_action:
        case "show":
            print(format_document(memory.document()), end="")
        case "set":
            edits = edits_to_set(options.key, _read_value(options.value), home_currency=memory.home_currency)
            edits, notice = mask_edits(edits, memory.profile(), lang)
            version = _store(memory, edits, now, lang)
            if notice:
                print(notice, file=sys.stderr)
            print(_describe(lang, version) if version else say(lang, "memory.unchanged"))
        case "export":
            memory.export_file(options.file)
            print(say(lang, "memory.exported", path=options.file), file=sys.stderr)
        case "import":
            print(_describe(lang, memory.import_file(options.file, at=now)))
        case "reset":
            _confirm(lang, "memory.confirm_reset", given=options.yes)
            print(_describe(lang, memory.reset(at=datetime.now().astimezone())))
        case "erase":
            _confirm(lang, "memory.confirm_erase", given=options.yes)
            memory.erase()
            print(say(lang, "memory.erased"))
        case "history" if options.json:
            versions = [version.model_dump(mode="json") for version in memory.versions()]
            print(json.dumps(versions, ensure_ascii=False, indent=2))
        case "history":
            print("\n".join(_describe(lang, held) for held in memory.versions()) or say(lang, "memory.no_versions"))
        case "rollback":
            print(_describe(lang, memory.rollback(options.version, at=now)))
    return 0


def _store(memory: Memory, edits: list[Edit], now: datetime, lang: Lang) -> Version | None:
    from travel_agent.commands.executor import execute
    from travel_agent.commands.vocabulary.writes import Remember
    from travel_agent.task.services import Traveller

    stored = execute(Traveller.of(memory), [Remember(edits=tuple(edits), origin="edited")], now=now, lang=lang)
    return stored.versions[0] if stored.versions else None


def _read_value(text: str) -> object:
    from travel_agent.common.json_text import parse_json

    try:
        return parse_json(text, "VALUE")
    except RefusalError:
        if text.lstrip().startswith(("[", "{")):  # Broken JSON is no plain word.
            raise
        return text


def _describe(lang: Lang, version: Version) -> str:
    from travel_agent.memory.changes import describe_action, describe_change

    heading = say(
        lang,
        "memory.version_heading",
        version=version.version,
        at=f"{version.at:%Y-%m-%d %H:%M}",
        action=describe_action(lang, version),
    )
    lines = [heading + (f"  “{version.quote}”" if version.quote else "")]
    lines += [f"    {describe_change(lang, change)}" for change in version.changes]
    # Stored text may hold line ends and terminal escapes.
    return "\n".join("".join(char if char.isprintable() else " " for char in line) for line in lines)


def _confirm(lang: Lang, question: str, *, given: bool) -> None:
    if given:
        return
    if not sys.stdin.isatty():
        raise RefusalError("memory.needs_yes")
    print(say(lang, question), end=" ", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes", "是"):
        raise RefusalError("memory.not_confirmed")
