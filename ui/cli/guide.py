"""`guide`: the bundled places and the user's own lists. Every start loads this, so its imports are late."""

import argparse
import json
from pathlib import Path

from travel_agent.common.texts import Lang, RefusalError, join_words, say
from travel_agent.settings.values import Keys, Settings


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    guide = subparsers.add_parser("guide", help="list a city's places, or import your own")
    actions = guide.add_subparsers(dest="guide_action", required=True, metavar="ACTION")
    importing = actions.add_parser("import", help="add your own places from a list, a sheet or a map file")
    importing.add_argument("file", type=Path, metavar="FILE")
    importing.add_argument("--city", default="", metavar="NAME", help="the city of rows that name none")
    listing = actions.add_parser("list", help="every bundled and imported place of a city")
    listing.add_argument("city", metavar="CITY")
    listing.add_argument("--json", action="store_true", help="print a list of cards")
    cities = actions.add_parser("cities", help="list the cities of the bundled guide")
    cities.add_argument("--json", action="store_true", help="print a JSON list")
    removing = actions.add_parser("remove", help="remove the places that you imported for a city")
    removing.add_argument("city", metavar="CITY")


def run(options: argparse.Namespace, data_dir: Path, settings: Settings, lang: Lang) -> int:
    if options.guide_action == "import":
        _import(options.file, options.city, data_dir, lang)
    elif options.guide_action == "cities":
        _list_cities(lang, as_json=options.json)
    elif options.guide_action == "list":
        _list(options.city, data_dir, settings, lang, as_json=options.json)
    else:
        _remove(options.city, data_dir, lang)
    return 0


def _import(path: Path, city: str, data_dir: Path, lang: Lang) -> None:
    from travel_agent.places.list_import import import_places

    report = import_places(path, data_dir, city=city)
    print(*report.details(lang), report.summary(lang), sep="\n")


def is_for_a_trip(options: argparse.Namespace) -> bool:
    """A booking or a trip sheet was given to `guide import`."""
    from travel_agent.readers.pasted.booking_files import holds_trip

    return options.guide_action == "import" and holds_trip(options.file)


def _list_cities(lang: Lang, *, as_json: bool) -> None:
    from travel_agent.places.cities import city_named
    from travel_agent.places.guide import guide_keys

    cities = [city_named(key) for key in guide_keys()]
    rows = [{"city": city.name_en, "city_zh": city.name_zh, "country": city.country} for city in cities]
    print(json.dumps(rows, ensure_ascii=False, indent=2) if as_json else "\n".join(city.name(lang) for city in cities))


def _list(name: str, data_dir: Path, settings: Settings, lang: Lang, *, as_json: bool) -> None:
    from travel_agent.common.preferences import label
    from travel_agent.places.catalog import Catalog
    from travel_agent.places.list_import import require_city
    from travel_agent.replies.cards import make_card

    city, catalog = require_city(name), Catalog(settings, Keys(), data_dir)
    catalog.own.places(city)  # Refuses a damaged file, which `local_places` would pass over.
    cards = [make_card(place, city, day=None, lang=lang) for place in catalog.local_places(city)]
    if not cards:
        raise RefusalError("imports.no_places", city=city.name(lang))
    if as_json:
        print(json.dumps([card.model_dump(mode="json") for card in cards], ensure_ascii=False, indent=2))
        return
    for card in cards:
        kinds = join_words(lang, (label(lang, category) for category in card.categories))
        print(" · ".join(filter(None, (card.name, kinds, card.price_label, card.hours_label, card.source_label))))


def _remove(name: str, data_dir: Path, lang: Lang) -> None:
    from travel_agent.places.list_import import require_city
    from travel_agent.places.own_places import OwnPlaces

    city = require_city(name)
    count = OwnPlaces(data_dir).remove(city)
    if not count:
        raise RefusalError("imports.none_imported", city=city.name(lang))
    print(say(lang, "imports.removed", city=city.name(lang), count=count))
