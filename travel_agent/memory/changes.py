"""Entries, changes and versions in words."""

from travel_agent.common.preferences import describe_value, label
from travel_agent.common.texts import Lang, join_words, say
from travel_agent.memory.profile import AGE, PERSON, RELATION, USER, Change, Fact, Person, Version
from travel_agent.places.cities import city_named


def describe_entry(lang: Lang, entry: Fact) -> str:
    """ "Likes: Museums", or for a companion "Mum · Pace: Easy"."""
    if entry.key == RELATION:
        return describe_entry_value(lang, entry)
    return say(lang, "memory.entry", subject=_subject(lang, entry), value=describe_entry_value(lang, entry))


def describe_entry_value(lang: Lang, entry: Fact) -> str:
    if entry.key == "home_city":
        return city_named(entry.value).name(lang)
    if entry.key == AGE:
        return say(lang, "memory.years", count=entry.value)
    if entry.key == PERSON:
        person = Person.model_validate(entry.value)
        details = dict.fromkeys(filter(None, (person.name, person.role and label(lang, person.role))))
        about = join_words(lang, (detail for detail in details if detail.casefold() != entry.owner.casefold()))
        return say(lang, "memory.aside", text=entry.owner, aside=about) if about else entry.owner
    if entry.key == RELATION:
        a, b, relation = entry.owner, entry.value["b"], label(lang, entry.value["label"])
        text_id = "your_relation" if b == USER else "relation_of_you" if a == USER else "relation"
        if b == USER and a.casefold() == relation.casefold():
            text_id = "yours"  # Not "mother is your mother".
        return say(lang, f"memory.{text_id}", a=a, b=b, relation=relation[:1].lower() + relation[1:])
    return describe_value(lang, entry.key, entry.value)


def describe_change(lang: Lang, change: Change) -> str:
    before, after, text = change.before, change.after, describe_entry(lang, change.entry)
    if after is None:
        return say(lang, "memory.removed", entry=text)
    if before is not None and before.value != after.value:
        old, new = describe_entry_value(lang, before), describe_entry_value(lang, after)
        if old != new:
            text = f"{old} → {new}"
            if after.key != RELATION:
                text = say(lang, "memory.entry", subject=_subject(lang, after), value=text)
    if after.private != bool(before and before.private):
        aside = say(lang, "memory.private" if after.private else "memory.not_private")
        return say(lang, "memory.aside", text=text, aside=aside)
    return text


def describe_action(lang: Lang, version: Version) -> str:
    """How the version came about: "Edited", "Rolled back to version 3"."""
    return say(lang, f"memory.action_{version.action}", target=version.target)


def _subject(lang: Lang, entry: Fact) -> str:
    if entry.key == PERSON:
        return say(lang, "memory.companion")
    name = say(lang, "memory.age") if entry.key == AGE else label(lang, entry.key)
    return name if entry.owner == USER else f"{entry.owner} · {name}"
