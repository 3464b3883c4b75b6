"""Rejections, their reasons, and the strategies that reflection turns to."""

from dataclasses import replace
from datetime import date
from statistics import mean
from typing import get_args

import pytest

from benchmarks.reflection import measure
from tests.support.outings import ids, prefer, shown
from travel_agent.common.preferences import EFFORTS, Preferences
from travel_agent.places.guide import load_guide
from travel_agent.places.ranking import Situation, Strategy, rank_places
from travel_agent.replies.events import Click

GUIDE = load_guide("beijing")
REQUEST = "明天北京去哪儿玩？"
MEASURES = {
    "expensive": lambda place: place.price,
    "far": lambda place: place.distance_km(GUIDE.city),
    "tiring": lambda place: EFFORTS.index(place.effort),
    "crowded": lambda place: place.popularity,
}


def reject(talk, place, reason=None):
    return talk("不想去", click=Click(action="rejected", place_id=place.id, reason=reason))


@pytest.mark.parametrize(
    ("reason", "words", "liking"),
    [
        ("expensive", "第一个太贵了", "theme_park"),
        ("far", "第一个太远了", "theme_park"),
        ("tiring", "第一个太累了", "hiking"),
        ("crowded", "第一个人太多了", "history"),
    ],
)
@pytest.mark.parametrize("clicks", [False, True])
def test_a_reason_holds_on_the_very_next_cards_even_against_a_liking(talk, reason, words, liking, clicks):
    prefer(talk, attraction_types=[liking])
    refused = shown(talk(REQUEST))[0]
    places = shown(reject(talk, refused, reason) if clicks else talk(words))
    assert len(places) == 3
    assert max(map(MEASURES[reason], places)) < MEASURES[reason](refused)


def test_not_this_kind_drops_the_kind_at_once(talk):
    prefer(talk, attraction_types=["museum"])
    refused = shown(talk(REQUEST))[0]
    places = shown(reject(talk, refused, "kind"))
    assert len(places) == 3
    assert not {kind for place in places for kind in place.categories} & set(refused.categories)


def test_been_there_lasts_and_teaches_no_dislike(talk):
    visited = shown(talk(REQUEST))[0]
    assert visited.id not in ids(reject(talk, visited, "visited"))
    talk.new_chat()
    assert visited.id not in ids(talk(REQUEST))
    assert talk.memory.activity.weights(talk.now) == {}


def test_variety_rises_from_the_first_rejection(talk):
    prefer(talk, attraction_types=["museum"])
    before, after = shown(talk(REQUEST)), shown(talk("都不喜欢"))
    assert sum("museum" in place.categories for place in after) < sum("museum" in p.categories for p in before)


def test_the_third_rejection_says_what_the_places_shared_and_leaves_it(talk):
    prefer(talk, attraction_types=["museum"])
    talk("推荐一个北京明天的景点")
    assert [talk("不喜欢")["reflection"] for _ in range(2)] == [None, None]
    output = talk("不喜欢")
    assert (output["reflection"]["from"], output["reflection"]["to"]) == ("best_fit", "opposite")
    assert "博物馆" in output["reflection"]["finding"]
    assert output["reply"].count("？") == 1
    assert "museum" not in shown(output)[0].categories


def test_reflection_follows_the_commonest_reason(talk):
    talk(REQUEST)
    outputs = [talk(words) for words in ("都太远了", "都太贵了", "都太远了")]
    assert outputs[-1]["strategy"] == "nearer"
    assert "太远" in outputs[-1]["reflection"]["finding"]


def test_a_liking_given_in_answer_to_the_question_counts(talk):
    prefer(talk, attraction_types=["museum"])
    talk(REQUEST)
    assert [talk("都不喜欢") for _ in range(3)][-1]["reflection"]
    assert "history" in shown(talk("我喜欢历史"))[0].categories


def test_no_failed_strategy_returns_and_no_limit_is_loosened(talk):
    prefer(talk, budget={"min": 0, "max": 60, "currency": "CNY"}, avoided_types=["zoo"])
    talk("推荐一个北京明天的景点")
    outputs = [talk("不喜欢") for _ in range(21)]
    tried = [output["reflection"]["to"] for output in outputs if output["reflection"]]
    assert sorted(tried) == sorted(set(get_args(Strategy)) - {"best_fit"})
    places = [place for output in outputs for place in shown(output)]
    assert len(set(places)) == 21
    assert all(place.price_on(date(2026, 6, 11)) <= 60 and "zoo" not in place.categories for place in places)


@pytest.mark.parametrize(
    ("strategy", "measure_of"),
    [
        ("cheaper", MEASURES["expensive"]),
        ("nearer", MEASURES["far"]),
        ("easier", MEASURES["tiring"]),
        ("less_touristy", MEASURES["crowded"]),
        ("opposite", lambda place: "history" in place.categories),
        ("spread", lambda place: "history" in place.categories),
    ],
)
def test_each_strategy_moves_the_ranking_its_own_way(strategy, measure_of):
    plain = Situation(GUIDE.city, date(2026, 6, 11), Preferences(attraction_types=("history", "hiking")))
    plain = replace(plain, rejected=[place for place in GUIDE.places if place.id.endswith(("dingling", "zhoukoudian"))])
    left = [place for place in GUIDE.places if place not in plain.rejected]
    before, after = (
        mean(measure_of(pick.place) for pick in rank_places(left, situation, 3))
        for situation in (plain, replace(plain, strategy=strategy))
    )
    assert after < before


def test_most_travellers_with_a_stale_profile_see_their_kind_within_seven_rounds():
    rounds = measure(20, "taste", stale=True, reasons=False, reflects=True)
    assert sum(map(bool, rounds)) >= 17
    assert max(filter(None, rounds)) > 3
