"""Checking values, and reading them as people write them. Everything that is stored passes through here."""

import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import ValidationError

from travel_agent.common.folding import fold_name, storable
from travel_agent.common.money import format_money, known_currencies
from travel_agent.common.preferences import CHOICES, KEYS, LIST_KEYS, MAX_GROUP_SIZE, Budget, find_choice, label
from travel_agent.common.texts import LANGS, Message, RefusalError
from travel_agent.memory.profile import AGE, PERSON, RELATION, USER, Edit, Person
from travel_agent.places.cities import city_named

MAX_TEXT_CHARS = 2_000
MAX_NAME_CHARS = 200
MAX_LIST_ITEMS = 1_000
MAX_AGE = 130
MAX_AMOUNT = 10**12
_SEPARATORS = re.compile(r"[,，、;；|\n]")
_GROUPED = re.compile(r"\d{1,3}(?:[, ']\d{3})+(?:\.\d+)?")
_GROUPED_BY_DOTS = re.compile(r"\d{1,3}(?:[. ]\d{3})+,\d{1,2}|\d+,\d{1,2}")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_AMOUNTS = re.compile(r"(\D{0,8}?) ?(\d[\d,.' ]*)(?:[-~–至到] ?\D{0,4}?(\d[\d,.' ]*))?(\D{0,8})")
_COUNT = re.compile(r" ?(?:个人|人|位|岁|people|persons?|years?)$")
_SIGNS = {"¥": "CNY", "rmb": "CNY", "人民币": "CNY", "块": "CNY", "yuan": "CNY", "$": "USD"}
_FREE = ("free", "freeonly", "免费")
_BUDGET_WORDS = {
    "per": {"person": "person", "每人": "person", "group": "group", "合计": "group"},
    "covers": {"outing": "outing", "单日": "outing", "trip": "trip", "全程": "trip"},
}


def bad_value(field: str, value: object, expected: str, **details: object) -> RefusalError:
    try:
        shown = storable(json.dumps(value, ensure_ascii=False, default=repr))
    except (TypeError, ValueError, RecursionError):
        shown = type(value).__name__
    shown = shown if len(shown) <= 60 else shown[:59] + "…"
    return RefusalError("memory.bad_value", field=field, value=shown, expected=Message(f"memory.{expected}", **details))


def find_key(name: object) -> str | None:
    """The preference key that `name` stands for, in any case, or as a label in either language."""
    if name in KEYS:
        return str(name)
    return _keys_by_name().get(fold_name(str(name)[:MAX_NAME_CHARS]))


@cache
def _keys_by_name() -> dict[str, str]:
    return {fold_name(name): key for key in KEYS for name in (key, *(label(lang, key) for lang in LANGS))}


def edits_to_set(name: str, value: object, *, home_currency: str) -> list[Edit]:
    """The edits that give one of the user's keys this whole value. Null or nothing clears it."""
    key = find_key(name)
    if key is None:
        raise RefusalError("memory.unknown_key", key=storable(str(name)[:60]), keys=", ".join(KEYS))
    values = read_values(key, value, home_currency=home_currency)
    return [Edit(key=key, remove=True), *(Edit(key=key, value=item) for item in values)]


def read_values(key: str, value: object, *, home_currency: str, field: str | None = None) -> list[Any]:
    """A key's whole value as the values of its entries: none, one, or a list's items."""
    field = field or key
    if key in LIST_KEYS:
        if isinstance(value, str) and key != "notes":
            value = _SEPARATORS.split(value)
        return [read_item(key, item, field=field) for item in read_list(value, field, MAX_LIST_ITEMS)]
    item = None if is_blank(value) else read_item(key, value, home_currency=home_currency, field=field)
    return [] if item is None else [item]


def read_list(value: object, field: str, limit: int) -> list[Any]:
    items = [value] if value is None or isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        raise bad_value(field, value, "a_list")
    if len(items) > limit:
        raise RefusalError("memory.too_many_items", field=field, limit=limit)
    return [item for item in items if not is_blank(item)]


