"""Checks a model's wording: each price, date, time, temperature and place must have a source."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import combinations, pairwise
from typing import cast

from travel_agent.advisor.claim_finding import FREE, Claim, Speaker, cue_pattern, find_claims
from travel_agent.common.folding import fold_name, fold_text
from travel_agent.places.place import Place
from travel_agent.readers.context import Context

# A full stop ends a sentence only before a space, and not inside "9 a.m. on", "St. Paul's" or "Jun. 11".
_SENTENCE_END = re.compile(
    r"[。！？；\n]|[!?;](?=\s)|(?<![ap]\.m)(?<!\b[SM]t)(?<!^\d)(?<!approx)(?<!\bSept)"
    r"(?<!\b(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec))\.(?=\s)",
    re.MULTILINE,
)
_CLAUSE_END = re.compile(r"[,、)]| and | but | while ")
_FIGURES = ("price", "time", "degrees")
_LANDMARK_KM = 5
_MOST_SUMMED = 6
_Price = tuple[float, str]


@dataclass(frozen=True)
class _Line:
    """Read only when a claim needs it, since most are backed by the latest few."""

    text: str
    context: Context
    speaker: Speaker

    @cached_property
    def claims(self) -> list[Claim]:
        return find_claims(self.text, self.context, self.speaker)

    @cached_property
    def subject(self) -> str | None:
        return next((claim.place.id for claim in self.claims if claim.place), None)

    def backs(self, claim: Claim) -> bool:
        return any(given.kind == claim.kind and given.readings & claim.readings for given in self.claims)


class Evidence:
    """All that may be relied on, oldest first: this conversation's results, and the user's words and profile."""

    def __init__(self, results: Sequence[str], said: Sequence[str], context: Context, *, people: int = 1) -> None:
        def lines(texts: Sequence[str], speaker: Speaker) -> list[_Line]:
            return [_Line(line, context, speaker) for text in reversed(texts) for line in text.splitlines()]

        today = [f"{context.now:%Y-%m-%d}"] if context.now else []
        self._results, self._said = lines([*results, *today], "tool"), lines(said, "user")
        self._context = context
        self._people = people
        self._claims: dict[str, list[Claim]] = {}

    def check(self, sentences: Iterable[str], *, known_only: bool = False) -> Iterator[str | None]:
        """For each sentence, the first claim with no source, as it was written.

        With `known_only`, just the figures of places that are known here are checked.
        """
        subjects: list[Place] = []
        goes_on = False
        for sentence in sentences:
            if sentence not in self._claims:
                self._claims[sentence] = find_claims(sentence, self._context)
            claims = self._claims[sentence]
            named = [claim.place for claim in claims if claim.place and not claim.is_beside("landmark")]
            subjects = named or (subjects if goes_on or cue_pattern("refers_back").match(fold_text(sentence)) else [])
            goes_on = sentence.endswith((";", "；"))  # "Orsay: art; about €16; 09:30–18:00"
            checked = [
                (claim, _subjects_of(claims, index) or subjects)
                for index, claim in enumerate(claims)
                if not known_only or (claim.kind in ("price", "time", "tickets") and subjects)
            ]
            yield next((claim.written for claim, about in checked if not self._backs(claim, about, sentence)), None)

    def _any_on_offer(self, places: list[Place]) -> bool:
        return any(place.id == offered.id for place in places for offered in self._context.offer)

    def _backs(self, claim: Claim, subjects: list[Place], sentence: str) -> bool:
        lines = [*self._results, *self._said]
        if claim.kind == "quoted":
            return self._is_quoted(claim)
        if claim.place and (self._any_on_offer([claim.place]) or self._is_landmark(claim, claim.place)):
            return True
        if claim.kind == "date" and claim.readings and sentence.rstrip().endswith(("?", "？")):
            return True  # "Shall I look at Friday too?"
        if subjects and claim.kind in ("price", "time"):
            # Another place's price does not back this one's, nor does a wish for something free.
            ids = {place.id for place in subjects}
            own = (line for line in self._results if line.subject in ids)
            if any(line.backs(claim) for line in own):
                return True
            lines = [] if FREE in claim.readings else self._said
        if any(line.backs(claim) for line in lines):
            return True
        return claim.kind == "price" and self._follows(claim, subjects, sentence)

    def _is_quoted(self, claim: Claim) -> bool:
        """Or it shortens or translates a name on offer, as 茶叶博物馆 or "Orangerie Museum" do."""
        written = fold_name(claim.written)
        names = [name for place in self._context.offer for name in (place.name_en, place.name_zh, *place.aliases)]
        if any(written in fold_name(text) for text in (*names, *(line.text for line in (*self._results, *self._said)))):
            return True
        city, first = self._context.city, fold_name(claim.written.split()[0])
        is_telling = " of " not in claim.written and len(first) > 3 and not (city and first == city.key)
        return is_telling and any(first in fold_name(name) for name in names)

    def _is_landmark(self, claim: Claim, place: Place) -> bool:
        """ "Near West Lake" recommends nothing, and the map can tell whether it is so."""
        distances = (place.distance_km(offered) for offered in self._context.offer)
        return claim.is_beside("landmark") and any(km is not None and km <= _LANDMARK_KM for km in distances)

    def _follows(self, claim: Claim, subjects: list[Place], sentence: str) -> bool:
        """A true bound, as in "all under €20", or a true total."""
        stated = cast(frozenset[_Price], claim.readings)
        if claim.is_beside("bound"):
            tickets = [self._ticket_of(place) for place in subjects or self._context.offer]
            return bool(tickets) and any(
                all(ticket.get(currency, ticket.get("", most + 1)) <= most for ticket in tickets)
                for most, currency in stated
            )
        if not cue_pattern("total").search(fold_text(sentence)):
            return False
        tickets = [self._ticket_of(place) for place in self._context.offer[:_MOST_SUMMED]]
        return any(
            (total := sum(ticket.get(currency, 0) for ticket in chosen) * people) > 0 and abs(total - amount) < 1
            for amount, currency in stated
            for size in range(1, len(tickets) + 1)
            for chosen in combinations(tickets, size)
            for people in {1, self._people}
        )

    def _ticket_of(self, place: Place) -> dict[str, float]:
        """Its price by currency, from the latest result that gives one."""
        for line in (line for line in self._results if line.subject == place.id):
            prices = [cast(_Price, one) for claim in line.claims if claim.kind == "price" for one in claim.readings]
            if prices:  # Of a price and its roundings, the price itself comes last.
                return {currency: amount for amount, currency in sorted(prices, key=lambda price: price[0] % 1)}
        return {}


def find_unbacked(text: str, evidence: str, now: datetime) -> str | None:
    return next(Evidence([evidence], [], Context(now)).check([text]))


def tells(text: str, body: str, context: Context) -> bool:
    """Whether a model's text gives what the planner's `body` does: one of its figures, or else of its names."""

    def figures(words: str, speaker: Speaker) -> set[tuple[str, Hashable]]:
        claims = find_claims(words, context, speaker)
        return {(claim.kind, one) for claim in claims if claim.kind in _FIGURES for one in claim.readings}

    if wanted := figures(body, "tool"):
        return bool(wanted & figures(text, "model"))
    names = {fold_name(piece) for piece in re.split(r"\*\*|[,:，：、]", body)}
    return any(len(name) > 1 and name in fold_name(text) for name in names)


def split_sentences(text: str) -> tuple[list[str], str]:
    """The finished sentences, and the rest."""
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text))]
    return [text[start:end] for start, end in pairwise(ends)], text[ends[-1] :]


def _subjects_of(claims: list[Claim], index: int) -> list[Place]:
    """The places named just before a figure, and one that follows it in the same clause."""
    subjects: list[Place] = []
    for claim in reversed(claims[:index]):
        if claim.place and not claim.is_beside("landmark"):
            subjects.append(claim.place)
        elif subjects and claim.kind == claims[index].kind:
            break
    clause = _CLAUSE_END.split(claims[index].after)[0]
    later = [claim.place for claim in claims[index + 1 :] if claim.place and fold_text(claim.written) in clause]
    return subjects + later[:1]
