"""How a message was read, as rows for the "Why?" view."""

from collections.abc import Iterable

from travel_agent.commands.vocabulary.base import Write
from travel_agent.commands.vocabulary.steering import Focus, React, Search
from travel_agent.commands.vocabulary.writes import MemoryWrite, Remember, SetWishes
from travel_agent.common.days import format_day
from travel_agent.common.preferences import describe_value, label
from travel_agent.common.texts import join_words, say
from travel_agent.memory.changes import describe_entry
from travel_agent.memory.profile import PERSON, RELATION, USER, Edit
from travel_agent.readers.reader import Reading
from travel_agent.readers.rules.clauses import Clause
from travel_agent.task.turn import Turn

_MOST_CLAUSES = 12


def explain(turn: Turn, reading: Reading) -> list[tuple[str, str]]:
    lang, limits, commands = turn.lang, turn.limits(), reading.commands
    focuses = [command for command in commands if isinstance(command, Focus)]

    def word(name: str) -> str:
        return say(lang, f"why.{name}")

    def edits(found: Iterable[Edit]) -> str:
        shown = [edit for edit in found if edit.key not in (PERSON, RELATION) and edit.value is not None]
        return "\n".join(("− " if edit.remove else "") + describe_entry(lang, edit) for edit in shown)

    hard = [
        turn.say("labelled", label=label(lang, key), value=describe_value(lang, key, value))
        for key, value in limits
        if key in ("budget", "avoided_types", "special_requirements", "notes")
        and (value.is_set if key == "budget" else value)
    ]
    changing = [
        one
        for one in reading.proposals
        if isinstance(one.commands[0], Write) and not isinstance(one.commands[0], MemoryWrite)
    ]
    rows = {
        "clock": f"{turn.now:%Y-%m-%d %H:%M %z}",
        "reader": join_words(
            lang, dict.fromkeys(word("by_" + (one.reader if one.trust == "sure" else "odds")) for one in changing)
        ),
        "city": join_words(lang, (one.city.name(lang) for one in focuses if one.city)),
        "day": join_words(lang, (format_day(lang, one.day) for one in focuses if one.day)),
        "place": join_words(lang, (place.name(lang) for one in focuses for place in one.places)),
        "feedback": join_words(lang, (word(one.feedback) for one in commands if isinstance(one, React))),
        "kinds": join_words(
            lang, (label(lang, kind) for one in commands if isinstance(one, Search) for kind in one.kinds or ())
        ),
        "kept": edits(edit for one in commands if isinstance(one, Remember) for edit in one.edits),
        "wished": edits(edit for one in commands if isinstance(one, SetWishes) for edit in one.edits),
        "party": join_words(lang, turn.state.party.members),
        "limits": "\n".join(hard),
        "unread": "\n".join(dict.fromkeys((*reading.unplaced, *reading.unread))),
    }
    clauses = [(f"“{one.text}”", join_words(lang, map(word, _moods(one)))) for one in reading.clauses[:_MOST_CLAUSES]]
    return clauses + [(word(name), value) for name, value in rows.items() if value]


def _moods(clause: Clause) -> tuple[str, ...]:
    moods = [mood for mood in ("question", "guess", "past") if getattr(clause, mood)] or ["stated"]
    about = [] if clause.subjects == [USER] or not clause.names_subject else ["someone_else"]
    return (*moods, *about, *filter(None, [clause.scope]))
