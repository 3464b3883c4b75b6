"""Stores what a message says about people, and takes it back on request."""

from datetime import datetime, timedelta

from travel_agent.common.preferences import KEYS, LIST_KEYS
from travel_agent.common.roles import CHILDREN
from travel_agent.memory.changes import describe_change, describe_entry
from travel_agent.memory.profile import PERSON, RELATION, USER, Change, Edit, Entry, Profile, Version
from travel_agent.memory.summary import summary_lines
from travel_agent.readers.rules.reading import Reading
from travel_agent.replies.events import Remembered, Step
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown

LONG_DISUSE = timedelta(days=180)
_OPPOSITES = ("attraction_types", "avoided_types")


def remember(turn: Turn, reading: Reading, text: str, at: datetime) -> None:
    state, temporary = turn.state, turn.traveller.temporary
    lasting = [] if temporary else reading.lasting
    version = turn.traveller.memory.commit(lasting, origin="stated", at=at, quote=text) if lasting else None
    if version:
        _announce(turn, version, "remembered")
        for change in version.changes:
            if change.entry.key in KEYS:
                arguments = {"key": change.entry.key, "value": change.after.value if change.after else None}
                observation = describe_change(turn.lang, change)
                turn.record(
                    Step(
                        thought=turn.say("thought_update_preference"),
                        tool="update_preference",
                        arguments=arguments,
                        observation=observation,
                    )
                )
    elif any(not edit.remove for edit in lasting):
        turn.fallback = turn.say("already_known")
    _apply_wishes(turn, reading, lasting, at)
    party = [label for label in (*state.party, *reading.coming) if label not in reading.staying_home]
    state.party = [] if reading.alone else list(dict.fromkeys(party))
    if reading.alone or any(_is_child(turn, label) for label in reading.staying_home):
        state.children = None
        state.waived.append(("special_requirements", "child_friendly"))
    state.children = reading.children or state.children
    state.seniors = None if reading.alone else reading.seniors or state.seniors
    state.recent_people = reading.people or state.recent_people


def undo(turn: Turn) -> None:
    """The latest change: to the plan, a reminder, this trip's wishes or the profile."""
    state = turn.state
    if (edit := state.last_edit) and state.trip_id:
        if state.last_changed == "memory":
            _undo_memory(turn)
        state.last_edit = edit
        turn.plan("edit_plan", action="undo")
        return
    pending = turn.traveller.reminders.pending() if state.last_changed == "reminder" else []
    if ids := [reminder.id for reminder in pending if reminder.id == state.last_reminder]:
        turn.plan("cancel_reminders", ids=ids)
        return
    if state.last_changed != "memory":
        turn.lead.append(turn.say("cannot_undo"))
        return
    _undo_memory(turn)


def _undo_memory(turn: Turn) -> None:
    state, memory = turn.state, turn.traveller.memory
    if state.wishes_before is not None:
        changes = state.wishes.changes_to(state.wishes_before)
        state.wishes, state.wishes_before = state.wishes_before, None
        turn.lead.append(turn.say("undone", changes=_describe(turn, changes)))
        return
    undone = set[int | None]()
    for version in [] if turn.traveller.temporary else memory.versions(limit=50):
        if version.action == "undo":
            undone.add(version.target)
        elif version.version not in undone and (reversal := memory.undo(version.version, at=turn.now)):
            _announce(turn, reversal, "undone")
            return
    turn.lead.append(turn.say("nothing_to_undo"))


def make_private(turn: Turn) -> None:
    """ "Keep that private": what was last remembered in this conversation."""
    memory, number = turn.traveller.memory, turn.state.last_version
    latest = memory.versions(limit=1, before=number + 1) if number else []
    entries = [change.after for version in latest for change in version.changes if change.after in turn.profile.entries]
    edits = [as_edit(entry).replace(private=True) for entry in entries if entry and entry.key != PERSON]
    version = memory.commit(edits, origin="stated", at=turn.now)
    if version:
        turn.versions.append(version)
        turn.emit(Remembered(turn.trace_id, version))
    turn.lead.append(turn.say("made_private" if version else "nothing_private"))


