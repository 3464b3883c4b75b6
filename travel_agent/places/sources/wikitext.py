"""Sights, restaurants and hotels from the text of a Wikivoyage page, in either edition."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from typing import Any

from pydantic import Field

from travel_agent.common.folding import fold_text, has_chinese
from travel_agent.common.record import Record
from travel_agent.common.texts import Lang
from travel_agent.common.web import web_address
from travel_agent.places.free_text import guess_categories, guess_indoor, read_price_and_hours
from travel_agent.places.guide import Area
from travel_agent.places.merging import place_id
from travel_agent.places.place import City, Located, Place
from travel_agent.places.sources.base import MAX_NAME_LENGTH, by_language, shorten
from travel_agent.places.sources.fame import PageSigns

_SECTIONS = {
    "see": re.compile(r"see\b|sights|景点|观光|名胜|游览|^看$"),
    "do": re.compile(r"do$|活动|^玩$"),
    "eat": re.compile(r"eat\b|饮食|用餐|餐饮|美食|^吃$"),
    "sleep": re.compile(r"sleep|住宿|^住$"),
}
_HEADING = re.compile(r"^(={2,6})([^=\n]{1,200})={2,6}[ \t]*$", re.MULTILINE)
_OCCASIONS = re.compile(r"event|festival|annual|sport|tours|learn|节庆|节日|庆典|赛事")
_SHUT = re.compile(
    r"(?:permanently|temporarily|currently|now) closed|closed (?:permanently|indefinitely|since|down|until)"
    r"|closed for (?:renovation|restoration|refurbishment|repair)|(?:永久|暂时|已经?)(?:关闭|闭馆|停业|拆除)|暂停开放"
)
# Those who sell an activity or a ride are no sights.
_SELLER = re.compile(
    r"\b(?:tours?|travel|school|courses?|class(?:es)?|lessons?|academy|rentals?|hire|massage|spa|yoga|gym|fitness"
    r"|div(?:e|ing)|adventures?|safaris|trekking|rafting|paragliding|sky ?div\w+|surf\w*|kayak\w*|golf|cook(?:ing|ery)"
    r"|charters?|heli\w+|bus|shuttle|taxi|cinemas?|bowling|karting|paintball|muay thai|boxing|zip ?lin\w+|bungy|bungee"
    r"|club|care|camp|farm ?stay)\b|旅行社|培训|租[车赁]|按摩"
)
_BOLD = re.compile(r"'{3}([^'\n](?:[^'\n]|'(?!'')){2,90})'{3}")
_TRANSPORT = re.compile(r"(?:站|机场|station|airport|terminal)$")
_GEO = re.compile(r"\{\{ ?geo ?\| ?(-?\d{1,2}(?:\.\d+)?) ?\| ?(-?\d{1,3}(?:\.\d+)?)", re.IGNORECASE)
_LISTING_POINT = re.compile(r"\blat ?= ?(-?\d{1,2}\.\d+)\s{0,3}\| ?long ?= ?(-?\d{1,3}\.\d+)")
_CITY_STATUS = re.compile(r"\{\{ ?(?:outline|usable|guide|star) ?city|\{\{ ?(?:大纲|可用|指南|明星)城市", re.IGNORECASE)
_DISAMBIGUATION = re.compile(r"\{\{ ?(?:disamb|消歧[义義])", re.IGNORECASE)
_LINK = re.compile(r"\[\[([^\[\]|#\n]{1,100})")
_REGION_ENTRY = re.compile(r"region\d+(?:name|items) ?=([^\n]{0,1000})")
_VARIANTS = re.compile(r"-\{([^{}]{0,300})\}-")
_UNITS = ("km", "m", "ft", "mi", "ha")
_LISTING = re.compile(r"\{\{\s{0,9}(?:see|do|eat|sleep|listing|marker)\s{0,9}\|", re.IGNORECASE)
_MAX_LISTING_LENGTH = 8000


@dataclass(frozen=True)
class Page:
    title: str
    url: str
    text: str

    @property
    def is_city(self) -> bool:
        return bool(_CITY_STATUS.search(self.text))

    @property
    def is_disambiguation(self) -> bool:
        return bool(_DISAMBIGUATION.search(self.text))

    @property
    def introduction(self) -> str:
        return self.text.partition("\n==")[0]

    @property
    def centre(self) -> Located:
        """Its own coordinates, else the middle of its listings, else none."""
        points = _GEO.findall(self.text) or _LISTING_POINT.findall(self.text)
        if not points:
            return Located()
        return _point(*(median(float(point[axis]) for point in points) for axis in (0, 1)))

    def districts(self) -> list[str]:
        """Titles of its subpages, and of the boroughs in a city's list of regions."""
        listed = _LINK.findall(" ".join(_REGION_ENTRY.findall(self.text))) if self.is_city else []
        below = [link for link in _LINK.findall(self.text) if link.startswith(("/", f"{self.title}/"))]
        titles = (self.title + link.rstrip("/") if link.startswith("/") else link for link in listed + below)
        return list(dict.fromkeys(title.replace("_", " ").strip() for title in titles if ":" not in title))


