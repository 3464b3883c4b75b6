"""Keeps private facts out of whatever is sent to a model."""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from travel_agent.common.texts import LANGS
from travel_agent.language.scanner import scan
from travel_agent.memory.changes import describe_entry, describe_entry_value
from travel_agent.memory.profile import PERSON, RELATION, Entry, Profile
from travel_agent.readers.entities.names import unknown_runs

PRIVATE = "[private]"
_TELLING_TAGS = ("note", "condition", "rules_out", "diet", "need", "allergy", "ingredient")
_LONGEST_PLAIN_WORD = 3


class Redactor:
    """Blanks the words that each private fact was said in, and the words that the assistant uses for it."""

    def __init__(self, secrets: Profile) -> None:
        entries = secrets.entries
        # Each tells one marking from another, and says nothing of the fact.
        self.marks = [
            hashlib.sha256(repr((entry.slot, entry.at.timestamp())).encode()).hexdigest()[:8] for entry in entries
        ]
        phrases = {phrase.strip() for entry in entries for phrase in _phrases_for(entry)}
        longest_first = sorted((phrase for phrase in phrases if len(phrase) > 1), key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_as_pattern, longest_first)) or "(?!)", re.IGNORECASE)

    def __call__(self, text: str) -> str:
        return self._pattern.sub(PRIVATE, text) if self.marks else text

    def within(self, value: Any) -> Any:
        """The same, for each string inside JSON."""
        if isinstance(value, dict):
            return {name: self.within(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.within(item) for item in value]
        return self(value) if isinstance(value, str) else value


def public_part(profile: Profile) -> Profile:
    """A companion's own entry names their role, so it goes with a private relation."""
    related = {entry.owner for entry in profile.entries if entry.private and entry.key == RELATION}
    entries = profile.without_private().entries
    return Profile(entries=tuple(entry for entry in entries if not (entry.key == PERSON and entry.owner in related)))


def _phrases_for(entry: Entry) -> Iterator[str]:
    yield from (entry.quote, *re.split("[,，]", entry.quote))
    yield from (describe_entry(lang, entry) for lang in LANGS)
    # A bare "museum" or "6" tells nothing, and blanking it would garble the facts.
    if entry.key in ("notes", "special_requirements", "home_city", PERSON):
        yield from (describe_entry_value(lang, entry) for lang in LANGS)
    if entry.key in ("notes", "special_requirements"):
        yield entry.value
        yield from (token.typed for token in scan(f"{entry.value}, {entry.quote}") if token.has(*_TELLING_TAGS))
        yield from _rare_words(entry.value)


def _rare_words(note: str) -> Iterator[str]:
    """Those that no list holds, such as the name of an illness."""
    tokens = scan(note)
    for start, end in unknown_runs(tokens):
        yield note[tokens[start].start : tokens[end - 1].end]
        yield from (token.typed for token in tokens[start:end] if len(token.text) > _LONGEST_PLAIN_WORD)


def _as_pattern(phrase: str) -> str:
    """Whole words only, however they are spaced or escaped for Markdown."""
    words = ("".join(char if char.isalnum() else rf"\\?{re.escape(char)}" for char in word) for word in phrase.split())
    start, end = (char.isascii() and char.isalpha() for char in (phrase[0], phrase[-1]))
    return "(?<![a-z])" * start + r"\s+".join(words) + "s?(?![a-z])" * end
