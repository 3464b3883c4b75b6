"""What follows from being someone's mother, son or colleague."""

from typing import Literal

CHILD_UNDER, SENIOR_FROM = 13, 65
CHILDREN = ("child", "son", "daughter", "grandson", "granddaughter")
SENIORS = ("grandparents", "grandmother", "grandfather", "maternal_grandmother", "maternal_grandfather")
ELDERS = (*SENIORS, "mother", "father", "parents", "mother_in_law", "father_in_law")
ADULTS = (*ELDERS, "wife", "husband", "partner")
# One has many of these, so the word alone does not tell which.
ACQUAINTANCES = ("friend", "colleague", "classmate", "neighbour", "family")
# Words that cover several roles.
MEMBERS = {
    "parents": ("mother", "father"),
    "child": ("son", "daughter"),
    "grandparents": SENIORS[1:],
    "family": ("wife", "husband", "partner", "child", "son", "daughter"),
    "sister": ("elder_sister", "younger_sister"),
    "brother": ("elder_brother", "younger_brother"),
    "partner": ("wife", "husband"),
}
_FEMALE = ("mother", "wife", "girl", "daughter", "sister", "aunt", "niece")
_MALE = ("father", "husband", "boy", "son", "brother", "uncle", "nephew")


def gender_of(role: str) -> Literal["female", "male"] | None:
    if any(word in role for word in _FEMALE):
        return "female"
    return "male" if any(word in role for word in _MALE) else None
