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
    assert dates(moved)[0] == first and "The trip now starts on" in moved["reply"]
    undone = talk("Undo")
    assert (undone["plan"], undone["request"]["date"]) == (planned, "2027-01-11")
    assert talk("Remind me what the plan is")["plan"] == planned
    assert talk("Undo")["preferences"]["attraction_types"] == ["park"]


def test_the_day_of_the_journey_home_is_the_last(talk):
    talk(ROME)
    assert dates(talk("We fly home on Wednesday at 4pm")) == ["2027-01-11", "2027-01-12", "2027-01-13"]


@pytest.mark.parametrize("action", [ROME, "Remind me at 5pm to pack"])
def test_undo_does_not_reach_past_the_last_change_even_after_a_restart(start_talk, action):
    talk = start_talk()
    talk("I love parks")
    talk(action)
    talk.close()
    again = start_talk()
    again.new_chat(talk.chat.conversation_id)
    for _ in range(2):
        output = again("Undo")
        assert (output["preferences"]["attraction_types"], output["reminders"]) == (["park"], [])


@pytest.mark.parametrize(
    ("request_text", "text", "days", "first", "last"),
    [
        (ROME, "Can we have Wednesday afternoon off?", [2], "13:00", "18:00"),
        (ROME, "Nothing on the morning of day 2 please", [1], "00:00", "12:00"),
        (ROME, "Keep the evenings free", [0, 1, 2, 3], "18:00", "24:00"),
        (ROME, "I'd like a rest day on Wednesday", [2], "00:00", "24:00"),
        (BEIJING, "第二天晚上不要安排，孩子要早睡", [1], "18:00", "24:00"),
        (BEIJING, "周六下午想休息", [1], "13:00", "18:00"),
    ],
)
def test_time_that_is_kept_free_is_emptied_and_stays_so(talk, request_text, text, days, first, last):
    planned = talk(request_text)["plan"]
    assert any(stops_between(planned[index], first, last) for index in days)
    edited = talk(text)
    for index, (was, now) in enumerate(zip(planned, edited["plan"], strict=True)):
        gone = stops_between(was, first, last) if index in days else []
        assert now["stops"] == [stop for stop in was["stops"] if stop["id"] not in gone]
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


def test_a_lock_holds_in_a_new_plan_or_is_named(talk):
    first = talk(ROME)["plan"][0]["stops"][0]
    talk("Lock the first one")
    assert talk("Start at 10 each day")["plan"][0]["stops"][0] == first
    assert "could not keep its locked time" in talk("Actually make it January 20")["reply"]


def test_trouble_with_stairs_slows_the_pace(talk):
    plan = talk("My dad can't manage stairs. Plan 3 days in Rome with him from January 11")["plan"]
    assert all(len(day["stops"]) <= 3 and day["stops"][0]["start"] >= "09:30" for day in plan)


def test_where_one_sleeps_is_not_a_stop(talk):
    talk("我不喜欢逛街")
    plan = talk("帮我排1月5日开始的北京两日游，住在王府井")["plan"]
    assert "beijing.wangfujing" not in [stop["id"] for day in plan for stop in day["stops"]]
