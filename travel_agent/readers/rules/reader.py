"""Reads one message. Pure: the same text and context always give the same reading."""

from travel_agent.common.folding import has_chinese
from travel_agent.common.texts import Lang
from travel_agent.language.scanner import Token
from travel_agent.memory.profile import USER
from travel_agent.readers.entities.names import scan_with_names
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.cutting import split_clauses
from travel_agent.readers.rules.feedback import read_feedback
from travel_agent.readers.rules.plan_talk import read_plan_talk
from travel_agent.readers.rules.prohibitions import is_prohibition
from travel_agent.readers.rules.questions import read_facts
from travel_agent.readers.rules.reading import Context, Reading
from travel_agent.readers.rules.references import imply_place, mark_references, read_references
from travel_agent.readers.rules.reminder_words import read_reminder, reminder_clauses
from travel_agent.readers.rules.requests import read_asks, read_count
from travel_agent.readers.rules.statements import read_statements
from travel_agent.readers.rules.trip_words import read_trip_words
from travel_agent.readers.rules.whereabouts import read_when, read_where

# "And Shanghai?", 明天呢: a question made of these only carries the last request on.
_FOLLOW_UP = "city date place wh to go and any it praise yes want self month days fact"


def read_message(text: str, context: Context) -> Reading:
    tokens = scan_with_names(text, context)
    reading = Reading(lang=_language(tokens, context.lang))
    clauses = split_clauses(text, tokens)
    spoken, clauses = clauses, [clause for clause in clauses if not is_prohibition(clause)]
    reading.forbids = len(clauses) < len(spoken)
    for clause in clauses:
        mark_references(clause, context)
    read_references(clauses, context, reading)
    reminding = reminder_clauses(clauses, context)
    if reminding:
        reading.reminder = read_reminder(reminding, context)
    if rest := [clause for clause in clauses if clause not in reminding]:
        _read_request(rest, context, reading)
    imply_place(clauses, context, reading)
    reading.clauses = [(clause.text, _describe(clause)) for clause in spoken]
    return reading


def _read_request(clauses: list[Clause], context: Context, reading: Reading) -> None:
    read_asks(clauses, reading)
    read_where(clauses, context, reading)
    read_trip_words(clauses, context, reading)
    read_facts(clauses, context, reading)
    read_statements(clauses, context, reading)
    read_when(clauses, context, reading)
    read_count(clauses, reading)
    read_feedback(clauses, context, reading)
    is_open_question = any(clause.question for clause in clauses) and not all(c.only(_FOLLOW_UP) for c in clauses)
    if is_open_question and not reading.has_purpose and not (reading.day and context.city):
        reading.asks |= {"general", "vague"}
    read_plan_talk(clauses, context, reading)


def _language(tokens: list[Token], fallback: Lang) -> Lang:
    """By the words around the names: "How much is 故宫?" is English, and 我想去 Central Park Chinese."""
    words = [token for token in tokens if any(map(str.isalpha, token.text))]
    plain = [token for token in words if token.tags and not token.has("city place")] or words
    if not plain or (len(words) == 1 and words[0].text in ("ok", "okay")):
        return fallback
    return "zh" if 2 * sum(has_chinese(token.text) for token in plain) >= len(plain) else "en"


def _describe(clause: Clause) -> tuple[str, ...]:
    moods = [mood for mood in ("question", "guess", "past") if getattr(clause, mood)] or ["stated"]
    about = [] if clause.subjects == [USER] or not clause.names_subject else ["someone_else"]
    return (*moods, *about, *filter(None, [clause.scope]))
