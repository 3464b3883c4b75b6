"""A plan changes only as far as it is asked to, and "undo" takes back just that."""

import pytest

from travel_agent.memory.profile import Edit

ROME = "Plan 4 days in Rome from January 11"  # Monday to Thursday.
BEIJING = "规划北京三天的行程，周五出发"


def dates(output):
    return [day["date"] for day in output["plan"]]


def stops_between(day, first, last):
    return [stop["id"] for stop in day["stops"] if stop["start"] < last and stop["end"] > first]


@pytest.fixture
def edited_plan(talk):
    planned = talk("Plan 3 days in Beijing")["plan"]
    edited = talk("Swap day 1 and day 2")["plan"]
    assert edited != planned
    return edited


@pytest.mark.parametrize(
    "text",
    [
        "Remind me what the plan is",
        "Plan 3 days in Beijing",
        "How's the itinerary looking now",
        "再说一遍行程",
        "这个行程挺好的",
    ],
)
def test_a_plan_is_not_made_again_for_the_same_request(talk, edited_plan, text):
    assert talk(text)["plan"] == edited_plan


@pytest.mark.parametrize(
    "text", ["Replan", "Plan it again", "重新规划", "Make it 4 days", "Plan it with a budget of 50 yuan"]
)
def test_a_plan_is_made_again_when_asked_or_when_the_request_changes(talk, edited_plan, text):
    assert talk(text)["plan"] not in (None, edited_plan)


def test_a_limit_set_in_the_panel_counts_as_a_change(talk, edited_plan):
    talk.memory.commit([Edit(key="budget", value=0)], origin="edited", at=talk.now)
    assert talk("Plan 3 days in Beijing")["plan"] not in (None, edited_plan)


@pytest.mark.parametrize(
    ("request_text", "remark"),
    [
        (ROME, "We're meeting a friend on Wednesday"),
        (ROME, "Can we have Wednesday afternoon off?"),
        (ROME, "Move the theme park to Thursday"),
        (ROME, "Is anything free on Wednesday?"),
        (BEIJING, "周日下午四点的高铁回家"),
        (BEIJING, "周六可能有朋友来"),
    ],
)
def test_mentioning_a_day_does_not_move_the_trip(talk, request_text, remark):
    planned = dates(talk(request_text))
    talk(remark)
    assert dates(talk("Show me the plan")) == planned


@pytest.mark.parametrize(
    ("text", "first"), [("Start on Wednesday instead", "2027-01-13"), ("Actually make it January 20", "2027-01-20")]
)
def test_a_trip_that_is_moved_says_so_and_undo_puts_it_back(talk, text, first):
    talk("I love parks")
    planned = talk(ROME)["plan"]
    moved = talk(text)
    assert dates(moved)[0] == first and moved["changes"][0]["summary"].startswith("Dates: Mon 11 January")
    undone = talk("Undo")
    assert (undone["plan"], undone["request"]["date"]) == (planned, "2027-01-11")
    assert talk("Remind me what the plan is")["plan"] == planned
    assert undone["preferences"]["attraction_types"] == ["park"]


def test_the_day_of_the_journey_home_is_the_last(talk):
    talk(ROME)
    assert dates(talk("We fly home on Wednesday at 4pm")) == ["2027-01-11", "2027-01-12", "2027-01-13"]


@pytest.mark.parametrize("action", [ROME, "Remind me at 5pm to pack"])
def test_undo_goes_back_one_change_at_a_time_even_after_a_restart(start_talk, action):
    talk = start_talk()
    talk("I love parks")
    talk(action)
    talk.close()
    again = start_talk()
    again.new_chat(talk.chat.conversation_id)
    for likings in (["park"], []):
        output = again("Undo")
        assert (output["preferences"]["attraction_types"], output["reminders"], output["plan"]) == (likings, [], None)


@pytest.mark.parametrize(
    ("request_text", "text", "days", "first", "last"),
    [
        (ROME, "Can we have Wednesday afternoon off?", [2], "13:00", "18:00"),
        (ROME, "Nothing on the morning of day 2 please", [1], "00:00", "12:00"),
        (ROME, "Keep the evenings free", [0, 1, 2, 3], "18:00", "24:00"),
        (ROME, "I'd like a rest day on Wednesday", [2], "00:00", "24:00"),
        (BEIJING, "第二天晚上不要安排，孩子要早睡", [1], "18:00", "24:00"),
        (ROME, "Leave the second afternoon open", [1], "13:00", "18:00"),
        (BEIJING, "第二天下午孩子要睡觉，别排了", [1], "13:00", "18:00"),
        (BEIJING, "周六下午想休息", [1], "13:00", "18:00"),
    ],
)
def test_time_that_is_kept_free_is_emptied_and_stays_so(talk, request_text, text, days, first, last):
    planned = talk(request_text)["plan"]
    assert any(stops_between(planned[index], first, last) for index in days)
    edited = talk(text)
    for index, (was, now) in enumerate(zip(planned, edited["plan"], strict=True)):
        if index in days:
            assert not stops_between(now, first, last)
            assert {stop["id"] for stop in now["stops"]} <= {stop["id"] for stop in was["stops"]}
        else:
            assert now == was
    assert edited["effective"]["budget"]["max"] is None
    assert not any(stops_between(talk("Replan")["plan"][index], first, last) for index in days)


