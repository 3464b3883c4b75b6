"""The warning that ends every answer about food when someone has an allergy. No model is sent it."""

from travel_agent.common.texts import join_sentences, join_words
from travel_agent.language.notes import meaning_of, ruled_out
from travel_agent.language.scanner import scan
from travel_agent.memory.profile import USER
from travel_agent.task.limits import with_wishes
from travel_agent.task.turn import Turn
from travel_agent.trips.wording import escape_markdown


def allergy_warning(turn: Turn) -> str:
    """Until the user says who comes, every companion may."""
    party = turn.state.party
    is_anyone = not party.members and turn.limits().group_size != 1
    entries = [
        entry
        for entry in with_wishes(turn.profile, party.wishes).entries
        if entry.key == "notes"
        and (is_anyone or entry.owner in (USER, *party.members))
        and meaning_of(entry.value).is_allergy
    ]
    if not entries or not _is_about_food(turn):
        return ""
    notes = (f"“{one.value}”" + ("" if one.owner == USER else f" ({one.owner})") for one in entries)
    allergens = ruled_out(entry.value for entry in entries)
    dishes = join_words(turn.lang, (one.name(turn.lang) for one in turn.reply.dishes if allergens & set(one.contains)))
    sentences = [
        turn.say("allergy", notes=escape_markdown(join_words(turn.lang, notes))),
        dishes and turn.say("allergy_dishes", dishes=escape_markdown(dishes)),
        turn.say("allergy_kitchen"),
    ]
    return join_sentences(turn.lang, filter(None, sentences))


def _is_about_food(turn: Turn) -> bool:
    reply = turn.reply
    if "eat" in reply.wordings or reply.plan_text or any("food" in card.categories for card in reply.cards):
        return True
    tokens = (token for text in turn.heard.texts for token in scan(text, patterns=False))
    is_question = reply.is_advice or reply.model_text
    return bool(is_question) and any(one.has("eat ingredient") or one.tags.get("category") == "food" for one in tokens)
