"""The word lists and patterns of `resources/words/`."""

import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, Self

from travel_agent.common.bundle import resource_path
from travel_agent.common.folding import fold_text
from travel_agent.common.texts import LANGS, Lang

Tags = dict[str, Any]
# A Latin word, a run of digits, a clitic such as 's, or any other single character.
_CLITIC = r"(?:s|m|re|ll|d|ve)\b"
UNIT = re.compile(rf"[a-z]+(?:'(?!{_CLITIC})[a-z]+)*|\d+|'{_CLITIC}|[^\s-]|\n")
_WORTH_MENDING = ("category", "search", "weather", "budget", "need", "sight", "plan", "remind", "habit", "like")
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")


def unit_key(unit: str) -> str:
    return unit[0] + unit[1:].replace("'", "")


@lru_cache(maxsize=512)  # The names that a conversation has seen are listed anew for each message.
def _units_of(phrase: str) -> tuple[str, ...]:
    return tuple(sys.intern(unit_key(unit)) for unit in UNIT.findall(fold_text(phrase)))  # Interned to save memory.


class Phrases:
    """Finds the longest known phrase at a position."""

    def __init__(self) -> None:
        self._tags: dict[tuple[str, ...], Tags] = {}
        self._longest: dict[tuple[str, ...], int] = {}  # By the first two units, for phrases of more.

    def tags_for(self, phrase: str) -> Tags:
        """The phrase's tags, for the caller to add to."""
        units = _units_of(phrase)
        if len(units) > self._longest.get(units[:2], 2):
            self._longest[units[:2]] = len(units)
        return self._tags.setdefault(units, {})

    def share_tags(self) -> Self:
        """Saves memory once the table is complete: phrases with equal tags get one object. Values must be hashable."""
        shared: dict[tuple[tuple[str, Any], ...], Tags] = {}
        self._tags = {units: shared.setdefault(tuple(tags.items()), tags) for units, tags in self._tags.items()}
        return self

    def longest(self, units: Sequence[str], start: int, *, plurals: bool = False) -> tuple[int, Tags]:
        """The phrase's length in units, and its tags."""
        found: tuple[int, Tags] = (0, {})
        phrase: tuple[str, ...] = ()
        for unit in units[start : start + self._longest.get(tuple(units[start : start + 2]), 2)]:
            for form in (unit, *_singulars(unit)) if plurals else (unit,):
                if tags := self._tags.get((*phrase, form)):
                    found = (len(phrase) + 1, tags)
                    break
            phrase = (*phrase, unit)
        return found


class Lexicon:
    def __init__(self, lang: Lang) -> None:
        self._data = tomllib.loads(resource_path("words", f"{lang}.toml").read_text(encoding="utf-8"))
        self.values: dict[str, dict[str, str]] = {
            name: {phrase: value for value, phrases in table.items() for phrase in _split(phrases)}
            for name, table in self._data["values"].items()
        }

    def words(self) -> Iterator[tuple[str, str, str | bool]]:
        """Each phrase with its tag and that tag's value."""
        for tag, entry in self._data["words"].items():
            for value, phrases in entry.items() if isinstance(entry, dict) else [(True, entry)]:
                yield from ((phrase, tag, value) for phrase in _split(phrases))

    @cached_property
    def patterns(self) -> list[tuple[str, re.Pattern[str]]]:
        """Each ends at the edge of a word or number. Of two matches of one length, the earlier pattern wins."""
        return [
            (kind, re.compile(rf"(?:{self._expand(source)})(?!(?<=[a-z])[a-z]|(?<=\d)\d)"))
            for kind, sources in self._data["patterns"].items()
            for source in sources
        ]

    def _expand(self, source: str) -> str:
        def part(match: re.Match[str]) -> str:
            if match[1] in self._data["parts"]:
                return self._expand(self._data["parts"][match[1]])
            return "(?:" + "|".join(map(re.escape, sorted(self.values[match[1]], key=len, reverse=True))) + ")"

        return _PLACEHOLDER.sub(part, source)


@cache
def lexicon(lang: Lang) -> Lexicon:
    return Lexicon(lang)


@cache
def all_words() -> Phrases:
    """Both languages at once, since people mix them."""
    phrases = Phrases()
    for lang in LANGS:
        for phrase, tag, value in lexicon(lang).words():
            phrases.tags_for(phrase)[tag] = value
    return phrases.share_tags()


def mistyped_word(word: str) -> Tags:
    """The tags of the long English word that this is, with a letter dropped, doubled or swapped with its neighbour.

    A wrong letter is not mended, since that too often makes another word: hiking, hiding.
    """
    return _typos().get(word) or _typos().get(word.removesuffix("s"), {})


@cache
def _typos() -> dict[str, Tags]:
    typos: dict[str, Tags] = {}
    for word, tag, _ in lexicon("en").words():
        if tag in _WORTH_MENDING and len(word) > 5 and word.isalpha():
            for at in range(1, len(word) - 1):
                dropped, doubled = word[:at] + word[at + 1 :], word[: at + 1] + word[at:]
                swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
                typos |= dict.fromkeys((dropped, doubled, swapped), all_words().tags_for(word))
    return typos


def value_of(table: str, phrase: str) -> str | None:
    return next(filter(None, (lexicon(lang).values.get(table, {}).get(phrase) for lang in LANGS)), None)


def _singulars(word: str) -> tuple[str, ...]:
    if len(word) < 4 or not word.endswith("s"):
        return ()
    return (word[:-1], word[:-2]) if word.endswith(("ches", "shes", "xes", "ses")) else (word[:-1],)


def _split(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split("|")]
