"""Importing the user's own list of places, with an account of every row."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from travel_agent.common.folding import fold_name
from travel_agent.common.texts import Lang, Message, RefusalError, join_words, say
from travel_agent.places.free_text import parse_price
from travel_agent.places.list_cities import infer_cities, named_city, stated_city
from travel_agent.places.list_columns import NAME_FIELDS, clean_text
from travel_agent.places.list_file import Row, read_rows
from travel_agent.places.list_values import read_place, stated_currency
from travel_agent.places.own_places import OwnPlaces, are_apart
from travel_agent.places.place import City, Place

MAX_CITIES = 500
MAX_NAME_LENGTH = 200
FARTHEST_KM = 300  # Chongqing's sights lie up to about this far from its centre.
_QUOTE_LENGTH = 60
_MAX_HEADINGS_SHOWN = 20
_PROGRESS_STEP, _MOST_NAMESAKES = 50, 200
_Seen = dict[tuple[City, str], list[tuple[Row, Place]]]


@dataclass
class ImportReport:
    """`skipped` has one entry for each row that was left out; `notes` are about rows that came in."""

    places: dict[City, list[Place]] = field(default_factory=dict)
    skipped: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    unread_headings: tuple[str, ...] = ()
    inferred_city: bool = False

    def summary(self, lang: Lang) -> str:
        cities = join_words(
            lang,
            (say(lang, "imports.count", city=city.name(lang), count=len(own)) for city, own in self.places.items()),
        )
        return say(lang, "imports.done", cities=cities, skipped=len(self.skipped))

    def details(self, lang: Lang) -> list[str]:
        lines = [say(lang, "imports.inferred")] if self.inferred_city else []
        if self.unread_headings:
            lines.append(say(lang, "imports.unread", headings=join_words(lang, self.unread_headings)))
        return lines + [message.render(lang) for message in (*self.skipped, *self.notes)]


def import_places(
    path: Path, data_dir: Path, *, city: str = "", on_progress: Callable[[int, int], object] | None = None
) -> ImportReport:
    """`city` is for rows that name none. Any thread may call; `on_progress` gets the rows done and their number."""
    report = read_list(path, city=city, on_progress=on_progress)
    own = OwnPlaces(data_dir)
    for home, places in report.places.items():
        own.add(home, places)
    return report


def read_list(path: Path, *, city: str = "", on_progress: Callable[[int, int], object] | None = None) -> ImportReport:
    """Stores nothing. A list without one usable row is refused."""
    given = require_city(city) if city.strip() else None
    rows = read_rows(path)
    headings = dict.fromkeys(heading for row in rows for heading in row.unread)
    report = ImportReport(unread_headings=tuple(map(_quote, list(headings)[:_MAX_HEADINGS_SHOWN])))
    usable = [row for row in rows if _fault(row) is None]
    homes = _find_homes(usable, given, report, path)
    currencies = _find_currencies(usable, homes, report)
    seen: _Seen = {}
    next_home = iter(homes)
    for number, row in enumerate(rows):
        if on_progress and number % _PROGRESS_STEP == 0:
            on_progress(number, len(rows))
        fault = _fault(row)
        if fault is None:
            home = next(next_home)
            fault = _take(row, home, currencies[home], seen, report) if home else Message("imports.no_city")
        if fault:
            text_id = "imports.skipped_named" if row.name else "imports.skipped"
            report.skipped.append(Message(text_id, where=row.where, name=_quote(row.name), why=fault))
    if not report.places:
        raise RefusalError("imports.nothing_usable", path=path, count=len(rows), first=report.skipped[0])
    return report


def require_city(name: str) -> City:
    city = named_city(clean_text(name))
    if city is None:
        raise RefusalError("imports.bad_city", name=_quote(name))
    return city


def _fault(row: Row) -> Message | None:
    if row.fault:
        return row.fault
    if not fold_name(row.name):
        return Message("imports.no_name")
    if any(len(row.text(name)) > MAX_NAME_LENGTH for name in NAME_FIELDS):
        return Message("imports.long_name", limit=MAX_NAME_LENGTH)
    return None


def _find_homes(rows: Sequence[Row], given: City | None, report: ImportReport, path: Path) -> list[City | None]:
    homes = [stated_city(row, given) for row in rows]
    if None in homes:
        inferred = infer_cities(rows)
        if not any(homes) and not any(inferred):
            raise RefusalError("imports.which_city", path=path)
        report.inferred_city = any(guess and not home for home, guess in zip(homes, inferred, strict=True))
        homes = [home or guess for home, guess in zip(homes, inferred, strict=True)]
    spellings: dict[str, City] = {}
    homes = [home and spellings.setdefault(fold_name(home.name("en")).removesuffix("市"), home) for home in homes]
    if len(spellings) > MAX_CITIES:
        raise RefusalError("imports.too_many_cities", path=path, limit=MAX_CITIES)
    return homes


def _find_currencies(rows: Sequence[Row], homes: Sequence[City | None], report: ImportReport) -> dict[City, str | None]:
    """For prices that name none: the city's, else the one that its other prices name, else yuan for a Chinese name."""
    named: dict[City, Counter[str | None]] = {home: Counter() for home in homes if home}
    for row, home in zip(rows, homes, strict=True):
        price = parse_price(row.text("price"), None) if home and not home.currency else None
        if home and price and price[0]:
            named[home][price[1] or stated_currency(row, None)] += 1
    currencies = {}
    for home, counts in named.items():
        others = [currency for currency in counts if currency]
        guess = others[0] if len(others) == 1 else "CNY" if home.name_zh and not others else None
        currencies[home] = home.currency or guess
        if counts[None]:
            text_id = "imports.assumed_currency" if guess else "imports.unknown_currency"
            report.notes.append(Message(text_id, city=home.name("en"), currency=guess))
    return currencies


def _take(row: Row, city: City, currency: str | None, seen: _Seen, report: ImportReport) -> Message | None:
    """Adds the row's place to the report, or says why not."""
    place, unclear = read_place(row, city, currency)
    if (distance := place.distance_km(city) or 0) > FARTHEST_KM:
        return Message("imports.far_away", km=f"{distance:,.0f}")
    keys = [(city, fold_name(name)) for name in (place.name_en, place.name_zh) if name]
    namesakes = [one for key in keys for one in seen.get(key, ())[:_MOST_NAMESAKES]]
    if earlier := next((row for row, other in namesakes if not are_apart(place, other)), None):
        return Message("imports.repeat", where=earlier.where)
    for key in keys:
        seen.setdefault(key, []).append((row, place))
    report.places.setdefault(city, []).append(place)
    report.notes += (
        Message("imports.unclear", where=row.where, name=_quote(row.name), heading=cell.heading, text=_quote(cell.text))
        for cell in unclear
    )
    return None


def _quote(text: str) -> str:
    text = clean_text(text)
    return text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH] + "…"
