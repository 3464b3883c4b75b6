"""Places in the excerpt of a web page. Only an entry that begins with a proper name of a sight counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from travel_agent.common.folding import fold_name, fold_text, has_chinese
from travel_agent.places.cities import find_city
from travel_agent.places.free_text import guess_categories, guess_indoor, place_words, read_price_and_hours
from travel_agent.places.merging import place_id
from travel_agent.places.place import City, Place
from travel_agent.places.sources.base import by_language, shorten

# Excerpts often lose their line breaks, so a list's marks start an entry anywhere.
_ENTRY_START = re.compile(
    r"\n|#{1,6} |[•·▪] |(?:^|(?<=[\s。；;：:！]))(?:\d\d?[.)] |\d\d?[、.．）](?!\d)|[一二三四五六七八九十]、|[-*] )"
)
_SENTENCE_END = re.compile(r"(?<=[。！？；])|(?<=[.!?] )(?<!St\. )(?<!Mt\. )(?<![ap]\.m\. )")
_WORD = r"(?:St\.|Mt\.|[A-ZÀ-Þ][\w'’-]*)"
_ENGLISH_NAME = re.compile(
    rf"(?:(?:Visit|Explore|Tour|See) )?(?:[Tt]he )?"
    rf"(?P<name>{_WORD}(?: (?:(?:of|the|and|de|du|del|&) ){{0,2}}{_WORD}){{1,7}})"
    r"(?=$| ?[:.,(|]| [-–—] | (?:is|was|has|offers|houses|features|holds|boasts|sits|stands|showcases|opens)\b)"
)
_CHINESE_NAME = re.compile(r"【?(?P<name>[\u3400-\u9fff]{2,16}?)(?=$|[】：:（(，,。 |—-]|是|位于|坐落|始建|门票)")
_ANY_NAME = re.compile(rf"{_WORD}(?: (?:of )?{_WORD}){{0,7}}")
_PRICE = re.compile(
    r"(?:\b(?:admission|entry|entrance|tickets?|price)\b|门票|票价)(?=.{0,30}(?:\d|free|免))"
    r"|free (?:admission|entry)|免费(?:开放|参观)"
)
_HOURS = re.compile(
    r"(?:\b(?:opening hours|hours ?:|open\b)|开放时间|营业时间)(?=.{0,40}(?:\d[:点]|\d ?[ap]\.?m|24|全天))"
)
_CLOSING = re.compile(r"\bclosed\b|闭馆|闭园|休馆")
_CONDITION = re.compile(
    r"^(?:on|for|in|during|after|before|with|if)\b|day|child|student|周|[旺淡夏冬]季|儿童|学生|老人|凭|夜"
)
_SHUT = re.compile(r"(?:permanently|temporarily|currently|now) closed|closed (?:for|until|since|down)|暂停|已关闭|停业")


@dataclass(frozen=True)
class Excerpt:
    title: str
    url: str
    text: str


def places_in(excerpt: Excerpt, city: City) -> list[Place]:
    page = fold_name(excerpt.title + excerpt.text)
    if not any(fold_name(name.partition(",")[0]) in page for name in (city.name_en, city.name_zh) if name):
        return []
    return [
        _place(name, sentences, excerpt, city)
        for name, sentences in _entries(excerpt.text, city)
        if not _SHUT.search(fold_text(" ".join(sentences))) and not _is_elsewhere(name, sentences, city)
    ]


def sentences_of(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def mentions_a_sight(text: str) -> bool:
    nouns = _words("nouns")
    if any(noun in text for noun in nouns if len(noun) > 1 and not noun.isascii()):
        return True
    return any(word.lower() in nouns for name in _ANY_NAME.findall(text) for word in name.split())


def _entries(text: str, city: City) -> Iterator[tuple[str, list[str]]]:
    """Each name with the sentences about it. They end where a list goes on or another sight comes up."""
    name, about, is_open = "", list[str](), False
    for block in _ENTRY_START.split(text.replace("**", "")):
        for index, sentence in enumerate(sentences_of(block)):
            if found := _leading_name(sentence, city):
                if name:
                    yield name, about
                name, about, is_open = found[0], [], True
                sentence = found[1]
            elif not _is_fact(sentence) and ((index == 0 and about) or _is_title(sentence)):
                is_open = False
            is_open = is_open and not mentions_a_sight(sentence.replace(name, ""))
            if is_open and sentence:
                about.append(sentence)
    if name:
        yield name, about


def _is_title(sentence: str) -> bool:
    """Such as the next entry of a list, under a name that was not recognised."""
    is_short = len(sentence) < 8 or bool(re.match(r"[^:：]{1,40}[:：]|.{1,30}[^.。!！；]$", sentence))
    return is_short and not _CLOSING.search(fold_text(sentence))


def _is_fact(sentence: str) -> bool:
    return any(cue.match(fold_text(sentence)) for cue in (_PRICE, _HOURS, _CLOSING))


def _leading_name(sentence: str, city: City) -> tuple[str, str] | None:
    """The name that the sentence begins with, and what it says of it."""
    match = (_CHINESE_NAME if has_chinese(sentence[:2]) else _ENGLISH_NAME).match(sentence)
    if not match or not _is_sight(match["name"], city):
        return None
    rest = sentence[match.end() :].strip()
    if match["name"][-1] in "山湖塔" and rest[:1] in ("，", "。", ","):
        return None  # Many idioms and clauses end so.
    is_clause = bool(rest) and (rest[0].isalpha() or rest[0] in "(（")
    return match["name"], sentence if is_clause else rest.lstrip("】:：.。,，|-–— ")


def _is_sight(name: str, city: City) -> bool:
    folded = fold_text(name)
    nouns, vague = _words("nouns"), _words("vague")
    if has_chinese(name):
        noun = max((noun for noun in nouns if folded.endswith(noun)), key=len, default="")
        stem = folded.removesuffix(noun)
        if not noun or name == city.name_zh or any(word in stem for word in _words("prose") if not word.isascii()):
            return False
        return len(stem) >= (1 if len(noun) == 1 else 2) and stem not in vague and (len(noun) > 1 or len(stem) <= 4)
    words = folded.split()
    head = words[words.index("of") - 1] if "of" in words else words[-1]
    if not (head in nouns or words[0] in ("lake", "mount", "mt.", "fort")) or set(words) & _words("prose"):
        return False
    if "and" in words and sum(word in nouns for word in words) > 1:
        return False  # Two places in one heading.
    return any(word not in nouns and word not in vague for word in words)


def _is_elsewhere(name: str, sentences: list[str], city: City) -> bool:
    """Pages compare with sights of other cities, which tend to carry that city's name or follow "in"."""
    said = re.findall(r"(?:\bin |位于)([A-Z]\w+(?: [A-Z]\w+)?|[\u3400-\u9fff]{2})", " ".join(sentences[:1]))
    others = (find_city(text) for text in (name[:2] if has_chinese(name) else name.split()[0], *said))
    return any(other and other.key != city.key and other.name_zh != city.name_zh for other in others)


