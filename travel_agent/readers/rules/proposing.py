"""The general rules' findings as commands. Each subject gives its own, and none of them is carried out here."""

from dataclasses import replace

from travel_agent.commands.vocabulary import steering, writes
from travel_agent.commands.vocabulary.base import Command
from travel_agent.commands.vocabulary.plan_edits import MarkSoldOut, Replan, SetMiddayRest, SwapStop
from travel_agent.commands.vocabulary.steering import Goal, Remark
from travel_agent.common.folding import fold_name
from travel_agent.readers.context import Context
from travel_agent.readers.rules.findings import Findings, TripWords
from travel_agent.readers.rules.reminder_commands import reminder_commands
from travel_agent.trips.brief import Brief

# Of several things asked at once, the first of these leads.
_GOALS: tuple[Goal, ...] = ("plan", "destinations", "search", "eat", "stay", "weather")


def propose(findings: Findings, context: Context, *, is_chat: bool = False) -> list[Command]:
    """`is_chat`: the learned reader takes it for a remark or an open question, so a mere mention asks for nothing."""
    asks, commands = findings.asks, _memory(findings)
    commands += [steering.Focus(people=tuple(findings.people))] if findings.people else []
    has_goal = bool(asks & set(_GOALS))
    if findings.reason == "visited" and findings.places and not set(findings.places) & set(context.offer):
        commands.append(steering.MarkVisited(places=tuple(findings.places)))
        findings = replace(findings, places=[], feedback=None, reason=None, legs=findings.legs * has_goal)
        if not has_goal:
            return [*commands, steering.Talk(remark="noted")]
    elif findings.reason == "visited" and findings.places and context.has_plan:
        commands.append(steering.MarkVisited(places=tuple(findings.places)))
    if findings.reminder:
        commands += reminder_commands(findings.reminder, findings, context)
        if not has_goal:
            return commands
    if "resume" in asks and context.is_interrupted:
        return [*commands, steering.Resume()]
    if "cities" in asks:
        return [*commands, steering.Talk(remark="cities")]
    if findings.region and "weather" in asks:
        findings = replace(findings, legs=[(findings.region.cities_for(1)[0], None)])
    elif (
        findings.region
        and "general" not in asks
        and (asks & {"plan", "search", "destinations"} or findings.days or (not findings.has_purpose and not is_chat))
    ):
        focus = steering.Focus(origin=findings.origin, day=findings.day, days=findings.days)
        return [*commands, focus, *_brief(findings, context, "plan"), steering.ProposeCities(region=findings.region)]
    if "history" in asks:
        return [*commands, steering.RecallSuggestions(city=findings.city, around=findings.day)]
    if "recall" in asks:
        return [*commands, steering.Recall()]
    if findings.unknown_person and not has_goal:
        return [*commands, steering.Ask(kind="who")]
    if "undo" in asks and not has_goal and not (findings.lasting or findings.wishes):
        return commands
    return commands + _request(findings, context, is_chat=is_chat)


def _memory(findings: Findings) -> list[Command]:
    wishes = writes.SetWishes(
        edits=tuple(findings.wishes),
        coming=tuple(findings.coming),
        staying_home=tuple(findings.staying_home),
        alone=findings.alone,
        children=findings.children,
        seniors=findings.seniors,
    )
    return [
        *([writes.Undo()] if "undo" in findings.asks else []),
        *([writes.Remember(edits=tuple(findings.lasting))] if findings.lasting else []),
        *([wishes] if wishes != writes.SetWishes() else []),
        *([writes.MakePrivate()] if "private" in findings.asks else []),
        *([writes.MoveFacts(owner=findings.mistaken[0], to=findings.mistaken[1])] if findings.mistaken else []),
        *([steering.Talk(remark="unstored")] if "unstored" in findings.asks else []),
    ]


def _request(findings: Findings, context: Context, *, is_chat: bool) -> list[Command]:
    today = context.now.date() if context.now else None
    reactions, is_all = _reactions(findings, context, is_chat=is_chat)
    goal = None if is_all else _goal(findings, context, is_chat=is_chat)
    commands: list[Command] = [_focus(findings, context, goal), *_brief(findings, context, goal)]
    if (findings.needs_clock or (findings.day and today and findings.day < today)) and (goal or not context.has_plan):
        named = next((goal for goal in _GOALS if goal in findings.asks), None)
        return [*commands, steering.Ask(kind="day", goal=named, day=findings.day)]
    if goal:
        return [*commands, *reactions, *_pursue(goal, findings, context)]
    if context.has_plan and findings.trip.midday_rest and not is_chat:
        reactions.append(SetMiddayRest())
    return [*commands, *reactions, *([] if is_all else [_talk(findings, is_chat=is_chat)])]


