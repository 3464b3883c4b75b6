"""Tastes and wishes that the rules could not place, read by their topic and stance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from travel_agent.common.preferences import CATEGORIES, CHOICES, Budget
from travel_agent.common.texts import Lang, say
from travel_agent.language.notes import meaning_of
from travel_agent.readers.entities.marking import Word
from travel_agent.readers.learned.features import act_features
from travel_agent.readers.learned.guessing import act_odds
from travel_agent.readers.learned.weights import load_weights

_ENDS = frozenset(".!?;。\n")
_LONGEST_NOTE, _MOST_PARTS = 400, 8
_CLEAR_TOPIC = 0.5
_TRAITS = (
    "crowds",
    "touristy",
    "stairs",
    "long_walks",
    "heights",
    "boats",
    "early_starts",
    "captive_animals",
    "market",
)
_SINGLE_KEYS = ("transport_mode", "activity_level", "preferred_time", "special_requirements")


@dataclass(frozen=True)
class Part:
    """A stretch of a message, with the odds of each act."""

    words: Sequence[Word]
    said: str
    odds: dict[str, float]

    @property
    def span(self) -> tuple[int, int]:
        return self.words[0].start, self.words[-1].end


@dataclass(frozen=True)
class Topic:
    name: str
    odds: float  # That both it and its stance are right.
    is_against: bool


def part_of(text: str, words: Sequence[Word]) -> Part:
    return Part(words, text[words[0].start : words[-1].end].strip(" .。\n,，"), act_odds(words))


def sentences_of(text: str, words: Sequence[Word]) -> list[Part]:
    groups: list[list[Word]] = [[]]
    for word in words:
        groups[-1].append(word)
        groups += [[]] if word.text in _ENDS and len(groups[-1]) > 2 else []
    return [part_of(text, group) for group in groups[:_MOST_PARTS] if len(group) > 1]


def topic_of(part: Part) -> Topic:
    features = act_features(part.words)
    name, odds = next(iter(load_weights("topics").odds(features).items()))
    stance, sureness = next(iter(load_weights("stances").odds(features, ("+", "-")).items()))
    has_stance = name in (*CATEGORIES, *CHOICES["transport_mode"], *_TRAITS)
    return Topic(name, odds * (sureness if has_stance else 1), has_stance and stance == "-")


def facts_in(part: Part, topic: Topic, lang: Lang, currency: str) -> Iterator[tuple[str, Any]]:
    """Keys and values. What fits no key, or fits one doubtfully, is a note in the user's words."""
    name, words = topic.name, part.said[:_LONGEST_NOTE]
    key = next((key for key in _SINGLE_KEYS if name in CHOICES[key]), None)
    if topic.odds < _CLEAR_TOPIC and not (name in CATEGORIES and topic.odds > _CLEAR_TOPIC / 2):
        yield "notes", words
    elif name in CATEGORIES:
        yield "avoided_types" if topic.is_against else "attraction_types", name
    elif key and not topic.is_against:
        yield key, name
    elif name == "free":
        yield "budget", Budget(max=0, currency=currency).model_dump()
    elif name == "market" and not topic.is_against:
        yield "attraction_types", "shopping"
        yield "notes", say(lang, "agent.likes_kind", kind=say(lang, "agent.topic_market"))
    elif name in _TRAITS and topic.is_against and not meaning_of(words).against:
        # The ending puts it in words that the filters know, where the user can see and change it.
        yield "notes", say(lang, "agent.note_against", words=words, topic=say(lang, f"agent.topic_{name}"))
    else:
        yield "notes", words
