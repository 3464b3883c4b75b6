"""The one road from proposed writes to changes: work them out on a copy, decide, and then store or ask."""

from collections.abc import Sequence
from dataclasses import dataclass

from travel_agent.commands.deciding import Verdict, decide
from travel_agent.commands.executor import store
from travel_agent.commands.handlers.locating import look_up_names
from travel_agent.commands.handlers.plans import PLANNERS
from travel_agent.commands.handlers.table import work_out
from travel_agent.commands.holdings import Holdings, Occasion, fingerprint
from travel_agent.commands.lookups import ToolError
from travel_agent.commands.resolving import UnclearError
from travel_agent.commands.vocabulary.base import Command, Proposal, Write
from travel_agent.commands.vocabulary.plan_edits import SetArrival, SetCities, SetDates, SetDeparture
from travel_agent.commands.vocabulary.records import AddBooking
from travel_agent.commands.vocabulary.writes import Redo, Remember, Undo
from travel_agent.common.texts import RefusalError
from travel_agent.dialogue.outcomes import describe_effect, tell_done
from travel_agent.replies.draft import Wording
from travel_agent.replies.events import Previewed, Proposed
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown

_MOST_OTHERS = 2
_MODELS_MISTAKES = ("commands.not_in_plan", "commands.no_such_place", "commands.no_trip", "commands.which_time")


@dataclass(frozen=True)
class Rehearsal:
    commands: tuple[Write, ...]
    steps: list[Holdings]  # At first, and after each command that could be worked out.
    failure: UnclearError | RefusalError | None = None

    @property
    def outcome(self) -> Holdings | UnclearError | RefusalError:
        return self.failure or self.steps[-1]


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    observation: str


def write_at_once(turn: Turn, proposal: Proposal) -> Result:
    """For commands that need no service, when what follows in the message must see their effect."""
    commands, steps, occasion = _in_order(proposal.commands), [_holdings(turn)], _occasion(turn)
    try:
        for command in commands:
            steps.append(work_out(command, steps[-1], occasion))
    except (UnclearError, RefusalError) as failure:
        return _conclude(turn, proposal, Rehearsal(commands, steps, failure), [])
    return _conclude(turn, proposal, Rehearsal(commands, steps), [])


async def write(turn: Turn, proposal: Proposal) -> Result:
    """Raises `ToolError` when a model's arguments cannot be used."""
    first = await _rehearse(turn, await look_up_names(turn, proposal.commands))
    others = []
    if decide(proposal.trust, first.steps[0], first.outcome) == "confirm":
        others = [await _rehearse(turn, commands) for commands in proposal.others]
    elif isinstance(first.failure, UnclearError):  # Each place that the name fits is one reading.
        readings = (_with_name(first.commands, first.failure.name, one.id) for one in first.failure.choices)
        others = [await _rehearse(turn, commands) for commands in readings]
    return _conclude(turn, proposal, first, [other for other in others if other.failure is None])


async def _rehearse(turn: Turn, proposed: Sequence[Command]) -> Rehearsal:
    commands, steps, occasion = _in_order(proposed), [_holdings(turn)], _occasion(turn)
    try:
        for command in commands:
            planner = PLANNERS.get(type(command))
            steps.append(await planner(turn, command, steps[-1]) if planner else work_out(command, steps[-1], occasion))
    except (UnclearError, RefusalError) as failure:
        return Rehearsal(commands, steps, failure)
    return Rehearsal(commands, steps)