def _focus(findings: Findings, context: Context, goal: Goal | None) -> steering.Focus:
    """Beside a plan, only a request for something else moves the search."""
    asks, places = findings.asks, tuple(findings.places)
    if context.has_plan and goal not in ("search", "plan", "destinations"):
        return steering.Focus(places=places)
    is_aside = "general" in asks and "vague" not in asks and bool(context.offer)
    named = [
        place for place in places if place not in context.offer and not findings.rating and findings.reason != "visited"
    ]
    is_numbered = findings.trip.day_number and "weather" in asks  # The weather of "day 2" does not make it the first.
    return steering.Focus(
        city=None if is_aside else findings.city,
        near=named[0] if named else None,
        origin=findings.origin,
        day=None if is_numbered else findings.day,
        days=findings.days,
        month=None if "general" in asks else findings.month,
        places=places,
        leanings=tuple(findings.leanings),
    )


def _brief(findings: Findings, context: Context, goal: Goal | None) -> list[Command]:
    if context.has_plan and goal != "plan":
        return []
    words, places = (
        findings.trip,
        findings.places if goal == "plan" and not (findings.facts or findings.feedback) else [],
    )
    stay = fold_name(words.stay or "")
    wanted = [
        place
        for place in places
        if place not in words.unwanted
        and not (stay and stay in map(fold_name, (place.name_zh, place.name_en, *place.aliases)))
    ]
    brief = Brief(
        legs=tuple(findings.legs),
        wanted=tuple(wanted),
        unlisted=tuple(words.unlisted if goal == "plan" else ()),
        tickets=tuple(words.bookings),
        free=tuple(words.free),
        **{name: getattr(words, name) for name in ("arrival", "departure", "stay", "midday_rest", "day_start")},
    )
    unwanted = tuple(place for place in places if place in words.unwanted)
    return [steering.AddToBrief(brief=brief, unwanted=unwanted)] if brief != Brief() or unwanted else []


def _reactions(findings: Findings, context: Context, *, is_chat: bool) -> tuple[list[Command], bool]:
    """What is said or asked about particular places, and whether that is all there is to do."""
    feedback, named = findings.feedback, tuple(findings.places)
    if context.goal == "destinations" and not (context.offer or named or findings.facts):
        return [], False
    places = named or (context.offer if findings.points_at_all else ())
    stops = [
        place for place in named if context.trip and any(stop.place.id == place.id for _, stop in context.trip.stops())
    ]
    if feedback == "sold_out" and stops:
        return [MarkSoldOut(place=place.id) for place in stops], True
    if context.has_plan and feedback == "rejected" and not findings.leanings:
        return [SwapStop(place=place.id, easier=findings.reason == "tiring") for place in stops], bool(
            stops
        ) and not is_chat
    if context.has_plan and feedback in ("accepted", "sold_out"):
        is_content = feedback == "accepted" and not (named or is_chat or "plan" in findings.asks)
        return ([steering.React(feedback="accepted")], True) if is_content else ([], False)
    if not places and (findings.facts or findings.rating or feedback in ("accepted", "sold_out")):
        if is_chat and context.has_plan:
            return [], False
        return [steering.Ask(kind="which", choices=context.offer, feedback=feedback)], True
    if findings.rating:
        return [steering.Rate(place=places[0], rating=findings.rating, comment=findings.comment)], True
    commands: list[Command] = []
    if feedback:
        details = {"reason": findings.reason, "turned_down": tuple(findings.turned_down), "closed": findings.closed}
        about = places if len(places) == 1 else named
        commands.append(steering.React.model_validate({"feedback": feedback, "places": about, **details}))
    if findings.facts and feedback in (None, "accepted"):
        facts, people = tuple(findings.facts), tuple(findings.people)
        return [
            *commands,
            steering.AskFacts(places=places, facts=facts, named=bool(named), people=people, day=findings.day),
        ], True
    if feedback == "sold_out":
        return [*commands, steering.Search(like=places[0])], True
    return commands, feedback == "accepted" and not findings.asks & {"plan", "weather", "eat", "stay"}


def _goal(findings: Findings, context: Context, *, is_chat: bool) -> Goal | None:
    asks, goal = findings.asks, context.goal
    named = next((one for one in _GOALS if one in asks), None)
    if "repeat" in asks and not named and not context.has_plan:
        return goal or ("search" if findings.city else None)
    if goal == "destinations" and not findings.city and (findings.month or "search" in asks or findings.feedback):
        return "destinations"
    if findings.month and not findings.city and "search" in asks:
        return "destinations"
    if context.has_plan and is_chat:
        return named if named in ("weather", "eat", "stay") else None
    if named:
        return named
    return (
        _goal_beside_plan(findings, context) if context.has_plan else _implied_goal(findings, context, is_chat=is_chat)
    )


