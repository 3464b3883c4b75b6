"""Links to a map that works where the place is."""

import math
import re
from urllib.parse import unquote_plus, urlencode

from travel_agent.places.place import City, Located

# The ellipsoid that GCJ-02, the shifted grid of maps in mainland China, is defined on.
_AXIS_M = 6378245.0
_ECCENTRICITY_SQUARED = 0.00669342162296594323
_DEGREES = r"-?\d{1,3}\.\d+"
# The place's own position comes before the middle of the view.
_POSITIONS = (
    rf"!3d({_DEGREES})!4d({_DEGREES})",
    rf"mlat=({_DEGREES})&mlon=({_DEGREES})",
    rf"(?:[?&](?:q|query|ll|coordinate|destination)=|/search/|/place/|geo:)({_DEGREES}), ?({_DEGREES})",
    rf"(?:@|#map=\d+/)({_DEGREES})[,/]({_DEGREES})",
)


def map_url(place: Located, city: City) -> str:
    if place.latitude is None or place.longitude is None:
        if city.country == "CN":
            return "https://uri.amap.com/search?" + urlencode({"keyword": place.name("zh"), "city": city.name("zh")})
        query = f"{place.name('en')}, {city.name('en')}"
    elif city.country == "CN":
        latitude, longitude = to_gcj02(place.latitude, place.longitude)
        position = f"{longitude:.6f},{latitude:.6f}"
        return "https://uri.amap.com/marker?" + urlencode({"position": position, "name": place.name("zh")})
    else:
        query = f"{place.latitude},{place.longitude}"
    return "https://www.google.com/maps/search/?" + urlencode({"api": 1, "query": query})


def to_gcj02(latitude: float, longitude: float) -> tuple[float, float]:
    """From WGS-84, for a point in mainland China."""
    x, y = longitude - 105, latitude - 35
    ripple = _waves(x, (20, 6), (20, 2))
    north = -100 + 2 * x + 3 * y + 0.2 * y * y + 0.1 * x * y + 0.2 * math.sqrt(abs(x))
    north += ripple + _waves(y, (20, 1), (40, 1 / 3), (160, 1 / 12), (320, 1 / 30))
    east = 300 + x + 2 * y + 0.1 * x * x + 0.1 * x * y + 0.1 * math.sqrt(abs(x))
    east += ripple + _waves(x, (20, 1), (40, 1 / 3), (150, 1 / 12), (300, 1 / 30))
    flattening = 1 - _ECCENTRICITY_SQUARED * math.sin(math.radians(latitude)) ** 2
    meridian_m = _AXIS_M * (1 - _ECCENTRICITY_SQUARED) / flattening**1.5
    parallel_m = _AXIS_M / math.sqrt(flattening) * math.cos(math.radians(latitude))
    return latitude + math.degrees(north / meridian_m), longitude + math.degrees(east / parallel_m)


def _waves(at: float, *waves: tuple[float, float]) -> float:
    return sum(height * math.sin(rate * at * math.pi) for height, rate in waves) * 2 / 3


def read_map_link(text: str) -> Located | None:
    """The position in a link to Google Maps, Amap, Apple Maps or OpenStreetMap, with its name if it has one."""
    link = re.search(r"(?:https?://|geo:)\S+", text)
    address = unquote_plus(link[0]) if link else ""
    if "amap.com" in address and (shifted := re.search(rf"position=({_DEGREES}),({_DEGREES})", address)):
        latitude, longitude = from_gcj02(float(shifted[2]), float(shifted[1]))
    elif match := next(filter(None, (re.search(pattern, address) for pattern in _POSITIONS)), None):
        latitude, longitude = float(match[1]), float(match[2])
    else:
        return None
    named = re.search(r"/place/([^/@\d-][^/@]{1,100})/|[?&](?:name|q)=([^&\d-][^&]{1,100})", address)
    is_valid = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude, longitude) != (0, 0)
    return (
        Located(name_en=(named[1] or named[2]) if named else "", latitude=latitude, longitude=longitude)
        if is_valid
        else None
    )


def from_gcj02(latitude: float, longitude: float) -> tuple[float, float]:
    """To WGS-84. The shift varies slowly, so subtracting it twice is right to a few centimetres."""
    north, east = latitude, longitude
    for _ in range(2):
        shifted_north, shifted_east = to_gcj02(north, east)
        north, east = north + latitude - shifted_north, east + longitude - shifted_east
    return round(north, 6), round(east, 6)
