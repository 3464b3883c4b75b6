"""Queries about one place: whether it is open, and its facts."""

from travel_agent.commands.handlers.candidates import start_search
from travel_agent.commands.lookups import city_of, day_to_come, resolve_place
from travel_agent.commands.vocabulary.queries import OVERVIEW, CheckAvailability, DescribePlace, GetAttraction
from travel_agent.common.days import format_day
from travel_agent.common.texts import Lang, join_sentences, say
from travel_agent.places.availability import Availability, Mark, check_availability
from travel_agent.places.calendars import holiday_name
from travel_agent.places.hours import next_open_day
from travel_agent.places.place import City, Place
from travel_agent.replies.cards import booking_note, describe_hours, make_card
from travel_agent.replies.draft import Wording
from travel_agent.replies.events import Link
from travel_agent.replies.facts import describe_facts, describe_party_price
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown

_FACTS = (
    *OVERVIEW,
    "address",
    "phone",
    "booking",
    "website",
    "rating",
    "discount",
    "wheelchair",
    "children",
    "seniors",
    "pets",
    "indoor",
    "other",
)


async def check_place(turn: Turn, query: CheckAvailability) -> str:
    place, day = resolve_place(turn, query.place), day_to_come(turn, query.date)
    state, lang, city = turn.state, turn.lang, city_of(turn, place)
    cards_follow = any(isinstance(other, GetAttraction) for other in turn.agenda.queries)
    if cards_follow and city.latitude is not None:
        start_search(turn, city, day)  # Beside the search for a notice, so that their waits do not add up.
    availability = check_availability(
        place, city, day, tuple(state.offer.marks), turn.now if state.search.day else None
    )
    if availability.state in ("open", "unknown") and (
        notice := await turn.services.catalog.closure_notice(place, city, day)
    ):
        state.offer.marks.append(Mark(place_id=place.id, day=day, state=notice.kind, notice=notice.text))
        availability = check_availability(place, city, day, tuple(state.offer.marks))
        turn.reply.add_links(Link(title=turn.say("notice_link"), url=notice.url))
    evidence = [_evidence(lang, place, availability)]
    if not availability.mark and (holiday := holiday_name(city, day, lang)):
        evidence.append(turn.say("by_holiday", holiday=holiday))
    verdict = "over" if availability.over_for_today else availability.state
    sentences = [turn.say(f"is_{verdict}", place=place.name(lang), day=format_day(lang, day)), *evidence]
    if verdict in ("open", "unknown"):
        sentences += [turn.say("sentence", value=note) for note in [booking_note(lang, place, day, turn.now)] if note]
        sentences.append(turn.say("no_ticket_feed") if place.price != 0 or place.book_days_ahead else "")
    else:
        marked = {mark.day for mark in state.offer.marks if mark.place_id == place.id}
        if following := next_open_day(place, city, day, skipping=marked):
            # A notice may cover more days than the one that was looked up.
            text_id = "facts.next_usually_open" if availability.mark and availability.mark.notice else "agent.next_open"
            sentences.append(say(lang, text_id, day=format_day(lang, following)))
        if not cards_follow and not turn.reply.cards and state.goal != "plan":
            turn.agenda.look_up(GetAttraction(city=city.name(lang), date=day, like=place.id))
    _link_to(turn, place, city)
    text = join_sentences(lang, sentences)
    turn.reply.wordings[f"availability of {place.id}"] = Wording(facts=[escape_markdown(text)])
    return f"{availability.state} on {day}. {text}"


async def describe_place(turn: Turn, query: DescribePlace) -> str:
    place = resolve_place(turn, query.place)
    trip = turn.trip if turn.state.goal == "plan" else None
    planned = (day.date for day, stop in (trip.stops() if trip else ()) if stop.place.id == place.id)
    city, day = city_of(turn, place), next(planned, turn.day)
    availability = check_availability(place, city, day, tuple(turn.state.offer.marks))

    def describe(facts: list[str]) -> str:
        return describe_facts(turn.lang, place, city, facts, day=day, now=turn.now, availability=availability)

    facts = [fact for fact in query.facts if fact in _FACTS] or list(OVERVIEW)
    size = turn.limits(public=True).group_size if "price" in facts else None  # Public, as a model reads this too.
    for_all = describe_party_price(turn.lang, place, day, size or 1)
    turn.reply.wordings[f"facts of {place.id}"] = Wording(join_sentences(turn.lang, (describe(facts), for_all)))
    _link_to(turn, place, city)
    return join_sentences(turn.lang, (describe([*OVERVIEW, *facts]), for_all)).replace("\\", "")


def _evidence(lang: Lang, place: Place, availability: Availability) -> str:
    if mark := availability.mark:
        return say(lang, "agent.by_notice", notice=mark.notice) if mark.notice else say(lang, "agent.by_you")
    if availability.spans == ():
        return say(lang, "facts.closed_by_hours")
    if availability.spans is None and not place.hours_text:
        return say(lang, "facts.no_hours_listed")
    return say(lang, "agent.by_hours", hours=describe_hours(lang, place, availability))


def _link_to(turn: Turn, place: Place, city: City) -> None:
    for link in make_card(place, city, day=None, lang=turn.lang).links:
        titled = link.replace(title=f"{place.name(turn.lang)} · {link.title}")
        turn.reply.add_links(titled)
