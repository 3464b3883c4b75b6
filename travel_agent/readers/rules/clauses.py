"""One clause of a message, and the questions that the rules ask of it."""

from dataclasses import dataclass, field
from typing import Literal

from travel_agent.language.scanner import Token

Scope = Literal["lasting", "trip"]
TASTE = "like dislike"
# Words that a preference can be about.
TARGETS = "category transport_mode activity_level preferred_time need trait note ingredient"


@dataclass(eq=False)
class Clause:
    tokens: list[Token]
    text: str
    sentence: int
    joiner: Token | None = None
    previous: "Clause | None" = None
    following: "Clause | None" = None
    question: bool = False
    guess: bool = False
    past: bool = False
    searches: bool = False  # It asks for places.
    this_time: bool = False
    scope: Scope | None = None  # None when nothing marks it.
    subjects: list[str] = field(default_factory=list)  # Empty when it is about nobody we know.
    names_subject: bool = False
    echoes: bool = False  # It takes up the clause before it, as "me too" does.
    spent: set[Token] = field(default_factory=set)  # Tokens already read as something else.

    def has(self, *tags: str) -> bool:
        return any(token.has(*tags) for token in self.tokens)

    def find(self, *tags: str) -> list[Token]:
        return [token for token in self.tokens if token.has(*tags) and token not in self.spent]

    def before(self, token: Token) -> list[Token]:
        return self.tokens[: self.tokens.index(token)]

    def after(self, token: Token) -> list[Token]:
        return self.tokens[self.tokens.index(token) + 1 :]

    def between(self, first: Token, second: Token) -> list[Token]:
        start, end = sorted((self.tokens.index(first), self.tokens.index(second)))
        return self.tokens[start + 1 : end]

    def follows(self, token: Token, *tags: str, skip: str = "") -> bool:
        """Whether the nearest meaningful word before `token` has one of the tags."""
        return _leads_to(self.before(token)[::-1], tags, skip)

    def precedes(self, token: Token, *tags: str, skip: str = "") -> bool:
        return _leads_to(self.after(token), tags, skip)

    def only(self, *tags: str) -> bool:
        return all(token.is_idle or token.has(*tags) for token in self.tokens)

    def negates(self, token: Token) -> bool:
        return self.follows(token, "not", skip="want go to article with self needs has aux")

    def commands(self, *tags: str) -> list[Token]:
        """The verbs that are not forbidden. "No, undo that" forbids nothing, with or without its comma."""
        return [token for token in self.find(*tags) if not self.negates(token) or self.follows(token, "refuse")]

    def is_definite(self, token: Token) -> bool:
        """ "This museum" is one place, while "museums" is a kind."""
        earlier = self.before(token)
        if earlier and earlier[-1].text == "the":
            return not token.text.endswith("s") and token.tags.get("category") not in ("beach", "nature", "performance")
        return bool(earlier) and earlier[-1].has("it ordinal") and earlier[-1].text not in ("there", "那里", "那边")

    def excerpt(self, first: Token, last: Token) -> str:
        """The words as typed, from one token to another."""
        offset = self.tokens[-1].end - len(self.text)
        return self.text[max(first.start - offset, 0) : last.end - offset]

    def with_previous(self, other: "Clause") -> str:
        """Both clauses' words, in the order said."""
        first, second = sorted((self, other), key=lambda clause: clause.tokens[0].start)
        return self.text if other is self else f"{first.text}{', ' if first.text.isascii() else '，'}{second.text}"

    @property
    def budget_topic(self) -> "Clause | None":
        """The earlier clause that raised a budget or a price and left its amount to come."""
        earlier = self.previous
        for _ in range(3):
            if earlier and not earlier.has("budget fee amount search"):
                earlier = earlier.previous
        return earlier if earlier and earlier.has("budget fee") else None

    @property
    def has_unknown(self) -> bool:
        return any(token.is_unknown for token in self.tokens)

    @property
    def is_report(self) -> bool:
        """ "I work at a museum", 我家旁边有个公园: it tells of something, and asks for nothing."""
        asks = self.question or self.has("want search seeks request needs more go", TASTE)
        return not asks and self.has("self") and self.has("tells near past")

    @property
    def is_stated(self) -> bool:
        return not (self.question or self.guess or self.past)

    @property
    def is_fragment(self) -> bool:
        """A bare item or two, as in the tail of a list."""
        return self.has(TARGETS) and all(
            token.is_idle or token.is_unknown or token.has(TARGETS, "and not also except than go to count")
            for token in self.tokens
        )


def _leads_to(tokens: list[Token], tags: tuple[str, ...], skip: str) -> bool:
    for token in tokens:
        if token.has(*tags):
            return True
        if not (token.is_idle or token.has(skip)):
            break
    return False
