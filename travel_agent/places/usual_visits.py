"""What a visit is usually like, by the kind of place, where a source does not say."""

import re

from travel_agent.common.folding import fold_text
from travel_agent.places.place import Place, Trait

_MINUTES = {
    "theme_park": 300, "hiking": 180, "zoo": 150, "beach": 150, "nature": 120, "performance": 120, "nightlife": 120,
    "museum": 100, "science": 100, "art": 75, "history": 75, "shopping": 75, "food": 75, "garden": 60, "park": 60,
    "religious": 45, "landmark": 35,
}  # fmt: skip
_INDOORS = {
    "museum": True,
    "science": True,
    "nature": False,
    "park": False,
    "garden": False,
    "hiking": False,
    "beach": False,
}
_TRAITS: dict[Trait, str] = {
    "market": "market|bazaar|souk|市场|集市|夜市",
    "department_store": "mall|department store|商场|百货",
    "boat": "cruise|ferry|boat|游船",
    "heights": "cable ?car|cableway|索道|缆车",
    "animals": "zoo|aquarium|elephant|tiger|动物园|海洋馆",
}


def with_usual_visit(place: Place) -> Place:
    name, kind = fold_text(f"{place.name_en} {place.name_zh}"), next(iter(place.categories), "")
    minutes = _MINUTES.get(kind, 60)
    is_evening = re.search("night|夜", name)
    is_view = re.search("viewpoint|lookout|observation|观景台", name)
    return place.replace(
        visit_minutes=place.visit_minutes
        or (minutes * 3 // 2 if place.popularity == 5 and minutes < 150 else minutes) // 5 * 5,
        indoor=_INDOORS.get(kind) if place.indoor is None and not re.search("open.air|露天", name) else place.indoor,
        best_time=place.best_time or ("evening" if is_evening else "sunset" if is_view else None),
        traits=place.traits or tuple(trait for trait, words in _TRAITS.items() if re.search(words, name)),
    )