def _goal_beside_plan(findings: Findings, context: Context) -> Goal | None:
    is_elsewhere = findings.city and all(
        day.city.key != findings.city.key for day in (context.trip.days if context.trip else ())
    )
    if context.topic == "weather" and (findings.city or findings.day or findings.trip.day_number):
        return "weather"
    if findings.leanings and not (findings.kinds or findings.places):
        return "plan"
    if is_elsewhere and "general" not in findings.asks:
        return "plan" if findings.days or findings.asks & {"correct", "repeat"} else "search"
    return "search" if findings.feedback == "more" or findings.kinds else None


def _implied_goal(findings: Findings, context: Context, *, is_chat: bool) -> Goal | None:
    asks, goal = findings.asks, context.goal
    if goal == "plan" and findings.trip != TripWords():
        return "plan"
    # With no model to ask, a question about a city that the rules cannot place may well be about its sights.
    is_placed = findings.city or (context.home and findings.day)
    is_about_sights = "vague" in asks and is_placed and not (context.has_model or is_chat)
    if "general" in asks and not is_about_sights and not (findings.wishes or findings.lasting):
        return None
    narrows = findings.kinds or findings.part or findings.indoor is not None or (findings.leanings and context.city)
    if findings.feedback or narrows or findings.places:
        return "search"
    is_at_home = context.home and findings.day and "vague" in asks and not is_chat
    if (findings.city or findings.day or findings.days or findings.count) and (goal or findings.city or is_at_home):
        return goal if goal and goal != "destinations" else "search"
    return None


def _pursue(goal: Goal, findings: Findings, context: Context) -> list[Command]:
    asks = findings.asks
    if goal == "plan":
        return _plan(findings, context)
    commands: list[Command] = [_search(findings)] if goal == "search" else []
    city, days = findings.city if context.has_plan else None, findings.days or findings.days_covered
    for topic in ("destinations", "weather", "eat", "stay"):
        if topic == goal or (topic in asks and goal != "destinations" and (topic, goal) != ("weather", "search")):
            near = findings.near or (findings.places[0].id if findings.places else None)
            values = {"near": near, "city": city, "day": findings.day, "days": days, "month": findings.month}
            commands.append(steering.AskAbout.model_validate({"topic": topic, "leads": topic == goal, **values}))
    return commands


def _plan(findings: Findings, context: Context) -> list[Command]:
    named = [city for city, _ in findings.legs]
    held = (
        [leg.city for leg in context.trip.request.legs]
        if context.trip and context.has_plan
        else list(context.brief_cities)
    )
    # To name the first city again does not drop the others.
    is_same = len(named) == 1 and held[:1] and held[0].key == named[0].key and not (context.has_plan and findings.days)
    cities = held if is_same or (held and not named) else named
    likes = any(edit.key == "attraction_types" for edit in (*findings.lasting, *findings.wishes))
    afresh = bool(findings.trip.anew or (likes and "plan" in findings.asks) or findings.leanings or findings.kinds)
    if context.has_plan and afresh and not (named or findings.days or findings.day or findings.places):
        return [Replan()]
    if not (cities or context.city or context.home or findings.places):
        return [steering.Ask(kind="city", goal="plan")]
    names = tuple(city.name(findings.lang) for city in cities)
    # Its handler words the refusal of too many cities.
    return [writes.PlanTrip.model_construct(cities=names, days=findings.days, start=findings.day, afresh=afresh)]


def _search(findings: Findings) -> steering.Search:
    fresh = "search" in findings.asks and not findings.feedback and "repeat" not in findings.asks
    narrows = bool(findings.wishes or findings.leanings or findings.indoor is not None) and not findings.city
    named = findings.places[0] if findings.places and findings.feedback != "rejected" else None
    is_nearby = "far" in findings.leanings
    return steering.Search(
        fresh=fresh,
        kinds=tuple(dict.fromkeys(findings.kinds)) if findings.kinds or (fresh and not narrows) else None,
        indoor="either" if findings.indoor is None and fresh and findings.city else findings.indoor,
        part=findings.part or ("any" if fresh and (findings.city or findings.day) else None),
        count=findings.count,
        near=findings.near,
        like=named if is_nearby else None,
        first=None if is_nearby or findings.feedback else named,
    )


def _talk(findings: Findings, *, is_chat: bool) -> Command:
    asks = findings.asks
    if "repeat" in asks and not is_chat:
        return steering.Ask(kind="city")
    remarks: dict[Remark, object] = {
        "forget_all": "forget_all" in asks,
        "nothing_to_forget": "forget" in asks and not (findings.lasting or findings.wishes),
        "general": "general" in asks or (is_chat and any(clause.question for clause in findings.clauses)),
        "nothing_running": asks & {"stop", "resume"},
        "help": "help" in asks,
        "thanks": "thanks" in asks,
        "greeting": "greeting" in asks,
        "noted": findings.about_someone_else or findings.people,
    }
    return steering.Talk(remark=next((remark for remark, holds in remarks.items() if holds), "not_understood"))