def read_item(key: str, value: object, *, home_currency: str = "CNY", field: str | None = None) -> Any:
    """The value of one entry, as it is stored. None for a budget that limits nothing."""
    field = field or key
    if key == "budget":
        return _read_budget(value, home_currency, field)
    if key == "group_size":
        return _read_count(value, field, 1, MAX_GROUP_SIZE)
    if key == AGE:
        return _read_count(value, field, 0, MAX_AGE)
    if key == PERSON:
        return _read_person(value, field)
    if key == RELATION:
        if not isinstance(value, dict):
            raise bad_value(field, value, "an_object")
        return {end: read_words(value.get(end), f"{field}.{end}", MAX_NAME_CHARS) for end in ("b", "label")}
    if key not in KEYS:
        raise RefusalError("memory.unknown_key", key=key[:60], keys=", ".join(KEYS))
    if key == "home_city":
        return city_named(read_words(value, field, MAX_NAME_CHARS)).name("en")
    if value in CHOICES.get(key, ()):
        return value
    if isinstance(value, str) and key in CHOICES and (choice := find_choice(key, value[:MAX_TEXT_CHARS])):
        return choice
    if key in LIST_KEYS:
        return read_words(value, field, MAX_TEXT_CHARS)
    choices = ", ".join(f"{choice} ({label('zh', choice)})" for choice in CHOICES[key])
    raise bad_value(field, value, "one_of", choices=choices)


def read_words(value: object, field: str, limit: int) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > limit:
        raise bad_value(field, value, "some_text", limit=limit)
    return storable(value.strip())


def read_number(value: object, field: str) -> float:
    number = None
    if isinstance(value, str) and len(value) < 40:
        text = _plain(value)
        if _AMBIGUOUS.fullmatch(text):
            raise bad_value(field, value, "a_plain_number")
        if _GROUPED.fullmatch(text):
            text = re.sub(r"[, ']", "", text)
        elif _GROUPED_BY_DOTS.fullmatch(text):
            text = re.sub(r"[. ]", "", text).replace(",", ".")
        with suppress(ValueError):
            number = float(text)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        number = value
    if number is None or not abs(number) <= MAX_AMOUNT:
        raise bad_value(field, value, "a_number")
    return float(number)


def check_edits(edits: Iterable[Edit], *, home_currency: str) -> list[Edit]:
    """The edits with their values as they are stored. A list as the value of a list key is one edit for each item."""
    checked = []
    for edit in edits:
        edit = edit.replace(owner=read_words(edit.owner, "owner", MAX_NAME_CHARS), quote=clip_quote(edit.quote))
        if edit.key not in (*KEYS, PERSON, AGE, RELATION):
            raise RefusalError("memory.unknown_key", key=edit.key[:60], keys=", ".join(KEYS))
        if edit.key == PERSON and edit.owner == USER:
            raise RefusalError("memory.reserved_label", label=USER)
        if edit.remove and (edit.value is None or edit.key not in (*LIST_KEYS, RELATION)):
            checked.append(edit.replace(value=None))
            continue
        several = edit.key in LIST_KEYS and isinstance(edit.value, list | tuple)
        for item in read_list(edit.value, edit.key, MAX_LIST_ITEMS) if several else [edit.value]:
            value = read_item(edit.key, item, home_currency=home_currency)
            if edit.key == RELATION and value["b"] == edit.owner:
                raise RefusalError("memory.relation_to_self", label=edit.owner)
            checked.append(edit.replace(value=value, remove=edit.remove or value is None))
    return checked


def clip_quote(quote: str) -> str:
    return storable(quote[:MAX_TEXT_CHARS])


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower()


