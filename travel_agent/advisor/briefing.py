"""What a model is told last: the clock, the task and the plan. They change often, so they follow all that does not."""

from travel_agent.advisor.redaction import public_part
from travel_agent.commands.vocabulary.writes import Remember
from travel_agent.common.folding import fold_name
from travel_agent.common.preferences import LIST_KEYS, describe_value
from travel_agent.language.secrets import mask_secrets
from travel_agent.places.hours import format_minutes
from travel_agent.readers.entities.marking import mark_words
from travel_agent.replies.changes import memory_line
from travel_agent.task.limits import with_wishes
from travel_agent.task.turn import Turn
from travel_agent.task.viewing import make_context
from travel_agent.trips.wording import describe_total

LANGUAGES = {"zh": "Chinese", "en": "English"}
_LONGEST_TOLD, _MOST_DAYS_TOLD = 300, 10


def describe_task(turn: Turn) -> str:
    """Without what this turn's own results have just said."""
    state, trip, has_cards = turn.state, turn.trip, bool(turn.reply.cards)
    people = public_part(with_wishes(turn.guarded_profile, state.party.wishes)).people()
    held = (command for proposal in turn.agenda.held for command in proposal.commands)
    edits = [edit for command in held if isinstance(command, Remember) for edit in command.edits]
    guessed = public_part(turn.guarded_profile).apply(edits, origin="stated", at=turn.now)[1]
    is_searching = not (has_cards or (trip and state.goal == "plan"))
    rows = {
        "now": f"{turn.now:%a %Y-%m-%d %H:%M}",
        "reply in": LANGUAGES[turn.lang],
        "city": is_searching and state.search.city and state.search.city.name(turn.lang),
        "date": is_searching and (state.search.city or state.search.day) and f"{turn.day:%a %Y-%m-%d}",
        "days": is_searching and state.search.days,
        "coming along": ", ".join(label for label in state.party.members if label in people),
        "for this trip": mask_secrets("; ".join(_wishes(turn)))[0],
        "on offer": is_searching and ", ".join(place.name(turn.lang) for place in state.offer.places),
        "talking about": state.offer.focus and state.offer.focus.name(turn.lang),
        "named in the message": trip and _named(turn),
        "about to be stored, unless you correct it": mask_secrets(memory_line(turn.lang, guessed))[0],
        "strategy": state.rejections.strategy if state.rejections.strategy != "best_fit" else None,
        "already told to the user": " ".join(turn.reply.lead)[:_LONGEST_TOLD] if may_tell_lead(turn) else "",
    }
    return "[App]\n" + "\n".join(f"{name}: {value}" for name, value in rows.items() if value)


def describe_plan(turn: Turn) -> str:
    if (trip := turn.trip) is None:
        return ""
    lines = ["plan:"]
    for number, day in enumerate(trip.days, 1):
        stops = [f"{format_minutes(stop.start)} {stop.place.name(turn.lang)}" for stop in day.stops]
        stops += [f"ends {format_minutes(day.stops[-1].end)}"] if stops else ["free"]
        told = ", ".join(stops) if number <= _MOST_DAYS_TOLD else "…"
        lines.append(f"day {number}, {day.date:%a %Y-%m-%d}, {day.city.name(turn.lang)}: {told}")
    is_public = turn.limits(public=True).group_size == turn.limits().group_size  # The total gives the party's size.
    return "\n".join([*lines, describe_total(turn.lang, trip)] if is_public and trip.stops() else lines)


def may_tell_lead(turn: Turn) -> bool:
    """The lead is where memory is spoken of, in any words."""
    return not turn.secrets.entries


def _wishes(turn: Turn) -> list[str]:
    stored, wishes = turn.guarded_profile.without_private().preferences(home_currency=turn.home_currency), []
    for key, value in turn.limits(public=True):
        added = [item for item in value if item not in getattr(stored, key)] if key in LIST_KEYS else value
        if added and added != getattr(stored, key):
            wishes.append(
                f"{key} = {describe_value(turn.lang, key, added) if key != 'budget' or value.is_set else 'any'}"
            )
        if key in LIST_KEYS and (waived := [item for item in getattr(stored, key) if item not in value]):
            wishes.append(f"set aside from {key}: {describe_value(turn.lang, key, waived)[:_LONGEST_TOLD]}")
    return wishes


def _named(turn: Turn) -> str:
    """The places and days that the rules made out, as hints."""
    text = turn.heard.texts[-1][:_LONGEST_TOLD] if turn.agenda.held and turn.heard.texts else ""
    hints = []
    for mark in filter(None, (word.mark for word in mark_words(text, make_context(turn, turn.now, text)))):
        meant = " or ".join(place.name(turn.lang) for place in mark.places) or ", ".join(map(str, mark.dates))
        if meant and fold_name(meant) not in fold_name(text):
            hints.append(f"{text[mark.start : mark.end]} = {meant}")
    return "; ".join(hints)
