"""Commands that say what is being looked for. They move the search, and call for the queries that answer it."""

from datetime import date

from travel_agent.commands.lookups import city_of
from travel_agent.commands.vocabulary import queries
from travel_agent.commands.vocabulary.steering import (
    AddToBrief,
    AskAbout,
    AskFacts,
    Focus,
    Goal,
    Pin,
    ProposeCities,
    Search,
)
from travel_agent.commands.vocabulary.writes import PlanTrip
from travel_agent.common.days import format_day
from travel_agent.common.texts import join_words, say
from travel_agent.common.units import format_distance
from travel_agent.places.limits import NEED_FIELDS
from travel_agent.task.limits import effective_preferences
from travel_agent.task.state import DEFAULT_COUNT, Question
from travel_agent.task.turn import Turn
from travel_agent.trips.brief import Brief
from travel_agent.trips.planner import split_days
from travel_agent.trips.trip import MAX_DAYS
from travel_agent.trips.wording import escape_markdown

_USUAL_DAYS_A_CITY = 3


def focus(turn: Turn, command: Focus) -> None:
    state, search, today = turn.state, turn.state.search, turn.now.date()
    month = command.month
    if state.goal == "destinations" and command.city and not (command.day or search.day):
        month = month or search.month  # The month that the city was suggested for.
    if city := command.city or (command.near and city_of(turn, command.near)):
        state.move_to(city)
    state.offer.remember(list(command.places))
    state.recent_people, turn.reply.referent = list(command.people) or state.recent_people, command.referent
    search.origin, search.days = command.origin or search.origin, command.days or search.days
    state.rejections.aversions = list(dict.fromkeys([*state.rejections.aversions, *command.leanings]))
    if search.day and search.day < today and not command.day:
        if state.goal != "plan" or not state.trip_id:
            turn.reply.lead.append(turn.say("day_has_passed", day=format_day(turn.lang, search.day)))
        search.day = None
    if command.day and command.day != search.day:
        search.day, state.offer.passed = command.day, []
    elif month and command.city and month != turn.day.month:
        search.day = date(today.year + (month < today.month), month, 1)
        turn.reply.lead.append(turn.say("assumed_day", day=format_day(turn.lang, search.day)))


def add_to_brief(turn: Turn, command: AddToBrief) -> None:
    turn.state.brief = turn.state.brief.with_more(command.brief)
    turn.state.offer.refused += [place.id for place in command.unwanted]


def search_places(turn: Turn, command: Search) -> None:
    state, search = turn.state, turn.state.search
    take_up(turn, "search")
    if command.fresh:
        state.offer.passed, search.count = [], DEFAULT_COUNT
    search.kinds = search.kinds if command.kinds is None else list(command.kinds)
    if command.indoor is not None:
        search.indoor = None if command.indoor == "either" else command.indoor
    if command.part is not None:
        search.part, state.offer.passed = None if command.part == "any" else command.part, []
    search.count, turn.agenda.wants_model = command.count or search.count, True
    search.city = search.city or turn.home
    if search.city is None:
        ask_for_city(turn)
        return
    city, day, first = search.city.name(turn.lang), turn.day, command.first
    if first:
        turn.reply.referent = first
        turn.agenda.look_up(queries.CheckAvailability(place=first.id, date=day))
    turn.reply.referent = turn.reply.referent or command.like
    turn.agenda.look_up(queries.GetWeather(city=city, date=day))
    turn.agenda.look_up(
        queries.GetAttraction(
            city=city,
            date=day,
            like=command.like and command.like.id,
            first=first and first.id,
            near=command.near,
        )
    )


