"""The general rules: searches, reactions, memory and reminders. Pure."""

from travel_agent.common.folding import has_chinese
from travel_agent.common.texts import Lang
from travel_agent.language.scanner import Token
from travel_agent.readers.context import Context
from travel_agent.readers.entities.names import scan_with_names
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.cutting import split_clauses
from travel_agent.readers.rules.feedback import read_feedback
from travel_agent.readers.rules.findings import Findings
from travel_agent.readers.rules.mistaken_person import read_mistaken_person
from travel_agent.readers.rules.named_places import read_near, read_place_list
from travel_agent.readers.rules.questions import read_facts
from travel_agent.readers.rules.references import imply_place, mark_references, read_references
from travel_agent.readers.rules.reminder_words import read_reminder, reminder_clauses
from travel_agent.readers.rules.requests import read_asks, read_count
from travel_agent.readers.rules.statements import read_statements
from travel_agent.readers.rules.trip_words import read_trip_words
from travel_agent.readers.rules.whereabouts import read_when, read_where

# "And Shanghai?", 明天呢: a question made of these only carries the last request on.
_FOLLOW_UP = "city date place wh to go and any it praise yes want self month days fact"


def find_in_message(text: str, context: Context, tokens: list[Token] | None = None) -> Findings:
    """`tokens` are the text's, if it has been scanned already. The rules retag them."""
    tokens = scan_with_names(text, context) if tokens is None else tokens
    findings = Findings(lang=language_of(tokens, context.lang))
    clauses = split_clauses(text, tokens)
    for clause in clauses:
        mark_references(clause, context)
    findings.clauses = clauses
    if read_mistaken_person(clauses, context, findings):
        return findings
    read_references(clauses, context, findings)
    reminding = reminder_clauses(clauses, context)
    if reminding:
        findings.reminder = read_reminder(text, reminding, context)
    if rest := [clause for clause in clauses if clause not in reminding]:
        _read_request(rest, context, findings)
        read_near(rest, findings)
        read_place_list(text, tokens, context, findings)
    imply_place(clauses, context, findings)
    return findings


def _read_request(clauses: list[Clause], context: Context, findings: Findings) -> None:
    read_asks(clauses, findings)
    read_where(clauses, context, findings)
    read_trip_words(clauses, context, findings)
    read_facts(clauses, context, findings)
    read_statements(clauses, context, findings)
    read_when(clauses, context, findings)
    read_count(clauses, findings)
    read_feedback(clauses, context, findings)
    is_open_question = any(clause.question for clause in clauses) and not all(c.only(_FOLLOW_UP) for c in clauses)
    if is_open_question and not findings.has_purpose and not (findings.day and context.city):
        findings.asks |= {"general", "vague"}


def language_of(tokens: list[Token], fallback: Lang) -> Lang:
    """By the words around the names: "How much is 故宫?" is English, and 我想去 Central Park Chinese."""
    words = [token for token in tokens if any(map(str.isalpha, token.text))]
    plain = [token for token in words if token.tags and not token.has("city place")] or words
    if not plain or (len(words) == 1 and words[0].text in ("ok", "okay")):
        return fallback
    return "zh" if 2 * sum(has_chinese(token.text) for token in plain) >= len(plain) else "en"
