"""The model as the loop's policy: asks it for the next step, and checks what it writes before it is shown."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, takewhile

from travel_agent.advisor.briefing import describe_plan, describe_task
from travel_agent.advisor.claim_finding import cue_pattern
from travel_agent.advisor.claims import Checker, Judged, split_sentences, tells
from travel_agent.advisor.evidence import gather_sources
from travel_agent.advisor.ideas import allowed_ideas, split_ideas
from travel_agent.advisor.prompt import build_prompt, prompt_text
from travel_agent.advisor.tools import parameter_names, tool_schemas, tool_signatures
from travel_agent.advisor.trajectory import NOTE, ChatMessage, Trajectory
from travel_agent.common.folding import CHINESE, fold_text
from travel_agent.common.texts import LANGS, Message, say
from travel_agent.llm.client import Completion, ModelClient, ModelError, ToolCall, ToolsRefusedError
from travel_agent.llm.completion import new_call_id
from travel_agent.llm.text_protocol import TextReply, parse_reply, visible_answer
from travel_agent.llm.tokens import estimate_schema_tokens
from travel_agent.replies.events import UNCHECKED_MARK
from travel_agent.task.agenda import MAX_MODEL_CALLS
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context

_MOST_CALLS_A_STEP = 8
_LONGEST_ANSWER = 12_000
_ENOUGH_TO_TELL_LANGUAGE = 15
_CODE_SAYS = ("remembered", "for_this_trip")
_REPEATED_CHARS, _MOST_REPEATS = 80, 8
Turns = dict[str, list[ChatMessage]]


@dataclass(frozen=True)
class Decision:
    """Calls to run, or else the answer; beside calls, `answer` is advice. `message` is what enters the trajectory."""

    message: ChatMessage
    thought: str = ""
    calls: tuple[ToolCall, ...] = ()
    answer: str = ""  # With its marks.
    unchecked: tuple[str, ...] = ()
    ideas: tuple[str, ...] = ()
    told: frozenset[str] = frozenset()  # The wordings that the answer makes needless.


class ModelPolicy:
    """Raises `ModelError` when the planner should answer instead."""

    def __init__(self, turn: Turn, trajectory: Trajectory, model: ModelClient, show: Callable[[str], None]) -> None:
        self._turn = turn
        self._trajectory = trajectory
        self._model = model
        self._show = show
        self._repaired = False
        self._made: list[str] = []

    async def decide(self) -> Decision:
        # A failed attempt lives only here: it is neither shown nor stored.
        attempt: list[ChatMessage] = []
        earlier = self._trajectory.earlier_turns()
        self._trajectory.add_note(describe_task(self._turn))
        checker = Checker(gather_sources(self._turn, chain(*earlier.values(), self._trajectory.messages)))
        while True:
            completion = await self._complete(earlier, attempt, checker)
            reply = None if completion.calls else parse_reply(completion.text, parameter_names())
            if reply is None or reply.calls:
                self._show("")
                return self._act(completion, reply, earlier, checker)
            answer, ideas = split_ideas(_without_echoes(reply.answer or ""))
            problem = reply.problem or self._find_problem(answer, truncated=completion.truncated)
            judged = [] if problem else list(checker.judge(_sentences_of(answer)))
            wrong = [one.claim for one in judged if one.verdict == "contradicted"]
            if not problem and (self._repaired or not wrong):
                return self._answer(completion, judged, ideas)
            self._show("")
            if self._repaired:
                raise ModelError("agent.model_unusable")
            self._repaired = True
            problem = problem or f"The app's sources contradict {', '.join(map(repr, wrong[:5]))}. Leave that out."
            attempt = [
                completion.message,
                {"role": "user", "content": prompt_text(self._turn, "repair", problem=problem)},
            ]

    def _answer(self, completion: Completion, judged: list[Judged], ideas: list[str]) -> Decision:
        kept = [one for one in judged if one.verdict != "contradicted"]
        plain = "".join(one.sentence for one in kept).strip()
        if not any(map(str.isalpha, plain)):
            raise ModelError("agent.model_unusable")
        if len(kept) < len(judged):
            self._turn.notify(Message("agent.sentence_withheld"))
        return Decision(
            {**completion.message, "content": completion.text if completion.text.startswith(plain) else plain},
            answer=_marked(kept),
            unchecked=_unchecked(kept),
            ideas=allowed_ideas(self._turn, ideas),
            told=self._find_told(plain),
        )

    async def _complete(self, earlier: Turns, attempt: list[ChatMessage], checker: Checker) -> Completion:
        turn, model = self._turn, self._model
        # One call is kept back for reading what the rules could not.
        if turn.agenda.model_calls >= MAX_MODEL_CALLS - 1:
            raise ModelError("agent.model_out_of_steps")
        choices = (tool_schemas(), tool_schemas(in_short=True)) if model.uses_tools else ()
        tools = next((one for one in choices if estimate_schema_tokens(one) < model.prompt_tokens / 2), None)

        def system(summary: str) -> str:
            protocol = "" if tools else prompt_text(turn, "text_protocol", tools=tool_signatures())
            return prompt_text(turn, "system", profile=summary) + protocol

        plan = [{"role": NOTE, "content": text} for text in [describe_plan(turn)] if text]
        budget = model.prompt_tokens - (estimate_schema_tokens(tools) if tools else 0)
        current = [*self._trajectory.messages, *plan, *attempt]
        messages = build_prompt(turn, system, earlier, current, budget=budget, as_text=not tools)
        turn.agenda.model_calls += 1
        try:
            return await model.complete(messages, tools=tools, on_text=self._streamer(checker))
        except ToolsRefusedError:
            return await self._complete(earlier, attempt, checker)

    def _streamer(self, checker: Checker) -> Callable[[str], None]:
        """Shows each sentence once it has been judged, and none after one that is withheld."""
        checked: list[str] = []

        def stream(text: str) -> None:
            if _is_stuck(text):
                raise ModelError("agent.model_looped")
            sentences = split_sentences(split_ideas(_without_echoes(visible_answer(text[:_LONGEST_ANSWER])))[0])[0]
            if sentences != checked:
                checked[:] = sentences
                shown = takewhile(
                    lambda one: one.verdict != "contradicted" and not _is_refusal(one.sentence),
                    checker.judge(sentences),
                )
                self._show(_marked(shown))

        return stream

    def _act(self, completion: Completion, reply: TextReply | None, earlier: Turns, checker: Checker) -> Decision:
        calls, thought = (reply.calls, reply.thought) if reply else (completion.calls, completion.text)
        signature = json.dumps([(call.name, call.arguments or call.raw_arguments) for call in calls], default=str)
        if self._made.count(signature) >= 2 or len(calls) > _MOST_CALLS_A_STEP:
            raise ModelError("agent.model_looped")
        self._made.append(signature)
        judged = list(checker.judge(_sentences_of(_without_echoes(thought[:_LONGEST_ANSWER]))))
        # Beside native calls it is advice for the user. In the text form it is only a thought.
        advice = [] if reply else [one for one in judged if one.verdict != "contradicted"]
        if len(thought) > _LONGEST_ANSWER or any(one.verdict != "passed" for one in judged):
            thought = ""  # The steps show it, with no mark.
        # Some servers number their calls from 0 in every reply, and others refuse an id twice.
        used = {message.get("tool_call_id") for message in chain(*earlier.values(), self._trajectory.messages)}
        calls = tuple(replace(call, id=new_call_id()) if call.id in used else call for call in calls)
        # A call written as text is kept in the native form, without whatever the model made up after it.
        message = {**self._model.assistant_message(thought, calls), **completion.message, "content": thought}
        message["tool_calls"] = [
            {**entry, "id": call.id} for entry, call in zip(message["tool_calls"], calls, strict=True)
        ]
        return Decision(message, thought=thought, calls=calls, answer=_marked(advice), unchecked=_unchecked(advice))

    def _find_told(self, answer: str) -> frozenset[str]:
        turn, context = self._turn, make_context(self._turn, self._turn.now)
        return frozenset(
            name for name, one in turn.reply.wordings.items() if one.body and tells(answer, one.body, context)
        )

    def _find_problem(self, answer: str, *, truncated: bool) -> str | None:
        if not any(map(str.isalnum, answer)):
            raise ModelError("model.empty")
        if truncated or len(answer) > _LONGEST_ANSWER:
            return "It was too long."
        # "I can't see live tickets" beside a real answer is no refusal.
        has_results = any(one.body for one in self._turn.reply.wordings.values())
        if has_results and any(map(_is_refusal, _sentences_of(answer)[:2])) and not self._find_told(answer):
            raise ModelError("model.declined")
        return "It was in the wrong language." if self._is_in_another_language(answer) else None

    def _is_in_another_language(self, answer: str) -> bool:
        """Long enough to tell, and not just names in the other script."""
        for place in self._turn.state.offer.seen:
            answer = answer.replace(place.name(self._turn.lang), "")
        words, characters = len(re.findall(r"[A-Za-z]{2,}", answer)), len(CHINESE.findall(answer))
        wanted, other = (characters, words) if self._turn.lang == "zh" else (words, characters)
        return other >= _ENOUGH_TO_TELL_LANGUAGE and other > 3 * wanted


@cache
def _echo_pattern() -> re.Pattern[str]:
    """Only code says what was remembered. A small model copies that line from earlier turns, true or not."""
    heads = (say(lang, f"agent.{name}", changes="|").partition("|")[0] for lang in LANGS for name in _CODE_SAYS)
    return re.compile(rf"(?m)^ ?(?:{'|'.join(map(re.escape, heads))})(?:[^\n.。]|\.\d)*[.。]?\s*")


def _marked(judged: Iterable[Judged]) -> str:
    return "".join(one.marked for one in judged).strip()


def _unchecked(judged: Iterable[Judged]) -> tuple[str, ...]:
    return tuple(one.sentence.strip(" |\n") for one in judged if one.verdict == "unchecked")


def _without_echoes(text: str) -> str:
    return _echo_pattern().sub("", text.replace(UNCHECKED_MARK, ""))


def _is_stuck(text: str) -> bool:
    """A small model may repeat itself until the timeout, and there is no need to wait for that."""
    recent = text[-_REPEATED_CHARS * 50 :]
    tail = recent[-_REPEATED_CHARS:]
    return any(map(str.isalpha, tail)) and recent.count(tail) >= _MOST_REPEATS


def _is_refusal(sentence: str) -> bool:
    return cue_pattern("declines").search(fold_text(sentence[:300])) is not None


def _sentences_of(text: str) -> list[str]:
    sentences, rest = split_sentences(text)
    return [*sentences, rest]
