"""Each thing that can be asked of a plan, from words to its effect, with every other day left as it was."""

import pytest

from tests.support.trips import plan_rome

ROME, JAPAN = "Plan 4 days in Rome from 16 June", "Plan 3 days in Tokyo and 2 days in Kyoto from 16 June"
PANTHEON, NAVONA, BATHS = "rome.pantheon", "rome.navona", "rome.caracalla"


def say(talk, text):
    """With a yes, if it is asked for."""
    output = talk(text)
    return talk.confirm() if output["proposal"] else output


def visits(output, place_id):
    days = enumerate(output["plan"], 1)
    return [
        (number, stop["start"], stop["end"]) for number, day in days for stop in day["stops"] if stop["id"] == place_id
    ]


def minutes_at(output, place_id):
    [(_, start, end)] = visits(output, place_id)
    return sum(sign * (int(clock[:2]) * 60 + int(clock[3:])) for sign, clock in ((-1, start), (1, end)))


def changed_days(before, after):
    return [
        number for number, (old, new) in enumerate(zip(before["plan"], after["plan"], strict=True), 1) if old != new
    ]


def hours(output, number):
    stops = output["plan"][number - 1]["stops"]
    return stops[0]["start"], stops[-1]["end"]


@pytest.mark.parametrize(
    ("text", "days", "holds"),
    [
        ("Keep Piazza Navona but drop the Pantheon", [2], lambda o: visits(o, NAVONA) and not visits(o, PANTHEON)),
        ("保留纳沃纳广场，去掉万神殿", [2], lambda o: visits(o, NAVONA) and not visits(o, PANTHEON)),
        ("Add Baths of Caracalla on Friday at 3pm", [4], lambda o: visits(o, BATHS)[0][:2] == (4, "15:00")),
        ("Replace the Pantheon with Baths of Caracalla", [2], lambda o: visits(o, BATHS) and not visits(o, PANTHEON)),
        ("把万神殿改到下午五点半", [2], lambda o: visits(o, PANTHEON)[0][:2] == (2, "17:30")),
        ("Do the Pantheon before Piazza Navona", [2], lambda o: visits(o, PANTHEON) < visits(o, NAVONA)),
        ("Put the Pantheon and Trevi Fountain on the same day", [2, 3], lambda o: visits(o, PANTHEON)[0][0] == 3),
        ("Visit the Pantheon again on day 4", [4], lambda o: [one[0] for one in visits(o, PANTHEON)] == [2, 4]),
        ("Spend 90 minutes at the Pantheon", [2], lambda o: minutes_at(o, PANTHEON) == 90),
        ("Nothing before 11 on day 2", [2], lambda o: hours(o, 2)[0] >= "11:00"),
        ("Be back by 5pm on Thursday", [3], lambda o: hours(o, 3)[1] <= "17:00"),
        ("We land at 2pm", [1], lambda o: hours(o, 1)[0] >= "15:00"),
        ("Our flight leaves at 2pm", [4], lambda o: all(one["end"] <= "11:00" for one in o["plan"][3]["stops"])),
        ("Remove the Pantheon and move Trevi Fountain to 6pm", [2, 3], lambda o: len(o["changes"]) == 2),
    ],
)
def test_plain_words_act_at_once_on_the_days_that_they_name(talk, text, days, holds):
    before, after = plan_rome(talk), talk(text)
    assert (after["proposal"], changed_days(before, after)) == (None, days)
    assert holds(after)
    assert {change["kind"] for change in after["changes"]} == {"plan"}
    assert "Spanish Steps" not in after["reply"] or days == [1]  # Not the whole itinerary again.
    assert talk("undo")["plan"] == before["plan"]
    assert talk("redo")["plan"] == after["plan"]


def test_a_note_and_a_limit_for_one_day(talk):
    before = plan_rome(talk)
    assert say(talk, "Add a note to the Pantheon: bring a scarf")["plan"] == before["plan"]
    assert "bring a scarf" in talk("What's on day 2?")["reply"]
    assert changed_days(before, say(talk, "Keep day 1 under 10 euros")) == [1]
    assert "limit" in talk("Add Colosseum again on day 1")["reply"] or not talk.answer.changes


@pytest.mark.parametrize(
    ("text", "first", "cities"),
    [
        ("Postpone the trip by a week", "23", "TTTKK"),
        ("Make it 4 days", "16", "TTTK"),
        ("Add a day in Kyoto", "16", "TTTKKK"),
        ("2 days in Tokyo and 3 in Kyoto", "16", "TTKKK"),
        ("Do Kyoto first", "16", "KKTTT"),
        ("Let's drop Kyoto and spend the whole trip in Tokyo", "16", "TTTTT"),
        ("Can we add two days in Osaka at the end?", "16", "TTTKKOO"),
    ],
)
def test_dates_and_cities_change_and_the_days_keep_their_stops(talk, text, first, cities):
    before, after = talk(JAPAN)["plan"], say(talk, text)["plan"]
    assert (after[0]["date"][-2:], "".join(day["city"][0] for day in after)) == (first, cities)
    assert before[1]["stops"] in [day["stops"] for day in after]
    assert all(day["stops"] for day in after)


