"""A linear model as a file, and its odds. Features are looked up by checksum, so loading builds no table."""

import json
import math
import sys
from array import array
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from itertools import accumulate, pairwise
from pathlib import Path
from zlib import compress, crc32, decompress

from travel_agent.common.bundle import resource_path


def feature_key(feature: str) -> int:
    return crc32(feature.encode("utf-8", "replace"))


@dataclass(frozen=True)
class Weights:
    """The file is a line of JSON, and then the four arrays, little-endian and compressed, with `starts` as lengths."""

    labels: Sequence[str]
    biases: Sequence[float]
    step: float  # What a stored weight of 1 stands for.
    sharpness: float  # Turns scores into odds that held on writers left out of training.
    choices: Mapping[str, Sequence[str]]  # Of the roles' model: those that each act can have.
    keys: "array[int]"  # Sorted.
    starts: "array[int]"  # Where each key's entries begin, and where the last ends.
    columns: "array[int]"
    values: "array[int]"

    def odds(self, features: Collection[str], among: Collection[str] | None = None) -> dict[str, float]:
        """Best first. Unknown features count too: they thin the evidence, and so the odds."""
        keys, starts, sums = self.keys, self.starts, [0] * len(self.labels)
        for key in map(feature_key, features):
            index = bisect_left(keys, key)
            if index < len(keys) and keys[index] == key:
                first, last = starts[index], starts[index + 1]
                for column, value in zip(self.columns[first:last], self.values[first:last], strict=True):
                    sums[column] += value
        scale = self.step / math.sqrt(len(features) or 1)
        scores = zip(self.labels, sums, self.biases, strict=True)
        raised = {
            label: math.exp(self.sharpness * (total * scale + bias))
            for label, total, bias in scores
            if among is None or label in among
        }
        whole = sum(raised.values())
        return {label: raised[label] / whole for label in sorted(raised, key=raised.__getitem__, reverse=True)}

    def as_bytes(self) -> bytes:
        lengths = array("B", (end - start for start, end in pairwise(self.starts)))
        arrays = [array("I", self.keys), lengths, self.columns, self.values]
        head = {name: getattr(self, name) for name in ("labels", "biases", "step", "sharpness", "choices")}
        line = json.dumps({**head, "sizes": [len(one) for one in arrays]})
        return f"{line}\n".encode() + compress(b"".join(_little_endian(one).tobytes() for one in arrays), 9)


def weights_path(name: str) -> Path:
    return resource_path("reader", f"{name}.bin")


@cache
def load_weights(name: str) -> Weights:
    with weights_path(name).open("rb") as file:
        head = json.loads(file.readline())
        packed = BytesIO(decompress(file.read()))
    arrays = [array(code) for code in "IBBb"]
    for one, size in zip(arrays, head.pop("sizes"), strict=True):
        one.fromfile(packed, size)
    keys, lengths, columns, values = map(_little_endian, arrays)
    starts = array("I", accumulate(lengths, initial=0))
    return Weights(**head, keys=keys, starts=starts, columns=columns, values=values)


def _little_endian(numbers: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
