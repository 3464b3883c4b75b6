"""The core's wording in both languages, from `resources/texts/<area>.toml`."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

from travel_agent.common.bundle import resource_path

Lang = Literal["zh", "en"]
LANGS: tuple[Lang, ...] = ("zh", "en")


@cache
def load_area(area: str) -> dict[str, dict[Lang, str | dict[str, str]]]:
    import tomllib  # Late: the window shows without it.

    return tomllib.loads(resource_path("texts", f"{area}.toml").read_text(encoding="utf-8"))


def say(lang: Lang, text_id: str, /, **values: object) -> str:
    """Word `area.name`. A value may itself be a `Message`, and `count` chooses among plural forms."""
    area, _, name = text_id.partition(".")
    worded = {key: value.render(lang) if isinstance(value, Message) else value for key, value in values.items()}
    text = load_area(area)[name][lang]
    if isinstance(text, dict):
        from babel import Locale

        text = text[Locale(lang).plural_form(float(str(values["count"])))]
    return text.format(**worded)


def join_words(lang: Lang, words: Iterable[str]) -> str:
    return ("、" if lang == "zh" else ", ").join(words)


def join_sentences(lang: Lang, sentences: Iterable[str]) -> str:
    return ("" if lang == "zh" else " ").join(sentence for sentence in sentences if sentence)


class Message:
    """Something to tell the user, made where their language is not known."""

    def __init__(self, text_id: str, /, **values: object) -> None:
        self.text_id = text_id
        self.values = values

    def render(self, lang: Lang) -> str:
        return say(lang, self.text_id, **self.values)

    def __repr__(self) -> str:
        return f"Message({self.text_id!r}, {self.values!r})"


class RefusalError(Exception):
    """Bad input or a failing environment, never a bug: shown without a traceback, and nothing has changed."""

    def __init__(self, text_id: str, /, **values: object) -> None:
        super().__init__(text_id)
        self.message = Message(text_id, **values)

    def __str__(self) -> str:
        return self.message.render("en")
