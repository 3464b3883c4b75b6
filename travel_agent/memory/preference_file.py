"""The preference file's format, written and read. `docs/file-formats.md` describes it."""

import difflib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from travel_agent.common.folding import fold_name, storable
from travel_agent.common.preferences import CATEGORIES, CHOICES, KEYS, LIST_KEYS, label
from travel_agent.common.texts import Lang, Message, RefusalError
from travel_agent.memory import values
from travel_agent.memory.activity import ACCEPTED, LISTS, REJECTED, VERDICTS, History, Learned
from travel_agent.memory.profile import AGE, PERSON, RELATION, USER, Edit, Fact, Person, Profile
from travel_agent.places.cities import city_named

FORMAT = 1
MAX_BYTES = 8 * 2**20
MAX_HISTORY_ITEMS = 20_000
MAX_PEOPLE = 200
_SECTIONS = ("preferences", "history", "companions", "relations", "private", "learned")
_ABOUT_THE_FILE = ("user_id", "last_updated", "format", "stamp")


@dataclass
class Contents:
    """What a file says. A section that it leaves out is not in `sections`, and stays as it is."""

    sections: set[str] = field(default_factory=set)
    facts: list[Edit] = field(default_factory=list)
    learned: Learned = field(default_factory=Learned)
    skipped: list[Message] = field(default_factory=list)

    def covers(self, fact: Fact) -> bool:
        section = "relations" if fact.key == RELATION else "preferences" if fact.owner == USER else "companions"
        return section in self.sections and (fact.owner != USER or fact.key != AGE or "companions" in self.sections)


def write_document(
    profile: Profile, learned: Learned, *, name: str, updated: str, lang: Lang, home_currency: str
) -> dict[str, Any]:
    def preferences(owner: str) -> dict[str, Any]:
        plain = profile.preferences(owner, home_currency=home_currency).model_dump(mode="json")
        return {key: _labelled(lang, key, value) for key, value in plain.items()}

    def age(owner: str) -> dict[str, Any]:
        return {entry.key: entry.value for entry in profile.find(AGE, owner)}

    return {
        "user_id": storable(name),
        "preferences": preferences(USER),
        "history": {key: list(getattr(learned.history, key)) for key in LISTS},
        **age(USER),
        "companions": [
            {
                "label": owner,
                **person.model_dump(exclude_none=True),
                **age(owner),
                "preferences": {
                    key: value for key, value in preferences(owner).items() if value and profile.find(key, owner)
                },
            }
            for owner, person in profile.people().items()
        ],
        "relations": profile.relations(),
        "private": [_mark(lang, entry) for entry in profile.entries if entry.private],
        "learned": {
            "weights": {
                category: {"weight": round(weight, 6), "at": datetime.fromtimestamp(at, UTC).isoformat()}
                for category, (weight, at) in learned.weights.items()
            },
            "places": {name: f"{verdict} {place}" for name, (place, verdict) in learned.places.items()},
        },
        "last_updated": updated,
        "format": FORMAT,
    }


def format_document(document: dict[str, Any]) -> str:
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def check_format(document: Any, path: Path | str) -> None:
    number = document.get("format") if isinstance(document, dict) else None
    if isinstance(number, int | float) and number > FORMAT:
        raise RefusalError("memory.newer_release", path=path)


def read_document(document: Any, *, home_currency: str) -> Contents:
    if isinstance(document, list) and len(document) == 1:
        document = document[0]
    if not isinstance(document, dict) or len(document) > values.MAX_LIST_ITEMS:
        raise RefusalError("memory.not_preferences")
    names = {fold_name(str(name)[:100]) for name in document}
    if "preferences" not in names:
        if not any(map(values.find_key, document)):
            raise RefusalError("memory.not_preferences")
        document = {"preferences": document}
    reader = _Reader(home_currency)
    return reader.read(reader.fields(document, "", (*_SECTIONS, AGE, *_ABOUT_THE_FILE)))


