import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.talk import NOW
from tests.support.trips import plan_guide
from travel_agent.common.texts import LANGS
from travel_agent.language.lexicon import lexicon
from travel_agent.language.secrets import mask_secrets
from travel_agent.memory.values import check_edits
from travel_agent.places.guide import load_guide
from travel_agent.readers.context import Context
from travel_agent.readers.dialog import extract_preferences
from travel_agent.readers.reader import read_message
from travel_agent.readers.rules.finding import find_in_message

GUIDE = load_guide("beijing")
TRIP = plan_guide("beijing", days=3)
CONTEXTS = [
    Context(NOW),
    Context(None),
    Context(NOW, city=GUIDE.city, offer=GUIDE.places[:3], goal="plan", trip=TRIP, topic="budget", awaiting="city"),
    Context(NOW, city=GUIDE.city, offer=tuple(stop.place for _, stop in TRIP.stops()), goal="plan", trip=TRIP),
    Context(NOW, city=GUIDE.city, offer=GUIDE.places[:1], topic="reminder", awaiting="time"),
]
KNOWN = sorted({phrase for lang in LANGS for phrase, _, _ in lexicon(lang).words()})
VALUES = sorted({phrase for lang in LANGS for table in lexicon(lang).values.values() for phrase in table})
ODD = [
    "北京",
    "Paris",
    "故宫",
    "Ann",
    "小红",
    "0",
    "31",
    "200",
    "999999999",
    "两三百",
    "第",
    "月",
    "号",
    "点",
    "the 4th",
]
ODD += [
    "'s",
    ",",
    "。",
    "?",
    ":",
    "-",
    "/",
    "\n",
    "个人",
    "days",
    "岁",
    "周",
    "万万",
    "day 9",
    "第二天",
    "99:99",
    "25pm",
    "the last stop",
    "0天",
]
PIECES = st.one_of(st.sampled_from(KNOWN), st.sampled_from(VALUES), st.sampled_from(ODD), st.text(max_size=3))
WORD_SALAD = st.builds(str.join, st.sampled_from(["", " "]), st.lists(PIECES, max_size=14))


@settings(max_examples=1500, deadline=None)
@given(st.one_of(st.text(max_size=200), WORD_SALAD), st.sampled_from(CONTEXTS))
def test_no_text_crashes_the_reader_and_every_edit_is_valid(text, context):
    findings = find_in_message(mask_secrets(text)[0], context)
    assert read_message(mask_secrets(text)[0], context).proposals
    assert len(check_edits(findings.lasting, home_currency="CNY")) >= len(findings.lasting)


def lasting(text):
    return {
        (edit.owner, edit.key, edit.value)
        for edit in find_in_message(text, Context(NOW)).lasting
        if edit.key.endswith("types")
    }


@pytest.mark.parametrize(
    ("text", "likes", "dislikes"),
    [
        ("我喜欢博物馆不喜欢寺庙", ["museum"], ["religious"]),
        ("比起博物馆我更喜欢公园", ["park"], []),
        ("除了动物园我都喜欢", [], ["zoo"]),
        ("博物館、美術館，我都喜歡", ["museum", "art"], []),
        ("以后别给我推荐寺庙", [], ["religious"]),
        ("I like neither zoos nor parks", [], ["zoo", "park"]),
        ("Temples? Love them", ["religious"], []),
        ("Nothing makes me happier than a beach", ["beach"], []),
        ("i realy enjoy musuems", ["museum"], []),
        ("I enjoy hiding", [], []),
        ("I don't like crowded museums", [], []),
        ("It's not that I don't like museums", [], []),
        ("I work at a museum", [], []),
        ("Museums are usually closed on Mondays", [], []),
        ("好多人都不喜欢动物园", [], []),
        ("如果我喜欢爬山呢", [], []),
        ("I wish I liked hiking", [], []),
        ("You seem to think I enjoy shopping", [], []),
        ("Don't assume I like shopping", [], []),
        ("我假装喜欢看歌剧", [], []),
        ("I hate how museums echo", [], []),
        ("我讨厌博物馆周一闭馆", [], []),
        ("My dog hates the beach", [], []),
        ("我家狗不喜欢海边", [], []),
        ("The kids in my class love zoos", [], []),
        ("The girl I like loves museums", [], []),
        ("我班上的学生都喜欢动物园", [], []),
        ("Don't forget that I like beaches", ["beach"], []),
        ("Don't worry because we like beaches", ["beach"], []),
        ("I don't think I like museums", [], ["museum"]),
        ("I'm more of a beach person", ["beach"], []),
        ("不上班的时候喜欢去爬山", ["hiking"], []),
        ("不骗你我超爱博物馆", ["museum"], []),
        ("没钱也喜欢逛街", [], []),
        ("没有人比我更喜欢博物馆", [], []),
        ("我不是一个喜欢逛街的人", [], ["shopping"]),
        ("我对博物馆没多大兴趣", [], ["museum"]),
        ("I don't just like museums", ["museum"], []),
        ("I like science fiction and online shopping", [], []),
        ("I love Linkin Park", [], []),
        ("I love my garden", [], []),
        ("I love Japanese gardens", ["garden"], []),
        ("我喜欢看历史书", [], []),
        ("我的确喜欢博物馆", ["museum"], []),
        ("My dog and I love the beach", ["beach"], []),
        ("I'm a garden lover and I arrive in Kyoto on Friday", ["garden"], []),
    ],
)
def test_only_a_stated_taste_of_the_users_lasts(text, likes, dislikes):
    expected = {("user", "attraction_types", kind) for kind in likes} | {("user", "avoided_types", k) for k in dislikes}
    assert lasting(text) == expected