def forget_entry(turn: Turn, entry: Entry) -> None:
    if version := turn.traveller.memory.commit([as_edit(entry).replace(remove=True)], origin="stated", at=turn.now):
        _announce(turn, version, "remembered")


def recall(turn: Turn) -> str:
    parts = []
    for name, profile in (("recall", turn.profile), ("recall_trip", turn.state.wishes)):
        if lines := summary_lines(profile, turn.lang):
            parts += [turn.say(name), "\n".join(f"- {escape_markdown(line)}" for line in lines)]
    return "\n\n".join(parts) or turn.say("recall_nothing")


def ask_if_still_true(turn: Turn) -> None:
    """Once after long disuse, about a budget or a taste. Needs and dislikes are never in doubt."""
    documents, today = turn.traveller.memory.documents, turn.now.date()
    last = (documents.get("flags", "last_used") or {}).get("day")
    if turn.traveller.temporary or (last and last >= today.isoformat()):
        return
    is_long_ago = last is not None and last < (today - LONG_DISUSE).isoformat()
    old = [
        e for key in ("budget", "attraction_types") for e in turn.profile.find(key) if e.at.date() < today - LONG_DISUSE
    ]
    if is_long_ago and old:
        if turn.state.question is not None:
            return  # One question at a time; this one keeps until the next turn.
        text = turn.say("still_true", entry=escape_markdown(describe_entry(turn.lang, old[0])))
        turn.ask(Question(kind="stale", entry=old[0]), text, turn.say("yes"), turn.say("no"), blocking=False)
    documents.put("flags", "last_used", {"day": today.isoformat()})


def as_edit(entry: Entry) -> Edit:
    return Edit(**entry.model_dump(exclude={"origin", "at"}))


def _apply_wishes(turn: Turn, reading: Reading, stored: list[Edit], at: datetime) -> None:
    state = turn.state
    wishes = [*(edit for edit in reading.lasting if edit not in stored), *reading.wishes]
    # A lasting statement is newer than this trip's wish on the same point.
    overruled = [
        edit.replace(key=key, remove=True)
        for edit in stored
        if edit.key != PERSON
        for key in (_OPPOSITES if edit.key in _OPPOSITES else (edit.key,))
    ]
    known = turn.profile.people()
    fresh = [edit for edit in wishes if edit.remove or not (edit.key in (PERSON, RELATION) and edit.owner in known)]
    before = state.wishes
    state.wishes, changes = before.apply([*overruled, *fresh], origin="stated", at=at)
    for edit in (*stored, *wishes):
        item = (edit.key, edit.value if edit.key in LIST_KEYS and edit.value else "")
        state.waived = [waived for waived in state.waived if waived not in (item, (edit.key, ""))]
        if edit.remove and edit.owner == USER and edit not in stored and edit.key in LIST_KEYS:
            state.waived.append(item)
        if edit.key == "avoided_types" and not edit.remove:
            state.kinds = [kind for kind in state.kinds if kind != edit.value]
    shown = tuple(change for change in changes if change.after and change.entry.key not in (PERSON, RELATION))
    if shown:
        state.wishes_before = None if stored else before
        _note_change(turn)
        turn.lead.append(
            turn.say("for_this_trip", changes=_describe(turn, tuple(Change(after=change.after) for change in shown)))
        )


def _announce(turn: Turn, version: Version, wording: str) -> None:
    turn.versions.append(version)
    turn.state.wishes_before, turn.state.last_version = None, version.version
    _note_change(turn)
    turn.emit(Remembered(turn.trace_id, version))
    turn.lead.append(turn.say(wording, changes=_describe(turn, version.changes)))


def _note_change(turn: Turn) -> None:
    turn.has_remembered, turn.state.last_edit, turn.state.last_changed = True, None, "memory"


def _describe(turn: Turn, changes: tuple[Change, ...]) -> str:
    added = Profile(entries=tuple(change.after for change in changes if change.after and not change.before))
    lines = [
        *summary_lines(added, turn.lang),
        *(describe_change(turn.lang, change) for change in changes if change.before),
    ]
    return escape_markdown(turn.say("list_separator").join(lines))


def _is_child(turn: Turn, label: str) -> bool:
    person = (turn.state.wishes.people() | turn.profile.people()).get(label)
    return person is not None and person.role in CHILDREN
