"""Destinations, food and where to stay, through the real assistant."""

import re

from tests.support.outings import ids, prefer
from travel_agent.places.cities import city_named
from travel_agent.places.guide import load_guide


def suggested(output):
    return [load_guide(city_named(name).key) for name in re.findall(r"^- \*\*(.+?)\*\*", output["reply"], re.MULTILINE)]


def test_three_cities_suit_the_month_and_the_taste(talk):
    prefer(talk, attraction_types=["beach"])
    output = talk("Where should I go in March?")
    guides = suggested(output)
    assert [step["tool"] for step in output["steps"]] == ["suggest_destinations"]
    assert [3 in guide.best_months for guide in guides] == [True] * 3
    assert "beach" in guides[0].known_for
    assert "strong in what you like (beaches)" in output["reply"]
    assert f"to {guides[0].climate[2].high:g}°C" in output["reply"]


def test_cities_already_seen_give_way_and_a_suggestion_leads_to_cards(talk):
    first = suggested(talk("三月去哪里玩比较好？"))[0].city
    assert ids(talk(talk.answer.suggestions[0]))[0].startswith(first.key)
    talk.new_chat()
    output = talk("三月去哪里玩比较好？")
    assert first not in [guide.city for guide in suggested(output)]
    assert "你还没查过或去过" in output["reply"]


def test_asking_for_more_brings_other_cities(talk):
    before, after = suggested(talk("三月去哪里玩比较好？")), suggested(talk("还有别的推荐吗？"))
    assert len({guide.city.key for guide in before + after}) == 6


def test_dishes_respect_a_dietary_note(talk):
    dishes = load_guide("chengdu").dishes
    assert all(dish.name_zh in talk("成都有什么好吃的")["reply"] for dish in dishes)
    reply = talk("我不吃辣，成都有什么好吃的")["reply"]
    assert [dish.name_zh in reply for dish in dishes] == ["spicy" not in dish.contains for dish in dishes]
    assert "点菜时请再确认" in reply
    assert load_guide("chengdu").food_streets[0].name_zh in reply


def test_areas_to_stay_come_with_a_search_link_and_no_rates(talk):
    output = talk("Where should I stay in Lisbon?")
    assert all(area.name_en in output["reply"] for area in load_guide("lisbon").stay_areas)
    assert "I don't know rates or vacancies" in output["reply"]
    assert [link["url"] for link in output["links"]] == [
        "https://www.booking.com/searchresults.html?ss=Lisbon&lang=en-us"
    ]


def test_with_no_source_nothing_is_made_up(talk):
    prefer(talk, notes=["I'm vegetarian"])
    assert talk("What should I eat in Boston?")["reply"] == "I have no source on food in Boston."
