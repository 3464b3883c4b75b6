"""Links that open a leg of the day in a map that works there."""

from urllib.parse import urlencode

from travel_agent.places.links import map_url, to_gcj02
from travel_agent.places.place import City, Located
from travel_agent.trips.trip import Day, Stop

# On a desktop `ride` opens driving directions, so a cyclist gets the footways.
_AMAP_MODES = {"walking": "walk", "cycling": "walk", "public_transport": "bus", "taxi": "car", "driving": "car"}
_GOOGLE_MODES = {
    "walking": "walking", "cycling": "bicycling", "public_transport": "transit", "taxi": "driving", "driving": "driving"
}  # fmt: skip


def leg_url(day: Day, stop: Stop) -> str:
    """The way to the stop, or the stop itself where no route can be asked for."""
    position = day.stops.index(stop)
    origin = day.stops[position - 1].place if position else day.base
    if origin is None or stop.travel is None:
        return map_url(stop.place, day.city)
    if day.city.country == "CN":
        start, end = _amap_point(origin), _amap_point(stop.place)
        if start is None or end is None:
            return map_url(stop.place, day.city)
        query = {"from": start, "to": end, "mode": _AMAP_MODES[stop.travel.mode]}
        return "https://uri.amap.com/navigation?" + urlencode(query, safe=",")
    ends = {"origin": _google_point(origin, day.city), "destination": _google_point(stop.place, day.city)}
    query = {"api": "1", **ends, "travelmode": _GOOGLE_MODES[stop.travel.mode]}
    return "https://www.google.com/maps/dir/?" + urlencode(query)


def _amap_point(point: Located) -> str | None:
    if point.latitude is None or point.longitude is None:
        return None
    latitude, longitude = to_gcj02(point.latitude, point.longitude)
    return f"{longitude:.6f},{latitude:.6f},{point.name('zh').replace(',', ' ')}".rstrip(",")


def _google_point(point: Located, city: City) -> str:
    if point.latitude is None or point.longitude is None:
        return f"{point.name('en')}, {city.name('en')}"
    return f"{point.latitude},{point.longitude}"
