"""Cuts text into tagged tokens, from left to right, always taking the longest reading."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from travel_agent.common.folding import fold_text, has_chinese
from travel_agent.language.lexicon import UNIT, Phrases, Tags, all_words, lexicon, mistyped_word, unit_key
from travel_agent.language.numerals import parse_number


@dataclass(eq=False, slots=True)
class Token:
    """`text` is folded and `typed` as written. A pattern's tag holds its named groups. Unknown words have none."""

    start: int
    end: int
    text: str
    typed: str
    tags: Tags

    def has(self, *tags: str) -> bool:
        """Whether it has any of the tags. One argument may hold several, with spaces between."""
        return not _tag_set(tags).isdisjoint(self.tags)

    def __getitem__(self, tag: str) -> Any:
        return self.tags[tag]

    @property
    def is_unknown(self) -> bool:
        return self.tags.keys() <= {"name_prefix", "surname", "ordinary"} and self.text.isalpha()

    @property
    def is_idle(self) -> bool:
        """It says nothing by itself."""
        return "filler" in self.tags or not (self.tags or self.text.isalnum())


@cache
def _tag_set(tags: tuple[str, ...]) -> frozenset[str]:
    return frozenset(" ".join(tags).split())


def scan(text: str, names: Sequence[Phrases] = (), *, patterns: bool = True, mends_typos: bool = False) -> list[Token]:
    folded = fold_text(text)
    spans = [match.span() for match in UNIT.finditer(folded)]
    units = [unit_key(folded[start:end]) for start, end in spans]
    expressions = _patterns_for(folded) if patterns else []
    tokens, index = [], 0
    while index < len(units):
        start = spans[index][0]
        readings = [all_words().longest(units, index, plurals=True), *(table.longest(units, index) for table in names)]
        length = max(1, *(length for length, _ in readings))
        end = spans[index + length - 1][1]
        tags = {tag: value for size, found in readings if size == length for tag, value in found.items()}
        tags = tags or (dict(mistyped_word(units[index])) if length == 1 and mends_typos else {})
        matches = ((kind, match) for kind, pattern in expressions if (match := pattern.match(folded, start)))
        kind, match = max(matches, key=lambda found: found[1].end(), default=("", None))
        if match and (match.end() > end or (match.end() == end and "filler" not in tags)):
            groups = {name: value for name, value in match.groupdict().items() if value}
            tags = {**(tags if match.end() == end else {}), kind: groups}
            end = match.end()
        tokens.append(Token(start, end, folded[start:end].strip(), text[start:end].strip(), tags))
        while index < len(units) and spans[index][0] < end:
            index += 1
    return tokens


def _patterns_for(folded: str) -> list[Any]:
    if not has_chinese(folded):
        return lexicon("en").patterns
    has_latin = any("a" <= char <= "z" for char in folded)
    return lexicon("zh").patterns + (lexicon("en").patterns if has_latin else [])


def numbers_in(text: str) -> set[float]:
    """Every amount in the text, with or without a currency."""
    ends = (token["amount"].get(end) for token in scan(text) if token.has("amount") for end in ("low", "high"))
    return {number for end in ends if end and (number := parse_number(end)) is not None}
