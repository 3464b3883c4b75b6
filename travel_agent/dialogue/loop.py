"""The ReAct loop: a policy picks a step, a tool runs, and its observation comes back.

The planner takes the steps that the rules are sure of, side by side. A model, where one is set, goes on from there.
"""

import asyncio
import json

from travel_agent.advisor.policy import Decision, ModelPolicy
from travel_agent.advisor.prompt import public_lead
from travel_agent.advisor.redaction import PRIVATE, Redactor
from travel_agent.advisor.tools import run_tool
from travel_agent.advisor.trajectory import INTERRUPTED, ChatMessage, Trajectory
from travel_agent.commands.handlers.memory import ask_if_still_true
from travel_agent.common.texts import RefusalError
from travel_agent.dialogue.answers import compose_reply, make_answer
from travel_agent.dialogue.intake import make_context, take_in
from travel_agent.language.scanner import scan
from travel_agent.llm.completion import ToolCall, new_call_id
from travel_agent.llm.errors import ModelError
from travel_agent.readers.rules.reader import read_message
from travel_agent.replies.events import Answer, Answered, Drafted, Step, UserMessage
from travel_agent.task.state import Call, Interruption
from travel_agent.task.turn import Turn

# These change what the others would find, so they finish before the others start.
_RUN_FIRST = ("reflect", "check_availability")
# These only look things up, so a resumed turn may run them again.
_REPEATABLE = ("get_", "check_", "describe_", "plan_", "suggest_")


