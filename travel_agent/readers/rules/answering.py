"""A message that answers the assistant's last question."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from travel_agent.common.folding import fold_name
from travel_agent.language.scanner import scan
from travel_agent.memory.profile import PERSON, RELATION
from travel_agent.places.place import City
from travel_agent.readers.context import Context
from travel_agent.readers.rules.finding import find_in_message
from travel_agent.readers.rules.findings import Findings
from travel_agent.readers.rules.references import position_of
from travel_agent.task.state import Question

_OFFERS = ("loosen", "stale", "offer", "proposal")


def choice_in(text: str, findings: Findings, question: Question) -> bool | int | None:
    """A plain yes or no to something offered, or the number of another reading."""
    if question.kind not in _OFFERS:
        return None
    number = text.strip(" .。")
    if question.kind == "proposal" and number.isdecimal() and 0 < int(number[:3]) < len(question.options):
        return int(number)
    says_more: object = (
        findings.asks - {"yes", "no", "thanks", "stop", "correct"} or findings.lasting or findings.wishes
    )
    says_more = says_more or findings.places[1:] or findings.legs or findings.reminder
    # "Yes, but on Friday" accepts nothing.
    is_qualified = question.kind == "proposal" and any(
        clause.has("date day_number clock place days") or (clause.joiner and clause.joiner.has("but"))
        for clause in findings.clauses
    )
    if says_more or is_qualified or not findings.asks & {"yes", "no", *(["stop"] * (question.kind == "proposal"))}:
        return None
    return not findings.asks & {"no", "stop"} if question.kind == "proposal" else "no" not in findings.asks


def complete(question: Question, answer: Findings, context: Context, text: str) -> tuple[Findings, Context] | None:
    """The waiting message, read again with the answer, and the context that it is read in. It keeps its own clock."""
    earlier = replace(context, now=question.at or context.now, awaiting=None)
    if question.kind == "choice":
        city = _choose_city(question.choices, text)
        return (Findings(answer.lang, legs=[(city, None)]), context) if city else None
    if question.kind == "time" and answer.reminder and answer.reminder.action == "add":
        waiting = find_in_message(question.text, earlier)
        both = find_in_message(f"{text}, {question.text}", replace(context, awaiting=None)).reminder
        if waiting.reminder and both:
            waiting.reminder = replace(both, text=waiting.reminder.text or answer.reminder.text)
            return waiting, context
    edits = (*answer.lasting, *answer.wishes)
    has_purpose = answer.asks - {"yes", "correct"} or answer.facts or answer.reminder
    if has_purpose or any(edit.key not in (PERSON, RELATION) for edit in edits):
        return None
    meant = answer.places or (list(context.offer) if answer.points_at_all else [])
    if question.kind == "which" and meant and answer.feedback in (None, "accepted"):
        findings = find_in_message(question.text, earlier)
        findings.places = meant
        return findings, replace(earlier, focus=findings.places[0])
    if question.kind == "who" and len(answer.people) == 1:
        wishes, _ = context.wishes.apply(answer.wishes, origin="stated", at=question.at or datetime.now().astimezone())
        earlier = replace(earlier, wishes=wishes, recent_people=tuple(answer.people))
        return find_in_message(question.text, earlier), earlier
    return None


def city_by_position(choices: Sequence[City], text: str) -> City | None:
    tokens = scan(text)
    for token in tokens:
        number = token.tags.get("ordinal") or ({"index": token.text} if len(tokens) == 1 else None)
        if number and 0 <= (index := position_of(number, len(choices))) < len(choices):
            return choices[index]
    return None


def _choose_city(choices: Sequence[City], text: str) -> City | None:
    by_region = [city for city in choices if city.region and fold_name(city.region) in fold_name(text)]
    fitting = by_region or [city for city in choices if city.country in text.replace(",", " ").split()]
    return fitting[0] if fitting else city_by_position(choices, text)
