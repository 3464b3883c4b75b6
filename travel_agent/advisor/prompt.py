"""Builds what a model is sent, within its budget."""

import json
import tomllib
from collections.abc import Callable
from functools import cache
from typing import Any

from travel_agent.advisor.redaction import Redactor, public_part
from travel_agent.advisor.trajectory import ChatMessage, without_extras
from travel_agent.commands.vocabulary.writes import Remember
from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import LIST_KEYS, describe_value
from travel_agent.language.notes import ruled_out
from travel_agent.language.secrets import mask_secrets
from travel_agent.llm.completion import build_message
from travel_agent.llm.errors import ModelError
from travel_agent.llm.tokens import estimate_tokens
from travel_agent.memory.profile import USER, Entry, Profile
from travel_agent.memory.summary import summarize
from travel_agent.places.hours import format_minutes
from travel_agent.readers.entities.marking import mark_words
from travel_agent.replies.changes import memory_line
from travel_agent.task.limits import with_wishes
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context
from travel_agent.trips.trip import Trip

_LANGUAGES = {"zh": "Chinese", "en": "English"}
_DROPPED = "(An earlier result, left out for room.)"
_LONGEST_RESULT = 2400
_SHORTEST_CLIP = 150
_TOKENS_A_MESSAGE = 5
_LONGEST_TOLD, _MOST_DAYS_TOLD = 300, 10
# A local server's context holds the reply too.
_SHARE_FOR_REPLY = 0.15


@cache
def _prompts() -> dict[str, str]:
    return tomllib.loads(resource_path("prompts", "prompts.toml").read_text(encoding="utf-8"))


def prompt_text(turn: Turn, name: str, **values: object) -> str:
    return _prompts()[name].format(language=_LANGUAGES[turn.lang], **values)


