"""Judges a model's sentences. The burden is on the claim: what no source can be matched to is marked.

A sentence is withheld only when a clause of it is understood word for word, and a source says otherwise.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from travel_agent.advisor.claim_finding import Claim, blank, cue_pattern, find_claims, has_unaccounted, without_markup
from travel_agent.advisor.claim_testing import WEATHER, Clause, Sources, Truth, holds_of_places, holds_of_weather
from travel_agent.common.folding import fold_name, fold_text
from travel_agent.common.preferences import label
from travel_agent.common.texts import LANGS
from travel_agent.places.place import Place
from travel_agent.readers.context import Context
from travel_agent.replies.events import UNCHECKED_MARK

# A full stop ends a sentence only before a space, and not inside "9 a.m. on", "St. Paul's" or "Jun. 11".
_SENTENCE_END = re.compile(
    r"[。！？\n]|[!?](?=\s)|(?<![ap]\.m)(?<!\b[SM]t)(?<!^\d)(?<!approx)(?<!\bSept)(?<!\be\.g)(?<!\bvs)"
    r"(?<!\b(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec))\.(?=\s)",
    re.MULTILINE,
)
_CLAUSE_END = re.compile(r"[,;:()]| - |--| (?:but|while|so|though) ")
# A capital inside a sentence, a word that opens one as its subject, or a link.
_CAPITAL = re.compile(
    r"(?:(?<=[\w,] )|(?<=[\w,]   ))(?!I\b)[A-ZÀ-Þ]\w+"
    r"|(?<![\w'])(?!It|Th|Here|Each|Entry|Admission)[A-Z]\w+(?='s (?:is|has)| serves)"
    r"|https?:|www\."
)
_NEW_ITEM = re.compile(r"\d{1,2}[.、)]|[-•*] |#|\*\*|\|")
_NAMING = ("place", "city", "date", "weekday", "idle", "hedged_tickets")
_NEGATABLE = ("free", "booking", "open", "closed", "wheelchair", "indoor", "rain", "snow", "hot", "cold")
_FIGURES = ("price", "time", "degrees", "percent")
_NEAR_KM = 1.5
Verdict = Literal["passed", "unchecked", "contradicted"]


@dataclass(frozen=True)
class Judged:
    sentence: str
    verdict: Verdict
    claim: str = ""  # The words that a source contradicts.

    @property
    def marked(self) -> str:
        if self.verdict != "unchecked":
            return self.sentence
        end = len(self.sentence.rstrip(" |\n"))  # Inside a table's last cell.
        return self.sentence[:end] + UNCHECKED_MARK + self.sentence[end:]


@dataclass(frozen=True)
class _Subjects:
    places: tuple[Place, ...] = ()
    is_firm: bool = False  # What follows is surely about them, as it is not after "take the metro to the Louvre".


class Checker:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._known: dict[tuple[str, _Subjects], tuple[Judged, _Subjects]] = {}  # A stream is judged again and again.

    def judge(self, sentences: Iterable[str]) -> Iterator[Judged]:
        subjects, last = _Subjects(), ""
        for sentence in sentences:
            if last.endswith("\n") and (not sentence.strip() or _NEW_ITEM.match(sentence)):
                # Items under a heading may be about its place, or about the next thing.
                subjects = _Subjects(subjects.places if sentence.startswith(("-", "•")) else ())
            if (sentence, subjects) not in self._known:
                self._known[sentence, subjects] = self._judge(sentence, subjects)
            (judged, subjects), last = self._known[sentence, subjects], sentence
            yield judged

    def _judge(self, sentence: str, subjects: _Subjects) -> tuple[Judged, _Subjects]:
        text, context = without_markup(sentence), self._sources.context
        folded, claims = fold_text(text), find_claims(text, context)
        rest = blank(folded, claims)
        names = [fold_text(name) for name in _CAPITAL.findall(blank(text, claims))]
        is_question = rest.rstrip().endswith("?")
        is_about = (
            any(claim.kind not in ("city", "idle", "children", "seniors") for claim in claims)
            or bool(subjects.places or (context.offer and cue_pattern("refers_back").search(rest)))
            or bool(names or any(cue_pattern(cue).search(rest) for cue in ("name", "measure")))
        )
        clauses, is_backed, only_named = _cut(folded, claims), True, False
        for clause in clauses:
            subjects = self._subjects_of(clause, rest, subjects, joins=only_named)
            words, places = _own_words(clause, rest), subjects.places or context.offer
            only_named = {one.kind for one in clause.claims} == {"place"} and not re.search(
                r"\w", words.replace("the", "")
            )
            truths = {claim: self._holds(claim, clause, places) for claim in clause.claims}
            is_special = any(
                has_unaccounted(other_words := rest[other.start : other.end])
                and (clause.has("free") or cue_pattern("condition").search(other_words))
                for other in clauses
                if other is not clause
            )
            wrong = _first_wrong(clause, truths, is_firm=subjects.is_firm)
            if wrong and not (is_question or is_special or has_unaccounted(words)):
                return Judged(sentence, "contradicted", text[wrong.start : wrong.end]), subjects
            is_backed &= all(truths.values()) and not has_unaccounted(words, self._source_text(subjects.places))
        is_backed &= all(name in self._source_text(subjects.places or context.offer) for name in names)
        is_asked = is_question and not any(claim.kind in _FIGURES for claim in claims)
        return Judged(sentence, "unchecked" if is_about and not (is_backed or is_asked) else "passed"), subjects

    def _subjects_of(self, clause: Clause, rest: str, before: _Subjects, *, joins: bool) -> _Subjects:
        """`joins`: the last clause only named places, as in "A, B and C are free"."""
        named = [one for one in clause.claims if one.kind == "place" and not one.is_beside("landmark", clause.folded)]
        if not named:
            return before
        places = (*(before.places if joins else ()), *(claim.value for claim in named))
        return _Subjects(places, is_firm=not has_unaccounted(rest[clause.start : named[0].start]))

    def _holds(self, claim: Claim, clause: Clause, places: Sequence[Place]) -> Truth:
        if claim.kind == "place" and claim.is_beside("landmark", clause.folded):
            distances = [place.distance_km(claim.value) for place in places]
            return (bool(distances) and all(km is not None and km <= _NEAR_KM for km in distances)) or None
        if claim.kind == "place":
            return None if self._sources.is_unwelcome(claim.value) else True
        if claim.kind in _NAMING:
            return claim.value is not None
        if claim.kind in WEATHER:
            return holds_of_weather(claim, clause, self._sources)
        return holds_of_places(claim, clause, places, self._sources)

    def _source_text(self, places: Sequence[Place]) -> str:
        """What the sources say of these places. With none, all that they have said."""
        if not places:
            return fold_text("\n".join(self._sources.results))
        kinds = (label(lang, kind) for place in places for kind in place.categories for lang in LANGS)
        own = (text for place in places for text in (place.name_en, place.name_zh, place.why_en, place.why_zh))
        return fold_text("\n".join((*own, *kinds)))


def _cut(folded: str, claims: list[Claim]) -> list[Clause]:
    """At pauses, and before a place when another has just had something said of it."""
    cuts = {0, len(folded), *(one.start() for one in _CLAUSE_END.finditer(blank(folded, claims)))}
    for index, claim in enumerate(claims):
        start = max(cut for cut in cuts if cut <= claim.start)
        kinds = [one.kind == "place" for one in claims[:index] if one.start >= start and one.kind not in _NAMING[1:]]
        if claim.kind == "place" and any(kinds) and not kinds[-1] and not claim.is_beside("landmark", folded):
            cuts.add(claim.start)
    days = [claim for claim in claims if claim.kind in ("date", "weekday")]
    city = next((claim.value for claim in claims if claim.kind == "city"), None)
    clauses = []
    for start, end in pairwise(sorted(cuts)):
        own = [claim for claim in claims if start <= claim.start < end]
        nots = cue_pattern("not").findall(blank(folded, claims)[start:end])
        is_negated = len(nots) == sum(claim.kind in _NEGATABLE for claim in own) == 1
        clauses.append(Clause(folded, start, end, own, [day for day in days if day in own] or days, city, is_negated))
    return clauses


def _own_words(clause: Clause, rest: str) -> str:
    """Without the words that belong to its claims."""
    words = rest[clause.start : clause.end]
    for cue, applies in (("not", clause.is_negated), ("bound", clause.has("price")), ("landmark", clause.has("place"))):
        words = cue_pattern(cue).sub(" ", words) if applies else words
    return words


def _first_wrong(clause: Clause, truths: dict[Claim, Truth], *, is_firm: bool) -> Claim | None:
    """One figure that holds makes another of its kind a second price or time, not a wrong one."""
    holding = {claim.kind for claim, truth in truths.items() if truth}
    is_foretold = clause.days or clause.has("degrees", "percent") or cue_pattern("foretells").search(clause.text)
    for claim, truth in truths.items():
        is_meant = is_foretold and not clause.has("place") if claim.kind in WEATHER else is_firm or claim.kind == "date"
        if truth is False and is_meant and claim.kind not in holding:
            return claim
    return None


def has_figures(text: str, context: Context) -> bool:
    return any(claim.kind in _FIGURES for claim in find_claims(without_markup(text), context))


def tells(text: str, body: str, context: Context) -> bool:
    """Whether a model's text gives what the planner's `body` does: one of its figures, or else of its names."""

    def figures(words: str) -> set[tuple[str, float]]:
        claims = [claim for claim in find_claims(without_markup(words), context) if claim.kind in _FIGURES[:3]]
        return {(one.kind, value) for one in claims for value in (one.value[0] if one.kind == "price" else one.value)}

    if wanted := figures(body):
        return bool(wanted & figures(text))
    names = {fold_name(piece) for piece in re.split(r"\*\*|[,:，：、]", body)}
    return any(len(name) > 1 and name in fold_name(text) for name in names)


def split_sentences(text: str) -> tuple[list[str], str]:
    """The finished sentences, and the rest."""
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text))]
    return [text[start:end] for start, end in pairwise(ends)], text[ends[-1] :]
