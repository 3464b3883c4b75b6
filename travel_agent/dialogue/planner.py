"""The built-in planner: from a reading to the loop's next steps. It needs no key and no network."""

from datetime import date

from travel_agent.commands.handlers import reactions
from travel_agent.commands.handlers.candidates import public_wishes
from travel_agent.commands.handlers.memory import recall
from travel_agent.commands.handlers.weather import MOST_DAYS
from travel_agent.commands.lookups import city_of
from travel_agent.common.days import format_day
from travel_agent.common.preferences import Preferences
from travel_agent.dialogue.errands import (
    direct_plan_edit,
    direct_plan_talk,
    direct_reminder,
    note_itinerary,
    stated_start,
)
from travel_agent.places.limits import NEED_FIELDS
from travel_agent.places.place import Place
from travel_agent.readers.rules.reading import Reading
from travel_agent.task.limits import effective_preferences
from travel_agent.task.state import DEFAULT_COUNT, Goal, Question
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown

# Of several things asked at once, the first of these leads.
_GOALS: tuple[Goal, ...] = ("plan", "destinations", "search", "eat", "stay", "weather")


def decide(turn: Turn, reading: Reading, waiting: Question, *, limits_before: Preferences) -> None:
    """`waiting` holds this message, in case a question must be asked before it can be acted on."""
    state, asks = turn.state, reading.asks
    if reading.reminder:
        direct_reminder(turn, reading, waiting)
        if not asks & set(_GOALS):
            return
    if "resume" in asks and state.interrupted:
        _resume(turn)
    elif "recall" in asks:
        turn.lead.append(recall(turn))
    elif reading.unknown_person and not asks & set(_GOALS):
        turn.ask(waiting.replace(kind="who"), turn.say("who"))
    elif reading.trip.topic:
        direct_plan_talk(turn, reading)
    elif direct_plan_edit(turn, reading, waiting):
        return
    elif _note_request(turn, reading) and not _react(turn, reading, waiting):
        if goal := _choose_goal(turn, reading, limits_before):
            _pursue(turn, goal, reading)
        elif not turn.calls:
            _converse(turn, reading)


def _note_request(turn: Turn, reading: Reading) -> bool:
    """Takes the message's city, day and conditions into the state. False when the day cannot be used."""
    state, today = turn.state, turn.now.date()
    named = [place for place in reading.places if place not in state.offer]
    if state.goal == "destinations" and reading.city and not (reading.day or state.day):
        reading.month = reading.month or state.month  # The month that the city was suggested for.
    if reading.city and not ("general" in reading.asks and "vague" not in reading.asks and state.offer):
        state.move_to(reading.city)
    elif named and not reading.rating and reading.reason != "visited":
        state.move_to(city_of(turn, named[0]))
    state.remember_places(reading.places)
    state.origin, state.days = reading.origin or state.origin, reading.days or state.days
    state.aversions = list(dict.fromkeys([*state.aversions, *reading.leanings]))
    note_itinerary(turn, reading)
    if state.day and state.day < today and not reading.day:
        turn.lead.append(turn.say("day_has_passed", day=format_day(turn.lang, state.day)))
        state.day = None
    # The weather of "day 2" does not make it the first.
    is_aside = reading.trip.day_number and "weather" in reading.asks and not state.trip_id
    if reading.day and reading.day != state.day and not is_aside:
        state.day, state.passed = reading.day, []
    elif reading.month and reading.city and reading.month != turn.day.month and "general" not in reading.asks:
        state.day = date(today.year + (reading.month < today.month), reading.month, 1)
        turn.lead.append(turn.say("assumed_day", day=format_day(turn.lang, state.day)))
    if reading.needs_clock or (reading.day and reading.day < today):
        state.goal = next((goal for goal in _GOALS if goal in reading.asks), state.goal)
        text = turn.say("past_day", day=format_day(turn.lang, reading.day)) if reading.day else turn.say("no_such_day")
        turn.ask(Question(kind="day"), text, turn.say("today"), turn.say("tomorrow"))
        return False
    return True


