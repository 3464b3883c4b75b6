"""`travel-agent chat`: the assistant in the terminal, as text or as one JSON line a turn."""

import argparse
import asyncio
import json
import re
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from travel_agent.commands.vocabulary.steering import Confirm
from travel_agent.common.texts import Lang, RefusalError, join_words, say
from travel_agent.dialogue.chat import Chat, check_text
from travel_agent.dialogue.report import report_turn, shown_text
from travel_agent.dialogue.workspace import Assistant, Workspace
from travel_agent.memory.changes import describe_change
from travel_agent.replies.events import MAX_MESSAGE_CHARS, Answer, UserMessage
from travel_agent.settings.store import SettingsStore
from travel_agent.trips.reminders import local_now

# Room for the longest message with every character escaped.
_LONGEST_LINE = MAX_MESSAGE_CHARS * 16
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MARKDOWN = re.compile(r"\*\*|\\(?=\W|_)")


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser("chat", help="talk to the assistant in the terminal")
    parser.add_argument("--json", action="store_true", help="one line in, one JSON line out")
    parser.add_argument("--conversation", metavar="NAME", help="start or resume a named conversation")
    parser.add_argument("--temporary", action="store_true", help="store nothing")


def run(options: argparse.Namespace, data_dir: Path, store: SettingsStore, profile: str, lang: Lang) -> int:
    if not profile.strip():
        raise RefusalError("terminal.not_a_name", field="--profile")
    workspace = Workspace(data_dir, store.load(), store.load_keys(), lang=lang)
    terminal = _Terminal(workspace, options, profile)
    with asyncio.Runner() as runner:
        try:
            for line in _lines(prompt=not options.json and sys.stdin.isatty()):
                if options.json or line.strip():
                    runner.run(terminal.serve(line))
        finally:
            runner.run(workspace.close())
    return 1 if terminal.has_refused else 0


def _lines(*, prompt: bool) -> Iterator[bytes]:
    """A line over the limit is cut there, and the rest of it skipped."""
    while True:
        if prompt:
            print("> ", end="", flush=True)
        line = rest = sys.stdin.buffer.readline(_LONGEST_LINE + 1)
        while len(rest) > _LONGEST_LINE and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(_LONGEST_LINE + 1)
        if not line:
            return
        yield line


class _Terminal:
    def __init__(self, workspace: Workspace, options: argparse.Namespace, profile: str) -> None:
        self._workspace = workspace
        self._options = options
        self._profile = profile
        self.has_refused = False  # As JSON, an error is an answer like any other.
        self._unnamed: dict[str, int] = {}
        self._temporary: dict[tuple[str, str | None], Chat] = {}

    async def serve(self, line: bytes) -> None:
        try:
            await self._answer(_read_line(line, as_json=self._options.json))
        except RefusalError as refusal:
            cause = refusal.message.render(self._workspace.lang)
            if self._options.json:
                print(_as_line({"error": cause}), flush=True)
            else:
                print(cause, file=sys.stderr)
                self.has_refused = True

    async def _answer(self, request: dict[str, Any]) -> None:
        now, text, as_json = request.get("now") or local_now(), request.get("text"), self._options.json
        text = None if text is None else check_text(text)
        assistant = self._workspace.assistant(request.get("profile") or self._profile)
        chat = self._open_chat(assistant, request.get("conversation") or self._options.conversation, now)
        # A JSON line reports all that its turn stored. A person gets the answer first.
        loop = await chat.ask(
            _as_message(text, request.get("confirm", False), chat.state.lang or self._workspace.lang, now),
            settle=as_json,
        )
        turn, answer = loop.turn, loop.answer
        assert answer is not None
        lang, announced = answer.lang, len(turn.reply.versions)
        due = [] if chat.temporary else await assistant.fire_reminders(chat, now)
        notices = [*answer.notices, *(notice.render(lang) for notice in assistant.memory.take_notices())]
        answer = answer.replace(notices=(*notices, *(say(lang, "agent.reminder_due", text=one) for one in due)))
        print(_as_line(report_turn(turn, answer)) if as_json else _as_text(answer), flush=True)
        await chat.settle()
        for change in (
            change for version in turn.reply.versions[announced:] for change in version.changes if not as_json
        ):
            print(_CONTROLS.sub("", say(lang, "agent.remembered", changes=describe_change(lang, change))), flush=True)

    def _open_chat(self, assistant: Assistant, name: str | None, now: datetime) -> Chat:
        if self._options.temporary:
            if (assistant.name, name) not in self._temporary:
                self._temporary[assistant.name, name] = assistant.open_chat(temporary=True)
            return self._temporary[assistant.name, name]
        if name:
            return assistant.open_named_chat(name, at=now)
        chat = assistant.open_chat(self._unnamed.get(assistant.name))
        self._unnamed[assistant.name] = chat.conversation_id
        return chat


