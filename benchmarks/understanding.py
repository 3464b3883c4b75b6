"""Scores how the assistant reads labelled conversations: `python -m benchmarks.understanding [--show N] [FILE...]`.

A case is one JSON line with `id`, `kind`, `turns`, and optionally `now` and `secrets` (text that must reach neither an
output nor the data folder). It runs offline, with no model, in a data folder of its own. A turn has `say`, and maybe:

- `new`: starts another conversation. `now`: sets the clock from this turn on.
- `expect`: dotted paths into the output of `chat --json`, each with a value or with `CONDITIONS`. Each is one slot.
  `*` maps over a list, and a value such as "@0.recommendations.1.id" is read from the output of that turn.
- `writes`: the user's lasting preference keys that the turn may change, and "companions" for anything about others.
"""

import argparse
import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from travel_agent.common.preferences import KEYS, Preferences
from travel_agent.dialogue.report import report_turn
from travel_agent.dialogue.workspace import Assistant, Workspace
from travel_agent.replies.events import UserMessage
from travel_agent.settings.values import Keys, Settings

Json = dict[str, Any]

CASES = Path(__file__).parent / "cases"
DEFAULT_CLOCK = "2026-06-10T10:00:00+08:00"  # A Wednesday.
OTHERS = "companions"
ABSENT = "<absent>"
EMPTY_MEMORY: Json = {"preferences": Preferences().model_dump(mode="json"), "companions": [], "relations": []}

CONDITIONS: dict[str, Callable[[Any, Any], bool]] = {
    "has": lambda got, item: item in got,
    "lacks": lambda got, item: item not in got,
    "not": lambda got, other: got != other,
    "one_of": lambda got, choices: got in choices,
    "at_most": lambda got, limit: got <= limit,
    "length": lambda got, count: len(got) == count,
    "min_length": lambda got, count: len(got) >= count,
    "disjoint": lambda got, others: all(item not in others for item in got),
    "each": lambda got, wanted: len(got) > 0 and all(meets(item, wanted) for item in got),
    "some": lambda got, wanted: any(meets(item, wanted) for item in got),
}
# Any other field fails as "wrong <field>".
MODES_BY_FIELD = {
    "request.date": "wrong date",
    "request.days": "wrong length of stay",
    "request": "wrong city",
    "effective": "wrong limits for this trip",
    "remembered": "wrong write",
    "strategy": "wrong reflection",
    "recommendations": "wrong cards",
    "reminders": "wrong reminder",
}


class Failure(NamedTuple):
    mode: str
    sentence: str
    path: str
    got: Any
    expected: Any


class Result(NamedTuple):
    """`wrong_writes` counts turns, so that it is a share of `labelled_turns`."""

    id: str
    kind: str
    slots: int
    right_slots: int
    labelled_turns: int
    wrong_writes: int
    failures: list[Failure]


class Totals(NamedTuple):
    cases: int
    right_cases: int
    slots: int
    right_slots: int
    labelled_turns: int
    wrong_writes: int


class Transcript(NamedTuple):
    """`stored` is every byte of the data folder after the last turn."""

    outputs: list[Json]
    stored: bytes = b""


def read_cases(paths: Iterable[Path]) -> list[Json]:
    cases = []
    for path in paths:
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            try:
                cases += [_checked(json.loads(line))] if line.strip() else []
            except KeyError as error:
                raise ValueError(f"{path}, line {number}: {error} is missing") from None
            except (ValueError, TypeError) as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
    return cases


def _checked(case: Json) -> Json:
    if not (case["id"] and case["kind"] and any("expect" in turn for turn in case["turns"])):
        raise ValueError("a case needs an id, a kind and a turn with expectations")
    for turn in case["turns"]:
        if "expect" in turn and (unknown := set(turn["writes"]) - {*KEYS, OTHERS}):
            raise ValueError(f"{turn['say']!r} writes unknown keys: {sorted(unknown)}")
    return case


