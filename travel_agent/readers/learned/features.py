"""What the learned reader sees of a message. Training and reading share this, so a change here needs retraining."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from travel_agent.readers.entities.marking import Word

PAUSES = frozenset(",.!?;:。~\n()、")
SEVERAL, NO_ROLE = (
    "several",
    "none",
)  # The labels of a message that asks for more than one thing, and of a mere mention.
# The acts with an argument that can be any words, and its role.
FREE_WORDS = {"add": "what", "swap": "with", "note": "note", "stay": "name"}
_MOST_WORDS = 120
# Marks that have taken in a word which says what is wanted.
_TELLING_FORMS = {"or_a_little": "一点", "more": "<span+>", "less": "<span->", "onward": "<next>", "back": "<previous>"}


def act_features(words: Sequence[Word]) -> set[str]:
    """For naming the act of a message, or of a part of one."""
    words = [*words[: _MOST_WORDS // 2], *words[_MOST_WORDS // 2 :][-_MOST_WORDS // 2 :]]
    while words and words[-1].text in PAUSES - {"?"}:
        words.pop()
    symbols = ["^", *(_symbol(word) for word in words), "$"]
    features = {*symbols, *map(" ".join, pairwise(symbols)), *_triples(symbols), *_pieces(words)}
    features |= {f"{one} _ {other}" for one, other in zip(symbols, symbols[2:], strict=False)}
    marks = [word.mark for word in words if word.mark]
    counts = Counter(mark.kind for mark in marks)
    kinds = sorted(f"{kind}*{min(count, 2)}" for kind, count in counts.items())
    features |= {f"has {kind}" for kind in kinds} | {f"all {' '.join(kinds)}", f"size {min(len(words) // 4, 6)}"}
    features |= {f"both {one} {other}" for one, other in combinations(kinds, 2)}
    features |= {f"form {mark.kind} {mark.form}" for mark in marks if mark.form}
    clauses = clauses_in(words)
    for clause in clauses:
        near = sorted({word.mark.kind for word in clause if word.mark})
        tags = {tag for word in clause for tag in word.tags}
        features |= {f"#{tag}" for tag in tags} | {f"#{tag} with {kind}" for tag in tags for kind in near}
        features |= {f"{term} with {kind}" for term in _terms(clause) for kind in near}
    features |= {f"last {term}" for term in _terms(clauses[-1])} if clauses else set()
    tagged = [word for word in words if word.tags or word.mark]
    features |= {f"#{a} #{b}" for one, other in pairwise(tagged) for a in _labels(one) for b in _labels(other)}
    return features


def role_features(words: Sequence[Word], index: int, act: str) -> set[str]:
    """For naming the part that one mark, or one word of a free name, plays in the act."""
    word, symbols = words[index], ["^", "^", "^", *(_symbol(word) for word in words), "$", "$", "$"]
    at, kind = index + 3, word.mark.kind if word.mark else "word"
    same = [other for other in words if other.mark and other.mark.kind == kind]
    near = [f"{step} {symbols[at + step]}" for step in (-3, -2, -1, 1, 2, 3)]
    near += [f"< {symbols[at - 2]} {symbols[at - 1]}", f"> {symbols[at + 1]} {symbols[at + 2]}"]
    if word.mark is None:
        near += [f"is {word.text}", f"known {bool(word.tags)}", *(f"is #{tag}" for tag in word.tags)]
        return {f"{scope} word {feature}" for feature in ("", *near) for scope in (act, "")}
    clause = next(clause for clause in clauses_in(words) if word in clause)
    before, after = clause[: clause.index(word)], clause[clause.index(word) + 1 :]
    place = f"{same.index(word)} of {min(len(same), 3)}"
    near += [f"form {word.mark.form}", place, f"last {word is same[-1]}", f"{place} {symbols[at - 1]}"]
    near += [f"left {term}" for term in _terms(before[-6:])] + [f"right {term}" for term in _terms(after[:6])]
    near += [f"left #{label}" for other in before[-4:] for label in _labels(other)]
    near += [f"right #{label}" for other in after[:4] for label in _labels(other)]
    near += [f"ends {clause[-1] is words[-1] or clause[-1] is words[-2]}"]
    features = {f"{scope} {kind} {feature}" for feature in ("", *near) for scope in (act, "")}
    # Which of two comes first often rests on a word far from both: "after", 之前.
    return features | {f"{act} {kind} {place} {term}" for term in _terms(words) if len(same) > 1}


def _symbol(word: Word) -> str:
    if word.mark:
        return _TELLING_FORMS.get(word.mark.form, word.text)
    return "," if word.text in PAUSES - {"?"} else "0" if word.text.isdigit() else word.text


def _labels(word: Word) -> tuple[str, ...]:
    return (word.text,) if word.mark else word.tags[:3]


def clauses_in(words: Sequence[Word]) -> list[list[Word]]:
    clauses: list[list[Word]] = [[]]
    for word in words:
        clauses += [[]] if word.text in PAUSES else []
        clauses[-1] += [] if word.text in PAUSES else [word]
    return [clause for clause in clauses if clause]


def _terms(words: Sequence[Word]) -> Iterator[str]:
    """Words, and for Chinese also each pair of characters."""
    yield from (word.text for word in words if not word.mark)
    yield from (
        one.text + other.text for one, other in pairwise(words) if not (one.text.isascii() or other.text.isascii())
    )


def _triples(symbols: list[str]) -> Iterator[str]:
    return map(" ".join, zip(symbols, symbols[1:], symbols[2:], strict=False))


def _pieces(words: Sequence[Word]) -> Iterator[str]:
    """Of Latin words, so that an ending or a typo loses only some of them."""
    for word in words:
        if not word.mark and len(word.text) > 3:
            padded = f"<{word.text}>"
            yield from (f"~{padded[start : start + 4]}" for start in range(len(padded) - 3))
