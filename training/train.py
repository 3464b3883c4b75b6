"""Fits the linear models and writes `resources/reader/`. The same examples always give the same files."""

import random
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse, special
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

from training.examples import Example, read_examples
from travel_agent.readers.acts.building import EDIT_ACTS
from travel_agent.readers.entities.marking import Word
from travel_agent.readers.learned.features import FREE_WORDS, NO_ROLE, SEVERAL, act_features, role_features
from travel_agent.readers.learned.weights import Weights, feature_key, weights_path

_FOLDS = 4
_PAIRS = 2500  # Made of two short examples each, since writers give few messages with two requests.
_SMALLEST_WEIGHT = 0.085
_RAREST_ROLE = 4  # Of an act. Anything rarer is a writer's slip.


class Row(NamedTuple):
    writer: str
    label: str
    features: set[str]
    is_written: bool = True  # As a whole message, so it can test.


def act_rows(examples: Sequence[Example]) -> Iterator[Row]:
    for example in examples:
        is_single = len(example.parts) == 1
        yield from (Row(example.file, part.act, act_features(part.words), is_single) for part in example.parts)
        if not is_single:
            yield Row(example.file, SEVERAL, act_features(example.words))
    short: dict[str, list[list[Word]]] = {}
    for example in examples:
        if len(example.words) <= 12 and len(example.parts) == 1 and example.parts[0].act in (*EDIT_ACTS, "keep"):
            short.setdefault(example.file, []).append(example.words)
    chance = random.Random(0)
    for writer in chance.choices(list(short), [len(each) for each in short.values()], k=_PAIRS):
        one, other = chance.sample(short[writer], 2)
        joiner = chance.choice(
            [", and", "and", ".", ", also", ","] if writer.startswith("en") else [",", ", 另 外", ", 再", ", 然 后"]
        )
        yield Row(writer, SEVERAL, act_features([*one, *(Word(text, 0, 0) for text in joiner.split()), *other]), False)


def role_rows(examples: Sequence[Example], choices: dict[str, list[str]]) -> Iterator[Row]:
    for example in examples:
        for part in (part for part in example.parts if part.act in choices):
            for index, word in enumerate(part.words):
                role = part.roles.get(word, NO_ROLE)
                among = choices[part.act] if word.mark else [FREE_WORDS[part.act]] if part.act in FREE_WORDS else []
                if among:
                    yield Row(
                        example.file, role if role in among else NO_ROLE, role_features(part.words, index, part.act)
                    )


def topic_rows(examples: Sequence[Example], *, stance: bool) -> Iterator[Row]:
    """What a taste is about, or else whether it is for or against. A topic with one stance has a third label."""
    parts = [(example.file, part) for example in examples for part in example.parts if len(part.topics) == 1]
    signed = {part.topics[0] for _, part in parts}
    for writer, part in parts:
        topic, sign = part.topics[0][:-1], part.topics[0][-1]
        has_both = {f"{topic}+", f"{topic}-"} <= signed
        yield Row(writer, topic if not stance else sign if has_both else "none", act_features(part.words))


def roles_by_act(examples: Sequence[Example]) -> dict[str, list[str]]:
    parts = (part for example in examples for part in example.parts)
    counts = Counter(
        (part.act, role) for part in parts for role in {part.roles.get(word) for word in part.words} if role
    )
    choices: dict[str, list[str]] = {}
    for (act, role), count in sorted(counts.items()):
        if count >= _RAREST_ROLE:
            choices.setdefault(act, []).append(role)
    return choices


