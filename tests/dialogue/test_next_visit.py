"""What is remembered pays off in a later chat."""

import pytest


def ids(output):
    return {card["id"] for card in output["recommendations"]}


def test_home_is_the_default_city_and_what_was_visited_stays_out(talk):
    talk("I live in London")
    talk.new_chat()
    first = talk("What should I do this weekend?")
    assert first["request"]["city"] == "London" and "london.british-museum" not in ids(first)
    assert set(talk("done all of those")["visited"]) == ids(first)
    talk.new_chat()
    assert not ids(talk("What should I do this weekend?")) & ids(first)
    assert first["recommendations"][0]["name"] in talk("What did you suggest last time?")["reply"]


@pytest.mark.parametrize("text", ["oh sorry, I meant Osaka", "Taking the train from Tokyo to Osaka, what is there?"])
def test_where_one_is_going_is_not_home(talk, text):
    talk("What should I see in Kyoto tomorrow?")
    output = talk(text)
    assert (output["request"]["city"], output["preferences"]["home_city"], output["proposal"]) == ("Osaka", None, None)


@pytest.mark.parametrize(
    ("party", "size"),
    [
        ("Me and my wife plus our two kids (4 and 9)", 4),
        ("Six of us: four adults, a child and a senior", 6),
        ("It is three couples and a toddler", 7),
        ("Going with my sister, her husband and their twins", 5),
        ("我们夫妻带一对龙凤胎", 4),
        ("带爸妈", 3),
    ],
)
def test_the_party_of_a_brief_is_counted(talk, party, size):
    assert talk(f"Plan 3 days in Rome from 16 June. {party}.")["effective"]["group_size"] == size


def test_a_brief_loses_nothing_and_stores_nothing(talk):
    output = talk(
        "My wife and I leave Boston for Lisbon, 3 to 6 July. We have 2,000 euros for everything, hotel included. "
        "Trams and metro only. We want gardens, but no nightlife or malls. Can you plan it?"
    )
    limits, request = output["effective"], output["request"]
    assert (request["city"], request["date"], request["days"], limits["group_size"]) == ("Lisbon", "2026-07-03", 4, 2)
    assert [limits["budget"][key] for key in ("max", "currency", "per", "covers")] == [2000, "EUR", "group", "trip"]
    assert (limits["attraction_types"], limits["avoided_types"]) == (["garden"], ["nightlife", "shopping"])
    assert output["preferences"]["avoided_types"] == [] and "Planned for" in output["reply"]


def test_a_note_filters_ends_and_is_one_across_languages(talk):
    talk("I get seasick")
    assert len(talk("我晕船")["preferences"]["notes"]) == 1
    assert not any("cruise" in card["id"] for card in talk("Show me 10 places in Paris tomorrow")["recommendations"])
    assert talk("I don't get seasick any more")["preferences"]["notes"] == []


def test_a_food_answer_names_the_allergy_and_vouches_for_no_kitchen(talk):
    talk("I'm allergic to peanuts")
    reply = talk("What should I eat in Chengdu?")["reply"]
    assert "allergic to peanuts" in reply and "kitchen" in reply


def test_what_is_not_to_be_remembered_stores_nothing_and_removes_nothing(talk):
    before = talk("I love museums")["preferences"]
    assert talk("Don't remember this, but I hate parks")["preferences"] == before


def test_a_time_in_a_reminders_subject_does_not_move_it(talk):
    [reminder] = talk("Remind me tomorrow at 7 to leave for the 3pm flight")["reminders"]
    assert (reminder["at"][:16], reminder["text"]) == ("2026-06-11T07:00", "leave for the 3pm flight")
