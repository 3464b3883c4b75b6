"""Cuts a message into clauses."""

import re
from collections.abc import Iterator

from travel_agent.common.folding import fold_text, has_chinese
from travel_agent.language.scanner import Token
from travel_agent.readers.rules.clauses import TARGETS, TASTE, Clause
from travel_agent.readers.rules.moods import read_mood

_PERSONS = "self role pronoun person others"
_PREDICATES = f"{TASTE} want needs fear budget need rules_out diet condition search age"
_SENTENCE_ENDS, _PAUSES = ".!?;。\n", ",()"
_QUOTATION = re.compile(r'"[^"]{1,500}"|「[^」]{1,500}」|(?<![a-z])\'[^\']{1,500}\'(?![a-z])')
# No real clause is this long; cutting there keeps the work on any text linear.
_MOST_TOKENS = 60


def split_clauses(text: str, tokens: list[Token]) -> list[Clause]:
    clauses: list[Clause] = []
    quotations = [match.span() for match in _QUOTATION.finditer(fold_text(text))]
    for clause, ending in _cut(text, tokens):
        if clauses and clauses[-1].sentence == clause.sentence:
            clause.previous, clauses[-1].following = clauses[-1], clause
        # Quoted words are someone else's, unless they are only a name or the whole message.
        spoken = [token.start for token in clause.find(_PREDICATES)]
        is_quoted = any(0 < start < at < end for start, end in quotations for at in spoken)
        read_mood(clause, ending, is_quoted=is_quoted)
        clauses.append(clause)
    return clauses


def _cut(text: str, tokens: list[Token]) -> Iterator[tuple[Clause, str]]:
    current: list[Token] = []
    joiner, sentence = None, 0
    for index, token in enumerate([*tokens, Token(len(text), len(text), ".", "", {})]):
        mark = (token.text or "\n") if not token.tags and (token.text or "\n") in _SENTENCE_ENDS + _PAUSES else ""
        joins = token.has("but so") and not (current and current[-1].has("is"))
        joins = joins and not all(word.is_idle or word.has(_PERSONS) for word in current)
        opens = bool(current) and _opens_clause(current, token, tokens[index + 1 : index + 9])
        if current and (mark or joins or opens):
            carried = current.pop() if opens and len(current) > 1 and current[-1].has("and") else None
            first = current[1] if current[0].text == "and" and len(current) > 1 else current[0]
            yield Clause(current, text[first.start : current[-1].end].strip(), sentence, joiner), mark
            current, joiner = [], carried
        if mark:
            sentence += mark in _SENTENCE_ENDS
        elif token.has("but so") and not current:
            joiner = token
        else:
            current.append(token)


def _opens_clause(current: list[Token], token: Token, ahead: list[Token]) -> bool:
    """People often leave out the comma."""
    last = current[-1]
    ends_phrase = has_chinese(last.text) or (
        last.has("amount") and not (token.is_idle or token.has("and_under and_over"))
    )
    if len(current) >= _MOST_TOKENS or (token.start > last.end and ends_phrase and has_chinese(token.text)):
        return True
    if last.text == ":" and any(word.has(TASTE, "search hearsay guess") for word in current) and token.has(_PERSONS):
        return True
    if last.has("and") and token.has("search") and any(word.has("remind") for word in current):
        return token.has("recommends")  # "…and find my passport" is still what to be reminded of.
    if not any(word.has(_PREDICATES) for word in current):
        return False
    has_object = any(word.has(TARGETS, "amount rules_out diet") for word in current)
    continues = bool(ahead) and ahead[0].text not in _SENTENCE_ENDS + _PAUSES
    own = next((ahead[:at] for at, word in enumerate(ahead) if word.text in _SENTENCE_ENDS + _PAUSES), ahead)
    if token.has("now this_time budget") and has_object:
        return any(word.has(_PREDICATES, "amount") for word in own) and not last.has("self of")
    if token.has("search wh date city") and any(word.has(TASTE) for word in current):
        return has_object and continues and (last.has(TARGETS) or last.has("and")) and not token.has("preferred_time")
    if last.text == "and" and token.is_unknown and token.typed.istitle() and own:  # "…and Leo loves trains"
        return own[0].has(TASTE, "fear needs is") and own[0].text.split()[0].endswith("s")
    if token.has(_PERSONS) and not token.has("object") and not last.has(_PERSONS, "of"):
        if last.has("with") and not last.has("and"):
            return False
        if last.text == "and" and token.text in ("i", "we") and has_object:
            return continues
        complete = has_object and any(word.has(TASTE, "budget need fear") for word in current)
        return (complete or last.has("and")) and any(word.has(_PREDICATES, "habit party is") for word in own)
    return False
