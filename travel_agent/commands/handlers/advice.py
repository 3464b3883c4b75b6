"""Before and around the sights: which city, what to eat and where to stay."""

from collections.abc import Sequence
from typing import get_args

from travel_agent.commands.handlers.locating import find_spot
from travel_agent.commands.lookups import fetch_amenities, resolve_city
from travel_agent.commands.vocabulary.queries import GetFoodOrStay, SuggestDestinations
from travel_agent.common.days import format_month
from travel_agent.common.preferences import label
from travel_agent.common.texts import join_words, say
from travel_agent.common.units import format_distance
from travel_agent.common.web import in_background
from travel_agent.language.notes import ruled_out, things_named
from travel_agent.language.scanner import scan
from travel_agent.places.cities import city_named
from travel_agent.places.destinations import Destination, suggest_destinations
from travel_agent.places.guide import Area, Dish, Ingredient
from travel_agent.places.place import City, Place
from travel_agent.replies.draft import Wording
from travel_agent.replies.events import Link
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown
from travel_agent.weather.wording import format_temperature

_MOST_AREAS, _WALK_KM = 5, 1.5


async def choose_destinations(turn: Turn, query: SuggestDestinations) -> str:
    state, activity = turn.state, turn.traveller.memory.activity
    month = query.month or turn.day.month
    been = {place_id.partition(".")[0] for place_id, verdict in activity.verdicts().items() if verdict != "rejected"}
    been |= {city_named(name).key for name in activity.history().searched_cities}
    origin = state.search.origin or turn.home
    near = origin or (city_named("Wuhan") if turn.home_currency == "CNY" else None)  # China's middle.
    leave_out = [*state.offer.passed, *(city.key for city in filter(None, [origin]))]
    limits = turn.limits()
    found = await in_background(
        lambda: suggest_destinations(month, limits, visited=been, leave_out=leave_out, near=near)
    )
    if not found:
        state.offer.passed = []
        turn.reply.wordings["suggest_destinations"] = Wording(facts=[turn.say("no_more_cities")])
        return "Every city of the guide has been suggested."
    lines = [f"- {_describe_destination(turn, destination, month, has_history=bool(been))}" for destination in found]
    text = "\n".join([turn.say("destinations", month=format_month(turn.lang, month)), "", *lines])
    turn.reply.wordings["suggest_destinations"] = Wording(facts=[text])
    state.offer.passed += [destination.guide.city.key for destination in found]
    state.goal, state.search.month, state.stage = "destinations", month, "awaiting_feedback"
    state.offer.cities = [destination.guide.city for destination in found]
    state.offer.show([])
    turn.reply.suggestions = [turn.say("see_city", city=city.name(turn.lang)) for city in state.offer.cities]
    return text


async def get_food_or_stay(turn: Turn, query: GetFoodOrStay) -> str:
    city, lang, catalog = await resolve_city(turn, query.city), turn.lang, turn.services.catalog
    found = await fetch_amenities(turn, city)
    turn.notify(*found.notices)
    name = escape_markdown(city.name(lang))
    areas = (found.eat if query.topic == "eat" else found.stay)[:_MOST_AREAS]
    parts, facts = [], []
    if query.topic == "eat" and query.near and (spot := await find_spot(turn, query.near, city)):
        turn.reply.dishes = found.dishes
        if text := await _eat_near(turn, spot, city, found.eat):
            return text
    if query.topic == "eat":
        unwanted = ruled_out(turn.limits().notes) & set(get_args(Ingredient))
        if dishes := [dish for dish in found.dishes if not unwanted & set(dish.contains)]:
            parts.append(
                turn.say("dishes", city=name, dishes=join_words(lang, (_name_dish(turn, dish) for dish in dishes)))
            )
        turn.reply.dishes = found.dishes
        if len(dishes) < len(found.dishes) or (unwanted and areas and not found.dishes):
            facts.append(turn.say("diet_applied" if found.dishes else "diet_unchecked"))
    else:
        turn.reply.links.append(
            Link(title=turn.say("hotel_search", city=city.name(lang)), url=catalog.hotel_search_url(city, lang))
        )
        facts.append(turn.say("no_rates"))
    if areas:
        parts += [
            turn.say(f"areas_{query.topic}", city=name),
            "\n".join(_describe_area(turn, area) for area in areas),
        ]
        source = say(lang, f"cards.source_{found.source}")
        turn.reply.add_links(*(Link(title=source, url=area.source_url) for area in areas if area.source_url))
        if found.source != "guide":
            facts.append(say(lang, "facts.source", source=source))
    text = "\n\n".join(parts) or turn.say(f"no_{query.topic}", city=name)
    turn.reply.wordings[query.topic] = Wording(text, facts)
    return text


async def _eat_near(turn: Turn, spot: Place, city: City, listed: Sequence[Area]) -> str:
    """A place whose name shows what a diet rules out, as "Steak House" does, is left out."""
    mapped, unwanted = await turn.services.catalog.eateries_near(spot, city), ruled_out(turn.limits().notes)
    turn.notify(*mapped.notices)
    near = [
        (km, area) for area in (*listed, *mapped.eat) if (km := area.distance_km(spot)) is not None and km <= _WALK_KM
    ]
    near = [(km, area) for km, area in near if not unwanted & things_named(scan(f"{area.name_en} {area.name_zh}"))]
    chosen = sorted(near, key=lambda pair: pair[0] - (pair[1] in listed))[:_MOST_AREAS]
    if not chosen:
        return ""
    lines = [
        f"{_describe_area(turn, area)} · {turn.say('eat_distance', distance=format_distance(turn.lang, km))}"
        for km, area in chosen
    ]
    facts = [turn.say("diet_unchecked")] * bool(unwanted & set(get_args(Ingredient)))
    if any(area in mapped.eat for _, area in chosen):
        source = say(turn.lang, f"cards.source_{mapped.source}")
        facts += [turn.say("eat_no_quality"), say(turn.lang, "facts.source", source=source)]
    text = "\n\n".join([turn.say("eat_near", place=escape_markdown(spot.name(turn.lang))), "\n".join(lines)])
    turn.reply.wordings["eat"] = Wording(text, facts)
    return text


def _describe_destination(turn: Turn, destination: Destination, month: int, *, has_history: bool) -> str:
    lang, unit, guide = turn.lang, turn.services.settings.temperature_unit, destination.guide
    climate = guide.climate[month - 1]
    kinds = destination.matches or [kind for kind in guide.known_for if kind not in turn.limits().avoided_types][:2]
    reasons = [
        turn.say(
            "suits_taste" if destination.matches else "known_for",
            kinds=join_words(lang, (label(lang, kind).lower() for kind in kinds)),
        )
        if kinds
        else "",
        turn.say("in_season") if destination.in_season else "",
        turn.say(
            "usual_weather",
            low=format_temperature(climate.low, unit),
            high=format_temperature(climate.high, unit),
            wet=climate.wet_days,
        ),
        turn.say("new_to_you") if has_history and destination.is_new else "",
    ]
    return turn.say(
        "labelled", label=f"**{guide.city.name(lang)}**", value=turn.say("list_separator").join(filter(None, reasons))
    )


def _name_dish(turn: Turn, dish: Dish) -> str:
    return escape_markdown(dish.name(turn.lang))


def _describe_area(turn: Turn, area: Area) -> str:
    name = f"**{escape_markdown(area.name(turn.lang))}**"
    why = (area.why_zh or area.why_en) if turn.lang == "zh" else (area.why_en or area.why_zh)
    return "- " + (turn.say("labelled", label=name, value=escape_markdown(why)) if why else name)
