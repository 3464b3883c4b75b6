"""Cards through the real assistant: weather, limits, taste and reasons."""

import re
from datetime import date

import pytest

from tests.support.outings import guide_place, ids, prefer, shown, with_sky
from travel_agent.places.cities import city_named
from travel_agent.places.guide import load_guide
from travel_agent.places.hours import open_spans
from travel_agent.replies.events import CardsFound, ForecastFound
from travel_agent.settings.values import Settings

BEIJING = "What should I see in Beijing tomorrow?"


def budget(most, currency="CNY", per="person"):
    return {"min": 0, "max": most, "currency": currency, "per": per, "covers": "outing"}


@pytest.mark.parametrize(
    ("weather", "words", "reason"),
    [
        ({"code": 63, "chance": 80}, "rain, 14 to 23°C, 80% chance of rain", "Indoors, out of the rain"),
        ({"code": 73, "low": -3, "high": 1}, "snow, -3 to 1°C", "Indoors, out of the snow"),
        ({"low": 28, "high": 38}, "clear, 28 to 38°C", "Indoors, out of the heat"),
        ({"wind": 60}, "clear, 14 to 23°C, wind up to 60 km/h", "Indoors, out of the wind"),
        ({}, "clear, 14 to 23°C", "A fine day to be outdoors"),
    ],
)
def test_the_weather_is_told_and_moves_the_cards(start_talk, serve, weather, words, reason):
    talk = start_talk(with_sky(serve, **weather))
    output = talk(BEIJING)
    assert f"Beijing, Thu 11 June: {words}." in output["reply"]
    assert [(card["indoor"], reason in card["reasons"]) for card in output["recommendations"]] == [
        (bool(weather), True)
    ] * 3
    kinds = [type(event) for event in talk.events]
    assert kinds.index(ForecastFound) < kinds.index(CardsFound)


def test_in_heavy_rain_even_a_lover_of_parks_is_sent_indoors(start_talk, serve):
    talk = start_talk(with_sky(serve, code=65))
    prefer(talk, attraction_types=["park", "hiking"])
    output = talk("明天北京去哪儿玩？")
    assert "北京6月11日（周四）：大雨" in output["reply"]
    assert [card["indoor"] for card in output["recommendations"]] == [True] * 3


def test_today_has_current_conditions_and_a_far_day_typical_weather(start_talk, serve):
    talk = start_talk(with_sky(serve))
    assert "now 18°C (clear)" in talk("What's the weather in Paris today?")["reply"]
    output = talk("What should I see in Paris on 20 August?")
    assert "no forecast yet; typical weather for August is 16 to 26°C" in output["reply"]
    assert len(ids(output)) == 3


def test_the_forecast_is_not_repeated_with_every_new_set_of_cards(start_talk, serve):
    talk = start_talk(with_sky(serve))
    talk(BEIJING)
    assert "°C" not in talk("I don't like any of these")["reply"]
    assert talk.answer.forecast.day == date(2026, 6, 11)
    assert "6月12日（周五）：晴" in talk("不喜欢，后天呢")["reply"]


def test_a_budget_in_another_currency_is_converted_and_says_so(talk):
    prefer(talk, budget=budget(130), attraction_types=["art"])
    output = talk("Show me 5 museums in Paris on Thursday")
    assert all(card["price"] <= 130 / 7.2 * 0.87 for card in output["recommendations"])
    paid = next(card for card in output["recommendations"] if card["price"])
    assert paid["price_label"].endswith(f"≈ CN¥{round(paid['price'] / 0.87 * 7.2)}")
    assert "approximate exchange rates of 2025-06-30" in output["reply"]


def test_a_group_s_budget_is_shared_out(talk):
    prefer(talk, budget=budget(100, per="group"), group_size=4)
    cards = talk("明天北京的园林")["recommendations"]
    assert cards
    assert all(card["price"] <= 25 for card in cards)
    assert "4人合计在预算内" in next(card for card in cards if card["price"])["reasons"]


def test_an_unknown_price_is_flagged_comes_last_and_is_never_free(talk):
    prefer(talk, budget=budget(200))
    *known, last = talk("推荐10个杭州明天的寺庙")["recommendations"]
    assert all(card["price"] is not None for card in known)
    assert (last["name"], last["price_label"]) == ("灵隐寺", "票价未知")
    assert "无法确认是否在预算内" in last["notes"]
    prefer(talk, budget=budget(0))
    talk.new_chat()
    assert {card["price"] for card in talk("推荐10个杭州明天的景点")["recommendations"]} == {0}


