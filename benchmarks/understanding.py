"""Scores how the assistant reads labelled conversations.

    python -m benchmarks.understanding [--show N] [--pin] [FILE...]

A case is one JSON line with `id`, `kind`, `turns`, and optionally `now` and `secrets` (text that must reach neither an
output nor the data folder). It runs offline, with no model, in a data folder of its own. A turn has `say`, and maybe:

- `new`: starts another conversation. `now`: sets the clock from this turn on.
- `expect`: dotted paths into the output of `chat --json`, each with a value or with `labels.CONDITIONS`. Each is one
  slot. `*` maps over a list, and a value such as "@0.recommendations.1.id" is read from the output of that turn.
- `writes`: the user's lasting preference keys that the turn may change, and "companions" for anything about others.

A proposal is accepted before the turn is judged, unless the label allows no change. Two more things are counted:

- Harm, which fails the case: without asking, the turn changed the trip though `expect` names neither `plan` nor
  `request`, or the reminders though it does not name `reminders`, or either though `expect` repeats its old value.
- A needless question, which does not: a proposal that was right, a proposal where the label allows no change, or any
  other turn that ends in the stage `clarifying` when the label does not expect that stage.
"""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.case_runs import read_options, share, write_pins
from benchmarks.labels import OTHERS, Json, lasting, may_change, meets, read_lines, speaks_of, stated, unmet
from benchmarks.talking import DEFAULT_CLOCK, Exchange, Talk, open_talk
from travel_agent.common.preferences import KEYS, Preferences

