"""Matches a message against `resources/words/plan_rules.toml`. A template holds only when no word is left over."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, count
from typing import Any

from travel_agent.common.bundle import resource_path
from travel_agent.readers.entities.marking import Word
from travel_agent.readers.frames import Frame

_PAUSES, _JOINERS = frozenset(",.!;。~\n"), frozenset(("and", "but", "then"))
_SLOT = re.compile(r"\{(?:(\w+):)?([\w|*]+)\}")
_MOST_WORDS, _MOST_CLAUSES = 40, 4


def match_message(text: str, words: Sequence[Word]) -> list[Frame] | None:
    """One frame for each of its clauses, or None if any is not accounted for."""
    return _match_from(text, words, 0, _MOST_CLAUSES) or None if len(words) <= _MOST_WORDS else None


def _match_from(text: str, words: Sequence[Word], first: int, most: int) -> list[Frame] | None:
    cuts = [index for index in range(first + 1, len(words)) if words[index].text in _PAUSES | _JOINERS]
    for cut in (len(words), *reversed(cuts)):
        clause = [word for word in words[first:cut] if word.text not in _PAUSES]
        is_courtesy = not clause or _compile(_data()["courtesy"]).fullmatch("".join(word.text for word in clause))
        frames = [] if is_courtesy else list(_match_clause(text, clause, words[:first]))[:1]
        if frames or is_courtesy:
            rest = [] if cut == len(words) else _match_from(text, words, cut, most - 1) if most > 1 else None
            if rest is not None:
                return [*frames, *rest]
    return None


def _match_clause(text: str, words: Sequence[Word], earlier: Sequence[Word]) -> Iterator[Frame]:
    pieces = [f"<{word.mark.kind}>" if word.mark else word.text.replace("'", "") for word in words]
    line, starts = "".join(pieces), [0, *accumulate(map(len, pieces))]
    for act, pattern in _templates(line.isascii()):
        if match := pattern.fullmatch(line):
            spans = [(name.partition("__")[0], *match.span(name)) for name in pattern.groupindex if "__" in name]
            roles = {
                word: role
                for word, at in zip(words, starts, strict=False)
                for role, start, end in spans
                if start <= at < end
            }
            if any(start not in starts or end not in starts for _, start, end in spans if start >= 0):
                continue  # Free words are whole words.
            # A repeated group keeps only its last match.
            roles |= {word: "what" for word in words if act == "remove" and word.mark and word.mark.kind == "stop"}
            yield Frame(act, text, words, roles, earlier)
            return


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(resource_path("words", "plan_rules.toml").read_text(encoding="utf-8"))


@cache
def _templates(is_latin: bool) -> list[tuple[str, re.Pattern[str]]]:
    """A message in one script is spared compiling those that are all in the other."""
    lead, asking, tail, asked_tail = (_data()[name] for name in ("lead", "asking", "tail", "asked_tail"))
    return [
        (act, _compile(f"{lead}(?P<asks>{asking})?{lead}({template}){tail}(?(asks){asked_tail})"))
        for act, templates in _data()["acts"].items()
        for template in templates
        if not is_latin or re.search(r"[a-z]", _SLOT.sub("", template))
    ]


@cache
def _compile(source: str) -> re.Pattern[str]:
    numbers = count()

    def expand(slot: re.Match[str]) -> str:
        role, kinds = slot[1], slot[2]
        if role is None and kinds in _data()["parts"]:
            return _SLOT.sub(expand, _data()["parts"][kinds])
        body = "[^<>]{2,40}?" if kinds == "*" else f"<(?:{kinds})>"
        return f"(?P<{role}__{next(numbers)}>{body})" if role else body

    return re.compile(_SLOT.sub(expand, source).replace(" ", ""))
