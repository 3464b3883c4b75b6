"""Plans, edits by word and reminders, through the real assistant."""

import asyncio
import time
from datetime import date, datetime

import pytest

from tests.support.outings import guide_place, ids, prefer, with_sky
from tests.support.services import open_meteo
from tests.support.talk import NOW
from travel_agent.replies.events import UserMessage
from travel_agent.settings.values import Origins, Settings
from travel_agent.trips import planner

HANGZHOU = "帮我规划周六开始的杭州两日游"


def stops(output):
    return {stop["id"]: (day["date"], stop["start"]) for day in output["plan"] for stop in day["stops"]}


def fire(talk, at):
    talk.now = datetime.fromisoformat(at)
    return talk.run(talk.assistant.fire_reminders(talk.chat, talk.now))


def test_a_plan_keeps_the_limits_and_takes_accepted_places_first(talk):
    prefer(talk, budget={"min": 0, "max": 60, "currency": "CNY"}, avoided_types=["religious"])
    accepted = ids(talk("周六杭州的博物馆"))[2]
    talk("就去第三个")
    output = talk(HANGZHOU)
    assert [day["date"] for day in output["plan"]] == ["2026-06-13", "2026-06-14"]
    assert accepted in stops(output)
    for day in output["plan"]:
        places = [guide_place(stop["id"]) for stop in day["stops"]]
        assert len(places) >= 2
        assert sum(place.price or 0 for place in places) <= 60
        assert not any("religious" in place.categories for place in places)
    assert "仅门票" in output["reply"]


def test_the_wet_day_is_the_indoor_one(start_talk, serve):
    output = start_talk(with_sky(serve, codes={date(2026, 6, 13): 65}))(HANGZHOU)
    wet, dry = ([guide_place(stop["id"]).indoor for stop in day["stops"]] for day in output["plan"])
    assert sum(wet) > sum(dry)


def test_a_night_market_is_planned_for_the_evening(talk):
    assert stops(talk(f"{HANGZHOU}，想去武林夜市"))["hangzhou.wulin-night-market"][1] >= "18:00"


def test_a_city_with_no_source_is_named_as_such(talk):
    output = talk("Plan 4 days in Lisbon and Riga")
    assert [bool(day["stops"]) for day in output["plan"]] == [True, True, False, False]
    assert "I have no places for Riga" in output["reply"]


def test_edits_by_word(talk):
    planned = stops(talk("Plan 2 days in Tokyo starting Saturday"))
    first, second, *_ = planned
    del planned[first]
    assert stops(talk("Remove the first one")) == planned
    name = guide_place(second).name_en
    assert stops(talk(f"Move {name} to day 2"))[second][0] == "2026-06-14"
    talk(f"Lock {name}")
    assert "locked" in talk(f"Remove {name}")["reply"]
    assert "tokyo.fire-museum" in stops(talk(f"Add {guide_place('tokyo.fire-museum').name_en}"))


def test_a_swap_fills_the_same_part_of_the_day(talk):
    before = stops(talk("Plan 1 day in Tokyo"))
    after = stops(talk("Swap the second one"))
    (gone,), (new,) = before.keys() - after.keys(), after.keys() - before.keys()
    assert gone == list(before)[1]
    assert abs(int(after[new][1][:2]) - int(before[gone][1][:2])) <= 2


def test_a_sold_out_stop_is_replaced_and_the_rest_stays_put(talk):
    before = stops(talk(HANGZHOU))
    after = stops(talk("第一个卖完了"))
    gone, *rest = before
    assert gone not in after
    assert len(after) == len(before)
    assert all(after[place_id] == before[place_id] for place_id in rest)


def test_a_booking_reminder_is_offered_and_a_yes_sets_it(talk):
    assert "故宫博物院需要预约，要我提醒你吗？" in talk("帮我规划6月27日开始的北京两日游，想去故宫")["reply"]
    (reminder,) = talk("好的")["reminders"]
    assert reminder["text"] == "预约故宫博物院"
    assert reminder["at"] in ("2026-06-20T09:00:00+08:00", "2026-06-21T09:00:00+08:00")


def test_a_reminder_to_phone_moves_to_opening_time_and_fires_once(talk):
    output = talk("下周一早上7点提醒我给故宫打电话")
    assert [reminder["at"] for reminder in output["reminders"]] == ["2026-06-16T08:30:00+08:00"]
    assert "应用运行时才能提醒" in output["reply"]
    assert fire(talk, "2026-06-15T07:00:00+08:00") == []
    (text,) = fire(talk, "2026-06-16T08:30:00+08:00")
    assert "故宫" in text
    assert fire(talk, "2026-06-16T08:31:00+08:00") == []


@pytest.mark.parametrize("in_new_chat", [False, True])
def test_a_forecast_watch_offers_a_swap_and_a_yes_makes_it(start_talk, serve, in_new_chat):
    sky = serve(open_meteo(NOW.date()))
    talk = start_talk(Settings(origins=Origins(weather=sky.url)))
    before = talk("Plan 2 days in Hangzhou starting Saturday")
    talk("Remind me to check the forecast every morning until the trip")
    if in_new_chat:
        talk.new_chat()
    sky.respond = open_meteo(NOW.date(), codes={date(2026, 6, 13): 65})
    (text,) = fire(talk, "2026-06-11T09:00:00+08:00")
    assert "Hangzhou, Sat 13 June: heavy rain" in text
    assert text.endswith("?")
    after = talk("yes")
    outdoors = [sum(not guide_place(stop["id"]).indoor for stop in one["plan"][0]["stops"]) for one in (before, after)]
    assert outdoors[1] < outdoors[0]


def test_a_forecast_watch_with_no_plan_keeps_its_own_city(start_talk, serve):
    talk = start_talk(with_sky(serve))
    talk("What should I see in Hangzhou on Saturday?")
    talk("Remind me to check the forecast every morning until the trip")
    talk("What should I see in Paris on Friday?")
    assert "Hangzhou, Sat 13 June: clear" in fire(talk, "2026-06-11T09:00:00+08:00")[0]


def test_the_event_loop_runs_while_a_long_plan_is_made(talk, monkeypatch):
    plan_trip, ticks, ticks_while_planning = planner.plan_trip, [], []

    def watched(*arguments, **options):
        before = len(ticks)
        trip = plan_trip(*arguments, **options)
        time.sleep(0.05)  # So that a fast machine leaves time for a tick too.
        ticks_while_planning.append(len(ticks) - before)
        return trip

    async def converse():
        talk.chat.submit(UserMessage(text="Plan 30 days in Beijing", now=NOW))
        while talk.chat.busy:
            await asyncio.sleep(0.005)
            ticks.append(time.monotonic())

    monkeypatch.setattr(planner, "plan_trip", watched)
    talk.run(converse())
    assert ticks_while_planning[0] > 0
    assert len(talk.assistant.trips.all()[0].days) == 30


def test_a_refusal_names_the_limit_on_cities(talk):
    cities = "Rome, Paris, London, Berlin, Vienna, Prague, Madrid, Lisbon, Porto, Venice and Florence"
    assert "10" in talk(f"Plan 22 days in {cities}")["reply"] and talk.assistant.trips.all() == []