class Listings(Record):
    """What one page lists."""

    title: str
    url: str
    places: tuple[Place, ...] = ()
    scores: dict[str, float] = Field(default_factory=dict)  # Of fame, by the page's own signs.
    eat: tuple[Area, ...] = ()
    stay: tuple[Area, ...] = ()


def read_listings(page: Page, city: City, edition: Lang) -> Listings:
    """Slow for a long page: call it off the event loop."""
    places: list[Place] = []
    areas: dict[str, list[Area]] = {"eat": [], "sleep": []}
    signs, scores = PageSigns(page.text, city), dict[str, float]()
    for section, heading, text in _sections(page.text):
        listed = list(_listings(text, section))
        for fields in (*listed, *(_bold_names(text) if section == "see" else ())):
            area = _area(fields, page, edition)
            if area is None or _SHUT.search(fold_text(" ".join(fields.values()))):
                continue
            if fields["type"] in areas:
                areas[fields["type"]].append(area)
            elif place := _place(area, fields, heading, city):
                places.append(place)
                score = signs.score(
                    place, fields["content"], has_article=bool(fields.get("wikipedia") or fields.get("wikidata"))
                )
                scores[place.id] = max(
                    scores.get(place.id, 0), score - (fields["type"] == "do") - 0.5 * (fields not in listed)
                )
    return Listings(title=page.title, url=page.url, places=places, scores=scores, eat=areas["eat"], stay=areas["sleep"])


def _sections(text: str) -> Iterator[tuple[str, str, str]]:
    """For each run of text in a wanted section: that section, the nearest subheading and the text."""
    first, *commented = text.split("<!--")
    _, *parts = _HEADING.split(first + "".join(part.partition("-->")[2] for part in commented))
    section, subheadings = None, dict[int, str]()
    for marks, title, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        title = fold_text(title).strip()
        if len(marks) == 2:
            section = next((name for name, words in _SECTIONS.items() if words.search(title)), None)
            title = ""
        subheadings = {level: above for level, above in subheadings.items() if level < len(marks)} | {len(marks): title}
        if section and not (section in ("see", "do") and _OCCASIONS.search(" ".join(subheadings.values()))):
            yield section, title, body


def _listings(text: str, section: str) -> Iterator[dict[str, str]]:
    for template in _templates(text):
        kind = str(template.name).strip().lower()
        kind = "listing" if kind == "marker" else kind
        if kind in (*_SECTIONS, "listing"):
            fields = {str(field.name).strip().lower(): _plain(field.value) for field in template.params}
            fields["type"] = (fields.get("type", "").lower() or section) if kind == "listing" else kind
            fields["content"] = fields.get("content") or fields.get("description", "")
            is_station = kind == "listing" and _TRANSPORT.search(fold_text(fields.get("name", "")))
            if fields["type"] in _SECTIONS and not is_station:
                yield fields


def _bold_names(text: str) -> Iterator[dict[str, str]]:
    """Many pages name their sights in bold, in prose or in a plain list."""
    import mwparserfromhell

    for line in (line[:_MAX_LISTING_LENGTH] for line in text.splitlines()):
        if line.lstrip("* ").startswith(("|", "{{", "[[File", "[[Image")):
            continue
        for bold in _BOLD.finditer(line):
            name = _plain(mwparserfromhell.parse(bold[1])).strip(" .,:")
            opens_item = re.fullmatch(r"\*+ ?(?:The )?", line[: bold.start()])
            is_name = has_chinese(name) or (name[:1].isupper() and len(name.split()) <= 6)
            if (
                is_name
                and (guess_categories(name) or (opens_item and " " in name))
                and not re.search(r"\b(?:Pass|Card)\b|^\w+s$", name)
            ):
                sentence = line[bold.start() if opens_item else line.rfind(". ", 0, bold.start()) + 1 :][:600]
                yield {
                    "type": "see",
                    "name": name,
                    "content": _plain(mwparserfromhell.parse(sentence, skip_style_tags=True)),
                }


def _templates(text: str) -> Iterator[Any]:
    """The parser takes quadratic time over unclosed brackets, so it is given one whole listing at a time."""
    import mwparserfromhell

    opened = []
    for bracket in re.finditer(r"\{\{|\}\}", text):
        if bracket[0] == "{{":
            opened.append(bracket.start())
        elif opened and _LISTING.match(text, start := opened.pop()) and bracket.end() - start <= _MAX_LISTING_LENGTH:
            parsed = mwparserfromhell.parse(text[start : bracket.end()], skip_style_tags=True)
            yield from parsed.ifilter_templates(recursive=False)


