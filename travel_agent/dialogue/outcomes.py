"""After a write is stored: the conversation follows it, and the reply says what changed."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from travel_agent.commands.executor import Stored
from travel_agent.commands.handlers.showing import bring_into_view
from travel_agent.commands.holdings import Holdings
from travel_agent.commands.vocabulary import plan_edits, records, writes
from travel_agent.commands.vocabulary.base import Write
from travel_agent.common.days import format_day
from travel_agent.common.texts import join_sentences
from travel_agent.language.notes import meaning_of
from travel_agent.memory.profile import PERSON, RELATION, Change
from travel_agent.places.hours import format_minutes, next_open_day
from travel_agent.replies.changes import held_back_lines, memory_line, plan_lines, reminder_lines
from travel_agent.replies.draft import Wording
from travel_agent.replies.events import Changed, Remembered, TripStored
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.trips.brief import Brief
from travel_agent.trips.reminders import describe_reminder
from travel_agent.trips.term_wording import describe_terms
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import describe_trip, escape_markdown, last_day_to_book, places_to_book

_SHOWN_WHOLE = (writes.PlanTrip, records.FollowOutline, writes.OpenTrip, plan_edits.Replan)


def describe_effect(turn: Turn, before: Holdings, after: Holdings) -> list[Changed]:
    lang = turn.lang
    kept = memory_line(lang, before.profile.changes_to(after.profile))
    wished = memory_line(lang, _wish_changes(before, after))
    memory = [kept, wished and turn.say("labelled", label=turn.say("this_trip"), value=wished)]
    return [
        *(Changed(kind="memory", summary=line) for line in memory if line),
        *(Changed(kind="plan", summary=line) for line in plan_lines(lang, before.trip, after.trip)),
        *(
            Changed(kind="reminder", summary=one)
            for one in reminder_lines(lang, before.reminders, after.reminders, turn.now)
        ),
    ]


def tell_done(turn: Turn, commands: Sequence[Write], stored: Stored) -> str:
    """Returns the observation."""
    before, after, reply = stored.before, stored.after, turn.reply
    changes = describe_effect(turn, before, after)
    is_undo, is_redo = (bool(after.turned) and isinstance(commands[0], kind) for kind in (writes.Undo, writes.Redo))
    reply.changes += changes
    if stored.entry and changes:
        reply.entry, reply.undid = stored.entry, is_undo and len(commands) == 1
    wording = "undone" if is_undo and len(commands) == 1 else "redone" if is_redo else ""
    _tell_memory(turn, commands, stored, wording)
    facts = _tell_plan(turn, commands, stored, wording) + _tell_reminders(turn, commands, stored, wording)
    if facts:
        reply.wordings[f"changes {len(reply.wordings)}"] = Wording(facts=facts)
    elif wording and not changes:
        reply.lead.append(turn.say(f"{wording}_quietly"))
    elif all(isinstance(command, writes.LeaveAlone) for command in commands):
        reply.lead.append(turn.say("left_alone"))
    return "Done: " + "; ".join(change.summary for change in changes) if changes else "Nothing needed changing."


def _wish_changes(before: Holdings, after: Holdings) -> list[Change]:
    """A wish that a lasting statement overrules goes without a word."""
    changes = before.party.wishes.changes_to(after.party.wishes)
    told = [change for change in changes if change.entry.key not in (PERSON, RELATION)]
    return told if after.turned else [Change(after=change.after) for change in told if change.after]


def _tell_memory(turn: Turn, commands: Sequence[Write], stored: Stored, wording: str) -> None:
    state, reply = turn.state, turn.reply
    state.party = stored.after.party
    is_private = any(isinstance(command, writes.MakePrivate) for command in commands)
    for version in stored.versions:
        reply.versions.append(version)
        state.last_version = version.version
        turn.emit(Remembered(turn.trace_id, version))
        changes = escape_markdown(memory_line(turn.lang, version.changes))
        name = (
            wording if wording and version.action == "undo" else "undone" if version.action == "undo" else "remembered"
        )
        reply.lead.append(turn.say("made_private" if is_private else name, changes=changes))
    notes = [
        one.after.value
        for version in stored.versions
        for one in version.changes
        if one.after and one.after.key == "notes" and not one.after.private
    ]
    if not (wording or is_private or turn.services.model) and not all(
        meaning_of(note).can_be_applied for note in notes
    ):
        reply.lead.append(turn.say("note_unapplied"))
    if not stored.versions and any(not edit.remove for edit in stored.after.edits):
        reply.fallback = turn.say("already_known")
    if wished := _wish_changes(stored.before, stored.after):
        reply.lead.append(turn.say(wording or "for_this_trip", changes=escape_markdown(memory_line(turn.lang, wished))))
        reply.wishes_told.append(reply.lead[-1])
    said = (edit for one in commands if isinstance(one, writes.Remember | writes.SetWishes) for edit in one.edits)
    avoided = [edit.value for edit in said if edit.key == "avoided_types" and not edit.remove]
    state.search.kinds = [kind for kind in state.search.kinds if kind not in avoided]


def _tell_plan(turn: Turn, commands: Sequence[Write], stored: Stored, wording: str) -> list[str]:
    before, after, state = stored.before.trip, stored.after.trip, turn.state
    if after is before and not any(isinstance(one, (plan_edits.PlanEdit, *_SHOWN_WHOLE)) for one in commands):
        return []
    lines = plan_lines(turn.lang, before, after)
    lines += held_back_lines(turn.lang, commands, before, after) if lines and before and after else []
    listed = "\n".join(f"- {escape_markdown(line)}" for line in lines)
    told = [turn.say(f"plan_{wording or 'changed'}"), listed] if lines else []
    if after is None:
        state.trip_id, state.offer.places, state.stage = None, [], "done"
        return told
    bring_into_view(turn, after)
    turn.emit(TripStored(turn.trace_id, after.id))
    remarks = [escape_markdown(remark.render(turn.lang)) for remark in stored.after.remarks]
    if places := stored.after.named_places:
        state.offer.remember(list(places))
        turn.reply.referent = state.offer.focus = places[0]
    if any(isinstance(command, writes.PlanTrip) for command in commands):
        state.brief, state.held_bookings = Brief(), []
    if any(isinstance(command, _SHOWN_WHOLE) for command in commands):
        is_same = before is not None and before.id == after.id
        if before is None or not (is_same or isinstance(commands[0], writes.OpenTrip)):
            _offer_reminder(turn, after)
        note = turn.say("plan_remade" if lines else "plan_stands") if is_same else ""
        terms = describe_terms(turn.lang, after.request)
        whole = describe_trip(turn.lang, after, turn.services.settings.temperature_unit)
        turn.reply.plan_text = f"{turn.say('planned_for', terms=escape_markdown(terms))}\n\n{whole}" if terms else whole
        turn.reply.lead = [line for line in turn.reply.lead if line not in turn.reply.wishes_told]
        turn.reply.ideas = tuple(stop.place.name(turn.lang) for _, stop in after.stops() if stop.place.source == "idea")
        return [*filter(None, [note]), turn.reply.plan_text, *remarks]
    if before and any(isinstance(command, plan_edits.MarkSoldOut) for command in commands):
        turn.reply.feedback = "sold_out"
        told += filter(None, [_next_chances(turn, before, after)])
    is_fit = all(isinstance(command, plan_edits.FitTrip) for command in commands)
    visits = [
        turn.say(
            "already_planned",
            place=escape_markdown(stop.place.name(turn.lang)),
            day=format_day(turn.lang, day.date),
            time=format_minutes(stop.start),
        )
        for day, stop in after.stops()
        if stop.place in places and any(isinstance(one, plan_edits.AddStop | plan_edits.MoveStop) for one in commands)
    ]
    return [*told, *remarks] or visits or [turn.say("plan_fits" if is_fit else "plan_already_so")]


def _tell_reminders(turn: Turn, commands: Sequence[Write], stored: Stored, wording: str) -> list[str]:
    before, after, lang = stored.before.reminders, stored.after.reminders, turn.lang
    added, facts = [one for one in after if one not in before], []
    for reminder in (one for one in before if one not in after):
        facts.append(turn.say("reminder_cancelled", text=escape_markdown(reminder.text)))
    for reminder in added:
        facts.append(turn.say("reminder_set", reminder=escape_markdown(describe_reminder(lang, reminder, turn.now))))
        turn.state.last_reminder, turn.state.topic = reminder.id, "reminder"
        waits_for = (place for place in stored.after.named_places if place.id == reminder.place_id)
        facts += [turn.say("reminder_moved", place=escape_markdown(place.name(lang))) for place in waits_for]
    if not added and any(isinstance(command, writes.SetReminder) for command in commands):
        facts.append(turn.say("already_known"))
    if any(isinstance(one, writes.SetReminder) and one.until_trip and not one.until for one in commands):
        facts.append(turn.say("no_trip_date"))
    facts += [turn.say("must_be_running")] * bool(added and not wording)
    return [join_sentences(lang, facts)] if facts else []


def _next_chances(turn: Turn, before: Trip, after: Trip) -> str:
    """When each stop that sold out is next open."""
    sentences = []
    for day, stop in before.stops():
        if (stop.place.id, day.date) in set(after.request.unavailable) - set(before.request.unavailable):
            gone = {on for other, on in after.request.unavailable if other == stop.place.id}
            if following := next_open_day(stop.place, day.city, day.date, skipping=gone):
                name = escape_markdown(stop.place.name(turn.lang))
                sentences.append(turn.say("stop_next_open", place=name, day=format_day(turn.lang, following)))
    return join_sentences(turn.lang, sentences)


def _offer_reminder(turn: Turn, trip: Trip) -> None:
    if turn.traveller.temporary or turn.state.question:
        return
    for day, stop in places_to_book(trip)[:1]:
        soonest = turn.now.replace(microsecond=0) + timedelta(hours=1)
        at = max(datetime.combine(last_day_to_book(day, stop), time(9), turn.now.tzinfo), soonest)
        name = stop.place.name(turn.lang)
        call = writes.SetReminder(text=turn.say("book_place", place=name), at=at).as_call()
        text = turn.say("offer_reminder", place=escape_markdown(name))
        turn.ask(Question(kind="offer", options=((call,),)), text, turn.say("yes"), blocking=False)
