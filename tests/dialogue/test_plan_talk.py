"""Talk about a whole plan or one of its days."""

from datetime import date

import pytest

from tests.dialogue.test_plans import stops
from tests.support.outings import guide_place, prefer

PARIS, HANGZHOU = "Plan 3 days in Paris from 10 July", "帮我规划7月10日开始的杭州三日游"


def day_ids(output, number):
    return [stop["id"] for stop in output["plan"][number - 1]["stops"]]


@pytest.mark.parametrize("text", ["show me the plan", "can I see the itinerary?", "行程发我看看", "what's the total?"])
def test_asking_for_the_plan_keeps_its_edits(talk, text):
    talk(PARIS)
    edited = talk("move the Louvre to day 3")
    assert stops(edited)["paris.louvre"][0] == "2026-07-12"
    assert talk(text)["plan"] == edited["plan"]


@pytest.mark.parametrize("text", ["what's on day 2", "What are we doing on Saturday?", "how much is the second day?"])
def test_one_day_is_told_alone(talk, text):
    planned = talk(PARIS)
    output = talk(text)
    assert output["plan"] == planned["plan"]
    told = {place for place in stops(planned) if f"**{guide_place(place).name_en}**" in output["reply"]}
    assert told == set(day_ids(planned, 2))


def test_the_total_is_the_sum_of_the_tickets(talk):
    total = sum(guide_place(place).price or 0 for place in stops(talk(HANGZHOU)))
    assert talk("门票一共多少钱")["reply"].startswith(f"合计（仅门票）：{total:g}元")


def test_bookings_are_listed_with_their_last_day(talk):
    talk(PARIS)
    assert "**Louvre Museum**, Fri 10 July: book by Fri 3 July" in talk("Do I need to book anything?")["reply"]
    assert (
        "**Louvre Museum**, Fri 10 July: book now" in talk("What needs booking?", now="2026-07-08T10:00+02:00")["reply"]
    )


@pytest.mark.parametrize("text", ["第二天太累了", "make day 2 more relaxed", "Saturday is too packed"])
def test_a_full_day_loses_one_stop_and_nothing_is_learned(talk, text):
    before, after = talk(HANGZHOU), talk(text)
    assert len(set(day_ids(before, 2)) - set(day_ids(after, 2))) == 1
    assert [day_ids(after, number) for number in (1, 3)] == [day_ids(before, number) for number in (1, 3)]
    assert after["effective"]["activity_level"] is None


def test_a_day_is_filled_without_losing_a_stop(talk):
    talk(PARIS)
    before, after = talk("remove the Louvre"), talk("add something to day 1")
    assert set(day_ids(before, 1)) < set(day_ids(after, 1))
    assert "paris.louvre" not in stops(after)


def test_days_are_traded_but_for_a_stop_that_would_be_closed(talk):
    before, after = talk(PARIS), talk("swap day 1 and day 3")
    assert (set(day_ids(after, 1)), set(day_ids(after, 3))) == (set(day_ids(before, 3)), set(day_ids(before, 1)))
    talk.new_chat()
    before = talk("Plan 2 days in Paris from 13 July, with the Louvre")  # It closes on Tuesdays.
    after = talk("swap day 1 and day 2")
    assert "Louvre Museum stays on Mon 13 July" in after["reply"] and "paris.louvre" in day_ids(after, 1)
    assert set(day_ids(after, 2)) >= set(day_ids(before, 1)) - {"paris.louvre"}


def test_undo_takes_back_the_latest_change_whether_to_the_plan_or_the_profile(talk):
    talk("I love art")
    before = talk(PARIS)
    assert "paris.louvre" in stops(before)
    talk("remove the Louvre")
    output = talk("undo")
    assert (output["plan"], output["preferences"]["attraction_types"]) == (before["plan"], ["art"])
    talk("remove the Louvre")
    talk("I love zoos")
    assert talk("undo")["preferences"]["attraction_types"] == ["art"]


@pytest.mark.parametrize(("text", "start"), [("每天10点再出门", "10:00"), ("can we start later?", "10:30")])
def test_days_start_no_sooner_than_asked(talk, text, start):
    talk(HANGZHOU)
    output = talk(text)
    assert len(output["plan"]) == 3
    assert all(day["stops"] and day["stops"][0]["start"] >= start for day in output["plan"])


def test_a_shortened_name_that_is_not_yet_planned_is_added_with_its_facts(talk):
    talk(PARIS)
    assert stops(talk("move the Catacombs to day 3"))["paris.catacombs"][0] == "2026-07-12"


def test_a_sold_out_stop_gets_its_next_open_day(talk):
    talk(PARIS)
    assert "Louvre Museum is next open on Sat 11 July." in talk("the Louvre is sold out")["reply"]


def test_a_budget_kept_day_by_day_is_said_to_be(talk):
    prefer(talk, budget={"min": 0, "max": 50, "currency": "EUR"})
    assert "Each day's tickets keep to your budget" in talk(PARIS)["reply"]


def test_the_weather_of_a_numbered_day_does_not_move_the_plan(talk):
    planned = talk(PARIS)
    talk("what's the weather on the last day?")
    assert talk.answer.forecast.day == date(2026, 7, 12)
    assert talk("show me the plan")["plan"] == planned["plan"]


@pytest.mark.parametrize(
    ("text", "at", "subject"),
    [
        ("remind me a week before to book the Eiffel Tower", "2026-07-05T09:00", "book the Eiffel Tower"),
        ("remind me the day before the trip to pack", "2026-07-09T09:00", "pack"),
        ("出发前三天晚上8点提醒我收拾行李", "2026-07-07T20:00", "收拾行李"),
    ],
)
def test_a_reminder_counts_back_from_the_visit_or_the_trip(talk, text, at, subject):
    talk(PARIS)
    (reminder,) = talk(text)["reminders"]
    assert (reminder["at"][:16], reminder["text"]) == (at, subject)


def test_with_no_trip_a_reminder_ahead_of_it_gets_a_question(talk):
    output = talk("remind me a week before to book")
    assert (output["stage"], output["reminders"]) == ("clarifying", [])


def test_asking_to_export_says_how(talk):
    talk(PARIS)
    assert "trips export" in talk("put it in my calendar")["reply"]


def test_asking_for_cheaper_makes_the_plan_cheaper(talk):
    before, after = (
        sum(guide_place(one).price or 0 for one in stops(talk(text))) for text in (PARIS, "cheaper please")
    )
    assert 0 < after < before


def test_the_reminder_just_set_is_cancelled_by_a_pronoun(talk):
    talk("remind me to book tomorrow at 8pm")
    assert talk("cancel it")["reminders"] == []


def test_positions_count_the_stops_that_were_last_told(talk):
    planned = talk(PARIS)
    talk("what's on day 3")
    assert talk("how much is the second one?")["referent"] == day_ids(planned, 3)[1]
    talk("show me the plan")
    assert talk("how much is the second one?")["referent"] == day_ids(planned, 1)[1]
