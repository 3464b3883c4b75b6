"""Numbers as people write them: 1,200, 1.5k, 两百五, two hundred and fifty, 3rd."""

import re

from travel_agent.common.folding import has_chinese
from travel_agent.language.lexicon import value_of

_DIGITS = re.compile(r"(\d[\d,]*(?:\.\d+)?)([kw百千万]|st|nd|rd|th)?")
_SPLIT_BY_SCALE = re.compile(r"(\d+)([kw百千万])(\d)")  # 1k5
_SCALES = {"k": 1_000, "w": 10_000, "百": 100, "千": 1_000, "万": 10_000}
# Two digits in a row are a rough range: 两三百 is 200 to 300.
_ROUGH = re.compile(r"([一二两三四五六七八])([二两三四五六七八九])([十百千万]?)")


def parse_number(text: str) -> float | None:
    """The upper end of a rough range. None when the text is no number."""
    if match := _DIGITS.fullmatch(text):
        return round(float(match[1].replace(",", "")) * _SCALES.get(match[2], 1), 6)
    if match := _SPLIT_BY_SCALE.fullmatch(text):
        return round(float(f"{match[1]}.{match[3]}") * _SCALES[match[2]], 6)
    if known := value_of("numeral", text):
        return float(known)
    if rough := rough_range(text):
        return rough[1]
    return _parse_chinese(text) if has_chinese(text) else _parse_english(text)


def parse_whole(text: str | None) -> int:
    """0 when absent or no number."""
    return int(parse_number(text) or 0) if text else 0


def rough_range(text: str) -> tuple[float, float] | None:
    match = _ROUGH.fullmatch(text)
    low, high = (_parse_chinese(match[end] + match[3]) for end in (1, 2)) if match else (None, None)
    return (low, high) if low and high and low < high else None


def _parse_chinese(text: str) -> float | None:
    from cn2an import cn2an

    try:
        return float(cn2an("一" + text if text[0] in "百千" else text, "normal"))
    except (ValueError, LookupError):
        return None


def _parse_english(text: str) -> float | None:
    total = current = 0.0
    for word in re.split(r"[ -]", text.replace("a couple of", "two").replace("a couple", "two")):
        if word == "and":
            continue
        value = parse_number(word) if word != text else None
        if value is None:
            return None
        if value in (1000, 100_000, 1_000_000):
            total, current = total + (current or 1) * value, 0
        else:
            current = (current or 1) * value if value == 100 else current + value
    return total + current
