import pytest

from travel_agent.language.numerals import parse_number, rough_range


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,200", 1200), ("1.5k", 1500), ("2w", 20000), ("3rd", 3), ("两百", 200), ("两百五", 250), ("一千五", 1500),
        ("一百零八", 108), ("1.5万", 15000), ("十五", 15), ("俩", 2), ("two hundred and fifty", 250),
        ("a hundred", 100), ("twenty-first", 21), ("one thousand two hundred", 1200), ("two grand", 2000),
        ("museum", None), ("千千万", None), ("1万5", 15000), ("0.5万", 5000), ("1.1千", 1100), ("两万五", 25000),
        ("一百十五", 115), ("二〇二六", 2026), ("十百", None), ("五五一万", None), ("万", None), ("两百五十万", 2.5e6),
    ],
)  # fmt: skip
def test_a_number_is_read_however_it_is_written(text, value):
    assert parse_number(text) == value


def test_two_digits_in_a_row_are_a_rough_range():
    assert [rough_range(text) for text in ("两三百", "一两千", "三百")] == [(200, 300), (1000, 2000), None]
