"""What a free-form note means: "I get seasick" rules out boats, and "I love boats" is for them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from travel_agent.language.scanner import Token, scan

_FEELINGS = "like dislike fear neutral"


class Meaning(NamedTuple):
    """Traits of places and ingredients of dishes."""

    against: frozenset[str] = frozenset()
    liked: frozenset[str] = frozenset()
    is_allergy: bool = False

    @property
    def can_be_applied(self) -> bool:
        return bool(self.against or self.liked or self.is_allergy)


def ruled_out(notes: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(meaning_of(note).against for note in notes))


def liked_in(notes: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(meaning_of(note).liked for note in notes))


@lru_cache(maxsize=4096)
def meaning_of(note: str) -> Meaning:
    against: set[str] = set()
    liked: set[str] = set()
    tokens = scan(note, patterns=False)
    held = [token for at, token in enumerate(tokens) if not (at and tokens[at - 1].has("not"))]
    for index, token in enumerate(tokens):
        if token.has("rules_out diet"):
            against.update(things_named([token]) if token in held else ())
        elif token.has("trait ingredient") and (sign := _sign(tokens, index)):
            (against if sign < 0 else liked).update(things_named([token]) if sign < 0 or token.has("trait") else ())
    return Meaning(frozenset(against), frozenset(liked - against), any(token.has("allergy") for token in held))


def things_named(tokens: Iterable[Token]) -> frozenset[str]:
    tags = ("rules_out", "diet", "trait", "ingredient")
    return frozenset(word for token in tokens for tag in tags if token.has(tag) for word in token[tag].split())


def says_the_same(note: str, other: str) -> bool:
    """In any words or language. Of food, a word that no list holds may be one more thing to avoid."""
    meaning, tokens = meaning_of(note), scan(note, patterns=False)
    is_of_food = any(token.has("ingredient diet allergy") for token in tokens)
    says_more = any(token.has("condition") or (is_of_food and token.is_unknown) for token in tokens)
    return bool(meaning.against or meaning.liked) and meaning == meaning_of(other) and not says_more


def contradicts(note: str, older: str) -> bool:
    new, old = meaning_of(note), meaning_of(older)
    is_reversed = (old.against and old.against <= new.liked) or (old.liked and old.liked <= new.against)
    return bool(is_reversed) and not old.is_allergy


def _sign(tokens: list[Token], index: int) -> int:
    """By the nearest feeling before the word, or else the first after it."""
    feelings = [at for at, token in enumerate(tokens) if token.has(_FEELINGS, "allergy")]
    at = max((at for at in feelings if at <= index), default=feelings[0] if feelings else None)
    if at is None:
        return -any(token.has("not") for token in tokens)
    if tokens[at].has("neutral"):
        return 0
    if any(token.has("not") for token in tokens[at + 1 : index]):
        return -1
    is_denied = any(token.has("not") for token in tokens[max(0, at - 3) : at])
    return (-1 if is_denied else 1) if tokens[at].has("like") else -(not is_denied)
