"""What the runners of labelled cases share: their command line, and the pins of known failures."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, Protocol

from benchmarks.labels import Json

PINS = Path(__file__).parent / "known_failures.txt"


class Judged(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def fault(self) -> str:
        """Why the case fails, in one short line. Empty if it passes."""


class Options(NamedTuple):
    cases: list[Json]
    show: int
    pin: bool


def read_options(
    arguments: list[str] | None, description: str, folder: Path, read_cases: Callable[[list[Path]], list[Json]]
) -> Options:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    default = f"default: benchmarks/{folder.name}/*.jsonl"
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help=default)
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list the first N failing cases")
    parser.add_argument("--pin", action="store_true", help=f"rewrite the lines of these cases in {PINS.name}")
    options = parser.parse_args(arguments)
    try:
        cases = read_cases(options.files or sorted(folder.glob("*.jsonl")))
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not cases:
        parser.error("no cases found")
    return Options(cases, options.show, options.pin)


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "-"


def read_pins() -> dict[str, str]:
    """Each pinned id, with its whole line."""
    lines = PINS.read_text(encoding="utf-8").splitlines()
    return {line.split()[0]: line for line in lines if line.strip() and not line.startswith("#")}


def check_pins(results: Iterable[Judged]) -> list[str]:
    """Where the results and the pins disagree. Pins of cases that did not run are not judged."""
    pins = read_pins()
    return [
        f"{one.id} fails and is not pinned: {one.fault}" if one.fault else f"{one.id} is pinned and now passes"
        for one in results
        if bool(one.fault) != (one.id in pins)
    ]


def write_pins(results: Iterable[Judged]) -> None:
    """Keeps the comments, and the pins of cases that did not run."""
    comments = [line for line in PINS.read_text(encoding="utf-8").splitlines() if line.startswith("#")]
    pins = read_pins()
    for result in results:
        if result.fault:
            pins[result.id] = f"{result.id} {result.fault}"
        else:
            pins.pop(result.id, None)
    PINS.write_text("".join(f"{line}\n" for line in (*comments, *sorted(pins.values()))), encoding="utf-8")
