"""Reads JSON that people wrote, and names the fault where it cannot."""

import json
import re
from pathlib import Path
from typing import Any

from travel_agent.common.folding import storable
from travel_agent.common.texts import Message, RefusalError

MAX_DEPTH = 32
_MAX_TOKENS = 400_000
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


def parse_json(text: str, path: Path | str) -> Any:
    """Refuses, with the line, what `json` would reject, overflow on or silently drop."""
    if not text.strip():
        raise RefusalError("memory.empty_file", path=path)
    depth = 0
    for count, token in enumerate(_STRING_OR_BRACKET.finditer(text)):
        if count > _MAX_TOKENS:
            raise RefusalError("memory.too_many_items", field=path, limit=_MAX_TOKENS)
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_DEPTH:
            raise RefusalError("memory.too_deep", path=path, limit=MAX_DEPTH)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found and found[key] != value:
                raise RefusalError("memory.repeated_key", key=storable(key[:60]))
            found[key] = value
        return found

    try:
        # Python refuses integers of thousands of digits; as floats they fail the range check, which names the field.
        return json.loads(text, object_pairs_hook=unique, parse_int=lambda n: int(n) if len(n) < 20 else float(n))
    except json.JSONDecodeError as error:
        raise _json_refusal(text, error, path, unclosed=depth > 0) from None


def _json_refusal(text: str, error: json.JSONDecodeError, path: Path | str, *, unclosed: bool) -> RefusalError:
    position, before, rest = error.pos, text[: error.pos].rstrip(), text[error.pos :]
    if rest.startswith(("]", "}")) and before.endswith(","):
        cause, position = "json_trailing_comma", len(before) - 1
    elif rest.startswith(",") and rest[1:].lstrip().startswith(("]", "}")):  # Where Python 3.13 points.
        cause = "json_trailing_comma"
    elif rest.startswith(("//", "/*", "#", "```")):
        cause = "json_comment"
    elif rest.startswith(tuple("，：“”'")):
        cause = "json_punctuation"
    elif unclosed and "\n" not in rest.strip():
        cause = "json_cut"
    else:
        cause = "json_syntax"
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    return RefusalError("memory.bad_json", path=path, line=line, column=column, cause=Message(f"memory.{cause}"))
