"""The base of every value that is validated, stored or shown as JSON."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    # Building a validator takes milliseconds, so start-up pays only for those it uses.
    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)