def fit(name: str, rows: Sequence[Row], choices: dict[str, list[str]]) -> Weights:
    keyed = [sorted({feature_key(feature) for feature in row.features}) for row in rows]
    counts = Counter(key for row in keyed for key in row)
    keys = sorted(key for key, count in counts.items() if count > 1)
    columns = {key: column for column, key in enumerate(keys)}
    cells = [
        (number, columns[key], len(rows[number].features) ** -0.5)
        for number, row in enumerate(keyed)
        for key in row
        if key in columns
    ]
    numbers, places, values = zip(*cells, strict=True)
    matrix = sparse.csr_matrix((values, (numbers, places)), shape=(len(rows), len(keys)))
    # Rare features say more. Their scale is folded into the stored weights, so the reader need not know it.
    seen = np.array([counts[key] for key in keys])
    rarity = np.log(len(rows) / seen)
    rarity /= np.sqrt(np.average(rarity**2, weights=seen))
    matrix = matrix @ sparse.diags(rarity)
    labels = np.array([row.label for row in rows])
    sharpness = _calibrate(name, matrix, labels, rows)
    model = _classifier().fit(matrix, labels)
    weights = np.where(np.abs(model.coef_) < _SMALLEST_WEIGHT, 0, model.coef_ * rarity)
    return _pack(model, weights, keys, sharpness, choices)


def _classifier() -> Any:
    return LinearSVC(C=1.5, random_state=0, max_iter=5000)


def _calibrate(name: str, matrix: Any, labels: Any, rows: Sequence[Row]) -> float:
    """On writers that each fold has not seen, since a writer repeats their own habits."""
    names = sorted(set(labels))
    writers = [row.writer.partition("_")[2] for row in rows]
    folds = np.zeros(len(rows), dtype=int)
    for fold, (_, held_out) in enumerate(GroupKFold(_FOLDS).split(writers, groups=writers)):
        folds[held_out] = fold
    scores = np.full((len(rows), len(names)), -9.0)
    for fold in set(folds):
        model = _classifier().fit(matrix[folds != fold], labels[folds != fold])
        scores[np.ix_(folds == fold, [names.index(label) for label in model.classes_])] = model.decision_function(
            matrix[folds == fold]
        )
    tested = np.array([row.is_written for row in rows])
    scores, right = scores[tested], np.array([names.index(label) for label in labels[tested]])

    def surprise(sharpness: float) -> float:
        return float(-special.log_softmax(scores * sharpness, axis=1)[np.arange(len(right)), right].mean())

    sharpness = round(float(optimize.minimize_scalar(surprise, bounds=(1, 20), method="bounded").x), 2)
    ranks = (scores > scores[np.arange(len(right)), right][:, None]).sum(axis=1)
    sure = special.softmax(scores * sharpness, axis=1).max(axis=1) > 0.9
    print(
        f"{name}, on {len(right)} from unseen writers: first guess {np.mean(ranks == 0):.1%}, "
        f"first two {np.mean(ranks < 2):.1%}; "
        f"over 0.9 sure of {sure.mean():.1%}, and then right in {np.mean(ranks[sure] == 0):.1%}"
    )
    return sharpness


def _pack(model: Any, weights: Any, keys: Sequence[int], sharpness: float, choices: dict[str, list[str]]) -> Weights:
    step = round(float(np.abs(weights).max()) / 127, 6)
    kept = sparse.csr_matrix(np.round(weights / step).T.clip(-127, 127))
    used = np.flatnonzero(np.diff(kept.indptr))
    kept = kept[used]
    return Weights(
        labels=[str(label) for label in model.classes_],
        biases=[round(float(bias), 3) for bias in model.intercept_],
        step=step,
        sharpness=sharpness,
        choices=choices,
        keys=array("I", (keys[index] for index in used.tolist())),
        starts=array("I", kept.indptr.tolist()),
        columns=array("B", kept.indices.tolist()),
        values=array("b", kept.data.astype(int).tolist()),
    )


def main() -> None:
    examples = read_examples()
    choices = roles_by_act(examples)
    print(f"{len(examples)} examples")
    models = {
        "acts": act_rows(examples),
        "roles": role_rows(examples, choices),
        "topics": topic_rows(examples, stance=False),
        "stances": topic_rows(examples, stance=True),
    }
    for name, rows in models.items():
        packed = fit(name, list(rows), choices if name == "roles" else {}).as_bytes()
        weights_path(name).write_bytes(packed)
        print(f"{weights_path(name).name}: {len(packed) / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