def test_free_time_in_the_first_request_and_a_day_off_to_travel_on(talk):
    assert not any(stops_between(day, "18:00", "24:00") for day in talk(f"{ROME}, keep the evenings free")["plan"])
    talk.new_chat()
    assert talk("I have Friday off, plan a day in Rome")["plan"][0]["stops"]


def test_a_rest_day_is_given_up_for_a_stop_that_is_asked_for(talk):
    talk(ROME)
    assert talk("I'd like a rest day on Wednesday")["plan"][2]["stops"] == []
    assert [stop["id"] for stop in talk("Move the Colosseum to day 3")["plan"][2]["stops"]] == ["rome.colosseum"]


def test_a_lock_holds_through_a_later_start_and_new_dates(talk):
    first = talk(ROME)["plan"][0]["stops"][0]
    talk("Lock the first one")
    assert talk("Start at 10 each day")["plan"][0]["stops"][0] == first
    assert talk("Actually make it January 20")["plan"][0]["stops"][0] == first


def test_trouble_with_stairs_slows_the_pace(talk):
    plan = talk("My dad can't manage stairs. Plan 3 days in Rome with him from January 11")["plan"]
    assert all(len(day["stops"]) <= 3 and day["stops"][0]["start"] >= "09:30" for day in plan)


def test_where_one_sleeps_is_not_a_stop(talk):
    talk("我不喜欢逛街")
    plan = talk("帮我排1月5日开始的北京两日游，住在王府井")["plan"]
    assert "beijing.wangfujing" not in [stop["id"] for day in plan for stop in day["stops"]]


def ids_by_day(output):
    return [[stop["id"] for stop in day["stops"]] for day in output["plan"]]


def test_a_limit_that_the_plan_keeps_already_leaves_it_and_binds_later_edits(talk, edited_plan):
    for text in ("I'm vegetarian", "I hate beaches", "室友说故宫很坑"):
        talk(text)
        assert talk("Show me the plan")["plan"] == edited_plan
    (trip,) = talk.chat.traveller.trips.all()
    assert trip.request.limits.notes == ("I'm vegetarian",) and trip.request.party_size == 1
    assert not any("beach" in place.categories for place in trip.reserve)


def test_undo_takes_back_the_plan_that_was_agreed_for_a_budget_and_then_the_budget(talk, edited_plan):
    assert talk("总预算改成50")["plan"] == edited_plan
    assert talk.confirm()["plan"] != edited_plan
    assert talk("Undo")["plan"] == edited_plan
    assert talk("Undo")["effective"]["budget"]["max"] is None


@pytest.mark.parametrize("text", ["I hate temples", "我不喜欢寺庙"])
def test_undo_takes_back_a_limit_together_with_the_plan_that_it_forced(talk, edited_plan, text):
    before = talk("Show me the plan")["effective"]["avoided_types"]
    forced = talk(text)
    assert forced["plan"] != edited_plan and ("undo" in forced["reply"] or "撤销" in forced["reply"])
    undone = talk("Undo")
    assert undone["plan"] == edited_plan
    assert (undone["effective"]["avoided_types"], undone["effective"]["budget"]["max"]) == (before, None)


@pytest.mark.parametrize(
    ("text", "day", "position"),
    [("Remove the first stop on day 2", 1, 0), ("Remove Wednesday's last stop", 2, -1), ("删掉第三天的第二个", 2, 1)],
)
def test_a_position_counts_within_the_day_that_is_named(talk, text, day, position):
    expected = ids_by_day(talk(ROME))
    del expected[day][position]
    assert ids_by_day(talk(text)) == expected


@pytest.mark.parametrize(
    ("request_text", "text", "city"),
    [(ROME, "I fly back to London on Thursday at 4pm", "Rome"), (BEIJING, "最后一天下午4点的飞机回上海", "Beijing")],
)
def test_the_journey_home_starts_no_trip_there(talk, request_text, text, city):
    planned = dates(talk(request_text))
    output = talk(text)
    assert dates(output) == planned and {day["city"] for day in output["plan"]} == {city}
    assert not stops_between(output["plan"][-1], "14:00", "24:00")


def test_a_booking_may_be_told_in_two_clauses(talk):
    talk("1月8号去西安两天再去北京两天，帮我规划")
    day = talk("兵马俑的票已经买好了，9号上午10点")["plan"][1]
    assert ("xian.terracotta-army", "10:00") in [(stop["id"], stop["start"]) for stop in day["stops"]]


def test_a_sold_out_stop_leaves_the_plan_after_other_cards_were_shown(talk):
    first = talk(BEIJING)["plan"][0]["stops"][0]["id"]
    talk("再推荐几个地方")
    talk("故宫没票了")
    assert first == "beijing.forbidden-city" and first not in ids_by_day(talk("看看行程"))[0]


