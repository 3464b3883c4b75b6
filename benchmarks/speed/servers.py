"""The model and the tools on loopback, each as slow as it is told to be."""

import re
from collections.abc import Callable
from datetime import date

from tests.support import model_server, services
from tests.support.loopback import Reply, Request, Server
from tests.support.pictures import tile_server, wikimedia
from travel_agent.common.folding import has_chinese
from travel_agent.places.cities import find_city
from travel_agent.places.guide import load_guide
from travel_agent.settings.providers import HOSTED_LIMITS
from travel_agent.settings.values import Keys, Origins, Settings

KEYS = Keys(tavily="tvly-loopback")
ASK_ADVICE = {"en": "How should I pack for a long train journey?", "zh": "坐长途火车该怎么收拾行李？"}
_CARD_REPLIES = {
    "en": "These suit the day and what you like. Tell me which one appeals to you, or ask for others.",
    "zh": "这几处都合你的喜好，也适合那天去。告诉我你想去哪一处，或者让我再换几个。",
}
# A heading, a line and what fills it. No two lines are alike, since a model that repeats itself is cut off.
_ADVICE = {
    "en": ("## Packing", "- Keep **your {}** at the top of {}, and roll your clothes to save room.",
           "charger|water|scarf|snacks|book|earplugs|towel|slippers", "the bag|the case|the pack|the tote"),
    "zh": ("## 收拾行李", "- 把**最先要用的{}**放在{}的最上面，衣服卷起来放，更省地方。",
           "充电器|水杯|围巾|零食|书|耳塞|毛巾|拖鞋", "背包|箱子|挎包|手提袋"),
}  # fmt: skip
_SIGHTS = ("Old Harbour Museum", "Castle Gardens", "Market Hall", "River Tower")


class Servers:
    """The model spends `model_seconds` on each reply, streaming word by word through the second half."""

    def __init__(self, today: date, *, model_seconds: float = 0, tool_seconds: float = 0) -> None:
        self._model_seconds = model_seconds
        self._tool_seconds = tool_seconds
        self._servers: list[Server] = []
        self.model = model_server.FakeModel(self._serve, self._reply)
        self.origins = Origins(
            weather=self._serve_tool(services.open_meteo(today)),
            tavily=self._serve_tool(services.tavily("Where to go, and when.")),
            wikivoyage=self._serve_tool(_any_city_page),
            tiles=self._serve(tile_server()).url,
            **dict.fromkeys(("wikipedia", "commons"), self._serve(wikimedia(_article_positions())).url),
        )

    def settings(self, *, with_model: bool) -> Settings:
        if with_model:
            return self.model.settings(origins=self.origins, prompt_tokens=HOSTED_LIMITS.prompt_tokens)
        return Settings(offline=True, origins=self.origins)

    def close(self) -> None:
        for server in self._servers:
            server.close()

    def _serve(self, respond: Callable[[Request], object]) -> Server:
        self._servers.append(Server(respond))
        return self._servers[-1]

    def _serve_tool(self, respond: Callable[[Request], object]) -> str:
        return self._serve(lambda request: Reply(respond(request), delay=self._tool_seconds)).url

    def _reply(self, request: dict) -> model_server.Stream:
        """Calls each tool whose result the turn still lacks, one at a time, and then answers."""
        messages = request["messages"]
        asked = max(index for index, message in enumerate(messages) if message["role"] == "user")
        question = messages[asked]["content"]
        lang = "zh" if has_chinese(question) else "en"
        if ASK_ADVICE[lang] in question:
            return model_server.text(*_words(_advice(lang)), delay=self._model_seconds / 200)
        called = {call["function"]["name"] for message in messages[asked:] for call in message.get("tool_calls", ())}
        city = re.search(r"What should I see in (.+) tomorrow", question)
        for tool in ("get_weather", "get_attraction"):
            if city and tool not in called:
                return model_server.calls((tool, {"city": city[1]}), wait=self._model_seconds)
        words, half = _words(_CARD_REPLIES[lang]), self._model_seconds / 2
        return model_server.text(*words, wait=half, delay=half / len(words))


def _article_positions() -> dict[str, tuple[float, float]]:
    places = (
        place for key in ("london", "beijing", "tokyo", "kyoto", "osaka", "seoul") for place in load_guide(key).places
    )
    return {place.wikipedia or place.name_en: (place.latitude, place.longitude) for place in places}


def _advice(lang: str) -> str:
    heading, line, things, bags = _ADVICE[lang]
    lists = ("\n".join(line.format(thing, bag) for thing in things.split("|")) for bag in bags.split("|"))
    return "\n\n".join(f"{heading}\n\n{lines}" for lines in lists)


def _words(text: str) -> list[str]:
    return re.findall(r"(?:[!-~]+|\S{1,2})\s*", text)


def _any_city_page(request: Request) -> object:
    title = request.query.get("titles", "").split("|")[0]
    if (city := find_city(title)) is None:
        return services.wikivoyage({})(request)
    sights = "".join(services.listing(name, lat=city.latitude, long=city.longitude) for name in _SIGHTS)
    return services.wikivoyage({title: services.city_page(city.latitude, city.longitude, see=sights)})(request)