def _plain(value: Any) -> str:
    """A parsed field as the reader sees it. What a template would fetch from elsewhere is left out."""
    from mwparserfromhell import nodes

    pieces = []
    for node in value.nodes:
        if isinstance(node, nodes.Template):
            pieces.append(_template_text(str(node.name).strip(), [_plain(field.value) for field in node.params]))
        elif isinstance(node, nodes.Wikilink):
            pieces.append(
                ""
                if ":" in str(node.title) and re.match(r"(?i)file|image|文件", str(node.title))
                else _plain(node.text or node.title)
            )
        elif isinstance(node, nodes.ExternalLink):
            pieces.append(_plain(node.title) if node.title else "" if node.brackets else str(node.url))
        elif isinstance(node, nodes.Tag):
            pieces.append(" " if node.self_closing or node.tag == "ref" else _plain(node.contents))
        else:
            pieces.append(node.normalize() if isinstance(node, nodes.HTMLEntity) else str(node))
    text = _VARIANTS.sub(_simplified_variant, "".join(pieces))
    return " ".join(re.sub("'{2,}", "", text).split())


def _template_text(name: str, values: list[str]) -> str:
    if not values:
        return ""
    if re.fullmatch("[A-Z]{3}", name):
        return f"{name} {values[0]}"
    if name.lower() in ("convert", "currency"):
        return " ".join(values[:2])
    if name.lower() in _UNITS:
        return f"{values[0]} {name.lower()}"
    return values[-1] if name.lower() in ("lang", "nowrap") else ""


def _simplified_variant(markup: re.Match[str]) -> str:
    choices = dict(re.findall(r"(zh-\w+) ?:([^;]*)", markup[1]))
    return str(choices.get("zh-cn") or choices.get("zh-hans") or next(iter(choices.values()), markup[1]))


def _area(fields: dict[str, str], page: Page, edition: Lang) -> Area | None:
    name, other = fields.get("name", ""), re.split(r"[;；,，(（]", fields.get("alt", ""))[0].strip()
    if not any(map(str.isalpha, name)) or len(name) > MAX_NAME_LENGTH:
        return None
    # "西湖 Xīhú" holds a name and its reading; kana mark a name as Japanese.
    chinese = re.match(r"[\u3400-\u9fff·]{2,}(?= |$)", other)
    other = chinese[0] if chinese else other if other.isascii() and has_chinese(name) else ""
    return Area(
        **(by_language("name", other) if other else {}) | by_language("name", name),
        **_point(fields.get("lat"), fields.get("long")).model_dump(include={"latitude", "longitude"}),
        **by_language(
            "why",
            shorten(
                _without_rates(fields) if fields["type"] == "sleep" else fields["content"],
                200 if edition == "en" else 100,
            ),
        ),
        source_url=page.url,
    )


def _without_rates(fields: dict[str, str]) -> str:
    sentences = re.split(r"(?<=[.!] )|(?<=[。！])", fields["content"])
    return "".join(
        sentence for sentence in sentences if not re.search(r"[€$£¥￥]|\d ?(?:元|[A-Z]{3}|euro|yuan)", sentence)
    )


def _place(area: Area, fields: dict[str, str], heading: str, city: City) -> Place | None:
    names = (fields["name"], fields.get("alt", ""))
    categories = guess_categories(*names) or guess_categories(heading) or guess_categories(_opening(fields["content"]))
    if fields["type"] == "do" and not categories and area.latitude is None:
        return None  # More likely a pastime than a place.
    item = fields.get("wikidata", "")
    if _SELLER.search(fold_text(fields["name"])) and not (item or fields.get("wikipedia")):
        return None
    if fields["type"] == "do" and _SELLER.search(heading) and not item:
        return None
    return Place(
        **area.model_dump(),
        **read_price_and_hours(fields.get("price", ""), fields.get("hours", ""), city.currency),
        id=f"{city.key}.{item.lower()}" if re.fullmatch(r"Q\d+", item) else place_id(city, fields["name"]),
        city=city.key,
        aliases=tuple(name for name in names if name and name not in (area.name_en, area.name_zh)),
        categories=categories,
        indoor=guess_indoor(fields["name"]),
        website=web_address(fields.get("url")),
        address=fields.get("address") or None,
        phone=fields.get("phone") or None,
        wikipedia=(fields.get("wikipedia") or None) if not has_chinese(fields.get("wikipedia", "")) else None,
        image=fields.get("image") or None,
        source="wikivoyage",
    )


def _opening(content: str) -> str:
    """The first words, which tend to say what the place is; later ones say what it is near or has."""
    return re.split(r"[,.;，。；]| (?:near|next|beside|opposite|with|of|in|on|at|from|by) |位于|附近", content)[0][:60]


def _point(latitude: Any, longitude: Any) -> Located:
    with suppress(ValueError):
        point = Located(latitude=latitude, longitude=longitude)
        if point.latitude and point.longitude:
            return point
    return Located()
