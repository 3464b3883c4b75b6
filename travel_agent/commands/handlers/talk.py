"""Commands that only call for words: a question back, what is remembered, small talk."""

from travel_agent.commands.handlers.records import as_reservation
from travel_agent.commands.handlers.requests import ask_for_city, take_up
from travel_agent.commands.vocabulary.base import Proposal, Query, Write
from travel_agent.commands.vocabulary.listing import command_from
from travel_agent.commands.vocabulary.steering import Ask, HoldBookings, Resume, Talk
from travel_agent.common.days import format_day
from travel_agent.common.texts import join_words, say
from travel_agent.places.cities import city_named
from travel_agent.places.guide import guide_keys
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.trips.booking_wording import describe_booking
from travel_agent.trips.trip import Trip
from travel_agent.trips.wording import escape_markdown

_SAID_BY_CODE = ("left_alone", "forget_all", "nothing_to_forget", "nothing_running")
_MOST_CHOICES = 6


def ask(turn: Turn, command: Ask) -> None:
    waiting = Question(kind=command.kind, text=command.text, at=command.at)
    turn.reply.feedback = command.feedback
    if command.goal:
        take_up(turn, command.goal)
    if command.kind == "city" and command.goal:
        ask_for_city(turn)
    elif command.kind == "city":
        turn.ask(waiting, turn.say("nothing_to_repeat"))
    elif command.kind == "day":
        text = turn.say("past_day", day=format_day(turn.lang, command.day)) if command.day else turn.say("no_such_day")
        turn.ask(waiting, text, turn.say("today"), turn.say("tomorrow"))
    elif command.kind == "which":
        names = [place.name(turn.lang) for place in command.choices][:_MOST_CHOICES]
        turn.ask(waiting, turn.say("which_card" if names else "which_place"), *names)
    else:
        turn.ask(
            waiting, turn.say({"who": "who", "time": "when_to_remind", "reminder": "which_reminder"}[command.kind])
        )


def resume(turn: Turn, _: Resume) -> None:
    interrupted, agenda = turn.state.interrupted, turn.agenda
    if interrupted is None:
        return
    commands = list(map(command_from, interrupted.calls))
    agenda.queries += [command for command in commands if isinstance(command, Query)]
    agenda.writes += [Proposal((command,)) for command in commands if isinstance(command, Write)]
    agenda.held += [Proposal(tuple(map(command_from, calls)), "guess") for calls in interrupted.guesses]
    agenda.wants_model, agenda.resumed, turn.fetches.resumes = interrupted.wants_model, interrupted.asked, True
    turn.heard.texts.insert(-1, interrupted.asked)
    turn.reply.lead.append(turn.say("resuming"))
    if agenda.wants_model and agenda.is_empty:
        turn.reply.is_advice, turn.reply.fallback = True, turn.say("general")


def talk(turn: Turn, command: Talk) -> None:
    """A model answers whatever has not been answered already."""
    reply, remark = turn.reply, command.remark
    if remark == "unstored":
        reply.lead.insert(0, turn.say(remark))
        return
    if remark == "cities":
        names = sorted(city_named(key).name(turn.lang) for key in guide_keys())
        reply.lead.append(turn.say("guide_cities", count=len(names), cities=join_words(turn.lang, names)))
        return
    is_answered = bool(reply.lead or reply.fallback or reply.wordings or reply.proposal or turn.state.question)
    if not turn.agenda.is_empty or (is_answered and remark not in ("general", "forget_all")):
        return
    if remark in _SAID_BY_CODE:
        reply.lead.append(turn.say(remark))
        return
    turn.agenda.wants_model, reply.fallback = True, turn.say(remark)
    reply.is_advice = remark in ("general", "noted", "not_understood")
    if reply.is_advice and turn.state.goal == "plan" and (trip := turn.trip):
        name = "plan_question" if remark == "general" else "plan_remark"
        reply.fallback = turn.say(name if turn.services.model is None else "left_alone")
        reply.offers = _likely_actions(turn, command, trip)


def _likely_actions(turn: Turn, command: Talk, trip: Trip) -> list[str]:
    """Messages that the rules are sure of, for what was mentioned."""
    planned, actions = {stop.place.id for _, stop in trip.stops()}, []
    for place in command.places[:1]:
        turn.state.offer.focus = place
        turn.state.offer.remember([place])
        names = ("about", "remove", "swap") if place.id in planned else ("about", "add")
        actions += [turn.say(f"action_{name}", place=place.name(turn.lang)) for name in names]
    for number in [number for number, day in enumerate(trip.days, 1) if day.date in command.days][:1]:
        actions += [turn.say(f"action_{name}", number=number) for name in ("day", "lighten", "fill")]
    return [*actions[:4], turn.say("action_show")]


def hold_bookings(turn: Turn, command: HoldBookings) -> None:
    turn.state.held_bookings += [one.as_call() for one in command.bookings]
    if told := [describe_booking(turn.lang, as_reservation(one, None)) for one in command.bookings]:
        turn.reply.lead.append(say(turn.lang, "bookings.held_for_plan", bookings=escape_markdown("; ".join(told))))
    else:
        turn.agenda.wants_model, turn.reply.fallback = True, say(turn.lang, "bookings.unread")