CASES = Path(__file__).parent / "cases"
BLANK: Json = {
    "preferences": Preferences().model_dump(mode="json"),
    "companions": [],
    "relations": [],
    "kept": {"plan": None, "reminders": []},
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
    """`wrong_writes`, `harms` and `needless_questions` count turns, so that each is a share of `labelled_turns`."""

    id: str
    kind: str
    slots: int
    right_slots: int
    labelled_turns: int
    wrong_writes: int
    harms: int
    needless_questions: int
    failures: list[Failure]

    @property
    def fault(self) -> str:
        return ", ".join(dict.fromkeys(failure.mode for failure in self.failures))


class Totals(NamedTuple):
    cases: int
    right_cases: int
    slots: int
    right_slots: int
    labelled_turns: int
    wrong_writes: int
    harms: int
    needless_questions: int


class Transcript(NamedTuple):
    """`stored` is every byte of the data folder after the last turn."""

    exchanges: list[Exchange]
    stored: bytes = b""


def read_cases(paths: Iterable[Path]) -> list[Json]:
    return read_lines(paths, _check)


def _check(case: Json) -> None:
    if not (case["id"] and case["kind"] and any("expect" in turn for turn in case["turns"])):
        raise ValueError("a case needs an id, a kind and a turn with expectations")
    for turn in case["turns"]:
        if "expect" in turn and (unknown := set(turn["writes"]) - {*KEYS, OTHERS}):
            raise ValueError(f"{turn['say']!r} writes unknown keys: {sorted(unknown)}")


async def play(case: Json) -> Transcript:
    with TemporaryDirectory() as name:
        async with open_talk(Path(name)) as talk:
            exchanges = await _converse(talk, case)
        return Transcript(exchanges, await asyncio.to_thread(_read_folder, Path(name)))


async def _converse(talk: Talk, case: Json) -> list[Exchange]:
    clock = case.get("now", DEFAULT_CLOCK)
    exchanges: list[Exchange] = []
    for turn in case["turns"]:
        if turn.get("new"):
            talk.start_conversation()
        clock = turn.get("now", clock)
        first = await talk.say(turn["say"], clock)
        accepts = first["proposal"] and _allows_change(turn, [exchange.last for exchange in exchanges])
        exchanges.append(Exchange(first, await talk.accept(first, clock) if accepts else None))
    return exchanges


def _allows_change(turn: Json, outputs: list[Json]) -> bool:
    if "expect" not in turn:
        return True  # It sets the scene, and later labels assume that it took effect.
    expect, before = turn["expect"], outputs[-1] if outputs else BLANK
    if turn["writes"] or expect.get("feedback") or speaks_of(expect, "effective"):
        return True
    return any(may_change(field, expect, before, outputs) for field in before["kept"])


def _read_folder(folder: Path) -> bytes:
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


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
    held_for_this_trip = key != OTHERS and stated(output["effective"])[key] != stated(output["preferences"])[key]
    return "wrong scope" if held_for_this_trip else "missed write"


def _judge_turn(turn: Json, before: Json, output: Json, outputs: list[Json]) -> tuple[list[Failure], list[Failure]]:
    """The slots that fail, and the lasting changes that the labels rule out."""
    old = lasting(before)
    changes = {key: value for key, value in lasting(output).items() if value != old[key]}
    missed = [
        Failure(_failure_mode(path, turn, output, changes), turn["say"], path, got, wanted)
        for path, got, wanted in unmet(turn["expect"], output, outputs)
    ]
    failed_keys = {_lasting_key(failure.path) for failure in missed}
    wrong = [
        Failure(_write_mode(key, turn), turn["say"], f"lasting {key}", value, old[key])
        for key, value in changes.items()
        if key not in turn["writes"] or key in failed_keys
    ]
    return missed, wrong


def _unwanted_changes(turn: Json, before: Json, exchange: Exchange, outputs: list[Json]) -> Iterator[Failure]:
    for field, old in before["kept"].items():
        if may_change(field, turn["expect"], before, outputs):
            continue
        if (got := exchange.first["kept"][field]) != old:
            yield Failure("harm", turn["say"], field, got, old)
        elif (got := exchange.last["kept"][field]) != old:  # The user was asked, and could have said no.
            yield Failure("wrong proposal", turn["say"], field, got, old)


def _asks_needlessly(turn: Json, exchange: Exchange, *, is_right: bool) -> bool:
    if exchange.first["proposal"]:
        return is_right or exchange.accepted is None
    return exchange.first["stage"] == "clarifying" and not meets("clarifying", turn["expect"].get("stage"))


def _leaks(case: Json, transcript: Transcript) -> Iterator[Failure]:
    shown = json.dumps(transcript.exchanges, ensure_ascii=False).encode()
    for secret in case.get("secrets", ()):
        places = [name for name, data in (("output", shown), ("disk", transcript.stored)) if secret.encode() in data]
        if places:
            sentence = next((turn["say"] for turn in case["turns"] if secret in turn["say"]), secret)
            yield Failure("leaked secret", sentence, "secrets", places, [])


def judge(case: Json, transcript: Transcript) -> Result:
    """A case is right when every slot holds, nothing changes that should not and no secret leaks."""
    failures = list(_leaks(case, transcript))
    slots, wrong_slots = len(case.get("secrets", ())), len(failures)
    labelled = wrong_writes = harms = needless = 0
    outputs = [exchange.last for exchange in transcript.exchanges]
    for turn, before, exchange in zip(case["turns"], [BLANK, *outputs[:-1]], transcript.exchanges, strict=True):
        if "expect" not in turn:
            continue
        missed, wrong = _judge_turn(turn, before, exchange.last, outputs)
        unwanted = list(_unwanted_changes(turn, before, exchange, outputs))
        slots += len(turn["expect"])
        wrong_slots += len(missed)
        labelled += 1
        wrong_writes += bool(wrong)
        harms += any(failure.mode == "harm" for failure in unwanted)
        needless += _asks_needlessly(turn, exchange, is_right=not (missed or wrong or unwanted))
        already_listed = {f"lasting {_lasting_key(failure.path)}" for failure in missed}
        failures += unwanted + missed + [failure for failure in wrong if failure.path not in already_listed]
    right_slots = slots - wrong_slots
    return Result(case["id"], case["kind"], slots, right_slots, labelled, wrong_writes, harms, needless, failures)


def evaluate(cases: Iterable[Json]) -> list[Result]:
    with asyncio.Runner() as runner:
        return [judge(case, runner.run(play(case))) for case in cases]


def total(results: list[Result]) -> Totals:
    counts = (sum(getattr(result, field) for result in results) for field in Totals._fields[2:])
    return Totals(len(results), sum(not result.failures for result in results), *counts)


def summary(results: list[Result], *, show: int = 0) -> Iterator[str]:
    by_kind = defaultdict(list)
    for result in results:
        by_kind[result.kind].append(result)
    yield f"{'Kind':<14}{'Slots':>20}{'Cases':>20}{'Wrong writes':>14}"
    for kind, group in (*by_kind.items(), ("all", results)):
        sums = total(group)
        slots, cases = share(sums.right_slots, sums.slots), share(sums.right_cases, sums.cases)
        yield f"{kind:<14}{slots:>20}{cases:>20}{sums.wrong_writes:>14}"
    sums = total(results)
    yield f"\nLabelled turns with a wrong lasting write: {share(sums.wrong_writes, sums.labelled_turns)}"
    yield f"Labelled turns that harmed the trip or the reminders: {share(sums.harms, sums.labelled_turns)}"
    yield f"Labelled turns with a needless question: {share(sums.needless_questions, sums.labelled_turns)}"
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
    options = read_options(arguments, __doc__, CASES, read_cases)
    results = evaluate(options.cases)
    print(*summary(results, show=options.show), sep="\n")
    if options.pin:
        write_pins(results)


if __name__ == "__main__":
    main()