async def play(case: Json) -> Transcript:
    with TemporaryDirectory() as name:
        workspace = Workspace(Path(name), Settings(offline=True), Keys(), lang="en")
        try:
            outputs = await _converse(workspace.assistant("default"), case)
        finally:
            await workspace.close()
        return Transcript(outputs, await asyncio.to_thread(_read_folder, Path(name)))


async def _converse(assistant: Assistant, case: Json) -> list[Json]:
    chat, clock, outputs = assistant.open_chat(), case.get("now", DEFAULT_CLOCK), []
    for turn in case["turns"]:
        chat = assistant.open_chat() if turn.get("new") else chat
        clock = turn.get("now", clock)
        loop = await chat.ask(UserMessage(text=turn["say"], now=datetime.fromisoformat(clock)))
        assert loop.answer is not None
        outputs.append(report_turn(loop.turn, loop.answer))
    return outputs


def _read_folder(folder: Path) -> bytes:
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def pick(value: Any, path: str) -> Any:
    steps = path.split(".")
    for index, step in enumerate(steps):
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and step == "*":
            rest = ".".join(steps[index + 1 :])
            return [pick(item, rest) for item in value] if rest else value
        elif isinstance(value, list) and step.isdigit() and int(step) < len(value):
            value = value[int(step)]
        else:
            return ABSENT
    return value


def fill_in(wanted: Any, outputs: list[Json]) -> Any:
    """Replaces each "@" path with what the assistant said there."""
    if isinstance(wanted, dict):
        return {name: fill_in(argument, outputs) for name, argument in wanted.items()}
    return pick(outputs, wanted[1:]) if isinstance(wanted, str) and wanted.startswith("@") else wanted


def meets(got: Any, wanted: Any) -> bool:
    if got == ABSENT:
        return False
    if not isinstance(wanted, dict):
        return bool(got == wanted)
    try:
        return all(argument != ABSENT and CONDITIONS[name](got, argument) for name, argument in wanted.items())
    except TypeError:  # A null where a number or a list was due.
        return False


def _stated(preferences: Json) -> Json:
    """An unset budget still shows a currency, which follows the language and is nothing remembered."""
    budget = preferences["budget"]
    return {**preferences, "budget": None if budget["max"] is None and not budget["min"] else budget}


def _lasting(output: Json) -> Json:
    people = [{**person, "preferences": _stated(person["preferences"])} for person in output["companions"]]
    return {**_stated(output["preferences"]), OTHERS: people + output["relations"]}


def _lasting_key(path: str) -> str | None:
    field, *rest = path.split(".")
    if field in ("companions", "relations"):
        return OTHERS
    return rest[0] if field == "preferences" and rest else None


def _write_mode(key: str, turn: Json) -> str:
    meant_for_this_trip = key not in turn["writes"] and any(f"effective.{key}" in path for path in turn["expect"])
    return "wrong scope" if meant_for_this_trip else "wrong write"


def _failure_mode(path: str, turn: Json, output: Json, changes: Json) -> str:
    key = _lasting_key(path)
    if key is None:
        field = path.split(".")[0]
        return MODES_BY_FIELD.get(path) or MODES_BY_FIELD.get(field, f"wrong {field}")
    if key in changes:
        return _write_mode(key, turn)
    if key not in turn["writes"]:
        return "wrong since an earlier turn"
    held_for_this_trip = key != OTHERS and _stated(output["effective"])[key] != _stated(output["preferences"])[key]
    return "wrong scope" if held_for_this_trip else "missed write"


