"""Folding text for comparison: case, width, accents and Chinese script."""

import re
import unicodedata
from functools import cache, lru_cache

CHINESE = re.compile(r"[\u3400-\u9fff]")
_CHINESE_CODES = range(0x3400, 0xA000)
_BATCH = 512
_PLAIN_FORMS = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "〜": "~", "−": "-", "…": ","}


def storable(text: str) -> str:
    """Without lone surrogates, which JSON input can carry and UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def has_chinese(text: str) -> bool:
    return CHINESE.search(text) is not None


def fold_text(text: str) -> str:
    """Lower case, half width, unaccented and simplified, one character for one so that offsets still hold."""
    return text.lower() if text.isascii() else "".join(map(_fold_char, text))


def fold_name(name: str) -> str:
    """`fold_text` without spaces and punctuation: "Xi'an" and "xian" are one name."""
    return "".join(filter(str.isalnum, fold_text(name)))


@lru_cache(maxsize=20_000)
def _fold_char(char: str) -> str:
    if char in _PLAIN_FORMS:
        return _PLAIN_FORMS[char]
    if has_chinese(char):
        return _simplified_forms()[ord(char) - _CHINESE_CODES.start]
    parts = unicodedata.normalize("NFKD", char).lower()
    base, marks = parts[0], parts[1:]
    return base if not marks or (base.isascii() and all(map(unicodedata.combining, marks))) else char


@cache
def _simplified_forms() -> str:
    """One for each of `_CHINESE_CODES`: the converter itself would hold 2 MiB."""
    import opencc

    convert = opencc.OpenCC("t2s").convert
    batches = (" ".join(map(chr, range(first, first + _BATCH))) for first in _CHINESE_CODES[::_BATCH])
    return "".join("".join(form[0] for form in convert(batch).split(" ")) for batch in batches)
