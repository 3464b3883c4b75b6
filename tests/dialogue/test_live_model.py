"""A conversation through a real model server. Opt in with LIVE_MODEL_URL=http://127.0.0.1:8080/v1.

LIVE_MODEL names the model, where the server has several. `pytest -s` shows what it wrote.
"""

import os
import time

import pytest

from tests.support.services import open_meteo
from tests.support.talk import NOW
from travel_agent.settings.values import Origins, Settings

URL = os.environ.get("LIVE_MODEL_URL")
pytestmark = [pytest.mark.skipif(not URL, reason="LIVE_MODEL_URL names no server"), pytest.mark.timeout(3600)]
CONVERSATIONS = {
    "en": (
        "What should I see in Paris tomorrow? I like museums and my budget is 20 euros",
        "How much is the second one?",
        "I don't like these",
        "What should I pack?",
    ),
    "zh": ("明天杭州去哪儿玩？我喜欢博物馆，我的预算一般是200", "第二个多少钱？", "这些都不喜欢", "需要带什么衣服？"),
}


@pytest.mark.parametrize("lang", CONVERSATIONS)
def test_whatever_the_model_writes_the_user_gets_the_planners_cards(serve, start_talk, lang):
    origins = Origins(weather=serve(open_meteo(NOW.date(), code=63, chance=80)).url)
    settings = Settings(base_url=URL, model=os.environ.get("LIVE_MODEL", "local"), origins=origins)
    live = start_talk(settings, lang=lang, profile="live")
    planner = start_talk(Settings(origins=origins), lang=lang, profile="planner")
    for message in CONVERSATIONS[lang]:
        began = time.monotonic()
        out, expected = live(message), planner(message)
        print(f"\n> {message}\n{out['reply']}\n{out['notices']}")
        print(f"{out['author']}, {out['model_calls']} calls, {time.monotonic() - began:.0f} s")
        assert out["reply"]
        assert 1 <= out["model_calls"] <= 8
        assert "could not be reached" not in str(out["notices"])
        assert out["author"] == "model" or out["notices"]
        for field in ("recommendations", "request", "referent", "preferences"):
            assert out[field] == expected[field]