@pytest.mark.parametrize(
    ("texts", "first", "last"),
    [
        (["I'm in New York January 11 to 13, I'm only free after 5pm", "Plan those three days"], "00:00", "18:00"),
        (["下周二到周四去上海出差，只有晚上有空", "帮我安排一下这三天"], "00:00", "18:00"),
        ([ROME, "We only have the mornings"], "13:00", "24:00"),
    ],
)
def test_only_the_time_that_one_has_is_planned(talk, texts, first, last):
    plan = [talk(text) for text in texts][-1]["plan"]
    assert all(day["stops"] and not stops_between(day, first, last) for day in plan)


def test_only_free_places_is_a_budget_and_no_time(talk):
    talk("I only want free museums in the morning in Rome")
    output = talk("Plan 2 days")
    assert output["effective"]["budget"]["max"] == 0 and "Kept free" not in output["reply"]


def test_a_weekday_beside_a_plan_is_the_one_nearest_to_it(talk):
    talk(ROME)
    assert dates(talk("Start on Sunday instead"))[0] == "2027-01-10"


def test_a_rest_day_gives_its_own_reason(talk):
    talk(ROME)
    reply = talk("A rest day on day 3")["reply"]
    assert "Kept free: Wed 13 January" in reply and "no other known place" not in reply and "Left out" not in reply


def test_a_locked_stop_that_stays_in_free_time_is_named(talk):
    first = talk(ROME)["plan"][0]["stops"][0]
    talk("Lock the first one")
    output = talk("I'm only free in the evenings")
    assert [stop for day in output["plan"] for stop in stops_between(day, "00:00", "18:00")] == [first["id"]]
    assert f"{first['name']} is locked, so it stays" in output["reply"]


@pytest.mark.parametrize(
    "text",
    [
        "Don't remove the Forbidden City whatever you do",
        "Please don't swap day 1 and day 2",
        "No need to replan",
        "Keep day 1 as it is",
        "故宫千万别删",
        "故宫不用去掉",
        "先别重新规划",
        "你别把故宫换掉",
    ],
)
def test_what_is_forbidden_is_not_done(talk, edited_plan, text):
    assert talk(text)["steps"] == []
    assert talk("Show me the plan")["plan"] == edited_plan


def test_a_preference_or_reminder_that_must_not_go_stays(talk):
    talk("我喜欢公园")
    talk("Remind me tomorrow at 6pm to check in")
    for text in ("你别把我喜欢公园这条删了", "Don't cancel the reminder", "Please don't undo that"):
        output = talk(text)
        assert output["preferences"]["attraction_types"] == ["park"] and len(output["reminders"]) == 1


@pytest.mark.parametrize(
    "text",
    ["Keep day 1 as it is but make day 3 lighter", "第一天别动，第三天少安排一个", "第一天挺好的不用改，第三天太累了"],
)
def test_of_two_days_the_one_to_be_kept_is_kept(talk, text):
    before = ids_by_day(talk(ROME))
    after = ids_by_day(talk.and_confirm(text))
    assert after[:2] == before[:2] and len(after[2]) == len(before[2]) - 1


def test_removing_the_last_thing_of_a_day_is_no_undo(talk):
    talk("I love museums")
    expected = ids_by_day(talk(ROME))
    del expected[2][-1]
    output = talk("Remove the last thing on day 3")
    assert (ids_by_day(output), output["preferences"]["attraction_types"]) == (expected, ["museum"])


@pytest.mark.parametrize("text", ["Sorry, the Colosseum tickets are for 11am, not 2pm", "斗兽场改成上午十一点了"])
def test_a_booking_whose_time_is_corrected_keeps_its_day(talk, text):
    talk(ROME)
    talk("We have Colosseum tickets for Wednesday at 2pm")
    assert ("rome.colosseum", "11:00") in [(stop["id"], stop["start"]) for stop in talk(text)["plan"][2]["stops"]]


@pytest.mark.parametrize("text", ["I hate getting up early, nothing before 11", "11点之前不要安排"])
def test_nothing_starts_before_the_stated_hour(talk, text):
    talk(ROME)
    assert all(day["stops"][0]["start"] >= "11:00" for day in talk.and_confirm(text)["plan"])


def test_a_total_holds_for_the_whole_plan(talk):
    talk("Plan 3 days in Paris from Feb 5 for two people")
    budget = talk("Total ticket budget is 120 euros for the two of us")["effective"]["budget"]
    assert (budget["max"], budget["per"], budget["covers"]) == (120, "group", "trip")


def test_a_card_turned_down_beside_an_accepted_one_is_not_planned(talk):
    first, _, third = (card["id"] for card in talk("1月2号去成都，推荐几个地方")["recommendations"])
    talk("第一个不错，第三个不要")
    planned = [stop for day in ids_by_day(talk("安排两天吧")) for stop in day]
    assert first in planned and third not in planned


def test_what_must_not_be_added_is_a_limit(talk):
    talk(ROME)
    assert talk.and_confirm("Don't add anything over 20 euros")["effective"]["budget"]["max"] == 20
    plan = talk.and_confirm("Don't add anything in the evenings")["plan"]
    assert not any(stops_between(day, "18:00", "24:00") for day in plan)
