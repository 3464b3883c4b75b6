"""The assistant beside a plain sequential ReAct loop, on the same servers."""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

import httpx
import openai

from benchmarks.speed.figures import Effort, Figure, compare
from benchmarks.speed.messages import guide_cities
from benchmarks.speed.servers import KEYS, Servers
from benchmarks.speed.turns import time_turn
from tests.support.talk import NOW, Talk
from travel_agent.places.cities import all_cities
from travel_agent.places.guide import find_guide
from travel_agent.replies.events import CardsFound

_QUESTION = "What should I see in {city} tomorrow?"
_TOOLS = [
    {"type": "function", "function": {"name": name, "parameters": {"properties": {"city": {"type": "string"}}}}}
    for name in ("get_weather", "get_attraction")
]


class PlainLoop:
    """Asks the model, runs the tool that it names, and asks again. It checks and stores nothing."""

    def __init__(self, servers: Servers) -> None:
        self._origins = servers.origins
        self._web = httpx.Client(trust_env=False)
        http = openai.DefaultHttpx2Client(trust_env=False)
        self._model = openai.OpenAI(base_url=servers.model.url, api_key="none", http_client=http)

    def time_answer(self, question: str) -> float:
        """In milliseconds."""
        started, messages = time.perf_counter(), [{"role": "user", "content": question}]
        while True:
            with self._model.chat.completions.stream(model="fake", messages=messages, tools=_TOOLS) as stream:
                message = stream.get_final_completion().choices[0].message
            messages.append({**message.to_dict(exclude_none=True), "role": "assistant"})
            if not message.tool_calls:
                assert [each["role"] for each in messages[1:]] == ["assistant", "tool"] * 2 + ["assistant"]
                return 1000 * (time.perf_counter() - started)
            for call in message.tool_calls:
                result = self._run_tool(call.function.name, **json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    def close(self) -> None:
        self._web.close()
        self._model.close()

    def _run_tool(self, name: str, city: str) -> str:
        if name == "get_weather":
            return self._web.get(f"{self._origins.weather}/v1/forecast", params={"city": city}).text
        return self._web.post(f"{self._origins.tavily}/search", json={"query": city}).text


def measure_race(folder: Path, effort: Effort) -> Iterator[Figure]:
    """Each question names a new city, so no cache helps. Each side's first answer loads its libraries, untimed."""
    groups = {"guide city": guide_cities(), "other city": [city for city in all_cities() if not find_guide(city)]}
    with (
        closing(Servers(NOW.date(), model_seconds=effort.model_seconds, tool_seconds=effort.tool_seconds)) as servers,
        closing(Talk(folder, servers.settings(with_model=True), KEYS)) as talk,
        closing(PlainLoop(servers)) as plain,
    ):
        for name, cities in groups.items():
            questions = [_QUESTION.format(city=city.name_en) for city in cities[: effort.races + 1]]
            laps = [(plain.time_answer(question), *_time_assistant(talk, question)) for question in questions][1:]
            base, cards, whole = map(median, zip(*laps, strict=True))
            yield compare(f"Cards beside plain ReAct, {name}", cards, base, "ms", 0.15)
            yield compare(f"Whole answer beside plain ReAct, {name}", whole, base, "ms", 0.45)


def _time_assistant(talk: Talk, question: str) -> tuple[float, float]:
    """Milliseconds to the cards, and to the stored answer."""
    talk.new_chat()
    shown: list[float] = []
    talk.chat.listen(lambda event: isinstance(event, CardsFound) and event.cards and shown.append(time.perf_counter()))
    started = time.perf_counter()
    whole = time_turn(talk, question)
    answer = talk.events[-1].answer
    assert (answer.author, len(answer.cards), answer.forecast.source) == ("model", 3, "open-meteo"), answer
    return 1000 * (shown[0] - started), whole
