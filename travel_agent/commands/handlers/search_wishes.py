"""What the `weather` and `preferences` of a `get_attraction` call ask for. They narrow a search, and loosen nothing."""

import re
from dataclasses import dataclass, field

from travel_agent.commands.vocabulary.queries import GetAttraction
from travel_agent.common.preferences import CHOICES, Preferences
from travel_agent.language.scanner import scan

_LONGEST = 500
_BAD_WEATHER = re.compile(
    r"(?<!no )(?:rain|storm|snow|shower|drizzl|heatwave)|(?<![无没有])[雨雪]|有雨|高温", re.IGNORECASE
)


@dataclass
class SearchWishes:
    liked: list[str] = field(default_factory=list)
    avoided: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    only_free: bool = False
    indoor: bool | None = None

    def narrow(self, limits: Preferences) -> Preferences:
        return limits.replace(
            attraction_types=tuple(self.liked) or limits.attraction_types,
            avoided_types=(*limits.avoided_types, *self.avoided),
            special_requirements=tuple(dict.fromkeys((*limits.special_requirements, *self.needs))),
            budget=limits.budget.replace(min=0, max=0) if self.only_free else limits.budget,
        )


def read_search_wishes(query: GetAttraction, *, has_forecast: bool) -> SearchWishes:
    wishes = SearchWishes()
    if not has_forecast and _BAD_WEATHER.search(str(query.weather or "")):
        wishes.indoor = True
    for part in re.split("[,;，；]", str(query.preferences or "")[:_LONGEST]):
        tokens = scan(part.replace("_", " "))
        is_against = any(token.has("not dislike") for token in tokens)
        for token in tokens:
            if token.has("category"):
                (wishes.avoided if is_against else wishes.liked).append(token["category"])
            elif token.has("indoor outdoor"):
                wishes.indoor = token.has("indoor") != is_against
            elif not is_against:
                wishes.needs += [token["need"]] if token.tags.get("need") in CHOICES["special_requirements"] else []
                wishes.only_free |= token.has("free")
    return wishes
