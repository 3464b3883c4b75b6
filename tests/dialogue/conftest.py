import threading

import pytest

from tests.support.model_server import FakeModel
from tests.support.services import open_meteo
from tests.support.talk import NOW
from travel_agent.settings.values import Origins


@pytest.fixture
def with_model(serve, start_talk):
    """`with_model(script)` gives a talk and its strict model, on a rainy day of 14 to 23°C.

    `talk.weather` is the weather server, which answers only while `talk.weather_may_answer` is set.
    """
    models, gates = [], []

    def start(script, *, takes_tools=True, origins=None, keys=None, lang="en", **settings):
        forecast, gate = open_meteo(NOW.date(), code=63, chance=80), threading.Event()
        gate.set()
        weather = serve(lambda request: gate.wait(5) and forecast(request))
        model = FakeModel(serve, script, takes_tools=takes_tools)
        origins = Origins(weather=weather.url, **(origins or {}))
        talk = start_talk(model.settings(origins=origins, **settings), keys, lang=lang)
        talk.weather, talk.weather_may_answer = weather, gate
        models.append(model)
        gates.append(gate)
        return talk, model

    yield start
    for gate in gates:
        gate.set()
    assert not [fault for model in models for fault in model.rejections]
