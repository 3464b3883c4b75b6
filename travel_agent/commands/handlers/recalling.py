"""Telling what is remembered: the profile, and what earlier conversations offered."""

from datetime import timedelta

from travel_agent.commands.vocabulary.steering import Recall, RecallSuggestions
from travel_agent.common.days import format_day
from travel_agent.common.texts import join_words
from travel_agent.memory.summary import summary_lines
from travel_agent.replies.events import Answer
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown

_ANSWERS_SEARCHED, _MOST_LINES, _MOST_NAMES = 300, 3, 9
_AROUND = timedelta(days=4)


def recall(turn: Turn, _: Recall) -> None:
    parts = []
    for name, profile in (("recall", turn.profile), ("recall_trip", turn.state.party.wishes)):
        if lines := summary_lines(profile, turn.lang):
            parts += [turn.say(name), "\n".join(f"- {escape_markdown(line)}" for line in lines)]
    turn.reply.lead.append("\n\n".join(parts) or turn.say("recall_nothing"))


def recall_suggestions(turn: Turn, command: RecallSuggestions) -> None:
    """The latest first. With none near the day asked about, it says so and gives the latest there are."""
    memory, lang = turn.traveller.memory, turn.lang
    own = None if turn.traveller.temporary else turn.conversation_id
    events = memory.conversations.latest("answer", limit=_ANSWERS_SEARCHED, outside=own)
    answers = [(event.at.date(), Answer.model_validate(event.payload)) for event in events if "cards" in event.payload]
    answers = [(on, one) for on, one in answers if not command.city or one.request.city == command.city.name_en]
    day = command.around
    near = [
        (on, one) for on, one in answers if not day or min(abs(on - day), abs((one.request.day or on) - day)) <= _AROUND
    ]
    chosen, lines = memory.activity.verdicts(), dict[str, dict[str, str]]()
    for on, answer in near or answers:
        city = (answer.request.city_zh if lang == "zh" else None) or answer.request.city or answer.request.city_zh or ""
        names = lines.setdefault(f"{format_day(lang, on)} · {escape_markdown(city)}", {})
        for card in answer.cards:
            name = escape_markdown(card.name_zh if lang == "zh" else card.name_en)
            names[card.id] = turn.say("you_chose", name=name) if chosen.get(card.id) == "accepted" else name
    told = [
        "- " + turn.say("labelled", label=label, value=join_words(lang, list(names.values())[:_MOST_NAMES]))
        for label, names in list(lines.items())[:_MOST_LINES]
    ]
    heading = turn.say("suggested_before" if near else "suggested_other_days" if told else "suggested_nothing")
    turn.reply.lead.append("\n\n".join(filter(None, (heading, "\n".join(told)))))
