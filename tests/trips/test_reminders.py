import subprocess
import sys
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.trips import TOWN, remind, spot
from travel_agent.common.texts import RefusalError
from travel_agent.memory.documents import temporary_documents
from travel_agent.memory.store import Memory
from travel_agent.trips.reminders import ReminderBook, describe_reminder, next_opening

SHANGHAI, LONDON = ZoneInfo("Asia/Shanghai"), ZoneInfo("Europe/London")


def june(day, hour, minute=0, zone=SHANGHAI):
    return datetime(2026, 6, day, hour, minute, tzinfo=zone)


NOW = june(10, 10)


@pytest.fixture
def book():
    return ReminderBook(temporary_documents())


def fired(book, now):
    return [(due.reminder.text, due.missed) for due in book.take_due(now)]


def test_a_one_off_fires_once_at_its_instant_in_any_zone(book):
    remind(book, "book", june(11, 9), now=NOW)
    assert book.pending()[0].at.isoformat() == "2026-06-11T09:00:00+08:00"
    assert fired(book, june(11, 1, 59, LONDON)) == []
    assert fired(book, june(11, 2, 0, LONDON)) == [("book", False)]
    assert fired(book, june(11, 9, 1)) == []


def test_a_repeating_one_keeps_its_wall_clock_time(book):
    remind(book, "forecast", june(11, 8), now=NOW, repeat="daily")
    assert fired(book, june(11, 7, 59, LONDON)) == []
    assert book.pending()[0].at.isoformat() == "2026-06-11T08:00:00+01:00"
    assert fired(book, june(11, 8, 0, LONDON)) == [("forecast", False)]


def test_summer_time_and_a_clock_set_back_fire_nothing_twice(book):
    first = datetime(2026, 10, 25, 1, 30, tzinfo=LONDON)
    remind(book, "pill", first, now=first - timedelta(hours=5), repeat="daily")
    assert fired(book, first) == [("pill", False)]
    assert fired(book, first.replace(fold=1)) == fired(book, first - timedelta(days=1)) == fired(book, first) == []
    assert book.pending()[0].at.isoformat() == "2026-10-26T01:30:00+00:00"


def test_days_slept_through_count_once_and_the_last_day_ends_it(book):
    remind(book, "forecast", june(10, 8), now=NOW, repeat="daily", until=date(2026, 6, 15))
    assert book.pending()[0].at == june(11, 8)
    (due,) = book.take_due(june(13, 12))
    assert (due.reminder.at, due.missed, book.pending()[0].at) == (june(13, 8), True, june(14, 8))
    (due,) = book.take_due(june(20, 8))
    assert (due.reminder.at, due.missed, book.pending()) == (june(15, 8), True, [])


def test_pending_is_by_time_without_twins_and_can_be_cancelled(book):
    late = remind(book, "late", june(12, 9), now=NOW, repeat="weekly")
    remind(book, "soon", june(11, 9), now=NOW)
    assert remind(book, "late", june(12, 9), now=NOW, repeat="weekly").id == late.id
    assert [reminder.text for reminder in book.pending()] == ["soon", "late"]
    book.cancel(late.id)
    with pytest.raises(RefusalError, match="no pending reminder"):
        book.cancel(late.id)


@pytest.mark.parametrize(
    ("text", "at", "options", "cause"),
    [
        (" ", june(11, 9), {}, "needs some text"),
        ("x", june(10, 9), {}, "already passed"),
        ("x", NOW.replace(year=9999), {}, "within 50 years"),
        ("x", june(12, 9), {"repeat": "daily", "until": date(2026, 6, 11)}, "before its first time"),
    ],
)
def test_bad_reminders_are_refused(book, text, at, options, cause):
    with pytest.raises(RefusalError, match=cause):
        remind(book, text, at, now=NOW, **options)
    assert book.pending() == []


TAKER = """
import sys
from datetime import datetime, timedelta
from travel_agent.memory.store import Memory
from travel_agent.trips.reminders import ReminderBook
book = ReminderBook(Memory(sys.argv[1]).documents)
print(flush=True)
sys.stdin.read()
for minute in range(30):
    for due in book.take_due(datetime.fromisoformat("2026-06-11T09:00+08:00") + timedelta(minutes=minute)):
        print(due.reminder.text)
"""


def test_after_a_restart_two_processes_share_the_reminders_without_repeats(tmp_path):
    path = tmp_path / "user_preferences.json"
    memory = Memory(path)
    for minute in range(30):
        remind(ReminderBook(memory.documents), str(minute), june(11, 9, minute), now=NOW)
    memory.close()
    command, pipe = [sys.executable, "-c", TAKER, path], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe) as one,
        subprocess.Popen(command, stdin=pipe, stdout=pipe) as two,
    ):
        for taker in (one, two):
            taker.stdout.readline()
        for taker in (one, two):
            taker.stdin.close()
        assert sorted(map(int, (one.stdout.read() + two.stdout.read()).split())) == list(range(30))


@pytest.mark.parametrize(
    ("hours", "at", "opens"),
    [
        ("Tu-Su 09:00-12:00,14:00-17:00", june(10, 10), june(10, 10)),
        ("Tu-Su 09:00-12:00,14:00-17:00", june(10, 12), june(10, 14)),
        ("Tu-Su 09:00-17:00", june(14, 12, 0, LONDON), june(16, 2, 0, LONDON)),
        (None, june(10, 3), june(10, 3)),
    ],
)
def test_next_opening(hours, at, opens):
    assert next_opening(spot("a", hours=hours), TOWN, at).isoformat() == opens.isoformat()


def test_wording(book):
    once = remind(book, "订票", june(11, 9), now=NOW)
    assert describe_reminder("zh", once, NOW) == "明天09:00：订票"
    daily = remind(book, "Forecast", june(13, 8), now=NOW, repeat="daily", until=date(2026, 6, 15))
    assert describe_reminder("en", daily, NOW) == "Forecast (every day at 08:00 from Sat 13 June until Mon 15 June)"