def _place(name: str, sentences: list[str], excerpt: Excerpt, city: City) -> Place:
    price, hours = shorten(_fact(_PRICE, sentences)), shorten(_hours_text(sentences))
    description = next(
        (text for text in sentences if not _PRICE.search(fold_text(text)) and not _HOURS.search(fold_text(text))), ""
    )
    return Place(
        id=place_id(city, name),
        city=city.key,
        **by_language("name", name),
        **by_language("why", shorten(description)),
        **read_price_and_hours(price, hours, city.currency),
        categories=guess_categories(name),
        indoor=guess_indoor(name),
        source="tavily",
        source_url=excerpt.url,
    )


def _fact(cue: re.Pattern[str], sentences: list[str]) -> str:
    """From the clause with the cue up to the other fact. A condition stays in, so that the text will not parse."""
    for sentence in sentences:
        folded = fold_text(sentence)
        if match := cue.search(folded):
            start = max(folded.rfind(mark, 0, match.start()) for mark in ",;:") + 1
            other = (_HOURS if cue is _PRICE else _PRICE).search(folded)
            if _CONDITION.search(folded, 0, min(start, other.start()) if other else start):
                start = 0
            end = other.start() if other and other.start() > match.start() else None
            return sentence[start:end].strip(" ,，;；.。")
    return ""


def _hours_text(sentences: list[str]) -> str:
    """With the closing days, which often have a sentence of their own."""
    hours = _fact(_HOURS, sentences)
    closing = (text for text in sentences if _CLOSING.search(fold_text(text)) and not (hours and hours in text))
    return "; ".join(text.strip(" ;；.。") for text in (hours, *closing) if text)


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(place_words()["names"][name])