def head_and_tail(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return f"{text[: length * 2 // 3]}\n[… {len(text) - length} characters left out …]\n{text[-(length // 3) :]}"


def build_prompt(
    turn: Turn,
    system: Callable[[str], str],
    earlier: list[list[ChatMessage]],
    current: list[ChatMessage],
    *,
    budget: int,
    as_text: bool = False,
) -> list[ChatMessage]:
    """`system` words the system message around the profile's summary.

    Over budget, old results go first, then old turns, then the least relevant notes, and last the middle of this
    turn's long messages and its reasoning. The hard limits and the task are never dropped.
    """
    redact = Redactor(turn.profile, turn.state.party.wishes)
    spare = _spare_entries(turn)
    clip, room = _LONGEST_RESULT, int(budget * (1 - _SHARE_FOR_REPLY))
    earlier = [list(messages) for messages in earlier]
    old_results = [
        (messages, i) for messages in earlier for i, message in enumerate(messages) if message["role"] == "tool"
    ]
    kept = list(public_part(turn.profile).entries)
    while True:
        # A note that was imported or edited by hand has not been through the masking of messages.
        opening = system(mask_secrets(summarize(Profile(entries=tuple(kept)), turn.lang))[0])
        messages = [{"role": "system", "content": opening}, *(one for past in earlier for one in past), *current]
        messages = [_prepare(message, redact, clip) for message in messages]
        messages = _alternate(list(map(_in_text_form, messages)) if as_text else messages)
        size = sum(map(_tokens_of, messages))
        if size <= room:
            return messages
        if old_results:
            for past, index in old_results[: len(old_results) // 2 + 1]:
                past[index] = {**past[index], "content": _DROPPED}
            del old_results[: len(old_results) // 2 + 1]
        elif earlier:
            del earlier[: len(earlier) // 4 + 1]
        elif spare:
            dropped = {entry.slot for entry in spare[: len(spare) // 4 + 1]}
            kept, spare = [entry for entry in kept if entry.slot not in dropped], spare[len(dropped) :]
        elif clip > _SHORTEST_CLIP:
            clip //= 2
        elif size <= budget:
            return messages
        elif current != (plain := list(map(without_extras, current))):
            current, clip = plain, _LONGEST_RESULT
        else:
            raise ModelError("agent.prompt_too_small")


def describe_task(turn: Turn) -> str:
    state, limits = turn.state, turn.limits(public=True)
    trip = turn.trip
    stored = turn.profile.without_private().preferences(home_currency=turn.home_currency)
    wishes = []
    for key, value in limits:
        added = [item for item in value if item not in getattr(stored, key)] if key in LIST_KEYS else value
        if added and added != getattr(stored, key):
            wishes.append(
                f"{key} = {describe_value(turn.lang, key, added) if key != 'budget' or value.is_set else 'any'}"
            )
        if key in LIST_KEYS and (waived := [item for item in getattr(stored, key) if item not in value]):
            wishes.append(f"set aside from {key}: {describe_value(turn.lang, key, waived)[:_LONGEST_TOLD]}")
    everything = with_wishes(turn.profile, state.party.wishes)
    people = public_part(everything).people()
    held = (command for proposal in turn.agenda.held for command in proposal.commands)
    edits = [edit for command in held if isinstance(command, Remember) for edit in command.edits]
    guessed = public_part(turn.profile).apply(edits, origin="stated", at=turn.now)[1]
    rows = {
        "stage": state.stage,
        "city": state.search.city and state.search.city.name(turn.lang),
        "date": (state.search.city or state.search.day) and f"{turn.day:%Y-%m-%d, %A}",
        "days": state.search.days,
        "coming along": ", ".join(label for label in state.party.members if label in people),
        "for this trip": mask_secrets("; ".join(wishes))[0],
        "on offer": None if trip else ", ".join(place.name(turn.lang) for place in state.offer.places),
        "talking about": state.offer.focus and state.offer.focus.name(turn.lang),
        "plan": trip and _outline(turn, trip),
        "named in the message": trip and _named(turn),
        "about to be stored, unless you correct it": mask_secrets(memory_line(turn.lang, guessed))[0],
        "your unchecked ideas": ", ".join(state.offer.ideas),
        "strategy": state.rejections.strategy if state.rejections.strategy != "best_fit" else None,
        "already told to the user": " ".join(public_lead(turn))[:_LONGEST_TOLD],
    }
    return "\n".join(f"- {name}: {value}" for name, value in rows.items() if value)


def _outline(turn: Turn, trip: Trip) -> str:
    lines = []
    for number, day in enumerate(trip.days, 1):
        stops = (f"{format_minutes(stop.start)} {stop.place.name(turn.lang)}" for stop in day.stops)
        told = ", ".join(stops) if number <= _MOST_DAYS_TOLD else "…"
        lines.append(f"\n  day {number}, {day.date:%a %Y-%m-%d}, {day.city.name(turn.lang)}: {told}")
    return "".join(lines)


def _named(turn: Turn) -> str:
    """The places and days that the rules made out, as hints."""
    text = turn.heard.texts[-1][:_LONGEST_TOLD] if turn.agenda.held and turn.heard.texts else ""
    hints = []
    for mark in filter(None, (word.mark for word in mark_words(text, make_context(turn, turn.now, text)))):
        meant = " or ".join(place.name(turn.lang) for place in mark.places) or ", ".join(map(str, mark.dates))
        if meant and fold_name(meant) not in fold_name(text):
            hints.append(f"{text[mark.start : mark.end]} = {meant}")
    return "; ".join(hints)


def public_lead(turn: Turn) -> list[str]:
    """The lead is where memory is spoken of, in any words."""
    return (
        []
        if any(entry.private for entry in (*turn.profile.entries, *turn.state.party.wishes.entries))
        else turn.reply.lead
    )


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
    if message["role"] == "tool" or (message["role"] != "system" and clip < _LONGEST_RESULT):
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
    """Many chat templates refuse a role twice in a row, or the user straight after a tool."""
    joined: list[ChatMessage] = []
    for message in messages:
        roles = (joined[-1]["role"] if joined else None, message["role"])
        if roles == ("user", "user"):
            joined[-1] = {"role": "user", "content": f"{joined[-1]['content']}\n{message['content']}"}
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
