"""The profile in words, for the user and for a model's system prompt."""

from itertools import groupby

from travel_agent.common.preferences import KEYS, label
from travel_agent.common.texts import Lang, say
from travel_agent.memory.changes import describe_entry, describe_entry_value
from travel_agent.memory.profile import PERSON, USER, Entry, Profile


def summarize(profile: Profile, lang: Lang) -> str:
    """Private entries are left out, since this text is sent to a service."""
    return "\n".join(f"- {line}" for line in summary_lines(profile.without_private(), lang)) or say(
        lang, "agent.no_profile"
    )


def summary_lines(profile: Profile, lang: Lang) -> list[str]:
    owners = list(dict.fromkeys([USER, *(entry.owner for entry in profile.entries)]))

    def position(entry: Entry) -> tuple[int, int]:
        return owners.index(entry.owner), KEYS.index(entry.key) if entry.key in KEYS else -1

    lines = []
    for (_, index), group in groupby(sorted(profile.entries, key=position), position):
        entries = list(group)
        if index < 0:
            lines += [describe_entry(lang, entry) for entry in entries if entry.key != PERSON or len(entries) == 1]
            continue
        owner, key = entries[0].owner, entries[0].key
        values = say(lang, "agent.list_separator").join(describe_entry_value(lang, entry) for entry in entries)
        line = say(lang, "agent.labelled", label=label(lang, key), value=values)
        lines.append(line if owner == USER else f"{owner} · {line}")
    return lines
