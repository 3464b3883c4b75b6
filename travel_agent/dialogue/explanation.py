"""How a message was read, as rows for the "Why?" view."""

from travel_agent.common.days import format_day
from travel_agent.common.preferences import describe_value, label
from travel_agent.common.texts import join_words, say
from travel_agent.memory.changes import describe_entry
from travel_agent.memory.profile import PERSON, RELATION, Edit
from travel_agent.readers.rules.reading import Reading
from travel_agent.task.turn import Turn

_MOST_CLAUSES = 12


def explain(turn: Turn, reading: Reading) -> list[tuple[str, str]]:
    lang, limits = turn.lang, turn.limits()

    def word(name: str) -> str:
        return say(lang, f"why.{name}")

    def edits(found: list[Edit]) -> str:
        shown = [edit for edit in found if edit.key not in (PERSON, RELATION) and edit.value is not None]
        return "\n".join(("− " if edit.remove else "") + describe_entry(lang, edit) for edit in shown)

    hard = [
        turn.say("labelled", label=label(lang, key), value=describe_value(lang, key, value))
        for key, value in limits
        if key in ("budget", "avoided_types", "special_requirements", "notes")
        and (value.is_set if key == "budget" else value)
    ]
    rows = {
        "clock": f"{turn.now:%Y-%m-%d %H:%M %z}",
        "city": join_words(lang, (city.name(lang) for city, _ in reading.legs)),
        "day": format_day(lang, reading.day) if reading.day else "",
        "place": join_words(lang, (place.name(lang) for place in reading.places)),
        "feedback": word(reading.feedback) if reading.feedback else "",
        "kinds": join_words(lang, (label(lang, kind) for kind in reading.kinds)),
        "kept": edits(reading.lasting),
        "wished": edits(reading.wishes),
        "party": join_words(lang, turn.state.party),
        "limits": "\n".join(hard),
        "unread": "\n".join(reading.unread),
    }
    clauses = [(f"“{text}”", join_words(lang, map(word, marks))) for text, marks in reading.clauses[:_MOST_CLAUSES]]
    return clauses + [(word(name), value) for name, value in rows.items() if value]