def _judge_turn(turn: Json, before: Json, output: Json, outputs: list[Json]) -> tuple[list[Failure], list[Failure]]:
    """The slots that fail, and the lasting changes that the labels rule out."""
    old = _lasting(before)
    changes = {key: value for key, value in _lasting(output).items() if value != old[key]}
    missed = []
    for path, label in turn["expect"].items():
        got, wanted = pick(output, path), fill_in(label, outputs)
        if not meets(got, wanted):
            missed.append(Failure(_failure_mode(path, turn, output, changes), turn["say"], path, got, wanted))
    failed_keys = {_lasting_key(failure.path) for failure in missed}
    wrong = [
        Failure(_write_mode(key, turn), turn["say"], f"lasting {key}", value, old[key])
        for key, value in changes.items()
        if key not in turn["writes"] or key in failed_keys
    ]
    return missed, wrong


def _leaks(case: Json, transcript: Transcript) -> Iterator[Failure]:
    shown = json.dumps(transcript.outputs, ensure_ascii=False).encode()
    for secret in case.get("secrets", ()):
        places = [name for name, data in (("output", shown), ("disk", transcript.stored)) if secret.encode() in data]
        if places:
            sentence = next((turn["say"] for turn in case["turns"] if secret in turn["say"]), secret)
            yield Failure("leaked secret", sentence, "secrets", places, [])


def judge(case: Json, transcript: Transcript) -> Result:
    """A case is right when every slot holds, no lasting write is wrong and no secret leaks."""
    failures = list(_leaks(case, transcript))
    slots, wrong_slots, labelled, wrong_writes = len(case.get("secrets", ())), len(failures), 0, 0
    outputs = transcript.outputs
    for turn, before, output in zip(case["turns"], [EMPTY_MEMORY, *outputs[:-1]], outputs, strict=True):
        if "expect" not in turn:
            continue
        missed, wrong = _judge_turn(turn, before, output, outputs)
        slots += len(turn["expect"])
        wrong_slots += len(missed)
        labelled += 1
        wrong_writes += bool(wrong)
        already_listed = {f"lasting {_lasting_key(failure.path)}" for failure in missed}
        failures += missed + [failure for failure in wrong if failure.path not in already_listed]
    return Result(case["id"], case["kind"], slots, slots - wrong_slots, labelled, wrong_writes, failures)


def evaluate(cases: Iterable[Json]) -> list[Result]:
    with asyncio.Runner() as runner:
        return [judge(case, runner.run(play(case))) for case in cases]


def total(results: list[Result]) -> Totals:
    counts = (sum(getattr(result, field) for result in results) for field in Totals._fields[2:])
    return Totals(len(results), sum(not result.failures for result in results), *counts)


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "-"


def summary(results: list[Result], *, show: int = 0) -> Iterator[str]:
    by_kind = defaultdict(list)
    for result in results:
        by_kind[result.kind].append(result)
    yield f"{'Kind':<14}{'Slots':>20}{'Cases':>20}{'Wrong writes':>14}"
    for kind, group in (*by_kind.items(), ("all", results)):
        sums = total(group)
        slots, cases = _share(sums.right_slots, sums.slots), _share(sums.right_cases, sums.cases)
        yield f"{kind:<14}{slots:>20}{cases:>20}{sums.wrong_writes:>14}"
    sums = total(results)
    yield f"\nLabelled turns with a wrong lasting write: {_share(sums.wrong_writes, sums.labelled_turns)}"
    failed = [result for result in results if result.failures]
    modes = Counter(mode for result in failed for mode in dict.fromkeys(failure.mode for failure in result.failures))
    yield "\nCases by failure mode:" if modes else "\nNo failures."
    for mode, count in modes.most_common():
        yield f"{count:>5}  {mode}"
    for result in failed[:show]:
        yield f"\n{result.id}"
        for mode, sentence, path, got, expected in result.failures:
            yield f"  [{mode}] {sentence!r}: {path} is {got!r}, expected {expected!r}"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="default: benchmarks/cases/*.jsonl")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list the first N failing cases")
    options = parser.parse_args(arguments)
    try:
        cases = read_cases(options.files or sorted(CASES.glob("*.jsonl")))
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not cases:
        parser.error("no cases found")
    print(*summary(evaluate(cases), show=options.show), sep="\n")


if __name__ == "__main__":
    main()
