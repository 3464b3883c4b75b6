"""Compare the guide's Beijing prices with an independent list.

FILE is JSON: `[name, record]` pairs, each record with its ticket price under 门票, as in CrossWOZ's attraction table.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from travel_agent.common.folding import fold_name
from travel_agent.places.guide import load_guide
from travel_agent.places.place import Place

SAME, OFF_SEASON, DIFFERENT = "same price", "our off-season price", "different"


def read_prices(path: Path) -> dict[str, float]:
    """By folded name, a second name in brackets counting too. Rows without a price are left out."""
    prices: dict[str, float] = {}
    for name, record in json.loads(path.read_text(encoding="utf-8-sig")):
        if isinstance(price := record["门票"], int | float):
            for part in re.split("[（(]", name):
                prices.setdefault(fold_name(part), price)
    return prices


def find_price(place: Place, prices: dict[str, float]) -> tuple[str, float] | None:
    """The first of the place's names that is listed. A near match could be another sight, so none is tried."""
    for name in (place.name_zh, *place.aliases):
        if fold_name(name) in prices:
            return name, prices[fold_name(name)]
    return None


def judge_price(place: Place, listed: float) -> str:
    if listed == place.price:
        return SAME
    return OFF_SEASON if place.off_season and listed == place.off_season.price else DIFFERENT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE")
    path = parser.parse_args().file
    try:
        prices = read_prices(path)
    except (OSError, ValueError, TypeError, KeyError) as error:
        parser.error(f"cannot read {path} as [name, record] pairs with 门票: {error}")

    places = load_guide("beijing").places
    verdicts: Counter[str] = Counter()
    for place in places:
        if place.price is not None and (found := find_price(place, prices)):
            name, listed = found
            verdict = judge_price(place, listed)
            verdicts[verdict] += 1
            if verdict != SAME:
                print(f"{place.name_en} ({name}): guide {place.price:g}, list {listed:g}, {verdict}")
    if not verdicts:
        parser.error(f"{path} prices none of the guide's Beijing places")

    print(f"\n{verdicts.total()} of {len(places)} places have a price in both")
    for verdict in (SAME, OFF_SEASON, DIFFERENT):
        print(f"{verdict}: {verdicts[verdict]} ({verdicts[verdict] / verdicts.total():.0%})")


if __name__ == "__main__":
    main()
