"""The parts of a message that no command used."""

from collections.abc import Sequence

from travel_agent.commands.vocabulary.base import Command
from travel_agent.commands.vocabulary.steering import Focus, Talk
from travel_agent.readers.acts.building import PLAN_ACTS
from travel_agent.readers.entities.marking import Word
from travel_agent.readers.frames import Frame
from travel_agent.readers.learned.features import NO_ROLE, clauses_in
from travel_agent.readers.learned.guessing import Guess, act_odds
from travel_agent.readers.rules.findings import Findings

_FEWEST_WORDS = 3  # "Thanks" and 好吧 are not worth a note.
_USED = "city place date days clock search weather plan amount party"


def left_by_guess(guess: Guess) -> list[str]:
    left = [frame.said for frame in guess.frames if frame.act in ("remark", "question")]
    for frame in (frame for frame in guess.frames if frame.act in PLAN_ACTS):
        clauses = clauses_in(frame.words)
        left += [_said(frame, one) for one in clauses[:6] if clauses[1:] and _is_spare(frame, one)]
    return left


def _is_spare(frame: Frame, clause: list[Word]) -> bool:
    """It holds no argument, and the act is as plain without it."""
    if _size(clause) < _FEWEST_WORDS or any(frame.roles.get(word, NO_ROLE) != NO_ROLE for word in clause):
        return False
    return act_odds([word for word in frame.words if word not in clause])[frame.act] > max(
        0.5, act_odds(clause)[frame.act]
    )


def _size(words: Sequence[Word]) -> float:
    return sum(1 if word.text.isascii() else 0.6 for word in words)


def _said(frame: Frame, clause: Sequence[Word]) -> str:
    return frame.text[clause[0].start : clause[-1].end]


def left_by_rules(findings: Findings, commands: Sequence[Command]) -> list[str]:
    if all(isinstance(command, Talk | Focus) for command in commands):
        is_understood = findings.asks - {"general", "vague"}
        return [] if is_understood else [clause.text for clause in findings.clauses]
    quotes = [edit.quote for edit in (*findings.lasting, *findings.wishes)]
    return [
        clause.text
        for clause in ([] if findings.reminder or findings.rating else findings.clauses)
        if 2 * sum(token.is_unknown for token in clause.tokens) > len(clause.tokens) >= _FEWEST_WORDS - 1
        and not (clause.has(_USED) or any(clause.text in quote for quote in quotes))
    ]