def _react(turn: Turn, reading: Reading, waiting: Question) -> bool:
    """Handles what is said or asked about particular places. True when that is all there is to do."""
    state, feedback = turn.state, reading.feedback
    if state.goal == "destinations" and not (state.offer or reading.places or reading.facts):
        return False
    places = reading.places or (list(state.offer) if reading.points_at_all else [])
    turn.feedback = feedback or turn.feedback
    if len(places) == 1 or (places and reading.places):
        turn.referent = state.focus = places[0]
    if feedback == "accepted" and not places and state.goal == "plan":
        state.stage = "done"
        turn.lead.append(turn.say("thanks"))
        return True
    if feedback == "accepted":
        state.refused += [place.id for place in reading.turned_down]
        reactions.accept(turn, places)
    if not places and (reading.facts or reading.rating or feedback in ("accepted", "sold_out")):
        _ask_which(turn, waiting)
        return True
    if reading.rating:
        reactions.rate(turn, places[0], reading.rating, reading.comment)
        return True
    if reading.facts and feedback in (None, "accepted"):
        _answer_facts(turn, places, reading)
        return True
    if feedback == "sold_out":
        reactions.mark_gone(turn, places, closed=reading.closed)
        _search(turn, like=places[0])
        return True
    if feedback == "rejected":
        reactions.reject(turn, reading)
    elif feedback == "more":
        reactions.pass_over(turn)
    return feedback == "accepted" and not reading.asks & {"plan", "weather", "eat", "stay"}


def _ask_which(turn: Turn, waiting: Question) -> None:
    names = [place.name(turn.lang) for place in turn.state.offer][:6]
    turn.ask(waiting, turn.say("which_card" if names else "which_place"), *names)


def _answer_facts(turn: Turn, places: list[Place], reading: Reading) -> None:
    facts = reading.facts
    if facts == ["address"] and len(reading.places) == 2 and (km := places[0].distance_km(places[1])) is not None:
        one, other = (escape_markdown(place.name(turn.lang)) for place in places)
        turn.lead.append(turn.say("apart", one=one, other=other, km=f"{max(km, 0.1):.1f}"))
        return
    trip = None if reading.day else turn.trip
    planned = {stop.place.id: day.date for day, stop in trip.stops()} if trip else {}
    if "other" in facts and reading.people and (needs := _needs_asked_about(turn, reading)):
        facts = list(dict.fromkeys((*needs, *(fact for fact in facts if fact != "other"))))
    others = [fact for fact in facts if fact not in ("hours", "booking")]
    for place in places[:5]:
        if others:
            turn.plan("describe_place", place=place.id, facts=others)
        if len(others) < len(facts):
            turn.plan("check_availability", place=place.id, date=planned.get(place.id, turn.day).isoformat())
    turn.wants_model = bool(others)


def _needs_asked_about(turn: Turn, reading: Reading) -> list[str]:
    """ "Is it all right for her?" asks about what she needs."""
    asked = turn.state.model_copy(update={"party": reading.people, "children": None, "seniors": None})
    needs = effective_preferences(turn.profile, asked, turn.home_currency).special_requirements
    return [NEED_FIELDS[need] for need in needs if need in NEED_FIELDS]


def _choose_goal(turn: Turn, reading: Reading, limits_before: Preferences) -> Goal | None:
    state, asks = turn.state, reading.asks
    changed = turn.limits() != limits_before
    if any(call.arguments.get("action") == "undo" for call in turn.calls) and not asks & set(_GOALS):
        return None  # The plan comes back with the limits that it had.
    if "repeat" in asks and not asks & set(_GOALS):
        return state.goal or ("search" if reading.city else None)
    if state.goal == "destinations" and not reading.city and (reading.month or asks & {"search"} or reading.feedback):
        return "destinations"
    if reading.month and not reading.city and "search" in asks:
        return "destinations"
    if state.goal == "plan" and (reading.trip.fixes_something or reading.trip.free):
        return "plan"
    if named := next((goal for goal in _GOALS if goal in asks), None):
        return named
    # With no model to ask, a question about a city that the rules cannot place is best met with its sights.
    if "general" in asks and not changed and not ("vague" in asks and reading.city and turn.services.model is None):
        return None
    if state.goal == "plan" and state.trip_id and reading.leanings and not (reading.kinds or reading.places):
        return "plan"
    if (
        reading.feedback
        or reading.kinds
        or reading.part
        or reading.indoor is not None
        or (reading.leanings and state.city)
    ):
        return "search"
    if reading.places:
        return "plan" if state.goal == "plan" and state.trip_id else "search"
    is_follow_up = reading.city or reading.day or reading.days or reading.count
    if is_follow_up and (state.goal or reading.city):
        return state.goal if state.goal and state.goal != "destinations" else "search"
    if state.goal == "plan" and state.city:
        # A new liking alone is no reason to tear up a plan.
        binds = turn.limits().replace(attraction_types=()) != limits_before.replace(attraction_types=())
        return "plan" if binds or (changed and not state.trip_id) else None
    return "search" if changed and state.goal == "search" and state.city and state.stage != "done" else None