@pytest.mark.parametrize("city", ["beijing", "shanghai", "london"])
def test_any_liked_kind_is_on_the_first_card(start_talk, serve, city):
    settings = with_sky(serve)
    for kind in sorted({kind for place in load_guide(city).places for kind in place.categories}):
        talk = start_talk(settings, profile=kind)
        prefer(talk, attraction_types=[kind])
        first = talk(f"What should I see in {city} tomorrow?")["recommendations"][0]
        assert kind in first["categories"]
        assert any(reason.startswith("Matches your interest") for reason in first["reasons"])
        talk.close()


def test_reasons_are_the_terms_that_scored(talk):
    prefer(talk, activity_level="easy", special_requirements=["wheelchair"], avoided_types=["history"])
    output = talk(BEIJING)
    for card, place in zip(output["recommendations"], shown(output), strict=True):
        assert "history" not in place.categories
        assert (place.effort, place.wheelchair, place.popularity >= 4) == ("easy", True, True)
        assert [reason.partition(":")[0] for reason in sorted(card["reasons"])] == [
            "Meets your needs",
            "One of the city's best-known places",
            "Suits your pace",
        ]


@pytest.mark.parametrize("city", ["Beijing", "Shanghai", "Chengdu", "Sydney", "Bangkok", "Lisbon"])
def test_by_default_cards_are_varied_in_town_and_for_the_daytime(talk, city):
    places = shown(talk(f"What should I see in {city} tomorrow?"))
    assert len({place.categories[0] for place in places} - {"nightlife"}) >= 2 + (
        city != "Chengdu"
    )  # Its best known are two of a kind.
    assert max(place.distance_km(city_named(city)) for place in places) < 25


def test_a_wanted_day_trip_says_how_far_it_is(talk):
    prefer(talk, attraction_types=["beach"])
    assert "距市中心约59公里，请留出路上的时间" in talk("明天上海去哪儿玩")["recommendations"][0]["notes"]


def test_in_the_evening_what_is_still_open_leads(talk):
    cards = talk("北京有什么好玩的", now="2026-06-10T21:00:00+08:00")["recommendations"]
    assert "适合今晚去" in cards[0]["reasons"]
    assert not any("今天已经或即将关门" in card["notes"] for card in cards)
    assert "可以改到明天" in talk("北京的博物馆")["reply"]
    assert talk("今天北京的博物馆")["recommendations"] == []


def test_a_day_that_is_over_where_the_city_lies_is_said_to_be(talk):
    reply = talk("What should I see in Sydney today?", now="2026-06-10T23:00:00+08:00")["reply"]
    assert "In Sydney, Wed 10 June is already over" in reply


def test_children_get_places_made_for_them(talk):
    assert {"zoo", "science", "theme_park"} & set(shown(talk("明天带孩子去上海玩"))[0].categories)


def test_near_a_sight_means_near_and_not_alike(talk):
    talk("What should I see in London on Sunday?")
    output = talk("Somewhere near the British Museum")
    assert max(place.distance_km(guide_place("london.british-museum")) for place in shown(output)) < 3
    assert len({place.categories[0] for place in shown(output)}) > 1


def test_the_binding_limit_is_named_and_a_yes_loosens_it_for_this_conversation(talk):
    prefer(talk, budget=budget(10, "USD"))
    output = talk("Theme parks in Tokyo tomorrow")
    assert ids(output) == []
    assert "budget (up to US$10 per person)" in output["reply"]
    output = talk("yes")
    assert set(ids(output)) == {"tokyo.disneyland", "tokyo.disneysea"}
    assert output["preferences"]["budget"]["max"] == 10
    assert "I have no more of this kind in Tokyo: theme parks" in output["reply"]


def test_two_limits_are_loosened_one_after_the_other(talk):
    prefer(talk, budget=budget(0), special_requirements=["pet_friendly"])
    assert ids(talk("Theme parks in Tokyo tomorrow")) == []
    assert "budget (free" in talk("yes")["reply"]
    assert len(ids(talk("yes"))) == 2


