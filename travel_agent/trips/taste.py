"""What a local would and would not put in a plan, and which places belong on one day."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from travel_agent.places.place import Place
from travel_agent.trips.trip import TripRequest

NEXT_DOOR_KM = 0.6
_WALK_KM = 1.3
_FUN = {"zoo", "theme_park", "science"}
_SITE_MINUTES, _NEXT_DOOR_MINUTES, _AREA_MINUTES = 400, 40, 10  # Of travel, that being together is worth.


def suits_party(place: Place, request: TripRequest) -> bool:
    """Adults are sent to a zoo or a funfair only if they like them, or it is what the city is known for."""
    is_show_unknown = place.categories[:1] == ("performance",) and place.hours is None
    if is_show_unknown and "performance" not in request.limits.attraction_types:
        return False  # Nothing says that there is one that night.
    if (request.seniors or (request.youngest or 99) < 7) and "hiking" in place.categories[:2] and place.popularity != 5:
        return "hiking" in request.limits.attraction_types
    if request.has_children:
        return place.categories[:1] != ("nightlife",) and "alcohol" not in place.traits
    if set(place.categories) & set(request.limits.attraction_types) and "for_children" not in place.traits:
        return True
    is_for_families = "for_children" in place.traits or place.categories[:1] in (("zoo",), ("theme_park",))
    return not is_for_families or place.popularity == 5


def is_fun_for_children(place: Place) -> bool:
    return "for_children" in place.traits or (bool(place.children) and not _FUN.isdisjoint(place.categories))


def is_one_too_many(place: Place, planned: Sequence[Place], days: int) -> bool:
    """Of its kind, in a whole trip of so many days."""
    kind = place.categories[:1]
    if _is_a_deck(place) and sum(map(_is_a_deck, planned)) > days // 3:
        return True
    most = 1 + (days > 3) if kind in (("zoo",), ("theme_park",)) else len(planned) + 1
    most = days + 1 if kind == ("religious",) and place.popularity != 5 else most
    return sum(other.categories[:1] == kind for other in planned) >= most


def _is_a_deck(place: Place) -> bool:
    return "heights" in place.traits and place.categories[:1] == ("landmark",) and bool(place.indoor)


def share_a_site(one: Place, other: Place) -> bool:
    return one.site is not None and one.site == other.site


def are_neighbours(one: Place, other: Place) -> bool:
    km = one.distance_km(other)
    return share_a_site(one, other) or (km is not None and km <= NEXT_DOOR_KM)


def are_in_one_area(one: Place, other: Place) -> bool:
    km = one.distance_km(other)
    return (bool(one.area_en) and one.area_en == other.area_en) or (km is not None and km <= _WALK_KM)


def count_areas(places: Iterable[Place]) -> int:
    groups: list[list[Place]] = []
    for place in (place for place in places if place.latitude is not None):
        joined = [group for group in groups if any(are_in_one_area(place, other) for other in group)]
        groups = [
            *(group for group in groups if group not in joined),
            [place, *(one for group in joined for one in group)],
        ]
    return len(groups)


def closeness(places: Iterable[Place]) -> float:
    return sum(
        _SITE_MINUTES if share_a_site(*pair) else _NEXT_DOOR_MINUTES if are_neighbours(*pair) else _AREA_MINUTES
        for pair in combinations(places, 2)
        if share_a_site(*pair) or are_in_one_area(*pair)
    )
