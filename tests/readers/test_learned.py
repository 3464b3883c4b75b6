import re
import subprocess
import sys
from pathlib import Path

import pytest

from training.examples import FOLDER, parse_example, read_examples
from training.train import act_rows, fit
from travel_agent.common.folding import fold_text, has_chinese
from travel_agent.readers.acts.building import PLAN_ACTS
from travel_agent.readers.learned.features import act_features
from travel_agent.readers.learned.weights import load_weights, weights_path

LINES = [
    line
    for file in sorted(FOLDER.glob("*.txt"))
    for line in file.read_text(encoding="utf-8").splitlines()
    if line.strip() and not line.startswith("#")
]


def test_the_examples_the_guide_the_weights_and_the_builders_have_the_same_acts():
    written = {part.partition(":")[0].split()[0] for line in LINES for part in line.split("||")}
    rows = re.findall(r"(?m)^\| (`[a-z].*?) \|", (FOLDER.parent / "README.md").read_text(encoding="utf-8"))
    assert written == {act for row in rows for act in re.findall(r"`(\w+)`", row)} > PLAN_ACTS
    assert set(load_weights("acts").labels) == written | {"several"}


def test_there_are_enough_examples_in_both_languages_and_scripts():
    chinese = [line for line in set(LINES) if has_chinese(line)]
    assert len(set(LINES)) >= 8000 and 0.45 < len(chinese) / len(set(LINES)) < 0.55
    assert sum(any(has_chinese(char) and fold_text(char) != char for char in line) for line in chinese) > 1000


def test_the_weights_are_small_and_need_no_library():
    assert sum(weights_path(name).stat().st_size for name in ("acts", "roles", "topics", "stances")) < 5_000_000
    script = (
        "import sys; from travel_agent.readers.reader import read_message;"
        "from travel_agent.readers.context import Context;"
        "read_message('take that back', Context(None)); print({'numpy', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "set()\n"
    )


def test_an_example_gives_each_mark_its_role():
    (part,) = parse_example("move: STOP is shut on Monday so do [what STOP] on [day Friday]").parts
    assert [(word.text, part.roles.get(word)) for word in part.words if word.mark] == [
        ("<stop>", None), ("<day>", None), ("<stop>", "what"), ("<day>", "day"),
    ]  # fmt: skip
    with pytest.raises(ValueError, match="not an example"):
        parse_example("no act here")


def test_training_learns_and_gives_the_same_bytes_twice(tmp_path):
    lines = [line for line in LINES if line.startswith(("remove:", "trade:")) and "||" not in line][::4]
    files = [Path(tmp_path, f"en_{number}.txt") for number in range(4)]
    for number, file in enumerate(files):
        file.write_text("\n".join(lines[number::4]), encoding="utf-8")
    one, other = (fit("acts", list(act_rows(read_examples(files))), {}) for _ in range(2))
    assert one.as_bytes() == other.as_bytes()
    words = parse_example("trade: could Monday and Friday change places").words
    assert next(iter(one.odds(act_features(words)))) == "trade"
