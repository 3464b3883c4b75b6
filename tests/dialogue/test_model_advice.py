"""A model corrects the rules' search, reflects on the user's words, and has ideas where no source has places."""

import pytest

from tests.support.model_server import calls
from tests.support.watching import as_text
from travel_agent.memory.profile import Edit

PARIS = "What should I see in Paris tomorrow?"
TOWN = "What should I see in Zwolle tomorrow?"
IDEAS = "Start at the old gate.\nIdeas, not checked: Sassenpoort; Fundatie Museum; Peperbus (€5); Boats for €9"
PLACES = [
    {"name": "Sassenpoort", "kind": "history", "minutes": 45, "price": 5, "hours": "09:00-17:00"},
    {"name": "Fundatie", "kind": "museum", "minutes": "long"},
    {"name": "Park Eekhout", "kind": "moon"},
    {"name": "Canal tour for €12"},
    "Peperbus",
]


def search(**arguments):
    return calls(("get_attraction", {"city": "Paris", **arguments}))


def test_a_model_replaces_the_cards_and_nothing_is_said_of_the_first_reading(with_model):
    talk, _ = with_model([search(city="Rome"), "Enjoy."])
    out = talk(PARIS)
    assert {card["id"].split(".")[0] for card in out["recommendations"]} == {"rome"}
    assert out["request"]["city"] == "Rome" and "Paris" not in out["reply"] and talk.answer.forecast is None


def test_a_request_that_the_readers_disagree_on_waits_for_the_model(with_model):
    talk, model = with_model(["Enjoy.", "They are quite unlike."])
    shown = talk(PARIS)["recommendations"]
    out = talk("Would you say that the Louvre deserves its reputation, or is the Orsay the wiser choice for novices?")
    assert (out["steps"], out["recommendations"], out["feedback"]) == ([], [], None)
    assert out["reply"].startswith("They are quite unlike.") and shown[0]["name"] in as_text(model.requests[-1])


def test_the_preferences_of_a_call_narrow_it_and_loosen_nothing(with_model):
    talk, _ = with_model([search(preferences="free, gardens and museums; no shopping"), "Enjoy."])
    talk.memory.commit([Edit(key="avoided_types", value="museum")], origin="edited", at=talk.now)
    cards = talk(PARIS)["recommendations"]
    assert {card["price"] for card in cards} == {0} and any("garden" in card["categories"] for card in cards)
    assert not {"museum", "shopping"} & {kind for card in cards for kind in card["categories"]}


@pytest.mark.parametrize(("weather", "is_sheltered"), [("heavy rain", True), ("sunny, no rain", False)])
def test_the_weather_of_a_call_counts_where_there_is_no_forecast(with_model, weather, is_sheltered):
    talk, _ = with_model([search(date="2026-12-01", weather=weather, preferences="parks"), "Enjoy."])
    assert all(card["indoor"] for card in talk(PARIS)["recommendations"]) == is_sheltered


def test_reflection_is_told_the_words_of_each_rejection(with_model):
    talk, model = with_model(lambda _: "OK.")
    rejections = ("I don't like these", "Too far", "None of those")
    for message in (PARIS, *rejections):
        talk(message)
    (asked,) = (one for one in model.requests if "turned down the places" in one["messages"][0]["content"])
    assert all(words in asked["messages"][-1]["content"] for words in rejections)


def test_ideas_are_the_cards_of_a_city_with_no_source(with_model):
    talk, _ = with_model([IDEAS, "Good choice."])
    talk.memory.commit([Edit(key="avoided_types", value="museum")], origin="edited", at=talk.now)
    out = talk(TOWN)
    assert (out["ideas"], out["recommendations"]) == (["Sassenpoort", "Peperbus"], [])
    assert "won't make any up" not in out["reply"]
    assert {(card.source, card.price, card.availability) for card in talk.answer.idea_cards} == {
        ("idea", None, "unknown")
    }
    assert talk("I'll take the first one")["referent"] == "idea.zwolle.sassenpoort"


def test_ideas_go_through_the_scheduler_flagged_and_are_asked_for_once(with_model):
    talk, model = with_model([as_text({"places": PLACES})])
    out = talk("Plan 2 days in Zwolle from 16 June")
    assert sorted(out["ideas"]) == ["Fundatie", "Park Eekhout", "Sassenpoort"]
    assert all(day["stops"] for day in out["plan"]) and "are the model's own" in out["reply"]
    places = [stop.place for _, stop in talk.assistant.trips.all()[0].stops()]
    assert {(place.price, place.hours, place.latitude) for place in places} == {(None, None, None)}
    assert talk("Replan")["plan"] and len(model.requests) == 1


def test_with_no_usable_ideas_there_is_no_plan(with_model):
    talk, _ = with_model(["I am not sure."])
    out = talk("Plan 2 days in Zwolle from 16 June")
    assert out["plan"] is None and "no places for Zwolle" in out["reply"]
