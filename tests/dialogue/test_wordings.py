"""Ages, rain, counts and questions about cards, each in several wordings."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Taking my parents to Rome, both over 70",
        "I'm taking my dad to Rome, he's in his nineties",
        "Going to Rome with my mum, who is in her late sixties",
        "Taking my dad to Rome and he's pushing 80",
        "We're in our seventies, what should we see in Rome?",
        "我妈七十出头，带她去西安",
        "我爸快八十了，带他去西安玩",
        "我爸年过八旬，带他去西安",
    ],
)
def test_a_rough_old_age_brings_the_need_and_no_made_up_number(talk, text):
    output = talk(text)
    assert output["effective"]["special_requirements"] == ["senior_friendly"]
    assert not any(companion["age"] for companion in output["companions"])
    assert output["preferences"]["special_requirements"] == []


@pytest.mark.parametrize(
    "text",
    [
        "Rome with my two kids, both under 10",
        "My parents are over 70. What should we see in Rome?",
        "I'm over 60 and want to see Rome",
        "爸妈都70以上了，带他们去西安",
    ],
)
def test_an_age_is_no_budget(talk, text):
    budget = talk(text)["effective"]["budget"]
    assert (budget["min"], budget["max"]) == (0, None)


def test_a_grown_son_is_no_child_and_an_exact_age_is_kept(talk):
    assert talk("Going to Rome with my son, he's in his thirties")["effective"]["special_requirements"] == []
    assert {"mother": 72}.items() <= {one["label"]: one["age"] for one in talk("My mother is 72")["companions"]}.items()


@pytest.mark.parametrize(
    "text", ["Anything over 70 is too much. What should I see in Rome?", "超过70太贵了，推荐西安景点"]
)
def test_what_is_too_much_is_a_ceiling(talk, text):
    budget = talk(text)["effective"]["budget"]
    assert (budget["min"], budget["max"]) == (0, 70)


@pytest.mark.parametrize(
    ("text", "indoors"),
    [
        ("What can I do in Rome on a wet morning?", True),
        ("Where to go in Rome when it's pouring", True),
        ("What should I see in Rome if it rains?", True),
        ("Somewhere to get out of the rain in Rome", True),
        ("外面在下大雨，北京有什么好去的", True),
        ("北京有没有能躲雨的地方", True),
        ("What should I see in Rome if it doesn't rain?", False),
        ("Will it rain in Rome? What should I see?", False),
        ("北京明天下雨吗，去哪玩", False),
        ("如果不下雨北京去哪玩", False),
    ],
)
def test_rain_that_is_taken_as_given_asks_for_indoors(talk, text, indoors):
    cards = talk(text)["recommendations"]
    assert len(cards) == 3 and all(card["indoor"] for card in cards) == indoors


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("北京有什么好玩的，俩就够了", 2),
        ("北京推荐景点，给我两个就好", 2),
        ("我们俩想去北京玩，有什么推荐", 3),
        ("What should I see in Paris? Four is enough", 4),
        ("What should I see in Paris? Give me two", 2),
        ("What should I see in Paris? One will do", 1),
    ],
)
def test_the_number_of_cards(talk, text, count):
    assert len(talk(text)["recommendations"]) == count


@pytest.mark.parametrize("text", ["爬山我吃不消，推荐北京的景点", "爬山太陡，我受不了", "Hiking is too much for me"])
def test_what_is_too_much_is_avoided_and_not_wanted(talk, text):
    effective = talk(text)["effective"]
    assert (effective["avoided_types"], effective["attraction_types"]) == (["hiking"], [])


def test_undoing_and_saying_something_new_keeps_the_new(talk):
    talk("I love zoos")
    assert talk("Scratch that, I love parks")["preferences"]["attraction_types"] == ["park"]


def test_the_places_on_offer_can_be_compared_and_priced_for_the_party(talk):
    cards = talk("We are 4 people. What should I see in Paris?")["recommendations"]
    for question in ("Compare them", "Which is cheapest?"):
        reply = talk(question)["reply"]
        assert all(card["name"] in reply for card in cards)
    assert f"4 adult tickets come to about €{4 * cards[0]['price']:g}" in talk("How much is the first one?")["reply"]


@pytest.mark.parametrize(
    ("text", "reminder", "cards"),
    [
        ("Remind me at 5pm to buy tickets and recommend something in Paris", "buy tickets", 3),
        ("Remind me at 5pm to buy tickets and find my passport", "buy tickets and find my passport", 0),
    ],
)
def test_a_reminder_ends_where_a_request_begins(talk, text, reminder, cards):
    output = talk(text)
    assert ([one["text"] for one in output["reminders"]], len(output["recommendations"])) == ([reminder], cards)


@pytest.mark.parametrize(
    ("text", "child", "size"),
    [
        ("My wife and I are taking our 6-year-old and my dad to Rome", "child · Age: 6", 4),
        ("想带我妈和五岁的儿子去北京玩", "儿子 · 年龄：5岁", 3),
        ("Taking my mum and my 4 year old daughter to Rome", "daughter · Age: 4", 3),
    ],
)
def test_a_childs_age_is_the_childs(talk, text, child, size):
    output = talk(text)
    assert child in output["reply"] and output["reply"].count("Age") + output["reply"].count("年龄") == 1
    assert output["effective"]["group_size"] == size


def test_two_childrens_tastes_in_one_sentence_stay_apart(talk):
    output = talk("My daughter Mia is 6 and my son Leo is 11. Mia is scared of heights and Leo loves science.")
    kept = {one["label"]: one["preferences"] for one in output["companions"]}
    assert (kept["Mia"]["notes"], kept["Mia"]["attraction_types"]) == (["Mia is scared of heights"], [])
    assert (kept["Leo"]["notes"], kept["Leo"]["attraction_types"]) == ([], ["science"])


def test_a_limit_holds_beside_something_told_of_the_past(talk):
    first = talk("What can we do in London next Monday?")["recommendations"][0]["id"]
    output = talk("We did the first one last year, and no churches please")
    assert output["effective"]["avoided_types"] == ["religious"]
    assert first not in [card["id"] for card in output["recommendations"]]


def test_a_dislike_after_but_is_heard(talk):
    assert talk("My wife loves art galleries but I can't stand them")["preferences"]["avoided_types"] == ["art"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [("I never get up early and I don't like museums", "museum"), ("我没办法爬山，推荐北京景点", "hiking")],
)
def test_a_negation_reaches_its_own_verb(talk, text, kind):
    effective = talk(text)["effective"]
    assert (effective["avoided_types"], effective["attraction_types"]) == ([kind], [])


def test_what_one_is_to_be_reminded_not_to_do_is_a_reminder(talk):
    assert [one["text"] for one in talk("明天9点提醒我别取消酒店")["reminders"]] == ["别取消酒店"]


def test_a_price_for_one_is_not_travelling_alone(talk):
    effective = talk("我和老伴下周三去苏州，门票一个人别超过80")["effective"]
    assert (effective["group_size"], effective["budget"]["max"]) == (2, 80)


@pytest.mark.parametrize(
    ("first", "correction", "at"),
    [
        ("Remind me tomorrow at 7am to print my badge", "Actually make it 6:30", "06:30"),
        ("明天早上7点提醒我带电脑", "改成6点半吧", "06:30"),
        ("Remind me tomorrow at 8pm to print my badge", "Make it 9:15", "21:15"),
        ("Remind me tomorrow at 8pm to print my badge", "Make it 9am", "09:00"),
    ],
)
def test_a_corrected_reminder_stays_in_its_half_of_the_day_unless_told(talk, first, correction, at):
    talk(first)
    assert [one["at"][:16] for one in talk(correction)["reminders"]] == [f"2026-06-11T{at}"]


def test_having_been_there_teaches_no_dislike(talk):
    talk("What should I see in Rome?")
    talk("Nah, we did the first one on our honeymoon")
    assert talk.memory.activity.verdicts() == {"rome.colosseum": "visited"}
    assert not any(weight < 0 for weight in talk.memory.activity.weights(talk.now).values())


def test_each_part_of_a_question_is_answered(talk):
    talk("My dad is 78. What should we see in Rome?")
    reply = talk("Is the Colosseum ok for my dad, and how much is it?")["reply"]
    assert "older visitors" in reply and "€18" in reply
    assert "不清楚它的优惠" in talk("颐和园老人有优惠吗")["reply"]
    assert [step["tool"] for step in talk("从酒店到天坛怎么走")["steps"]] == ["describe_place"]
