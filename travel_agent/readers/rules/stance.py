"""Whether a clause is for or against a thing, and whether that is a taste or only a wish."""

from dataclasses import dataclass

from travel_agent.common.folding import has_chinese
from travel_agent.language.scanner import Token
from travel_agent.readers.rules.clauses import TARGETS, TASTE, Clause

_LONGEST_LIST = 24
_BESIDE_A_NEGATION = "habit now also these is it count article want go to any has wh and"


@dataclass(frozen=True)
class Stance:
    """`sign` is 0 for "I don't hate it" and for the loser of a comparison. `clause` holds the verb."""

    sign: int
    clause: Clause
    verb: Token | None = None
    relents: bool = False  # "I don't mind them any more": a stored dislike goes.


def stance_on(clause: Clause, target: Token) -> Stance:
    if _loses_comparison(clause, target):
        return Stance(0, clause)
    verbs = clause.find(TASTE, "fear neutral")
    earlier = [verb for verb in verbs if verb.start < target.start]
    if len(earlier) > 1 and clause.after(earlier[-1])[0].text == "的":
        earlier.pop()  # In 不喜欢她喜欢的商场, that verb only describes.
    if verbs and (earlier or not (clause.has("want") or clause.searches)):
        verb = earlier[-1] if earlier else verbs[0]
        stance = stance_of(clause, verb)
        if not earlier and len(verbs) == 1 and clause.precedes(verb, TARGETS, skip="go is") and not clause.has("also"):
            return Stance(0, clause)  # In "of A and B, I prefer B", the verb has its own object.
        between = clause.between(verb, target) if earlier else []
        return _with_exception(stance, between if earlier else clause.before(target), negations=bool(earlier))
    if clause.is_fragment and (governing := _governing(clause)):
        return _with_exception(governing, clause.before(target), negations=True)
    return Stance(-1 if _is_refused(clause, target) else 1, clause)


def stance_of(clause: Clause, verb: Token) -> Stance:
    earlier = clause.before(verb)
    start = max((index for index, token in enumerate(earlier) if token.has(TASTE)), default=-1) + 1
    if start:  # In "like A not B and hate C", that "not" is B's.
        start = max([start, *(index + 1 for index, token in enumerate(earlier) if token.has(TARGETS))])
    # In "I never rush and I don't like zoos", the second "I" starts afresh.
    start = max(
        [start, *(index + 1 for index, token in enumerate(earlier[:-1]) if _joins_clauses(token, earlier[index + 1]))]
    )
    # What comes before 的时候 says when, and denies nothing.
    start = max([start, *(index + 1 for index, token in enumerate(earlier) if token.text == "时候")])
    negations = _count_negations(earlier[start:])
    if negations and not _reaches(earlier[start:], verb):
        return Stance(0, clause, verb)
    if verb.has("neutral") or negations > 1 or (negations and not verb.has("like")):
        return Stance(0, clause, verb, relents=negations < 2)
    return Stance(1 if verb.has("like") and not negations else -1, clause, verb)


def is_about_an_event(clause: Clause, target: Token, stance: Stance) -> bool:
    """ "I hate that museums shut on Mondays" is no dislike of museums."""
    verb = stance.verb
    if verb is None or stance.clause is not clause or verb.start >= target.start:
        return False
    rest, following = clause.after(target), clause.following
    if following and following.tokens[0].start == clause.tokens[-1].end:  # Cut with no comma or space.
        rest += following.tokens
    return clause.after(verb)[0].text in ("how", "when") or any(word.has("gone") for word in rest)


def _joins_clauses(token: Token, following: Token) -> bool:
    return token.text == "and" and following.text in ("i", "we")


def _reaches(lead: list[Token], verb: Token) -> bool:
    """Whether the last negation is this verb's, and not another's as in "no surprise I love…" or 没钱也喜欢."""
    last = max(index for index, token in enumerate(lead) if token.has("not"))
    gap = lead[last + 1 :]
    if any(token.has("believes") for token in gap):
        return True
    if not has_chinese(verb.text):
        return not any(token.text in ("i", "we") for token in gap[1:])
    if any(token.has("self") for token in gap):
        return lead[last].text.endswith("是")  # 不是我喜欢的
    return "兴趣" in verb.text or all(token.is_idle or token.has(_BESIDE_A_NEGATION, TARGETS) for token in gap)


