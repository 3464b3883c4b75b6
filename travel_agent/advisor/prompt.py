"""Builds what a model is sent, within its budget."""

import json
import tomllib
from collections.abc import Callable
from functools import cache
from typing import Any

from travel_agent.advisor.briefing import LANGUAGES
from travel_agent.advisor.redaction import Redactor, public_part
from travel_agent.advisor.trajectory import NOTE, ChatMessage, without_extras
from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import fold_name
from travel_agent.language.notes import ruled_out
from travel_agent.language.secrets import mask_secrets
from travel_agent.llm.completion import build_message
from travel_agent.llm.errors import ModelError
from travel_agent.llm.tokens import estimate_tokens
from travel_agent.memory.profile import USER, Entry, Profile
from travel_agent.memory.summary import summarize
from travel_agent.task.turn import Turn

_LONGEST_RESULT = 2400
_SHORTEST_CLIP = 150
_TOKENS_A_MESSAGE = 5
_MOST_TURNS = 20
# A local server's context holds the reply too.
_SHARE_FOR_REPLY = 0.15


@cache
def _prompts() -> dict[str, str]:
    return tomllib.loads(resource_path("prompts", "prompts.toml").read_text(encoding="utf-8"))


def prompt_text(turn: Turn, name: str, **values: object) -> str:
    return _prompts()[name].format(language=LANGUAGES[turn.lang], **values)


