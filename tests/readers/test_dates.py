from datetime import datetime

import pytest

from tests.support.talk import NOW
from travel_agent.readers.context import Context
from travel_agent.readers.rules.finding import find_in_message


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("大后天", "2026-06-13"), ("周三", "2026-06-10"), ("周一", "2026-06-15"), ("这周一", "2026-06-08"),
        ("下週日", "2026-06-21"), ("下下周二", "2026-06-23"), ("下个月5号", "2026-07-05"), ("七月三号", "2026-07-03"),
        ("国庆", "2026-10-01"), ("中秋节", "2026-09-25"), ("春节", "2027-02-06"), ("三天后", "2026-06-13"),
        ("十分钟前", "2026-06-10"), ("这个周末", "2026-06-13"), ("2027年1月2日", "2027-01-02"),
        ("next Tuesday", "2026-06-16"), ("Friday next week", "2026-06-19"), ("on the 4th", "2026-07-04"),
        ("on the 31st", "2026-07-31"), ("March 3rd", "2027-03-03"), ("June 8", "2026-06-08"),
        ("in two weeks", "2026-06-24"), ("the day after tomorrow", "2026-06-12"), ("25/12", "2026-12-25"),
        ("at Easter", "2027-03-28"), ("February 29", "2028-02-29"),
    ],
)  # fmt: skip
def test_a_day_resolves_against_the_clock(words, day):
    text = f"Weather in Rome {words}" if words.isascii() else f"{words}罗马天气"
    assert find_in_message(text, Context(NOW)).day.isoformat() == day


def test_the_day_is_the_users_and_not_greenwichs():
    late = datetime.fromisoformat("2026-06-10T23:50:00-07:00")
    assert find_in_message("Paris tomorrow", Context(late)).day.isoformat() == "2026-06-11"


def test_with_no_clock_a_relative_day_is_not_guessed():
    relative, absolute = (find_in_message(text, Context(None)) for text in ("明天去北京", "2026-08-01去北京"))
    assert (relative.day, relative.needs_clock) == (None, True)
    assert (absolute.day.isoformat(), absolute.needs_clock) == ("2026-08-01", False)


@pytest.mark.parametrize(
    ("text", "at", "subject", "repeat"),
    [
        ("提醒我明天下午三点买票", "2026-06-11T15:00", "买票", None),
        ("今晚八点半叫我订酒店", "2026-06-10T20:30", "订酒店", None),
        ("一个半小时后提醒我出门", "2026-06-10T11:30", "出门", None),
        ("每周五晚上提醒我做攻略", "2026-06-12T19:00", "做攻略", "weekly"),
        ("remind me at 5 to call mum", "2026-06-10T17:00", "call mum", None),
        ("Remind me at 8am to pack", "2026-06-11T08:00", "pack", None),
        ("remind me every Monday at 8 to check fares", "2026-06-15T08:00", "check fares", "weekly"),
        ("Remind me tomorrow to book for Friday", "2026-06-11T09:00", "book for Friday", None),
    ],
)
def test_a_reminder_has_its_time_and_the_users_words(text, at, subject, repeat):
    reminder = find_in_message(text, Context(NOW)).reminder
    assert (reminder.at.isoformat()[:16], reminder.text, reminder.repeat) == (at, subject, repeat)
