"""Closed and sold-out places, through the real assistant."""

from tests.support.outings import guide_place, ids, prefer, shown
from tests.support.services import tavily
from travel_agent.replies.events import Click
from travel_agent.settings.values import Keys, Origins, Settings


def test_a_sold_out_card_is_replaced_by_alike_and_near_places_within_the_limits(talk):
    prefer(talk, budget={"min": 0, "max": 60, "currency": "CNY"})
    gone = shown(talk("明天北京去哪儿玩？"))[0]
    output = talk("第一个卖完了")
    assert output["feedback"] == "sold_out"
    assert f"{gone.name_zh}6月11日（周四）的票已售罄" in output["reply"]
    assert "下一个开放日是6月12日（周五）" in output["reply"]
    assert len(ids(output)) == 3
    for card, place in zip(output["recommendations"], shown(output), strict=True):
        assert place != gone
        assert set(place.categories) & set(gone.categories)
        assert place.distance_km(gone) < 5
        assert place.price <= 60
        assert any(reason.startswith(f"和{gone.name_zh}同属") for reason in card["reasons"])


def test_the_mark_holds_for_that_date_only_and_teaches_no_dislike(talk):
    gone = ids(talk("What should I see in Beijing tomorrow?"))[0]
    talk("Sold out", click=Click(action="sold_out", place_id=gone))
    assert gone not in ids(talk("What should I see in Beijing tomorrow?"))
    assert ids(talk("What should I see in Beijing on Friday?"))[0] == gone
    assert talk.memory.activity.weights(talk.now) == talk.memory.activity.verdicts() == {}


def test_a_named_place_that_is_closed_gets_its_next_day_and_stand_ins(talk):
    output = talk("下周一想去故宫")
    assert "故宫博物院6月15日（周一）不开放。依据是资料中的开放时间。下一个开放日是6月16日（周二）。" in output["reply"]
    assert [card["availability"] for card in output["recommendations"]] == ["open"] * 3
    assert ids(talk("下周二想去故宫"))[0] == output["referent"]


def test_asking_about_a_closed_place_brings_stand_ins_and_keeps_the_subject(talk):
    output = talk("Is the Louvre open next Tuesday?")
    assert "Louvre Museum is closed on Tue 16 June" in output["reply"]
    assert [place.categories[0] for place in shown(output)] == ["museum"] * 3
    assert talk("How much is it?")["referent"] == "paris.louvre"


def test_an_open_place_gets_hours_booking_advice_and_its_site_but_no_promise_of_tickets(talk):
    output = talk("Is the Louvre open on Thursday?")
    assert "should be open on Thu 11 June. Listed hours: 09:00–18:00 (approx.). Book 7 days ahead" in output["reply"]
    assert "I can't see how many tickets remain" in output["reply"]
    assert guide_place("paris.louvre").website in [link["url"] for link in output["links"]]
    assert ids(output) == []


def test_a_public_holiday_opens_a_monday_and_is_named(talk):
    reply = talk("10月5日故宫开门吗？")["reply"]
    assert "10月5日（周一）应该开放" in reply
    assert "国庆" in reply


def test_unknown_hours_are_unknown(talk):
    reply = talk("Is Kabukiza open tomorrow?")["reply"]
    assert "I don't know whether" in reply
    assert "No source gives its hours for that day." in reply


def test_a_night_s_hours_are_shown_as_one_span(talk):
    cards = talk("Nightlife in Paris tomorrow")["recommendations"]
    assert next(card for card in cards if card["id"] == "paris.moulin-rouge")["hours_label"] == "19:00–01:00 (approx.)"


def test_a_dated_notice_closes_a_place_and_stays_its_evidence(start_talk, serve):
    web = serve(tavily("The Louvre Museum will be closed on 11 June 2026."))
    talk = start_talk(Settings(origins=Origins(tavily=web.url)), Keys(tavily="tvly-test"))
    output = talk("I want to see the Louvre tomorrow")
    assert "is closed on Thu 11 June. A notice says: “The Louvre Museum will be closed" in output["reply"]
    assert {"title": "Notice", "url": "https://example.org/1"} in output["links"]
    assert len(ids(output)) == 3
    assert "paris.louvre" not in ids(output)
    assert "A notice says" in talk("Is the Louvre open tomorrow?")["reply"]
    assert ids(talk("I want to see the Louvre on Friday"))[0] == "paris.louvre"