def ask_about(turn: Turn, command: AskAbout) -> None:
    """Food and lodging never end a search, and nothing here ends the talk about a plan."""
    state, search, topic, trip = turn.state, turn.state.search, command.topic, turn.trip
    if command.leads:
        is_aside = topic in ("eat", "stay") or (topic == "weather" and state.goal == "plan")
        take_up(turn, topic if search.city is None or not is_aside else state.goal)
        state.topic, turn.agenda.wants_model = topic, topic != "destinations"
    if topic == "destinations":
        search.month = command.month or (command.day.month if command.day else search.month)
        turn.agenda.look_up(queries.SuggestDestinations(month=search.month))
        return
    on_that_day = (day.city for day in (trip.days if trip and state.goal == "plan" else ()) if day.date == command.day)
    search.city = search.city or (None if command.city else turn.home)
    city = command.city or next(on_that_day, search.city)
    if city is None:
        ask_for_city(turn)
    elif topic == "weather":
        days = min(command.days or 1, queries.MOST_FORECAST_DAYS)
        turn.agenda.look_up(queries.GetWeather(city=city.name(turn.lang), date=command.day or turn.day, days=days))
    else:
        turn.agenda.look_up(queries.GetFoodOrStay(city=city.name(turn.lang), topic=topic, near=command.near))


def propose_cities(turn: Turn, command: ProposeCities) -> None:
    search, lang = turn.state.search, turn.lang
    cities = command.region.cities_for(search.days)
    legs = split_days(cities, min(search.days or _USUAL_DAYS_A_CITY * len(cities), MAX_DAYS))
    names = tuple(city.name(lang) for city in cities)
    plan = PlanTrip(cities=names, days_in_each=tuple(leg.days for leg in legs), start=search.day)
    split = join_words(lang, (say(lang, "trips.leg", days=leg.days, city=leg.city.name(lang)) for leg in legs))
    others = [city.name(lang) for city in command.region.cities_for(None)]
    take_up(turn, "plan")
    text = turn.say("region_split", region=command.region.name(lang), split=split)
    turn.ask(Question(kind="offer", options=((plan.as_call(),),)), text, turn.say("yes"), *others)


def pin(turn: Turn, command: Pin) -> None:
    turn.state.offer.remember([command.place])
    turn.state.offer.focus = turn.reply.referent = command.place
    if turn.trip is None:
        turn.state.brief = turn.state.brief.with_more(Brief(wanted=(command.place,)))
        turn.reply.lead.append(turn.say("pinned", place=escape_markdown(command.place.name(turn.lang))))


def ask_facts(turn: Turn, command: AskFacts) -> None:
    places, facts = command.places, command.facts
    if command.named or len(places) == 1:
        turn.reply.referent = turn.state.offer.focus = places[0]
    if (
        facts == ("address",)
        and command.named
        and len(places) == 2
        and (km := places[0].distance_km(places[1])) is not None
    ):
        one, other = (escape_markdown(place.name(turn.lang)) for place in places)
        turn.reply.lead.append(turn.say("apart", one=one, other=other, distance=format_distance(turn.lang, km)))
        return
    trip = turn.trip
    planned = {stop.place.id: day.date for day, stop in trip.stops()} if trip else {}
    if "other" in facts and command.people and (needs := _needs_of(turn, command.people)):
        facts = tuple(dict.fromkeys((*needs, *(fact for fact in facts if fact != "other"))))
    others = tuple(fact for fact in facts if fact not in ("hours", "booking"))
    for place in places[:5]:
        if others:
            turn.agenda.look_up(queries.DescribePlace(place=place.id, facts=others))
        if len(others) < len(facts):
            day = command.day or planned.get(place.id, turn.day)
            turn.agenda.look_up(queries.CheckAvailability(place=place.id, date=day))
    turn.agenda.wants_model = bool(others)


def take_up(turn: Turn, goal: Goal | None) -> None:
    state = turn.state
    if goal != state.goal and "destinations" in (goal, state.goal):
        state.offer.passed = []
    state.goal = state.topic = goal


def ask_for_city(turn: Turn) -> None:
    if turn.state.question is None:
        turn.ask(Question(kind="city"), turn.say("which_city_at_all"), *turn.say("example_cities").split("|"))


def _needs_of(turn: Turn, people: tuple[str, ...]) -> list[str]:
    """ "Is it all right for her?" asks about what she needs."""
    party = turn.state.party.replace(members=people, children=None, seniors=None)
    needs = effective_preferences(turn.profile, party, [], turn.home_currency).special_requirements
    return [NEED_FIELDS[need] for need in needs if need in NEED_FIELDS]
