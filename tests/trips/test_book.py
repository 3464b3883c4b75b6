from datetime import timedelta

import pytest

from tests.support.trips import plan_days, spot
from travel_agent.memory.documents import temporary_documents
from travel_agent.trips.book import TripBook
from travel_agent.trips.wording import describe_dates, trip_title

OLD = plan_days([spot("a", 0)], [spot("b", 1)]).replace(id="old")
NEW = OLD.replace(id="new", created_at=OLD.created_at + timedelta(hours=1), request=OLD.request.replace(title="Ours"))


@pytest.fixture
def documents():
    documents = temporary_documents()
    for trip in (NEW, OLD):
        TripBook(documents).save(trip)
    return documents


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("word", [trip_title, describe_dates])
def test_headings_read_as_their_trips_do_newest_first(documents, lang, word):
    assert [word(lang, heading) for heading in TripBook(documents).headings()] == [word(lang, NEW), word(lang, OLD)]


def test_a_trip_is_read_whole_only_when_it_is_wanted_and_is_passed_over_if_damaged(documents):
    book = TripBook(documents)
    documents.put("trip", "new", {**documents.get("trip", "new"), "reserve": "no places"})
    assert list(book.matching(lambda heading: heading.id == "old")) == [OLD]
    assert not documents.all("damaged trip")
    assert book.all() == [OLD] and list(documents.all("damaged trip")) == ["new"]
