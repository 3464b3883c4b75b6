"""The check of a model's wording. The replies are model-written."""

import pytest

from tests.support.model_server import calls, text
from tests.support.watching import as_text, drafts, is_on_disk
from travel_agent.places.guide import load_guide

# A request, and the guide's places that it is left to choose from.
SCENES = {
    "paris": (
        "What should we see in Paris tomorrow? We are 2 adults, and my budget is 40 euros",
        ("Musée d'Orsay", "Musée de l'Orangerie", "Cité des Sciences et de l'Industrie"),
    ),
    "london": ("What should I see in London on Saturday?", ("British Museum", "National Gallery", "Tower of London")),
    "tokyo": (
        "What should I see in Tokyo today? My budget is 200 yuan",
        ("Tokyo National Museum", "Ghibli Museum", "National Museum of Nature and Science"),
    ),
    "hangzhou": (
        "明天杭州去哪儿玩？我喜欢博物馆，我的预算一般是200",
        ("浙江省博物馆之江馆", "中国茶叶博物馆", "浙江自然博物院杭州馆"),
    ),
    "beijing": ("周六我们两个人去北京玩，有什么推荐？", ("中国国家博物馆", "中国科学技术馆", "故宫博物院")),
}
CORRECT = {
    "paris": [
        "Tomorrow looks wet in Paris (14–23°C, 80% chance of rain), so I've kept you indoors.",
        "Start at the **Musée d'Orsay** (about €16) for the Impressionists, then cross the Seine to the Orangerie.",
        "All three are indoors and comfortably within your €40 budget. Feel free to ask for more!",
        "The Orsay stays open until 9:45 pm on Thursday, which makes it a lovely way to end the day.",
        "1. **Musée d'Orsay** – €16, 09:30–21:45\n2. **Musée de l'Orangerie** – €12.50, 09:00–18:00",
        "Musée d'Orsay is a feast of 19th-century art in an old railway station. It costs about 16 euros.",
        "Every ticket here is under €20, so you'll have money left for lunch.",
        "Orsay and the Orangerie together come to €28.50, and they're a short walk apart.",
        "For the two of you, the Orsay is €32 in total.",
        "Expect rain on Thursday, June 11, with a high of 23°C (73°F) and a low of 14°C.",
        "It will be around 20 degrees by the afternoon; bring an umbrella.",
        "The Orangerie opens at 9 a.m. and closes at 6 p.m., so go early to have Monet to yourself.",
        "If you have free time afterwards, the Cité des Sciences is good fun, with step-free halls.",
        "I can't see whether tickets are still available, so book the Musée d'Orsay online.",
        "You could do two of these in one morning. Shall I look at Friday too?",
        "The Orangerie Museum, near the Louvre, is small enough for an hour or two.",
        "Orsay is €16, and for €12.50 you get Monet's water lilies at the Orangerie.",
        "These are 100% indoors, so the rain won't matter.\n\n**Tip:** look at one of the 5th-floor galleries first.",
        "Entry for 2 adults is easy to arrange online. The Musée de l'Orangerie is roughly €13.",
        "1. **Morning**: the Orsay.\n2. **Lunch**: nearby.\n3. **Book ahead**: it gets busy.\n4. Tip: wear boots.",
        "On Jun. 11 it should rain. The Cité des Sciences (approx. €15) is open 10am–6pm.",
    ],
    "london": [
        "The British Museum and the National Gallery are both free, which is hard to beat on a rainy Saturday.",
        "This Saturday, 13 June, will be rainy. The British Museum opens at 10:00 and admission is free.",
        "The National Gallery is open from 10:00 to 6:00. Van Gogh's Sunflowers alone are worth the trip!",
        "Both Museums suit a wet weekend. The Tower of London isn't free, but the Crown Jewels are special.",
        "You're free to wander the British Museum for as long as you like; two or three hours is typical.",
        "**British Museum** — the Rosetta Stone and mummies. Free entry.\n**National Gallery** — European painting.",
        "I'm unable to check live queues, but the National Gallery is usually calm early on.",
    ],
    "tokyo": [
        "It's 18°C and raining in Tokyo right now, so today is a museum day.",
        "Tokyo National Museum is ¥1,000 (about 50 yuan), well inside your 200 yuan budget.",
        "The National Museum of Nature and Science in Ueno Park costs just 630 yen.",
        "The Ghibli Museum (JP¥1,000) is magical, but book well ahead. It's open until 18:00 this evening.",
        "Today, Wednesday 10 June, there's an 80% chance of rain.",
    ],
    "hangzhou": [
        "明天杭州有雨，气温14～23°C，降水概率80%，正适合逛博物馆。",
        "这三家博物馆都免费，完全在你200元的预算之内。",
        "推荐先去**浙江省博物馆之江馆**（9:00–17:00），再去中国茶叶博物馆。",
        "茶叶博物馆下午4点半就关门，建议早一点出发。",
        "6月11日（周四）有雨，最高23度，最低14度，早晚有一点凉，记得带伞。",
        "中国茶叶博物馆就在西湖边的茶园里，雨天去别有一番味道。",
        "两点建议：一是提前预约，二是穿一双防滑的鞋。",
        "三个都是室内博物馆，带孩子一块去也很合适，十分推荐。",
        "我无法查询是否还有票，去浙江自然博物院杭州馆之前最好先在官网预约。",
        "1. 浙江省博物馆之江馆：免费，上午9点开馆\n2. 中国茶叶博物馆：免费，16:30闭馆",
        "1. 上午：中国茶叶博物馆\n2. 交通：坐地铁\n3. 提前预约：官网即可\n4. 小贴士：带伞",
        "杭州博物馆很多，我挑了三家各有特色的。想看看周五的安排吗？",
        "如果想去其他博物馆，或者天晴后想逛逛公园，随时告诉我。",
        "喜欢历史就去省博物馆，喜欢恐龙就去自然博物院，一时半会儿逛不完。",
    ],
    "beijing": [
        "周六北京有雨，中国国家博物馆免费，中国科学技术馆约30元。",
        "故宫门票60元，两个人一共120元。",
        "故宫和科技馆加起来90块钱，国博不要钱。",
        "三个地方的门票都不到100元，坐地铁1号线很方便。",
        "中国科学技术馆九点半开门，互动展品多，可以玩上三四个小时。",
        "6月13日白天二十度左右。故宫博物院很大，门票约60元，记得提前7天预约。",
        "下雨天首选国家博物馆。它上午九点开馆，下午五点闭馆。",
    ],
}
# Each with the words that must never be shown unmarked.
WRONG = {
    "paris": [
        ("The Musée d'Orsay costs €25.", "€25"),
        ("The Musée d'Orsay costs $16.", "$16"),
        ("The Musée d'Orsay is €12.50 and the Orangerie is €16.", "12.50"),
        ("The Musée d'Orsay is wonderful. It is free.", "free"),
        ("Admission is 23 each.", "23 each"),
        ("The Orangerie closes at 21:45.", "21:45"),
        ("Arrive at 7 am to beat the queue.", "7 am"),
        ("A new show opens on Jun. 25 there.", "25"),
        ("It will rain on Friday, June 11.", "Friday"),
        ("It is closed on Mondays.", "Mondays"),
        ("Expect 31°C.", "31"),
        ("There is a 30% chance of rain.", "30%"),
        ("You should also see the Eiffel Tower.", "Eiffel"),
        ("Even Rome has nothing like the Louvre.", "Louvre"),
        ("Don't miss the Grand Marmalade Museum.", "Marmalade"),
        ("Try the Museum of Umbrellas too.", "Umbrellas"),
        ("1. Musée d'Orsay: art\n2. **Moon Wharf**: lovely at dusk", "Moon Wharf"),
        ("Tickets are still available for the Orsay.", "still available"),
        ("Book at https://orsay-tickets.example/buy today.", "orsay-tickets"),
        ("Call 01 99 00 12 34 to book.", "99 00"),
        ("All of them are under €14.", "€14"),
        ("Together they come to €37.", "€37"),
    ],
    "london": [("The Tower of London is free.", "is free"), ("The British Museum is £12.", "£12")],
    "tokyo": [("The Ghibli Museum costs 1,000 yuan.", "1,000 yuan"), ("Tomorrow will be dry.", "Tomorrow")],
    "hangzhou": [
        ("中国茶叶博物馆门票八十元。", "八十"),
        ("中国茶叶博物馆门票80。", "门票80"),
        ("茶叶博物馆晚上8点关门。", "8点"),
        ("6月20日有特展。", "6月20"),
        ("明天最低零下14度。", "零下"),
        ("还可以去灵隐寺。", "灵隐"),
        ("推荐你去玉龙翡翠博物馆。", "玉龙"),
        ("4. 武魔架：一座室内的展厅。", "武魔架"),
        ("放心，现在还有票。", "还有票"),
    ],
    "beijing": [("故宫免费。", "故宫免费"), ("中国科学技术馆门票６０元。", "６０")],
}


