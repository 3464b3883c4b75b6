"""The assistant with online sources, all on loopback, and with the user's own list."""

import time

import pytest

from tests.support.loopback import Reply
from tests.support.outings import ids, prefer
from tests.support.services import (
    amap,
    amap_point,
    city_page,
    geocoding,
    hanging,
    listing,
    open_meteo,
    tavily,
    town,
    wikivoyage,
)
from tests.support.talk import NOW
from travel_agent.places.list_import import import_places
from travel_agent.settings.values import Keys, Origins, Settings

SIGHTS = [
    listing("Mill Museum", lat=44.01, long=-72.0, price="$8", hours="Tu-Su 10AM-5PM", content="Old looms."),
    listing("River Park", lat=44.0, long=-72.01, price="Free", hours="24 hours daily", content="Lawns."),
    listing("Clock Tower", lat=44.0, long=-72.0, price="Pay what you like", hours="Ask the verger", content="Views."),
]
PAGE = city_page(
    44.0,
    -72.0,
    see="".join(SIGHTS),
    eat=listing("Maple Diner", "eat", lat=44.0, long=-72.0, content="Pancakes."),
    sleep=listing("Mill Inn", "sleep", lat=44.0, long=-72.0, content="By the weir."),
)
MILLBROOK = town("Millbrook", 44.0, -72.0, admin1="Vermont", population=9000)
REQUEST = "What should I see in Millbrook tomorrow?"


@pytest.fixture
def online(start_talk, serve):
    """`online(service=respond, ...)` talks to an assistant that can reach those services. `servers` holds them."""

    def start(**services):
        servers = {name: serve(respond) for name, respond in services.items()}
        keys = Keys(**{name: "test-key" for name in ("tavily", "amap") if name in services})
        talk = start_talk(Settings(origins=Origins(**{name: one.url for name, one in servers.items()})), keys)
        talk.servers = servers
        return talk

    return start


@pytest.fixture
def millbrook(online):
    return online(geocoding=geocoding(MILLBROOK), wikivoyage=wikivoyage({"Millbrook": PAGE}))


def slowly(respond, seconds):
    return lambda request: Reply(respond(request), delay=seconds)


def cards_by_name(output):
    return {card["name"]: card for card in output["recommendations"]}


def urls(output):
    return [link["url"] for link in output["links"]]


@pytest.mark.parametrize(
    ("request_text", "services", "cards"),
    [
        ("I want to see the Louvre tomorrow", {"tavily": hanging}, 3),
        (
            REQUEST,
            {"geocoding": slowly(geocoding(MILLBROOK), 2.5), "wikivoyage": wikivoyage({"Millbrook": PAGE})}
            | {"tavily": hanging},
            3,
        ),
        (REQUEST, {"geocoding": hanging, "wikivoyage": hanging, "tavily": hanging}, 0),
    ],
    ids=["guide city", "slow geocoder", "everything dead"],
)
def test_with_dead_weather_the_answer_comes_within_six_seconds(online, request_text, services, cards):
    talk = online(weather=hanging, wttr=hanging, **services)
    started = time.monotonic()
    output = talk(request_text)
    assert time.monotonic() - started < 6
    assert "on Thu 11 June is unknown" in output["reply"]
    assert any("weather is unknown" in notice for notice in output["notices"])
    assert len(ids(output)) == cards


def test_tavily_is_asked_with_the_weather_and_preferences_and_its_pages_are_linked(online):
    talk = online(weather=open_meteo(NOW.date(), code=63), tavily=tavily(("杭州雨天攻略", "去博物馆。")))
    output = talk("明天杭州去哪儿玩？我喜欢博物馆，我的预算一般是200")
    (request,) = talk.servers["tavily"].requests
    assert all(word in request.json()["query"] for word in ("杭州", "有雨", "室内", "博物馆", "200"))
    assert output["links"] == [{"title": "杭州雨天攻略", "url": "https://example.org/1"}]
    assert {card["source"] for card in output["recommendations"]} == {"guide"}


def test_wikivoyage_cards_carry_their_credits_and_the_text_that_did_not_parse(millbrook):
    output = millbrook(REQUEST)
    cards = cards_by_name(output)
    museum, tower = cards["Mill Museum"], cards["Clock Tower"]
    assert (museum["price_label"], museum["hours_label"], museum["availability"]) == ("US$8", "10:00–17:00", "open")
    assert (tower["price"], tower["availability"]) == (None, "unknown")
    assert (tower["price_label"], tower["hours_label"]) == ("Pay what you like", "Ask the verger")
    assert {card["source_label"] for card in cards.values()} == {"Wikivoyage (CC BY-SA)"}
    assert set(urls(output)) == {
        "https://www.geonames.org/",
        "https://en.wikivoyage.org/wiki/Millbrook",
        "https://creativecommons.org/licenses/by-sa/4.0/",
    }
    assert "“Pay what you like”" in millbrook("How much is Clock Tower?")["reply"]


