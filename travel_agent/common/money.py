"""Amounts: wording, and conversion at dated, approximate rates."""

import tomllib
from datetime import date
from functools import cache
from typing import Any

from travel_agent.common.bundle import resource_path
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(resource_path("currencies.toml").read_text(encoding="utf-8"))


class Rates(Record):
    as_of: date
    per_usd: dict[str, float]


_refreshed: list[Rates] = []  # For the whole process, as the bundled table is.


def use_rates(rates: Rates | None) -> None:
    """They stand in for the table's, where they are newer."""
    _refreshed[:] = [rates] if rates and rates.as_of > _table()["as_of"] else []


def rates_date() -> date:
    as_of: date = _refreshed[0].as_of if _refreshed else _table()["as_of"]
    return as_of


def _per_usd(currency: str) -> float | None:
    fresh = _refreshed[0].per_usd.get(currency) if _refreshed else None
    return fresh or _table()["currencies"].get(currency, {}).get("per_usd")


def known_currencies() -> tuple[str, ...]:
    return tuple(_table()["currencies"])


def convert(amount: float, source: str, target: str) -> float | None:
    """None when a rate is unknown."""
    if source == target or amount == 0:
        return amount
    old, new = _per_usd(source), _per_usd(target)
    return amount / old * new if old and new else None


def plain_number(amount: float) -> int | float:
    return int(amount) if amount == int(amount) else amount


def format_money(lang: Lang, amount: float, currency: str) -> str:
    number = f"{amount:,.2f}".removesuffix(".00")
    pattern: str = _table()["currencies"].get(currency, {}).get(lang, "{} " + currency)
    return pattern.format(number)