def _conclude(turn: Turn, proposal: Proposal, first: Rehearsal, others: list[Rehearsal]) -> Result:
    verdict, failure = decide(proposal.trust, first.steps[0], first.outcome), first.failure
    if verdict == "do":
        try:
            stored = store(first.steps, _occasion(turn), entry_id=turn.heard.entry, quote=turn.heard.texts[-1])
            return Result("do", tell_done(turn, first.commands, stored))
        except RefusalError as refusal:
            failure = refusal
    if verdict == "confirm" or others:
        return Result(verdict, _propose(turn, [first, *others] if verdict == "confirm" else others))
    if isinstance(failure, UnclearError):
        raise ToolError(f"'{failure.name}' fits several places, and none of them will do.")
    assert failure is not None
    if proposal.reader == "model" and failure.message.text_id in _MODELS_MISTAKES:
        raise ToolError(str(failure))
    cause = failure.message.render(turn.lang)
    if proposal.trust == "guess" or (proposal.trust == "likely" and proposal.reader == "learned"):
        cause = turn.say("read_as_change", cause=cause)
    turn.reply.wordings[f"refusal {cause}"] = Wording(facts=[escape_markdown(cause)])
    turn.reply.was_refused = True
    return Result("refuse", f"Refused, and nothing has changed: {failure}")


def _propose(turn: Turn, rehearsals: list[Rehearsal]) -> str:
    """Readings with one effect are one."""
    effects: dict[tuple[str, ...], Rehearsal] = {}
    for rehearsal in rehearsals:
        lines = tuple(change.summary for change in describe_effect(turn, rehearsal.steps[0], rehearsal.steps[-1]))
        if lines or not effects:
            effects.setdefault(lines or (turn.say("plan_fits"),), rehearsal)
    (lines, *others), separator = list(effects)[: 1 + _MOST_OTHERS], turn.say("list_separator")
    bookings = tuple(one.as_call() for one in rehearsals[0].commands if isinstance(one, AddBooking))
    turn.reply.proposal = Proposed(
        lines=lines, summary=separator.join(lines), bookings=bookings, others=tuple(map(separator.join, others))
    )
    if (trip := rehearsals[0].steps[-1].trip) and trip != rehearsals[0].steps[0].trip:
        turn.emit(Previewed(turn.trace_id, trip))
    remarks = rehearsals[0].steps[-1].remarks
    turn.reply.lead += [escape_markdown(remark.render(turn.lang)) for remark in remarks]
    turn.reply.only_remembers = all(
        isinstance(one, Remember) and not any(edit.remove for edit in one.edits) for one in rehearsals[0].commands
    )
    turn.state.question = Question(
        kind="proposal",
        text=turn.heard.texts[-1],
        subject=fingerprint(rehearsals[0].steps[0].trip),
        options=tuple(tuple(command.as_call() for command in effects[one].commands) for one in (lines, *others)),
    )
    turn.state.stage = "clarifying"
    return f"Not done yet. The user is asked to confirm: {separator.join(lines)}"


def _in_order(commands: Sequence[Command]) -> tuple[Write, ...]:
    """Undo comes first, or it would take back its own message. New dates come last, since days are named by the old."""
    writes = (command for command in commands if isinstance(command, Write))

    def rank(command: Write) -> int:
        if isinstance(command, SetArrival | SetDeparture) and command.date is None:
            return 2  # On the first or last day, whichever that will be.
        return isinstance(command, SetDates | SetCities) - isinstance(command, Undo | Redo)

    return tuple(sorted(writes, key=rank))


def _with_name(commands: Sequence[Write], name: str, place_id: str) -> list[Write]:
    return [one.replace(**{field: place_id for field, value in one if value == name}) for one in commands]


def _holdings(turn: Turn) -> Holdings:
    return Holdings.of(turn.traveller, turn.state.trip_id, turn.state.party)


def _occasion(turn: Turn) -> Occasion:
    state, search = turn.state, turn.state.search
    own = turn.services.catalog.local_places(search.city) if search.city else ()
    return Occasion(
        turn.traveller,
        turn.now,
        turn.lang,
        turn.conversation_id,
        said=(*turn.heard.texts, *turn.heard.earlier, *state.offer.ideas),
        known=(*state.offer.places, *state.offer.seen, *state.offer.accepted, *own),
        outing=(search.city, search.day) if search.city else None,
        last_version=state.last_version,
    )