class _Reader:
    def __init__(self, home_currency: str) -> None:
        self._home_currency = home_currency
        self._contents = Contents()

    def read(self, top: dict[str, Any]) -> Contents:
        contents = self._contents
        contents.sections = {section for section in _SECTIONS if top.get(section) is not None}
        if not isinstance(top.get("preferences"), dict):
            raise values.bad_value("preferences", top.get("preferences"), "an_object")
        self._read_preferences(USER, top["preferences"], "preferences")
        self._read_age(USER, top, AGE)
        for where, companion in self._records(top, "companions", ("label", *Person.model_fields, AGE, "preferences")):
            self._read_companion(companion, where)
        for where, relation in self._records(top, "relations", ("a", "b", "label")):
            owner = values.read_words(relation.get("a"), f"{where}.a", values.MAX_NAME_CHARS)
            contents.facts.append(
                Edit(owner=owner, key=RELATION, value=values.read_item(RELATION, relation, field=where))
            )
        private = {
            self._read_mark(mark, where) for where, mark in self._records(top, "private", ("owner", "key", "item"))
        }
        facts = values.check_edits(contents.facts, home_currency=self._home_currency)
        contents.facts = [fact.replace(private=fact.slot in private) for fact in facts]
        contents.learned = self._read_learned(top)
        return contents

    def fields(self, record: Any, where: str, known: Iterable[str]) -> dict[str, Any]:
        """Names match in any case and spacing. A near miss is a typo and is refused; anything else is reported."""
        if record is None:
            return {}
        if not isinstance(record, dict) or len(record) > values.MAX_LIST_ITEMS:
            raise values.bad_value(where, record, "an_object")
        by_name, found = {fold_name(key): key for key in known}, dict[str, Any]()
        for name, value in record.items():
            folded, shown = fold_name(str(name)[:100]), storable(f"{where}.{name}"[:100].lstrip("."))
            key = by_name.get(folded) or values.find_key(name)
            if key is not None and key in by_name.values():
                if key in found and found[key] != value:
                    raise RefusalError("memory.repeated_key", key=shown)
                found[key] = value
            elif near := difflib.get_close_matches(folded, by_name, 1, 0.85):
                raise RefusalError("memory.misspelt_key", key=shown, meant=by_name[near[0]])
            elif len(self._contents.skipped) < 10:
                self._contents.skipped.append(Message("memory.skipped_key", key=shown))
        return found

    def _records(self, top: dict[str, Any], section: str, known: Iterable[str]) -> list[tuple[str, dict[str, Any]]]:
        records = values.read_list(top.get(section), section, MAX_PEOPLE if section == "companions" else 2_000)
        return [
            (f"{section}[{number}]", self.fields(record, f"{section}[{number}]", known))
            for number, record in enumerate(records)
        ]

    def _read_preferences(self, owner: str, record: Any, where: str) -> None:
        found = self.fields(record, where, KEYS)
        if record and not found:
            raise RefusalError("memory.unknown_key", key=storable(str(next(iter(record)))[:60]), keys=", ".join(KEYS))
        for key in KEYS:
            items = values.read_values(key, found.get(key), home_currency=self._home_currency, field=f"{where}.{key}")
            self._contents.facts += [Edit(owner=owner, key=key, value=item) for item in items]

    def _read_age(self, owner: str, record: dict[str, Any], where: str) -> None:
        if not values.is_blank(record.get(AGE)):
            self._contents.facts.append(
                Edit(owner=owner, key=AGE, value=values.read_item(AGE, record[AGE], field=where))
            )

    def _read_companion(self, companion: dict[str, Any], where: str) -> None:
        owner = values.read_words(companion.get("label"), f"{where}.label", values.MAX_NAME_CHARS)
        person = {name: companion.get(name) or None for name in Person.model_fields}
        self._contents.facts.append(Edit(owner=owner, key=PERSON, value=values.read_item(PERSON, person, field=where)))
        self._read_age(owner, companion, f"{where}.{AGE}")
        self._read_preferences(owner, companion.get("preferences"), f"{where}.preferences")

    def _read_mark(self, mark: dict[str, Any], where: str) -> tuple[str, str, str]:
        owner = values.read_words(mark.get("owner", USER), f"{where}.owner", values.MAX_NAME_CHARS)
        key = values.read_words(mark.get("key"), f"{where}.key", values.MAX_NAME_CHARS)
        key = values.find_key(key) or key.lower()
        if key == RELATION:
            return owner, key, values.read_words(mark.get("item"), f"{where}.item", values.MAX_NAME_CHARS)
        if key not in (*KEYS, PERSON, AGE):
            raise values.bad_value(f"{where}.key", key, "one_of", choices=", ".join((*KEYS, PERSON, AGE, RELATION)))
        item = values.read_item(key, mark.get("item"), field=f"{where}.item") if key in LIST_KEYS else None
        return Fact(owner=owner, key=key, value=item).slot

    def _read_learned(self, top: dict[str, Any]) -> Learned:
        history, lists = self.fields(top.get("history"), "history", LISTS), {}
        for key in LISTS:
            names = values.read_list(history.get(key), f"history.{key}", MAX_HISTORY_ITEMS)
            lists[key] = tuple(values.read_words(name, f"history.{key}", values.MAX_TEXT_CHARS) for name in names)
        learned = self.fields(top.get("learned"), "learned", ("weights", "places"))
        places, weights = {}, {}
        named = learned.get("places") or {}
        if not isinstance(named, dict):
            raise values.bad_value("learned.places", named, "an_object")
        for key in (ACCEPTED, REJECTED):
            for name in filter(named.__contains__, lists[key]):
                verdict, _, place = values.read_words(named[name], "learned.places", values.MAX_TEXT_CHARS).partition(
                    " "
                )
                if verdict not in VERDICTS or not place:
                    raise values.bad_value("learned.places", named[name], "a_verdict")
                # The lists are what people edit, so they have the last word.
                places[name] = place, verdict if verdict == "visited" else key.partition("_")[0]
        for category, dated in self.fields(learned.get("weights"), "learned.weights", CATEGORIES).items():
            weights[category] = self._read_weight(dated, f"learned.weights.{category}")
        return Learned(History(**lists), places, weights)

    def _read_weight(self, record: Any, where: str) -> tuple[float, float]:
        dated = self.fields(record, where, ("weight", "at"))
        weight = values.read_number(dated.get("weight"), f"{where}.weight")
        try:
            at = datetime.fromisoformat(str(dated.get("at")).strip()).timestamp()
            datetime.fromtimestamp(at, UTC)
        except (ValueError, OverflowError, OSError):
            raise values.bad_value(f"{where}.at", dated.get("at"), "a_time") from None
        return max(-1.0, min(1.0, weight)), at


def _labelled(lang: Lang, key: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_labelled(lang, key, item) for item in value]
    if key == "home_city" and value:
        return city_named(value).name(lang)
    return label(lang, value) if value in CHOICES.get(key, ()) else value


def _mark(lang: Lang, fact: Fact) -> dict[str, Any]:
    mark = {"owner": fact.owner, "key": fact.key}
    if fact.key == RELATION:
        return {**mark, "item": fact.value["b"]}
    return {**mark, "item": _labelled(lang, fact.key, fact.value)} if fact.key in LIST_KEYS else mark
