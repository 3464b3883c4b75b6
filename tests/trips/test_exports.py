from datetime import UTC, date, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from icalendar import Calendar

from tests.support.trips import NOW, SUNDAY, TOWN, plan, plan_guide, remind, spot
from travel_agent.exports.calendar import to_calendar
from travel_agent.exports.markdown import to_markdown
from travel_agent.memory.documents import temporary_documents
from travel_agent.places.links import to_gcj02
from travel_agent.trips import edits
from travel_agent.trips.book import TripBook
from travel_agent.trips.reminders import ReminderBook
from travel_agent.trips.routes import leg_url
from travel_agent.trips.wording import describe_trip, places_to_book, trip_title


def events(trip, reminders=(), lang="en"):
    calendar = Calendar.from_ical(to_calendar(lang, trip, reminders, now=NOW))
    return {str(event["summary"]): event for event in calendar.events}


def test_the_chat_text_gives_totals_flags_assumptions_and_what_was_left_out():
    wanted = (
        spot("Zoo", price=100, child_price=50, book_days_ahead=3),
        spot("Fort", price=10),
        edits.named_place("Studio", TOWN),
        spot("Shut", hours="Mo 09:00-17:00"),
    )
    trip = plan([], wanted=wanted, limits={"group_size": 3}, children=1, assumed=("dates",), skies=["clear"])
    text = describe_trip("en", trip, "F")
    for expected in (
        "**Zoo** · CN¥250 for 3 · book 3 days ahead",
        "**Studio** · ?",
        "Total for 3 people, tickets only: CN¥280 at most; discounts may apply. Not counted: 1 stop of unknown price.",
        "Left out: Shut, as it is closed then.",
        "this draft starts on Sat 13 June",
        "Travel times are estimated from distance.",
        "86°F",
    ):
        assert expected in text
    assert "3人合计（仅门票）：最多280元" in describe_trip("zh", trip)
    assert (trip_title("zh", trip), [stop.place.id for _, stop in places_to_book(trip)]) == ("小城一日游", ["Zoo"])


def test_names_stay_text():
    name = "![x](file:///a) <b>*y*</b>"
    trip = plan([], wanted=(spot("x", name_en=name, why_en="# Big\n- z"),))
    for text in (describe_trip("en", trip), to_markdown("en", trip)):
        assert r"\!\[x\](file:///a) \<b\>\*y\*\</b\>" in text
    assert r"  - \# Big - z" in to_markdown("en", trip)
    assert list(events(plan([], wanted=(spot("x", name_en="a;b,\nEND:VEVENT"),)))) == ["a;b, END:VEVENT"]


def test_the_calendar_is_in_utc_so_that_a_change_of_summer_time_shifts_nothing():
    trip = plan_guide("london", "paris", days=4, start=date(2026, 10, 24))
    by_name = events(trip, lang="zh")
    for day, offset in zip(trip.days, (1, 0, 1, 1), strict=True):
        for stop in day.stops:
            event = by_name[stop.place.name_zh]
            local = event.start + timedelta(hours=offset)
            assert (local.date(), local.hour * 60 + local.minute, local.utcoffset()) == (
                day.date,
                stop.start,
                timedelta(),
            )
            assert f"当地时间 {stop.start // 60:02}:" in event["description"]


def test_an_event_keeps_its_id_through_an_edit():
    trip = plan([], 2, wanted=(spot("Fort"),))
    old, new = events(trip)["Fort"], events(edits.move_stop(trip, "Fort", SUNDAY))["Fort"]
    assert (new["uid"], new["sequence"], new.start.date()) == (old["uid"], old["sequence"] + 1, SUNDAY)


def test_reminders_are_alarms():
    trip, book, at = plan([]), ReminderBook(temporary_documents()), datetime(2026, 6, 11, 8, tzinfo=UTC)
    remind(book, "Book", at, now=NOW, trip_id=trip.id)
    remind(book, "Forecast", at, now=NOW, repeat="daily", until=SUNDAY)
    remind(book, "Another trip's", at, now=NOW, trip_id="other")
    found = events(trip, book.pending())
    assert set(found) == {"Book", "Forecast"}
    assert [alarm.trigger for alarm in found["Book"].alarms.times] == [at]
    assert found["Forecast"]["rrule"].to_ical() == b"FREQ=DAILY;UNTIL=20260614T235959"


def test_legs_open_in_a_map_that_works_there():
    def link(key):
        day = plan_guide(key, days=1).days[0]
        url = urlsplit(leg_url(day, day.stops[1]))
        return url.netloc, parse_qs(url.query), day.stops[0].place

    host, query, origin = link("beijing")
    latitude, longitude = to_gcj02(origin.latitude, origin.longitude)
    assert (host, query["from"]) == ("uri.amap.com", [f"{longitude:.6f},{latitude:.6f},{origin.name_zh}"])
    host, query, origin = link("hongkong")
    assert (host, query["origin"]) == ("www.google.com", [f"{origin.latitude},{origin.longitude}"])


def test_the_book_lists_newest_first_and_deletes_a_trip_with_its_reminders():
    documents = temporary_documents()
    trips, reminders = TripBook(documents), ReminderBook(documents)
    old, new = plan([spot("a")]), plan([], now=NOW + timedelta(hours=1))
    for trip in (new, old):
        trips.save(trip)
        remind(reminders, "Book", NOW + timedelta(days=1), now=NOW, trip_id=trip.id)
    assert trips.all() == [new, old]
    trips.delete(new.id)
    assert (trips.get(new.id), [reminder.trip_id for reminder in reminders.pending()]) == (None, [old.id])
