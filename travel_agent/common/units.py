"""Distances and speeds in the user's units, which hold for the whole process as a locale does."""

from babel.units import format_unit

from travel_agent.common.texts import Lang

KM_A_MILE = 1.609344
_chosen = {"imperial": False}


def use_imperial(imperial: bool) -> None:
    _chosen["imperial"] = imperial


def km_per_unit() -> float:
    return KM_A_MILE if _chosen["imperial"] else 1


def format_distance(lang: Lang, km: float, *, digits: int = 1) -> str:
    """Never nothing: the least that `digits` can show."""
    value = max(round(km / km_per_unit(), digits), 10**-digits)
    return _format(lang, value, "length-mile" if _chosen["imperial"] else "length-kilometer")


def format_speed(lang: Lang, kmh: float) -> str:
    unit = "speed-mile-per-hour" if _chosen["imperial"] else "speed-kilometer-per-hour"
    return _format(lang, round(kmh / km_per_unit()), unit)


def _format(lang: Lang, value: float, unit: str) -> str:
    return format_unit(value, unit, "long" if lang == "zh" else "short", locale=lang)