def head_and_tail(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return f"{text[: length * 2 // 3]}\n[… {len(text) - length} characters left out …]\n{text[-(length // 3) :]}"


def build_prompt(
    turn: Turn,
    system: Callable[[str], str],
    earlier: dict[str, list[ChatMessage]],
    current: list[ChatMessage],
    *,
    budget: int,
    as_text: bool = False,
) -> list[ChatMessage]:
    """`system` words the system message around the profile's summary. `earlier` holds turns by their ids.

    Over budget, old results go first, then old turns, then the least relevant notes, and last the middle of this
    turn's long messages and its reasoning. The hard limits and the task are never dropped.
    """
    redact = Redactor(turn.secrets)
    spare, kept = _spare_entries(turn), list(public_part(turn.guarded_profile).entries)
    clip, room = _LONGEST_RESULT, int(budget * (1 - _SHARE_FOR_REPLY))

    def as_sent(messages: list[ChatMessage]) -> list[ChatMessage]:
        messages = [_prepare(message, redact, clip) for message in messages]
        return _alternate(list(map(_in_text_form, messages)) if as_text else messages)

    def size_of(messages: list[ChatMessage]) -> int:
        return sum(map(_tokens_of, as_sent(messages)))

    while True:
        # A note that was imported or edited by hand has not been through the masking of messages.
        summary = mask_secrets(summarize(Profile(entries=tuple(kept)), turn.services.lang))[0]
        opening = {"role": "system", "content": system(summary)}
        size = size_of([opening, *current])
        if size <= room:
            return as_sent([opening, *_history(turn, earlier, room - size, size_of), *current])
        if spare:
            dropped = {entry.slot for entry in spare[: len(spare) // 4 + 1]}
            kept, spare = [entry for entry in kept if entry.slot not in dropped], spare[len(dropped) :]
        elif clip > _SHORTEST_CLIP:
            clip //= 2
        elif size <= budget:
            return as_sent([opening, *current])
        elif current != (plain := list(map(without_extras, current))):
            current, clip = plain, _LONGEST_RESULT
        else:
            raise ModelError("agent.prompt_too_small")


def _history(
    turn: Turn, earlier: dict[str, list[ChatMessage]], room: int, size_of: Callable[[list[ChatMessage]], int]
) -> list[ChatMessage]:
    """It is cut seldom and deep, and stays cut: a server reads again all that follows the first changed word."""
    ids, state = list(earlier), turn.state
    first, whole = (ids.index(one) if one in ids else len(ids) * (one == turn.trace_id) for one in state.told_from)
    short = [[messages[0], without_extras(messages[-1])] for messages in earlier.values()]
    told = [one for messages in (*short[first:whole], *list(earlier.values())[max(first, whole) :]) for one in messages]
    if size_of(told) <= room and len(ids) - first <= _MOST_TURNS:
        return told
    told, first = [], len(ids)
    while first > max(len(ids) - _MOST_TURNS // 2, 0) and size_of([*short[first - 1], *told]) <= room / (
        2 if told else 1
    ):
        first -= 1
        told = [*short[first], *told]
    state.told_from = ([*ids, turn.trace_id][first], turn.trace_id)
    return told


def _spare_entries(turn: Turn) -> list[Entry]:
    """What may be left out, least relevant first: those who stay at home, then notes that filter nothing."""
    asked = fold_name(" ".join(turn.heard.texts))
    absent = [entry for entry in turn.profile.entries if entry.owner not in (USER, *turn.state.party.members)]
    notes = [entry for entry in turn.profile.find("notes") if not ruled_out([entry.value])]

    def relevance(entry: Entry) -> int:
        note = fold_name(entry.value)
        size = 4 if note.isascii() else 2
        return sum(note[start : start + size] in asked for start in range(len(note) - size + 1))

    return absent + sorted(notes, key=relevance)


def _prepare(message: ChatMessage, redact: Redactor, clip: int) -> ChatMessage:
    content = redact(message.get("content") or "")
    if message["role"] == "tool" or (message["role"] not in ("system", NOTE) and clip < _LONGEST_RESULT):
        content = head_and_tail(content, clip if message["role"] == "tool" else clip * 2)
    reasoning = _reasoning_of(message)
    # Signed reasoning goes back whole or not at all.
    prepared = {**(message if redact.within(reasoning) == reasoning else without_extras(message)), "content": content}
    if redact.marks and "tool_calls" in prepared:
        prepared["tool_calls"] = [_redact_call(call, redact) for call in prepared["tool_calls"]]
    return prepared


def _redact_call(call: dict[str, Any], redact: Redactor) -> dict[str, Any]:
    arguments = json.dumps(redact.within(json.loads(call["function"]["arguments"])), ensure_ascii=False)
    return {**call, "function": {**call["function"], "arguments": arguments}}


def _reasoning_of(message: ChatMessage) -> dict[str, Any]:
    return {field: value for field, value in message.items() if field.startswith("reasoning")}


def _tokens_of(message: ChatMessage) -> int:
    extras = {field: value for field, value in message.items() if field not in ("role", "content")}
    text = (message.get("content") or "") + (json.dumps(extras, ensure_ascii=False) if extras else "")
    return estimate_tokens(text) + _TOKENS_A_MESSAGE


def _alternate(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Many chat templates refuse a role twice in a row, a second system message, or the user straight after a tool."""
    joined: list[ChatMessage] = []
    for message in messages:
        roles = (joined[-1]["role"] if joined else None, message["role"])
        if roles == ("user", "user") or roles[1] == NOTE:
            joined[-1] = {**joined[-1], "content": f"{joined[-1]['content']}\n{message['content']}"}
        else:
            joined += [build_message("…", ()), message] if roles == ("tool", "user") else [message]
    return joined


def _in_text_form(message: ChatMessage) -> ChatMessage:
    role, content = message["role"], message["content"]
    if role == "tool":
        return {"role": "user", "content": f"Observation: {content}"}
    if calls := message.get("tool_calls"):
        content = "\n".join([f"Thought: {content}"] * bool(content) + [_write_call(call["function"]) for call in calls])
    return {"role": role, "content": content, **_reasoning_of(message)}


def _write_call(function: dict[str, str]) -> str:
    pairs = json.loads(function["arguments"]).items()
    arguments = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in pairs)
    return f"Action: {function['name']}({arguments})"