def test_each_taste_goes_to_the_one_who_has_it():
    assert lasting("Mum loves gardens and Dad loves history") == {
        ("mother", "attraction_types", "garden"),
        ("father", "attraction_types", "history"),
    }
    assert lasting("My wife hates museums but I love them") == {
        ("wife", "avoided_types", "museum"),
        ("user", "attraction_types", "museum"),
    }


@pytest.mark.parametrize(
    ("text", "most"),
    [
        ("Her budget is 500 dollars but mine is 60", [60]),
        ("我老婆的预算是800，我的是300", [300]),
        ("My budget is 100 dollars but my wife's is 400", [100]),
        ("My laptop budget is 1500 dollars", []),
        ("装修预算我一般是十万", []),
    ],
)
def test_only_the_users_travel_budget_lasts(text, most):
    assert [edit.value["max"] for edit in find_in_message(text, Context(NOW)).lasting if edit.key == "budget"] == most


@pytest.mark.parametrize("text", ["第一个我上周刚去过，换一个", "I walked 20000 steps yesterday"])
def test_a_day_that_is_only_told_of_does_not_move_the_trip(text):
    assert find_in_message(text, CONTEXTS[2]).day is None


@pytest.mark.parametrize(
    ("text", "kinds", "refused"),
    [
        ("北京推荐个人不多的博物馆", ["museum"], []),
        ("北京有没有不太远的公园", ["park"], []),
        ("北京去哪玩，不要人多的动物园", [], ["zoo"]),
        ("I've never been to a museum in Beijing, recommend one", ["museum"], []),
    ],
)
def test_a_negation_refuses_only_what_it_governs(text, kinds, refused):
    findings = find_in_message(text, Context(NOW))
    assert (findings.city.key, findings.kinds) == ("beijing", kinds)
    assert [edit.value for edit in findings.wishes if edit.key == "avoided_types"] == refused


def test_the_language_is_that_of_the_words_around_the_names():
    texts = ("How much is 故宫?", "我想去 Central Park", "200")
    assert [find_in_message(text, Context(NOW, lang="en")).lang for text in texts] == ["en", "zh", "en"]


def test_a_dialogue_gives_only_what_the_user_said():
    dialog = "用户：我喜欢园林，预算300元\n助手：好的。\n我喜欢博物馆，预算900元。\nUser: I usually travel by bike"
    assert extract_preferences(dialog) == {
        "attraction_types": ["garden"],
        "budget": {"min": 0, "max": 300, "currency": "CNY", "per": "person", "covers": "outing"},
        "transport_mode": "cycling",
    }


@pytest.mark.parametrize(
    ("text", "subject"),
    [("I no longer need the reminder to check in", "check in"), ("不需要那个提醒了", ""), ("我不想要提醒了", "")],
)
def test_a_reminder_that_is_not_wanted_is_cancelled(text, subject):
    reminder = find_in_message(text, Context(NOW)).reminder
    assert (reminder.action, reminder.text) == ("cancel", subject)


@pytest.mark.parametrize("negation", ["do not", "don't", "dont", "really do not", "never", "will not", "can not"])
def test_a_negation_holds_however_it_is_spelt(negation):
    findings = find_in_message(f"I {negation} enjoy museums", Context(NOW))
    assert "attraction_types" not in [edit.key for edit in (*findings.lasting, *findings.wishes)]