def _read_count(value: object, field: str, low: int, high: int) -> int:
    with suppress(RefusalError):
        number = read_number(_COUNT.sub("", _plain(value[:40])) if isinstance(value, str) else value, field)
        if number.is_integer() and low <= number <= high:
            return int(number)
    raise bad_value(field, value, "a_count", low=low, high=high)


def _read_person(value: object, field: str) -> dict[str, Any]:
    try:
        person = Person.model_validate({} if value is None else value).model_dump()
    except ValidationError:
        raise bad_value(field, value, "a_person") from None
    return {
        name: None if is_blank(text) else read_words(text, f"{field}.{name}", MAX_NAME_CHARS)
        for name, text in person.items()
    }


def _read_budget(value: object, home_currency: str, field: str) -> dict[str, Any] | None:
    parts = _budget_parts(value, field)
    budget: dict[str, Any] = {"currency": home_currency}
    named = set()
    for name, part in parts.items():
        if name not in Budget.model_fields:
            raise RefusalError("memory.unknown_key", key=f"{field}.{name[:60]}", keys=", ".join(Budget.model_fields))
        if is_blank(part):
            continue
        if name in _BUDGET_WORDS:
            budget[name] = _BUDGET_WORDS[name].get(_plain(str(part)))
            if budget[name] is None:
                raise bad_value(f"{field}.{name}", part, "one_of", choices=", ".join(_BUDGET_WORDS[name]))
            continue
        sign, amount = (part, None) if name == "currency" else _split_amount(part)
        if sign or name == "currency":
            named.add(_read_currency(sign, parts.get("currency"), home_currency, f"{field}.{name}"))
        if amount is not None:
            budget[name] = read_number(amount, f"{field}.{name}")
            if budget[name] < 0:
                raise bad_value(f"{field}.{name}", part, "not_negative")
    if len(named) > 1:
        raise bad_value(field, value, "one_currency")
    if budget.get("min", 0) > budget.get("max", MAX_AMOUNT):
        raise bad_value(field, value, "min_below_max")
    checked = Budget.model_validate({**budget, "currency": next(iter(named), home_currency)})
    return checked.model_dump() if checked.is_set else None


def _budget_parts(value: object, field: str) -> dict[str, object]:
    if isinstance(value, Budget):
        return value.model_dump()
    if isinstance(value, dict):
        return {_plain(str(name)): part for name, part in value.items()}
    if isinstance(value, list | tuple) and len(value) == 2:
        return {"min": value[0], "max": value[1]}
    if isinstance(value, int | float):
        return {"max": value}
    if isinstance(value, str) and len(value) < 80:
        if fold_name(value) in _FREE:
            return {"max": 0}
        if (match := _AMOUNTS.fullmatch(_plain(value))) and match[3]:
            return {"min": match[1] + match[2], "max": match[3] + match[4]}
        if match:
            return {"max": value}
    raise bad_value(field, value, "a_budget")


def _split_amount(value: object) -> tuple[str, object]:
    """ "€80" is ("€", "80")."""
    match = _AMOUNTS.fullmatch(_plain(value)) if isinstance(value, str) and len(value) < 80 else None
    if not match or match[3] or "-" in match[1]:
        return "", value
    return (match[1] + match[4]).strip(), match[2]


def _read_currency(sign: object, stated: object, home_currency: str, field: str) -> str:
    text = _plain(str(sign))
    names = {
        _plain(name): code
        for code in known_currencies()
        for name in (code, *(format_money(lang, 0, code).replace("0", "") for lang in LANGS))
    }
    # A bare ¥ or $ is the stated or the home currency, where that is written with it.
    for code in (str(stated).strip().upper(), home_currency):
        if text in ("¥", "$") and text in format_money("en", 0, code):
            return code
    if found := names.get(text) or _SIGNS.get(text):
        return found
    if field.endswith(".currency") and re.fullmatch(r"[a-z]{3}", text):
        return text.upper()
    raise bad_value(field, sign, "a_currency")