def _pursue(turn: Turn, goal: Goal, reading: Reading) -> None:
    state, asks = turn.state, reading.asks
    is_aside = goal in ("eat", "stay") or (goal == "weather" and state.goal == "plan" and not reading.city)
    if goal != state.goal and "destinations" in (goal, state.goal):
        state.passed = []
    if not is_aside or state.city is None:
        state.goal = goal
    state.topic = goal
    turn.wants_model = goal not in ("plan", "destinations")
    if goal == "search":
        _note_conditions(turn, reading)
    if goal == "destinations":
        state.month = reading.month or (reading.day.month if reading.day else state.month)
        turn.plan("suggest_destinations", month=state.month)
    elif state.city is None:
        turn.ask(Question(kind="city"), turn.say("which_city_at_all"), *turn.say("example_cities").split("|"))
    elif goal == "plan":
        cities = [city for city, _ in state.itinerary.legs] or [state.city]
        start = stated_start(turn, reading)
        state.day = state.itinerary.start = start or (state.itinerary.start if state.trip_id else state.day)
        turn.calls = [call for call in turn.calls if call.tool not in ("get_attraction", "get_weather")]
        turn.plan(
            "plan_trip",
            cities=[city.name(turn.lang) for city in cities],
            days=state.days,
            start=state.day and state.day.isoformat(),
            afresh=bool(state.trip_id and _wants_other_places(reading)) or None,
        )
    else:
        city = state.city.name(turn.lang)
        if goal == "search":
            named = reading.places[0] if reading.places and reading.feedback != "rejected" else None
            nearby = "far" in reading.leanings
            _search(turn, like=named if nearby else None, first=None if nearby or reading.feedback else named)
        elif "weather" in asks or goal == "weather":
            day, days = reading.day or turn.day, reading.days or reading.days_covered
            turn.plan("get_weather", city=city, date=day.isoformat(), days=days and min(days, MOST_DAYS))
        for topic in ("eat", "stay"):
            if topic == goal or topic in asks:
                turn.plan("get_food_or_stay", city=city, topic=topic)


def _wants_other_places(reading: Reading) -> bool:
    likes = any(edit.key == "attraction_types" for edit in (*reading.lasting, *reading.wishes))
    is_asked = reading.trip.anew or (likes and "plan" in reading.asks)
    return bool(is_asked or reading.leanings or reading.kinds or reading.feedback)


def _note_conditions(turn: Turn, reading: Reading) -> None:
    """A fresh request starts from the best places again; a follow-up keeps the last one's shape."""
    state = turn.state
    is_fresh = "search" in reading.asks and not reading.feedback and "repeat" not in reading.asks
    narrows = bool(reading.wishes or reading.leanings or reading.indoor is not None) and not reading.city
    if is_fresh:
        state.passed, state.count = [], DEFAULT_COUNT
    if reading.kinds or (is_fresh and not narrows):
        state.kinds = list(dict.fromkeys(reading.kinds))
    if reading.indoor is not None or (is_fresh and reading.city):
        state.indoor = reading.indoor
    if reading.part or (is_fresh and (reading.city or reading.day)):
        state.part, state.passed = reading.part, []
    state.count = reading.count or state.count


def _search(turn: Turn, *, like: Place | None = None, first: Place | None = None) -> None:
    state = turn.state
    city, day = state.city.name(turn.lang) if state.city else "", turn.day.isoformat()
    state.goal, turn.wants_model = "search", True
    if first:
        turn.plan("check_availability", place=first.id, date=day)
    turn.plan("get_weather", city=city, date=day)
    turn.plan(
        "get_attraction",
        city=city,
        date=day,
        preferences=public_wishes(turn) or None,
        like=like and like.id,
        first=first and first.id,
    )


def _resume(turn: Turn) -> None:
    if interrupted := turn.state.interrupted:
        turn.calls += interrupted.calls
        turn.wants_model = interrupted.wants_model
        turn.resumed = interrupted.asked
        turn.lead.append(turn.say("resuming"))


def _converse(turn: Turn, reading: Reading) -> None:
    """Nothing to look up. A model answers whatever the rules have not already."""
    asks = reading.asks
    if reading.forbids and not (turn.lead or asks & {"general", "forget", "forget_all"}):
        turn.lead.append(turn.say("left_alone"))
    elif "forget_all" in asks:
        turn.lead.append(turn.say("forget_all"))
    elif "forget" in asks and not turn.lead and not (reading.lasting or reading.wishes):
        turn.lead.append(turn.say("nothing_to_forget"))
    elif "repeat" in asks:
        turn.ask(Question(kind="city"), turn.say("nothing_to_repeat"))
    elif "general" in asks or not (turn.lead or turn.fallback or asks & {"stop", "resume"}):
        turn.wants_model = True
        small_talk = next((ask for ask in ("general", "help", "thanks", "greeting") if ask in asks), None)
        noted = "noted" if reading.about_someone_else or reading.people else "not_understood"
        turn.fallback = turn.say(small_talk or noted)
        turn.is_advice = small_talk in (None, "general")
    else:
        turn.fallback = turn.fallback or (turn.say("nothing_running") if asks & {"stop", "resume"} else "")
