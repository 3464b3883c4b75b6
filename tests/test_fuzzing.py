"""The project's own parsers on spliced input: each gives a result or a refusal. `FUZZ_EXAMPLES` asks for more."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.trips import NOW, plan_guide
from travel_agent.common.texts import RefusalError
from travel_agent.places.hours import is_valid_hours
from travel_agent.places.hours_text import parse_hours
from travel_agent.places.list_import import read_list
from travel_agent.places.price_text import parse_price
from travel_agent.places.sources.wikitext import Page, read_listings
from travel_agent.readers.context import Context
from travel_agent.readers.pasted.booking_files import read_trip_file
from travel_agent.readers.reader import read_message

TRIP = plan_guide("rome", days=3)
CONTEXTS = [Context(NOW), Context(NOW, city=TRIP.days[0].city, trip=TRIP, goal="plan")]
NUMBERS = "0|00|1|7|12|24|25|31|60|99|2026|9999|0001|1e9|999999999|-|–|:|.|,|/| | | |\n|(|)|两|十|百|万|²|٣"
WHEN = "June|Feb 30|Mon|Su|daily|closed|am|pm|noon|to|until|月|日|点|半|周一|至|闭馆|day |第|天|tomorrow|next|ago|after"
TALK = (
    "Plan|Rome|Pantheon|move|not|remind me|budget|€|元|each|my wife|kids|aged|and|带|爸妈|预算|每人|不|岁|people|undo"
)
BOOKED = (
    "Booking confirmed|Flight BA559|G87次|FCO|LHR|北京西站|开|Departs"
    "|Arrives|Check-in|Check-out|Hotel|Total|订单号|Day1|→|避雷"
)
FILES = (
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\n|DTSTART:|SUMMARY:|20260616T060000Z"
    '|\nEND:VEVENT\nEND:VCALENDAR|{|}|[|]|"@type":|"FlightReservation"|null|<html>'
)
LISTS = (
    'name,price,lat,lon,hours\n|Date,Place,Time\n|"|;|\t|<kml>|<Placemark>|<name>'
    '|</name>|</Placemark>|</kml>|<gpx><wpt lat="|nan|inf|[{"name":|}]|A'
)
WIKI = "==See==\n|{{see|{{do|}}|[[|]]|name=Fort|lat=|long=|price=|hours=|{{EUR|{{geo|wikidata=Q|nan|'''|<!--|* "
fuzzing = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)), deadline=None, derandomize=True)


def spliced(*groups, extra=()):
    pieces = [*(piece for group in (NUMBERS, *groups) for piece in group.split("|")), *extra]
    joined = st.lists(st.sampled_from(pieces), min_size=2, max_size=30)
    return st.builds(str.join, st.sampled_from(["", " "]), joined)


@fuzzing
@given(spliced(WHEN, TALK) | spliced(WHEN, BOOKED), st.sampled_from(CONTEXTS))
@example("Plan Rome 9999-12-31 to tomorrow", CONTEXTS[0])
def test_messages(text, context):
    with suppress(RefusalError):
        assert read_message(text, context).lang in ("zh", "en")


@fuzzing
@given(spliced(WHEN))
def test_hours(text):
    assert (hours := parse_hours(text)) is None or is_valid_hours(hours)


@fuzzing
@given(spliced("€|¥|元|adults|children|free|免费|baht|from|under|;"))
def test_prices(text):
    assert (price := parse_price(text, "CNY")) is None or 0 <= price[0] < float("inf")


@fuzzing
@given(spliced(WHEN, WIKI, extra=["|"] * 6))
def test_wikitext(text):
    assert all(place.name("en") for place in read_listings(Page("Rome", "", text), TRIP.days[0].city, "en").places)


@fuzzing
@given(spliced(WHEN, BOOKED, FILES) | spliced(WHEN, LISTS))
def test_files(text):
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "a.txt").write_text(text, encoding="utf-8")
        with suppress(RefusalError):
            assert read_trip_file(path, CONTEXTS[1])
        with suppress(RefusalError):
            assert read_list(path, city="Rome").summary("en")
