"""From edits, or from what a file says, to the next profile. Pure."""

from collections.abc import Iterable
from datetime import datetime

from travel_agent.common.texts import RefusalError
from travel_agent.memory.ledger import people_in
from travel_agent.memory.preference_file import Contents
from travel_agent.memory.profile import PERSON, RELATION, USER, Edit, Entry, Origin, Person, Profile


def apply_edits(profile: Profile, edits: list[Edit], *, origin: Origin, at: datetime) -> Profile:
    """Like `Profile.apply`, but a value that stays keeps its origin, date and quote.

    Clearing a key and setting it anew, as `prefs set` does, keeps its private marks too.
    """
    held = {entry.slot: entry for entry in profile.entries}
    cleared = {(edit.owner, edit.key) for edit in edits if edit.remove and edit.value is None}
    private = {slot for slot, entry in held.items() if entry.private and (entry.owner, entry.key) in cleared}
    edits = [edit.replace(private=True) if not edit.remove and edit.slot in private else edit for edit in edits]
    after, changes = profile.apply(edits, origin=origin, at=at)
    if not changes:
        return profile
    entries = {entry.slot: _older_if_same(entry, held.get(entry.slot)) for entry in after.entries}
    return profile if entries == held else _with_people(entries.values())


def edits_between(base: Profile, contents: Contents) -> list[Edit]:
    """What someone changed in a file that was written from `base`."""
    held = {entry.slot: entry for entry in base.entries}
    facts = {fact.slot: fact for fact in _with_marks(contents, base)}
    gone = [entry for slot, entry in held.items() if contents.covers(entry) and slot not in facts]
    return [
        *(Edit(owner=entry.owner, key=entry.key, value=entry.value, remove=True) for entry in gone),
        *(
            fact
            for slot, fact in facts.items()
            if slot not in held or (held[slot].value, held[slot].private) != (fact.value, fact.private)
        ),
    ]


def replace_sections(profile: Profile, contents: Contents, *, at: datetime) -> Profile:
    """Each section of the file takes the place of ours. An entry that both have keeps its origin, date and quote."""
    facts = _with_marks(contents, profile)
    slots = {fact.slot for fact in facts}
    kept = [entry for entry in profile.entries if not contents.covers(entry)]
    people = {USER, *(fact.owner for fact in (*kept, *facts) if fact.key == PERSON)}
    for fact in facts:
        if fact.key == "attraction_types" and (fact.owner, "avoided_types", fact.slot[2]) in slots:
            raise RefusalError("memory.liked_and_disliked", value=fact.value)
        if fact.key == RELATION and (strangers := {fact.owner, fact.value["b"]} - people):
            raise RefusalError("memory.unknown_person", label=min(strangers))
    held = {entry.slot: entry for entry in profile.entries}
    read, _ = Profile().apply(facts, origin="imported", at=at)
    entries = [_older_if_same(entry, held.get(entry.slot)) for entry in read.entries]
    return Profile(entries=(*entries, *(entry for entry in kept if people_in(entry) <= people)))


def _with_marks(contents: Contents, profile: Profile) -> list[Edit]:
    """A file that says nothing of private marks makes nothing public."""
    if "private" in contents.sections:
        return contents.facts
    private = {entry.slot for entry in profile.entries if entry.private}
    return [fact.replace(private=fact.slot in private) for fact in contents.facts]


def _older_if_same(entry: Entry, older: Entry | None) -> Entry:
    if older is None or older.value != entry.value:
        return entry
    return older if older.private == entry.private else older.replace(private=entry.private)


def _with_people(entries: Iterable[Entry]) -> Profile:
    """Whoever an entry is about is a companion, so that the panel and the file show them."""
    entries = list(entries)
    known = {entry.owner for entry in entries if entry.key == PERSON}
    for entry in tuple(entries):
        for person in sorted(people_in(entry) - known):
            known.add(person)
            entries.append(entry.replace(owner=person, key=PERSON, value=Person().model_dump(), private=False))
    return Profile(entries=tuple(entries))
