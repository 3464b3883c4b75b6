"""The ReAct loop: its actions are commands, and its observations their outcomes.

The readers' commands go first, queries side by side. A model, where one is set, goes on from there.
"""

import asyncio
import json
from collections.abc import Awaitable, Sequence
from functools import partial

from travel_agent.advisor.briefing import may_tell_lead
from travel_agent.advisor.ideas import ideas_for_plan, show_as_cards
from travel_agent.advisor.policy import Decision, ModelPolicy
from travel_agent.advisor.redaction import PRIVATE, Redactor
from travel_agent.advisor.tools import Parsed, parse_call
from travel_agent.advisor.trajectory import ERROR, INTERRUPTED, ChatMessage, Trajectory
from travel_agent.commands.lookups import ToolError
from travel_agent.commands.vocabulary.base import Command, Proposal, Query
from travel_agent.commands.vocabulary.queries import CheckAvailability, GetAttraction, Reflect
from travel_agent.commands.vocabulary.writes import PlanTrip
from travel_agent.common.texts import RefusalError
from travel_agent.dialogue.answers import compose_reply, make_answer
from travel_agent.dialogue.intake import take_in
from travel_agent.dialogue.looking_up import look_up
from travel_agent.dialogue.model_writes import release_held, write_for_model
from travel_agent.dialogue.pending import ask_unprompted
from travel_agent.dialogue.writing import write
from travel_agent.llm.completion import ToolCall, new_call_id
from travel_agent.llm.errors import ModelError
from travel_agent.replies.draft import PLAN_SHOWN, Wording
from travel_agent.replies.events import Answer, Answered, Drafted, Step, UserMessage
from travel_agent.task.state import Interruption
from travel_agent.task.turn import Turn

# These change what the others would find, so they finish before the others start.
_RUN_FIRST = (Reflect, CheckAvailability)