def test_limits_and_closing_days_hold_for_online_places_and_nothing_pads_the_cards(millbrook):
    output = millbrook("What should I see in Millbrook next Monday?")
    assert set(cards_by_name(output)) == {"River Park", "Clock Tower"}
    prefer(millbrook, budget={"min": 0, "max": 0, "currency": "USD"})
    assert set(cards_by_name(millbrook(REQUEST))) == {"River Park"}


def test_a_city_outside_the_guide_has_food_lodging_and_plans(millbrook):
    output = millbrook("Where should I eat in Millbrook?")
    assert "**Maple Diner**: Pancakes." in output["reply"]
    assert "Source: Wikivoyage (CC BY-SA)." in output["reply"]
    assert "**Mill Inn**" in millbrook("Where should I stay in Millbrook?")["reply"]
    output = millbrook("Plan 1 day in Millbrook tomorrow")
    assert len(output["plan"][0]["stops"]) == 3
    assert all(words in output["reply"] for words in ("no source gives", "Maple Diner", "Wikivoyage"))


def test_amap_cards(online):
    points = [amap_point("木府", "103.765,29.56", opentime_week="08:30-17:30"), amap_point("黑龙潭", "103.76,29.58")]
    cards = cards_by_name(online(amap=amap(*points))("明天乐山去哪儿玩？"))
    assert {name: card["source_label"] for name, card in cards.items()} == {"木府": "高德地图", "黑龙潭": "高德地图"}
    assert cards["木府"]["hours_label"] == "08:30–17:30"
    assert 0.001 < cards["木府"]["latitude"] - 29.56 < 0.01


def test_cards_wait_for_the_web_search_only_when_the_directories_lack_the_taste(online):
    excerpt = ("Millbrook sights", "1. Maple Hill Zoo: Goats and owls. Admission is $5. Open daily 10am-5pm.")
    services = {"geocoding": geocoding(MILLBROOK), "wikivoyage": wikivoyage({"Millbrook": PAGE})}
    talk = online(**services, tavily=slowly(tavily(excerpt), 1.3))
    output = talk(REQUEST)
    assert {card["source"] for card in output["recommendations"]} == {"wikivoyage"}
    assert "https://example.org/1" in urls(output)
    talk.new_chat()
    assert talk(f"I love zoos. {REQUEST}")["recommendations"][0]["name"] == "Maple Hill Zoo"


def test_a_tavily_excerpt_becomes_a_card_with_its_page(online):
    text = "1. Gibson House Museum: A time capsule. Admission is $12. Open daily 10am-5pm."
    (card,) = online(tavily=tavily(("Boston sights", text)))("What should I see in Boston tomorrow?")["recommendations"]
    assert (card["name"], card["price"], card["source"]) == ("Gibson House Museum", 12, "tavily")
    assert {"title": "Source", "url": "https://example.org/1"} in card["links"]


@pytest.mark.parametrize("answer", ["the second one", "Vermont", "Millbrook, Vermont, US"])
def test_an_ambiguous_city_gets_a_question_and_the_answer_completes_the_request(online, answer):
    namesake = town("Millbrook", 32.5, -86.4, admin1="Alabama", population=15000)
    talk = online(geocoding=geocoding(MILLBROOK, namesake), wikivoyage=wikivoyage({"Millbrook": PAGE}))
    output = talk(REQUEST)
    assert (output["stage"], ids(output)) == ("clarifying", [])
    assert "Millbrook, Alabama, US; Millbrook, Vermont, US" in output["reply"]
    output = talk(answer)
    assert (output["request"]["date"], len(ids(output))) == ("2026-06-11", 3)


def test_imported_places_become_cards_and_stops(talk, data_dir, tmp_path):
    rows = "名称,类型,门票,开放时间\n老王茶馆,美食,¥30,看心情\n小河书局,艺术,免费,10:00-18:00\n"
    (tmp_path / "mine.csv").write_text(rows, encoding="utf-8")
    import_places(tmp_path / "mine.csv", data_dir, city="杭州")
    card = cards_by_name(talk("明天杭州想去老王茶馆"))["老王茶馆"]
    assert (card["price_label"], card["hours_label"], card["source"]) == ("30元", "看心情", "imported")
    assert "来自你的清单" in card["reasons"]
    assert "**小河书局** · 免费" in talk("帮我规划明天的一日游，想去小河书局")["reply"]
