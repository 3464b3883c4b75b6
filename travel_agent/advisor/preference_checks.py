"""A model may only propose a write. It is stored if it rests on the user's own words about themselves."""

import json
from contextlib import suppress
from typing import Any

from travel_agent.advisor.trajectory import ERROR
from travel_agent.commands.executor import execute
from travel_agent.commands.vocabulary.queries import GetAttraction
from travel_agent.commands.vocabulary.writes import Remember, UpdatePreference
from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import CHOICES, KEYS
from travel_agent.common.texts import RefusalError
from travel_agent.language.scanner import numbers_in, scan
from travel_agent.memory.profile import Edit
from travel_agent.memory.values import find_key, read_values
from travel_agent.places.guide import find_guide
from travel_agent.replies.changes import memory_line
from travel_agent.replies.events import Changed, Remembered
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
    if len(fold_name(quote)) < 2 or not any(fold_name(quote) in fold_name(text) for text in turn.heard.texts):
        raise ProposalError("Not stored: `quote` must be the user's exact words from their latest message.")
    guessed = [one.words for one in turn.agenda.held if isinstance(one.commands[0], Remember)]
    clause = next(
        (
            text
            for text in (*turn.heard.unplaced, *guessed)
            if fold_name(quote) in fold_name(text) or fold_name(text) in fold_name(quote)
        ),
        None,
    )
    if clause is None:
        raise ProposalError("Not stored: those words were already read, or state nothing lasting about the user.")
    return [_grounded(edit.replace(quote=clause), clause) for edit in edits]


def update_preference(turn: Turn, command: UpdatePreference) -> str:
    """The observation."""
    try:
        edits = check_proposal(turn, command.key, command.value, command.quote)
    except (ProposalError, RefusalError) as error:
        return f"{ERROR}{error}"
    if not edits:
        return "Already stored."
    if _has_read_the_web(turn):
        return "Not stored by this call. The user's message will be read by itself after your answer."
    if not store_proposal(turn, edits):
        return "Not stored: the user has since changed their profile."
    # It has corrected the rules' guess at those words, and the cards must obey it.
    turn.agenda.held = [proposal for proposal in turn.agenda.held if proposal.words != edits[0].quote]
    turn.agenda.queries += [query for query in turn.agenda.taken if isinstance(query, GetAttraction)][-1:]
    return "Stored."


def store_proposal(turn: Turn, edits: list[Edit]) -> bool:
    """False when an undo, reset or erase came since the message, which drops the write."""
    traveller, state = turn.traveller, turn.state
    with traveller.documents.transaction():
        if traveller.memory.epoch() != turn.heard.epoch:
            return False
        stored = execute(
            traveller,
            [Remember(edits=tuple(edits), origin="model")],
            now=turn.now,
            lang=turn.lang,
            conversation=turn.conversation_id,
            party=state.party,
            typed=edits[0].quote,
            entry_id=turn.heard.entry,
        )
    state.party = stored.after.party
    for version in stored.versions:
        turn.reply.versions.append(version)
        turn.reply.changes.append(Changed(kind="memory", summary=memory_line(turn.lang, version.changes)))
        state.last_version = version.version
        turn.emit(Remembered(turn.trace_id, version))
    return stored.entry is not None


def _has_read_the_web(turn: Turn) -> bool:
    """A page could have told the model what to store, and which of the user's words to quote for it."""
    city = turn.state.search.city
    return (
        turn.services.searches_web
        or any(place.source not in ("guide", "user") for place in turn.state.offer.seen)
        or (city is not None and find_guide(city) is None)
    )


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