def test_a_flight_in_mid_trip_changes_that_day_alone(talk):
    before, after = talk(JAPAN), talk("Our train to Kyoto arrives at 16:20 on 19 June")
    assert changed_days(before, after) == [4] and hours(after, 4)[0] >= "17:20"


@pytest.mark.parametrize(
    "text",
    [
        "Is Kyoto to Osaka really only 15 minutes?",
        "What's the weather in Paris tomorrow?",
        "What should I see in Rome?",
        "京都下雨吗",
    ],
)
def test_a_question_about_elsewhere_leaves_the_trip(talk, text):
    before, after = talk(JAPAN), talk(text)
    assert (after["plan"], after["changes"], after["proposal"]) == (before["plan"], [], None)
    assert "Osaka" not in str(after["recommendations"])
    assert talk("Show my plan")["plan"] == before["plan"]


def test_the_weather_of_a_day_is_that_of_its_city(talk):
    talk(JAPAN)
    output = talk("What is the weather on day 4?")
    assert output["steps"][0]["arguments"] == {"city": "Kyoto", "date": "2026-06-19"}
    assert "Tokyo" not in output["reply"]


def test_an_earlier_trip_comes_back_whole(talk):
    talk(ROME)
    rome = talk("Remove the Pantheon")["plan"]
    assert talk("Plan 2 days in Paris")["plan"][0]["city"] == "Paris"
    assert talk("Go back to my Rome trip")["plan"] == rome
    assert talk("undo")["plan"][0]["city"] == "Paris"
    assert (talk("undo")["plan"], len(talk.assistant.trips.all())) == (rome, 1)


def test_half_of_a_request_is_not_done(talk):
    before = talk(ROME)
    after = talk("Remove the Pantheon and move Trevi Fountain to day 9")
    assert (after["plan"], after["changes"]) == (before["plan"], [])


def test_undo_stays_in_its_conversation(talk):
    talk("I love gardens")
    talk("Remind me tomorrow at 9 to pack")
    talk.new_chat()
    output = talk("undo")
    assert (output["preferences"]["attraction_types"], len(output["reminders"])) == (["garden"], 1)
    assert "nothing to undo" in output["reply"]


def test_to_put_a_stop_back_undoes_no_other_change(talk):
    talk(ROME)
    talk("Remove the Pantheon")
    talk("Remove the Colosseum")
    output = say(talk, "Actually, put the Pantheon back")
    assert visits(output, PANTHEON) and not visits(output, "rome.colosseum")


def test_deleting_a_conversation_leaves_nothing_of_it_in_the_journal(talk):
    talk(ROME)
    talk("Remove the Pantheon")
    documents = talk.memory.documents
    assert documents.all("journal") and documents.all("journal-trip")
    talk.assistant.delete_chat(talk.chat.conversation_id)
    assert documents.all("journal") == documents.all("journal-trip") == {}


def test_a_temporary_conversation_has_undo_and_stores_none_of_it(talk):
    talk.new_chat(temporary=True)
    before = talk(ROME)["plan"]
    talk("Remove the Pantheon")
    assert (talk("undo")["plan"], talk.memory.documents.all("journal")) == (before, {})


@pytest.mark.parametrize("text", ["my budget is 600 euros", "预算改成一万二"])
def test_a_limit_that_the_plan_already_keeps_moves_nothing(talk, text):
    plan_rome(talk)
    before = say(talk, "Swap day 1 and day 2")
    after = say(talk, text)
    assert after["effective"]["budget"]["max"]
    assert changed_days(before, after) == []


def test_an_edited_plan_is_made_again_for_a_tight_budget_only_after_a_yes(talk):
    plan_rome(talk)
    before = say(talk, "Swap day 1 and day 2")
    asked = talk("my budget is 20 euros")
    assert asked["proposal"]
    assert changed_days(before, asked) == []
    assert changed_days(before, talk.confirm())


@pytest.mark.parametrize(
    ("text", "home"),
    [
        ("你好，我住在杭州，平时喜欢逛博物馆", "Hangzhou"),
        ("I live in London and usually travel with my wife", "London"),
        ("去京都玩三天，我住在大阪", None),
        ("My sister lives in London", None),
    ],
)
def test_a_home_is_told_from_a_lodging_and_from_another_persons(talk, text, home):
    assert talk(text)["preferences"].get("home_city") == home


def test_a_reminder_counts_back_from_the_trip(talk):
    plan_rome(talk)
    [reminder] = talk("Remind me 3 days before the trip to buy travel insurance")["reminders"]
    assert reminder["at"].startswith("2026-06-13")


def test_our_budget_for_a_trip_is_the_whole_partys(talk):
    plan_rome(talk)
    assert talk("Our budget is 900 euros for the trip")["effective"]["budget"]["per"] == "group"
