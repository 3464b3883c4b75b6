"""The `travel-agent` command."""

import argparse
import io
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from travel_agent.common.texts import LANGS, Lang, RefusalError, say
from travel_agent.memory.folders import DEFAULT_PROFILE, default_data_dir, profile_file, remove_error_logs
from travel_agent.settings.language import saved_language, system_language
from travel_agent.settings.variables import read_variables

if TYPE_CHECKING:
    from travel_agent.settings.store import SettingsStore


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    lang: Lang = options.lang or system_language()
    try:
        data_dir = Path(options.data_dir).expanduser().absolute() if options.data_dir else default_data_dir()
        lang = options.lang or saved_language(data_dir) or lang
        read_variables()  # Refuses a bad one before anything opens.
        if options.command is None:
            return _run_window(options, data_dir, lang)
        return _run_subcommand(options, data_dir, _open_store(options, data_dir), lang)
    except RefusalError as refusal:
        print(refusal.message.render(lang), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # Or Python would complain again as it flushes on its way out.
        return 141


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="travel-agent",
        add_help=False,
        description="A travel assistant that remembers. With no subcommand it opens the window.",
    )
    parser.add_argument("--data-dir", metavar="DIR", help="where everything is kept")
    parser.add_argument("--profile", metavar="NAME", help="whose preferences and conversations to use")
    parser.add_argument("--lang", choices=LANGS, help="the interface language")
    parser.add_argument("--offline", action="store_true", help="let no request leave this computer")
    options, rest = parser.parse_known_args(arguments)
    if not rest:  # The window should not wait for the subcommands' imports.
        return argparse.Namespace(**vars(options), command=None)
    from . import chat, guide, prefs, trips

    parser.add_argument("-h", "--help", action="help", help="show this help")
    subparsers = parser.add_subparsers(dest="command", metavar="SUBCOMMAND")
    for module in (chat, prefs, guide, trips):
        module.add_parser(subparsers)
    return parser.parse_args(arguments)


def _open_store(options: argparse.Namespace, data_dir: Path) -> "SettingsStore":
    from travel_agent.settings.store import SettingsStore  # Late: pydantic would hold the window back.

    return SettingsStore(data_dir, offline=options.offline, language=options.lang)


def _run_window(options: argparse.Namespace, data_dir: Path, lang: Lang) -> int:
    from ..shell.app import run_window

    return run_window(data_dir, partial(_open_store, options, data_dir), options.profile, lang)


def _run_subcommand(options: argparse.Namespace, data_dir: Path, store: "SettingsStore", lang: Lang) -> int:
    from travel_agent.common.disk_cache import remove_cache
    from travel_agent.common.units import use_imperial
    from travel_agent.memory.store import Memory

    from . import chat, guide, prefs, trips

    settings, name = store.load(), DEFAULT_PROFILE if options.profile is None else options.profile
    use_imperial(settings.units == "imperial")
    for notice in store.take_notices():
        print(notice.render(lang), file=sys.stderr)
    if options.command == "chat":
        return chat.run(options, data_dir, store, name, lang)
    if options.command == "guide" and not guide.is_for_a_trip(options):
        return guide.run(options, data_dir, settings, lang)
    with closing(
        Memory(profile_file(data_dir, name), lang=lang, home_currency=settings.currency_for(lang), name=name)
    ) as memory:
        try:
            if options.command == "guide":
                print(say(lang, "imports.is_trip_file"), file=sys.stderr)
                trips.import_into_trip(options.file, None, memory, lang, despite_doubts=False)
                return 0
            if options.command != "prefs":
                return trips.run(options, memory, settings, lang)
            status = prefs.run(options, memory, lang)
            if options.prefs_action == "erase":
                remove_error_logs(data_dir)
                remove_cache(data_dir)
            return status
        finally:
            for notice in memory.take_notices():
                print(notice.render(lang), file=sys.stderr)
