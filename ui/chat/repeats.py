"""A reply is worded to stand alone in a terminal. Here the forecast strip and the memory chip say part of it."""

from travel_agent.common.texts import LANGS, say
from travel_agent.weather.forecast import Forecast
from travel_agent.weather.wording import describe_forecast


def drop_repeats(reply: str, forecast: Forecast | None, *, remembered: str) -> str:
    """`remembered` is the changes as the chips word them."""
    paragraphs = reply.split("\n\n")
    for lang in LANGS if remembered else ():
        for text_id in ("agent.undone", "agent.remembered"):
            paragraphs[0] = _drop_remembered(paragraphs[0], remembered, say(lang, text_id, changes="\0"))
    if forecast:
        shown = {describe_forecast(lang, forecast, unit) for lang in LANGS for unit in ("C", "F")}
        paragraphs = [paragraph for paragraph in paragraphs if paragraph not in shown]
    return "\n\n".join(filter(None, paragraphs))


def _drop_remembered(paragraph: str, remembered: str, sentence: str) -> str:
    opening, _, full_stop = sentence.partition("\0")
    # With a full stop inside a note, there is no telling where the sentence ends.
    if not paragraph.startswith(opening) or full_stop in remembered:
        return paragraph
    return paragraph.partition(full_stop)[2].lstrip()
