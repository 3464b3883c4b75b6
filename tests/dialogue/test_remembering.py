import pytest

from travel_agent.readers.context import Context
from travel_agent.readers.rules.answering import complete
from travel_agent.readers.rules.findings import Findings
from travel_agent.replies.events import Click
from travel_agent.task.state import Question

LATER = "2027-06-10T10:00:00+08:00"


def test_the_first_sentence_gives_cards_and_is_known_after_a_restart(start_talk):
    talk = start_talk(lang="zh")
    first = talk("明天杭州去哪儿玩？我喜欢博物馆，我的预算一般是200")
    assert [(change["key"], change["quote"]) for change in first["remembered"]] == [
        ("attraction_types", "我喜欢博物馆"),
        ("budget", "我的预算一般是200"),
    ]
    assert [card["id"].split(".")[0] for card in first["recommendations"]] == ["hangzhou"] * 3
    talk.close()
    later = start_talk(lang="zh")("南京有什么好玩的", now="2026-06-17T10:00:00+08:00")
    assert later["effective"]["budget"]["max"] == 200
    assert "museum" in later["recommendations"][0]["categories"]


def test_the_task_survives_a_restart(start_talk):
    talk = start_talk()
    cards = talk("Free things to see in Rome on Saturday")["recommendations"]
    conversation = talk.chat.conversation_id
    talk.close()
    talk = start_talk()
    talk.new_chat(conversation)
    resumed = talk("I'll take the second one")
    assert (resumed["referent"], resumed["request"]["date"]) == (cards[1]["id"], "2026-06-13")
    assert resumed["effective"]["budget"]["max"] == 0


def test_undo_in_words_steps_back_one_change_at_a_time(talk):
    for text in ("我的预算是100", "我的预算是200", "我的预算是300", "这次预算只有50"):
        talk(text)
    assert [talk("撤销")["effective"]["budget"]["max"] for _ in range(4)] == [300, 200, 100, None]


def test_a_lasting_statement_overrules_this_trips_wish(talk):
    talk("Somewhere free in Paris")
    assert talk("My budget is usually 40 euros")["effective"]["budget"]["max"] == 40


def test_a_wish_can_be_kept(talk):
    talk("What to see in Paris? No temples please")
    talk.chat.keep_wish(talk.chat.wishes.entries[0], at=talk.now)
    assert (talk.memory.preferences().avoided_types, talk.chat.wishes.entries) == (("religious",), ())


def test_a_companions_needs_come_and_go_with_them(talk):
    talk("我妈坐轮椅，不喜欢动物园")
    talk.new_chat()
    along = talk("和妈妈去北京")["effective"]
    assert (along["special_requirements"], along["avoided_types"]) == (["wheelchair"], ["zoo"])
    assert talk("我妈不去了")["effective"]["special_requirements"] == []


@pytest.mark.parametrize(("age", "needs"), [(5, ["child_friendly"]), (30, []), (70, ["senior_friendly"])])
def test_a_companions_age_decides_what_they_need(talk, age, needs):
    assert talk(f"My son is {age} years old")["companions"][0]["age"] == age
    assert talk("Going to Rome with my son")["effective"]["special_requirements"] == needs


def test_an_unknown_she_is_asked_about_and_stored_once_told(talk):
    assert (asked := talk("她喜欢艺术"))["stage"] == "clarifying"
    assert asked["companions"] == []
    (sister,) = talk("我姐姐")["companions"]
    assert (sister["label"], sister["preferences"]["attraction_types"]) == ("姐姐", ["art"])


def test_a_relation_whose_ends_are_one_person_is_not_stored(talk):
    before = talk("I have a sister named Ann")["relations"]
    after = talk("She is my sister's daughter")
    assert (after["relations"], after["stage"]) == (before, "clarifying")


def test_an_unnamed_friends_taste_is_not_kept_for_the_next_friend(talk):
    assert talk("My friend hates zoos")["companions"] == []
    assert talk("Rome with my friend")["effective"]["avoided_types"] == ["zoo"]


def test_a_note_filters_where_the_guide_has_the_fact(talk):
    talk("I'm terrified of heights")
    talk("Show me 10 landmarks in Shanghai")
    assert talk.chat.state.offer.places
    assert [place.id for place in talk.chat.state.offer.places if "heights" in place.traits] == []


def test_keep_that_private_marks_the_last_thing_remembered(talk):
    talk("I have asthma")
    talk("Keep that private")
    assert [(entry.value, entry.private) for entry in talk.memory.profile().entries] == [("I have asthma", True)]


@pytest.mark.parametrize(("answer", "budget"), [("Yes", 80), ("No", None)])
def test_after_long_disuse_it_asks_once_whether_a_budget_holds(talk, answer, budget):
    talk("My budget is 80 euros and I use a wheelchair")
    talk.new_chat()
    assert "Does this still hold?" in talk("What can I see in Rome?", now=LATER)["reply"]
    preferences = talk(answer)["preferences"]
    assert (preferences["budget"]["max"], preferences["special_requirements"]) == (budget, ["wheelchair"])
    assert "still hold" not in talk("And in Paris?")["reply"]


def test_a_day_that_has_passed_is_said_to_have(talk):
    past = talk("昨天北京有什么好玩的")
    assert (past["stage"], past["recommendations"]) == ("clarifying", [])
    assert len(talk("明天")["recommendations"]) == 3
    stale = talk("还有吗", now="2026-06-20T10:00:00+08:00")
    assert "已经过去" in stale["reply"]
    assert stale["request"]["date"] == "2026-06-20"


def test_preferred_days_pick_the_day_and_the_reply_says_so(talk):
    talk("I usually travel on weekends")
    picked = talk("What should I see in London?")
    assert picked["request"]["date"] == "2026-06-13"
    assert "You prefer weekends" in picked["reply"]


def test_a_question_waits_for_which_card_is_meant(talk):
    cards = talk("北京有什么好玩的")["recommendations"]
    assert talk("门票多少钱")["stage"] == "clarifying"
    answered = talk("第二个")
    assert (answered["referent"], answered["feedback"]) == (cards[1]["id"], None)


def test_an_unknown_fact_is_said_to_be_unknown(talk):
    assert "don't have its phone number" in talk("What is the phone number of the Louvre?")["reply"]


def test_feedback_moves_weights_and_makes_no_version(talk):
    card = talk("Suggest one museum in Paris")["recommendations"][0]
    talk("Going", click=Click(action="accepted", place_id=card["id"]))
    assert talk.memory.activity.weights(talk.now)["museum"] > 0
    assert talk.memory.versions() == []


def test_why_shows_how_each_clause_was_read(talk):
    talk("I used to like zoos, but now I love art")
    rows = dict(talk.answer.explanation)
    assert rows["“I used to like zoos”"].startswith("about the past")
    assert rows["To remember"] == "Likes: Art"


def test_all_of_them_answers_no_question_when_nothing_is_on_show():
    question = Question(kind="which", text="门票多少钱")
    assert complete(question, Findings("zh", points_at_all=True), Context(now=None), "都要") is None