class Loop:
    """One turn. It takes its messages out of `inbox`, at each step boundary."""

    def __init__(self, turn: Turn, conversation_id: int, inbox: list[UserMessage], *, keeps_state: bool) -> None:
        self.turn = turn
        self.answer: Answer | None = None
        self._conversation_id = conversation_id
        self._inbox = inbox
        self._keeps_state = keeps_state
        self._trajectory = Trajectory(turn, conversation_id)
        model = turn.services.model
        self._policy = ModelPolicy(turn, self._trajectory, model, self._show_draft) if model else None
        self._in_flight: dict[str, Step] = {}
        self._unfinished: dict[str, Call] = {}
        self._last_message: ChatMessage | None = None
        self._heard: list[str] = []
        self._draft = ""

    @property
    def task(self) -> str:
        """What has been asked, as a model may see it."""
        return Redactor(self.turn.profile, self.turn.state.wishes)("\n".join(self._heard))

    async def run(self) -> None:
        turn = self.turn
        while True:
            self.take_messages()
            if turn.services.model and turn.wants_model:
                turn.services.model.expect_call()
            if turn.calls:
                await self._run_planned()
            elif self._policy and turn.wants_model and turn.model_text is None and not turn.failed:
                await self._ask_model(self._policy)
            elif waiting := [task for task in turn.background if not task.done()]:
                await asyncio.gather(*waiting)
            else:
                break
        if self._keeps_state:
            ask_if_still_true(turn)

    def take_messages(self) -> None:
        """A step boundary. What was written before these messages came no longer answers them."""
        turn = self.turn
        while self._inbox:
            turn.model_text, self._last_message = None, None
            self._show_draft("")
            question = turn.state.question
            if question and question.kind in ("city", "choice") and turn.asked:  # It was never put to the user.
                turn.closing, turn.suggestions = [], []
            if turn.state.stage == "clarifying":
                turn.state.stage = "searching"
            self._take(self._inbox.pop(0))

    def finish(self, *, stopped: bool = False) -> Answer:
        """Store the answer, then announce it. Called once, however the turn ended."""
        turn, state = self.turn, self.turn.state
        turn.cancel_fetches()
        for step in self._in_flight.values():
            turn.record(step)
        if stopped:
            turn.model_text = None
            repeated = [call for call in turn.taken if call.tool.startswith(_REPEATABLE)]
            calls = {call.purpose: call for call in (*repeated, *self._unfinished.values(), *turn.calls)}.values()
            state.interrupted = Interruption(asked=self.task, calls=tuple(calls), wants_model=turn.wants_model)
        elif turn.taken or turn.resumed:
            state.interrupted = None
        if state.stage == "searching":
            state.stage = (
                "planning" if state.goal == "plan" and state.trip_id else "awaiting_feedback" if state.offer else "done"
            )
        answer = make_answer(turn, stopped=stopped)
        last = self._last_message if turn.model_text else None
        told = turn.say("stopped") if stopped else compose_reply(turn, None, lead=public_lead(turn))
        self._trajectory.close(last or self._trajectory.assistant_message(told))
        try:
            shown = ("answer", answer.model_dump(mode="json", exclude_defaults=True))
            turn.traveller.conversations.append(
                self._conversation_id,
                [*self._trajectory.take_unstored(), shown],
                at=turn.now,
                state=state.dump() if self._keeps_state else None,
            )
        except RefusalError as refusal:
            turn.notify(refusal.message)
            answer = answer.replace(notices=tuple(turn.notices))
        self.answer = answer
        turn.emit(Answered(turn.trace_id, answer))
        return answer

    def _take(self, message: UserMessage) -> None:
        turn, text = self.turn, message.text
        is_private = any(token.has("private") for token in scan(text, patterns=False)) and _asks_for_privacy(
            turn, message
        )
        unread, resumed = list(turn.unread), turn.resumed
        take_in(turn, message)
        if is_private:  # Whatever the rules made of it, these words are not for a model.
            turn.unread, text = unread, PRIVATE
            self._trajectory.withhold_earlier_turns()
        if turn.resumed != resumed:
            self._heard.append(turn.resumed)
            text = f"{text}\n({turn.resumed})"
            if turn.wants_model and not turn.calls:
                turn.is_advice, turn.fallback = True, turn.say("general")
        else:
            self._heard.append(text)
        self._trajectory.add_user(text)

    async def _run_planned(self) -> None:
        turn = self.turn
        batch = [call for call in turn.calls if call.tool in _RUN_FIRST] or turn.calls
        turn.calls = [call for call in turn.calls if call not in batch]
        turn.taken += batch
        for call in batch:
            if call.tool in ("get_weather", "get_attraction"):
                turn.wordings.pop(call.tool, None)  # A later message has changed the request.
            if call.tool in ("get_attraction", "plan_trip"):
                turn.reach("searching" if call.tool == "get_attraction" else "planning")
        calls = tuple(
            ToolCall(new_call_id(), call.tool, call.arguments, json.dumps(call.arguments, ensure_ascii=False))
            for call in batch
        )
        self._unfinished = {call.id: planned for call, planned in zip(calls, batch, strict=True)}
        self._trajectory.add(self._trajectory.assistant_message("", calls))
        await self._run_calls(
            [(call, planned.thought) for call, planned in zip(calls, batch, strict=True)], by_model=False
        )

    async def _ask_model(self, policy: ModelPolicy) -> None:
        turn = self.turn
        try:
            decision: Decision = await policy.decide()
        except ModelError as error:
            turn.give_up_on_model(error.message)
            self._show_draft("")
            return
        if decision.calls:
            self._trajectory.add(decision.message)
            await self._run_calls([(call, decision.thought) for call in decision.calls], by_model=True)
        else:
            turn.model_text, turn.ideas, self._last_message = decision.answer, decision.ideas, decision.message
            turn.told = decision.told
            turn.state.ideas = list(decision.ideas) or turn.state.ideas

    async def _run_calls(self, calls: list[tuple[ToolCall, str]], *, by_model: bool) -> None:
        async def run(call: ToolCall) -> None:
            observation = await run_tool(self.turn, call.name, call.arguments, by_model=by_model)
            self._unfinished.pop(call.id, None)
            self._trajectory.add_result(call, observation)
            self.turn.record(self._in_flight.pop(call.id).replace(observation=observation))

        for call, thought in calls:
            arguments = call.arguments if call.arguments is not None else {"unparsed": call.raw_arguments}
            self._in_flight[call.id] = Step(
                thought=thought, tool=call.name, arguments=arguments, observation=INTERRUPTED
            )
        tasks = [asyncio.create_task(run(call)) for call, _ in calls]
        self.turn.background += tasks
        await asyncio.gather(*tasks)

    def _show_draft(self, text: str) -> None:
        if text != self._draft:
            self._draft = text
            self.turn.emit(Drafted(self.turn.trace_id, compose_reply(self.turn, text, draft=True) if text else ""))


def _asks_for_privacy(turn: Turn, message: UserMessage) -> bool:
    reading = read_message(message.text, make_context(turn, message.now))
    return "private" in reading.asks or any(edit.private for edit in (*reading.lasting, *reading.wishes))
