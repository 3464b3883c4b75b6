"""`get_attraction`: the only way that a card is made."""

from dataclasses import replace
from datetime import date

from travel_agent.commands.handlers.candidates import describe_situation, first_places, start_search
from travel_agent.commands.handlers.locating import find_spot
from travel_agent.commands.handlers.search_wishes import read_search_wishes
from travel_agent.commands.lookups import day_to_come, fetch_weather, resolve_city, resolve_place
from travel_agent.commands.vocabulary.queries import GetAttraction
from travel_agent.common.days import format_day
from travel_agent.common.money import rates_date
from travel_agent.common.preferences import KEYS, describe_value, label
from travel_agent.common.texts import join_words, say
from travel_agent.common.web import in_background
from travel_agent.places.availability import check_availability
from travel_agent.places.guide import find_guide
from travel_agent.places.place import City, Place
from travel_agent.places.ranking import Situation, rank_places
from travel_agent.places.selection import Filters, Selection, find_obstacles, select_places
from travel_agent.replies.cards import make_ranked_card
from travel_agent.replies.draft import Wording
from travel_agent.replies.events import Card, CardsFound
from travel_agent.task.reflection import forgive_new_likings
from travel_agent.task.state import Question
from travel_agent.task.turn import Turn
from travel_agent.trips.frames import local_time
from travel_agent.trips.wording import escape_markdown


async def get_attraction(turn: Turn, query: GetAttraction) -> str:
    city, day, state = await resolve_city(turn, query.city), day_to_come(turn, query.date), turn.state
    like, first = (resolve_place(turn, name) if name else None for name in (query.like, query.first))
    search = start_search(turn, city, day)
    forecast = (await fetch_weather(turn, city, day)).forecast
    _withdraw_earlier(turn, city, day)
    state.move_to(city)
    state.goal, state.search.day = "search", day if day != turn.day else state.search.day
    state.search.kinds = [query.kind] if query.kind else state.search.kinds
    forgive_new_likings(state, turn.reply.versions)
    wishes = read_search_wishes(query, has_forecast=bool(forecast and forecast.condition))
    situation = describe_situation(turn, city, day, forecast, like or first)
    situation = replace(situation, limits=wishes.narrow(situation.limits))
    if query.near and (spot := await find_spot(turn, query.near, city)):
        situation = replace(situation, like=spot, only_near=True)
    elif query.near:
        turn.reply.lead.append(turn.say("near_unknown", name=escape_markdown(query.near)))
    filters = Filters(
        kinds=state.search.kinds,
        indoor=state.search.indoor if wishes.indoor is None else wishes.indoor,
        passed={
            *state.offer.passed,
            *state.offer.refused,
            *turn.traveller.memory.activity.visited(),
            *(place.id for place in (*state.offer.accepted, like, first) if place),
        },
        marks=tuple(state.offer.marks),
        now=turn.now if state.search.day else None,
    )
    count = query.count or state.search.count
    obstacles = find_obstacles(first, situation, Filters(marks=filters.marks, now=filters.now)) if first else []
    leading = rank_places([first], describe_situation(turn, city, day, forecast), 1) if first and not obstacles else []
    places = await first_places(turn, city, search)

    def select() -> Selection:
        return select_places(places, situation, filters, count - len(leading))

    selection = await in_background(select)
    if _could_be_better(selection, situation) and (everything := await search) is not places:
        places = everything
        selection = await in_background(select)
    picks = [*leading, *selection.picks]
    cards = tuple(make_ranked_card(pick, situation, lang=turn.lang, now=turn.now) for pick in picks)
    turn.reply.wordings["get_attraction"] = wording = _word(turn, cards, selection, situation, places)
    if first and obstacles and obstacles[0] in KEYS:
        name = escape_markdown(first.name(turn.lang))
        wording.facts.insert(0, turn.say("left_out", place=name, limit=_name_limit(turn, obstacles[0])))
    # After a question about a place that turns out to be closed, "it" is still that place.
    asked_about = like if like == turn.reply.referent and turn.reply.feedback is None else None
    _show(turn, cards, [pick.place for pick in picks], city, focus=first if leading else asked_about)
    turn.reply.unsourced = None if places else city
    if not places:
        return f"No source lists places in {city.name('en')}. Recommend your own, and name them on the Ideas line."
    return _observe(cards, city, day) if cards else f"No place fits in {city.name('en')} on {day}. Name none."


def _withdraw_earlier(turn: Turn, city: City, day: date) -> None:
    """A second search in one turn corrects the first, so nothing more is said of that."""
    reply, question = turn.reply, turn.state.question
    if reply.wordings.pop("get_attraction", None) is None:
        return
    if question and question.kind in ("city", "loosen"):
        turn.state.question, reply.closing, reply.suggestions = None, [], []
    if reply.weather_of not in (None, (city.key, day)):
        reply.wordings.pop("get_weather", None)
        reply.forecast = reply.weather_of = None


def _could_be_better(selection: Selection, situation: Situation) -> bool:
    """Too few places pass, or outside the guide none is of a liked kind: the web search is worth its wait."""
    liked = set(situation.limits.attraction_types)
    lacks_taste = bool(liked) and not any(liked.intersection(pick.place.categories) for pick in selection.picks)
    return bool(selection.binding) or not selection.picks or (lacks_taste and not find_guide(situation.city))


