"""Reads one message into proposals, with the rules first and the learned reader after them. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from travel_agent.commands.vocabulary.base import Command, Proposal, Write
from travel_agent.commands.vocabulary.queries import ShowPlan
from travel_agent.commands.vocabulary.steering import Ask, Confirm, Talk
from travel_agent.commands.vocabulary.writes import LeaveAlone, Undo
from travel_agent.common.folding import CHINESE
from travel_agent.common.texts import Lang
from travel_agent.readers.acts import stops
from travel_agent.readers.acts.building import CHANGING_ACTS, PLAN_ACTS, build
from travel_agent.readers.context import Context
from travel_agent.readers.entities.marking import mark_words
from travel_agent.readers.entities.names import scan_with_names
from travel_agent.readers.learned.guessing import Guess, act_odds, guess_message
from travel_agent.readers.leftovers import left_by_guess, left_by_rules
from travel_agent.readers.pasted.reading import read_pasted
from travel_agent.readers.rules.answering import choice_in, city_by_position, complete
from travel_agent.readers.rules.clauses import Clause
from travel_agent.readers.rules.finding import find_in_message, language_of
from travel_agent.readers.rules.proposing import propose
from travel_agent.readers.rules.templates import match_message
from travel_agent.readers.second_reading import heed_requests_for_secrecy, read_again
from travel_agent.readers.weighing import Evidence, weigh
from travel_agent.task.state import Question

HIGH_ODDS = 0.8
_CHAT = ("remark", "question", "keep")
_WORTH_PROPOSING, _WORTH_OFFERING, _OBJECTION = 0.12, 0.04, 0.9


@dataclass
class Reading:
    lang: Lang
    proposals: list[Proposal] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # The parts that nothing used.
    unplaced: list[str] = field(default_factory=list)  # Clauses about the user that a model may read.
    clauses: list[Clause] = field(default_factory=list)
    is_private: bool = False  # Whatever was made of it, its words are not for a model.
    is_open: bool = False  # About a plan, and no reader here is sure what it asks.
    waited_since: datetime | None = None  # Set when what was read is an earlier message, which this one completes.
    text: str = ""

    @property
    def commands(self) -> list[Command]:
        return [command for proposal in self.proposals for command in proposal.commands]


def read_message(text: str, context: Context, question: Question | None = None) -> Reading:
    tokens = scan_with_names(text, context)
    if pasted := read_pasted(text, context, tokens):
        return Reading(
            "zh" if len(CHINESE.findall(text)) > len(text) / 4 else language_of(tokens, context.lang),
            [pasted],
            text=text,
        )
    words = mark_words(text, context, tokens)
    findings = find_in_message(text, context, tokens)
    odds = act_odds(words)
    heed_requests_for_secrecy(text, Evidence(findings, words, odds, context))
    is_private = "private" in findings.asks or any(edit.private for edit in (*findings.lasting, *findings.wishes))
    reading = Reading(findings.lang, clauses=findings.clauses, is_private=is_private, text=text)
    if question and (choice := choice_in(text, findings, question)) is not None:
        return replace(reading, proposals=[Proposal((Confirm(choice=choice),))])
    if question and (completed := complete(question, findings, context, text)):
        findings, context = completed
        reading.text, reading.waited_since = question.text or text, question.at
        words = mark_words(reading.text, context)
        odds = act_odds(words)
    if context.goal == "destinations" and not findings.legs and findings.feedback != "rejected":
        findings.legs = [(city, None) for city in [city_by_position(context.cities_on_offer, text)] if city]
    evidence = Evidence(findings, words, odds, context)
    if (
        is_private
        or findings.mistaken
        or findings.lists_places
        or not (_read_by_templates(reading, evidence) or _read_by_odds(reading, evidence))
    ):
        _read_by_general_rules(reading, evidence)
    if context.has_plan and not context.has_model and _asks_what_to_pack(reading):
        return replace(reading, proposals=[Proposal((ShowPlan(topic="checklist"),))], unread=[])
    if question and question.kind == "proposal" and any(isinstance(one, Undo) for one in reading.commands):
        return replace(reading, proposals=[Proposal((Confirm(choice=False),))])  # It has not happened yet.
    return reading


def _asks_what_to_pack(reading: Reading) -> bool:
    is_idle = not any(isinstance(command, Write) for command in reading.commands)
    return is_idle and any(
        clause.has("to_pack") and (clause.question or clause.has("shows")) for clause in reading.clauses
    )


def _read_by_templates(reading: Reading, evidence: Evidence) -> bool:
    frames = match_message(reading.text, evidence.words) or []
    built = [build(frame, evidence.context) for frame in frames]
    if len(frames) == 1 and not (built[0].readings or frames[0].roles) and evidence.context.topic != "reminder":
        return _ask_for_stop(reading, evidence, frames[0].act)
    if not built or not all(one.readings and not one.is_assumed for one in built):
        return False
    changes = [frame for frame in frames if frame.act in CHANGING_ACTS]
    has_free_words = any(not word.mark for frame in frames for word in frame.roles)
    against = sum(odds for act, odds in evidence.odds.items() if act not in (*PLAN_ACTS, "several"))
    if changes and against > (0.5 if has_free_words else _OBJECTION):
        return False
    names_stop = any(
        mark.form != "position" or mark.dates for frame in frames for mark in frame.marks(None, "stop new gone")
    )
    if evidence.findings.reminder and evidence.context.topic == "reminder" and not names_stop:
        return False  # "Cancel it" and "move it to 9" are about what was last spoken of.
    reading.proposals = [_as_proposal([command for one in built for command in one.readings[0]], reading.text)]
    return True


def _read_by_odds(reading: Reading, evidence: Evidence) -> bool:
    context, odds, findings = evidence.context, evidence.odds, evidence.findings
    if context.trip is None and (findings.has_purpose or odds["undo"] + odds["redo"] + odds["earlier_trip"] < 0.5):
        return False
    if findings.reminder and not odds["several"] > 0.5 and (context.topic == "reminder" or odds["remind"] > 0.05):
        return False
    if findings.facts and findings.places and not any(clause.has_unknown for clause in findings.clauses):
        return False  # The rules account for every word, and it changes nothing.
    guesses = guess_message(reading.text, evidence.words, context, odds)
    acting = [guess for guess in guesses if guess.commands and not isinstance(guess.commands[0], LeaveAlone)]
    idle = sum(guess.odds for guess in guesses if guess not in acting)
    if not acting or acting[0].odds < _WORTH_PROPOSING or sum(guess.odds for guess in acting) < idle:
        act = next(iter(odds))
        return odds[act] >= max(0.6, idle) and _ask_for_stop(reading, evidence, act)
    # Of two readings that are about as likely, the one that also hears a second request leads.
    fuller = (one for one in acting if set(one.commands) > set(acting[0].commands) and one.odds > acting[0].odds * 0.6)
    best = next(fuller, acting[0])
    acting = [best, *(guess for guess in acting if guess is not best)]
    others = tuple(guess.commands for guess in acting[1:4] if guess.odds >= _WORTH_OFFERING)
    # Someone else's wish may be told only to say no to it.
    is_reported = any(frame.has("hearsay") or frame.has("says") for frame in best.frames if frame.act in CHANGING_ACTS)
    is_likely = best.odds >= HIGH_ODDS and not (best.is_assumed or is_reported)
    reading.proposals = [Proposal(best.commands, "likely" if is_likely else "guess", reading.text, "learned", others)]
    reading.unread, reading.is_open = left_by_guess(best), True
    _read_other_parts(reading, best, context)
    return True


def _ask_for_stop(reading: Reading, evidence: Evidence, act: str) -> bool:
    """The act is plain, but not which stop it is about."""
    context, names_place = evidence.context, any(word.mark and word.mark.places for word in evidence.words)
    if act not in stops.BUILDERS or act == "add" or names_place or not context.has_plan:
        return False
    reading.proposals = [Proposal((Ask(kind="which", choices=context.offer),), "guess", reading.text, "learned")]
    reading.is_open = True
    return True


def _read_other_parts(reading: Reading, guess: Guess, context: Context) -> None:
    """A taste, a reminder or a search beside the edit."""
    for frame in guess.frames:
        if frame.act not in (*PLAN_ACTS, *_CHAT):
            part, words = Reading(reading.lang, text=frame.said), mark_words(frame.said, context)
            _read_by_general_rules(
                part, Evidence(find_in_message(frame.said, context), words, act_odds(words), context)
            )
            used = [one for one in part.proposals if not isinstance(one.commands[0], Talk | Ask)]
            reading.proposals += used
            reading.unread += part.unread
            reading.unplaced += part.unplaced


def _read_by_general_rules(reading: Reading, evidence: Evidence) -> None:
    findings, context, odds = evidence.findings, evidence.context, evidence.odds
    learned = read_again(reading.text, evidence)
    # An edit that could not be built is still no request for a plan, unless every word says that it is.
    is_plain = "plan" in findings.asks and (
        findings.lists_places or not any(one.has_unknown for one in findings.clauses)
    )
    idle = (*_CHAT, *(CHANGING_ACTS if context.has_plan and not is_plain else ()))
    chat = sum(odds[act] for act in odds if act in idle)
    proposals = weigh(propose(findings, context, is_chat=chat > (0.5 if context.has_plan else 0.8)), evidence)
    proposals += learned
    commands = [command for proposal in proposals for command in proposal.commands]
    if not any(
        isinstance(command, Talk) and command.remark != "unstored" for command in commands
    ):  # In case every write was ruled out.
        proposals.append(Proposal((Talk(remark="not_understood"),)))
    marks = [word.mark for word in evidence.words if word.mark]
    mentioned = {
        "places": tuple(place for mark in marks for place in mark.places[:1]),
        "days": tuple(day for mark in marks if mark.kind == "day" for day in mark.dates),
    }
    for index, proposal in enumerate(proposals):
        if isinstance(talk := proposal.commands[0], Talk) and talk.remark != "unstored":
            is_kept = odds["keep"] > 0.6 and not (context.has_model and context.has_plan)
            proposals[index] = Proposal((talk.replace(**mentioned, remark="left_alone" if is_kept else talk.remark),))
    reading.proposals, reading.unplaced = proposals, findings.unread
    reading.unread = [one for one in left_by_rules(findings, commands) if not any(one in p.words for p in learned)]


def _as_proposal(commands: Sequence[Command], words: str) -> Proposal:
    changes = tuple(command for command in commands if not isinstance(command, LeaveAlone))
    return Proposal(changes or (Talk(remark="left_alone"),), "sure", words)