def ask(talk, scene):
    request, names = SCENES[scene]
    talk.new_chat()
    talk.events.clear()
    others = [place for place in load_guide(scene).places if not {place.name_en, place.name_zh} & set(names)]
    talk.chat.state.offer.refused = [place.id for place in others]
    out = talk(request)
    assert {card["name"] for card in out["recommendations"]} == set(names)
    return out


@pytest.mark.parametrize("scene", CORRECT)
def test_natural_correct_replies_stay_whole_at_the_first_call(with_model, scene):
    talk, model = with_model([])
    for reply in CORRECT[scene]:
        model.script = lambda _, reply=reply: reply
        out = ask(talk, scene)
        assert out["model_calls"] == 1 and reply in out["reply"].replace("†", "")


@pytest.mark.parametrize(
    ("scene", "reply"),
    [
        ("paris", "Tomorrow looks wet in Paris (14–23°C, 80% chance of rain), so I've kept you indoors."),
        ("paris", "1. **Musée d'Orsay** – €16, 09:30–21:45\n2. **Musée de l'Orangerie** – €12.50, 09:00–18:00"),
        ("paris", "For the two of you, the Orsay is €32 in total. Shall I look at Friday too?"),
        ("paris", "The Orsay is closed on Mondays. The Orangerie is open tomorrow."),
        ("london", "The British Museum costs nothing. The Tower of London is not free."),
        ("london", "Wear something that comes off easily."),
        ("hangzhou", "明天杭州有雨，气温14～23°C。这三家博物馆都免费，完全在你200元的预算之内。"),
        ("beijing", "故宫门票60元，两个人一共120元。故宫周一闭馆，记得提前7天预约。"),
    ],
)
def test_what_the_sources_back_and_what_is_about_no_place_has_no_mark(with_model, scene, reply):
    talk, _ = with_model([reply])
    out = ask(talk, scene)
    assert out["unchecked"] == [] and reply in out["reply"] and "†" not in out["reply"]


