"""Takes one message into a turn: reads it in context, and puts each proposal on its road."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from travel_agent.commands.handlers import reactions, recalling, requests, talk
from travel_agent.commands.vocabulary import steering
from travel_agent.commands.vocabulary.base import Command, Proposal, Query, Steer, Trust, Write
from travel_agent.commands.vocabulary.listing import command_from
from travel_agent.commands.vocabulary.plan_edits import FitTrip, MarkSoldOut, PlanEdit
from travel_agent.commands.vocabulary.writes import MemoryWrite, PlanTrip, Redo, Remember, SetWishes, Undo
from travel_agent.common.preferences import KEYS, Preferences
from travel_agent.dialogue.explanation import explain
from travel_agent.dialogue.pending import answer_question
from travel_agent.dialogue.writing import write_at_once
from travel_agent.memory.changes import describe_change
from travel_agent.readers.reader import Reading, read_message
from travel_agent.replies.events import Click, Step, UserMessage
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import follow_trip, make_context

_STEERING: dict[type[Steer], Callable[[Turn, Any], None]] = {
    steering.Focus: requests.focus,
    steering.AddToBrief: requests.add_to_brief,
    steering.ProposeCities: requests.propose_cities,
    steering.Pin: requests.pin,
    steering.Search: requests.search_places,
    steering.AskAbout: requests.ask_about,
    steering.AskFacts: requests.ask_facts,
    steering.React: reactions.react,
    steering.Rate: reactions.rate,
    steering.MarkVisited: reactions.mark_visited,
    steering.Recall: recalling.recall,
    steering.RecallSuggestions: recalling.recall_suggestions,
    steering.HoldBookings: talk.hold_bookings,
    steering.Ask: talk.ask,
    steering.Talk: talk.talk,
    steering.Resume: talk.resume,
}


def take_in(turn: Turn, message: UserMessage) -> Reading:
    state = turn.state
    follow_trip(turn)
    turn.keep_secrets()
    question, lang = state.question, state.lang or turn.services.lang
    if message.click or message.command:
        # Apart, since a form's wishes must hold before its plan is made.
        groups = groupby(_clicked(turn, message), lambda command: isinstance(command, MemoryWrite))
        reading = Reading(lang, [Proposal(tuple(group), reader="click") for _, group in groups], text=message.text)
    else:
        reading = read_message(message.text, make_context(turn, message.now, message.text), question)
    turn.now, turn.lang, state.lang = message.now, reading.lang, reading.lang
    turn.heard.texts.append(message.text)
    turn.heard.earlier += [reading.text] * (reading.text != message.text)
    turn.heard.entry, turn.heard.is_private = secrets.token_hex(6), reading.is_private
    turn.heard.unplaced += [] if reading.is_private else reading.unplaced
    turn.reply.unread += reading.unread
    state.last_click, state.question = message.click, None
    proposals = [one for proposal in reading.proposals for one in _answered(turn, proposal, question, reading)]
    carry_out(turn, _hold_for_model(turn, proposals, reading))
    turn.reply.explanation += explain(turn, reading)
    return reading


def carry_out(turn: Turn, proposals: Sequence[Proposal]) -> None:
    """Memory first, since the rest must obey it. Other writes and all queries wait for the loop's next step."""
    before, trusts, rest = turn.limits(), [], []
    for proposal in proposals:
        first = proposal.commands[0]
        is_plain_undo = isinstance(first, Undo | Redo) and proposal.trust == "sure" and not proposal.commands[1:]
        if not (is_plain_undo or all(isinstance(command, MemoryWrite) for command in proposal.commands)):
            rest.append(proposal)
            continue
        trusts += [] if is_plain_undo else [proposal.trust]
        _write_memory(turn, proposal)
        before = turn.limits() if is_plain_undo else before  # The plan came back with the limits that it had.
    commands = [command for proposal in rest for command in proposal.commands]
    for proposal in rest:
        if writes := tuple(command for command in proposal.commands if isinstance(command, Write)):
            turn.agenda.writes.append(replace(proposal, commands=writes))
    for command in sorted(commands, key=lambda command: isinstance(command, steering.Talk)):
        if isinstance(command, steering.Talk) and trusts:
            _follow_limits(turn, before, trusts, commands)
            trusts = []
        if isinstance(command, Query):
            turn.agenda.look_up(command)
        elif isinstance(command, Steer):
            _STEERING[type(command)](turn, command)
    if trusts:
        _follow_limits(turn, before, trusts, commands)
    if any(isinstance(command, PlanTrip) for command in commands):
        turn.agenda.queries = [
            one for one in turn.agenda.queries if one.tool() not in ("get_attraction", "get_weather")
        ]
        turn.agenda.wants_model = turn.advises_on_plans
        requests.take_up(turn, "plan")