def _count_negations(tokens: list[Token]) -> int:
    # "No I love them" opens with an answer, not a negation.
    if len(tokens) > 1 and tokens[0].has("no") and tokens[0].has("refuse") and tokens[1].has("self"):
        tokens = tokens[1:]
    return sum(token.has("not") and not token.has("and") for token in tokens)


def _with_exception(stance: Stance, lead: list[Token], *, negations: bool) -> Stance:
    """ "Everything except zoos", "gardens but not shops"."""
    excepted = any(token.has("except") for token in lead) and not stance.clause.has("also")
    negated = negations and _count_negations(lead) > 0
    if not (excepted or negated):
        return stance
    if stance.sign < 0:
        # "I hate A, not B" clears B; "no A, no B" refuses both.
        return Stance(0, stance.clause, stance.verb) if stance.verb or excepted else stance
    return Stance(-stance.sign, stance.clause, stance.verb)


def _governing(fragment: Clause) -> Stance | None:
    """The stance that a bare item takes from the list before it, or from the verdict after it."""
    for step, other in (("previous", fragment.previous), ("following", fragment.following)):
        for _ in range(_LONGEST_LIST):
            if other is None or not other.is_fragment or other.has("not"):
                break
            other = getattr(other, step)
        if other is None:
            continue
        targets, verbs = other.find(TARGETS), other.find(TASTE)
        if step == "following" and verbs and (not targets or fragment.has("except than")):
            return stance_of(other, verbs[0])
        if step == "following" and other.has("refuse") and other.only("refuse") and not other.has("no"):
            return Stance(-1, other)  # 博物馆嘛，一般般
        if step == "previous" and (targets or verbs):
            last = stance_on(other, targets[-1]) if targets and not other.is_fragment else None
            if last and fragment.joiner and fragment.joiner.has("so") and not fragment.joiner.has("but"):
                return None
            return last or (stance_of(other, verbs[-1]) if verbs else Stance(-1, other))
    return None


def _loses_comparison(clause: Clause, target: Token) -> bool:
    for token in reversed(clause.before(target)):
        if token.has("than"):
            # "To" and "over" compare only between two things.
            return not token.has("to over") or clause.follows(token, TARGETS)
        if not (token.is_idle or token.has("and go article", TARGETS)):
            break
    return False


def _only_describes(clause: Clause, negation: Token, target: Token) -> bool:
    """人不多的博物馆 asks for museums; 不要人多的博物馆 and 不想去远的博物馆 do not."""
    gap = clause.between(negation, target)
    forbids = negation.has("remove cancel refuse") or negation.text in ("避开", "避免", "排除")
    return any(word.text == "的" for word in gap) and not (forbids or gap[0].has("want go search"))


def _is_refused(clause: Clause, target: Token) -> bool:
    """ "No temples", 不想去寺庙, 寺庙就不要了; but in "no fee and a museum" the museum is wanted."""
    for token in reversed(clause.before(target)):
        if token.has("not") and _only_describes(clause, token, target):
            continue
        if token.has("not except refuse") or (token.has("remove") and has_chinese(token.text)):
            is_answer = token.has("no") and clause.after(token)[0].has("self")  # "No I want temples"
            return not (is_answer or clause.follows(token, "not"))
        if token.has("fee fact reason amount date city guess sight activity_level"):
            break
        if token.has("want search needs") and not clause.negates(token):
            break
    if clause.tokens[-1].text == "out" and clause.has("leave"):
        return True
    following = clause.following
    if following and following.only("no") and not following.following and not clause.has("want", TASTE):
        return True  # "Zoos and markets, no."
    if clause.tokens[-1].has("not") and clause.follows(clause.tokens[-1], "is"):
        return True  # "Parks are wanted; malls are not."
    rest = [token for token in clause.after(target) if not (token.is_idle or token.has("and self", TARGETS))]
    if (
        rest[1:] == []
        and rest
        and clause.after(rest[0])
        and clause.precedes(rest[0], TARGETS)
        and target.text.isascii()
    ):
        return False  # In "trains, no taxis" the refusal is the next one's.
    ends_there = all(token.has("not refuse no want go these also search") for token in rest)
    return bool(rest) and ends_there and any(token.has("not refuse no") for token in rest)