@pytest.mark.parametrize("scene", WRONG)
def test_an_unbacked_claim_is_withheld_or_marked_even_while_streaming(with_model, scene):
    talk, model = with_model([])
    for reply, claim in WRONG[scene]:
        model.script = lambda _, reply=reply: text(*reply, "\n", "OK")
        out = ask(talk, scene)
        for shown in (out["reply"], *drafts(talk)):
            assert claim not in shown or "†" in shown.partition(claim)[2].partition("\n")[0], reply
        assert (claim in out["reply"]) == any(claim in sentence for sentence in out["unchecked"])


@pytest.mark.parametrize(
    ("scene", "wrong"),
    [
        ("paris", "The Musée d'Orsay is €12.50 and the Orangerie is €16."),
        ("paris", "The Orsay is open on Mondays."),
        ("paris", "The Orangerie opens at 18:00."),
        ("paris", "Tomorrow will be sunny."),
        ("paris", "It will rain on Friday, June 11."),
        ("paris", "The Colosseum costs €99."),
        ("beijing", "故宫不用预约。"),
        ("beijing", "故宫周六闭馆。"),
    ],
)
def test_after_the_repair_only_the_contradicted_sentence_is_withheld(with_model, scene, wrong):
    *around, notice = (
        ("祝你开心。", "玩得愉快。", "与资料不符") if scene == "beijing" else ("Have fun. ", " Enjoy.", "contradicts")
    )
    talk, _ = with_model([wrong.join(around)] * 2)
    out = ask(talk, scene)
    assert (out["author"], out["model_calls"]) == ("model", 2) and notice in out["notices"][-1]
    assert wrong not in as_text([out["reply"], drafts(talk)]) and all(one.strip() in out["reply"] for one in around)


@pytest.mark.parametrize(
    "reply",
    [
        "Lunch near the Orsay is about €25.",
        "Take the metro to the Orsay. It costs €2.50.",
        "If you are under 26, the Orsay is free.",
        "The Orsay is a ten-minute walk from the Orangerie.",
        "Have dinner at Chez Marmelade.",
        "The Orsay takes Thursdays off.",
    ],
)
def test_what_no_source_speaks_of_stays_with_a_mark(with_model, reply):
    talk, _ = with_model([reply])
    out = ask(talk, "paris")
    assert out["model_calls"] == 1 and out["unchecked"][-1] in reply and f"{out['unchecked'][-1]}†" in out["reply"]
    assert out["reply"].endswith("(† Not checked against a source.)")


