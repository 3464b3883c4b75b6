"""Writes to the profile, and to what holds for this conversation only."""

from collections.abc import Sequence

from travel_agent.commands.holdings import Holdings, Occasion
from travel_agent.commands.vocabulary.writes import DropWish, MakePrivate, MoveFacts, Remember, SetWishes
from travel_agent.common.preferences import LIST_KEYS
from travel_agent.common.roles import CHILDREN
from travel_agent.common.texts import RefusalError
from travel_agent.language.notes import contradicts, says_the_same
from travel_agent.memory.profile import PERSON, RELATION, USER, Edit, Entry, Profile
from travel_agent.memory.values import check_edits
from travel_agent.task.state import Party

_OPPOSITES = ("attraction_types", "avoided_types")


def remember(command: Remember, held: Holdings, occasion: Occasion) -> Holdings:
    if occasion.traveller.temporary:
        return set_wishes(SetWishes(edits=command.edits), held, occasion)
    if command.origin != "edited":
        command = command.replace(edits=_one_note_a_meaning(command.edits, held.profile))
    # A lasting statement is newer than this trip's wish on the same point.
    overruled = [
        edit.replace(key=key, remove=True)
        for edit in command.edits
        if edit.key != PERSON
        for key in (_OPPOSITES if edit.key in _OPPOSITES else (edit.key,))
    ]
    wishes, _ = held.party.wishes.apply(overruled, origin="stated", at=occasion.now)
    edits = check_edits(command.edits, home_currency=occasion.traveller.memory.home_currency)
    return held.replace(
        profile=held.profile.apply(edits, origin=command.origin, at=occasion.now)[0],
        party=held.party.replace(wishes=wishes, waived=_still_waived(held.party, command.edits)),
        edits=(*held.edits, *command.edits),
        origin=command.origin,
    )


def set_wishes(command: SetWishes, held: Holdings, occasion: Occasion) -> Holdings:
    party, known = held.party, held.profile.people()
    fresh = [one for one in command.edits if one.remove or not (one.key in (PERSON, RELATION) and one.owner in known)]
    wishes, _ = party.wishes.apply(fresh, origin="stated", at=occasion.now)
    waived = [*_still_waived(party, command.edits)]
    waived += [_item(edit) for edit in command.edits if edit.remove and edit.owner == USER and edit.key in LIST_KEYS]
    people, children = wishes.people() | known, party.children
    if command.alone or any(people[label].role in CHILDREN for label in command.staying_home if label in people):
        children = None
        waived.append(("special_requirements", "child_friendly"))
    members = [label for label in (*party.members, *command.coming) if label not in command.staying_home]
    party = Party(
        wishes=wishes,
        waived=tuple(dict.fromkeys(waived)),
        members=() if command.alone else tuple(dict.fromkeys(members)),
        children=command.children or children,
        seniors=None if command.alone else command.seniors or party.seniors,
    )
    return held.replace(party=party)


def drop_wish(command: DropWish, held: Holdings, _: Occasion) -> Holdings:
    """Unlike a wish to do without something, this leaves the profile's own value in force."""
    kept = tuple(entry for entry in held.party.wishes.entries if entry.slot != command.edit.slot)
    return held.replace(party=held.party.replace(wishes=Profile(entries=kept)))


def make_private(_: MakePrivate, held: Holdings, occasion: Occasion) -> Holdings:
    number = occasion.last_version
    latest = occasion.traveller.memory.versions(limit=1, before=number + 1) if number else []
    entries = [change.after for version in latest for change in version.changes if change.after in held.profile.entries]
    edits = [as_edit(one).replace(private=True) for one in entries if one and one.key != PERSON and not one.private]
    if not edits:
        raise RefusalError("agent.nothing_private")
    return remember(Remember(edits=tuple(edits)), held, occasion)


def move_facts(command: MoveFacts, held: Holdings, occasion: Occasion) -> Holdings:
    """Only those of the latest statement, since older ones may well be true of the first person."""
    old, new = command.owner, command.to

    def moves(profile: Profile) -> tuple[Edit, ...]:
        theirs = [one for one in profile.entries if one.owner == old and one.key not in (PERSON, RELATION)]
        latest = [as_edit(one) for one in theirs if (one.at, one.quote) == (theirs[-1].at, theirs[-1].quote)]
        if old not in profile.people():
            latest = [as_edit(one) for one in theirs]
            return (*(one.replace(remove=True) for one in latest), *(one.replace(owner=new.owner) for one in latest))
        gone = latest if len(latest) < len(theirs) else [Edit(owner=old, key=PERSON)]
        relation = Edit(owner=new.owner, key=RELATION, value={"b": USER, "label": new.value["role"]}, quote=new.quote)
        return (
            *(one.replace(remove=True) for one in gone),
            new,
            relation,
            *(one.replace(owner=new.owner) for one in latest),
        )

    is_coming = old in held.party.members
    wishes = SetWishes(edits=moves(held.party.wishes), coming=(new.owner,) * is_coming)
    held = remember(Remember(edits=edits), held, occasion) if (edits := moves(held.profile)) else held
    held = set_wishes(wishes, held, occasion)
    return held.replace(party=held.party.replace(members=tuple(one for one in held.party.members if one != old)))


def _one_note_a_meaning(edits: Sequence[Edit], profile: Profile) -> tuple[Edit, ...]:
    kept: list[Edit] = []
    for edit in edits:
        if edit.key == "notes" and not edit.remove:
            earlier = [one for one in kept if (one.owner, one.key, one.remove) == (edit.owner, "notes", False)]
            notes = [*map(as_edit, profile.find("notes", edit.owner)), *earlier]
            kept += [one.replace(remove=True) for one in notes if contradicts(edit.value, one.value)]
            edit = edit.replace(
                value=next((one.value for one in notes if says_the_same(edit.value, one.value)), edit.value)
            )
        kept.append(edit)
    return tuple(kept)


def as_edit(entry: Entry) -> Edit:
    return Edit(**entry.model_dump(exclude={"origin", "at"}))


def _item(edit: Edit) -> tuple[str, str]:
    return edit.key, edit.value if edit.key in LIST_KEYS and edit.value else ""


def _still_waived(party: Party, edits: Sequence[Edit]) -> tuple[tuple[str, str], ...]:
    said = {item for edit in edits for item in (_item(edit), (edit.key, ""))}
    return tuple(item for item in party.waived if item not in said)
