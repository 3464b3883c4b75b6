"""Amounts: wording, and conversion at dated, approximate rates."""

import tomllib
from datetime import date
from functools import cache
from typing import Any

from travel_agent.common.bundle import resource_path
from travel_agent.common.texts import Lang


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(resource_path("currencies.toml").read_text(encoding="utf-8"))


def rates_date() -> date:
    as_of: date = _table()["as_of"]
    return as_of


def known_currencies() -> tuple[str, ...]:
    return tuple(_table()["currencies"])


def convert(amount: float, source: str, target: str) -> float | None:
    """None when a rate is unknown."""
    if source == target or amount == 0:
        return amount
    currencies = _table()["currencies"]
    if source not in currencies or target not in currencies:
        return None
    return float(amount / currencies[source]["per_usd"] * currencies[target]["per_usd"])


def plain_number(amount: float) -> int | float:
    return int(amount) if amount == int(amount) else amount


def format_money(lang: Lang, amount: float, currency: str) -> str:
    number = f"{amount:,.2f}".removesuffix(".00")
    pattern: str = _table()["currencies"].get(currency, {}).get(lang, "{} " + currency)
    return pattern.format(number)