def _write_memory(turn: Turn, proposal: Proposal) -> None:
    told = len(turn.reply.versions)
    result = write_at_once(turn, proposal)
    first = proposal.commands[0]
    if isinstance(first, Undo | Redo):
        turn.record(
            Step(thought=turn.say("thought_write"), tool=first.tool(), arguments={}, observation=result.observation)
        )
        return
    for change in (change for version in turn.reply.versions[told:] for change in version.changes):
        if change.entry.key in KEYS:
            arguments = {"key": change.entry.key, "value": change.after.value if change.after else None}
            thought, observation = turn.say("thought_update_preference"), describe_change(turn.lang, change)
            turn.record(Step(thought=thought, tool="update_preference", arguments=arguments, observation=observation))
    edits = [
        edit for command in proposal.commands if isinstance(command, Remember | SetWishes) for edit in command.edits
    ]
    for key, topic in (("group_size", "party"), ("budget", "budget")):
        if any(edit.key == key for edit in edits):
            turn.reply.topic = topic


def _follow_limits(turn: Turn, before: Preferences, trusts: list[Trust], commands: Sequence[Command]) -> None:
    """What is on show must keep to limits that have just changed, unless the message asks for something else."""
    state, now = turn.state, turn.limits()
    is_busy = any(
        isinstance(one, steering.Search | steering.AskAbout | steering.AskFacts | steering.Ask) for one in commands
    )
    before = before.replace(home_city=now.home_city)
    if now == before or is_busy or any(isinstance(one, PlanTrip | PlanEdit) for one in commands):
        return
    if state.goal == "plan" and state.trip_id:
        if now.replace(attraction_types=()) != before.replace(attraction_types=()):  # A liking tears up no plan.
            # A budget or a pace can have every day made again, which is not done unasked to edited days.
            may_remake = (now.budget, now.activity_level) != (before.budget, before.activity_level)
            is_sure = set(trusts) == {"sure"} and not (may_remake and turn.trip and turn.trip.revision > 0)
            turn.agenda.writes.append(Proposal((FitTrip(),), "sure" if is_sure else "likely"))
    elif state.goal == "plan" and state.search.city:
        turn.agenda.writes.append(
            Proposal((PlanTrip(cities=tuple(city.name(turn.lang) for city, _ in state.brief.legs)),))
        )
    elif state.goal == "search" and state.search.city and state.stage != "done":
        requests.search_places(turn, steering.Search())


def _hold_for_model(turn: Turn, proposals: list[Proposal], reading: Reading) -> list[Proposal]:
    """With a model, only what is sure goes ahead of it. Returns that."""
    unsure = [proposal for proposal in proposals if proposal.trust != "sure" and proposal.reader != "pasted"]
    if turn.services.model is None or turn.agenda.failed or reading.is_private or not unsure:
        return proposals
    turn.agenda.held += unsure
    turn.agenda.wants_model = True
    turn.reply.is_advice |= reading.is_open or any(isinstance(one.commands[0], Steer) for one in unsure)
    return [proposal for proposal in proposals if proposal not in unsure]


def _answered(turn: Turn, proposal: Proposal, question: Question | None, reading: Reading) -> list[Proposal]:
    command = proposal.commands[0]
    if isinstance(command, steering.Confirm):
        return answer_question(turn, question, command.choice)
    if isinstance(command, steering.Ask):  # The message waits with its own clock.
        return [replace(proposal, commands=(command.replace(text=reading.text, at=reading.waited_since or turn.now),))]
    return [proposal]


def _clicked(turn: Turn, message: UserMessage) -> tuple[Command, ...]:
    if message.command:
        return tuple(map(command_from, message.command if isinstance(message.command, tuple) else [message.command]))
    click: Click | None = message.click
    offer, trip = turn.state.offer, turn.trip
    place = next((place for place in (*offer.places, *offer.seen) if click and place.id == click.place_id), None)
    if click is None or place is None:
        return (steering.Ask(kind="which", choices=tuple(offer.places)),)
    if click.action == "rated":
        return (steering.Rate(place=place, rating=click.rating or 3, comment=click.comment),)
    if click.action == "sold_out" and trip and any(stop.place.id == place.id for _, stop in trip.stops()):
        return (MarkSoldOut(place=place.id),)
    focus = steering.Focus(near=None if place in offer.places or click.reason == "visited" else place)
    react = steering.React(feedback=click.action, places=(place,), reason=click.reason)
    follows = {"rejected": [steering.Search()], "sold_out": [steering.Search(like=place)]}.get(click.action, [])
    return (focus, react, *follows)