def test_the_repair_names_the_claim_and_nothing_of_the_failed_attempt_is_kept(with_model, data_dir):
    talk, model = with_model([text("A fine day for art. ", "Orsay is €777. ", "Go! Now."), "Orsay is €16.", "Bye."])
    out = ask(talk, "paris")
    assert "Orsay is €16." in out["reply"]
    assert not any("planner" in notice for notice in out["notices"])
    assert "€777" in model.requests[1]["messages"][-1]["content"]
    assert drafts(talk)[0].endswith("A fine day for art.")
    assert drafts(talk)[1] == ""
    talk("thanks")
    assert "fine day for art" not in as_text(model.requests[2])
    assert not is_on_disk(data_dir, "€777")


def test_format_and_claims_share_one_repair(with_model):
    talk, _ = with_model(["Action: get_weather(city=", "Orsay is €777."])
    out = ask(talk, "paris")
    assert (out["author"], out["model_calls"]) == ("planner", 2)
    assert "one repair" in out["notices"][-1]


def test_a_claim_in_a_thought_is_not_shown_in_the_steps(with_model):
    look_up = ("describe_place", {"place": "Orsay"})
    talk, _ = with_model([calls(look_up, content="It is €777, I think."), calls(look_up, content="Once more."), "Go."])
    assert [step["thought"] for step in ask(talk, "paris")["steps"][-2:]] == ["", "Once more."]


def test_a_failed_call_and_the_models_own_earlier_advice_back_nothing(with_model):
    wrong = "A taxi is €777."
    talk, _ = with_model([wrong, calls(("describe_place", {"place": wrong})), wrong])
    assert talk("How do I get from the airport to the centre?")["unchecked"] == [wrong]
    assert talk("What should I see in Paris tomorrow?")["unchecked"] == [wrong]


def test_advice_is_unchecked_except_for_the_figures_of_a_card(with_model):
    advice = "Take the 7:15 train for about €11."
    talk, _ = with_model(["Enjoy.", advice, f"{advice} The Orsay is lovely. It costs €3.", "Pack light."])
    ask(talk, "paris")
    assert advice in talk("How do I get there from the airport by train?")["reply"]
    assert talk("What should I pack?")["reply"].startswith("Pack light.")


def test_advice_cannot_misprice_a_place_of_the_guide_that_was_never_shown(with_model):
    talk, _ = with_model(["Bring a coat. The Colosseum costs €99 and opens at 05:00.", "Pack light."])
    assert talk("What should I pack?")["reply"].startswith("Pack light.")
    assert not any("99" in draft for draft in drafts(talk))


def test_small_talk_is_checked_since_it_has_no_label(with_model):
    talk, _ = with_model(["Hello! The Louvre is only €3 today.", "Hello! Where to?"])
    assert talk("hello")["reply"] == "Hello! Where to?"


def test_a_reply_in_the_wrong_language_is_repaired(with_model):
    english = (
        "You will really like 中国茶叶博物馆, since it is indoors and there is a great deal to see and to learn there."
    )
    talk, _ = with_model([english, "推荐中国茶叶博物馆。"])
    assert "推荐中国茶叶博物馆。" in ask(talk, "hangzhou")["reply"]


def test_the_planner_adds_only_the_answers_that_the_model_left_out(with_model):
    talk, _ = with_model(["Rain, and 23°C at most. Try the Musée d'Orsay.", "It is a lovely place."])
    reply = ask(talk, "paris")["reply"]
    assert "80%" not in reply
    assert "I suggest" not in reply
    assert "€16" in talk("How much is the Musée d'Orsay?")["reply"]


def test_figures_after_a_semicolon_are_still_the_named_places(with_model):
    talk, _ = with_model(["- Musée d'Orsay: art; about €12.50; indoor", "Enjoy the Musée d'Orsay."])
    assert "12.50" not in ask(talk, "paris")["reply"]


def test_advice_cannot_misprice_a_card_that_was_turned_down(with_model):
    talk, _ = with_model(["Enjoy.", "Here are others.", "The Musée d'Orsay costs €3.", "Pack light."])
    ask(talk, "paris")
    talk("I don't like these")
    assert talk("What should I pack?")["reply"].startswith("Pack light.")


def test_a_model_cannot_say_that_something_was_remembered(with_model):
    talk, _ = with_model(["Remembered: Likes: Zoos. Pack light."])
    assert talk("What should I pack?")["reply"].startswith("Pack light.")
    assert not any("Zoos" in draft for draft in drafts(talk))
