"""The readings of a message, with their odds: its act or acts, then its arguments, then its commands."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from travel_agent.commands.vocabulary.base import Command
from travel_agent.commands.vocabulary.writes import LeaveAlone
from travel_agent.readers.acts.building import PLAN_ACTS, build
from travel_agent.readers.context import Context
from travel_agent.readers.entities.marking import Word
from travel_agent.readers.frames import Frame
from travel_agent.readers.learned.features import FREE_WORDS, NO_ROLE, PAUSES, SEVERAL, act_features, role_features
from travel_agent.readers.learned.weights import load_weights

_JOINERS = ("but", "and", "so", "also")  # Tags of the word lists.
_LEAST_ODDS = 0.02
_MOST_ACTS, _MOST_CUTS, _MOST_MARKS, _MOST_WORDS, _BEAM = 4, 6, 10, 90, 6
_OTHER_READING = 0.25  # The share of an act's odds that a builder's second thoughts get.


@dataclass(frozen=True)
class Guess:
    odds: float
    frames: tuple[Frame, ...]
    commands: tuple[Command, ...] = ()  # None for the acts that the general rules read.
    is_assumed: bool = False


def act_odds(words: Sequence[Word]) -> dict[str, float]:
    return load_weights("acts").odds(act_features(words))


def guess_message(text: str, words: Sequence[Word], context: Context, odds: dict[str, float]) -> list[Guess]:
    """Best first. An act whose arguments are missing gives no guess, and its odds go to no other."""
    if len(words) > _MOST_WORDS:
        return []
    merged: dict[object, Guess] = {}
    for guess in sorted(_guesses(text, words, 0, context, odds, depth=2), key=lambda guess: -guess.odds):
        changes = tuple(command for command in guess.commands if not isinstance(command, LeaveAlone))
        guess = replace(guess, commands=changes or guess.commands[:1])
        key = frozenset(guess.commands) or guess.frames[0].act
        merged[key] = replace(merged[key], odds=merged[key].odds + guess.odds) if key in merged else guess
    return sorted(merged.values(), key=lambda guess: -guess.odds)


def _guesses(
    text: str, words: Sequence[Word], first: int, context: Context, odds: dict[str, float], *, depth: int
) -> Iterator[Guess]:
    """Of `words[first:]`."""
    for act in list(odds)[:_MOST_ACTS]:
        if odds[act] >= _LEAST_ODDS and act != SEVERAL:
            frame = Frame(act, text, words[first:], earlier=words[:first])
            yield from _with_arguments(frame, context, odds[act]) if act in PLAN_ACTS else [Guess(odds[act], (frame,))]
    if depth == 0 or odds[SEVERAL] < 2 * _LEAST_ODDS:
        return
    halves = [(cut, act_odds(words[first:cut]), act_odds(words[cut:])) for cut in _cuts(words, first)]
    fits = [_best_single(left) * max(right.values()) for _, left, right in halves]
    for (cut, left, right), fit in zip(halves, fits, strict=True):
        share = odds[SEVERAL] * fit**3 / sum(other**3 for other in fits)  # The cut that reads best takes most.
        if share >= _LEAST_ODDS:
            ones = list(_guesses(text, words[:cut], first, context, left, depth=0))
            for one, other in product(ones, list(_guesses(text, words, cut, context, right, depth=depth - 1))):
                commands = (*one.commands, *(command for command in other.commands if command not in one.commands))
                assumed = one.is_assumed or other.is_assumed
                yield Guess(share * one.odds * other.odds, (*one.frames, *other.frames), commands, assumed)


def _best_single(odds: dict[str, float]) -> float:
    return max(value for act, value in odds.items() if act != SEVERAL)


def _cuts(words: Sequence[Word], first: int) -> list[int]:
    """Where a second request may begin: after a pause, at a joining word, or at a gap in Chinese."""
    cuts = []
    for index in range(first + 2, len(words) - 1):
        before, word = words[index - 1], words[index]
        is_gap = word.start > before.end and not (word.text + before.text).isascii()
        is_joined = word.text in ("再", "顺") or any(tag in _JOINERS for tag in word.tags)
        if word.text not in PAUSES and (before.text in PAUSES or is_gap or is_joined):
            cuts.append(index)
    if not cuts:  # With no sign at all, it begins at a mark or just before one.
        cuts = [index for index in range(first + 2, len(words) - 1) if words[index].mark or words[index + 1].mark]
    return cuts[:_MOST_CUTS]


def _with_arguments(frame: Frame, context: Context, odds: float) -> Iterator[Guess]:
    """Of the likely ways to give out the roles, those that make up the act share its odds."""
    built = [(chance, filled, build(filled, context)) for chance, filled in _with_roles(frame)]
    built = [one for one in built if one[2].readings]
    whole = sum(chance for chance, _, _ in built)
    for chance, filled, one in built:
        share = odds * chance / math.sqrt(whole)
        yield Guess(share, (filled,), one.readings[0], one.is_assumed)
        yield from (Guess(share * _OTHER_READING, (filled,), commands, True) for commands in one.readings[1:])


def _with_roles(frame: Frame) -> list[tuple[float, Frame]]:
    weights, words, act = load_weights("roles"), frame.words, frame.act
    among = (NO_ROLE, *weights.choices.get(act, ()))
    beam: list[tuple[float, dict[Word, str]]] = [(1.0, {})]
    for index in [index for index, word in enumerate(words) if word.mark][:_MOST_MARKS] if among[1:] else ():
        odds = weights.odds(role_features(words, index, act), among)
        options = ((chance * odds[role], {**roles, words[index]: role}) for chance, roles in beam for role in odds)
        beam = sorted(options, key=lambda option: -option[0])[:_BEAM]
    named = _free_words(frame) if act in FREE_WORDS else {}
    return [(chance, replace(frame, roles=roles | named)) for chance, roles in beam if chance >= _LEAST_ODDS / 2]


def _free_words(frame: Frame) -> dict[Word, str]:
    """The one run of words that is likeliest a name or a note, if there is any."""
    words, role = frame.words, FREE_WORDS[frame.act]
    if role != "note" and frame.marks(None, "new gone"):
        return {}
    best: list[Word] = []
    run: list[Word] = []
    best_sum = total = 0.0
    for index, word in enumerate(words):
        chance = load_weights("roles").odds(role_features(words, index, frame.act), (NO_ROLE, role))[role]
        run, total = ([*run, word], total + chance - 0.5) if total > 0 else ([word], chance - 0.5)
        best, best_sum = (run, total) if total > best_sum else (best, best_sum)
    return dict.fromkeys(best, role)
