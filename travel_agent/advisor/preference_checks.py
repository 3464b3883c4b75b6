"""A model may only propose a write. It is stored if it rests on the user's own words about themselves."""

import json
from contextlib import suppress
from typing import Any

from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import CHOICES, KEYS
from travel_agent.language.scanner import numbers_in, scan
from travel_agent.memory.profile import Edit
from travel_agent.memory.values import find_key, read_values
from travel_agent.replies.events import Remembered
from travel_agent.task.turn import Turn


class ProposalError(ValueError):
    """Worded for the model."""


def check_proposal(turn: Turn, name: str, value: Any, quote: str) -> list[Edit]:
    """The edits that are not stored yet. A bad value raises `RefusalError`, as it does for an edit by hand."""
    key = find_key(name)
    if key is None:
        raise ProposalError(f"'{name}' is not a preference key. Use one of: {', '.join(KEYS)}.")
    if isinstance(value, str) and value.startswith(("{", "[")):  # The schema has to call it a string.
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    values = read_values(key, value, home_currency=turn.home_currency)
    if not values:
        raise ProposalError("Give a value. Only the user can delete a preference.")
    edits = [Edit(key=key, value=item, quote=quote) for item in values]
    edits = [edit for edit in edits if turn.profile.apply([edit], origin="model", at=turn.now)[1]]
    if not edits:
        return []
    if len(fold_name(quote)) < 2 or not any(fold_name(quote) in fold_name(text) for text in turn.asked):
        raise ProposalError("Not stored: `quote` must be the user's exact words from their latest message.")
    clause = next(
        (text for text in turn.unread if fold_name(quote) in fold_name(text) or fold_name(text) in fold_name(quote)),
        None,
    )
    if clause is None:
        raise ProposalError("Not stored: those words were already read, or state nothing lasting about the user.")
    return [_grounded(edit.replace(quote=clause), clause) for edit in edits]


def store_proposal(turn: Turn, edits: list[Edit]) -> bool:
    """False when an undo, reset or erase came since the message, which drops the write."""
    if turn.traveller.temporary:
        turn.state.wishes, changes = turn.state.wishes.apply(edits, origin="model", at=turn.now)
        return bool(changes)
    version = turn.traveller.memory.commit(edits, origin="model", at=turn.now, quote=edits[0].quote, epoch=turn.epoch)
    if version:
        turn.versions.append(version)
        turn.state.last_version = version.version
        turn.emit(Remembered(turn.trace_id, version))
    return version is not None


def _grounded(edit: Edit, clause: str) -> Edit:
    if edit.key == "notes":
        return edit.replace(value=edit.value if fold_name(edit.value) in fold_name(clause) else clause)
    if edit.key in CHOICES and edit.value not in CHOICES[edit.key] and fold_name(edit.value) not in fold_name(clause):
        raise ProposalError(f"Not stored: use one of {', '.join(CHOICES[edit.key])}.")
    numbers = numbers_in(clause) | ({0} if any(token.has("free", "fee") for token in scan(clause)) else set())
    if edit.key == "budget" and not {edit.value["min"] or None, edit.value["max"]} - {None} <= numbers:
        raise ProposalError("Not stored: the user did not say that amount.")
    if edit.key == "group_size" and not numbers & {edit.value, edit.value - 1}:  # With or without themselves.
        raise ProposalError("Not stored: the user did not say that number.")
    return edit
