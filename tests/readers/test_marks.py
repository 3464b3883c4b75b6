import pytest

from tests.support.talk import NOW
from travel_agent.readers.context import Context
from travel_agent.readers.entities.marking import mark_words
from travel_agent.readers.rules.templates import match_message


@pytest.fixture
def context(talk):
    talk("Plan 3 days in Tokyo and 2 days in Kyoto from 16 June")
    trip = talk.assistant.trips.all()[0]
    return Context(NOW, trip=trip, goal="plan", offer=tuple(stop.place for _, stop in trip.stops()))


def marks(text, context):
    return [word.mark for word in mark_words(text, context) if word.mark]


def test_days(context):
    days = {
        "day two": [17], "days 2 and 3": [17, 18], "thurs": [18], "the 19th": [19], "our last day": [20],
        "the Senso-ji day": [16], "the second Kyoto day": [20], "our first day in Kyoto": [19],
        "the two Kyoto days": [19, 20], "the last two days": [19, 20], "Sunday": [21], "Monday": [15], "day 9": [24],
        "第三天": [18], "禮拜五": [19], "18号": [18], "倒数第二天": [19], "浅草寺那天": [16], "京都第二天": [20],
        "京都那两天": [19, 20], "第二、三天": [17, 18],
    }  # fmt: skip
    assert {text: [day.day for mark in marks(text, context) for day in mark.dates] for text in days} == days


def test_times(context):
    times = {
        "3pm": "15:00", "10.45": "10:45", "half ten": "10:30", "quarter to 4 pm": "15:45", "1430": "14:30",
        "noon": "12:00", "下午两点半": "14:30", "晚上8:15": "20:15", "中午一点": "13:00",
    }  # fmt: skip
    assert {text: f"{marks(text, context)[0].clock:%H:%M}" for text in times} == times


def test_places_by_short_name_typo_and_position(context):
    days = context.trip.days
    places = {
        "Fushimi": "Fushimi Inari Taisha", "akihabra": "Akihabara",
        "Thursday's second stop": days[2].stops[1].place.name_en, "第二天的最后一个": days[1].stops[-1].place.name_en,
    }  # fmt: skip
    assert {text: marks(text, context)[0].places[0].name_en for text in places} == places
    assert [mark.kind for mark in marks("Rikugien, Gion, Kyoto or Osaka", context)] == ["new", "stop", "city", "town"]
    assert marks("I like a zoo with great people", context) == []


@pytest.mark.parametrize(
    "text",
    [
        "Remove Gion?", "I might remove Gion", "Remove Gion if it rains", "He said remove Gion", "Remove Gion, not",
        "要不要去掉祇园", "去掉祇园吗", "他说去掉祇园", "Swap day 1 and day 2 later",
    ],
)  # fmt: skip
def test_a_template_fails_on_any_word_left_over(context, text):
    assert match_message(text, mark_words(text, context)) is None


@pytest.mark.parametrize("text", ["Could you please remove Gion?", "ok, remove Gion, thanks", "能不能帮我把祇园去掉？"])
def test_courtesy_is_accounted_for(context, text):
    assert [frame.act for frame in match_message(text, mark_words(text, context))] == ["remove"]
