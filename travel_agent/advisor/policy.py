"""The model as the loop's policy: asks it for the next step, and checks what it writes before it is shown."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, takewhile

from travel_agent.advisor.claim_finding import cue_pattern
from travel_agent.advisor.claims import Evidence, split_sentences, tells
from travel_agent.advisor.prompt import build_prompt, describe_task, prompt_text
from travel_agent.advisor.tools import parameter_names, tool_schemas, tool_signatures
from travel_agent.advisor.trajectory import ERROR, INTERRUPTED, ChatMessage, Trajectory
from travel_agent.common.folding import CHINESE, fold_text
from travel_agent.common.preferences import describe_budget
from travel_agent.common.texts import LANGS, say
from travel_agent.language.scanner import scan
from travel_agent.llm.client import Completion, ModelClient, ModelError, ToolCall, ToolsRefusedError
from travel_agent.llm.completion import new_call_id
from travel_agent.llm.text_protocol import TextReply, parse_reply, visible_answer
from travel_agent.llm.tokens import estimate_schema_tokens
from travel_agent.memory.summary import summarize
from travel_agent.places.limits import broken_limit
from travel_agent.readers.entities.names import find_place
from travel_agent.task.agenda import MAX_MODEL_CALLS
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context

_IDEAS = re.compile(
    r"[ \t>*_#`-]{0,8}(?:ideas?[,，]? ?\(?not checked\)?"
    r"|未经?核实的(?:想法|建议|灵感)|(?:想法|灵感)[,，（(]未经?核实[)）]?)"
    r"[*_`]{0,2}[ \t]?[:：\n]",
    re.IGNORECASE,
)
_MOST_IDEAS = 5
_MOST_CALLS_A_STEP = 8
_LONGEST_CHECKED = 6000
_LONGEST_ADVICE = 20_000
_ENOUGH_TO_TELL_LANGUAGE = 15
_CODE_SAYS = ("remembered", "for_this_trip")
_REPEATED_CHARS, _MOST_REPEATS = 80, 8


@dataclass(frozen=True)
class Decision:
    """Calls to run, or else the answer. `message` is what enters the trajectory."""

    message: ChatMessage
    thought: str = ""
    calls: tuple[ToolCall, ...] = ()
    answer: str = ""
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
        while True:
            evidence = self._evidence(earlier)
            completion = await self._complete(earlier, attempt, evidence)
            reply = None if completion.calls else parse_reply(completion.text, parameter_names())
            if reply is None or reply.calls:
                self._show("")
                return self._act(completion, reply, earlier, evidence)
            answer, ideas = _split_ideas(reply.answer or "")
            told = self._find_told(answer[:_LONGEST_CHECKED])
            problem = reply.problem or self._find_problem(answer, evidence, told, truncated=completion.truncated)
            if problem is None:
                message = {**completion.message, "content": answer}
                return Decision(message, answer=answer, ideas=self._allowed(ideas), told=told)
            self._show("")
            if self._repaired:
                raise ModelError("agent.model_unusable")
            self._repaired = True
            attempt = [
                completion.message,
                {"role": "user", "content": prompt_text(self._turn, "repair", problem=problem)},
            ]

    async def _complete(
        self, earlier: list[list[ChatMessage]], attempt: list[ChatMessage], evidence: Evidence
    ) -> Completion:
        turn, model = self._turn, self._model
        # One call is kept back for reading what the rules could not.
        if turn.agenda.model_calls >= MAX_MODEL_CALLS - 1:
            raise ModelError("agent.model_out_of_steps")
        has_trip = turn.state.trip_id is not None
        tools = tool_schemas(has_trip=has_trip)
        schema_tokens = estimate_schema_tokens(tools)
        native = model.uses_tools and schema_tokens < model.prompt_tokens / 2

        def system(summary: str) -> str:
            text = prompt_text(
                turn, "system", now=f"{turn.now:%Y-%m-%d %H:%M, %A}", profile=summary, task=describe_task(turn)
            )
            text += prompt_text(turn, "changes") if has_trip else ""
            return (
                text if native else text + prompt_text(turn, "text_protocol", tools=tool_signatures(has_trip=has_trip))
            )

        budget = model.prompt_tokens - schema_tokens * native
        messages = build_prompt(
            turn, system, earlier, [*self._trajectory.messages, *attempt], budget=budget, as_text=not native
        )
        turn.agenda.model_calls += 1
        try:
            return await model.complete(messages, tools=tools if native else None, on_text=self._streamer(evidence))
        except ToolsRefusedError:
            return await self._complete(earlier, attempt, evidence)

    def _streamer(self, evidence: Evidence) -> Callable[[str], None]:
        """Shows each sentence once it has passed, and none after one that has not."""
        checked: list[str] = []

        def stream(text: str) -> None:
            if _is_stuck(text):
                raise ModelError("agent.model_looped")
            sentences = split_sentences(_split_ideas(visible_answer(text[:_LONGEST_CHECKED]))[0])[0]
            if sentences == checked:
                return
            checked[:] = sentences
            verdicts = zip(sentences, self._check(sentences, evidence), strict=True)
            passed = takewhile(lambda verdict: not (verdict[1] or _is_refusal(verdict[0])), verdicts)
            self._show("".join(sentence for sentence, _ in passed).strip())

        return stream

    def _act(
        self, completion: Completion, reply: TextReply | None, earlier: list[list[ChatMessage]], evidence: Evidence
    ) -> Decision:
        calls, thought = (reply.calls, reply.thought) if reply else (completion.calls, completion.text)
        signature = json.dumps([(call.name, call.arguments or call.raw_arguments) for call in calls], default=str)
        if self._made.count(signature) >= 2 or len(calls) > _MOST_CALLS_A_STEP:
            raise ModelError("agent.model_looped")
        self._made.append(signature)
        if len(thought) > _LONGEST_CHECKED or any(evidence.check(_sentences_of(thought))):
            thought = ""  # The steps show it.
        # Some servers number their calls from 0 in every reply, and others refuse an id twice.
        used = {message.get("tool_call_id") for message in chain(*earlier, self._trajectory.messages)}
        calls = tuple(replace(call, id=new_call_id()) if call.id in used else call for call in calls)
        # A call written as text is kept in the native form, without whatever the model made up after it.
        message = {**self._model.assistant_message(thought, calls), **completion.message, "content": thought}
        message["tool_calls"] = [
            {**entry, "id": call.id} for entry, call in zip(message["tool_calls"], calls, strict=True)
        ]
        return Decision(message, thought=thought, calls=calls)

    def _find_told(self, answer: str) -> frozenset[str]:
        turn, context = self._turn, make_context(self._turn, self._turn.now)
        return frozenset(
            name for name, one in turn.reply.wordings.items() if one.body and tells(answer, one.body, context)
        )

    def _find_problem(self, answer: str, evidence: Evidence, told: frozenset[str], *, truncated: bool) -> str | None:
        if not any(map(str.isalnum, answer)):
            raise ModelError("model.empty")
        if truncated or len(answer) > (_LONGEST_ADVICE if self._is_advice else _LONGEST_CHECKED):
            return "It was too long."
        sentences = _sentences_of(answer)
        # "I can't see live tickets" beside a real answer is no refusal.
        if not (told or self._is_advice) and any(map(_is_refusal, sentences[:2])):
            raise ModelError("model.declined")
        if self._is_in_another_language(answer):
            return "It was in the wrong language."
        claim = next(filter(None, self._check(sentences, evidence)), None)
        return f"No tool result backs '{claim}'. Use only what the results say." if claim else None

    @property
    def _is_advice(self) -> bool:
        return self._turn.reply.is_advice and not self._turn.reply.wordings

    def _check(self, sentences: list[str], evidence: Evidence) -> Iterator[str | None]:
        """General advice is labelled, not checked, except where it speaks of a place that is known here."""
        return evidence.check(sentences, known_only=self._is_advice)

    def _is_in_another_language(self, answer: str) -> bool:
        """Long enough to tell, and not just names in the other script."""
        for place in self._turn.state.offer.seen:
            answer = answer.replace(place.name(self._turn.lang), "")
        words, characters = len(re.findall(r"[A-Za-z]{2,}", answer)), len(CHINESE.findall(answer))
        wanted, other = (characters, words) if self._turn.lang == "zh" else (words, characters)
        return other >= _ENOUGH_TO_TELL_LANGUAGE and other > 3 * wanted

    def _evidence(self, earlier: list[list[ChatMessage]]) -> Evidence:
        turn = self._turn
        messages = list(chain(*earlier, self._trajectory.messages))
        results = [message["content"] for message in messages if message["role"] == "tool"]
        said = [message["content"] for message in messages if message["role"] == "user"]
        limits = turn.limits()
        said.append(summarize(turn.profile, turn.lang))
        said += [describe_budget(turn.lang, limits.budget)] if limits.budget.is_set else []
        said += [turn.day.isoformat()]
        return Evidence(
            [result for result in results if not result.startswith((ERROR, INTERRUPTED))],
            said,
            make_context(turn, turn.now),
            people=limits.group_size or len(turn.state.party.members) + 1,
        )

    def _allowed(self, ideas: list[str]) -> tuple[str, ...]:
        """Bare names only, and none that is known to break a limit, was turned down or is a card."""
        turn, allowed = self._turn, []
        shown = {*turn.state.offer.refused, *(place.id for place in turn.state.offer.places)}
        for idea in ideas:
            known = find_place(idea, turn.state.search.city)
            has_figures = any(
                token.has("clock", "free") or token.tags.get("amount", {}).keys() > {"high"} for token in scan(idea)
            )
            if not has_figures and not (known and (known.id in shown or broken_limit(known, turn.limits(), turn.day))):
                allowed.append(idea)
        return tuple(dict.fromkeys(allowed))[:_MOST_IDEAS]


@cache
def _echo_pattern() -> re.Pattern[str]:
    """Only code says what was remembered. A small model copies that line from earlier turns, true or not."""
    heads = (say(lang, f"agent.{name}", changes="|").partition("|")[0] for lang in LANGS for name in _CODE_SAYS)
    return re.compile(rf"(?m)^ ?(?:{'|'.join(map(re.escape, heads))})(?:[^\n.。]|\.\d)*[.。]?\s*")


def _split_ideas(text: str) -> tuple[str, list[str]]:
    text = _echo_pattern().sub("", text)
    match = _IDEAS.search(text)
    if match is None:
        return text.strip(), []
    pieces = re.split(
        r"[;；、，,\n]", re.sub(r"[(（][^()（）]{0,200}[)）]", "", text[match.end() : match.end() + 1000])
    )
    names = (re.split(r"[:：]| [-–—] ", piece)[0].strip(" \t*_`-•.。") for piece in pieces)
    return text[: match.start()].strip(), [name for name in names if 1 < len(name) <= 60]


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