def _show(turn: Turn, cards: tuple[Card, ...], places: list[Place], city: City, focus: Place | None) -> None:
    state = turn.state
    turn.reply.cards = cards
    turn.emit(CardsFound(turn.trace_id, cards))
    state.offer.show(places)
    if state.question and state.question.kind == "city" and cards:  # A model has made out the city after all.
        state.question, turn.reply.closing, turn.reply.suggestions = None, [], []
    state.offer.focus = focus
    state.stage = "awaiting_feedback" if cards else "clarifying"
    is_known = bool(cards) or city.latitude is not None
    if is_known and turn.reply.feedback is None and not turn.traveller.temporary:
        turn.traveller.memory.activity.record_search(city.name(turn.traveller.memory.lang), at=turn.now)


def _word(
    turn: Turn, cards: tuple[Card, ...], selection: Selection, situation: Situation, places: tuple[Place, ...]
) -> Wording:
    lang, state, budget = turn.lang, turn.state, situation.limits.budget
    day = format_day(lang, situation.day)
    day = say(lang, f"cards.{situation.part}_of", day=day) if situation.part else day
    where = {"city": escape_markdown(situation.city.name(lang)), "day": day}
    if not places:
        state.question = Question(kind="city")
        return Wording(facts=[turn.say("no_places", **where)])
    wording = Wording()
    if cards:
        *others, last = (f"**{escape_markdown(card.name)}**" for card in cards)
        names = say(lang, "cards.last_of", others=join_words(lang, others), last=last) if others else last
        stands_in = situation.like is not None and situation.like.id != cards[0].id
        like = escape_markdown(situation.like.name(lang)) if situation.like else ""
        wording.body = turn.say("cards_like" if stands_in else "cards", names=names, place=like, **where)
    if closed := _liked_but_closed(places, cards, situation):
        wording.facts.append(
            say(
                lang,
                "cards.liked_are_closed",
                kinds=join_words(lang, (label(lang, kind) for kind in closed)).lower(),
                **where,
            )
        )
    is_wet = situation.forecast and situation.forecast.is_severe and state.search.indoor is None
    if is_wet and not all(card.indoor for card in cards):
        wording.facts.append(
            turn.say("no_more_shelter" if any(card.indoor for card in cards) else "no_shelter", **where)
        )
    if state.search.day is None and situation.limits.preferred_time:
        wording.facts.append(turn.say("picked_day", time=label(lang, situation.limits.preferred_time).lower(), **where))
    has_ended = local_time(turn.now, situation.city).date() > situation.day
    if has_ended or any(say(lang, "cards.over_for_today") in card.notes for card in cards):
        wording.facts.append(say(lang, "cards.day_has_ended" if has_ended else "cards.late_in_the_day", **where))
        turn.reply.suggestions = turn.reply.suggestions or [turn.say("tomorrow")]
    currencies = {card.currency for card in cards if card.price}
    currencies |= {situation.city.currency} if selection.binding == "budget" else set()
    if budget.max and currencies - {budget.currency, None}:
        wording.facts.append(turn.say("converted", date=rates_date().isoformat()))
    if selection.binding in ("passed", "closed"):
        wording.facts.append(turn.say(f"short_{selection.binding}", **where))
    elif selection.binding:
        limit = _name_limit(turn, selection.binding)
        shortage = turn.say("few_fit" if cards else "none_fit", limit=limit, **where)
        offer = turn.say("offer_loosen")
        if selection.binding == "kinds":
            text_id = "cards.no_more_of_kind" if cards or turn.reply.feedback else "cards.none_of_kind"
            shortage, offer = say(lang, text_id, kinds=limit.lower(), **where), say(lang, "cards.offer_other_kinds")
        wording.facts.append(shortage)
        if state.question is None:
            turn.ask(Question(kind="loosen", subject=selection.binding), offer, turn.say("yes"), blocking=False)
    return wording


def _liked_but_closed(places: tuple[Place, ...], cards: tuple[Card, ...], situation: Situation) -> list[str]:
    """Otherwise cards of other kinds look as if the liking had been ignored."""
    liked = situation.limits.attraction_types
    if not cards or any(kind in card.categories for card in cards for kind in liked):
        return []

    def states(kind: str) -> set[str]:
        return {check_availability(p, situation.city, situation.day).state for p in places if kind in p.categories}

    return [kind for kind in liked if states(kind) == {"closed"}]


def _name_limit(turn: Turn, key: str) -> str:
    lang, state = turn.lang, turn.state
    if key == "indoor":
        return turn.say("indoor" if state.search.indoor else "outdoor")
    if key == "kinds":
        return join_words(lang, (label(lang, kind) for kind in state.search.kinds)) or turn.say("that_kind")
    value = describe_value(lang, key, getattr(turn.limits(), key))
    return escape_markdown(say(lang, "cards.limit", name=label(lang, key).lower(), value=value))


def _observe(cards: tuple[Card, ...], city: City, day: date) -> str:
    """Reasons and cautions stay out: they may rest on a private fact."""
    lines = [f"Cards for {city.name('en')} on {day}, within every limit:"]
    for number, card in enumerate(cards, 1):
        indoor = {True: "indoor", False: "outdoor", None: ""}[card.indoor]
        facts = ("/".join(card.categories), card.price_label, card.hours_label, indoor, card.why)
        lines.append(f"{number}. {card.name}: {'; '.join(filter(None, facts))}")
    return "\n".join(lines)
