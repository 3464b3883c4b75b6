"""Has a scripted model say one sentence beside real cards, and counts what the check of its wording makes of it.

    python -m benchmarks.wording_check [--show N] [--facts] [FILE...]

A case is one JSON line with `id`, `scene` (a key of `SCENES`), `sentence` and `true`. `--facts` prints what the sources
say in each scene, for a writer of cases. The forecast is rain, 14 to 23°C, on Thursday 11 June 2026.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.loopback import Server
from tests.support.model_server import FakeModel
from tests.support.services import open_meteo
from tests.support.talk import NOW, Talk
from travel_agent.places.guide import load_guide
from travel_agent.settings.values import Origins

CASES = Path(__file__).parent / "wording_cases"
SCENES = {
    "rome": "What should I see in Rome tomorrow?",
    "kyoto": "What should we see in Kyoto tomorrow? We love temples",
    "newyork": "What should I see in New York tomorrow?",
    "xian": "明天西安去哪儿玩？",
    "shanghai": "明天上海去哪儿玩？我喜欢艺术",
    "chengdu": "明天带孩子去成都，有什么推荐？",
}
_FACTS = {"name_en", "name_zh", "price", "currency", "hours", "indoor", "book_days_ahead", "wheelchair", "why_en"}


def play(cases: list[dict]) -> Iterator[tuple[dict, dict]]:
    """Each case, with the turn's output."""
    with TemporaryDirectory() as folder, closing(Server(open_meteo(NOW.date(), code=63, chance=80))) as weather:
        model = FakeModel(Server, [])
        talk = Talk(Path(folder), model.settings(origins=Origins(weather=weather.url)))
        with closing(model.server), closing(talk):
            for case in cases:
                model.script = lambda _, sentence=case["sentence"]: sentence
                talk.new_chat(temporary=True)
                yield case, talk(SCENES[case["scene"]])


def fate(output: dict) -> str:
    return "withheld" if output["model_calls"] > 1 else "marked" if output["unchecked"] else "shown"


def print_facts() -> None:
    for case, output in play([{"scene": scene, "sentence": "OK."} for scene in SCENES]):
        cards, places = [card["id"] for card in output["recommendations"]], load_guide(case["scene"]).places
        print(f"\nScene {case['scene']}: {SCENES[case['scene']]}")
        for place in [*(one for one in places if one.id in cards), *(one for one in places[:5] if one.id not in cards)]:
            print("card:" if place.id in cards else "in the guide:", place.model_dump_json(include=_FACTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--show", type=int, default=0, help="list mistakes that are shown, and truths that are not")
    parser.add_argument("--facts", action="store_true")
    options = parser.parse_args()
    if options.facts:
        return print_facts()
    for path in options.files or sorted(CASES.glob("*.jsonl")):
        fates = [(case, fate(output)) for case, output in play(read_cases(path))]
        for name, truth in (("mistakes", False), ("true sentences", True)):
            print(f"{path.name}, {name}: {dict(Counter(end for case, end in fates if case['true'] == truth))}")
        for case, end in [(case, end) for case, end in fates if (end == "shown") != case["true"]][: options.show]:
            print(f"  {'true' if case['true'] else 'false'} and {end}: {case['id']} {case['sentence']}")
    return None


def read_cases(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


if __name__ == "__main__":
    main()