def _read_line(line: bytes, *, as_json: bool) -> dict[str, Any]:
    if len(line) > _LONGEST_LINE:
        raise RefusalError("agent.message_too_long", most=MAX_MESSAGE_CHARS)
    try:
        text = line.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise RefusalError("terminal.not_utf8") from None
    if not (as_json and text.startswith(("{", '["', "[{", "[]"))):
        return {"text": text}
    try:
        request = json.loads(text)
    except (ValueError, RecursionError):
        raise RefusalError("terminal.not_json") from None
    if isinstance(request, dict) and request.get("confirm") is not None:
        choice = request["confirm"]
        if request.get("text") is not None or not isinstance(choice, int) or (choice is not False and choice < 1):
            raise RefusalError("terminal.bad_confirm")
    elif not isinstance(request, dict) or not isinstance(request.get("text"), str):
        raise RefusalError("terminal.no_text")
    for field in ("profile", "conversation", "now"):
        value = request.get(field)
        if value is not None and not (isinstance(value, str) and value.strip() and value.isprintable()):
            raise RefusalError("terminal.not_a_name", field=field)
    return {**request, "now": request.get("now") and _read_clock(request["now"])}


def _as_message(text: str | None, choice: bool | int, lang: Lang, now: datetime) -> UserMessage:
    if text is not None:
        return UserMessage(text=text, now=now)
    shown = say(lang, "agent.yes" if choice else "agent.no") if isinstance(choice, bool) else str(choice)
    return UserMessage(text=shown, now=now, command=Confirm(choice=choice).as_call())


def _read_clock(text: str) -> datetime:
    try:
        now = datetime.fromisoformat(text)
    except ValueError:
        raise RefusalError("terminal.bad_clock") from None
    if now.tzinfo is None or not 1970 < now.year < 9000:
        raise RefusalError("terminal.bad_clock")
    return now


def _as_line(document: dict[str, Any]) -> str:
    line = json.dumps(document, ensure_ascii=False)
    # Some readers split lines at these too.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def _as_text(answer: Answer) -> str:
    lines = [_MARKDOWN.sub("", shown_text(answer))]
    for number, card in enumerate(answer.cards, 1):
        lines.append(f"\n{number}. {card.name} · {card.price_label} · {card.hours_label} · {card.source_label}")
        lines += [f"   {text}" for text in (card.why, " · ".join(card.reasons), *card.notes) if text]
    if answer.proposal:
        lines.append(say(answer.lang, "terminal.confirm_or" if answer.proposal.others else "terminal.confirm"))
        lines += [f"  {number}. {other}" for number, other in enumerate(answer.proposal.others, 1)]
    elif answer.suggestions:
        lines.append(say(answer.lang, "terminal.suggestions", texts=" | ".join(answer.suggestions)))
    if answer.unread:
        lines.append(say(answer.lang, "terminal.unread", parts=" … ".join(answer.unread)))
    if answer.ideas:
        lines.append("\n" + say(answer.lang, "terminal.ideas", names=join_words(answer.lang, answer.ideas)))
    lines += [f"{link.title}: {link.url}" for link in answer.links]
    lines += [f"! {notice}" for notice in answer.notices]
    lines.append(say(answer.lang, f"terminal.by_{answer.author}") + "\n")
    return _CONTROLS.sub("", "\n".join(lines))
