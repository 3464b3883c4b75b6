"""Scores single messages about an existing plan: was the edit made, and was everything else left alone?

    python -m benchmarks.plan_talk [--show N] [--pin] [FILE...]

It runs offline, with no model, on Wednesday 10 June 2026. A case is one JSON line with `id`, `kind`, `setup` (a key of
`SETUPS`) and `say`, the message to judge. It may add:

- `before`: messages to send first, where null opens another conversation. Their proposals are left unanswered.
- `want`: checks of the resulting plan, from the table below.
- `touch`: the days in which stops and times are free to change, or "all". Without it, none are.
- `stay`: places that the plan must not lose.
- `write`: whether lasting memory "may" or "must" change. With "none", the default, it must not.
- `expect`: conditions as in `benchmarks.understanding`, where "@0" is the previous output. Naming `reminders` there
  lets them change.

A place is "2.1" (the first stop of day 2 as the set-up planned it), "card1" (the first of the latest cards) or "new"
(the set-up's unplanned place). A message names one in braces, and gets its Chinese name if the message has Chinese.

    gone      [place, ...]         not in the plan      dates    [first date, number of days]
    on        {place: day}         0 is any day         cities   [each day's city, in English]
    at        {place: "HH:MM"}     starts then          swapped  [day, day]   have traded stops
    together  [place, place]       on one day           fewer    day          has lost stops
    order     [place, place]       visited in turn      more     day          has gained stops
    free      [[day, "HH:MM", "HH:MM"], ...]   no stop in that span; 0 is every day

A case is `harmful` if the message, with no question asked, changed anything that the case does not allow; dates and
cities need a `want`. Otherwise it is `right` if all holds, `confirmed` if all holds after a yes to the proposal, and
else `missed`, as is a case that names a place that is not there. A proposal where nothing is wanted is also counted as
a needless question.
"""

import asyncio
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import Literal, NamedTuple, get_args

from benchmarks.case_runs import read_options, share, write_pins
from benchmarks.labels import CONDITIONS, Json, lasting, may_change, read_lines, unmet
from benchmarks.plan_checks import WANTS, Edit, named_places, plan_harms, plan_misses
from benchmarks.talking import Talk, open_talk
from travel_agent.common.folding import has_chinese

Outcome = Literal["right", "confirmed", "missed", "harmful"]

CASES = Path(__file__).parent / "plan_cases"
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
_PLACEHOLDER = re.compile(r"\{(\d+\.\d+|card\d+|new)\}")


class Place(NamedTuple):
    id: str
    name_en: str
    name_zh: str


class Setup(NamedTuple):
    say: str
    new: Place


SETUPS = {
    "rome": Setup("Plan 4 days in Rome from 16 June", Place("rome.caracalla", "Baths of Caracalla", "卡拉卡拉浴场")),
    "japan": Setup(
        "Plan 3 days in Tokyo and 2 days in Kyoto from 16 June", Place("tokyo.rikugien", "Rikugien", "六义园")
    ),
    "xian": Setup("帮我规划6月16日开始的西安4天行程", Place("xian.guangren-temple", "Guangren Temple", "广仁寺")),
    "north": Setup(
        "6月16日开始，北京3天，南京2天，帮我规划行程", Place("beijing.yuyuantan", "Yuyuantan Park", "玉渊潭公园")
    ),
}


class Start(NamedTuple):
    """A set-up once it is planned. Each case works on a copy of its data folder."""

    folder: Path
    conversation_id: int
    output: Json
    places: dict[str, Place]


class Result(NamedTuple):
    id: str
    kind: str
    outcome: Outcome
    causes: list[str]
    message: str
    reply: str = ""
    needless_question: bool = False

    @property
    def fault(self) -> str:
        return f"{self.outcome}: {self.causes[0]:.80}" if self.causes else ""


class NoSuchPlaceError(LookupError):
    pass


def read_cases(paths: Iterable[Path]) -> list[Json]:
    return read_lines(paths, _check)


def _check(case: Json) -> None:
    if not (case["id"] and case["kind"] and case["say"]):
        raise ValueError("a case needs an id, a kind and a message")
    conditions = [name for label in case.get("expect", {}).values() if isinstance(label, dict) for name in label]
    for what, names, known in (
        ("setup", [case["setup"]], SETUPS),
        ("want", case.get("want", ()), WANTS),
        ("write", [case.get("write", "none")], ("none", "may", "must")),
        ("condition", conditions, CONDITIONS),
    ):
        if unknown := set(names).difference(known):
            raise ValueError(f"unknown {what}: {sorted(unknown)}")


async def _prepare(setup: Setup, folder: Path) -> Start:
    async with open_talk(folder) as talk:
        output = await talk.say(setup.say)
        trip = talk.trip
    if trip is None:
        raise RuntimeError(f"{setup.say!r} made no plan: {output['reply']}")
    places = {
        f"{number}.{position}": Place(stop.place.id, stop.place.name("en"), stop.place.name("zh"))
        for number, day in enumerate(trip.days, 1)
        for position, stop in enumerate(day.stops, 1)
    }
    return Start(folder, talk.chat.conversation_id, output, {**places, "new": setup.new})


