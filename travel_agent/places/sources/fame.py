"""How well known a page's sights are, by its own signs and Wikidata's count of articles."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from travel_agent.common.folding import fold_text, has_chinese
from travel_agent.common.web import Web, reading_reply
from travel_agent.places.free_text import guess_categories, place_words
from travel_agent.places.place import City, Place

_PRAISE = re.compile(
    r"unesco|world heritage|most (?:famous|visited|popular|important|iconic|sacred)|must[- ]see|landmark|symbol of"
    r"|best[- ]known|iconic|not to be missed|世界(?:文化|自然|文化与自然)?遗产|5a|最著名|标志"
)
_CAPTION = re.compile(r"\[\[(?:file|image|文件):[^\n]{0,400}|\{\{pagebanner[^\n]{0,300}")
_NO_SITES = ("museum", "gallery", "church", "art", "market", "history", "theatre", "food")
_SHARES = ((4, 5), (10, 4), (22, 3), (45, 2))  # So many of the best get at least that popularity.
_IDS_A_CALL, _MOST_IDS, _SAME_SITE_KM = 50, 100, 0.3


class PageSigns:
    def __init__(self, text: str, city: City) -> None:
        self._text, self._city = fold_text(text), city
        see = re.search(
            r"^== ?(?:see|景点|观光)[^\n]*\n((?:(?!\n==|\n\* ?\{\{).){0,4000})", self._text, re.MULTILINE | re.DOTALL
        )
        self._opening = _CAPTION.sub("", self._text.partition("\n==")[0] + (see[1] if see else ""))
        self._captions = " ".join(_CAPTION.findall(self._text)).replace("_", " ")

    def score(self, place: Place, content: str, *, has_article: bool) -> float:
        names = {
            core for name in (place.name_en, place.name_zh, *place.aliases) for core in name_cores(name, self._city)
        }
        mentions = max((self._text.count(name) for name in names), default=1)
        return (
            2.5 * any(name in self._opening for name in names)
            + 2 * any(name in self._captions for name in names)
            + 1.3 * math.log2(min(max(mentions, 1), 12))
            + 1.5 * has_article
            + 0.7 * bool(place.image)
            + 1.2 * bool(_PRAISE.search(fold_text(content)))
            + min(len(content), 600) / 600
        )


def name_cores(name: str, city: City) -> set[str]:
    """The name, and the part that others would use for it: "Table Mountain" of "Climbing Table Mountain"."""
    folded = re.sub(r"^the | ?[(（].*", "", fold_text(name)).strip()
    own = fold_text(city.name("en")).split()
    words = [word for word in re.findall(r"[^\W_]+", folded) if word not in own]
    vague = place_words()["names"]["vague"]
    pairs = {
        f"{one} {other}"
        for one, other in pairwise(words)
        if f"{one} {other}" in folded
        and one not in vague
        and not guess_categories(one)
        and guess_categories(other)
        and other not in _NO_SITES
    }
    pairs |= {" ".join(words[-2:])} if words[:1] in (["wat"], ["pura"]) and len(words) > 3 else set()
    is_telling = (
        len(folded) > (1 if has_chinese(folded) else 4)
        and any(word not in vague and not guess_categories(word) for word in words if word.isascii())
    ) or has_chinese(folded)
    return pairs | ({folded} if is_telling else set())


def rank_by_fame(
    places: Sequence[Place], scores: Mapping[str, float], sitelinks: Mapping[str, int], city: City
) -> list[Place]:
    """The best known first, each with its popularity."""

    def fame(place: Place) -> float:
        return scores.get(place.id, 0) + 1.2 * math.log2(1 + sitelinks.get(wikidata_id(place), 0))

    kept: list[Place] = []
    for place in sorted(places, key=lambda place: -fame(place)):
        whole = next((index for index, other in enumerate(kept) if _is_part(place, other, city)), None)
        if whole is None:
            kept.append(place)
        elif place.name("en") != kept[whole].name("en"):
            kept[whole] = kept[whole].replace(aliases=(*kept[whole].aliases, place.name("en")))
    return [
        place.replace(popularity=next((stars for most, stars in _SHARES if rank < most and fame(place) > stars - 2), 1))
        for rank, place in enumerate(kept)
    ]


def wikidata_id(place: Place) -> str:
    item = place.id.rpartition(".")[2].upper()
    return item if re.fullmatch(r"Q\d+", item) else ""


async def count_sitelinks(web: Web, items: Sequence[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for start in range(0, min(len(items), _MOST_IDS), _IDS_A_CALL):
        ids = "|".join(items[start : start + _IDS_A_CALL])
        reply = await web.get_json("/w/api.php", action="wbgetentities", ids=ids, props="sitelinks", format="json")
        with reading_reply():
            counts |= {item: len(entity.get("sitelinks", ())) for item, entity in reply["entities"].items()}
    return counts


def _is_part(place: Place, whole: Place, city: City) -> bool:
    km = place.distance_km(whole)
    if place.id == whole.id:
        return True
    mine, theirs = (name_cores(one.name("en"), city) for one in (place, whole))
    if mine & theirs and (km is None or km < 3):
        return True
    is_named_after = any(core in fold_text(place.name("en")) for core in theirs)
    is_same_kind = bool(place.categories) and place.categories[:1] == whole.categories[:1] == ("history",)
    return km is not None and km <= _SAME_SITE_KM and (is_named_after or (is_same_kind and km <= _SAME_SITE_KM / 5))