class Loop:
    """One turn. It takes its messages out of `inbox`, at each step boundary."""

    def __init__(self, turn: Turn, inbox: list[UserMessage], *, keeps_state: bool) -> None:
        self.turn = turn
        self.answer: Answer | None = None
        self._inbox = inbox
        self._keeps_state = keeps_state
        self._trajectory = Trajectory(turn, turn.conversation_id)
        model = turn.services.model
        self._policy = ModelPolicy(turn, self._trajectory, model, self._show_draft) if model else None
        turn.imagine = partial(ideas_for_plan, turn) if model else None
        self._in_flight: dict[str, Step] = {}
        self._last_message: ChatMessage | None = None
        self._heard: list[str] = []
        self._draft = ""

    @property
    def task(self) -> str:
        """What has been asked, as a model may see it."""
        return Redactor(self.turn.secrets)("\n".join(self._heard))

    async def run(self) -> None:
        turn, agenda = self.turn, self.turn.agenda
        while True:
            self.take_messages()
            if turn.services.model and agenda.wants_model:
                turn.services.model.warm_up()
            if agenda.writes:
                await self._write(agenda.writes[0])
                del agenda.writes[0]  # Only now, so that a stop leaves it to be resumed.
            elif agenda.queries:
                await self._look_up()
            elif self._policy and agenda.wants_model and turn.reply.model_text is None and not agenda.failed:
                await self._ask_model(self._policy)
            elif agenda.held:
                release_held(turn)
            elif waiting := [task for task in turn.fetches.background if not task.done()]:
                await asyncio.gather(*waiting)
            else:
                break
        if self._keeps_state:
            ask_unprompted(turn)

    def take_messages(self) -> None:
        """A step boundary. What was written before these messages came no longer answers them."""
        turn = self.turn
        while self._inbox:
            turn.reply.model_text, turn.agenda.has_written, self._last_message = None, False, None
            turn.reply.advice = ""
            self._show_draft("")
            question = turn.state.question
            if question and question.kind in ("city", "choice", "proposal") and turn.heard.texts:
                turn.reply.closing, turn.reply.suggestions, turn.reply.proposal = [], [], None  # It was never put.
            if turn.state.stage == "clarifying":
                turn.state.stage = "searching"
            self._take(self._inbox.pop(0))

    def finish(self, *, stopped: bool = False) -> Answer:
        """Store the answer, then announce it. Called once, however the turn ended."""
        turn, state, agenda = self.turn, self.turn.state, self.turn.agenda
        turn.fetches.cancel()
        for step in self._in_flight.values():
            turn.record(step)
        if stopped:
            turn.reply.model_text = None
            state.interrupted = self._interruption()
        elif agenda.taken or agenda.resumed or turn.reply.changes:
            state.interrupted = None
        state.topic = turn.reply.topic or state.topic
        if state.stage == "searching":
            is_planning = state.goal == "plan" and state.trip_id
            state.stage = "planning" if is_planning else "awaiting_feedback" if state.offer.places else "done"
        answer = make_answer(turn, stopped=stopped)
        last = self._last_message if turn.reply.model_text else None
        told = turn.say("stopped") if stopped else compose_reply(turn, None, lead=None if may_tell_lead(turn) else [])
        told = told.replace(turn.reply.plan_text, PLAN_SHOWN) if turn.reply.plan_text else told
        state.forecast = turn.reply.forecast or state.forecast
        self._trajectory.close(last or self._trajectory.assistant_message(told))
        try:
            shown = ("answer", answer.model_dump(mode="json", exclude_defaults=True))
            turn.traveller.conversations.append(
                turn.conversation_id,
                [*self._trajectory.take_unstored(), shown],
                at=turn.now,
                state=state.dump() if self._keeps_state else None,
            )
        except RefusalError as refusal:
            turn.notify(refusal.message)
            answer = answer.replace(notices=tuple(turn.reply.notices))
        self.answer = answer
        turn.emit(Answered(turn.trace_id, answer))
        return answer

    def _interruption(self) -> Interruption:
        """Queries may run again. A guess is taken up again as a guess."""
        agenda = self.turn.agenda
        queries = {query.purpose: query for query in (*agenda.taken, *agenda.queries) if not isinstance(query, Reflect)}
        sure = [command for proposal in agenda.writes if proposal.trust == "sure" for command in proposal.commands]
        unsure = [proposal for proposal in (*agenda.writes, *agenda.held) if proposal.trust != "sure"]
        return Interruption(
            asked=self.task,
            calls=tuple(command.as_call() for command in (*sure, *queries.values())),
            guesses=tuple(tuple(command.as_call() for command in proposal.commands) for proposal in unsure),
            wants_model=agenda.wants_model,
        )

    def _take(self, message: UserMessage) -> None:
        turn, text = self.turn, message.text
        resumed = turn.agenda.resumed
        if take_in(turn, message).is_private:
            text = PRIVATE
            self._trajectory.withhold_earlier_turns()
        if turn.agenda.resumed != resumed:
            self._heard.append(turn.agenda.resumed)
            text = f"{text}\n({turn.agenda.resumed})"
        else:
            self._heard.append(text)
        self._trajectory.add_user(text)

    async def _write(self, proposal: Proposal) -> None:
        async def run() -> list[str]:
            try:
                observation = (await write(self.turn, proposal)).observation
            except ToolError as error:
                observation = f"{ERROR}{error}"
            return [observation, *["See above."] * (len(proposal.commands) - 1)]

        if isinstance(proposal.commands[0], PlanTrip):
            self.turn.reach("planning")
        await self._run([(self._announce(proposal.commands), run())])

    async def _look_up(self) -> None:
        turn, agenda = self.turn, self.turn.agenda
        batch = [query for query in agenda.queries if isinstance(query, _RUN_FIRST)] or agenda.queries
        agenda.queries = [query for query in agenda.queries if query not in batch]
        agenda.taken += batch
        for query in batch:
            if isinstance(query, GetAttraction):
                turn.reach("searching")
        calls = self._announce(batch)
        await self._run([([call], self._observe(query)) for call, query in zip(calls, batch, strict=True)])

    def _announce(self, commands: Sequence[Command]) -> list[ToolCall]:
        """A reader's commands enter the trajectory as calls, so that a model sees what was done."""
        calls = []
        for command in commands:
            stored = command.as_call()
            calls.append(
                ToolCall(new_call_id(), stored.tool, stored.arguments, json.dumps(stored.arguments, ensure_ascii=False))
            )
            self._begin(calls[-1], self.turn.say(f"thought_{stored.tool if isinstance(command, Query) else 'write'}"))
        self._trajectory.add(self._trajectory.assistant_message("", tuple(calls)))
        return calls

    async def _ask_model(self, policy: ModelPolicy) -> None:
        turn, reply = self.turn, self.turn.reply
        try:
            decision: Decision = await policy.decide()
        except ModelError as error:
            turn.give_up_on_model(error.message)
            self._show_draft("")
            return
        if decision.calls:
            self._trajectory.add(decision.message)
            await self._act_for_model(decision)
        else:
            reply.model_text, reply.ideas, reply.told = decision.answer, decision.ideas, decision.told
            reply.unchecked, reply.unread, self._last_message = decision.unchecked, [], decision.message
            turn.state.offer.ideas = list(decision.ideas) or turn.state.offer.ideas
            if reply.unsourced:  # The model has answered in the sources' stead.
                reply.wordings["get_attraction"], turn.state.question = Wording(), None
                turn.state.stage = "done"
            if reply.unsourced and reply.ideas:
                show_as_cards(turn, reply.unsourced)

    async def _act_for_model(self, decision: Decision) -> None:
        """Writes first, and none of them beside one that is faulty: half of a request is not the request."""
        writes: list[tuple[ToolCall, Parsed]] = []
        queries: list[tuple[ToolCall, Query]] = []
        is_faulty = False
        for call in decision.calls:
            self._begin(call, decision.thought)
            try:
                parsed = parse_call(self.turn, call.name, call.arguments)
            except ToolError as error:
                is_faulty = True
                self._end(call, f"{ERROR}{error}")
                continue
            queries += [(call, parsed.command)] if isinstance(parsed.command, Query) else []
            writes += [] if isinstance(parsed.command, Query) else [(call, parsed)]
        for call, _ in writes if is_faulty else ():
            self._end(call, f"{ERROR}not run, since another call was faulty. Send them all again.")
        if writes and not is_faulty:
            await self._run([([call for call, _ in writes], write_for_model(self.turn, [one for _, one in writes]))])
            if self.turn.agenda.has_written and not self.turn.agenda.wants_model and not self.turn.reply.was_refused:
                self.turn.reply.advice, self.turn.reply.unchecked = decision.answer, decision.unchecked
        await self._run([([call], self._observe(query)) for call, query in queries])

    async def _observe(self, query: Query) -> list[str]:
        return [await look_up(self.turn, query)]

    async def _run(self, work: Sequence[tuple[list[ToolCall], Awaitable[list[str]]]]) -> None:
        async def end(calls: list[ToolCall], observing: asyncio.Future[list[str]]) -> None:
            for call, observation in zip(calls, await observing, strict=True):
                self._end(call, observation)

        started = [(calls, asyncio.ensure_future(observing)) for calls, observing in work]
        tasks = [asyncio.create_task(end(calls, observing)) for calls, observing in started]
        self.turn.fetches.background += [*tasks, *(observing for _, observing in started)]
        await asyncio.gather(*tasks)

    def _begin(self, call: ToolCall, thought: str) -> None:
        arguments = call.arguments if call.arguments is not None else {"unparsed": call.raw_arguments}
        self._in_flight[call.id] = Step(thought=thought, tool=call.name, arguments=arguments, observation=INTERRUPTED)

    def _end(self, call: ToolCall, observation: str) -> None:
        self._trajectory.add_result(call, observation)
        self.turn.record(self._in_flight.pop(call.id).replace(observation=observation))

    def _show_draft(self, text: str) -> None:
        if text != self._draft:
            self._draft = text
            self.turn.emit(Drafted(self.turn.trace_id, compose_reply(self.turn, text, draft=True) if text else ""))
