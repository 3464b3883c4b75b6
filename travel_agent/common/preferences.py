"""The preference keys, their values, and their labels in both languages."""

from functools import cache
from typing import Any, Literal, Self, get_args

from pydantic import Field, field_serializer, model_validator

from travel_agent.common.folding import fold_name
from travel_agent.common.money import format_money, plain_number
from travel_agent.common.record import Record
from travel_agent.common.texts import LANGS, Lang, join_words, load_area, say

Category = Literal[
    "history", "museum", "nature", "park", "garden", "religious", "art", "landmark", "theme_park",
    "zoo", "science", "shopping", "food", "nightlife", "hiking", "beach", "performance",
]  # fmt: skip
Transport = Literal["public_transport", "driving", "walking", "cycling", "taxi"]
Effort = Literal["easy", "moderate", "challenging"]
PreferredTime = Literal["weekend", "holiday", "weekday"]
Need = Literal["wheelchair", "child_friendly", "senior_friendly", "pet_friendly"]

CATEGORIES: tuple[Category, ...] = get_args(Category)
EFFORTS: tuple[Effort, ...] = get_args(Effort)
CHOICES: dict[str, tuple[str, ...]] = {
    "attraction_types": CATEGORIES,
    "avoided_types": CATEGORIES,
    "transport_mode": get_args(Transport),
    "activity_level": EFFORTS,
    "preferred_time": get_args(PreferredTime),
    "special_requirements": get_args(Need),
}
LIST_KEYS = ("attraction_types", "avoided_types", "special_requirements", "notes")
MAX_GROUP_SIZE = 50
FINER_KINDS = ("market", "department_store")  # Traits of a place that narrow `shopping`.


class Budget(Record):
    """`max` is a hard limit, and 0 means free only. `min` never excludes a place."""

    min: float = Field(default=0, ge=0)
    max: float | None = Field(default=None, ge=0)
    currency: str = Field(default="CNY", pattern=r"^[A-Z]{3}$")
    per: Literal["person", "group"] = "person"
    covers: Literal["outing", "trip"] = "outing"

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self

    @field_serializer("min", "max")
    def _drop_fraction(self, amount: float | None) -> int | float | None:
        return None if amount is None else plain_number(amount)

    @property
    def is_set(self) -> bool:
        return self.max is not None or self.min > 0


class Preferences(Record):
    """A list may hold values outside `CHOICES`: they are kept as typed."""

    attraction_types: tuple[str, ...] = ()
    avoided_types: tuple[str, ...] = ()
    budget: Budget = Field(default_factory=Budget)
    transport_mode: Transport | None = None
    activity_level: Effort | None = None
    preferred_time: PreferredTime | None = None
    group_size: int | None = Field(default=None, ge=1, le=MAX_GROUP_SIZE)
    special_requirements: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    home_city: str | None = None  # In English, where the city has such a name.

    def without_budget(self) -> Self:
        return self.replace(budget=Budget())


KEYS = tuple(Preferences.model_fields)


def label(lang: Lang, name: str) -> str:
    """The label of a key or of a value's id. Anything else is its own label."""
    labels = load_area("labels")
    return str(labels[name][lang] if name in labels else name)


def find_choice(key: str, text: str) -> str | None:
    """The id that `text` names, as an id or as a label in either language."""
    return _choices_by_name(key).get(fold_name(text))


def describe_value(lang: Lang, key: str, value: Any) -> str:
    """Word a preference's value, or one item of a list."""
    if key == "budget":
        return describe_budget(lang, Budget.model_validate(value))
    if key == "group_size":
        return say(lang, "preferences.people", count=value)
    if isinstance(value, list | tuple):
        return join_words(lang, (describe_value(lang, key, item) for item in value))
    return label(lang, value) if value in CHOICES.get(key, ()) else str(value)


def describe_budget(lang: Lang, budget: Budget) -> str:
    if budget.max == 0:
        return say(lang, "preferences.free_only")
    low = format_money(lang, budget.min, budget.currency)
    if budget.max is None:
        amount = say(lang, "preferences.at_least", low=low)
    else:
        high = format_money(lang, budget.max, budget.currency)
        amount = say(lang, "preferences.between" if budget.min else "preferences.at_most", low=low, high=high)
    return say(lang, f"preferences.per_{budget.per}_{budget.covers}", amount=amount)


@cache
def _choices_by_name(key: str) -> dict[str, str]:
    return {
        fold_name(name): choice
        for choice in CHOICES.get(key, ())
        for name in (choice, *(label(lang, choice) for lang in LANGS))
    }