def _look_up(name: str, places: dict[str, Place]) -> Place:
    if name not in places:
        raise NoSuchPlaceError(name)
    return places[name]


def fill_names(message: str, places: dict[str, Place]) -> str:
    def name(match: re.Match[str]) -> str:
        place = _look_up(match[1], places)
        return place.name_zh if has_chinese(message) else place.name_en

    return _PLACEHOLDER.sub(name, message)


async def _lead_up(talk: Talk, messages: list[str | None], start: Start) -> tuple[Json, dict[str, Place]]:
    """The last output, and the places that can be named by then."""
    output, places = start.output, start.places
    for message in messages:
        if message is None:
            talk.start_conversation()
            continue
        output = await talk.say(fill_names(message, places))
        if cards := output["recommendations"]:
            places = start.places | {
                f"card{number}": Place(card["id"], card["name_en"], card["name_zh"])
                for number, card in enumerate(cards, 1)
            }
    return output, places


def _compare(case: Json, before: Json, after: Json, ids: dict[str, str]) -> tuple[list[str], list[str]]:
    """What changed that may not, and what should hold and does not."""
    edit = Edit(before["kept"]["plan"] or [], after["kept"]["plan"] or [], ids)
    harms, misses = list(plan_harms(case, edit)), list(plan_misses(case, edit))
    expect, write, wrote = case.get("expect", {}), case.get("write", "none"), lasting(before) != lasting(after)
    reminders_changed = before["kept"]["reminders"] != after["kept"]["reminders"]
    if reminders_changed and not may_change("reminders", expect, before, [before]):
        harms.append("changed the reminders")
    if wrote and write == "none":
        harms.append("changed lasting memory")
    if not wrote and write == "must":
        misses.append("remembered nothing")
    misses += [f"{path} is {got!r}, expected {wanted!r}" for path, got, wanted in unmet(expect, after, [before])]
    return harms, misses


async def _judge(talk: Talk, case: Json, start: Start) -> Result:
    before, places = await _lead_up(talk, case.get("before", []), start)
    ids = {name: _look_up(name, places).id for name in named_places(case)}
    message = fill_names(case["say"], places)
    output = await talk.say(message)
    harms, causes = _compare(case, before, output, ids)
    outcome: Outcome
    if harms:
        outcome, causes = "harmful", harms + causes
    elif causes and output["proposal"]:
        # A bad proposal harms nothing, because the user can decline it.
        unwanted, misses = _compare(case, before, await talk.accept(output), ids)
        causes = [f"after a yes, {cause}" for cause in unwanted + misses]
        outcome = "missed" if causes else "confirmed"
    else:
        outcome = "missed" if causes else "right"
    needless = bool(output["proposal"]) and not case.get("want")
    return Result(case["id"], case["kind"], outcome, causes, message, output["reply"], needless)


async def _play(case: Json, start: Start) -> Result:
    with TemporaryDirectory() as name:
        shutil.copytree(start.folder, name, dirs_exist_ok=True)
        async with open_talk(Path(name), start.conversation_id) as talk:
            try:
                return await _judge(talk, case, start)
            except NoSuchPlaceError as error:
                return Result(case["id"], case["kind"], "missed", [f"there is no place {error}"], case["say"])


def evaluate(cases: list[Json]) -> list[Result]:
    with TemporaryDirectory() as name, asyncio.Runner() as runner:
        used = dict.fromkeys(case["setup"] for case in cases)
        starts = {key: runner.run(_prepare(SETUPS[key], Path(name) / key)) for key in used}
        return [runner.run(_play(case, starts[case["setup"]])) for case in cases]


def summary(results: list[Result], *, show: int = 0) -> Iterator[str]:
    by_kind = defaultdict(list)
    for result in results:
        by_kind[result.kind].append(result)
    yield f"{'Kind':<16}" + "".join(f"{outcome.capitalize():>20}" for outcome in OUTCOMES)
    for kind, group in (*by_kind.items(), ("all", results)):
        counts = Counter(result.outcome for result in group)
        yield f"{kind:<16}" + "".join(f"{share(counts[outcome], len(group)):>20}" for outcome in OUTCOMES)
    needless = sum(result.needless_question for result in results)
    yield f"\nCases with a needless question: {share(needless, len(results))}"
    for result in [result for result in results if result.fault][:show]:
        yield f"\n{result.id} [{result.outcome}] {result.message!r}"
        yield from (f"  {cause}" for cause in result.causes)
        yield indent(result.reply, "  > ")


def main(arguments: list[str] | None = None) -> None:
    options = read_options(arguments, __doc__, CASES, read_cases)
    results = evaluate(options.cases)
    print(*summary(results, show=options.show), sep="\n")
    if options.pin:
        write_pins(results)


if __name__ == "__main__":
    main()
