"""How much of a model's context a text takes, without loading a tokenizer."""

import json
import re

_PIECE = re.compile(r"[A-Za-z]{1,5}|[!-~]|\n| {2,8}")


def estimate_tokens(text: str) -> int:
    """A token for up to five letters, one for each digit or sign, and 1.5 for a Chinese character.

    This errs high, except for Chinese in a vocabulary made for English alone, which takes about 2 a character.
    """
    wide = len(text) - len(text.encode("ascii", "ignore"))
    return len(_PIECE.findall(text)) + (3 * wide + 1) // 2


def estimate_schema_tokens(tools: object) -> int:
    """JSON's runs of signs merge, so schemas take less: SmolLM3 reads these at 3.6 characters a token."""
    return len(json.dumps(tools)) * 3 // 10