def test_profiles_learn_from_each_other_only_when_both_opt_in(start_talk):
    peer, user = start_talk(profile="peer"), start_talk(profile="user")
    chosen = ids(peer("Museums in Beijing tomorrow"))[2]
    assert peer("I'll go with the third one")["feedback"] == "accepted"

    def is_credited():
        user.new_chat()
        cards = user("Museums in Beijing tomorrow")["recommendations"]
        return [card["id"] for card in cards if "Chosen by another profile on this computer" in card["reasons"]]

    user.memory.documents.put("flags", "share_learning", {"on": True})
    assert is_credited() == []
    peer.memory.documents.put("flags", "share_learning", {"on": True})
    assert is_credited() == [chosen]
    user.memory.documents.put("flags", "share_learning", {"on": False})
    assert is_credited() == []


def test_a_liking_that_no_open_place_can_meet_is_explained(talk):
    prefer(talk, attraction_types=["religious"])
    assert "all closed in London on Fri 25 December" in talk("What should I see in London on 25 December?")["reply"]
    assert "all closed" not in talk("And on 29 December?")["reply"]


def test_whether_a_place_suits_a_companion_is_answered_from_their_needs(talk):
    talk("My mother uses a wheelchair. What should we see in Paris tomorrow?")
    assert talk("Is the first one OK for her?")["reply"].endswith("It has wheelchair access.")


@pytest.mark.parametrize(
    "messages",
    [
        ["What can I do in Paris tomorrow evening?"],
        ["Anything to see in London on Friday night?"],
        ["What should I see in Rome tomorrow at 8pm?"],
        ["明天杭州去哪儿玩", "晚上呢"],
        ["今晚北京去哪玩"],
    ],
)
def test_an_evening_gets_places_that_are_open_then(talk, messages):
    *_, output = map(talk, messages)
    city, day = city_named(output["request"]["city"]), date.fromisoformat(output["request"]["date"])
    assert len(ids(output)) == 3
    for place in map(guide_place, ids(output)):
        assert any(end >= 20 * 60 for _, end in open_spans(place, city, day)), place.id


def test_a_new_request_leaves_the_evening_behind(talk):
    talk("What can I do in Paris tomorrow evening?")
    assert "paris.louvre" in ids(talk("What should I see in Paris on Saturday?"))


def test_a_city_chosen_for_a_month_is_searched_in_that_month(talk):
    talk("Where should I go in March?")
    assert talk("the second one")["request"]["date"] == "2027-03-01"


def test_the_weather_of_the_second_day_leaves_the_first_where_it_is(talk):
    talk("下周五去西安玩三天")
    output = talk("第二天天气怎么样")
    assert "6月20日" in output["reply"]
    assert output["request"]["date"] == "2026-06-19"


def test_the_distance_between_two_places_is_given_as_a_straight_line(talk):
    assert "1.6 km apart in a straight line" in talk("How far is the Pantheon from the Colosseum in Rome?")["reply"]


@pytest.mark.parametrize(
    "text", ["带我爸妈去西安，他们都七十多了", "I'm taking my parents to Rome, they're in their 70s"]
)
def test_parents_in_their_seventies_bring_their_needs(talk, text):
    assert talk(text)["effective"]["special_requirements"] == ["senior_friendly"]


@pytest.mark.parametrize(("when", "day"), [("over Easter", "2027-03-28"), ("over the weekend", "2026-06-13")])
def test_over_a_holiday_is_during_it(talk, when, day):
    assert talk(f"We're heading to Singapore {when}")["request"]["date"] == day


def test_the_weather_of_a_weekend_covers_both_days_and_sets_no_length_of_stay(start_talk, serve):
    output = start_talk(with_sky(serve))("What's the weather in Kyoto this weekend?")
    assert all(day in output["reply"] for day in ("Sat 13 June", "Sun 14 June"))
    assert output["request"]["days"] is None


def test_another_days_evening_is_not_called_tonight(talk):
    reasons = [reason for card in talk("明天晚上杭州去哪")["recommendations"] for reason in card["reasons"]]
    assert "适合晚上去" in reasons
    assert "适合今晚去" not in reasons


def test_distances_follow_the_setting_for_units(start_talk):
    for units, walked in (("imperial", r"About \d+ mi on foot"), ("metric", r"About \d+ km on foot")):
        talk = start_talk(Settings(units=units))
        assert re.search(walked, talk("Plan 1 day in Rome")["reply"])
        talk.close()
